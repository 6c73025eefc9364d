"""A closing ", with the rest following later", which has its own subject."""

from annotator.analysis.simplification.draft import NOMINAL, Draft, Split, Trigger
from annotator.analysis.simplification.nouns import is_indefinite, is_plural
from annotator.analysis.simplification.scope import ends_main_clause, has_modal
from annotator.analysis.simplification.verbs import copula, english_finite


def split_absolute(draft: Draft, trigger: Trigger, schemes: frozenset[str]) -> Split | None:
    cut, root, top = trigger.first, draft.root, draft.opened_at(trigger.first + 1)
    if draft.word(cut) != "," or draft.word(cut + 1) != "with" or top is None:
        return None
    if draft.extent(top).stop < draft.size or not ends_main_clause(draft, cut) or has_modal(draft, root):
        return None
    # The parser makes either the verb the head, or the noun.
    word, subject = top, draft.dependent(top, "nsubj")
    if subject is None and not is_indefinite(draft, top):
        word, subject = next(reversed(draft.dependents(top, "acl")), top), top
    verb = draft.verbs(word)[0]
    if subject is None or draft.upos(subject) not in (*NOMINAL, "NUM") or word == subject or verb < subject:
        return None
    if (
        draft.dependents(word, "conj")
        or draft.extent(word).stop < draft.size
        or any(draft.word(each) == "," or draft.xpos(each) == "VBG" for each in range(cut + 1, verb))
        or draft.upos(subject - 1) == "CCONJ"
    ):
        return None
    is_past, is_many = draft.is_past(root), is_plural(draft, subject)
    if draft.xpos(verb) == "VBN" and top == word and verb + 1 < draft.size:
        finite = [copula(draft, is_past, is_many, word, "aux:pass"), verb]
    elif draft.xpos(verb) == "VBG" and (form := english_finite(draft, verb, is_past, is_many)):
        finite = [form]
    else:
        return None
    if (draft.upos(subject) == "NUM" and not is_past) or draft.word(verb) == "including":
        return None
    order = [*range(cut + 2, verb), *finite, *range(verb + 1, draft.size)]
    second = draft.rebuilt(order, word, {subject: (word, "nsubj")})
    return Split("participles", draft.rebuilt(range(cut), root), second)
