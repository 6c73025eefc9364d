"""Taking a modifier out of the noun phrase that it follows."""

from annotator.analysis.simplification.draft import NOMINAL, SEPARATORS, Draft
from annotator.analysis.simplification.reference import (
    Phrase,
    core,
    is_indefinite,
    is_name,
    repeated,
    subject_again,
)
from annotator.analysis.simplification.scope import clause_of, exists, is_quantified

_SET_OFF = ("advcl", "parataxis", "appos", "acl", "conj")


def remainder(draft: Draft, start: int, stop: int, host: int) -> Draft | None:
    """The sentence without `start` to `stop`, and without the comma that only closed that stretch."""
    if draft.root in range(start, stop):
        return None
    if draft.word(stop) == "," and draft.word(start) == "," and not _needs_comma(draft, start, stop, host):
        stop += 1
    order = draft.without(start, stop)
    while order and draft.word(order[-1]) in SEPARATORS:
        order.pop()
    return draft.rebuilt(order, draft.root) if order else None


def _needs_comma(draft: Draft, start: int, stop: int, host: int) -> bool:
    if stop + 1 >= draft.size:
        return False
    if draft.upos(stop + 1) in ("CCONJ", "SCONJ"):
        return True
    for outer in (host, *draft.ancestors(host)):
        extent = draft.extent(outer)
        if extent.stop > stop:
            break
        is_fronted = outer < draft.head(outer) and draft.rel(outer) not in ("nsubj", "csubj")
        if (is_fronted and (draft.lang == "en" or draft.finite(outer) is not None)) or (
            draft.word(extent.start - 1) == "," and draft.rel(outer) in _SET_OFF
        ):
            return True
    following = [each for each in (stop + 1, *draft.ancestors(stop + 1)) if draft.extent(each).start > start]
    return bool(following) and draft.rel(following[-1]) in _SET_OFF


def is_closed(draft: Draft, stop: int) -> bool:
    """Whether a comma or the end of the sentence confirms where the parser ended a modifier."""
    return stop == draft.size or draft.word(stop) in (",", ";")


def is_predicate(draft: Draft, noun: int) -> bool:
    """As in "Hove is a town"."""
    return noun == draft.root and bool(draft.dependents(noun, "cop")) and not draft.dependents(noun, "case")


def can_stand_alone(draft: Draft, noun: int) -> bool:
    """Whether something said in passing about this noun can be stated as a fact."""
    if is_quantified(draft, noun):
        return False
    return (
        not is_indefinite(draft, noun)
        or exists(draft, noun)
        or (draft.is_past(clause_of(draft, noun)) and draft.rel(noun) == "nsubj")
    )


def rivals(draft: Draft, noun: int, end: int) -> list[int]:
    """The other nouns whose phrases end at `end`, to which a modifier there might belong."""
    last = end - 1
    if draft.word(last) == ")":
        last = next((each - 1 for each in range(last, 0, -1) if draft.word(each) == "("), last)
    found = []
    for each in (last, *draft.ancestors(last)):
        if (
            each < end
            and draft.upos(each) in NOMINAL
            and draft.rel(each) not in ("flat", "compound", "fixed")
        ):
            found.append(each)
        if draft.rel(each) not in ("nmod", "flat", "compound", "fixed", "conj", "appos", "nummod", "punct"):
            break
    return [each for each in found if each != noun and each not in core(draft, noun)]


def taken_up(
    draft: Draft,
    noun: int,
    limit: int,
    schemes: frozenset[str],
    *,
    is_human: bool = False,
    point: bool = False,
) -> Phrase | None:
    """The noun for a sentence of its own. What is said of "a town" in "Hove is a town" is said of Hove."""
    if is_predicate(draft, noun) and not is_name(draft, noun) and draft.lang == "en":
        return subject_again(draft, noun, schemes, is_human=is_human)
    if draft.rel(noun) == "nsubj" and draft.upos(noun) == "NOUN" and draft.extent(noun).start == noun:
        return Phrase([noun], noun) if limit == noun + 1 else repeated(draft, noun, limit)
    return repeated(draft, noun, limit, point=point)
