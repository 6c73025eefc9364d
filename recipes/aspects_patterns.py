"""Short generated reviews that drill what the corpora seldom show: negation, contrast and two categories."""

import tomllib
from pathlib import Path
from random import Random
from typing import Any

from aspects_data import Text, read_markup

_OPPOSITE = {"+": "-", "-": "+"}


class _Writer:
    """Writes the markup of reviews/README.md."""

    def __init__(self, lang: str) -> None:
        self._words = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[lang]
        self._random = Random(0)

    def _one(self, listed: str | list[str]) -> str:
        return self._random.choice(listed.split(", ") if isinstance(listed, str) else listed)

    def _kind(self, *names: str) -> tuple[dict[str, Any], list[str]]:
        """With its categories."""
        kinds = self._words["kinds"]
        kind = kinds[self._one([*names] or [*kinds, "food", "food", "drinks", "service", "other"])]
        return kind, [key for key in kind if key != "terms"]

    def _opinion(self, words: list[str], letter: str, sign: str) -> str:
        chance = self._random.random()
        if sign == "0":
            return f"{{{self._one(self._words['mild'])}|{letter} 0}}"
        if chance < (0.45 if sign == "-" else 0.15):
            return f"{{{self._one(self._words['negators'])} {self._one(words[sign == '+'])}|{letter} {sign}}}"
        if chance > 0.8:
            return (
                f"{{{self._one(self._words['strong'])} {self._one(words[sign == '-'])}|{letter} {sign * 2}}}"
            )
        return f"{{{self._one(words[sign == '-'])}|{letter} {sign}}}"

    def _subject(self, kind: dict[str, Any], marks: str) -> tuple[str, str]:
        """With its copula."""
        article, term = self._one(kind["terms"]).split(" ", 1)
        return f"{article} [{term.lstrip('*')}|{marks}]", self._one(
            self._words["plural" if "*" in term else "singular"]
        )

    def _clause(self, letter: str, sign: str) -> str:
        kind, categories = self._kind()
        if sign != "0" and self._random.random() < 0.15:
            verb = self._one(self._words["likes" if sign == "+" else "dislikes"])
            subject, _ = self._subject(kind, f"{letter} {categories[0]} {sign}")
            return f"{self._words['speakers']} {{{verb}|{letter} {sign}}} {subject}"
        category = categories[0] if sign == "0" else self._one([*categories, categories[0]])
        subject, copula = self._subject(kind, f"{letter} {category} {sign}")
        return f"{subject} {copula} {self._opinion(kind[category], letter, sign)}"

    def _two_categories(self, one: str, other: str) -> str:
        kind, categories = self._kind("food", "food", "food", "drinks", "restaurant")
        first, second = self._random.sample(categories, 2)
        subject, copula = self._subject(kind, f"a {first} {one}|b {second} {other}")
        link = self._one(self._words["and" if one == other else "but"])
        opinions = self._opinion(kind[first], "a", one), self._opinion(kind[second], "b", other)
        return f"{subject} {copula} " + f" {link} ".join(opinions)

    def review(self) -> list[str]:
        words, chance, sign, other = self._words, self._random.random(), self._one("+, -"), self._one("+, -")
        if chance < 0.2:
            return [self._clause("a", self._one([sign] * 5 + ["0"]))]
        if chance < 0.4:
            first, link = self._clause("a", sign), self._one(words["contrasts"])
            return [f"{first}{link} {self._clause('b', _OPPOSITE[sign])}"]
        if chance < 0.52:
            first, second = self._clause("a", sign), self._clause("b", self._one([sign, sign, other]))
            return [f"{first} {words['and']} {second}"]
        if chance < 0.77:
            return [self._two_categories(sign, other)]
        if chance < 0.9:
            verdict = self._one(words["verdicts"]).replace(
                "~", self._one(words["yes" if sign == "+" else "no"])
            )
            return [f"[|a RG {sign}]" + verdict.replace("}", f"|a {sign}}}")]
        kind, categories = self._kind("food", "drinks")
        term = self._one([each for each in kind["terms"].split(", ") if "*" not in each])
        category = self._one([*categories, categories[0]])
        opinion = self._opinion(kind[category], "a", sign)
        return [
            f"{self._one(words['mention'])} {term}",
            f"[|a {category} {sign}]{words['pronoun']} was {opinion}",
        ]

    def text(self) -> Text:
        lines = [read_markup(line + self._one([".", ".", "!"])) for line in self.review()]
        return [line._replace(text=line.text[0].upper() + line.text[1:]) for line in lines]


def patterns(lang: str, count: int) -> list[Text]:
    writer = _Writer(lang)
    return [writer.text() for _ in range(count)]
