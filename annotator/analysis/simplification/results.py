"""What the simplifier is asked and what it answers, as plain data."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from annotator.core.items import Item, Suggestion, new_id
from annotator.core.spans import Span

MODEL = "rules"
SCHEMES = {
    "compound": "Compound clauses",
    "prepositional": "Relative clauses on the object of a preposition",
    "object": "Relative clauses on the object of a verb",
    "subject": "Relative clauses on the subject",
    "verb-phrases": "Coordinated verb phrases",
    "phrases": "Coordinated objects and prepositional phrases",
    "appositions": "Appositions",
    "brackets": "Dates of life, other names and remarks in brackets",
    "participles": "Participial modifiers",
    "adverbials": "Clauses of contrast, cause, purpose, time and place",
    "circumstances": "Closing phrases of place, time and cause",
    "connectives": "Keep the sense of “but” and “or”",
    "pronouns": "Pronouns for repeated subjects",
}
"""The switches, with their titles. The last two split nothing, but change how the others word a result."""
RULES = {name: title for name, title in SCHEMES.items() if name not in ("connectives", "pronouns")}
SOURCE_SCHEMES = frozenset(("compound", "prepositional", "object", "subject"))
"""Schemes 1, 2a, 2b and 2c of Evans (2020)."""

Change = Literal["kept", "moved", "copied", "added"]


class Options(Struct, frozen=True):
    schemes: frozenset[str] = frozenset(SCHEMES)
    spans: Literal["parse", "clauses"] = "parse"
    """Where spans come from. A span that a person accepted counts either way."""
    undone: frozenset[int] = frozenset()
    """The `key` of each step not to take."""


class Word(Struct, frozen=True, gc=False):
    """A word or mark, with its place in its output sentence."""

    start: int
    end: int
    origin: Span | None
    """Its place in the document; None if it was added."""
    change: Change
    upos: str


class Output(Struct, frozen=True):
    text: str
    words: tuple[Word, ...]


class Step(Struct, frozen=True):
    """One sentence split in two."""

    rule: str
    """A name in `RULES`."""
    sign: Span
    """In the document. Where no sign sets a step off, it is the word that does, such as a participle."""
    label: str
    """The sign's, or "" for such a word."""
    before: str
    after: tuple[str, ...]
    then: tuple["Step | None", ...]
    """For each sentence of `after`, the step that split it further."""

    @property
    def key(self) -> int:
        return self.sign[0]

    def walk(self) -> Iterator["Step"]:
        yield self
        for step in self.then:
            if step:
                yield from step.walk()


class Simplification(Struct, frozen=True):
    span: Span
    outputs: tuple[Output, ...]
    """Never empty: a sentence that is left alone comes back as it was."""
    step: Step | None = None
    """The root of the tree of steps; None if the sentence is left alone."""
    dropped: tuple[Span, ...] = ()

    @property
    def sentences(self) -> list[str]:
        return [output.text for output in self.outputs]

    @property
    def rules(self) -> list[str]:
        """One for each step."""
        return [step.rule for step in self.step.walk()] if self.step else []

    def as_item(self) -> Item:
        return Item(
            id=new_id(),
            fragments=(self.span,),
            values={"sentences": self.sentences, "rules": self.rules},
            status="suggested",
            suggestion=Suggestion(MODEL),
        )
