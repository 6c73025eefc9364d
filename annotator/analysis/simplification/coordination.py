"""Coordinated clauses, `A [B and C] D` to `A B D` and `A C D`, and coordinated verb phrases."""

from typing import NamedTuple

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.reference import agrees, subject_again
from annotator.analysis.simplification.scope import (
    conditions,
    has_modal,
    is_asserted,
    is_conditional,
    is_negated,
    is_quantified,
)

_CONTRASTS = lexicon.words("however nevertheless nonetheless still instead yet")
_NEVER_PASSIVE = lexicon.words(
    """die become remain live grow go come arrive rise fall last appear serve work graduate retire stay emerge
    have receive begin continue return move play win reach peak debut join spend attend study settle"""
)
_SUBORDINATE = ("ccomp", "advcl", "acl", "csubj")


class _Conjuncts(NamedTuple):
    left: range
    right: range
    first: int
    second: int


def _by_parse(draft: Draft, trigger: Trigger) -> _Conjuncts | None:
    after = trigger.last + 1
    if after >= draft.size:
        return None
    chain = [after, *draft.ancestors(after)]
    second = next((each for each in chain if draft.head(each) < trigger.first), draft.root)
    if (
        second == draft.root
        or draft.rel(second) not in ("conj", "parataxis")
        or draft.extent(second).start < trigger.first
    ):
        return None
    first = draft.head(second)
    # In "she said that it rained; we stayed in" only the main clauses are coordinated.
    later = [
        each
        for each in draft.dependents(first, "conj", draft.rel(second))
        if each >= second and (each == second or not _is_report(draft, each))
    ]
    right = draft.trimmed(after, draft.extent(later[-1]).stop)
    start = 0 if first == draft.root else draft.extent(first).start
    if (
        draft.word(start) in ("that", "dat")
        and draft.rel(start) == "mark"
        and draft.word(after) != draft.word(start)
    ):
        start += 1
    if any(each not in later and draft.head(each) != first for each in draft.tops(right)):
        return None
    return _Conjuncts(draft.trimmed(start, trigger.first), right, first, second)


def _between(draft: Draft, trigger: Trigger, span: range) -> _Conjuncts | None:
    left, right = draft.trimmed(span.start, trigger.first), draft.trimmed(trigger.last + 1, span.stop)
    first, second = draft.top(left), draft.top(right)
    return None if first is None or second is None else _Conjuncts(left, right, first, second)


def _is_report(draft: Draft, clause: int) -> bool:
    """As in "…, she said"."""
    return (
        draft.rel(clause) == "parataxis"
        and draft.lemma(clause) in lexicon.REPORTING[draft.lang]
        and not draft.dependents(clause, "ccomp", "obj", "xcomp")
    )


def _may_continue_subclause(draft: Draft, trigger: Trigger, found: _Conjuncts) -> bool:
    """Whether the first conjunct ends in a clause that the second could as well belong to."""
    last = found.left[-1]
    for inner in (last, *draft.ancestors(last)):
        if inner == found.first or inner not in found.left:
            return False
        if draft.rel(inner) in _SUBORDINATE and draft.finite(inner) is not None:
            is_set_off = draft.word(trigger.first) in (",", ";")
            if draft.rel(inner) == "ccomp":
                is_closed = draft.quote(last) is not None and draft.quote(found.second) is None
                if not (
                    is_closed
                    or draft.lemma(found.second) in lexicon.REPORTING[draft.lang]
                    or (is_set_off and draft.word(trigger.last) not in lexicon.AND[draft.lang])
                ):
                    return True
            elif not is_set_off:
                return True
    return False


def _is_linked_otherwise(draft: Draft, found: _Conjuncts) -> bool:
    """By "either", "not only" or a later "or", which the halves cannot do without."""
    lang, left = draft.lang, [draft.word(each) for each in found.left]
    pairs = set(zip(left, left[1:], strict=False))
    joiners = [cc for each in draft.dependents(found.first, "conj") for cc in draft.dependents(each, "cc")]
    return bool(
        pairs
        & {
            ("not", "only"),
            ("not", "just"),
            ("niet", "alleen"),
            ("niet", "enkel"),
            ("niet", "slechts"),
            ("no", "sooner"),
        }
        or draft.words(draft.children[found.first]) & lexicon.CORRELATIVES[lang] - {"both"}
        or left[0] in lexicon.CORRELATIVES[lang] - {"both"}
        or draft.words(each for each in joiners if each >= found.right.start) & lexicon.OR[lang]
    )


def _connective(draft: Draft, trigger: Trigger, found: _Conjuncts, schemes: frozenset[str]) -> list[int]:
    word = draft.word(trigger.last)
    if "connectives" not in schemes or word not in lexicon.BUT[draft.lang] | lexicon.OR[draft.lang]:
        return []
    if word != "but" or draft.quote(trigger.last) is not None:
        return [trigger.last]
    return [] if draft.words(found.right[:3]) & _CONTRASTS else draft.add_words("however ,")


