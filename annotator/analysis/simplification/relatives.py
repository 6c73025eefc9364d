"""Relative clauses: the noun goes back into the place of the pronoun, in a sentence of its own."""

from annotator.analysis.simplification import relatives_dutch, relatives_english
from annotator.analysis.simplification.attachment import (
    in_order,
    is_clear_cut,
    is_introduced,
    is_specific,
    likelier_noun,
    nouns_ending_at,
    remainder,
    rivals,
)
from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.nouns import determiners, is_name, is_person, is_plural, is_predicate
from annotator.analysis.simplification.relative_clause import Relative, find_relative, is_pronoun
from annotator.analysis.simplification.scope import is_statement


def split_relative(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    found = find_relative(draft, trigger)
    if found and found.noun_start is None:
        found = _with_likelier_noun(draft, found)
    if not found or not (found.is_certain or _is_detachable(draft, found)):
        return None
    made = (relatives_english if draft.lang == "en" else relatives_dutch).reword(draft, found, schemes)
    rest = remainder(draft, found.cut, found.body.stop, found.noun)
    if not made or not rest:
        return None
    place = draft.tokens[found.pronoun]
    split = Split(
        made.rule, rest, draft.rebuilt(made.order, found.clause, {made.phrase.head: (place.head, place.rel)})
    )
    aside = range(found.cut, found.body.stop)
    return (
        in_order(split, draft, found.noun, made.phrase, aside, schemes) if made.rule == "subject" else split
    )


def _with_likelier_noun(draft: Draft, found: Relative) -> Relative:
    """In "a member of the Labour Party who…" the parser takes the nearer noun, which is no person."""
    noun, root = found.noun, draft.root
    if draft.word(found.pronoun) in ("which", "that") and not (found.has_comma or is_person(draft, root)):
        return found._replace(noun=likelier_noun(draft, noun, found.cut))
    if draft.word(found.pronoun) != "who" or is_person(draft, noun) or draft.xpos(noun) == "NNS":
        return found
    is_thing = (
        not is_name(draft, noun)
        or determiners(draft, noun)
        or draft.words(draft.dependents(noun, "case")) & {"in", "from", "at"}
    )
    is_reached = (
        root in nouns_ending_at(draft, found.cut) and is_predicate(draft, root) and is_person(draft, root)
    )
    return found._replace(noun=root) if is_thing and is_reached else found


def _is_detachable(draft: Draft, found: Relative) -> bool:
    sisters = draft.dependents(found.clause, "conj")
    if any(draft.upos(each) in NOMINAL and draft.finite(each) is None for each in sisters):
        return False
    if not is_statement(draft) or any(
        is_pronoun(draft, word) for each in sisters for word in draft.extent(each)[:3]
    ):
        return False
    if not is_clear_cut(draft, found.body) or draft.quote(found.pronoun) not in (
        None,
        draft.quote(found.cut - 1),
    ):
        return False
    if found.has_comma:
        return draft.word(found.pronoun) != "that" or is_introduced(
            draft, found.noun, range(found.cut, found.body.stop)
        )
    if any(draft.subject(each) is not None for each in sisters):
        return False
    return is_introduced(draft, found.noun, found.body) or _is_known_person(draft, found)


def _is_known_person(draft: Draft, found: Relative) -> bool:
    """As in "we met the pilot who landed the plane", or a name that only lacks its comma."""
    noun = found.noun
    if found.body.stop < draft.size or rivals(draft, noun, found.cut) or is_plural(draft, noun):
        return False
    if is_name(draft, noun) and (draft.word(found.pronoun) == "which" or not determiners(draft, noun)):
        return draft.word(found.pronoun) in ("who", "which")
    is_met = draft.rel(noun) in ("obj", "obl") and draft.is_past(draft.root)
    return draft.word(found.pronoun) == "who" and is_met and is_specific(draft, noun)
