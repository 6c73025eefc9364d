"""What coordinated clauses and coordinated verb phrases have in common."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import Draft, Split, Trigger

_CONTRASTS = lexicon.words("however nevertheless nonetheless instead yet")
_NOT_ONLY = {("not", "only"), ("not", "just"), ("no", "sooner"), ("niet", "alleen"), ("niet", "enkel")}
_SUBORDINATE = ("ccomp", "advcl", "acl", "csubj")
_LONGEST_SHARED = 12
"""More words in front of both conjuncts would make two long sentences of one."""
_FRAMING = lexicon.words("according volgens")
COMPLEMENTISERS = ("that", "dat")


class Conjuncts(NamedTuple):
    left: range
    right: range
    first: int
    second: int
    """The heads of the two."""


def by_parse(draft: Draft, trigger: Trigger) -> Conjuncts | None:
    after = trigger.last + 1
    if after >= draft.size:
        return None
    second = next(each for each in (after, *draft.ancestors(after)) if draft.head(each) < trigger.first)
    if draft.rel(second) not in ("conj", "parataxis") or draft.extent(second).start < trigger.first:
        return None
    sister = first = draft.head(second)
    # The parser often hangs a finite verb from a nearer word that cannot be its partner.
    while draft.finite(second) is not None and draft.finite(first) is None and first != draft.root:
        first = draft.head(first)
    later = [
        each
        for each in draft.dependents(sister, "conj", draft.rel(second))
        if each == second or (each > second and not is_report(draft, each))
    ]
    right = draft.trimmed(after, draft.extent(later[-1]).stop)
    start = 0 if first == draft.root else draft.extent(first).start
    if draft.word(start) in COMPLEMENTISERS and draft.rel(start) == "mark":
        start += draft.word(after) != draft.word(start)
    left = draft.trimmed(start, trigger.first)
    if (
        first not in left
        or start > _LONGEST_SHARED
        or any(draft.head(each) != sister for each in draft.tops(right))
    ):
        return None
    return Conjuncts(left, right, first, second) if right else None


def is_report(draft: Draft, clause: int) -> bool:
    """As in "…, she said"."""
    return (
        draft.rel(clause) == "parataxis"
        and draft.lemma(clause) in lexicon.REPORTING[draft.lang]
        and not draft.dependents(clause, "ccomp", "obj", "xcomp", "aux:pass")
        and draft.word(draft.extent(clause).start - 1) not in ("-", "–", "—", ";", ":")
    )


def has_loose_end(draft: Draft, found: Conjuncts) -> bool:
    """Whether something other than a report follows two main clauses, of which it is unclear whose it is."""
    after = range(found.right.stop, draft.size)
    is_reported = (
        all(is_report(draft, each) for each in draft.tops(after)) and sum(map(draft.is_finite, after)) < 2
    )
    return found.first == draft.root and not is_reported


def may_continue_subclause(draft: Draft, trigger: Trigger, found: Conjuncts) -> bool:
    """Whether the first conjunct ends in a clause that the second could as well belong to."""
    last = found.left[-1]
    is_set_off = draft.word(trigger.first) in (",", ";")
    leaves_report = (
        (draft.quote(last) is not None and draft.quote(found.second) is None)
        or draft.lemma(found.second) in lexicon.REPORTING[draft.lang]
        or (is_set_off and draft.word(trigger.last) in (";", *lexicon.BUT[draft.lang]))
    )
    for inner in (last, *draft.ancestors(last)):
        if inner == found.first or inner not in found.left:
            break
        is_subclause = draft.rel(inner) in _SUBORDINATE and draft.finite(inner) is not None
        # A verb in the tense of the main clause does not go on with a subclause in the other tense.
        if draft.lang == "en" and draft.finite(found.second) is not None and draft.rel(inner) != "ccomp":
            is_subclause &= (
                not draft.is_past(found.first) == draft.is_past(found.second) != draft.is_past(inner)
            )
        if is_subclause and _is_inviting(draft, inner, found):
            return True
        if is_subclause and not (leaves_report if draft.rel(inner) == "ccomp" else is_set_off):
            return True
    return False


def _is_inviting(draft: Draft, inner: int, found: Conjuncts) -> bool:
    """Whether not even a comma shows that the second conjunct leaves this subclause."""
    start = draft.extent(inner).start
    if draft.rel(inner) == "advcl":
        return draft.word(start) in ("because", "partly") and start - found.left.start < 4
    is_subjectless = draft.subject(found.second) is None and draft.subject(inner) == start
    return (
        draft.rel(inner) == "acl"
        and is_subjectless
        and draft.word(start) in ("that", "which")
        and draft.word(start - 1) != ","
    )


def is_correlated_by_words(draft: Draft, stretch: range) -> bool:
    return not _NOT_ONLY.isdisjoint(pairwise(map(draft.word, stretch)))


def is_correlated(draft: Draft, found: Conjuncts) -> bool:
    """By "either", "not only" or another "or", which the halves cannot do without."""

    joiners = [cc for each in draft.dependents(found.first, "conj") for cc in draft.dependents(each, "cc")]
    return bool(
        is_correlated_by_words(draft, found.left)
        or draft.words((found.left[0], *draft.children[found.first])) & lexicon.CORRELATIVES[draft.lang]
        or draft.words(each for each in joiners if each != found.right.start - 1) & lexicon.OR[draft.lang]
    )


def is_verb_second(draft: Draft, stretch: range, clause: int) -> bool:
    """Whether a Dutch clause has one constituent in front of its finite verb, as a main clause does."""
    verb = draft.finite(clause)
    if verb is None:
        return False
    before = [
        each
        for each in (clause, *draft.children[clause])
        if each in stretch and each < verb and (each == clause or draft.rel(each) not in ("punct", "cc"))
    ]
    return len(before) == 1 and draft.rel(before[0]) != "mark"


def _connective(draft: Draft, trigger: Trigger, found: Conjuncts, schemes: frozenset[str]) -> list[int]:
    word = draft.word(trigger.last)
    if "connectives" not in schemes or word not in lexicon.BUT[draft.lang] | lexicon.OR[draft.lang]:
        return []
    if word != "but" or draft.quote(trigger.last) is not None:
        return [trigger.last]
    return [] if draft.words(found.right[:3]) & _CONTRASTS else draft.add_words("however ,")


def _frame(draft: Draft, found: Conjuncts) -> range:
    """An opening such as "in some towns," or "according to Mia,", which limits both conjuncts."""
    opening = next(iter(draft.children[found.first]), found.first)
    if draft.lang == "en" and found.left.start == 0 and draft.rel(opening) in ("obl", "advcl"):
        extent = draft.extent(opening)
        limits = _FRAMING | (lexicon.AMOUNTS["en"] if draft.word(0) == "in" else frozenset())
        is_phrase = not any(map(draft.is_finite, extent))
        if (
            is_phrase
            and draft.words(extent[:2]) & limits
            and draft.upos(found.right.start) not in ("ADP", "ADV", "SCONJ")
        ):
            return range(extent.stop + (draft.word(extent.stop) == ","))
    return range(0)


def both_halves(
    rule: str,
    draft: Draft,
    trigger: Trigger,
    found: Conjuncts,
    schemes: frozenset[str],
    body: Sequence[int],
    attach: Mapping[int, tuple[int, str]],
) -> Split:
    """`A [B and C] D` as `A B D` and `A C D`, where `body` is C with whatever it needs to stand alone."""
    left, right, first, second = found
    before, after = list(range(draft.rel(0) == "cc", left.start)), range(right.stop, draft.size)
    if draft.word(right.start) in COMPLEMENTISERS and draft.word(left.start - 1) == draft.word(right.start):
        before = before[:-1]
    link = _connective(draft, trigger, found, schemes)
    if not link:
        before += _frame(draft, found)
    opening = [*before, *link] if draft.quote(trigger.last) is not None else [*link, *before]
    # The second conjunct takes the place of the first, and with it the conjuncts after it.
    heads = {each: (second, draft.tokens[each].rel) for each in draft.children[first] if each not in left}
    heads[second] = draft.head(first), draft.tokens[first].rel
    is_shared = draft.root not in left and draft.root not in right
    return Split(
        rule,
        draft.rebuilt([*range(left.stop), *after], first if draft.root in right else draft.root),
        draft.rebuilt([*opening, *body, *after], draft.root if is_shared else second, {**heads, **attach}),
    )
