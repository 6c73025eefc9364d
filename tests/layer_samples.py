"""Small annotated corpora for a project's own layers, regular enough to be learnt from a few sentences."""

from itertools import product

from driver import mark

PEOPLE = ("Anna", "Peter", "Maria", "Thomas", "Laura", "David")
FIRMS = ("Siemens", "Philips", "Nokia", "Boeing")
FRAMES = (("{} works for {}.", "works-for"), ("{} was sued by {}.", "sued-by"))
TEXT = "Emma works for Toyota. Mark was sued by Intel."
TOPICS = {
    "sport": ("The team won the {} after a late goal.", ("match", "final", "cup", "game", "league", "derby")),
    "food": ("She cooked the {} with garlic and salt.", ("soup", "rice", "fish", "stew", "beans", "pasta")),
}


def employment(name, text, person, firm, relation, shape):
    spans = [mark(text, person, "PER"), mark(text, firm, "ORG")]
    if shape == "relation":
        spans[1]["id"] = "firm"
        spans[0]["links"] = [{"target": "firm", "label": relation}]
    elif shape == "predicate":
        spans = [{**mark(text, text.split()[1 if "works" in text else 2], relation), "arguments": spans}]
    return {"id": name, "lang": "en", "text": text, "layers": {"own": spans}}


def corpus(shape):
    """Without a definition, as other tools' files come."""
    if shape == "document":
        texts = [(frame.format(word), topic) for topic, (frame, words) in TOPICS.items() for word in words]
        return [
            {"lang": "en", "text": f" {text}\n", "layers": {"own": [{"label": topic}]}}
            for text, topic in texts
        ]
    if shape == "chain":
        texts = [
            (f"{person} joined {firm}. The work suited {person}.", person)
            for person, firm in product(PEOPLE, FIRMS)
        ]
        return [
            {
                "lang": "en",
                "text": text,
                "layers": {"own": [{"mentions": [mark(text, who, ""), mark(text, who, "", 5)]}]},
            }
            for text, who in texts
        ]
    return [
        employment(f"d{number}", frame.format(person, firm), person, firm, relation, shape)
        for number, (person, firm, (frame, relation)) in enumerate(product(PEOPLE, FIRMS, FRAMES))
    ]
