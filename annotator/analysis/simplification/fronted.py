"""An opening participle or description, as in "Born in Hove, Mia moved to Leeds". The name goes first."""

from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.lexicon import TIMES
from annotator.analysis.simplification.links import FRONTED
from annotator.analysis.simplification.nouns import INDEFINITE, is_plural
from annotator.analysis.simplification.participles import as_clause, is_plain
from annotator.analysis.simplification.reference import Phrase, subject_again
from annotator.analysis.simplification.scope import exists, is_statement
from annotator.analysis.simplification.verbs import copula

_BEFORE_ACTIVE = ("after", "before", "despite", "upon")
_BEFORE_PASSIVE = ("although", "though")


def split_fronted(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    comma, root, opener = trigger.first, draft.root, draft.word(0)
    if draft.lang != "en" or draft.word(comma) != "," or not is_statement(draft):
        return None
    is_linked = opener in (_BEFORE_ACTIVE if draft.xpos(1) == "VBG" else _BEFORE_PASSIVE)
    extent = range(is_linked, comma)
    tops, subject = draft.tops(extent), draft.dependent(root, "nsubj")
    if len(tops) != 1 or subject is None or draft.head(tops[0]) not in (root, subject):
        return None
    whole = range(max(comma + 1, draft.extent(subject).start), draft.extent(subject).stop)
    if whole.start != comma + 1 or draft.words(whole) & {",", "his", "her", "their"}:
        return None
    again = subject_again(draft, root, schemes, 0)
    if not again or not exists(draft, subject) or min(again.words) < comma:
        return None
    first = _opening(draft, tops[0], extent, Phrase(list(whole), subject))
    link = FRONTED["en"][opener] if is_linked else ""
    if not first or (link and draft.words(range(comma, root)) & {"however", "still", "then", "also"}):
        return None
    order = [*draft.add_words(link), *again.words, *range(whole.stop, draft.size)]
    second = draft.rebuilt(order, root, {again.head: (root, "nsubj")})
    return Split("appositions" if draft.upos(tops[0]) == "NOUN" else "participles", first, second)


def _opening(draft: Draft, word: int, extent: range, phrase: Phrase) -> Draft | None:
    subject, is_past = phrase.head, draft.is_past(draft.root)
    is_named = draft.upos(subject) == "PROPN" or draft.word(subject) in ("he", "she", "they", "i", "we")
    attach = {subject: (word, "nsubj")}
    if draft.word(extent.start) in INDEFINITE["en"] and draft.upos(word) == "NOUN":
        is_one = is_named and not is_plural(draft, subject) and draft.word(subject) != "i"
        if (
            not is_one
            or draft.dependents(word, "acl:relcl")
            or draft.lemma(word) in TIMES
            or draft.upos(extent[-1]) == "ADV"
        ):
            return None
        return draft.rebuilt([*phrase.words, copula(draft, is_past, False, word), *extent], word, attach)
    if draft.word(extent.start) in ("having", "being") and draft.head(extent.start) == word:
        if not is_past or draft.dependents(word, "conj", "nsubj") or draft.word(subject) == "you":
            return None
        form = (
            "had" if draft.word(extent.start) == "having" else "were" if is_plural(draft, subject) else "was"
        )
        return draft.rebuilt(
            [*phrase.words, draft.respelt(extent.start, form, "VBD"), *extent[1:]], word, attach
        )
    if not is_plain(draft, word, extent):
        return None
    if draft.word(word) == "based" and draft.word(word + 1) not in ("in", "at"):
        return None
    if draft.xpos(word) == "VBG" and not (is_past and (is_named or extent.start)):
        return None
    return as_clause(draft, word, extent, phrase, subject)
