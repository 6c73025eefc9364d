"""A closing English clause without a subject that gives a purpose, a means or what came next."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.reference import Phrase, pronoun, subject_again
from annotator.analysis.simplification.scope import ends_main_clause, has_modal, is_focused
from annotator.analysis.simplification.verbs import copula, did_this, english_finite

MARKS = lexicon.words("to by before while")
_COMPLETED = lexicon.UNREAL["en"] | lexicon.words(
    """use design intend allow force take have be get give make lead cause enable encourage urge order
    persuade convince invite tell appoint elect select choose hire name call set find consider believe say
    know think report do put bring leave prompt inspire help teach permit compel advise spend become come go
    start begin end finish continue follow respond show prove suppose mean sign
    assign commission agree draft apply arrange wait"""
)
"""What follows these verbs is mostly their complement."""
_SHORTEST_REST, _SHORTEST_TAIL = 6, 5


def split_tail(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    cut, tail, root = trigger.first, range(trigger.last + 1, draft.size), draft.root
    mark, verb = draft.word(tail.start), tail.start + 1
    if mark not in MARKS or cut < _SHORTEST_REST or len(tail) < _SHORTEST_TAIL or draft.tops(tail) != [verb]:
        return None
    if draft.xpos(verb) != ("VB" if mark == "to" else "VBG") or not _is_detachable(draft, cut, verb):
        return None
    if mark == "before":
        second = _next_event(draft, cut, verb, schemes)
    elif mark != "while" and draft.lemma(root) in _COMPLETED:
        return None
    else:
        second = _about_event(draft, cut, tail, schemes)
    return Split("adverbials", draft.rebuilt(range(cut), root), second) if second else None


def _is_detachable(draft: Draft, cut: int, verb: int) -> bool:
    root = draft.root
    return (
        draft.rel(verb) == "advcl"
        and draft.head(verb) == root
        and draft.upos(root) == "VERB"
        and draft.quote(verb) is None
        and draft.upos(cut - 1) in ("NOUN", "PROPN", "NUM", "PUNCT")
        and not any(draft.upos(each) == "VERB" for each in range(root + 1, cut))
        and not draft.dependents(root, "conj")
        and ends_main_clause(draft, cut)
        and not (has_modal(draft, root) or is_focused(draft, cut))
    )


def _next_event(draft: Draft, cut: int, verb: int, schemes: frozenset[str]) -> Draft | None:
    """ "… before moving to York" gives "She then moved to York"."""
    root, subject = draft.root, subject_again(draft, draft.root, schemes, cut)
    if not subject or not draft.is_past(root) or draft.lemma(verb) == "be" or draft.dependents(verb, "conj"):
        return None
    if (finite := english_finite(draft, verb, True, False)) is None or draft.dependents(root, "aux:pass"):
        return None
    order = [*subject.words, *draft.add_words("then"), finite, *range(verb + 1, draft.size)]
    return draft.rebuilt(order, verb, {subject.head: (verb, "nsubj")})


def _about_event(draft: Draft, cut: int, tail: range, schemes: frozenset[str]) -> Draft | None:
    root, mark, is_past = draft.root, draft.word(tail.start), draft.is_past(draft.root)
    is_active = mark != "to" and not draft.dependents(root, "aux")
    subject: Phrase | None = subject_again(draft, root, schemes, cut) if is_active else pronoun(draft, "this")
    is_passive = bool(draft.dependents(root, "aux:pass"))
    if not subject or not (is_active or (mark == "to" and is_past) or (mark == "by" and is_passive)):
        return None
    if is_active:
        verbs = did_this(draft, root)
    else:
        verbs = [copula(draft, is_past, False, root), *draft.add_words("done" * (mark == "by"), "VERB")]
    return draft.rebuilt([*subject.words, *verbs, *tail], verbs[0], {subject.head: (verbs[0], "nsubj")})
