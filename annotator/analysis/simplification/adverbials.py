"""Clauses of contrast, cause, time and place, whose conjunction gives way to an adverb."""

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.attachment import nouns_ending_at
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.links import CONCEDING, FRONTED, KEPT, TIME, TRAILING
from annotator.analysis.simplification.nouns import is_dated
from annotator.analysis.simplification.reference import pronoun
from annotator.analysis.simplification.scope import (
    clause_of,
    conditions,
    ends_main_clause,
    has_modal,
    is_focused,
    is_negated,
    is_statement,
)
from annotator.analysis.simplification.verbs import verb_first

_LOCATING = lexicon.words("in at into op te naar")
_CHANGES = lexicon.words("grow increase expand spread develop decline rise approach progress continue move")
_STATES = lexicon.words("have be want need lack require contain feel believe fear")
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
    if conjunction in CONCEDING:
        return conjunction != "so" or not has_modal(draft, clause) or has_modal(draft, root)
    if conjunction in ("where", "waar") and draft.word(cut) == ",":
        return not is_negated(draft, root) and not draft.dependents(root, "case")
    if conjunction in TIME and not (draft.is_past(root) and draft.is_past(clause)):
        return False
    # "An hour after" needs its clause.
    is_measured = cut > root and draft.word(cut) != "," and draft.lemma(cut - 1) in lexicon.TIMES
    if (conjunction in ("when", "toen") and cut < root and _is_state(draft, clause)) or (
        conjunction in TIME and is_measured
    ):
        return False
    is_short = min(cut, draft.size - cut - 1) < _SHORTEST and conjunction not in ("where", "waar")
    is_tied = cut > root and draft.word(cut) != "," and is_focused(draft, cut)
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
    if whole and whole[-1] != subject and draft.lemma(whole[-1]) in lexicon.TIMES:
        return None
    return [*whole, *rest] if rest and draft.upos(whole.stop) not in ("PUNCT", "CCONJ") else None


