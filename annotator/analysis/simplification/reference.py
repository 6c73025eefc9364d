"""How a second sentence refers to what the first one named."""

from typing import NamedTuple

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import NOMINAL, Draft
from annotator.analysis.simplification.scope import is_quantified, modifiers

_INDEFINITE = {"en": ("a", "an", "another"), "nl": ("een", "'n")}
_LONGEST = 9
_IN_NAME = ("flat", "fixed", "compound")
_GENDERS = {
    "he": "he",
    "his": "he",
    "him": "he",
    "himself": "he",
    "she": "she",
    "her": "she",
    "herself": "she",
}


class Phrase(NamedTuple):
    words: list[int]
    head: int


def is_plural(draft: Draft, noun: int) -> bool:
    tag = draft.xpos(noun)
    return (
        tag in ("NNS", "NNPS")
        or "|mv" in tag
        or draft.word(noun) in ("they", "we", "these", "those")
        or (draft.finite(noun) is None and bool(_conjuncts(draft, noun)))
    )


def _conjuncts(draft: Draft, noun: int) -> list[int]:
    return [each for each in draft.dependents(noun, "conj") if draft.finite(each) is None]


def agrees(draft: Draft, noun: int, verb: int) -> bool:
    """Whether the noun could be the verb's subject."""
    tag, word = draft.xpos(verb), draft.word(verb)
    if tag == "VBZ" or word == "was" or tag.endswith(("|ev", "|met-t")):
        return not is_plural(draft, noun) or draft.xpos(noun) == "NNPS"
    return is_plural(draft, noun) or not (tag == "VBP" or word == "were" or tag.endswith("|mv"))


def is_name(draft: Draft, noun: int) -> bool:
    return draft.upos(noun) == "PROPN"


def is_person(draft: Draft, noun: int) -> bool:
    """Of an English noun; it errs towards yes, which only costs a repeated word."""
    lemma = draft.lemma(noun)
    return lemma in lexicon.PERSONS["en"] or (
        lemma.endswith(lexicon.PERSON_ENDINGS) and lemma not in lexicon.THINGS
    )


def determiners(draft: Draft, noun: int) -> list[int]:
    return [each for each in draft.dependents(noun, "det", "nmod:poss") if each < noun]


def is_indefinite(draft: Draft, noun: int) -> bool:
    found = draft.words(determiners(draft, noun))
    if found & {*_INDEFINITE[draft.lang], *lexicon.AMOUNTS[draft.lang]}:
        return True
    return not found and draft.upos(noun) in ("NOUN", "NUM")


def core(draft: Draft, noun: int) -> range:
    """The noun with what stands in front of it and the rest of its name."""
    start, stop = noun, noun + 1
    for child in draft.children[noun]:
        rel = draft.rel(child)
        if (child < noun and (
            rel in ("det", "amod", "nummod", "compound") or draft.tokens[child].rel == "nmod:poss"
        )) or (child < noun and rel == "nmod" and not draft.dependents(child, "case")):
            start = min(start, draft.extent(child).start)
        elif child > noun and rel in (*_IN_NAME, "nummod", "appos", "case"):
            reach = core(draft, child)
            if reach.start == stop or (draft.word(stop) in ("-", "&", ".") and reach.start == stop + 1):
                stop = reach.stop
    return range(start, stop)


def _described(draft: Draft, noun: int, limit: int) -> range:
    """The core, with its conjuncts and with an "of" phrase that it cannot do without."""
    start, stop = (own := core(draft, noun)).start, own.stop
    for child in draft.children[noun]:
        if not noun < child < limit or draft.finite(child) is not None:
            continue
        if draft.rel(child) == "conj":
            stop = max(stop, _described(draft, child, limit).stop)
        elif draft.rel(child) == "nmod" and draft.extent(child).start == stop:
            reach = _described(draft, child, limit).stop
            is_needed = draft.word(stop) in ("of", "van", "der") or is_name(draft, noun) * (
                draft.word(stop) in ("for", "voor")
            )
            if is_needed and (reach - start <= _LONGEST or is_name(draft, noun) or draft.word(stop) == "of"):
                stop = reach
    return range(start, min(stop, limit))


def repeated(
    draft: Draft, noun: int, limit: int, start: int | None = None, *, point: bool = False
) -> Phrase | None:
    """The noun phrase again, made definite. It ends before `limit`; `point` asks for "that" over "the"."""
    if is_quantified(draft, noun) or draft.upos(noun) not in (*NOMINAL, "PRON"):
        return None
    stretch = _described(draft, noun, limit) if start is None else range(start, limit)
    if noun not in stretch or draft.open_brackets(stretch):
        return None
    if draft.upos(noun) == "PRON":
        is_personal = (
            draft.xpos(noun).startswith(("PRP", "VNW|pers", "VNW|aanw", "DT")) or draft.word(noun) == "men"
        )
        return Phrase(list(stretch), noun) if is_personal and not draft.dependents(noun, "nmod") else None
    if not is_indefinite(draft, noun) and not (point and draft.word(stretch.start) == "the"):
        return Phrase(list(stretch), noun)
    if _conjuncts(draft, noun) or draft.lemma(noun) in lexicon.AMOUNTS[draft.lang]:
        return None
    if draft.lang == "nl":
        return _dutch_definite(draft, noun)
    words = list(stretch)
    has_article = draft.word(stretch.start) in (*_INDEFINITE["en"], "the")
    if modifiers(draft, noun) & lexicon.AMOUNTS["en"] - {"another"} or draft.dependents(noun, "nummod"):
        amounts = [
            each
            for each in range(stretch.start, noun)
            if draft.word(each) in lexicon.AMOUNTS["en"] or draft.rel(each) == "nummod"
        ]
        has_article, words = (
            False,
            words[amounts[-1] - stretch.start + 1 :] if amounts and not has_article else words[has_article:],
        )
        if draft.upos(words[0]) in ("PUNCT", "SYM", "CCONJ") or not is_plural(draft, noun):
            return None
    elif any(draft.rel(each) == "det" for each in words[has_article : noun - stretch.start]):
        return None
    is_many = draft.xpos(noun) in ("NNS", "NNPS")
    article = (
        "the" if has_article and not point else "these" if is_many else "that" if has_article else "this"
    )
    return Phrase([draft.add(article, "DET", "DT", "det", noun), *words[has_article:]], noun)


