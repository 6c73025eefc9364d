"""Two long objects or prepositional phrases of one English verb, which is said again for the second."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.conjuncts import is_correlated_by_words
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.reference import subject_again
from annotator.analysis.simplification.scope import ends_main_clause, is_focused

_JOINTLY = lexicon.words(
    """combine connect link join mix merge blend unite separate divide split compare contrast distinguish
    consist comprise compose make form balance integrate exchange confuse bridge relate  total equal mean be
    lead govern"""
)
"""What these say of two things is not true of each."""
_SHORTEST, _LONG = 4, 14


def split_phrases(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    cut, root = trigger.first, draft.root
    joiner = cut + (draft.word(cut) == ",")
    is_addition = cut < joiner and [draft.word(joiner + each) for each in range(3)] == ["as", "well", "as"]
    left, right = range(root + 1, cut), range(joiner + (3 if is_addition else 1), draft.size)
    if (
        draft.lang != "en"
        or not (is_addition or draft.word(joiner) == "and")
        or len(left) < 2
        or len(right) < _SHORTEST
        or draft.size < _LONG
    ):
        return None
    second = draft.opened_at(joiner)
    if second is None or draft.rel(second) != "conj" or draft.extent(second).stop < draft.size:
        return None
    if not _are_parallel(draft, left, right, second, is_addition) or not _holds_of_each(draft, cut):
        return None
    subject = subject_again(draft, root, schemes, cut)
    if not subject:
        return None
    verbs, first = draft.verbs(root), draft.head(second)
    verbs[int(len(verbs) > 1) : int(len(verbs) > 1)] = draft.add_words(
        "also" * (draft.word(right[0]) != "also")
    )
    lead = [left.start] if draft.upos(left.start) == "ADP" != draft.upos(right.start) else []
    attach = {subject.head: (root, "nsubj"), second: (root, draft.rel(first))}
    return Split(
        "phrases",
        draft.rebuilt(range(cut), root),
        draft.rebuilt([*subject.words, *verbs, *lead, *right], root, attach),
    )


def _are_parallel(draft: Draft, left: range, right: range, second: int, is_addition: bool) -> bool:
    """Two phrases of one kind, where no modifier of the second is likely to be about both."""
    first = draft.head(second)
    if first not in left or draft.head(first) != draft.root or draft.rel(first) not in ("obj", "obl"):
        return False
    if not is_addition and (draft.dependents(first, "conj") != [second] or "," in draft.words(left)):
        return False
    if (
        any(map(draft.is_finite, (*left, *range(right.start, second))))
        or draft.extent(first).start != left.start
    ):
        return False
    if draft.upos(right.start) == "ADP":
        return draft.upos(left.start) == "ADP"
    is_modified = first + 1 < left.stop and draft.rel(first + 1) != "flat"
    is_modified |= draft.word(left.stop) == "," or not draft.dependents(second, "nmod")
    is_opened = (
        draft.upos(right.start) in ("DET", "NUM", "ADJ") and draft.upos(left.stop - 1) != "ADJ"
    ) or draft.xpos(right.start) == "PRP$"
    return (is_addition or (is_modified and is_opened)) and draft.upos(second) in NOMINAL


def _holds_of_each(draft: Draft, cut: int) -> bool:
    root = draft.root
    return (
        draft.upos(root) == "VERB"
        and draft.lemma(root) not in _JOINTLY
        and not draft.words(range(draft.size)) & {"between", "both", "respectively", "together", "among"}
        and "as" not in draft.words(range(cut + 4, draft.size))
        and not draft.dependents(root, "conj", "xcomp", "ccomp")
        and not is_correlated_by_words(draft, range(cut))
        and ends_main_clause(draft, cut)
        and not is_focused(draft, cut)
    )