def _fronted(draft: Draft, comma: int) -> Split | None:
    at = int(draft.word(0) == "even" and draft.word(1) == "though")
    link, clause = FRONTED[draft.lang].get(draft.word(at)), _only_clause(draft, range(comma))
    if (
        not link
        or clause is None
        or draft.head(clause) != draft.root
        or not _holds(draft, draft.word(at), clause, comma)
    ):
        return None
    if draft.word(0) == "as" and draft.lemma(clause) in _CHANGES and draft.is_past(clause):
        link = FRONTED["en"]["while"]
    elif draft.word(0) in ("as", "since") and not _gives_reason(draft, clause):
        return None
    first, main = _subject_first(draft, clause, range(at + 1, comma)), range(comma + 1, draft.size)
    # In "although he lost, Omar smiled" the pronoun would come to stand before its name.
    looks_ahead = (
        draft.word(at + 1) in lexicon.THIRD_PERSON and draft.upos(draft.subject(draft.root) or 0) != "PRON"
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


def _gives_reason(draft: Draft, clause: int) -> bool:
    """Whether "as" or "since" means "because": it opens a state, and no comparison or source."""
    subject, root = draft.subject(clause), draft.root
    is_state = (
        draft.dependents(clause, "cop", "expl")
        or draft.lemma(clause) in _STATES
        or has_modal(draft, clause)
        or is_negated(draft, clause)
        or "had" in draft.words(draft.dependents(clause, "aux"))
    )
    is_perfect = draft.words(draft.dependents(root, "aux")) & {"has", "have", "had", "'ve", "’ve"}
    is_compared = draft.words(range(draft.extent(clause).start)) & {
        "as",
        "such",
        "same",
        "so",
        "just",
        "ever",
    }
    is_in_order = subject is not None and subject < draft.verbs(clause)[0] and len(draft.extent(clause)) > 5
    is_source = draft.lemma(clause) in lexicon.REPORTING["en"] or draft.dependents(clause, "case")
    return (
        bool(is_state)
        and is_in_order
        and draft.is_past(clause) == draft.is_past(root)
        and not (is_perfect or is_compared or is_source)
    )


def _trailing(draft: Draft, cut: int) -> Split | None:
    at, root = cut + (draft.word(cut) == ","), draft.root
    if draft.word(at) == "even" and draft.word(at + 1) == "though":
        at += 1
    elif draft.word(at) == "though" and draft.word(cut - 1) == "even":
        cut -= 1
    word, clause = draft.word(at), _only_clause(draft, range(at, draft.size))
    if clause is None or draft.head(at) != clause or not _holds(draft, word, clause, cut):
        return None
    if draft.word(at - 1) == "as" or draft.quote(at) != draft.quote(root) or draft.dependents(root, "ccomp"):
        return None
    if draft.word(at + 1) in (
        "that",
        "as",
        ",",
        "too",
        "much",
        "far",
        "if",
        "though",
        "well",
        "long",
        "soon",
    ):
        return None
    is_aside = word == "where" and at > cut and clause_of(draft, cut - 1) == root
    if not (word in CONCEDING or is_aside or ends_main_clause(draft, cut)):
        return None
    is_linked = word in TRAILING[draft.lang] and (at > cut or word in ("where", "although", "whereas"))
    is_linked |= word == "while" and _is_beside(draft, cut, clause)
    second = (_linked if is_linked else _kept)(draft, cut, at, clause)
    return Split("adverbials", draft.rebuilt(range(cut), root), second) if second else None


def _is_beside(draft: Draft, cut: int, clause: int) -> bool:
    """Whether "while" sets two full statements side by side, rather than dating one by the other."""
    subject = draft.subject(clause)
    is_own = subject is not None and draft.upos(subject) in NOMINAL and draft.xpos(clause) != "VBG"
    return is_own and draft.head(clause) == draft.root and draft.is_past(clause) == draft.is_past(draft.root)


def _kept(draft: Draft, cut: int, at: int, clause: int) -> Draft | None:
    """As in "This was because …"."""
    word, root, is_past = draft.word(at), draft.root, draft.is_past(draft.root)
    if word not in KEPT[draft.lang] or draft.lemma(cut - 1) in ("be", "zijn"):
        return None
    follows_date = word == "when" and at > cut and is_dated(draft, cut - 1)
    if not follows_date and (draft.head(clause) != root or (word in TIME and draft.dependents(root, "cop"))):
        return None
    if draft.words(range(cut)) & lexicon.NEGATIONS[draft.lang]:
        return None
    if draft.upos(cut - 1) in ("ADV", "CCONJ", "SCONJ", "ADP") and at == cut:
        return None  # "Shortly after" and "largely because" belong together.
    if word in ("as", "since"):
        if not _gives_reason(draft, clause):
            return None
        conjunction = draft.add("because", "SCONJ", "IN", "mark", clause)
    else:
        conjunction = at
    this = pronoun(draft, "this" if draft.lang == "en" else "dat").head
    tags = ("VBZ", "VBD") if draft.lang == "en" else ("WW|pv|tgw|ev", "WW|pv|verl|ev")
    verb = draft.add(KEPT[draft.lang][word][is_past], "AUX", tags[is_past])
    order = [this, verb, conjunction, *range(at + 1, draft.size)]
    return draft.rebuilt(order, verb, {this: (verb, "nsubj"), clause: (verb, "csubj")})


def _linked(draft: Draft, cut: int, at: int, clause: int) -> Draft | None:
    """As in "However, …"."""
    word, body = draft.word(at), range(at + 1, draft.size)
    link = TRAILING[draft.lang][word]
    is_narrated = word == "where" and at > cut and draft.is_past(draft.root)
    if word in ("where", "waar") and not (is_narrated or _follows_place(draft, cut, at)):
        return None
    if link.split()[0] in draft.words(body[:6]) or (
        word == "waar" and ("er" in draft.words(body[:3]) or len(body) < 4)
    ):
        return None
    if word == "when" and (_is_state(draft, clause) or is_dated(draft, cut - 1)):
        return _kept(draft, cut, at, clause)
    order: list[int] | None = list(body)
    if draft.lang == "nl" and word != "want":
        order = (
            _subject_first(draft, clause, body) if link == "want" else verb_first(draft, clause, list(body))
        )
    opening = [at] if link == word else draft.add_words(link)
    return draft.rebuilt([*opening, *order], clause) if order else None


def _follows_place(draft: Draft, cut: int, at: int) -> bool:
    near = nouns_ending_at(draft, cut)[:1] if at > cut else []
    return draft.upos(cut - 1) == "PROPN" or any(
        draft.lemma(each) in lexicon.PLACES or draft.words(draft.children[each]) & _LOCATING for each in near
    )


def _is_state(draft: Draft, clause: int) -> bool:
    """ "When she was young" gives no moment."""
    return bool(draft.dependents(clause, "cop")) or draft.lemma(clause) in ("have", "be", "zijn", "hebben")
