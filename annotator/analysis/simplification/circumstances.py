"""A closing or opening phrase of place, time, cause or manner in a long English sentence."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.nouns import core, is_dated, is_name, is_plural, is_predicate
from annotator.analysis.simplification.reference import Phrase, pronoun, subject_again
from annotator.analysis.simplification.scope import ends_main_clause, has_modal, is_focused
from annotator.analysis.simplification.verbs import copula, did_this
from annotator.analysis.simplification.whereabouts import is_bearing, placed_noun, said_of_subject

OPENERS = lexicon.words(
    """in on at near within from with during after before following due because as despite by for under
    through between without alongside until"""
)
_REASONS = (
    *("due to ", "because of ", "as a result of ", "in order to ", "in response to ", "as part of "),
    *(
        "despite ",
        "in an attempt to ",
        "in an effort to ",
        "in honor of ",
        "in honour of ",
        "in exchange for ",
    ),
)
_TIMES = ("during", "after", "before", "following", "until")
_TAKE_PHRASE = lexicon.words(
    "name model pattern look take put place leave keep end result have include spend last date range"
)
_WHOLE = lexicon.words("bear use hold find discover introduce kill bury educate perform sell grow play")

_LASTING = lexicon.words("serve work live use play hold own rule operate run teach")
_HEDGES = lexicon.words(
    "usually mainly mostly often primarily typically largely partly chiefly especially particularly"
)
_LONG = 14
"""A sentence of fewer words is simple enough."""
_SHORTEST_REST, _SHORTEST_PHRASE, _SHORTEST_OPENING = 6, 4, 6


def split_circumstance(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    cut, phrase, root = trigger.first, range(trigger.last + 1, draft.size), draft.root
    if draft.lang != "en" or draft.size < _LONG or cut < _SHORTEST_REST or len(phrase) < 2:
        return None
    is_hedged = (
        cut < phrase.start and draft.word(phrase.start) in _HEDGES and draft.word(phrase.start + 1) in OPENERS
    )
    is_opened = (
        is_hedged or draft.word(phrase.start) in OPENERS or (cut < phrase.start and is_bearing(draft, phrase))
    )
    if not is_opened or not _is_detachable(draft, cut, phrase):
        return None
    if len(phrase) < _SHORTEST_PHRASE and cut + 2 * len(phrase) < _LONG + _SHORTEST_PHRASE:
        return None
    subject, predicate = _reworded(draft, cut, phrase, schemes)
    if not subject:
        return None
    verb = root if root in predicate else predicate[0]
    second = draft.rebuilt([*subject.words, *predicate], verb, {subject.head: (verb, "nsubj")})
    return Split("circumstances", draft.rebuilt(range(cut), root), second)


def split_opening(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    """A long opening of time or cause, which goes behind the main clause."""
    comma, root = trigger.first, draft.root
    phrase, main = range(comma), range(comma + 1, draft.size)
    if draft.lang != "en" or draft.word(comma) != "," or min(comma, len(main)) < _SHORTEST_OPENING:
        return None
    tops, subject = draft.tops(phrase), draft.subject(root)
    if (
        len(tops) != 1
        or draft.head(tops[0]) != root
        or subject is None
        or any(draft.is_finite(each) or draft.word(each) == "," for each in phrase)
    ):
        return None
    is_timed = draft.word(0) in _TIMES[:-1] and draft.is_past(root) and not draft.dependents(root, "cop")
    if not (is_timed or _gives_reason(draft, phrase)) or draft.extent(subject).start != main.start:
        return None
    # A pronoun must not come to stand before the noun that it takes up.
    if draft.words(main) & (lexicon.THIRD_PERSON | {"this", "these", "him", "them"}) and any(
        is_name(draft, each) or draft.word(subject) in ("it", "they") for each in phrase
    ):
        return None
    if not ends_main_clause(draft, draft.size) or has_modal(draft, root) or is_focused(draft, draft.size):
        return None
    this, verb = pronoun(draft, "this").head, copula(draft, draft.is_past(root), False, root)
    second = draft.rebuilt([this, verb, *phrase], verb, {this: (verb, "nsubj")})
    return Split("circumstances", draft.rebuilt(main, root), second)


def _reworded(
    draft: Draft, cut: int, phrase: range, schemes: frozenset[str]
) -> tuple[Phrase | None, list[int]]:
    """The subject and the rest of a sentence made from the phrase."""
    root, is_past = draft.root, draft.is_past(draft.root)
    if len(draft.tops(phrase)) > 1:
        is_clear = _is_second_of_passive(draft, cut, phrase) and not _has_inner_verb(draft, cut)
        is_agent = draft.word(phrase.start) == "by"
        return subject_again(draft, root, schemes, cut) if is_clear and is_agent else None, [
            *draft.verbs(root),
            *phrase,
        ]
    if draft.word(phrase.start) in _HEDGES:
        is_whole = not is_predicate(draft, root) and draft.word(phrase.start + 1) not in (
            "by",
            "with",
            "as",
            "for",
            "from",
        )
        true = draft.add_words("true" * (draft.word(phrase.start) in ("especially", "particularly")), "ADJ")
        predicate = [copula(draft, is_past, False, root), phrase.start, *true, *phrase[1:]]
        return pronoun(draft, "this") if is_whole and not (true and is_past) else None, predicate
    if not _has_inner_verb(draft, cut) and (predicate := said_of_subject(draft, cut, phrase)):
        return subject_again(draft, root, schemes, cut), predicate
    if not is_predicate(draft, root) and _is_of_event(draft, cut, phrase):
        return pronoun(draft, "this"), [copula(draft, is_past, False, root), *phrase]
    if len(phrase) < _SHORTEST_PHRASE:
        return None, []
    if noun := placed_noun(draft, cut, phrase):
        return noun, [copula(draft, False, is_plural(draft, noun.head), root), *phrase]
    if _has_inner_verb(draft, cut) or draft.head(draft.tops(phrase)[0]) != root:
        return None, []
    subject = subject_again(draft, root, schemes, cut)
    if _is_second_of_passive(draft, cut, phrase):
        return subject, [*draft.verbs(root), *phrase]
    if subject and _is_manner(draft, cut, phrase):
        return subject, [*did_this(draft, root), *phrase]
    return None, []


def _has_inner_verb(draft: Draft, cut: int) -> bool:
    return any(
        draft.upos(each) == "VERB" and draft.rel(each) != "amod" for each in range(draft.root + 1, cut)
    )


def _is_detachable(draft: Draft, cut: int, phrase: range) -> bool:
    root, tops = draft.root, draft.tops(phrase)
    return (
        bool(tops)
        and all(
            draft.head(each) == draft.head(tops[0]) == root and draft.rel(each) == "obl" for each in tops[1:]
        )
        and draft.rel(tops[0]) in ("obl", "nmod", "advcl", "advmod")
        and draft.finite(tops[0]) is None
        and draft.quote(phrase.start) is None
        and draft.word(phrase.start + 1) != ","
        and not any(draft.is_finite(each) for each in range(phrase.start, tops[0]))
        and not any(draft.head(each) in phrase for each in range(cut) if draft.upos(each) != "PUNCT")
        and not any(
            draft.rel(each) in ("appos", "acl")
            and draft.upos(each) in ("NOUN", "VERB", "NUM")
            and draft.word(draft.extent(each).start - 1) == ","
            and not is_dated(draft, each)
            for each in range(root, cut)
        )
        and draft.upos(cut - 1) in ("NOUN", "PROPN", "NUM", "PUNCT")
        and not any(each > root and draft.upos(each) == "VERB" for each in draft.dependents(root, "conj"))
        and not any(each > cut for each in draft.dependents(root, "conj"))
        and "respectively" not in draft.words(phrase)
        and ends_main_clause(draft, cut)
        and not (has_modal(draft, root) or is_focused(draft, cut))
    )


def _gives_reason(draft: Draft, phrase: range) -> bool:
    return " ".join(map(draft.word, phrase)).startswith(_REASONS)


def _is_of_event(draft: Draft, cut: int, phrase: range) -> bool:
    root, word, opener = draft.root, draft.tops(phrase)[0], draft.word(phrase.start)
    # Behind a second verb, "this" would take up the wrong one.
    if _has_inner_verb(draft, cut) and not (draft.word(cut) == "," and draft.head(word) == root):
        return False
    if _gives_reason(draft, phrase):
        return draft.word(cut) == "," or draft.head(word) == root or opener != "as"
    if draft.upos(root) != "VERB" or draft.lemma(root) in _TAKE_PHRASE or not draft.is_past(root):
        return False
    is_timed = is_dated(draft, word) and any(draft.upos(each) in ("NUM", "PROPN") for each in phrase)
    if any(draft.word(each) in _TIMES for each in range(root, cut)):
        return False
    # Other phrases may belong to the noun in front of them, or be needed by the verb.
    if draft.head(word) != root and not (
        is_timed
        and draft.head(draft.head(word)) == root
        and opener in ("in", "on", "during")
        and not is_dated(draft, draft.head(word))
    ):
        return False
    if opener == "until":
        return draft.lemma(root) in _LASTING and "from" not in draft.words(range(root, cut))
    if opener in _TIMES:
        if {draft.lemma(each) for each in range(root, cut)} & {"name", "rename", "know", "call"}:
            return False
        return draft.lemma(cut - 1) not in lexicon.TIMES or is_name(draft, cut - 1)
    if opener not in ("in", "on", "at", "from", "between") or any(
        draft.upos(each) == "VERB" for each in phrase
    ):
        return False
    if is_timed:
        return not any(is_dated(draft, each) for each in range(root, cut)) and (
            opener != "from" or draft.words(phrase) & {"to", "until"} != set()
        )
    is_second = any(root < each < word for each in draft.dependents(root, "obl", "obj"))
    is_named = any(is_name(draft, each) for each in core(draft, word)) and draft.word(phrase.start + 1) != "a"
    is_long = len(phrase) >= _SHORTEST_PHRASE
    return (
        is_second
        and is_named
        and is_long
        and opener in ("in", "at")
        and not draft.dependents(root, "aux:pass")
    )


def _is_second_of_passive(draft: Draft, cut: int, phrase: range) -> bool:
    """What "was built in 1820 by a miller" was built by a miller."""
    root = draft.root
    others = [each for each in draft.dependents(root, "obl") if root < each < cut]
    if not others or not draft.dependents(root, "aux:pass"):
        return False
    # A verb such as "divided into" cannot do without its first phrase.
    is_free = draft.lemma(root) in lexicon.MADE | _WHOLE or all(is_dated(draft, each) for each in others)
    is_plain = not draft.dependents(root, "obj", "xcomp", "compound:prt", "advmod")
    return (
        is_free
        and is_plain
        and draft.word(phrase.start) not in (*_TIMES, "with")
        and "," not in draft.words(phrase[:3])
    )


def _is_manner(draft: Draft, cut: int, phrase: range) -> bool:
    root = draft.root
    is_done = draft.xpos(root) == "VBD" and draft.lemma(root) not in _TAKE_PHRASE
    is_opened = draft.word(phrase.start) in ("through", "without", "alongside", "under")
    is_plain = not any(draft.upos(each) == "VERB" for each in phrase[2:]) and cut == phrase.start
    return is_done and is_opened and is_plain and bool(draft.dependents(root, "obj"))
