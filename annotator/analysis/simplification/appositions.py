"""Appositions, which get a copula."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import (
    can_stand_alone,
    in_order,
    is_clear_cut,
    nouns_ending_at,
    remainder,
    rivals,
)
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.nouns import (
    core,
    determiners,
    has_plural_form,
    is_indefinite,
    is_name,
    is_person,
    is_plural,
    is_predicate,
)
from annotator.analysis.simplification.reference import pronoun, repeated, subject_again
from annotator.analysis.simplification.scope import clause_of, ends_main_clause, has_modal, is_statement
from annotator.analysis.simplification.verbs import copula

_WHEN = dict.fromkeys(("once", "formerly", "originally", "previously"), True) | {
    "now": False,
    "currently": False,
}
"""Adverbs that may open an apposition, and whether they put it in the past."""
_OFFICES = lexicon.words("of at for van bij")


def split_apposition(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    word = draft.opened_at(trigger.last + 1)
    if (
        word is None
        or draft.rel(word) != "appos"
        or draft.word(trigger.first) != ","
        or not is_statement(draft)
    ):
        return None
    noun, extent = draft.head(word), draft.extent(word)
    if trigger.label != "SSMN" and draft.word(extent.start) not in _WHEN:
        return None
    if not is_clear_cut(draft, extent) or _may_be_list(draft, noun, word) or not can_stand_alone(draft, noun):
        return None
    if _is_second_predicate(draft, noun, word) and (
        again := subject_again(draft, noun, schemes, trigger.first)
    ):
        order = [*again.words, *draft.verbs(noun)[:-1], *extent]
        attach = {again.head: (word, "nsubj")} | dict.fromkeys(draft.verbs(noun)[:-1], (word, "cop"))
        return Split(
            "appositions", draft.rebuilt(range(trigger.first), noun), draft.rebuilt(order, word, attach)
        )
    if not _describes(draft, noun, word, trigger.first) or is_plural(draft, noun) != has_plural_form(
        draft, word
    ):
        return _comment(draft, word, trigger.first, schemes)
    phrase = repeated(draft, noun, trigger.first, core(draft, noun).start if is_name(draft, word) else None)
    rest = remainder(draft, trigger.first, extent.stop, noun)
    if not phrase or not rest:
        return None
    # What a speaker is stays true after the speaking.
    clause = clause_of(draft, noun)
    is_past = draft.is_past(clause) and draft.lemma(clause) not in lexicon.REPORTING[draft.lang]
    is_past = _WHEN.get(draft.word(extent.start), is_past and draft.lemma(word) not in lexicon.PLACES)
    order = [*phrase.words, copula(draft, is_past, is_plural(draft, noun), word), *extent]
    split = Split("appositions", rest, draft.rebuilt(order, word, {phrase.head: (word, "nsubj")}))
    aside = range(trigger.first, extent.stop)
    return split if is_name(draft, word) else in_order(split, draft, noun, phrase, aside, schemes)


def _comment(draft: Draft, word: int, cut: int, schemes: frozenset[str]) -> Split | None:
    """A closing ", a rare honour", of which "this" leaves open what it is about."""
    extent, root = draft.extent(word), draft.root
    is_described = draft.word(extent.start) in ("a", "an") and draft.upos(word) == "NOUN" and len(extent) > 3
    if (
        not is_described
        or extent.stop < draft.size
        or is_person(draft, word)
        or draft.lemma(word) in lexicon.TIMES
    ):
        return None
    if "pronouns" not in schemes or not ends_main_clause(draft, cut) or has_modal(draft, root):
        return None
    nouns = nouns_ending_at(draft, cut)
    if nouns and has_plural_form(draft, nouns[0]) and not draft.dependents(word, "acl:relcl"):
        return None
    # What a thing is stays true, unless the description itself is in the past.
    is_past = draft.is_past(root) and not any(draft.xpos(each) in ("VBZ", "VBP", "MD") for each in extent)
    this = pronoun(draft, "this").head
    order = [this, copula(draft, is_past, False, word), *extent]
    return Split(
        "appositions", draft.rebuilt(range(cut), root), draft.rebuilt(order, word, {this: (word, "nsubj")})
    )


def _is_second_predicate(draft: Draft, noun: int, word: int) -> bool:
    """As in "He was a diplomat, the son of a judge"."""
    extent = draft.extent(word)
    is_described = (draft.upos(word) == "NOUN" and determiners(draft, word)) or draft.word(word) == "one"
    return (
        draft.lang == "en"
        and is_predicate(draft, noun)
        and bool(is_described)
        and extent.stop == draft.size
        and len(extent) > 3
        and draft.upos(draft.subject(noun) or 0) != "NOUN"
        and not rivals(draft, noun, extent.start - 1)
        and ends_main_clause(draft, extent.start - 1)
    )


def _may_be_list(draft: Draft, noun: int, word: int) -> bool:
    return (
        draft.rel(noun) in ("conj", "appos")
        or (draft.upos(core(draft, noun).start - 1) == "CCONJ" and core(draft, noun).start > 1)
        or len(draft.dependents(noun, "appos", "conj")) > 1
        or any(draft.word(draft.extent(each).start - 1) == "," for each in draft.dependents(word, "conj"))
    )


def _describes(draft: Draft, noun: int, word: int, cut: int) -> bool:
    """Whether "the noun is the word" would be a true sentence."""
    extent, others = draft.extent(word), rivals(draft, noun, cut)
    if {draft.lemma(noun), draft.lemma(word)} & lexicon.TIMES or core(draft, word).start > extent.start + (
        draft.word(extent.start) in _WHEN
    ):
        return False
    if noun not in nouns_ending_at(draft, cut) or draft.quote(extent.start) not in (None, draft.quote(noun)):
        return False
    if is_name(draft, word):
        is_long = cut - core(draft, noun).start > 2
        is_named = draft.rel(noun) == "nsubj" and draft.upos(noun) == "NOUN" and core(draft, word) == extent
        return is_named and is_long and not others and not is_indefinite(draft, noun)
    is_person_named = is_name(draft, noun) and draft.lang == "en" and is_person(draft, word)
    # In "the house of Ida Holt, a baker" the outer noun is no rival, as it is in "a son of Ida Holt".
    outer = [each for each in others if each < noun]
    if is_person_named:
        outer = [each for each in outer if is_name(draft, each) or is_person(draft, each)]
    if outer or not (draft.upos(word) == "NOUN" or draft.word(word) == "one"):
        return False
    if not is_name(draft, noun):
        is_defined = draft.words(determiners(draft, word)) & {"a", "an", "een"}
        return bool(is_defined) and draft.rel(noun) == "nsubj" and draft.upos(noun) == "NOUN" and not others
    is_human = is_person(draft, word) if draft.lang == "en" else extent.start == word
    if draft.tokens[noun].rel == "obl:agent" and not is_human:
        return False
    has_office = (is_human or draft.word(word) == "one") and draft.word(core(draft, word).stop) in _OFFICES
    return has_office or bool(determiners(draft, word))
