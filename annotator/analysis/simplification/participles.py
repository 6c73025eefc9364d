"""Participial modifiers, which get a subject and a finite verb."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import (
    can_stand_alone,
    in_order,
    is_clear_cut,
    is_introduced,
    likelier_noun,
    nouns_ending_at,
    pointed_at,
    remainder,
    rivals,
    taken_up,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.nouns import (
    agrees,
    is_indefinite,
    is_name,
    is_person,
    is_plural,
    is_predicate,
)
from annotator.analysis.simplification.reference import Phrase, pronoun, subject_again
from annotator.analysis.simplification.scope import (
    clause_of,
    ends_main_clause,
    has_modal,
    is_statement,
    modifiers,
)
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
_ONGOING = lexicon.words(
    """define govern lead run manage follow precede cause support serve inhabit mark host power drive
    organize organise administer maintain control sponsor fund speak"""
)
_ONCE = lexicon.words("found establish invent discover start begin develop")
_RESULTS = lexicon.words(
    "cause result allow force prompt mean enable reduce increase prevent indicate reflect"
)
_MAYBE_RESULTS = lexicon.words("make lead give create bring leave kill produce provide raise")
_CONTENTS = lexicon.words("feature contain consist comprise range depict involve represent cover total span")
_LINKING = lexicon.words("due such prior other contrary regardless irrespective subject next many most")
_CONJUNCTIONS = lexicon.words("when where once not how even as so")
_SHORTEST_BARE = 4


def split_participle(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    if not is_statement(draft) or (trigger.label and draft.word(trigger.first) != ","):
        return None
    cut = trigger.first

    word = draft.opened_at(trigger.last + 1)
    if word is None or draft.rel(word) not in ("acl", "advcl", "amod"):
        return None
    extent, host = draft.extent(word), _host(draft, word, cut)
    if not is_plain(draft, word, extent) or not is_clear_cut(draft, extent):
        return None
    if not trigger.label and not _may_go_without_comma(draft, word, host, extent):
        return None
    phrase, about = _understood_subject(draft, word, host, cut, schemes)
    rest = remainder(draft, cut, extent.stop, host)
    made = as_clause(draft, word, extent, phrase, about) if phrase else None
    if not (phrase and rest and made):
        return None
    return in_order(Split("participles", rest, made), draft, about, phrase, range(cut, extent.stop), schemes)


def _host(draft: Draft, word: int, cut: int) -> int:
    """The word that the participle is about, where the parser is known to pick a nearer one."""
    host, root = draft.head(word), draft.root
    subject = draft.subject(root) or 0
    if draft.lang != "en" or cut < root or host == root or clause_of(draft, cut - 1) != root:
        return host
    if draft.word(cut) != ",":
        return likelier_noun(draft, host, cut)
    if draft.xpos(word) == "VBG":
        is_actor = draft.word(subject) in ("he", "she", "i", "we") or is_person(draft, subject)
        is_result = draft.lemma(word) in _RESULTS
        return root if is_result or (is_actor and draft.lemma(word) not in _CONTENTS) else host
    is_of_work = draft.lemma(word) in lexicon.MADE or draft.word(word) == "based"
    is_defined = is_predicate(draft, root) and not is_person(draft, root)
    is_author = is_name(draft, host) and "by" in draft.words(draft.dependents(host, "case"))
    if is_of_work and is_author and (is_defined or draft.dependents(root, "aux:pass")):
        return root
    return root if is_defined and likelier_noun(draft, host, cut) == root and is_of_work else host


def _may_go_without_comma(draft: Draft, word: int, host: int, extent: range) -> bool:
    # "She had the roof repaired" and "with the roof repaired" say nothing about a kind of roof.
    is_small_clause = draft.lemma(draft.head(host)) == "have" or "with" in draft.words(draft.children[host])
    describes = is_predicate(draft, host) or (
        (draft.lemma(word) in _STATES | _ORIGINS | _CONTENTS or draft.word(word + 1) == "by")
        and not is_small_clause
    )
    return describes and len(extent) >= _SHORTEST_BARE and is_introduced(draft, host, extent)


def is_plain(draft: Draft, word: int, extent: range) -> bool:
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
    draft: Draft, word: int, host: int, cut: int, schemes: frozenset[str]
) -> tuple[Phrase | None, int]:
    """Whom or what the participle is about, as a phrase and as the noun that sets its number."""
    root, is_active = draft.root, draft.xpos(word) == "VBG"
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
        if not is_doubtful:
            return taken_up(draft, host, cut, schemes) if can_stand_alone(draft, host) else None, host
        return _thing_pointed_at(draft, word, cut, schemes)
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
    if draft.word(word) in ("followed", "preceded") and draft.word(cut) == ",":
        phrase = pronoun(draft, "this")
        return phrase, phrase.head
    if is_active:
        has_outcome = draft.dependents(word, "xcomp", "ccomp") or draft.word(word + 1) == "to"
        if draft.word(cut) == "," and (
            lemma in _RESULTS or (lemma in ("make", "lead", "leave") and has_outcome)
        ):
            phrase = pronoun(draft, "this")
            return phrase, phrase.head
        is_doubtful = draft.word(cut) == "," and lemma in _MAYBE_RESULTS and is_stative
        is_doubtful |= lemma in _CONTENTS and not is_stative
    else:
        is_doubtful = not (is_predicate(draft, root) if draft.lang == "nl" else is_stative)
        is_doubtful |= draft.word(subject) in ("he", "she") and lemma not in (
            "know",
            "bear",
            "base",
            "consider",
        )
    if is_doubtful:
        return _thing_pointed_at(draft, word, cut, schemes)
    return subject_again(draft, root, schemes, cut), subject


def _thing_pointed_at(
    draft: Draft, word: int, cut: int, schemes: frozenset[str]
) -> tuple[Phrase | None, int]:
    verbs = _CONTENTS - {"feature"} if draft.xpos(word) == "VBG" else lexicon.MADE | {"base"}
    is_final = draft.word(cut) == "," and draft.extent(word).stop == draft.size
    phrase = pointed_at(draft, cut, schemes) if is_final and draft.lemma(word) in verbs else None
    return phrase, phrase.head if phrase else word


def _is_history(draft: Draft, word: int, about: int) -> bool:
    """An album *was* produced by somebody, but pollen *is* produced by plants."""
    lemma, is_defined = (
        draft.lemma(word),
        is_predicate(draft, draft.root) and about == draft.subject(draft.root),
    )
    is_repeated = is_defined and modifiers(draft, draft.root) & {"annual", "monthly", "weekly", "daily"}
    is_kind = is_defined and draft.upos(about) == "NOUN" and is_indefinite(draft, about)
    if (is_repeated or is_kind) and lemma not in _ONCE:
        return False
    is_by_name = draft.word(word + 1) == "by" and any(is_name(draft, each) for each in draft.extent(word))
    return lemma in _ORIGINS or (is_by_name and lemma not in _STATES | _ONGOING)


def as_clause(draft: Draft, word: int, extent: range, phrase: Phrase, about: int) -> Draft | None:
    root, is_active = draft.root, draft.xpos(word) == "VBG"
    is_many, is_past = is_plural(draft, about), draft.is_past(root)
    if about == draft.subject(root) and not agrees(draft, about, draft.finite(root) or 0):
        return None
    if draft.word(about) in ("i", "you", "ik", "je", "jij", "u") and not (is_past and is_active):
        return None
    attach = {phrase.head: (word, "nsubj")}
    if not is_active:
        is_dated = any(draft.xpos(each) == "CD" and len(draft.word(each)) == 4 for each in extent)
        is_past |= _is_history(draft, word, about) or (is_dated and draft.lemma(word) not in _LASTING)
        return draft.rebuilt(
            [*phrase.words, copula(draft, is_past, is_many, word, "aux:pass"), *extent], word, attach
        )
    is_perfect = not is_past and draft.words(draft.dependents(root, "aux")) & {"has", "have"}
    if is_perfect and draft.lemma(word) not in _RESULTS | _CONTENTS:
        return None  # After a perfect, neither tense is sure to be right.
    verbs = [word, *draft.dependents(word, "conj")]
    forms = {each: form for each in verbs if (form := english_finite(draft, each, is_past, is_many))}
    order = [*phrase.words, *(forms.get(each, each) for each in extent)]
    return draft.rebuilt(order, word, attach) if len(forms) == len(verbs) else None
