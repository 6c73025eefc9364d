"""English lists that give examples of a noun or spell it out."""

from annotator.analysis.simplification.attachment import nouns_ending_at
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.nouns import core, has_plural_form
from annotator.analysis.simplification.reference import pronoun
from annotator.analysis.simplification.scope import ends_main_clause, exists, is_statement
from annotator.analysis.simplification.verbs import copula

_SHORTEST_REST = 4


def split_examples(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    """ ", including …" or ", such as …", at the end or after the subject."""
    cut, at = trigger.first, trigger.last + 1
    size = 1 if draft.word(at) == "including" else 2 * (draft.words((at, at + 1)) == {"such", "as"})
    word = draft.opened_at(at)
    if not size or word is None:
        return None
    stop = draft.extent(word).stop
    if not (ends_main_clause(draft, cut) if stop == draft.size else _is_about_subject(draft, cut, stop)):
        return None
    examples, wholes = range(at + size, stop), nouns_ending_at(draft, cut)
    if len(examples) < 3 or any(map(draft.is_finite, examples)):
        return None
    if draft.upos(examples.start) in ("ADP", "SCONJ", "ADV", "PUNCT"):
        return None
    is_many = stop < draft.size or any(has_plural_form(draft, each) for each in wholes[:2])
    # Without a comma, "foods such as nuts" may say which foods, unless they are counted or described.
    is_bare = at == cut and not (
        wholes and len(core(draft, wholes[0])) > 1 and has_plural_form(draft, wholes[0])
    )
    if (size == 2 and not is_many) or is_bare or cut < _SHORTEST_REST:
        return None
    subject = pronoun(draft, "these" if is_many else "this")
    form, tag = (
        ("included", "VBD")
        if draft.is_past(draft.root)
        else ("include", "VBP")
        if is_many
        else ("includes", "VBZ")
    )
    verb = draft.respelt(at, form, tag) if size == 1 else draft.add(form, "VERB", tag)
    second = draft.rebuilt(
        [*subject.words, verb, *examples], verb, {subject.head: (verb, "nsubj"), word: (verb, "obj")}
    )
    rest = draft.rebuilt(draft.without(cut, stop + 1), draft.root)
    return Split("appositions", rest, second)


def _is_about_subject(draft: Draft, cut: int, stop: int) -> bool:
    """As in "Some towns, such as Leeds, have a market", where "these" will take up the towns."""
    root, subject = draft.root, draft.dependent(draft.root, "nsubj")
    if subject is None or nouns_ending_at(draft, cut)[-1:] != [subject] or not is_statement(draft):
        return False
    is_set_off = draft.word(cut) == draft.word(stop) == "," and draft.verbs(root)[0] == stop + 1
    has_rival = any(has_plural_form(draft, each) for each in range(stop, draft.size))
    return is_set_off and has_plural_form(draft, subject) and exists(draft, subject) and not has_rival


def split_listing(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    """As in "The club has two teams: Reds and Blues"."""
    cut, items = trigger.first, range(trigger.last + 1, draft.size)
    if (
        draft.lang != "en"
        or draft.word(cut) != ":"
        or cut < _SHORTEST_REST
        or not ends_main_clause(draft, cut)
    ):
        return None
    tops, wholes = draft.tops(items), nouns_ending_at(draft, cut)
    counted = [each for each in wholes if has_plural_form(draft, each) and draft.dependents(each, "nummod")]
    if not counted or not tops or draft.upos(tops[0]) not in NOMINAL or draft.is_clause(tops[0]):
        return None
    if "and" not in draft.words(items) or draft.upos(items.start) == "ADP" or not exists(draft, counted[0]):
        return None
    if any(draft.is_clause(each) and draft.rel(each) != "acl" for each in items):
        return None
    these, verb = pronoun(draft, "these").head, copula(draft, draft.is_past(draft.root), True, tops[0])
    second = draft.rebuilt([these, verb, *items], verb, {these: (verb, "nsubj"), tops[0]: (verb, "obj")})
    return Split("appositions", draft.rebuilt(range(cut), draft.root), second)
