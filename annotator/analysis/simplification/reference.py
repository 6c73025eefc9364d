"""How a second sentence refers to what the first one named."""

from typing import NamedTuple

from annotator.analysis.simplification import given_names, lexicon
from annotator.analysis.simplification.draft import ADDED, NOMINAL, Draft
from annotator.analysis.simplification.nouns import (
    INDEFINITE,
    agrees,
    conjuncts,
    core,
    described,
    determiners,
    has_plural_form,
    is_indefinite,
    is_name,
    is_person,
    is_plural,
    is_predicate,
    title_around,
    wants_plural,
)
from annotator.analysis.simplification.scope import is_quantified, modifiers

_GENDERS = {"he": "he", "his": "he", "himself": "he", "she": "she", "her": "she", "herself": "she"}
_TITLES = lexicon.words("mr mr. mrs mrs. ms ms. sir dame pope")
_LONGEST = 4
_SPEAKERS = lexicon.words("i you we ik jij u wij")
_REFERRING = ("PRP", "DT", "VNW|pers", "VNW|aanw")


class Phrase(NamedTuple):
    words: list[int]
    head: int


def pronoun(draft: Draft, form: str) -> Phrase:
    word = draft.add(form, "PRON", "PRP" if draft.lang == "en" else "VNW|pers")
    return Phrase([word], word)


def repeated(
    draft: Draft, noun: int, limit: int, start: int | None = None, *, point: bool = False
) -> Phrase | None:
    """The noun phrase again, made definite. It ends before `limit`; `point` asks for "that" over "the"."""
    stretch = described(draft, noun, limit) if start is None else range(start, limit)
    if noun not in stretch or is_quantified(draft, noun) or draft.open_brackets(stretch):
        return None
    if stretch.stop < limit and (draft.upos(stretch.stop) in NOMINAL or draft.word(stretch.stop)[0] in "'’"):
        return None  # The parser cut the phrase short.
    if draft.upos(noun) not in NOMINAL:
        refers = draft.xpos(noun).startswith(_REFERRING) or draft.word(noun) == "men"
        return Phrase(list(stretch), noun) if refers and not draft.dependents(noun, "nmod") else None
    is_title = title_around(draft, noun) == stretch
    if is_title or not (is_indefinite(draft, noun) or (point and draft.word(stretch.start) == "the")):
        return Phrase(list(stretch), noun)
    may_be_name = (noun > 0 or draft.lang == "nl") and draft.tokens[noun].form.istitle()
    if may_be_name or conjuncts(draft, noun) or draft.lemma(noun) in lexicon.AMOUNTS[draft.lang]:
        return None
    return (
        _dutch_definite(draft, noun, stretch)
        if draft.lang == "nl"
        else _definite(draft, noun, stretch, point)
    )


def _definite(draft: Draft, noun: int, stretch: range, point: bool) -> Phrase | None:
    has_article = draft.word(stretch.start) in (*INDEFINITE["en"], "the")
    is_many = has_plural_form(draft, noun)
    amounts = [
        each
        for each in range(stretch.start + has_article, noun)
        if draft.head(each) == noun
        and (draft.word(each) in lexicon.AMOUNTS["en"] or draft.rel(each) == "nummod")
    ]
    words = range(amounts[-1] + 1 if amounts and is_many else stretch.start + has_article, stretch.stop)
    if draft.upos(words.start) in ("PUNCT", "SYM", "CCONJ", "DET") or (
        amounts and not (is_many or has_article)
    ):
        return None
    article = "these" if is_many else "that" if point else "the" if has_article else "this"
    return Phrase([draft.add(article, "DET", "DT", "det", noun), *words], noun)


def _dutch_definite(draft: Draft, noun: int, stretch: range) -> Phrase | None:
    """Adjectives stay behind, since their endings depend on the article."""
    tag = draft.xpos(noun)
    if not tag.startswith("N|soort") or (stretch.stop > noun + 1 and draft.upos(noun + 1) != "ADP"):
        return None
    return Phrase([draft.add("dit" if "|onz" in tag else "deze", "DET", "VNW|aanw", "det", noun), noun], noun)


def subject_again(
    draft: Draft, clause: int, schemes: frozenset[str], cut: int, *, is_human: bool = False
) -> Phrase | None:
    """The subject of a clause, for a sentence that goes on about it from `cut`."""
    subject = draft.dependent(clause, "nsubj")
    if subject is None:
        return _title(draft, clause, schemes)
    if draft.dependents(clause, "expl", "csubj") or is_quantified(draft, subject):
        return None
    # A sentence about somebody else may come to stand in between.
    has_aside = any(
        draft.rel(each) in ("acl", "appos")
        and draft.word(draft.extent(each).start - 1) == ","
        and draft.head(each) != clause
        and draft.upos(each) != "PROPN"
        for each in range(clause + 1, cut)
    )
    form = (
        _pronoun_for(draft, subject, clause, is_human)
        if "pronouns" in schemes and clause == draft.root and not has_aside
        else ""
    )
    if draft.word(subject) == "this" and draft.tokens[subject].start == ADDED and is_predicate(draft, clause):
        return pronoun(draft, "it")
    if form and draft.upos(subject) != "PRON":
        return pronoun(draft, form)
    whole = draft.extent(subject)
    is_counted = (
        draft.dependents(subject, "nummod") or modifiers(draft, subject) & lexicon.AMOUNTS[draft.lang]
    )
    if draft.upos(subject) == "NOUN" and len(whole) <= 3 and not (determiners(draft, subject) or is_counted):
        return Phrase(list(whole), subject)  # "Water" and "cats" name a kind.
    if again := repeated(draft, subject, whole.stop):
        return again
    is_whole_name = len(whole) <= _LONGEST and all(draft.tokens[each].form[0].isupper() for each in whole)
    return (
        pronoun(draft, form)
        if form == "they"
        else Phrase(list(whole), subject)
        if is_whole_name and not is_counted
        else None
    )