def _reattached(draft: Draft, found: _Conjuncts) -> dict[int, tuple[int, str]]:
    """The second conjunct takes the place of the first, and with it the conjuncts after it."""
    attach = {
        each: (found.second, draft.tokens[each].rel)
        for each in draft.children[found.first]
        if each not in found.left
    }
    return attach | {found.second: (draft.head(found.first), draft.tokens[found.first].rel)}


def _is_main_order(draft: Draft, stretch: range, clause: int) -> bool:
    """Whether a Dutch clause has one constituent in front of its finite verb."""
    verb = draft.finite(clause)
    if verb is None:
        return False
    before = [
        each
        for each in draft.children[clause]
        if each in stretch and each < verb and draft.rel(each) not in ("punct", "cc", "conj")
    ]
    return len(before) + (clause < verb) == 1 and draft.rel((before or [clause])[0]) != "mark"


def split_clauses(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    found = _between(draft, trigger, trigger.span) if trigger.span else _by_parse(draft, trigger)
    if (
        found
        and not (trigger.span and trigger.is_certain)
        and not (draft.is_clause(found.first) and draft.is_clause(found.second))
    ):
        found = None
    if not found and trigger.is_certain and not trigger.span:
        found = _between(draft, trigger, range(draft.size))
        if found and not all(any(map(draft.is_finite, side)) for side in (found.left, found.right)):
            return None
    if not found or not found.left or not found.right or not _may_split_clauses(draft, trigger, found):
        return None
    left, right, first, second = found
    before, after = list(range(left.start)), list(range(right.stop, draft.size))
    if draft.word(right.start) in ("that", "dat") and draft.word(left.start - 1) == draft.word(right.start):
        before.pop()
    link = _connective(draft, trigger, found, schemes)
    opening = before[1:] if before and draft.rel(0) == "cc" else before
    opening = [*opening, *link] if draft.quote(trigger.last) is not None else [*link, *opening]
    is_shared = draft.root not in left and draft.root not in right
    return Split(
        "compound",
        draft.rebuilt([*range(left.stop), *after], draft.root if draft.root not in right else first),
        draft.rebuilt(
            [*opening, *right, *after], draft.root if is_shared else second, _reattached(draft, found)
        ),
    )


def _may_split_clauses(draft: Draft, trigger: Trigger, found: _Conjuncts) -> bool:
    left, right, first, second = found
    word, subject = draft.word(trigger.last), draft.subject(first)
    is_loose = draft.word(trigger.first) == ";" or word in lexicon.BUT[draft.lang]
    if trigger.span and trigger.is_certain:
        return not _is_linked_otherwise(draft, found)
    if (
        _is_linked_otherwise(draft, found)
        or not (is_asserted(draft, first) or (trigger.is_certain and second == draft.root))
        or (is_conditional(draft, first) and not is_loose and not conditions(draft, second))
        or (
            subject is not None
            and is_quantified(draft, subject)
            and draft.words(right) & {"they", "their", "his", "zijn", "hun"}
        )
        or (
            word in lexicon.OR[draft.lang]
            and (
                first != draft.root
                or not (has_modal(draft, first) and has_modal(draft, second))
                or draft.words(left) & {"must", "should", "moet", "moeten"}
            )
        )
    ):
        return False
    if trigger.is_certain:
        return True
    after = range(right.stop, draft.size)
    if (
        after
        and first == draft.root
        and not trigger.span
        and not all(_is_report(draft, each) for each in draft.tops(after))
    ):
        return False
    if draft.lang == "nl" and draft.word(left.start - 1) != "dat" and draft.word(left.start) != "dat":
        if not (_is_main_order(draft, left, first) and _is_main_order(draft, right, second)):
            return False
    elif draft.lang == "nl" and draft.word(right.start) != "dat":
        return False
    return not (
        _is_report(draft, second)
        or word == ":"
        or (
            word in (",", ";")
            and draft.lemma(first) in lexicon.REPORTING[draft.lang]
            and not draft.dependents(first, "ccomp", "obj")
        )
        or (word == "," and len(left) < 4 and not draft.dependents(first, "conj"))
        or (
            draft.lang == "en"
            and draft.xpos(right.start).startswith("W")
            and draft.word(right.start) not in ("when", "that")
        )
        or (
            first == draft.root
            and draft.dependents(second, "mark")
            and draft.words(draft.dependents(second, "mark")) != {"so"}
        )
        or _may_continue_subclause(draft, trigger, found)
    )


def split_verb_phrases(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    found = _by_parse(draft, trigger)
    if not found or not found.left or not found.right or not _may_split_verb_phrases(draft, trigger, found):
        return None
    left, right, first, second = found
    helpers = _shared_auxiliaries(draft, found)
    subject = subject_again(draft, first, schemes)
    if helpers is None or subject is None:
        return None
    after = list(range(right.stop, draft.size))
    attach = _reattached(draft, found) | {subject.head: (second, "nsubj")}
    attach |= {each: (second, draft.tokens[each].rel) for each in helpers}
    body = [*subject.words, *helpers, *right]
    if (
        draft.lang == "en"
        and draft.word(right.start) in ("then", "thus", "so", "therefore")
        and (helpers or draft.upos(right.start + 1) == "AUX" or draft.word(right.start) == "so")
    ):
        body = [right.start, *subject.words, *helpers, *right[1:]]
    link = _connective(draft, trigger, found, schemes)
    before = list(range(draft.rel(0) == "cc", left.start))
    opening = [*before, *link] if draft.quote(trigger.last) is not None else [*link, *before]
    return Split(
        "verb-phrases",
        draft.rebuilt([*range(left.stop), *after], draft.root),
        draft.rebuilt([*opening, *body, *after], second if first == draft.root else draft.root, attach),
    )


def _may_split_verb_phrases(draft: Draft, trigger: Trigger, found: _Conjuncts) -> bool:
    left, right, first, second = found
    lang, word = draft.lang, draft.word(trigger.last)
    subject, verb = draft.subject(first), draft.finite(first)
    if subject is None or verb is None or draft.subject(second) is not None or draft.rel(second) != "conj":
        return False
    if draft.dependents(second, "mark") or word in lexicon.OR[lang] or not is_asserted(draft, first):
        return False
    after = range(right.stop, draft.size)
    if first == draft.root and not all(_is_report(draft, each) for each in draft.tops(after)):
        return False
    if lang == "nl" and (first != draft.root or not _is_main_order(draft, left, first)):
        return False
    # "Washed and dried the cups" shares what follows the second verb.
    is_bare = (
        left[-1] == first and draft.upos(first) == "VERB" and (lang == "en" or first == verb) and word != ","
    )
    is_bare |= lang == "en" and draft.upos(left[-1]) == "ADP" and draft.rel(left[-1]) != "compound"
    is_denied = is_negated(draft, first) and (
        draft.finite(second) is None
        or (word in lexicon.BUT[lang] and draft.words(right[:2]) & {"rather", "instead"})
    )
    return not (
        is_bare
        or (left[-1] == first and word == "," and draft.upos(first) == "VERB")
        or len(right) < 2
        or is_denied
        or (draft.word(verb)[0] in "'’"
        and draft.finite(second) is None)
        or is_conditional(draft, first)
        or (conditions(draft, second) and word not in lexicon.BUT[lang] and draft.finite(second) is None)
        or _is_linked_otherwise(draft, found)
        or "both" in draft.words(draft.children[first])
        or (not trigger.is_certain and _may_continue_subclause(draft, trigger, found))
    )


def _shared_auxiliaries(draft: Draft, found: _Conjuncts) -> list[int] | None:
    """Those of the first verb that the second needs too; None if that is unclear."""
    _, right, first, second = found
    own, verb, subject = draft.verbs(second)[0], draft.finite(first), draft.subject(first)
    assert verb is not None and subject is not None
    if draft.lang == "nl":
        is_same_number = draft.xpos(right.start).endswith("|mv") == draft.xpos(verb).endswith("|mv")
        return [] if draft.finite(second) == right.start and is_same_number else None
    if (
        any(draft.upos(each) not in ("ADV", "PUNCT", "PART") for each in range(right.start, own))
        and draft.word(own - 1) != ","
        and draft.upos(right.start) != "ADP"
    ):
        return None
    helpers = [each for each in draft.verbs(first) if each != first]
    tag, shape = draft.xpos(own), draft.xpos(first)
    is_passive = bool(draft.dependents(first, "aux:pass", "cop"))
    if tag in ("VBD", "VBN") and own == second:
        is_active = bool(draft.dependents(second, "obj", "ccomp")) or draft.lemma(second) in _NEVER_PASSIVE
        has_agent = draft.word(second + 1) == "by" or bool(draft.dependents(second, "obl:agent"))
        if is_passive and (has_agent or (tag == "VBN" and not is_active)):
            return helpers
        if not is_passive and shape == "VBN" and helpers:
            return None if has_agent else helpers
        is_past_form = tag == "VBD" or draft.word(second).endswith("ed")
        is_clear = (
            is_active or not is_passive or (draft.is_past(first) and not draft.word(second).endswith("ed"))
        )
        return (
            []
            if is_past_form and is_clear and not has_agent and (tag == "VBD" or draft.is_past(first))
            else None
        )
    if tag == "VB" or (tag == "VBP" and draft.xpos(verb) == "MD" and own == second):
        if (
            draft.dependents(first, "xcomp", "advcl")
            or (draft.words(found.left) & {"to"}
            and any(draft.xpos(each) == "TO" for each in found.left))
        ):
            return None
        return (
            [verb] if draft.xpos(verb) == "MD" else [] if draft.xpos(verb) == "VBP" and not helpers else None
        )
    if draft.is_finite(own):
        return [] if agrees(draft, subject, own) else None
    return helpers if tag == "VBG" == shape and helpers else None
