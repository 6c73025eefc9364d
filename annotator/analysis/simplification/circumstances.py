"""A closing phrase of place, time, cause or purpose in a long English sentence."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import is_predicate, nouns_ending_at
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.nouns import core, is_indefinite, is_name, is_person, is_plural
from annotator.analysis.simplification.reference import pronoun, subject_again
from annotator.analysis.simplification.scope import ends_main_clause, has_modal, is_focused
from annotator.analysis.simplification.verbs import copula

OPENERS = lexicon.words("in on at near within from with during after before following due because as despite")
_REASONS = (
    "due to ",
    "because of ",
    "as a result of ",
    "in order to ",
    "in response to ",
    "as part of ",
    "despite ",
)
_TIMES = ("during", "after", "before", "following")
_TAKE_PHRASE = lexicon.words("name model pattern look take ")
_LONG = 14
"""A sentence of fewer words is simple enough."""
_SHORTEST_REST, _SHORTEST_PHRASE = 6, 4


def split_circumstance(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    cut, phrase, root = trigger.first, range(trigger.last + 1, draft.size), draft.root
    if draft.lang != "en" or draft.size < _LONG or cut < _SHORTEST_REST or len(phrase) < _SHORTEST_PHRASE:
        return None
    if draft.word(phrase.start) not in OPENERS or not _is_detachable(draft, cut, phrase):
        return None
    owner = draft.subject(root)
    assert owner is not None
    is_past, is_many = draft.is_past(root), is_predicate(draft, root) and is_plural(draft, owner)
    verb = copula(draft, is_past, is_many, root)
    if not is_predicate(draft, root):
        subject = pronoun(draft, "this") if _is_of_event(draft, phrase) else None
    else:
        subject = subject_again(draft, root, schemes, cut) if _is_of_subject(draft, cut, phrase) else None
        if draft.word(phrase.start) == "with":
            form, tag = ("had", "VBD") if is_past else ("have", "VBP") if is_many else ("has", "VBZ")
            verb, phrase = draft.add(form, "VERB", tag), phrase[1:]
    if not subject:
        return None
    second = draft.rebuilt([*subject.words, verb, *phrase], verb, {subject.head: (verb, "nsubj")})
    return Split("circumstances", draft.rebuilt(range(cut), root), second)


def _is_detachable(draft: Draft, cut: int, phrase: range) -> bool:
    root, tops = draft.root, draft.tops(phrase)
    return (
        len(tops) == 1
        and draft.rel(tops[0]) in ("obl", "nmod", "advcl")
        and draft.quote(phrase.start) is None
        and draft.word(phrase.start + 1) != ","
        and not any(map(draft.is_finite, phrase))
        and not any(draft.head(each) in phrase for each in range(cut) if draft.upos(each) != "PUNCT")
        and not any(draft.upos(each) == "VERB" for each in range(root + 1, cut))
        and not any(
            draft.rel(each) == "appos" and draft.upos(each) == "NOUN" for each in range(root, draft.size)
        )
        and draft.upos(cut - 1) in ("NOUN", "PROPN", "NUM", "PUNCT")
        and not any(each > cut for each in draft.dependents(root, "conj"))
        and ends_main_clause(draft, cut)
        and not (has_modal(draft, root) or is_focused(draft, cut))
    )


def _is_of_subject(draft: Draft, cut: int, phrase: range) -> bool:
    """What is "a village in the Weald in the south of England" is in the south of England."""
    root, word, opener = draft.root, draft.tops(phrase)[0], draft.word(phrase.start)
    if not is_indefinite(draft, root) or root not in nouns_ending_at(draft, cut):
        return False
    if draft.lemma(word) in lexicon.TIMES or draft.upos(word) not in ("NOUN", "PROPN"):
        return False
    is_own = draft.head(word) == root
    if opener == "with":
        has_verb = any(draft.upos(each) == "VERB" for each in phrase)
        return is_own and not is_person(draft, root) and is_indefinite(draft, word) and not has_verb
    is_named = any(is_name(draft, each) for each in phrase)
    if opener == "from":
        return is_own and is_named and "to" not in draft.words(phrase) and not is_person(draft, root)
    return is_named and draft.lemma(root) in lexicon.PLACES and opener in ("in", "on", "near", "within")


def _is_of_event(draft: Draft, phrase: range) -> bool:
    root, word, opener = draft.root, draft.tops(phrase)[0], draft.word(phrase.start)
    if " ".join(map(draft.word, phrase)).startswith(_REASONS):
        return "," not in draft.words(phrase)
    # Other phrases may belong to the noun in front of them, or be needed by the verb.
    if draft.head(word) != root or draft.upos(root) != "VERB" or draft.lemma(root) in _TAKE_PHRASE:
        return False
    if opener in _TIMES:
        return draft.is_past(root) and "," not in draft.words(phrase)
    if opener not in ("in", "on", "at") or any(draft.upos(each) == "VERB" for each in phrase):
        return False
    is_dated = draft.lemma(word) in lexicon.TIMES or (
        draft.upos(word) == "NUM" and len(draft.word(word)) == 4
    )
    is_second = any(root < each < word for each in draft.dependents(root, "obl"))
    is_located = is_second and opener != "on" and any(is_name(draft, each) for each in core(draft, word))
    return draft.is_past(root) and (is_dated or is_located)
