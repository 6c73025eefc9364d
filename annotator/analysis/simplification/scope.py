"""Whether a part of a sentence still means the same when it is stated by itself."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import Draft

_FOCUS = lexicon.words(
    "only just still already first last even especially partly mainly largely again not alleen pas"
)
_SUBORDINATORS = lexicon.words("while although though whereas because if when that omdat hoewel terwijl")
_MODIFIERS = ("det", "amod", "advmod", "nummod", "cc")


def is_negated(draft: Draft, clause: int) -> bool:
    negations = lexicon.NEGATIONS[draft.lang]
    near = [each for verb in draft.verbs(clause) for each in draft.dependents(verb, "advmod", "cc", "det")]
    near += [each for adverb in near for each in draft.children[adverb]]
    return bool(draft.words(near) & negations)


def modifiers(draft: Draft, noun: int) -> set[str]:
    """The noun and the small words in front of it."""
    near = [each for each in draft.dependents(noun, *_MODIFIERS) if each < noun]
    return draft.words([noun, *near, *(each for word in near for each in draft.children[word])])


def is_quantified(draft: Draft, noun: int) -> bool:
    is_numbering = draft.tokens[noun].form == "No" and noun > 0
    return not is_numbering and bool(modifiers(draft, noun) & lexicon.QUANTIFIERS[draft.lang])


def conditions(draft: Draft, clause: int) -> list[int]:
    """The clauses that say when this one holds. A "when" about the past only gives a time."""
    found = []
    for child in draft.dependents(clause, "advcl"):
        start = draft.extent(child).start
        openers = draft.words((start, *draft.dependents(child, "mark"))) & lexicon.CONDITIONS[draft.lang]
        is_time = openers <= {"when", "once", "until"} and draft.is_past(child)
        if (openers and not is_time) or (draft.is_finite(start) and child < clause):
            found.append(child)
    return found


def is_conditional(draft: Draft, clause: int) -> bool:
    """Whether a condition in front of the clause reaches whatever is coordinated with it."""
    return any(each < clause for each in conditions(draft, clause))


def has_modal(draft: Draft, clause: int) -> bool:
    modals = lexicon.MODALS[draft.lang]
    return any(draft.lemma(verb) in modals or draft.word(verb) in modals for verb in draft.verbs(clause))


def is_asserted(draft: Draft, clause: int) -> bool:
    """A main clause, or one that is plainly reported."""
    while clause != draft.root:
        verb = draft.head(clause)
        subject = draft.subject(verb)
        if (
            draft.rel(clause) not in ("ccomp", "parataxis")
            or draft.lemma(verb) not in lexicon.REPORTING[draft.lang]
            or draft.words(draft.dependents(clause, "mark")) - {"that", "dat"}
            or draft.xpos(draft.extent(clause).start).startswith("W") * (draft.lang == "en")
            or is_negated(draft, verb)
            or is_conditional(draft, verb)
            or (subject is not None and is_quantified(draft, subject))
        ):
            return False
        clause = verb
    return True


def clause_of(draft: Draft, word: int) -> int:
    """The nearest finite clause."""
    return next(
        (each for each in (word, *draft.ancestors(word)) if draft.finite(each) is not None), draft.root
    )


def exists(draft: Draft, noun: int) -> bool:
    """Whether the sentence commits itself to there being such a thing."""
    clause = clause_of(draft, noun)
    subject = draft.subject(clause)
    return not (
        clause != draft.root
        or is_negated(draft, clause)
        or has_modal(draft, clause)
        or conditions(draft, clause)
        or subject is None
        or is_quantified(draft, subject)
        or any(draft.lemma(each) in lexicon.UNREAL[draft.lang] for each in draft.ancestors(noun))
    )


def is_statement(draft: Draft) -> bool:
    """Whether the parser's root is a main clause. If it is not, its idea of the subject is wrong too."""
    is_subordinate = draft.dependents(draft.root, "mark") or draft.word(0) in ("when", "if")
    has_other = any(each < draft.root for each in draft.dependents(draft.root, "advcl"))
    return draft.is_clause(draft.root) and (not is_subordinate or has_other)


def is_fragment(draft: Draft) -> bool:
    """Whether a result lacks a main verb, is a mere subclause, or reports nothing."""
    root, start = draft.root, int(draft.word(1) == ",") * 2
    is_relative = draft.word(start + (draft.upos(start) == "ADP")) in (
        "which",
        "whom",
        "who",
        "whose",
        "wien",
    )
    is_subordinate = draft.word(start) in _SUBORDINATORS and start in draft.dependents(root, "mark", "advmod")
    is_tenseless = (draft.lang == "nl" or draft.xpos(root) == "VBG") and draft.finite(root) is None
    is_bare_report = draft.lemma(root) in ("say", "add", "zeggen") and all(
        draft.rel(each) in ("nsubj", "punct", "dep", "advmod", "cc") for each in draft.children[root]
    )
    return is_relative or is_subordinate or is_tenseless or (is_bare_report and draft.size < 6)


def ends_main_clause(draft: Draft, cut: int) -> bool:
    """Whether a "this" after the words up to `cut` would take up a fact, and the one that was meant."""
    root = draft.root
    if not is_statement(draft) or cut <= root or is_negated(draft, root) or conditions(draft, root):
        return False
    subject = draft.subject(root)
    is_denied = subject is not None and is_quantified(draft, subject)
    return not is_denied and clause_of(draft, cut - 1) == root


def is_focused(draft: Draft, cut: int) -> bool:
    """Whether a word such as "only" or "first" makes the main clause depend on what follows `cut`."""
    return any(
        draft.word(each) in _FOCUS and (draft.upos(each) != "ADJ" or draft.word(each) == "only")
        for each in range(cut)
    )
