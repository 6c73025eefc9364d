"""What can be read off a noun phrase: number, definiteness and where it ends."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import Draft

INDEFINITE = {"en": ("a", "an", "another"), "nl": ("een", "'n", "eene", "eenen")}
_IN_FRONT = ("det", "amod", "nummod", "compound")
_IN_NAME = ("flat", "fixed", "compound", "nummod", "appos", "case")
_FOCUS = lexicon.words("ook zelfs vooral juist even also")
_LONGEST = 9


def conjuncts(draft: Draft, noun: int) -> list[int]:
    return [each for each in draft.dependents(noun, "conj") if draft.finite(each) is None]


def has_plural_form(draft: Draft, noun: int) -> bool:
    return draft.xpos(noun) in ("NNS", "NNPS") or (draft.xpos(noun)[:2] == "N|" and "|mv" in draft.xpos(noun))


def is_plural(draft: Draft, noun: int) -> bool:
    return (
        has_plural_form(draft, noun)
        or draft.tokens[noun].form.lower() in ("they", "we", "these", "those", "both", "many", "two", "three")
        or (draft.finite(noun) is None and bool(conjuncts(draft, noun)))
    )


def wants_plural(draft: Draft, verb: int) -> bool | None:
    """None where the verb does not show number."""
    tag, word = draft.xpos(verb), draft.word(verb)
    if tag == "VBZ" or word == "was" or tag.endswith(("|ev", "|met-t")):
        return False
    return True if tag == "VBP" or word == "were" or tag.endswith("|mv") else None


def agrees(draft: Draft, noun: int, verb: int) -> bool:
    """Whether the noun could be the verb's subject."""
    is_open = draft.xpos(noun) == "NNPS" or draft.word(noun) in ("i", "you")
    return is_open or wants_plural(draft, verb) in (None, is_plural(draft, noun))


def is_name(draft: Draft, noun: int) -> bool:
    return draft.upos(noun) == "PROPN"


def is_person(draft: Draft, noun: int) -> bool:
    """Of an English noun. It errs towards yes, which only costs a repeated word."""
    lemma = draft.lemma(noun)
    return lemma in lexicon.PERSONS or (
        lemma.endswith(lexicon.PERSON_ENDINGS) and lemma not in lexicon.THINGS
    )


def determiners(draft: Draft, noun: int) -> list[int]:
    return [each for each in draft.dependents(noun, "det", "nmod:poss") if each < noun]


def is_indefinite(draft: Draft, noun: int) -> bool:
    found = draft.words(determiners(draft, noun))
    if found & {*INDEFINITE[draft.lang], *lexicon.AMOUNTS[draft.lang]}:
        return True
    return not found and draft.upos(noun) in ("NOUN", "NUM")


def core(draft: Draft, noun: int) -> range:
    """The noun with what stands in front of it and the rest of its name."""
    start, stop = noun, noun + 1
    for child in draft.children[noun]:
        rel, is_bare = draft.rel(child), not draft.dependents(child, "case")
        if child < noun:
            is_owner = draft.tokens[child].rel == "nmod:poss"
            if (rel in _IN_FRONT or is_owner or (rel == "nmod" and is_bare)) and draft.word(
                child
            ) not in _FOCUS:
                start = min(start, draft.extent(child).start)
        elif rel in _IN_NAME or (rel == "nmod" and is_bare):
            reach = core(draft, child)
            if reach.start == stop + (draft.word(stop) in ("-", "&", ".")):
                stop = reach.stop
    return range(start, stop)


def described(draft: Draft, noun: int, limit: int) -> range:
    """The core, with its conjuncts and with an "of" phrase that it cannot do without. A title stays whole."""
    start, stop = (own := core(draft, noun)).start, own.stop
    for child in draft.children[noun]:
        if not noun < child < limit or draft.finite(child) is not None:
            continue
        reach = described(draft, child, limit).stop
        if draft.rel(child) == "conj":
            stop = max(stop, reach)
        elif draft.rel(child) == "nmod" and draft.extent(child).start == stop:
            links = ("of", "der", "van", "for", "voor") if is_name(draft, noun) else ("of", "der")
            if draft.word(stop) in links or (draft.word(stop) == "van" and reach - start <= _LONGEST):
                stop = reach
    if title := title_around(draft, noun):
        start, stop = min(start, title.start), max(stop, title.stop)
    return range(start, min(stop, limit))


def title_around(draft: Draft, noun: int) -> range | None:
    """A few quoted words that are part of a clause rather than hold one."""
    quote = draft.quote(noun)
    if quote is None:
        return None
    inside = [each for each in range(draft.size) if draft.quote(each) == quote]
    is_title = len(inside) <= _LONGEST and not any(
        map(draft.is_clause, draft.tops(range(inside[0], inside[-1] + 1)))
    )
    return range(inside[0], inside[-1] + 1) if is_title else None


def is_predicate(draft: Draft, noun: int) -> bool:
    """As in "Hove is a town"."""
    is_copular = noun == draft.root and bool(draft.dependents(noun, "cop"))
    return is_copular and draft.upos(noun) == "NOUN" and not draft.dependents(noun, "case")


def is_dated(draft: Draft, word: int) -> bool:
    is_year = draft.word(word)[:4].isdigit() and draft.upos(word) != "PROPN"
    return (
        is_year
        or draft.lemma(word) in lexicon.TIMES
        or any(
            draft.lemma(each) in lexicon.TIMES and draft.upos(each) == "PROPN" for each in core(draft, word)
        )
    )
