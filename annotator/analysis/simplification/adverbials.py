"""Clauses of contrast, cause, time and place, whose conjunction gives way to an adverb."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import nouns_ending_at
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.scope import (
    conditions,
    ends_main_clause,
    has_modal,
    is_focused,
    is_negated,
    is_statement,
)
from annotator.analysis.simplification.verbs import verb_first

_TRAILING = {
    "en": {
        "although": "however ,",
        "though": "however ,",
        "whereas": "by contrast ,",
        "while": "meanwhile ,",
        "whilst": "meanwhile ,",
        "when": "at that point ,",
        "where": "there ,",
        "so": "so",
    },
    "nl": {
        "hoewel": "wel",
        "alhoewel": "wel",
        "omdat": "want",
        "want": "want",
        "waar": "daar",
        "zodat": "daardoor",
    },
}
_FRONTED = {
    "en": {
        "although": "however ,",
        "though": "however ,",
        "whereas": "by contrast ,",
        "while": "at the same time ,",
        "because": "therefore ,",
        "after": "after that ,",
        "when": "at that point ,",
    },
    "nl": {
        "hoewel": "toch",
        "alhoewel": "toch",
        "ofschoon": "toch",
        "omdat": "daarom",
        "doordat": "daardoor",
        "nadat": "daarna",
    },
}
BARE = lexicon.words("because after before although whereas")
"""These are no signs, but set off a step even without a comma."""
_KEPT = lexicon.words("because after before when")
"""These stay, behind "this is" or "this was"."""
_TIME = lexicon.words("after before when nadat")
_CONCEDING = lexicon.words("although though whereas hoewel alhoewel ofschoon so want")

_LOCATING = lexicon.words("in at into op te naar")
_SHORTEST = 5
"""The fewest words that each half must have where the conjunction is one of time or cause."""


def split_adverbial(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    cut = trigger.first
    if not is_statement(draft) or cut + 3 > draft.size:
        return None
    if cut < draft.root:
        return _fronted(draft, cut) if draft.word(cut) == "," else None
    return _trailing(draft, cut)


def _only_clause(draft: Draft, stretch: range) -> int | None:
    tops = draft.tops(stretch)
    return tops[0] if len(tops) == 1 and draft.is_clause(tops[0]) else None


def _holds(draft: Draft, conjunction: str, clause: int, cut: int) -> bool:
    """Whether both clauses are facts, whatever links them."""
    root = draft.root
    if conditions(draft, root):
        return False
    if conjunction in _CONCEDING:
        return conjunction != "so" or not has_modal(draft, clause) or has_modal(draft, root)
    if conjunction in _TIME and not (draft.is_past(root) and draft.is_past(clause)):
        return False
    # "When she was young" gives no moment, and "an hour after" needs its clause.
    is_state = draft.dependents(clause, "cop") or draft.lemma(clause) in ("have", "be")
    is_measured = cut > root and draft.word(cut) != "," and draft.lemma(cut - 1) in lexicon.TIMES
    if (conjunction == "when" and is_state) or (conjunction in _TIME and is_measured):
        return False
    is_short = min(cut, draft.size - cut - 1) < _SHORTEST and conjunction not in ("where", "waar")
    is_tied = cut > root and is_focused(draft, cut)
    is_purpose = conjunction in ("zodat", "before") and has_modal(draft, clause)
    return not (is_short or is_tied or is_purpose or is_negated(draft, root) or has_modal(draft, root))


def _subject_first(draft: Draft, clause: int, body: range) -> list[int] | None:
    """The clause as a main clause that begins with its subject."""
    if draft.lang == "en":
        return list(body)
    subject = draft.subject(clause)
    whole = draft.extent(subject) if subject is not None else range(0)
    rest = (
        verb_first(draft, clause, list(range(whole.stop, body.stop))) if whole.start == body.start else None
    )
    return [*whole, *rest] if rest and draft.upos(whole.stop) not in ("PUNCT", "CCONJ") else None


def _fronted(draft: Draft, comma: int) -> Split | None:
    link, clause = _FRONTED[draft.lang].get(draft.word(0)), _only_clause(draft, range(comma))
    if (
        not link
        or clause is None
        or draft.head(clause) != draft.root
        or not _holds(draft, draft.word(0), clause, comma)
    ):
        return None
    first, main = _subject_first(draft, clause, range(1, comma)), range(comma + 1, draft.size)
    # In "although he lost, Omar smiled" the pronoun would come to stand before its name.
    looks_ahead = (
        draft.word(1) in lexicon.THIRD_PERSON and draft.upos(draft.subject(draft.root) or 0) != "PRON"
    )
    if draft.extent(clause).stop > comma or draft.upos(main.start) == "CCONJ":
        return None
    if not first or looks_ahead or draft.words(main[:6]) & {link.split()[0], "however"} - {"at"}:
        return None
    if draft.lang == "nl" and not draft.is_finite(main.start):
        return None
    return Split(
        "adverbials", draft.rebuilt(first, clause), draft.rebuilt([*draft.add_words(link), *main], draft.root)
    )


def _trailing(draft: Draft, cut: int) -> Split | None:
    at, root = cut + (draft.word(cut) == ","), draft.root
    word, body, clause = draft.word(at), range(at + 1, draft.size), _only_clause(draft, range(at, draft.size))
    link = _TRAILING[draft.lang].get(word)
    is_kept = word in _KEPT and draft.lang == "en" and not (link and at > cut)
    if clause is None or draft.head(at) != clause or not _holds(draft, word, clause, cut):
        return None
    if not (is_kept or (link and (at > cut or word in ("where", "although", "whereas")))) or draft.quote(
        at
    ) != draft.quote(root):
        return None
    if draft.word(body.start) in ("that", "as", ",", "too", "much", "far") or draft.dependents(root, "ccomp"):
        return None
    if word not in _CONCEDING and not ends_main_clause(draft, cut):
        return None
    first = draft.rebuilt(range(cut), root)
    if is_kept:
        if (
            draft.lemma(cut - 1) == "be"
            or draft.head(clause) != root
            or (word in _TIME and draft.dependents(root, "cop"))
        ):
            return None
        this = draft.add("this", "PRON", "DT", "nsubj")
        verb = draft.add(*(("was", "AUX", "VBD") if draft.is_past(root) else ("is", "AUX", "VBZ")))
        return Split(
            "adverbials", first, draft.rebuilt([this, verb, at, *body], verb, {clause: (verb, "csubj")})
        )
    assert link
    near = nouns_ending_at(draft, cut)[:1] if at > cut else []
    is_place = draft.upos(cut - 1) == "PROPN" or any(
        draft.lemma(each) in lexicon.PLACES or draft.words(draft.children[each]) & _LOCATING for each in near
    )
    if word in ("where", "waar") and not is_place:
        return None
    if link.split()[0] in draft.words(body[:6]) or (word == "waar" and "er" in draft.words(body[:3])):
        return None
    order: list[int] | None = list(body)
    if draft.lang == "nl" and word != "want":
        order = (
            _subject_first(draft, clause, body) if link == "want" else verb_first(draft, clause, list(body))
        )
    opening = [at] if link == word else draft.add_words(link)
    return Split("adverbials", first, draft.rebuilt([*opening, *order], clause)) if order else None
