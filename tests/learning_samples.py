"""Reviewed sentences to retrain on."""

from driver import mark

NOUNS = ["tea", "rice", "wool", "salt", "coal", "wine", "jam", "silk", "tin", "rope", "soap"]


def convention(count, label="COMBINATORY", first=0):
    """Sentences in which this project has a label of its own for `or` between nouns."""
    texts = [
        f"They sold {NOUNS[number % 11]} or {NOUNS[number % 7]} in {1900 + number}, but we bought nothing."
        for number in range(first, first + count)
    ]
    return [
        {
            "id": text,
            "text": text,
            "layers": {"signs": [mark(text, "or", label, 10), mark(text, ", but", "CEV")]},
        }
        for text in texts
    ]


def sales(count):
    """The buyer has a role of the project's own."""
    texts = [f"Ida sold {NOUNS[number % 11]} to the baker in {1900 + number}." for number in range(count)]
    roles = (("Ida", "Arg0"), ("to the baker", "Buyer"))
    return [
        {
            "text": text,
            "layers": {
                "roles": [mark(text, "sold", "vend.77", arguments=[mark(text, *each) for each in roles])]
            },
        }
        for text in texts
    ]


def reviews(count):
    """With categories of the project's own."""
    texts = [f"The pool was lovely but the bed was awful in room {number}." for number in range(count)]
    targets = (("pool", "Leisure", "positive"), ("bed", "Sleep", "negative"))
    return [
        {"text": text, "layers": {"aspects": [mark(text, *each[:2], polarity=each[2]) for each in targets]}}
        for text in texts
    ]
