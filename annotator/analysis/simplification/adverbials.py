"""Clauses of contrast, cause and place, whose conjunction becomes an adverb."""

from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.scope import conditions, exists, has_modal, is_negated
from annotator.analysis.simplification.verbs import verb_first

_TRAILING = {
    "en": {
        "although": "however ,",
        "though": "however ,",
        "whereas": "by contrast ,",
        "while": "meanwhile ,",
        "because": "this is because",
        "where": "there ,",
        "so": "so",
    },
    "nl": {
        "hoewel": "wel",
        "alhoewel": "wel",
        "omdat": "want",
        "waar": "daar",
        "zodat": "daardoor",
        "want": "want",
    },
}
_FRONTED = {
    "en": {"although": "however ,", "though": "however ,", "whereas": "by contrast ,"},
    "nl": {"hoewel": "toch", "alhoewel": "toch", "ofschoon": "toch"},
}


def split_adverbial(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    if draft.word(trigger.first) != "," or not draft.is_clause(draft.root) or trigger.first + 3 > draft.size:
        return None
    return _fronted(draft, trigger.first) if trigger.first < draft.root else _trailing(draft, trigger.first)


def _only_clause(draft: Draft, stretch: range) -> int | None:
    tops = draft.tops(stretch)
    return tops[0] if len(tops) == 1 and draft.is_clause(tops[0]) else None


def _subject_first(draft: Draft, clause: int, body: range) -> list[int] | None:
    """The clause as a main clause that begins with its subject."""
    if draft.lang == "en":
        return list(body)
    subject = draft.subject(clause)
    whole = draft.extent(subject) if subject is not None else range(0)
    rest = (
        verb_first(draft, clause, list(range(whole.stop, body.stop))) if whole.start == body.start else None
    )
    return [*whole, *rest] if rest else None


def _fronted(draft: Draft, comma: int) -> Split | None:
    link, clause = _FRONTED[draft.lang].get(draft.word(0)), _only_clause(draft, range(comma))
    if not link or clause is None or draft.head(clause) != draft.root:
        return None
    first = _subject_first(draft, clause, range(1, comma))
    main = range(comma + 1, draft.size)
    # In "although he lost, Omar smiled" the pronoun would come to stand before its name.
    subjects = [draft.subject(each) or 0 for each in (clause, draft.root)]
    looks_ahead = draft.upos(subjects[0]) == "PRON" != draft.upos(subjects[1]) and draft.word(
        subjects[0]
    ) not in ("there", "er", "i", "we", "ik")
    if (
        not first
        or looks_ahead
        or (draft.lang == "nl" and (not draft.is_finite(main.start) or "toch" in draft.words(main)))
    ):
        return None
    return Split(
        "adverbials", draft.rebuilt(first, clause), draft.rebuilt([*draft.add_words(link), *main], draft.root)
    )


def _trailing(draft: Draft, comma: int) -> Split | None:
    word, body, root = draft.word(comma + 1), range(comma + 2, draft.size), draft.root
    link, clause = _TRAILING[draft.lang].get(word), _only_clause(draft, range(comma + 1, draft.size))
    if (
        not link
        or clause is None
        or conditions(draft, root)
        or draft.word(body.start) in ("that", "as", ",", "too", "much", "far")
    ):
        return None
    if (
        draft.head(comma + 1) != clause
        or draft.dependents(root, "ccomp")
        or draft.quote(comma + 1) != draft.quote(root)
    ):
        return None
    if word in ("because", "omdat", "zodat", "while") and (is_negated(draft, root) or has_modal(draft, root)):
        return None
    if word in ("where", "waar") and (not exists(draft, root) or draft.words(body[:3]) & {"there", "er"}):
        return None
    if (word == "zodat" and has_modal(draft, clause)) or (word == "while" and not draft.is_past(clause)):
        return None
    order: list[int] | None = list(body)
    if draft.lang == "nl" and word != "want":
        order = (
            _subject_first(draft, clause, body) if link == "want" else verb_first(draft, clause, list(body))
        )
    if not order:
        return None
    if word == "because" and draft.is_past(root):
        link = "this was because"
    opening = [comma + 1] if link == word else draft.add_words(link)
    return Split("adverbials", draft.rebuilt(range(comma), root), draft.rebuilt([*opening, *order], clause))
