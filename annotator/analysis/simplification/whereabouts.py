"""A closing English phrase that tells where something is, whom it is by or what it has."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import can_stand_alone, nouns_ending_at
from annotator.analysis.simplification.draft import NOMINAL, Draft
from annotator.analysis.simplification.nouns import (
    core,
    is_dated,
    is_indefinite,
    is_name,
    is_person,
    is_plural,
    is_predicate,
)
from annotator.analysis.simplification.reference import Phrase, repeated
from annotator.analysis.simplification.verbs import copula

_AT = ("in", "on", "at", "near", "within")
_PLACING = lexicon.words("locate situate lie")
_BEARINGS = ("north", "south", "east", "west")


def is_bearing(draft: Draft, phrase: range) -> bool:
    """As in "about ten miles north of Leeds"."""
    is_opened = draft.upos(phrase.start) in ("NUM", "ADV", "ADP") or draft.word(phrase.start).endswith(
        _BEARINGS
    )
    return is_opened and any(
        draft.word(each).endswith(_BEARINGS) and draft.word(each + 1) in ("of", "from")
        for each in phrase[:12]
    )


def said_of_subject(draft: Draft, cut: int, phrase: range) -> list[int]:
    """The phrase behind "is" or "has", if it tells where the subject is or what it has."""
    root, word, owner = draft.root, draft.tops(phrase)[0], draft.subject(draft.root)
    assert owner is not None
    is_past, is_many = draft.is_past(root), is_plural(draft, owner)
    if is_dated(draft, word):
        return []
    if draft.word(phrase.start) != "with":
        return [copula(draft, is_past, is_many, root), *phrase] if _is_whereabouts(draft, cut, phrase) else []
    is_described = draft.dependents(root, "cop") and not draft.dependents(root, "case")
    is_tied = draft.word(cut) != "," and (
        is_person(draft, root) or not (is_predicate(draft, root) and is_indefinite(draft, root))
    )
    is_had = draft.upos(word) == "NOUN" and is_indefinite(draft, word) and draft.head(word) == root
    if not (is_described and is_had) or is_tied or any(draft.upos(each) == "VERB" for each in phrase):
        return []
    form, tag = ("had", "VBD") if is_past else ("have", "VBP") if is_many else ("has", "VBZ")
    return [draft.add(form, "VERB", tag), *phrase[1:]]


def _is_whereabouts(draft: Draft, cut: int, phrase: range) -> bool:
    """What is "a village in the Weald in the south of England" is in the south of England."""
    root, word, opener = draft.root, draft.tops(phrase)[0], draft.word(phrase.start)
    is_own, is_place = (
        draft.head(word) == root,
        is_predicate(draft, root) and draft.lemma(root) in lexicon.PLACES,
    )
    is_placed = draft.lemma(root) in _PLACING and any(draft.upos(each) == "ADP" for each in range(root, cut))
    if draft.word(cut) == "," and is_bearing(draft, phrase):
        return is_place or is_placed
    if draft.upos(word) not in NOMINAL or not any(is_name(draft, each) for each in phrase):
        return False
    if is_placed:
        return opener in _AT and (is_own or opener == "in" or draft.word(cut) == ",")
    if (
        not is_predicate(draft, root)
        or not is_indefinite(draft, root)
        or root not in nouns_ending_at(draft, cut)
    ):
        return False
    if opener in ("from", "by"):
        is_work = draft.lemma(root) in lexicon.NAMED_THINGS and not any(
            draft.upos(each) == "VERB" for each in phrase
        )
        return (
            is_own
            and "to" not in draft.words(phrase)
            and (is_work or (opener == "from" and not is_person(draft, root)))
        )
    return opener in _AT and (is_place or (opener == "in" and is_own and draft.lemma(root) in lexicon.KINDS))


def placed_noun(draft: Draft, cut: int, phrase: range) -> Phrase | None:
    """The mill of "she bought a mill on the edge of Leeds", which the parser says the phrase is about."""
    word = draft.tops(phrase)[0]
    noun = draft.head(word)
    if draft.word(phrase.start) not in _AT or noun == draft.root or nouns_ending_at(draft, cut)[:1] != [noun]:
        return None
    is_named = any(is_name(draft, each) for each in phrase) and not is_dated(draft, word)
    is_known = is_name(draft, noun) or draft.word(core(draft, noun).start) in ("a", "an")
    is_place = bool(draft.words(core(draft, noun)[-1:]) & lexicon.PLACES)
    return (
        repeated(draft, noun, cut)
        if is_named and is_known and is_place and can_stand_alone(draft, noun)
        else None
    )