def _title(draft: Draft, clause: int, schemes: frozenset[str]) -> Phrase | None:
    """The parser takes a title such as "Hold On" for a clause."""
    subject = draft.dependent(clause, "csubj")
    is_work = draft.lemma(clause) in lexicon.NAMED_THINGS | lexicon.MADE
    is_title = subject is not None and draft.quote(subject) != draft.quote(clause)
    return pronoun(draft, "it") if is_title and is_work and "pronouns" in schemes else None


def _pronoun_for(draft: Draft, subject: int, clause: int, is_human: bool) -> str:
    verb = draft.finite(clause)
    is_defined = is_predicate(draft, clause)
    if (
        verb is not None
        and is_defined
        and not is_human
        and draft.lemma(clause) in lexicon.NAMED_THINGS
        and wants_plural(draft, verb) is False
    ):
        return "it"
    if verb is None or not agrees(draft, subject, verb) or draft.words(draft.extent(subject)) & _SPEAKERS:
        return ""
    number = wants_plural(draft, verb)
    if draft.lang == "nl":
        return "ze" if number and draft.upos(subject) in NOMINAL else ""
    if number or (number is None and is_plural(draft, subject)):
        may_be_surname = number is None and is_name(draft, subject) and len(draft.extent(subject)) < 3
        return "" if may_be_surname else "they"
    # The tagger takes some surnames for common nouns.
    is_unsure = (
        not draft.dependents(subject, "det")
        and draft.upos(subject) == "NOUN"
        and draft.extent(subject).start == subject == 0
    )
    if (
        is_defined
        and draft.upos(subject) == "NOUN"
        and not (is_human or is_person(draft, clause) or draft.is_past(clause))
    ):
        return "it"
    if draft.upos(subject) not in NOMINAL or is_unsure:
        return ""

    described_as = [each for each in draft.dependents(subject, "appos") if draft.upos(each) == "NOUN"]
    kind = clause if is_defined else described_as[0] if described_as and is_name(draft, subject) else subject
    if sex := _sex(draft, subject, kind):
        return sex
    if is_human or is_person(draft, kind) or (not is_name(draft, subject) and is_person(draft, subject)):
        return _gender(draft, subject, kind)
    has_article = "the" in draft.words(determiners(draft, subject))
    if not is_name(draft, subject) or title_around(draft, subject) or (has_article and is_defined):
        return "it"
    is_thing = (is_defined or has_article) and draft.lemma(kind) in lexicon.NAMED_THINGS | lexicon.THINGS - {
        "center"
    }
    is_plain = not draft.dependents(subject, "amod")
    is_thing |= (has_article and number is False and is_plain) or draft.lemma(kind) in lexicon.KINDS
    is_thing |= any(
        draft.lemma(each) in lexicon.MADE and draft.xpos(each) == "VBN" and not draft.dependents(each, "obj")
        for each in (clause, *draft.dependents(kind, "acl"))
    )
    return "it" if is_thing else _gender(draft, subject, kind)


def _sex(draft: Draft, subject: int, kind: int) -> str:
    """Of a name, from what it is said to be, its title, or a common given name in front of a surname."""
    if not is_name(draft, subject) or determiners(draft, subject) or title_around(draft, subject):
        return ""
    title = draft.word(draft.extent(subject).start)
    clues = {draft.word(kind)} if kind != subject else {title} & _TITLES
    if clues & (lexicon.MEN | lexicon.WOMEN):
        return "he" if clues & lexicon.MEN else "she"
    # A firm or a school may bear a person's name.
    name = core(draft, subject)
    is_human = is_person(draft, kind) if kind != subject else len(name) == 2
    is_thing = draft.words(name) & lexicon.NAMED_THINGS or draft.words(range(draft.size)) & {"its", "itself"}
    sex = given_names.PRONOUNS.get(draft.word(name.start), "")
    is_denied = any(_GENDERS.get(draft.word(each), sex) != sex for each in range(draft.size))
    return sex if len(name) > 1 and is_human and not (is_thing or is_denied) else ""


def _gender(draft: Draft, subject: int, kind: int) -> str:
    """Only where the sentence itself shows it, and names nobody else who could be meant."""
    clues = [each for each in range(subject, draft.size) if draft.word(each) in _GENDERS]
    genders = {_GENDERS[draft.word(each)] for each in clues}
    if len(genders) != 1 or draft.rel(clues[0]) in ("obj", "iobj", "obl"):
        return ""
    own = draft.extent(subject)
    for each in range(clues[0]):
        is_place = draft.words(draft.dependents(each, "case")) & {"in", "at", "from"}
        is_named = (
            is_name(draft, each) and draft.rel(each) in ("obj", "nsubj", "iobj", "obl") and not is_place
        )
        if (
            each not in own
            and each != kind
            and (is_named or (draft.upos(each) == "NOUN" and is_person(draft, each)))
        ):
            return ""
    return genders.pop()
