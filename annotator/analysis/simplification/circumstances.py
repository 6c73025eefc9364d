"""A closing phrase of place, time, cause or purpose in a long English sentence."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import is_predicate, nouns_ending_at
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.nouns import core, is_indefinite, is_name, is_person, is_plural
from annotator.analysis.simplification.reference import pronoun, subject_again
from annotator.analysis.simplification.scope import ends_main_clause, has_modal, is_focused
from annotator.analysis.simplification.verbs import copula

OPENERS = lexicon.words(
    "in on at near within from with during after before following due because as  despite"
)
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
_PLACING = lexicon.words("locate situate lie")
_BEARINGS = ("north", "south", "east", "west")
_TAKE_PHRASE = lexicon.words("name model pattern look take ")
_AT = ("in", "on", "at", "near", "within")
_LONG = 14
"""A sentence of fewer words is simple enough."""
_SHORTEST_REST, _SHORTEST_PHRASE = 6, 4


def split_circumstance(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    cut, phrase, root = trigger.first, range(trigger.last + 1, draft.size), draft.root
    if draft.lang != "en" or draft.size < _LONG or cut < _SHORTEST_REST or len(phrase) < _SHORTEST_PHRASE:
        return None
    is_bearing = cut < phrase.start and _is_bearing(draft, phrase)
    if not (is_bearing or draft.word(phrase.start) in OPENERS) or not _is_detachable(draft, cut, phrase):
        return None
    owner = draft.subject(root)
    assert owner is not None
    is_placed = draft.lemma(root) in _PLACING
    has_feature = (
        draft.word(cut) == "," and draft.word(phrase.start) == "with" and bool(draft.dependents(root, "cop"))
    )
    is_of_subject = is_placed or has_feature or is_predicate(draft, root)
    is_past, is_many = draft.is_past(root), is_of_subject and is_plural(draft, owner)
    verb = copula(draft, is_past, is_many, root)
    if not is_of_subject:
        subject = pronoun(draft, "this") if _is_of_event(draft, cut, phrase) else None
    else:
        fits = (is_bearing and (is_placed or draft.lemma(root) in lexicon.PLACES)) or _is_of_subject(
            draft, cut, phrase
        )
        subject = subject_again(draft, root, schemes, cut) if fits else None
        if draft.word(phrase.start) == "with":
            form, tag = ("had", "VBD") if is_past else ("have", "VBP") if is_many else ("has", "VBZ")
            verb, phrase = draft.add(form, "VERB", tag), phrase[1:]
    if not subject:
        return None
    second = draft.rebuilt([*subject.words, verb, *phrase], verb, {subject.head: (verb, "nsubj")})
    return Split("circumstances", draft.rebuilt(range(cut), root), second)


def _is_bearing(draft: Draft, phrase: range) -> bool:
    """As in "about ten miles north of Leeds"."""
    return any(
        draft.word(each).endswith(_BEARINGS) and draft.word(each + 1) == "of" for each in phrase[:12]
    ) and (draft.upos(phrase.start) in ("NUM", "ADV", "ADP") or draft.word(phrase.start).endswith(_BEARINGS))


def _is_detachable(draft: Draft, cut: int, phrase: range) -> bool:
    root, tops = draft.root, draft.tops(phrase)
    return (
        len(tops) == 1
        and draft.rel(tops[0]) in ("obl", "nmod", "advcl", "advmod")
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
    is_own = draft.head(word) == root
    if opener == "with" and draft.word(cut) == ",":
        has_verb = any(draft.upos(each) == "VERB" for each in phrase)
        is_had = (
            draft.upos(word) == "NOUN" and is_indefinite(draft, word) and draft.lemma(word) != "exception"
        )
        return is_own and is_had and not has_verb and not draft.dependents(root, "case")
    if draft.lemma(root) in _PLACING:
        is_second = any(draft.upos(each) == "ADP" for each in range(root, cut))
        return (
            is_second
            and opener in _AT
            and (is_own or draft.word(cut) == ",")
            and draft.lemma(word) not in lexicon.TIMES
        )
    if not is_indefinite(draft, root) or root not in nouns_ending_at(draft, cut):
        return False
    if draft.lemma(word) in lexicon.TIMES or draft.upos(word) not in ("NOUN", "PROPN"):
        return False
    if opener == "with":
        has_verb = any(draft.upos(each) == "VERB" for each in phrase)
        return is_own and not is_person(draft, root) and is_indefinite(draft, word) and not has_verb
    is_named = any(is_name(draft, each) for each in phrase)
    if opener == "from":
        return is_own and is_named and "to" not in draft.words(phrase) and not is_person(draft, root)
    return is_named and draft.lemma(root) in lexicon.PLACES and opener in _AT


def _is_of_event(draft: Draft, cut: int, phrase: range) -> bool:
    root, word, opener = draft.root, draft.tops(phrase)[0], draft.word(phrase.start)
    if " ".join(map(draft.word, phrase)).startswith(_REASONS):
        return "," not in draft.words(phrase)
    # Other phrases may belong to the noun in front of them, or be needed by the verb.
    if draft.head(word) != root or draft.upos(root) != "VERB" or draft.lemma(root) in _TAKE_PHRASE:
        return False
    if opener in _TIMES:
        return (
            draft.is_past(root)
            and "," not in draft.words(phrase)
            and draft.lemma(cut - 1) not in lexicon.TIMES
        )
    if opener not in ("in", "on", "at") or any(draft.upos(each) == "VERB" for each in phrase):
        return False
    is_dated = draft.lemma(word) in lexicon.TIMES or (
        draft.upos(word) == "NUM" and len(draft.word(word)) == 4
    )
    is_second = any(root < each < word for each in draft.dependents(root, "obl"))
    is_located = is_second and opener != "on" and any(is_name(draft, each) for each in core(draft, word))
    return draft.is_past(root) and (is_dated or is_located)
