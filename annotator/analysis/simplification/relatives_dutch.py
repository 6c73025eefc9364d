"""Dutch relative clauses as sentences. The noun or a demonstrative comes first, and the verb second."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import can_stand_alone, nouns_ending_at, rivals
from annotator.analysis.simplification.draft import NOMINAL, Draft
from annotator.analysis.simplification.nouns import (
    agrees,
    core,
    determiners,
    is_indefinite,
    is_name,
    is_plural,
)
from annotator.analysis.simplification.reference import pronoun
from annotator.analysis.simplification.relative_clause import Relative, Reworded, noun_again
from annotator.analysis.simplification.scope import ends_main_clause
from annotator.analysis.simplification.verbs import verb_first

_ABOUT_EVENTS = lexicon.words("wat hetgeen waardoor waarna waarbij waarmee waarop")
_PARTITIVE = lexicon.words("waarvan waaronder")


def reword(draft: Draft, found: Relative, schemes: frozenset[str]) -> Reworded | None:
    at, word, subject = found.pronoun, draft.word(found.pronoun), draft.subject(found.clause)
    if at != found.body.start or subject is None or draft.word(at + 1) == "," or word in _PARTITIVE:
        return None
    rest = verb_first(draft, found.clause, list(range(at + 1, found.body.stop)))
    if not rest:
        return None
    if not found.is_certain and word not in _ABOUT_EVENTS and _may_restrict(draft, found.noun):
        return None
    rule = "prepositional" if word.startswith("waar") else "subject" if subject == at else "object"
    is_final = found.has_comma and found.body.stop == draft.size
    lead: list[int] = []
    if word.startswith("waar") or word in _ABOUT_EVENTS:
        if draft.upos(found.noun) == "PRON" or draft.words(range(found.cut)) & {"iets", "niets"}:
            return None
        if is_final and ends_main_clause(draft, found.cut):
            phrase = pronoun(draft, "d" + word[1:] if word.startswith("waar") else "dat")
            return Reworded(rule, [*phrase.words, *rest], phrase)
        if word in _ABOUT_EVENTS or not found.has_comma or rivals(draft, found.noun, found.cut):
            return None
        lead = draft.add_words("tot" if word == "waartoe" else word.removeprefix("waar"), "ADP")
    elif not found.is_certain:
        if not _is_about_noun(draft, found):
            return None
        if draft.rel(found.noun) != "nsubj" and any(
            _fits(draft, found, each) for each in rivals(draft, found.noun, found.cut)
        ):
            # The demonstrative leaves open what the relative pronoun left open.
            phrase = pronoun(draft, "dat" if word == "dat" else "die")
            return (
                Reworded(rule, [*phrase.words, *rest], phrase)
                if is_final and can_stand_alone(draft, found.noun)
                else None
            )
    again = noun_again(draft, found, schemes)
    return Reworded(rule, [*lead, *again.words, *rest], again) if again else None


def _is_about_noun(draft: Draft, found: Relative) -> bool:
    at, noun, subject = found.pronoun, found.noun, draft.subject(found.clause)
    # "Jan zag Piet" would turn an object into a subject.
    is_ambiguous = (
        subject is not None and subject != at and is_name(draft, noun) and draft.upos(subject) != "PRON"
    )
    return (
        draft.tokens[found.clause].rel == "acl:relcl"
        and draft.rel(at) in ("nsubj", "obj")
        and noun in nouns_ending_at(draft, found.cut)
        and draft.lemma(noun) not in lexicon.GENERIC["nl"]
        and _fits(draft, found, noun)
        and not is_ambiguous
    )


def _may_restrict(draft: Draft, noun: int) -> bool:
    """Dutch may also put commas round a clause that says which ones are meant."""
    is_many = is_plural(draft, noun)
    if draft.word(0) == "het" and draft.lemma(1) == "zijn" and not is_indefinite(draft, noun):
        return True  # "Het is Jan, die…" singles Jan out.
    if is_indefinite(draft, noun):
        return noun < draft.root and (is_many or not draft.is_past(draft.root))
    articles, phrase = draft.words(determiners(draft, noun)), core(draft, noun)
    is_bare = len(phrase) == 2 and draft.upos(phrase.stop) != "ADP" and bool(articles & {"de", "het"})
    return draft.upos(noun) == "NOUN" and (
        (is_bare and (is_many or draft.rel(noun) != "nsubj"))
        or (is_many and "de" in articles and draft.rel(noun) != "nsubj")
        or "die" in articles
        or bool(draft.words(phrase) & lexicon.SINGLING_OUT["nl"])
    )


def _fits(draft: Draft, found: Relative, noun: int) -> bool:
    """Whether gender and number agree."""
    tag, verb = draft.xpos(noun), draft.finite(found.clause)
    if verb is not None and draft.subject(found.clause) == found.pronoun and not agrees(draft, noun, verb):
        return False
    if draft.word(found.pronoun) == "dat":
        return "|onz" in tag or "het" in draft.words(determiners(draft, noun))
    is_neuter = ("|onz" in tag and not is_name(draft, noun)) or "het" in draft.words(determiners(draft, noun))
    return draft.upos(noun) in NOMINAL and not is_neuter
