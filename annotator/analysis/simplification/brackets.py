"""English brackets that give a birth, a lifetime, another name or a remark."""

import re

from annotator.analysis.simplification import lexicon
from annotator.analysis.simplification.draft import Draft, Split, Trigger
from annotator.analysis.simplification.nouns import is_name, is_person, is_plural
from annotator.analysis.simplification.reference import subject_again
from annotator.analysis.simplification.scope import is_statement
from annotator.analysis.simplification.verbs import copula

_NAMING = lexicon.words("known called spelled spelt abbreviated written referred named titled")
_DATE = r"(?:\d\d? [a-z]+ |[a-z]+ \d\d? (?:, )?)?\d{4}"
_LIFETIME = re.compile(f"{_DATE} [-–—]+ {_DATE}")


def split_brackets(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    opener, root = trigger.first, draft.root
    closer = next((each for each in range(opener, root) if draft.word(each) == ")"), opener)
    inside, owner = range(opener + 1, closer), draft.dependent(root, "nsubj")
    if draft.lang != "en" or draft.word(opener) != "(" or len(inside) < 2 or not is_statement(draft):
        return None
    if owner is None or owner > opener or draft.verbs(root)[0] != closer + 1:
        return None
    if draft.words(inside) & {";", ":", "(", "died"} or draft.dependents(owner, "conj", "nmod"):
        return None
    predicate = _predicate(draft, inside, owner)
    rest = draft.rebuilt(draft.without(opener, closer + 1), root)
    is_human = draft.word(inside.start) == "born" or draft.word(inside[-1]).isdigit()
    subject = subject_again(draft, root, schemes, opener, is_human=is_human) if predicate else None
    if not subject or draft.words(range(opener)) & {"(", ","}:
        return None
    words = [each for each in subject.words if not opener <= each <= closer]
    verb = predicate[0]
    return Split("brackets", rest, draft.rebuilt([*words, *predicate], verb, {subject.head: (verb, "nsubj")}))


def split_remark(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    """A whole clause in closing brackets."""
    opener, inside = trigger.first, range(trigger.first + 1, draft.size - 1)
    if draft.word(opener) != "(" or draft.word(inside.stop) != ")" or draft.words(inside) & {"(", ")"}:
        return None
    tops = draft.tops(inside)
    if len(tops) != 1 or len(inside) < 4 or draft.root > opener or not is_statement(draft):
        return None
    subject = draft.subject(tops[0])
    if subject is None or not draft.is_clause(tops[0]) or draft.extent(subject).start != inside.start:
        return None
    if draft.xpos(inside.start).startswith(("W", "VNW|betr")) or draft.lang != "en":
        return None
    return Split("brackets", draft.rebuilt(range(opener), draft.root), draft.rebuilt(inside, tops[0]))


def _predicate(draft: Draft, inside: range, owner: int) -> list[int]:
    first, root = inside.start, draft.root
    if draft.word(first) == "born":
        is_day = any(draft.word(each).isdigit() and len(draft.word(each)) < 3 for each in inside[1:3])
        is_dated = draft.word(first + 1).isdigit() or draft.lemma(first + 1) in lexicon.TIMES
        link = draft.add_words(("on" if is_day else "in") * is_dated, "ADP")
        return [copula(draft, True, False, root), first, *link, *inside[1:]]
    if draft.word(first + (draft.upos(first) == "ADV")) in _NAMING:
        is_past = draft.is_past(root) or draft.word(first) in ("formerly", "previously", "originally")
        return [copula(draft, is_past, is_plural(draft, owner), root), *inside]
    is_life = is_name(draft, owner) and draft.is_past(root) and draft.dependents(root, "cop")
    if is_life and is_person(draft, root) and _LIFETIME.fullmatch(" ".join(map(draft.word, inside))):
        dates = [draft.add("to", "ADP") if draft.word(each)[0] in "-–—" else each for each in inside]
        return [draft.add("lived", "VERB", "VBD"), draft.add("from", "ADP"), *dates]
    return []
