"""Taking a modifier out of the noun phrase that it follows."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split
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
from annotator.analysis.simplification.reference import Phrase, pronoun, repeated, subject_again
from annotator.analysis.simplification.scope import (
    clause_of,
    ends_main_clause,
    exists,
    has_modal,
    is_quantified,
    modifiers,
)

_SET_OFF = ("advcl", "parataxis", "appos", "acl", "conj")
_IN_NOUN_PHRASE = ("nmod", "flat", "compound", "fixed", "conj", "appos", "nummod", "punct")
_NAMED = lexicon.PLACES | lexicon.words("family band group singer artist")
_HAVING = lexicon.words("have contain include feature bear produce use comprise consist be hebben bevatten")


def remainder(draft: Draft, start: int, stop: int, host: int) -> Draft | None:
    """The sentence without `start` to `stop`, and without the comma that only closed that stretch."""
    if start <= draft.root < stop:
        return None
    if draft.word(stop) == "," and draft.word(start) == "," and not _needs_comma(draft, start, stop, host):
        stop += 1
    return draft.rebuilt(draft.without(start, stop), draft.root)


def _following(draft: Draft, stop: int) -> int | None:
    """The largest constituent that begins after the comma at `stop`."""
    chain = (stop + 1, *draft.ancestors(stop + 1)) if stop + 1 < draft.size else ()
    return next((each for each in reversed(chain) if draft.extent(each).start >= stop), None)


def _needs_comma(draft: Draft, start: int, stop: int, host: int) -> bool:
    if draft.upos(stop + 1) in ("CCONJ", "SCONJ"):
        return True
    for outer in (host, *draft.ancestors(host)):
        extent = draft.extent(outer)
        if extent.stop > stop:
            break
        is_fronted = outer < draft.head(outer) and draft.rel(outer) not in ("nsubj", "csubj")
        is_before_subject = draft.lang == "en" and not draft.is_finite(stop + 1)
        if is_fronted and (is_before_subject or draft.finite(outer) is not None):
            return True
        if draft.word(extent.start - 1) == "," and draft.rel(outer) in _SET_OFF:
            return True
    following = _following(draft, stop)
    if following is None or draft.rel(following) not in _SET_OFF or start <= draft.head(following) < stop:
        return False
    return draft.lang == "en" or draft.finite(following) is not None


def is_clear_cut(draft: Draft, body: range) -> bool:
    """Whether the punctuation confirms where the parser ended a modifier."""
    commas = [each for each in body if draft.word(each) == "," and not draft.open_brackets(range(each))]
    # What follows an inner comma may in truth be the rest of the main clause.
    if draft.lang == "nl" and any(draft.upos(each + 1) in ("ADP", "VERB", "AUX") for each in commas):
        return False
    if body.stop == draft.size or draft.word(body.stop) == ";":
        return True
    # And a second modifier may belong to the first.
    following = _following(draft, body.stop)
    is_modifier = following is not None and draft.rel(following) in ("appos", "acl", "nmod", "amod", "dep")
    is_modifier |= (
        following is not None and draft.xpos(following) == "VBN" and draft.rel(following) == "advcl"
    )
    is_listed = following is not None and draft.rel(following) == "conj" and draft.finite(following) is None
    return draft.word(body.stop) == "," and not is_modifier and not is_listed


def likelier_noun(draft: Draft, noun: int, cut: int) -> int:
    """In "Hove is a town in Sussex that…" the parser takes the name, but a name needs no narrowing down."""
    root, chain = draft.root, nouns_ending_at(draft, cut)
    if not (draft.lang == "en" and is_predicate(draft, root) and is_indefinite(draft, root)):
        return noun
    if root not in chain or noun not in chain:
        return noun
    between = [each for each in chain if each > root]
    is_named = all(
        is_name(draft, each)
        or draft.upos(each) == "NUM"
        or (draft.head(each) == root and draft.lemma(root) in lexicon.KINDS)
        or (draft.lemma(each) in _NAMED and any(is_name(draft, word) for word in draft.children[each]))
        for each in between
    )
    return root if is_named else noun


def in_order(
    split: Split, draft: Draft, noun: int, phrase: Phrase, aside: range, schemes: frozenset[str]
) -> Split:
    """An aside on an opening subject comes first, as it did in the text, if a pronoun can take it up."""
    root, start = draft.root, aside.stop + 1
    if draft.lang != "en" or noun != draft.subject(root) or phrase.words != list(range(aside.start)):
        return split
    again = subject_again(draft, root, schemes, 0)
    if not again or again.head < draft.size or draft.word(aside.stop) != "," or start != draft.verbs(root)[0]:
        return split
    main = draft.rebuilt([*again.words, *range(start, draft.size)], root, {again.head: (root, "nsubj")})
    return Split(split.rule, split.second, main)


def can_stand_alone(draft: Draft, noun: int) -> bool:
    """Whether something said in passing about this noun can be stated as a fact."""
    clause = clause_of(draft, noun)
    is_narrated = draft.is_past(clause) and not has_modal(draft, clause) and draft.rel(noun) == "nsubj"
    return not is_quantified(draft, noun) and (
        not is_indefinite(draft, noun) or is_narrated or exists(draft, noun)
    )


def is_introduced(draft: Draft, noun: int, body: range) -> bool:
    """Whether a modifier without a comma tells more of something new, rather than which ones are meant."""
    if not is_specific(draft, noun) or not is_indefinite(draft, noun):
        return False
    root, subject = draft.root, draft.subject(draft.root)
    if body.stop < draft.size:
        return False
    is_one = bool(determiners(draft, noun)) and not has_plural_form(draft, noun)
    if is_predicate(draft, noun):
        # "It is a question" alone would say nothing.
        is_empty = (
            body.start == noun + 1 and len(core(draft, noun)) == 2 and draft.upos(subject or 0) == "PRON"
        )
        is_many = draft.lang == "en" and has_plural_form(draft, noun) and is_plural(draft, subject or 0)
        return (is_one or is_many) and not is_empty
    if draft.words(draft.children[noun]) & {"like", "according", "without", "than", ","}:
        return False
    if draft.word(core(draft, noun).start - 1) == "," or "no" in draft.words(body):
        return False
    # A noun with an article of its own is seldom passed over for an outer one, and a name needs no modifier.
    others = [
        each
        for each in rivals(draft, noun, body.start)
        if draft.lang == "nl" or (not is_one if each < noun else not is_name(draft, each))
    ]
    is_of_verb = all(draft.upos(each) in NOMINAL for each in draft.ancestors(noun)[:-1])
    if others or subject is None or not is_of_verb or (draft.lang == "nl" and draft.head(noun) != root):
        return False
    is_held = (
        draft.head(noun) == root
        and draft.lemma(root) in _HAVING
        and draft.upos(root) == "VERB"
        and len(core(draft, noun)) > 1
    )
    is_told = draft.is_past(root) or not is_indefinite(draft, subject)
    is_some = draft.lang == "en" and has_plural_form(draft, noun) and len(core(draft, noun)) > 1
    is_new = draft.rel(noun) in ("obj", "obl", "xcomp", "nmod") or (
        draft.rel(noun) == "nsubj" and noun > root
    )
    return is_held or ((is_one or is_some) and is_told and is_new)


def is_specific(draft: Draft, noun: int) -> bool:
    """Whether the noun still picks out something that exists once its modifier is gone."""
    return (
        draft.upos(noun) in NOMINAL
        and draft.lemma(noun) not in lexicon.GENERIC[draft.lang]
        and not modifiers(draft, noun) & lexicon.SINGLING_OUT[draft.lang]
        and not any(draft.xpos(each) == "JJS" or "|sup" in draft.xpos(each) for each in draft.children[noun])
        and exists(draft, noun)
    )


def nouns_ending_at(draft: Draft, end: int) -> list[int]:
    """Those to which a modifier there might belong, nearest first."""
    last = end - 1
    if draft.word(last) == ")":
        last = next((each - 1 for each in range(last, 0, -1) if draft.word(each) == "("), last)
    found = []
    for each in (last, *draft.ancestors(last)) if last >= 0 else ():
        if (
            each < end
            and draft.upos(each) in (*NOMINAL, "PRON")
            and draft.rel(each) not in ("flat", "compound", "fixed")
        ):
            found.append(each)
        if draft.rel(each) not in _IN_NOUN_PHRASE:
            break
    return found


def rivals(draft: Draft, noun: int, end: int) -> list[int]:
    own = core(draft, noun)
    return [each for each in nouns_ending_at(draft, end) if each not in own]


def pointed_at(draft: Draft, cut: int, schemes: frozenset[str]) -> Phrase | None:
    """ "This" or "these", which leaves open which of the things before `cut` is meant, as the text did."""
    nouns = nouns_ending_at(draft, cut)
    if draft.lang != "en" or "pronouns" not in schemes or not nouns or not ends_main_clause(draft, cut):
        return None
    numbers = {is_plural(draft, each) for each in nouns if draft.lemma(each) not in lexicon.TIMES}
    if len(numbers) != 1 or not all(can_stand_alone(draft, each) for each in nouns):
        return None
    return (
        None
        if any(is_person(draft, each) for each in nouns)
        else pronoun(draft, "these" if numbers.pop() else "this")
    )


def taken_up(
    draft: Draft, noun: int, cut: int, schemes: frozenset[str], *, is_human: bool = False, point: bool = False
) -> Phrase | None:
    """The noun for a sentence of its own. What is said of "a town" in "Hove is a town" is said of Hove."""
    if is_predicate(draft, noun) and draft.lang == "en" and is_indefinite(draft, noun):
        return subject_again(draft, noun, schemes, cut, is_human=is_human)
    is_bare = draft.extent(noun).start == noun == cut - 1 and not is_name(draft, noun)
    if is_bare and draft.rel(noun) == "nsubj" and draft.upos(noun) == "NOUN" and draft.lang == "en":
        return Phrase([noun], noun)
    return repeated(draft, noun, cut, point=point)
