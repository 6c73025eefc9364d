"""Small reviewed corpora, made from patterns."""

from random import Random

from driver import mark

NOUNS = ("baker", "pilot", "nurse", "farmer", "tailor", "sailor", "teacher", "judge")
VERBS = ("sang", "waited", "laughed", "stayed", "worked", "slept")
PATTERNS = (
    ("The {0} {2} and the {1} {3}.", "CEV"),
    ("The {0} and the {1} {2}.", "CMN1"),
    ("The {0} {2} and {3}.", "CMV1"),
)


def signs_document(number, genre="news", sentences=4, labels=None):
    """`labels` renames the usual ones, as a genre with habits of its own would."""
    random, text, signs = Random(number), "", []
    for at in range(sentences):
        pattern, label = PATTERNS[(number + at) % len(PATTERNS)]
        start = len(text)
        text += pattern.format(*random.sample(NOUNS, 2), *random.sample(VERBS, 2)) + " "
        signs.append(mark(text, "and", (labels or {}).get(label, label), start))
    return {
        "id": f"d{number}",
        "lang": "en",
        "text": text.strip(),
        "meta": {"genre": genre},
        "layers": {"signs": signs},
    }


def story(number, sentences=4):
    """With roles, a chain and aspects."""
    random, text = Random(number), ""
    layers = {"roles": [], "coreference": [], "aspects": []}
    for _ in range(sentences // 2):
        start, person = len(text), random.choice(NOUNS)
        thing, category = random.choice((("soup", "Food-Quality"), ("wine", "Drinks-Quality")))
        text += f"The {person} served the {thing}. We loved it. "
        for verb, roleset, agent, patient in (
            ("served", "serve.02", f"The {person}", f"the {thing}"),
            ("loved", "love.01", "We", "it"),
        ):
            after = text.index(verb, start)
            arguments = [mark(text, agent, "Arg0", start), mark(text, patient, "Arg1", after)]
            layers["roles"].append(mark(text, verb, roleset, start, arguments=arguments))
        mentions = [mark(text, f"the {thing}", "", start), mark(text, "it", "", after)]
        layers["coreference"].append({"mentions": mentions})
        layers["aspects"].append(mark(text, thing, category, start, polarity="positive"))
    return {"id": f"s{number}", "lang": "en", "text": text.strip(), "layers": layers}
