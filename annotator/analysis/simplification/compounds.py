"""Compound clauses."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.conjuncts import (
    COMPLEMENTISERS,
    Conjuncts,
    both_halves,
    by_parse,
    has_loose_end,
    is_correlated,
    is_report,
    is_verb_second,
    may_continue_subclause,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.scope import (
    conditions,
    has_modal,
    is_asserted,
    is_conditional,
    is_quantified,
)
from annotator.analysis.simplification.verbs import may_be_past

_BOUND = lexicon.words("they their his her zijn hun ze")
_ANNOUNCING = lexicon.words("following follows this these volgt volgende dit")
_OBLIGING = lexicon.words("must should moet moeten")


def split_clauses(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    if not trigger.span and (parted := _at_stop(draft, trigger)):
        return parted
    found = _conjuncts(draft, trigger)
    if not found or is_correlated(draft, found):
        return None
    is_marked_out = trigger.span and trigger.is_certain
    if not is_marked_out and not _keeps_meaning(draft, trigger, found):
        return None
    is_unsigned = trigger.label not in ("CEV", "CMV1") and draft.word(trigger.first) not in (",", ";")
    if not trigger.is_certain and (is_unsigned or _is_doubtful(draft, trigger, found)):
        return None
    return both_halves("compound", draft, trigger, found, schemes, found.right, {})


def _at_stop(draft: Draft, trigger: Trigger) -> Split | None:
    """A semicolon or colon between two main clauses parts them, however the parser joined them."""
    mark = draft.word(trigger.last)
    left, right = range(trigger.first), range(trigger.last + 1, draft.size)
    if mark not in (";", ":") or draft.quote(trigger.last) is not None:
        return None
    first, second = _main_clause(draft, left), _main_clause(draft, right)
    if first is None or second is None or draft.quote(second) is not None:
        return None
    is_reported = draft.lemma(first) in lexicon.REPORTING[draft.lang]
    announces = (
        draft.upos(left[-1]) not in NOMINAL or draft.words(left) & _ANNOUNCING or ";" in draft.words(right)
    )
    if (
        is_reported
        or draft.words(right[:2]) & {"which"}
        or (mark == ":" and announces)
        or draft.words(left) & {":"}
        or is_report(draft, second)
    ):
        return None
    if any(is_report(draft, each) for each in right):
        return None
    return Split("compound", draft.rebuilt(left, first), draft.rebuilt(right, second))


def _main_clause(draft: Draft, stretch: range) -> int | None:
    top = draft.top(stretch)
    if top is None or not draft.is_clause(top) or draft.dependents(top, "mark") or draft.rel(top) == "acl":
        return None
    if draft.lang == "nl" and not is_verb_second(draft, stretch, top):
        return None
    is_whole = all(each in stretch for each in (draft.subject(top), draft.finite(top)))
    return top if is_whole and not draft.xpos(stretch.start).startswith(("WDT", "WP")) else None


def _conjuncts(draft: Draft, trigger: Trigger) -> Conjuncts | None:
    found = None if trigger.span else by_parse(draft, trigger)
    if found and draft.is_clause(found.first) and _is_second_clause(draft, found):
        return found
    # Where the parse knows of no such coordination, the sign may still part the whole sentence.
    span = trigger.span or range(draft.size)
    left, right = draft.trimmed(span.start, trigger.first), draft.trimmed(trigger.last + 1, span.stop)
    first, second = draft.top(left), draft.top(right)
    if first is None or second is None:
        return None
    if trigger.is_certain:
        fits = bool(trigger.span) or all(any(map(draft.is_finite, side)) for side in (left, right))
    else:
        fits = draft.is_clause(first) and draft.is_clause(second)
        if not trigger.span:
            fits &= draft.word(trigger.last) != "," and not draft.dependents(first, "mark")
            fits &= draft.tops(left) == [first] and draft.tops(range(right.start, right.stop)) == [second]
            fits &= (
                draft.rel(second) in ("root", "parataxis", "advcl", "ccomp") and draft.rel(first) != "advcl"
            )
    return Conjuncts(left, right, first, second) if fits else None


def _is_second_clause(draft: Draft, found: Conjuncts) -> bool:
    """After an active verb in the past, a bare "participle" with a subject is a past tense too."""
    first, second = found.first, found.second
    is_past = draft.xpos(first) == "VBD" and draft.xpos(second) == "VBN" and may_be_past(draft, second)
    return draft.is_clause(second) or (is_past and draft.subject(second) is not None)


def _keeps_meaning(draft: Draft, trigger: Trigger, found: Conjuncts) -> bool:
    left, right, first, second = found
    word, subject = draft.word(trigger.last), draft.subject(first)
    if not is_asserted(draft, first) and second != draft.root:
        return False
    is_loose = draft.word(trigger.first) == ";" or word in lexicon.BUT[draft.lang]
    if is_conditional(draft, first) and not is_loose and not conditions(draft, second):
        return False
    if subject is not None and is_quantified(draft, subject) and draft.words(right) & _BOUND:
        return False
    # "Or" can open a sentence only where it offers a choice.
    is_choice = first == draft.root and has_modal(draft, first) and has_modal(draft, second)
    return word not in lexicon.OR[draft.lang] or (is_choice and not draft.words(left) & _OBLIGING)


def _is_infinitive(draft: Draft, clause: int) -> bool:
    """In "en u zeggen" the parser takes an object for the subject of a Dutch plural."""
    subject, verb = draft.subject(clause), draft.finite(clause)
    return (
        subject is not None
        and verb is not None
        and draft.word(subject) in ("u", "je")
        and draft.xpos(verb).endswith("|mv")
    )


def _is_gapped(draft: Draft, found: Conjuncts) -> bool:
    """As in "their hats were wet, their boots splashed with mud", or a mere phrase and its source."""
    _, right, first, second = found
    if draft.dependents(second, "aux", "cop", "obj", "ccomp", "xcomp"):
        return False
    is_passive = draft.dependents(first, "cop", "aux:pass") and draft.word(second).endswith("ed")
    is_source = draft.lemma(second) in lexicon.REPORTING[draft.lang] and second == right[-1]
    return is_source or bool(is_passive and draft.word(second + 1) in ("with", "by"))


def _is_doubtful(draft: Draft, trigger: Trigger, found: Conjuncts) -> bool:
    """Signs that the tagger or the parser went wrong."""
    left, right, first, second = found
    word = draft.word(trigger.last)
    if draft.lang == "nl":
        is_in_order = is_verb_second(draft, left, first) and is_verb_second(draft, right, second)
        is_in_order &= draft.word(left.start - 1) != "dat" and not _is_infinitive(draft, second)
        if not (is_in_order or draft.word(left.start) == draft.word(right.start) == "dat"):
            return True
    elif draft.xpos(right.start).startswith("W") and draft.word(right.start) not in (
        "when",
        *COMPLEMENTISERS,
    ):
        return True
    is_list = draft.dependents(first, "conj") or draft.dependents(second, "conj")
    is_unmarked = draft.quote(second) is None and draft.word(right.start) not in COMPLEMENTISERS
    is_own_claim = word in lexicon.BUT[draft.lang] or draft.lemma(second) in lexicon.REPORTING[draft.lang]
    may_leave_report = draft.root < left.start and is_unmarked and is_own_claim
    is_reporting = draft.lemma(first) in lexicon.REPORTING[draft.lang]
    return (
        word == ":"
        or _is_gapped(draft, found)
        or draft.word(left[-1]) == "like"
        or is_report(draft, second)
        or may_leave_report
        or draft.xpos(right.start).startswith("VNW|betr")
        or (word == "," and bool(conditions(draft, second)))
        or (not trigger.span and has_loose_end(draft, found))
        or (word in (",", ";") and is_reporting and not draft.dependents(first, "ccomp", "obj"))
        or (word == "," and len(left) < 4 and not is_list)
        or (left.start == 0 and bool(draft.words(draft.dependents(second, "mark")) - {"so"}))
        or may_continue_subclause(draft, trigger, found)
    )
