"""Appositions and participial modifiers, which need a finite verb to become sentences."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import (
    can_stand_alone,
    is_closed,
    is_predicate,
    remainder,
    rivals,
    taken_up,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.reference import (
    Phrase,
    core,
    determiners,
    is_indefinite,
    is_name,
    is_person,
    is_plural,
    pronoun,
    repeated,
    subject_again,
)
from annotator.analysis.simplification.scope import clause_of, conditions, exists, has_modal, is_negated
from annotator.analysis.simplification.verbs import copula, english_finite

_PREPOSITIONAL = lexicon.words(
    """including according following depending regarding concerning considering excluding assuming given compared
    provided granted supposing speaking judging starting beginning ranging using having being combined coupled
    gezien vergeleken uitgezonderd gelet afgezien aangenomen"""
)
_STATES = lexicon.words(
    """know locate situate base call use consider compose dedicate surround border own cover spell abbreviate
    refer find associate relate connect operate headquarter set design characterize intend aim make title"""
)
_RESULTS = lexicon.words(
    "make cause result lead allow give create force bring prompt mean enable leave kill produce reduce increase raise prevent provide"
)
_ALWAYS_RESULTS = _RESULTS - lexicon.words("make give create bring leave kill produce provide lead raise")
_SHORTEST_BARE = 5


def _opened_by(draft: Draft, trigger: Trigger, *rels: str) -> tuple[int, range] | None:
    """The constituent that starts right after the sign."""
    start = trigger.last + 1
    if start >= draft.size:
        return None
    word = next((each for each in (start, *draft.ancestors(start)) if draft.head(each) < start), draft.root)
    extent = draft.extent(word)
    is_found = draft.rel(word) in rels and extent.start == start and draft.tops(extent) == [word]
    return (word, extent) if is_found and is_closed(draft, extent.stop) else None


def _is_past(draft: Draft, noun: int) -> bool:
    """What a speaker is stays true after the speaking."""
    clause = clause_of(draft, noun)
    return draft.is_past(clause) and draft.lemma(clause) not in lexicon.REPORTING[draft.lang]


def split_apposition(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    found = _opened_by(draft, trigger, "appos") if draft.word(trigger.first) == "," else None
    if not found or not draft.is_clause(draft.root):
        return None
    word, extent = found
    noun = draft.head(word)
    is_listed = (
        bool(draft.dependents(noun, "conj"))
        or draft.rel(noun) in ("conj", "appos")
        or len(draft.dependents(noun, "appos")) > 1
    )
    is_listed |= any(
        draft.word(draft.extent(each).start - 1) == "," for each in draft.dependents(word, "conj", "appos")
    )
    if (
        is_listed
        or (draft.quote(noun) != draft.quote(extent.start)
        and draft.quote(noun) is None)
        or {draft.lemma(noun), draft.lemma(word)} & lexicon.TIMES
    ):
        return None
    articles = draft.words(determiners(draft, word))
    doubts = rivals(draft, noun, trigger.first)
    if is_name(draft, noun) and draft.upos(word) == "NOUN":
        is_role = (
            draft.lang == "en"
            and is_person(draft, word)
            and draft.word(core(draft, word).stop) in ("of", "at", "for")
        )
        is_role |= draft.lang == "nl" and draft.word(word + 1) in ("van", "bij") and extent.start == word
        if (
            not (articles or is_role)
            or any(each < noun for each in doubts)
            or core(draft, word).start != extent.start
        ):
            return None
    elif draft.upos(noun) == "NOUN" and is_name(draft, word):
        if (
            is_indefinite(draft, noun)
            or doubts
            or draft.rel(noun) != "nsubj"
            or core(draft, word) != extent
            or len(draft.extent(noun)) - len(extent) < 5
        ):
            return None
    else:
        return None
    if is_plural(draft, noun) != (
        "|mv" in draft.xpos(word) or draft.xpos(word) in ("NNS", "NNPS")
    ) or not can_stand_alone(draft, noun):
        return None
    phrase = repeated(draft, noun, trigger.first, None if is_name(draft, noun) else core(draft, noun).start)
    rest = remainder(draft, trigger.first, extent.stop, noun)
    if not phrase or not rest:
        return None
    verb = copula(draft, _is_past(draft, noun), is_plural(draft, noun), word)
    return Split(
        "appositions",
        rest,
        draft.rebuilt([*phrase.words, verb, *extent], word, {phrase.head: (word, "nsubj")}),
    )


def split_participle(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    if not draft.is_clause(draft.root):
        return None
    if trigger.label == "ESMV":
        return _fronted(draft, trigger, schemes)
    found = _opened_by(draft, trigger, "acl", "advcl")
    if not found or not _is_plain_participle(draft, *found):
        return None
    word, extent = found
    host = draft.head(word)
    if trigger.label and draft.word(trigger.first) != ",":
        return None
    if not trigger.label:
        subject = draft.dependent(host, "nsubj")
        if not (
            is_predicate(draft, host)
            and draft.upos(host) == "NOUN"
            and is_indefinite(draft, host)
            and determiners(draft, host)
            and exists(draft, host)
        ):
            return None
        if (
            subject is None
            or is_indefinite(draft, subject)
            or extent.stop < draft.size
            or len(extent) < _SHORTEST_BARE
            or draft.word(trigger.first - 1) == ","
            or draft.lemma(host) in lexicon.GENERIC["en"]
            or rivals(draft, host, trigger.first)
        ):
            return None
    phrase, about = _understood_subject(draft, word, trigger.first, extent.stop, schemes)
    rest = remainder(draft, trigger.first, extent.stop, host)
    made = _as_clause(draft, word, extent, phrase, about) if phrase else None
    return Split("participles", rest, made) if rest and made else None


def _is_plain_participle(draft: Draft, word: int, extent: range) -> bool:
    return (
        draft.xpos(word).startswith(("VBN", "VBG", "WW|vd"))
        and draft.word(word) not in _PREPOSITIONAL
        and len(extent) > 2
        and all(draft.upos(each) == "ADV" for each in range(extent.start, word))
        and not draft.words(range(extent.start, word))
        & {"when", "where", "once", "not", "how", "even", "as", "so"}
        and not draft.dependents(word, "nsubj", "mark", "aux", "cop")
        and not any(draft.is_clause(each) or draft.finite(each) for each in draft.dependents(word, "conj"))
    )


def _understood_subject(
    draft: Draft, word: int, cut: int, stop: int, schemes: frozenset[str]
) -> tuple[Phrase | None, int]:
    """Whom or what the participle is about, as a phrase and as the noun that sets its number."""
    host, root = draft.head(word), draft.root
    subject = draft.subject(root)
    assert subject is not None
    if draft.rel(word) == "acl" and draft.upos(host) in NOMINAL and not is_predicate(draft, host):
        is_doubtful = any(each < host for each in rivals(draft, host, cut)) or (
            draft.xpos(word) == "VBG" and host != subject
        )
        return (
            None if is_doubtful or not can_stand_alone(draft, host) else taken_up(draft, host, cut, schemes)
        ), host
    if host == root and cut == draft.extent(subject).stop and subject < root:
        return (taken_up(draft, subject, cut, schemes) if can_stand_alone(draft, subject) else None), subject
    if (
        host != root
        or stop < draft.size
        or is_negated(draft, root)
        or has_modal(draft, root)
        or conditions(draft, root)
    ):
        return None, subject
    if any(
        draft.finite(each) is not None
        for each in range(root + 1, cut)
        if draft.rel(each) in ("ccomp", "advcl", "acl", "conj")
    ):
        return None, subject
    if draft.xpos(word) == "VBG":
        lemma = draft.lemma(word)
        if lemma in _ALWAYS_RESULTS or (
            lemma in ("make", "lead")
            and (draft.dependents(word, "xcomp", "ccomp") or draft.word(word + 1) == "to")
        ):
            phrase = pronoun(draft, "this")
            return phrase, phrase.head
        if lemma in _RESULTS and draft.dependents(root, "aux:pass", "cop"):
            return None, subject
    elif (
        not draft.dependents(root, "cop", "aux:pass")
        or draft.lemma(word) == "follow"
        or (draft.lang == "nl"
        and not is_predicate(draft, root))
    ):
        return None, subject
    return subject_again(draft, root, schemes), subject


def _as_clause(draft: Draft, word: int, extent: range, phrase: Phrase, about: int) -> Draft | None:
    is_many, is_past = is_plural(draft, about), draft.is_past(draft.root)
    if draft.word(about) in ("i", "you", "ik", "je", "jij", "u") and not (
        is_past and draft.xpos(word) == "VBG"
    ):
        return None
    attach = {phrase.head: (word, "nsubj")}
    if draft.xpos(word) != "VBG":
        if draft.lang == "en" and draft.lemma(word) not in _STATES:
            is_dated = any(draft.xpos(each) == "CD" and len(draft.word(each)) == 4 for each in extent)
            is_past |= is_dated or draft.lemma(word) in _MAKING
        verb = copula(draft, is_past, is_many, word, "aux:pass")
        return draft.rebuilt([*phrase.words, verb, *extent], word, attach)
    verbs = [word, *(each for each in draft.dependents(word, "conj") if draft.xpos(each) == "VBG")]
    if (
        not is_past
        and draft.xpos(draft.root) in ("VBN", "VBG")
        and not draft.dependents(draft.root, "aux:pass")
    ):
        return None
    if len(verbs) != 1 + len(draft.dependents(word, "conj")):
        return None
    forms = {each: form for each in verbs if (form := english_finite(draft, each, is_past, is_many))}
    if len(forms) < len(verbs):
        return None
    return draft.rebuilt([*phrase.words, *(forms.get(each, each) for each in extent)], word, attach)


_MAKING = lexicon.words(
    "bear found build write direct produce release develop create publish establish record invent name form"
)


def _fronted(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    """As in "Born in Hove, she moved to Leeds": the name goes to the first sentence."""
    extent, root = range(trigger.first), draft.root
    tops, subject = draft.tops(extent), draft.dependent(root, "nsubj")
    if len(tops) != 1 or subject is None or draft.lang != "en" or draft.head(word := tops[0]) != root:
        return None
    whole = draft.extent(subject)
    if (
        draft.xpos(word) != "VBN"
        or not _is_plain_participle(draft, word, extent)
        or whole.start != trigger.last + 1
    ):
        return None
    again = subject_again(draft, root, schemes)
    if not again or not exists(draft, subject) or draft.words(whole) & {",", "his", "her", "their"}:
        return None
    first = _as_clause(draft, word, extent, Phrase(list(whole), subject), subject)
    second = draft.rebuilt(
        [*again.words, *range(whole.stop, draft.size)], root, {again.head: (root, "nsubj")}
    )
    return Split("participles", first, second) if first else None
