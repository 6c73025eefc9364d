"""How much a segment weighs, by its place in the sentence's rhetorical tree."""

from typing import Literal

from msgspec import Struct

from annotator.core.discourse import RELATIONS

Path = tuple[str, ...]
"""The elements from a child of the root down to a segment, such as `S-contrast` and `N-cause`."""
Method = Literal["T", "L", "H"]
Scope = Literal["paragraph", "sentence", "off"]
"""How far an emoticon overrules the words."""

ELEMENTS = {name: at for at, name in enumerate(f"{role}-{each}" for role in "NS" for each in RELATIONS)}
METHODS: dict[Method, str] = {"T": "Top level", "L": "Leaves", "H": "Hierarchical"}
SCHEMES = {"I": "nuclei only", "II": "nuclei first", "X": "learned satellites", "F": "all learned"}
LEARNED = tuple(f"{method}-{scheme}" for method in METHODS for scheme in "XF")
POSITION, USUAL = "position", "H-F"
WEIGHTINGS = {
    **{
        f"{method}-{scheme}": f"{METHODS[method]}, {SCHEMES[scheme]}"
        for method in METHODS
        for scheme in SCHEMES
    },
    POSITION: "Position in the text",
}
SCOPES: tuple[Scope, ...] = ("paragraph", "sentence", "off")


def element(role: str, relation: str) -> str:
    return name if (name := f"{role}-{relation}") in ELEMENTS else f"{role}-other"


class Scheme(Struct, frozen=True):
    weights: dict[str, float]
    """By element."""
    decay: float = 2
    """Under H, each level counts this many times less than the one above."""

    @classmethod
    def fixed(cls, nucleus: float, satellite: float) -> "Scheme":
        return cls({name: nucleus if name[0] == "N" else satellite for name in ELEMENTS})

    def weight(self, path: Path, method: Method) -> float:
        if method != "H":
            return self.weights[path[0 if method == "T" else -1]]
        total = shares = 0.0
        sign = 1
        for level, name in enumerate(path):
            weight, share = self.weights[name], self.decay**-level
            total, shares = total + abs(weight) * share, shares + share
            sign *= (weight > 0) - (weight < 0)
        return sign * total / shares


FIXED = {"I": Scheme.fixed(1, 0), "II": Scheme.fixed(1.5, 0.5)}


class Tuning(Struct, frozen=True):
    """What the lexicon's methods learn from texts of known polarity."""

    schemes: dict[str, Scheme] = {}
    """By weighting, for those in `LEARNED`."""
    offsets: dict[str, float] = {}
    """By weighting, with "" for none: the score at which a text turns positive."""

    def scheme(self, weighting: str) -> tuple[Scheme, Method]:
        letter, name = weighting.split("-")
        method = next(each for each in METHODS if each == letter)
        return FIXED.get(name) or self.schemes.get(weighting) or FIXED["II"], method