def _dutch_definite(draft: Draft, noun: int) -> Phrase | None:
    """Adjectives stay behind, since their endings depend on the article."""
    tag = draft.xpos(noun)
    if (
        not tag.startswith("N|soort")
        or draft.dependents(noun, "flat", "fixed", "appos")
        or draft.word(noun + 1) in ("-", "/")
    ):
        return None
    if any(
        draft.extent(each).start == noun + 1 and not draft.dependents(each, "case")
        for each in draft.dependents(noun, "nmod")
    ):
        return None  # A measure, as in "een groep mensen".
    return Phrase([draft.add("dit" if "|onz" in tag else "deze", "DET", "VNW|aanw", "det", noun), noun], noun)


def pronoun(draft: Draft, form: str) -> Phrase:
    word = draft.add(form, "PRON", "PRP" if draft.lang == "en" else "VNW|pers")
    return Phrase([word], word)


def subject_again(
    draft: Draft, clause: int, schemes: frozenset[str], *, is_human: bool = False
) -> Phrase | None:
    """The subject of a clause, for a sentence that goes on about it."""
    subject = draft.dependent(clause, "nsubj")
    if subject is None or draft.dependents(clause, "expl", "csubj") or is_quantified(draft, subject):
        return None
    form = _pronoun_for(draft, subject, clause, is_human) if "pronouns" in schemes else ""
    if form and draft.upos(subject) != "PRON":
        return pronoun(draft, form)
    whole = draft.extent(subject)
    if (
        draft.upos(subject) == "NOUN"
        and not determiners(draft, subject)
        and len(whole) <= 3
        and not draft.dependents(subject, "nummod")
        and not modifiers(draft, subject) & lexicon.AMOUNTS[draft.lang]
    ):
        return Phrase(list(whole), subject)  # "Water" and "cats" name a kind.
    return repeated(draft, subject, whole.stop) or (pronoun(draft, form) if form == "they" else None)


def _pronoun_for(draft: Draft, subject: int, clause: int, is_human: bool) -> str:
    verb = draft.finite(clause)
    if (
        verb is None
        or not agrees(draft, subject, verb)
        or draft.words(draft.extent(subject)) & {"i", "you", "ik", "u", "we", "wij"}
    ):
        return ""
    if draft.lang == "nl":
        return "ze" if draft.xpos(verb).endswith("|mv") and draft.upos(subject) in NOMINAL else ""
    if draft.xpos(verb) == "VBP" or draft.word(verb) == "were":
        return "they"
    if is_plural(draft, subject) and draft.xpos(verb) != "VBZ" and draft.word(verb) != "was":
        return (
            "they"
            if draft.xpos(subject) != "NNPS" or determiners(draft, subject) or _conjuncts(draft, subject)
            else ""
        )
    if draft.upos(subject) not in NOMINAL:
        return ""
    kind = (
        clause
        if draft.dependents(clause, "cop")
        and draft.upos(clause) == "NOUN"
        and not draft.dependents(clause, "case")
        else subject
    )
    is_thing = not (
        is_human or is_person(draft, kind) or (not is_name(draft, subject) and is_person(draft, subject))
    )
    if is_thing and (draft.upos(kind) == "NOUN" or "the" in draft.words(determiners(draft, subject))):
        is_vague = draft.lemma(kind) in lexicon.GENERIC["en"] or "born" in draft.words(range(draft.size))
        return "" if is_vague and is_name(draft, subject) else "it"
    return _gender(draft, subject, kind)


def _gender(draft: Draft, subject: int, kind: int) -> str:
    """Only where the sentence itself shows it, and names nobody else who could be meant."""
    clues = [each for each in range(subject, draft.size) if draft.word(each) in _GENDERS]
    genders = {_GENDERS[draft.word(each)] for each in clues}
    if len(genders) != 1 or draft.word(clues[0]) in ("him",) or draft.rel(clues[0]) in ("obj", "iobj", "obl"):
        return ""
    own = draft.extent(subject)
    others = [
        each
        for each in range(clues[0])
        if each not in own
        and each != kind
        and (
            (is_name(draft, each)
            and draft.rel(each) in ("obj", "nsubj", "iobj"))
            or (is_person(draft, each)
            and draft.upos(each) == "NOUN")
        )
    ]
    return "" if others else genders.pop()
