"""Participial modifiers, which get a subject and a finite verb."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import (
    can_stand_alone,
    is_clear_cut,
    is_introduced,
    is_predicate,
    nouns_ending_at,
    remainder,
    rivals,
    taken_up,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.nouns import agrees, is_name, is_plural
from annotator.analysis.simplification.reference import Phrase, pronoun, subject_again
from annotator.analysis.simplification.scope import ends_main_clause, exists, has_modal, is_statement
from annotator.analysis.simplification.verbs import copula, english_finite

_PREPOSITIONAL = lexicon.words(
    """including according following depending regarding concerning considering excluding assuming given
    compared provided granted supposing speaking judging starting beginning using combined coupled
    gezien vergeleken uitgezonderd gelet afgezien aangenomen"""
)
_LASTING = lexicon.words("know locate situate base call set")
_STATES = _LASTING | lexicon.words(
    """use consider compose dedicate surround border own cover spell abbreviate
    refer find associate relate connect operate headquarter design characterize intend aim make title"""
)
_ORIGINS = lexicon.words(
    """bear found build write direct produce release develop create publish establish record invent form
    discover start begin open"""
)
_RESULTS = lexicon.words(
    "cause result allow force prompt mean enable reduce increase prevent indicate reflect"
)
_MAYBE_RESULTS = lexicon.words("make lead give create bring leave kill produce provide raise")
_CONTENTS = lexicon.words("feature contain consist comprise range depict involve represent cover total span")
_LINKING = lexicon.words("due such prior other contrary regardless irrespective subject next many most")
_CONJUNCTIONS = lexicon.words("when where once not how even as so")
_SHORTEST_BARE = 5


def split_participle(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    if not is_statement(draft) or (trigger.label and draft.word(trigger.first) != ","):
        return None
    cut = trigger.first
    if trigger.label.startswith("ES"):
        return _fronted(draft, cut, schemes)
    word = draft.opened_at(trigger.last + 1)
    if word is None or draft.rel(word) not in ("acl", "advcl", "amod"):
        return None
    extent, host = draft.extent(word), draft.head(word)
    if not _is_plain(draft, word, extent) or not is_clear_cut(draft, extent):
        return None
    if not trigger.label and not _may_go_without_comma(draft, word, extent):
        return None
    phrase, about = _understood_subject(draft, word, cut, schemes)
    rest = remainder(draft, cut, extent.stop, host)
    made = _as_clause(draft, word, extent, phrase, about) if phrase else None
    return Split("participles", rest, made) if rest and made else None


def _may_go_without_comma(draft: Draft, word: int, extent: range) -> bool:
    host = draft.head(word)
    # "She had the roof repaired" and "with the roof repaired" say nothing about a kind of roof.
    is_small_clause = draft.lemma(draft.head(host)) == "have" or "with" in draft.words(draft.children[host])
    describes = is_predicate(draft, host) or (
        draft.lemma(word) in _STATES | _ORIGINS | _CONTENTS and not is_small_clause
    )
    return describes and len(extent) >= _SHORTEST_BARE and is_introduced(draft, host, extent)


def split_absolute(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    """A closing ", with the rest following later", which has its own subject."""
    cut, word = trigger.first, draft.opened_at(trigger.first + 1)
    if (
        draft.word(cut) != ","
        or draft.word(cut + 1) != "with"
        or word is None
        or not ends_main_clause(draft, cut)
    ):
        return None
    subject, verb = draft.dependent(word, "nsubj"), draft.verbs(word)[0]
    if subject is None or draft.xpos(verb) != "VBG" or draft.extent(word).stop < draft.size:
        return None
    if has_modal(draft, draft.root) or draft.dependents(word, "conj") or draft.upos(subject) not in NOMINAL:
        return None
    finite = english_finite(draft, verb, draft.is_past(draft.root), is_plural(draft, subject))
    if finite is None:
        return None
    order = [finite if each == verb else each for each in range(cut + 2, draft.size)]
    return Split("participles", draft.rebuilt(range(cut), draft.root), draft.rebuilt(order, word))


def _is_plain(draft: Draft, word: int, extent: range) -> bool:
    """A participle with at most adverbs in front of it, and no subject or conjunction."""
    front = range(extent.start, word)
    is_adjective = (
        draft.xpos(word) == "JJ" and draft.upos(word + 1) == "ADP" and draft.word(word) not in _LINKING
    )
    return (
        (draft.xpos(word).startswith(("VBN", "VBG", "WW|vd")) or is_adjective)
        and draft.word(word) not in _PREPOSITIONAL
        and len(extent) > 2
        and all(draft.upos(each) == "ADV" for each in front)
        and not draft.words(front) & _CONJUNCTIONS
        and not draft.dependents(word, "nsubj", "aux", "cop")
        and not any(each in extent for each in draft.dependents(word, "mark"))
        and all(draft.xpos(each) == draft.xpos(word) for each in draft.dependents(word, "conj"))
        and all(draft.finite(each) is None for each in draft.dependents(word, "conj"))
    )


def _understood_subject(
    draft: Draft, word: int, cut: int, schemes: frozenset[str]
) -> tuple[Phrase | None, int]:
    """Whom or what the participle is about, as a phrase and as the noun that sets its number."""
    host, root, is_active = draft.head(word), draft.root, draft.xpos(word) == "VBG"
    subject = draft.subject(root)
    assert subject is not None
    if host == root and cut == draft.extent(subject).stop and subject < root:
        host = subject
    if draft.upos(host) in NOMINAL and not is_predicate(draft, host):
        is_doubtful = any(each < host for each in rivals(draft, host, cut))
        # After a comma, a verb in -ing is mostly about the subject, wherever the parser hangs it.
        is_doubtful |= is_active and host != subject and draft.word(cut) == ","
        is_doubtful |= draft.tokens[host].rel == "obl:agent" or host not in nouns_ending_at(draft, cut)
        is_doubtful |= draft.lang == "nl" and host != subject and not is_name(draft, host)
        return (
            None if is_doubtful or not can_stand_alone(draft, host) else taken_up(draft, host, cut, schemes)
        ), host
    is_of_root = host == root or (
        is_active and draft.head(host) == root and not draft.dependents(root, "obj")
    )
    if (
        not is_of_root
        or draft.extent(word).stop < draft.size
        or not ends_main_clause(draft, cut)
        or has_modal(draft, root)
    ):
        return None, subject
    lemma, is_stative = draft.lemma(word), bool(draft.dependents(root, "cop", "aux:pass"))
    if is_active:
        has_outcome = draft.dependents(word, "xcomp", "ccomp") or draft.word(word + 1) == "to"
        if draft.word(cut) == "," and (lemma in _RESULTS or (lemma in ("make", "lead") and has_outcome)):
            phrase = pronoun(draft, "this")
            return phrase, phrase.head
        is_doubtful = draft.word(cut) == "," and lemma in _MAYBE_RESULTS and is_stative
        is_doubtful |= lemma in _CONTENTS and not is_stative
    else:
        is_doubtful = (
            not (is_predicate(draft, root) if draft.lang == "nl" else is_stative) or lemma == "follow"
        )
        is_doubtful |= draft.word(subject) in ("he", "she") and lemma not in (
            "know",
            "bear",
            "base",
            "consider",
        )
    return (None if is_doubtful else subject_again(draft, root, schemes, cut)), subject


def _as_clause(draft: Draft, word: int, extent: range, phrase: Phrase, about: int) -> Draft | None:
    root, is_active = draft.root, draft.xpos(word) == "VBG"
    is_many, is_past = is_plural(draft, about), draft.is_past(root)
    if about == draft.subject(root) and not agrees(draft, about, draft.finite(root) or 0):
        return None
    if draft.word(about) in ("i", "you", "ik", "je", "jij", "u") and not (is_past and is_active):
        return None
    attach = {phrase.head: (word, "nsubj")}
    if not is_active:
        is_dated = any(draft.xpos(each) == "CD" and len(draft.word(each)) == 4 for each in extent)
        is_done = draft.word(word + 1) == "by" and draft.lemma(word) not in _STATES
        is_past |= (
            is_done or draft.lemma(word) in _ORIGINS or (is_dated and draft.lemma(word) not in _LASTING)
        )
        return draft.rebuilt(
            [*phrase.words, copula(draft, is_past, is_many, word, "aux:pass"), *extent], word, attach
        )
    if not is_past and draft.dependents(root, "aux") and draft.words(draft.verbs(root)) & {"has", "have"}:
        return None  # After a perfect, neither tense is sure to be right.
    verbs = [word, *draft.dependents(word, "conj")]
    forms = {each: form for each in verbs if (form := english_finite(draft, each, is_past, is_many))}
    order = [*phrase.words, *(forms.get(each, each) for each in extent)]
    return draft.rebuilt(order, word, attach) if len(forms) == len(verbs) else None


def _fronted(draft: Draft, comma: int, schemes: frozenset[str]) -> Split | None:
    """As in "Born in Hove, Mia moved to Leeds": the name goes to the first sentence."""
    is_earlier = draft.word(0) == "after" and draft.xpos(1) == "VBG"
    extent, root = range(is_earlier, comma), draft.root
    tops, subject = draft.tops(extent), draft.dependent(root, "nsubj")
    if len(tops) != 1 or subject is None or draft.lang != "en" or draft.head(word := tops[0]) != root:
        return None
    whole = draft.extent(subject)
    if not _is_plain(draft, word, extent) or whole.start != comma + 1 or draft.word(word) == "based":
        return None
    if draft.xpos(word) == "VBG" and not (draft.is_past(root) and draft.upos(subject) in ("PRON", "PROPN")):
        return None
    again = subject_again(draft, root, schemes, 0)
    if not again or not exists(draft, subject) or draft.words(whole) & {",", "his", "her", "their"}:
        return None
    first = _as_clause(draft, word, extent, Phrase(list(whole), subject), subject)
    second = draft.rebuilt(
        [*draft.add_words("after that ," * is_earlier), *again.words, *range(whole.stop, draft.size)],
        root,
        {again.head: (root, "nsubj")},
    )
    return Split("participles", first, second) if first else None
