"""A small project in which every name and text holds markup."""

from audit import MARKUP
from driver import mark

TEXT = f"Ida ran the {MARKUP} lab, and she loved it. The {MARKUP} soup, which Tom made, was awful but cheap."
LABEL, OTHER = f"{MARKUP}-unit", f"{MARKUP}-dish"
LAYER = {
    "title": f"{MARKUP} layer",
    "shape": "relation",
    "guideline": f"{MARKUP} guideline",
    "relations": [f"{MARKUP}-of"],
    "labels": [
        {"name": LABEL, "gloss": MARKUP, "guideline": MARKUP, "examples": {"en": f"An [{MARKUP}] firm."}},
        {"name": OTHER},
    ],
}


def marked_up():
    """Two texts by two people, who differ."""
    return [
        {
            "id": f"d{number}",
            "name": f"{MARKUP} text {number}",
            "lang": "en",
            "text": TEXT + " It was." * number,
            "meta": {"genre": f"{MARKUP} genre"},
            "annotator": f"{MARKUP} {person}",
            "layer_definitions": {"own": LAYER},
            "layers": {
                "own": [
                    mark(TEXT, f"{MARKUP} lab", LABEL, links=[{"target": "soup", "label": f"{MARKUP}-of"}]),
                    mark(TEXT, f"{MARKUP} soup", label, id="soup", note=MARKUP),
                ],
                "readability": [{"start": 0, "end": len(TEXT), "score": score + 20 * number}],
            },
        }
        for number in range(2)
        for person, label, score in (("Ann", LABEL, 30), ("Bo", OTHER, 40))
    ]
