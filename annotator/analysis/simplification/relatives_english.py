"""English relative clauses as sentences."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import (
    can_stand_alone,
    nouns_ending_at,
    rivals,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft
from annotator.analysis.simplification.nouns import (
    agrees,
    is_indefinite,
    is_name,
    is_person,
    is_plural,
    is_predicate,
    wants_plural,
)
from annotator.analysis.simplification.reference import Phrase, pronoun
from annotator.analysis.simplification.relative_clause import Relative, Reworded, noun_again
from annotator.analysis.simplification.scope import ends_main_clause

_ABOUT_EVENTS = lexicon.words(
    """mean make lead cause allow result help give prompt enable force explain suggest indicate happen leave
    put"""
)
_AFTER = ("after", "following", "during", "before")
_SHORT = 8
"""A prepositional phrase can follow a clause of up to this many words; a longer one it precedes."""


def reword(draft: Draft, found: Relative, schemes: frozenset[str]) -> Reworded | None:
    at, body, subject = found.pronoun, found.body, draft.subject(found.clause)
    front, rest = range(body.start, at), range(at + 1, body.stop)
    is_subject = subject == at and not front
    is_final = found.has_comma and body.stop == draft.size and ends_main_clause(draft, found.cut)
    if is_final and len(front) == 1 and draft.word(at - 1) in _AFTER and draft.word(at) == "which":
        this = pronoun(draft, "this")
        is_timed = draft.word(at + 1) in ("time", "period", "point")
        order = [
            *front,
            *this.words,
            *rest[:is_timed],
            *draft.add_words(","),
            *draft.trimmed(rest.start + is_timed, rest.stop),
        ]
        return Reworded("prepositional", order, this)
    phrase = _antecedent(draft, found, schemes, is_subject)
    is_partitive = (
        len(front) > 1 and draft.word(at - 1) == "of" and draft.upos(at + 1) in ("VERB", "AUX", "ADV")
    )
    if (
        not phrase
        and is_final
        and is_partitive
        and any(is_plural(draft, each) for each in nouns_ending_at(draft, found.cut))
    ):
        these = pronoun(draft, "these" if draft.word(at) == "which" else "them")
        return Reworded("prepositional", [*front, *these.words, *rest], these)
    if not phrase or subject is None or not rest:
        return None
    if is_subject:
        is_misparsed = draft.word(at + 1)[0] in "'’" or draft.upos(at + 1) in (
            "PRON",
            "DET",
            "PUNCT",
            "SCONJ",
            "ADP",
            *NOMINAL,
        )
        return None if is_misparsed else Reworded("subject", [*phrase.words, *rest], phrase)
    if draft.tokens[phrase.head].upos == "PRON":
        return None
    if draft.word(at) == "whose":
        mark = "'" if draft.xpos(phrase.words[-1]) == "NNS" else "'s"
        order = [*phrase.words, draft.add(mark, "PART", "POS", "case", phrase.head), *rest]
        return Reworded("subject", order, phrase) if not front and draft.head(at) == subject else None
    if at in draft.extent(subject):
        return Reworded("prepositional", [*front, *phrase.words, *rest], phrase) if is_partitive else None
    if subject > found.clause or draft.rel(at) == "det":
        return None
    if front:
        return _with_preposition(draft, found, phrase) if len(front) == 1 else None
    if (gap := _gap(draft, found)) is None:
        return None
    order = [*range(at + 1, gap + 1), *phrase.words, *range(gap + 1, body.stop)]
    return Reworded("prepositional" if draft.upos(gap) == "ADP" else "object", order, phrase)


def _with_preposition(draft: Draft, found: Relative, phrase: Phrase) -> Reworded | None:
    preposition, rest = found.body.start, draft.trimmed(found.pronoun + 1, found.body.stop)
    if draft.upos(preposition) != "ADP" or draft.word(preposition) in ("of", "about", "after", "before"):
        return None
    if len(rest) > _SHORT or draft.dependents(found.clause, "conj", "advcl", "ccomp"):
        return Reworded("prepositional", [preposition, *phrase.words, *draft.add_words(","), *rest], phrase)
    return Reworded("prepositional", [*rest, preposition, *phrase.words], phrase)


def _gap(draft: Draft, found: Relative) -> int | None:
    """The verb or the stranded preposition that lacks its object."""
    verb, last = draft.head(found.pronoun), found.body[-1]
    if draft.dependents(found.clause, "conj", "ccomp"):
        return None
    if draft.upos(last) == "ADP" and draft.rel(last) != "compound":
        return last
    if draft.rel(found.pronoun) != "obj" or verb not in found.body or draft.upos(verb) != "VERB":
        return None
    is_filled = len(draft.dependents(verb, "obj", "iobj", "aux:pass")) > 1
    goes_on = any(draft.upos(each) == "VERB" for each in draft.dependents(verb, "xcomp"))
    return None if is_filled or goes_on else verb


def _fits(draft: Draft, found: Relative, noun: int, verb: int | None) -> bool:
    if verb is not None and not agrees(draft, noun, verb):
        return False
    if draft.word(found.pronoun) in ("which", "that"):
        return draft.lemma(noun) not in lexicon.TIMES
    if is_name(draft, noun):
        return not draft.words(draft.dependents(noun, "case")) & {"in", "at"}
    return is_person(draft, noun) or is_plural(draft, noun) or draft.upos(noun) == "PRON"


def _antecedent(draft: Draft, found: Relative, schemes: frozenset[str], is_subject: bool) -> Phrase | None:
    """The parser often picks the wrong noun, so a doubtful one is passed over or left as open as it was."""
    word, noun = draft.word(found.pronoun), found.noun
    is_human = word in ("who", "whom", "whose")
    is_defining = is_predicate(draft, noun) and not found.has_comma
    is_defining &= is_human or noun != draft.head(found.clause) or is_name(draft, found.cut - 1)
    if found.noun_start is not None or is_defining:
        return noun_again(draft, found, schemes, is_human)
    verb = draft.finite(found.clause) if is_subject else None
    fitting = [each for each in nouns_ending_at(draft, found.cut) if _fits(draft, found, each, verb)]
    is_about_noun = draft.tokens[found.clause].rel == "acl:relcl" and noun in fitting
    if word == "which" and verb is not None and found.has_comma and found.body.stop == draft.size:
        is_many = wants_plural(draft, verb) or (
            bool(fitting) and all(is_plural(draft, each) for each in fitting)
        )
        is_event = draft.lemma(found.clause) in _ABOUT_EVENTS and not draft.dependents(
            found.clause, "aux:pass"
        )
        if not wants_plural(draft, verb) and (is_event or not fitting):
            return pronoun(draft, "this") if ends_main_clause(draft, found.cut) else None
        if wants_plural(draft, verb) is None and len({is_plural(draft, each) for each in fitting}) > 1:
            return None
        is_vague = len(fitting) > 1 or not is_about_noun or is_indefinite(draft, noun)
        is_vague |= draft.rel(noun) in ("obl", "nmod") and draft.head(noun) != draft.root
        if (
            is_vague
            and "pronouns" in schemes
            and fitting
            and all(can_stand_alone(draft, each) for each in fitting)
        ):
            is_named = any(is_name(draft, each) or is_predicate(draft, each) for each in fitting)
            return pronoun(draft, "these" if is_many else "it" if is_named else "this")
    doubts = [
        each
        for each in rivals(draft, noun, found.cut)
        if each in fitting and "appos" not in (draft.rel(each), draft.rel(noun))
    ]
    is_doubtful = any(
        each < noun or not (is_subject or is_name(draft, each)) for each in doubts
    ) and not is_predicate(draft, noun)
    return noun_again(draft, found, schemes, is_human) if is_about_noun and not is_doubtful else None
