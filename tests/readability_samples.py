"""Texts of rising difficulty, made from a few sentences."""

from random import Random

EASY = "The dog ran to the park. He saw a red ball. He took it home. Mum was glad. She gave him some milk."
HARD = (
    "Notwithstanding the ostensibly provisional character of the aforementioned stipulations, their "
    "implementation presupposes a comprehensive reconfiguration of the administrative infrastructure "
    "through which jurisdictional discrepancies are customarily adjudicated."
)
PLAIN_DUTCH = "De hond rent naar het park. Hij ziet een rode bal. Hij neemt hem mee. Mama is blij."
OFFICIAL_DUTCH = (
    "Ingevolge de vigerende verordening dient de aanvrager, onverminderd het bepaalde in de voorgaande "
    "artikelen, de benodigde bescheiden ter verificatie aan het bevoegde bestuursorgaan te overleggen."
)
_PLAIN = ("The cat sat down.", "We ate some bread.", "She ran home.", "It was a hot day.", "Tom fed the cow.")
_LEARNED = (
    "The committee deliberated upon the proposed amendments.",
    "Such considerations invalidate the underlying hypothesis.",
    "Subsequent legislation curtailed municipal autonomy.",
    "Its epistemological ramifications remain contentious.",
)


def graded(count, score=lambda learned: 10 + 20 * learned):
    """JSON Lines documents of four sentences, scored by how many of those are learned."""
    random, documents = Random(1), []
    for number in range(count):
        learned = number % 5
        sentences = random.sample(_LEARNED, learned) + random.sample(_PLAIN, 4 - learned)
        text = " ".join([*sentences, f"It had {number + 2} parts."])
        layers = {"readability": [{"start": 0, "end": len(text), "score": score(learned)}]}
        documents.append({"id": f"t{number}", "lang": "en", "text": text, "layers": layers})
    return documents
