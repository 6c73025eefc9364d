"""A text whose sentences the simplifier splits, and other systems' versions of it."""

SENTENCES = [
    "The tide turned, and the boat stayed in the harbour.",
    "It was late.",
    "Mia sang a song, Omar danced with Ida, and Lee slept on the sofa.",
    "The letter, which Omar posted on Monday, never came.",
]
TEXT = "😀 News\n\n" + " ".join(SENTENCES[:2]) + "\n\n" + " ".join(SENTENCES[2:])
TIDE = ["The tide turned.", "The boat stayed in the harbour."]
PARTY = ["Mia sang a song.", "Omar danced with Ida.", "Lee slept on the sofa."]
RIVAL = [
    "😀 News",
    "The tide turned. So the boat stayed there.",
    "It was late.",
    " ".join(PARTY),
    "Omar posted a letter. It never came.",
]


def rewritten(number, *sentences, **more):
    start = TEXT.index(SENTENCES[number])
    return {"start": start, "end": start + len(SENTENCES[number]), "sentences": list(sentences), **more}
