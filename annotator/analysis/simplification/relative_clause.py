"""Finding a relative clause and its noun, in the parse or in a span of the clauses layer."""

from typing import NamedTuple

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import can_stand_alone, taken_up
from annotator.analysis.simplification.draft import Draft, Trigger
from annotator.analysis.simplification.nouns import is_indefinite, is_name, is_predicate
from annotator.analysis.simplification.reference import Phrase, repeated
from annotator.analysis.simplification.scope import clause_of
from annotator.core.clauses import COMPLEX_NP

_PRONOUNS = {
    "en": lexicon.words("who whom whose which that"),
    "nl": lexicon.words("die dat welke wat hetgeen"),
}
_REACH = 4
"""How many words may stand in front of the pronoun, as in "the oldest of which"."""


class Relative(NamedTuple):
    noun: int
    clause: int
    cut: int
    """Where the noun phrase ends, at the comma if there is one."""
    body: range
    pronoun: int
    noun_start: int | None
    """Where the clauses layer begins the noun phrase, if it does."""
    is_certain: bool
    """A person marked the span."""

    @property
    def has_comma(self) -> bool:
        return self.cut < self.body.start


class Reworded(NamedTuple):
    """The clause as a sentence, in which `phrase` stands for the pronoun."""

    rule: str
    order: list[int]
    phrase: Phrase


def is_pronoun(draft: Draft, index: int) -> bool:
    word = draft.word(index)
    is_adverb = draft.lang == "nl" and word.startswith("waar") and word not in ("waar", "waarom")
    return (word in _PRONOUNS[draft.lang] or is_adverb) and draft.rel(index) != "mark"


def find_relative(draft: Draft, trigger: Trigger) -> Relative | None:
    at = trigger.last + (draft.word(trigger.last) == ",")
    if at >= draft.size:
        return None
    clause = clause_of(draft, at)
    body, noun, noun_start = draft.extent(clause), draft.head(clause), None
    if trigger.span:
        is_led = trigger.span.start < body.start <= at and is_pronoun(draft, at)
        body = draft.trimmed(body.start if is_led else at, trigger.span.stop)
        phrase = draft.trimmed(trigger.span.start, body.start)
        top, inner = draft.top(phrase), draft.top(body)
        if trigger.span_type != COMPLEX_NP or top is None or inner is None:
            return None
        noun, clause, noun_start = top, inner, phrase.start
    else:
        # The parser takes a relative that is about a whole clause for some other kind of clause.
        is_relative = draft.tokens[clause].rel == "acl:relcl" or (
            draft.word(body.start - 1) == "," and draft.rel(clause) != "conj"
        )
        if (
            not (is_relative and 0 <= noun < body.start and at - _REACH <= body.start <= at)
            or len(draft.tops(body)) > 1
        ):
            return None
    word = next((each for each in body[: _REACH + 1] if is_pronoun(draft, each)), None)
    if word is None or draft.finite(clause) is None or any(map(draft.is_finite, range(body.start, word))):
        return None
    cut = body.start - (draft.word(body.start - 1) == ",")
    return Relative(noun, clause, cut, body, word, noun_start, trigger.is_certain and bool(trigger.span))


def noun_again(
    draft: Draft, found: Relative, schemes: frozenset[str], is_human: bool = False
) -> Phrase | None:
    noun = found.noun
    if not found.is_certain and not can_stand_alone(draft, noun):
        return None
    if found.noun_start is not None and not is_predicate(draft, noun):
        return repeated(draft, noun, found.cut, found.noun_start)
    point = not (found.has_comma or is_indefinite(draft, noun) or is_name(draft, noun))
    return taken_up(draft, noun, found.cut, schemes, is_human=is_human, point=point)
