"""Mending the mistakes that the parser often makes in English, which would hide a split from the rules."""

from msgspec.structs import replace

from annotator.analysis.simplification.attachment import nouns_ending_at
from annotator.analysis.simplification.draft import NOMINAL, Draft
from annotator.analysis.simplification.nouns import INDEFINITE, core, determiners, is_person, is_predicate
from annotator.analysis.simplification.verbs import may_be_past


def repaired(draft: Draft) -> Draft:
    return _with_ends_tucked_in(_with_main_verb(_with_main_clause(draft))) if draft.lang == "en" else draft


def _with_main_clause(draft: Draft) -> Draft:
    """In "In the final they beat Leeds" it takes the opening for the root and the rest for a relative."""
    root = draft.root
    clause = next(filter(draft.is_clause, draft.dependents(root, "acl:relcl")), None)
    if clause is None or draft.upos(0) != "ADP" or draft.finite(root) is not None:
        return draft
    if draft.xpos(draft.extent(clause).start).startswith(("W", "IN")):
        return draft
    later = {each: (clause, draft.tokens[each].rel) for each in draft.children[root] if each > clause}
    return draft.rebuilt(range(draft.size), clause, {**later, root: (clause, "obl")})


def _with_main_verb(draft: Draft) -> Draft:
    """A root that follows its subject and has no auxiliary is a finite verb, whatever its tag."""
    root, subject = draft.root, draft.dependent(draft.root, "nsubj")
    if subject is None or subject > root or draft.verbs(root) != [root] or draft.word(root - 1) == ",":
        return draft
    is_past = draft.xpos(root) in ("VBN", "JJ") and may_be_past(draft, root) and draft.word(root + 1) != "by"
    if not (is_past or draft.xpos(root) == "NNS") or draft.tokens[subject].rel != "nsubj":
        return draft
    tokens = draft.tokens[: draft.size]
    tokens[root] = replace(tokens[root], upos="VERB", xpos="VBD" if is_past else "VBZ")
    return Draft(tokens, draft.lang, draft.quotes)


def _is_second_description(draft: Draft, word: int) -> bool:
    """In "She is a member of Sinn and a poet" it joins the poet to the name."""
    head, root = draft.head(word), draft.root
    if draft.rel(word) != "conj" or draft.upos(word) != "NOUN" or draft.upos(head) != "PROPN":
        return False
    is_like = is_predicate(draft, root) and is_person(draft, root) and is_person(draft, word)
    is_one = draft.word(core(draft, word).start) in INDEFINITE["en"] and draft.dependents(head, "conj") == [
        word
    ]
    return is_like and is_one and root in nouns_ending_at(draft, draft.extent(word).start)


def _parallel(draft: Draft, word: int) -> int | None:
    """In "won a medal in the relay and a cup in the sprint" the articles show what goes with the cup."""
    head, root = draft.head(word), draft.root
    first = root if is_predicate(draft, root) else draft.dependent(root, "obj")
    if draft.rel(word) != "conj" or first is None or not first < head or draft.upos(word + 1) != "ADP":
        return None
    is_near = root in (head, *draft.ancestors(head)[:3]) and not any(
        draft.upos(each) == "VERB" or draft.word(each) in ("between", "both", ",")
        for each in range(first, word)
    )
    articles = [draft.words(determiners(draft, each)) for each in (first, word, head)]
    kinds = [{"a" if each == "an" else each for each in found} for found in articles]
    is_alike = kinds[0] == kinds[1] != kinds[2] and kinds[0] and kinds[2]
    return first if is_near and is_alike and draft.dependents(head, "conj") == [word] else None


def _with_ends_tucked_in(draft: Draft) -> Draft:
    """It hangs a bracket, a name or a relative from a word beyond the clause that they close."""
    attach = {}
    for word in range(draft.root + 2, draft.size):
        if _is_second_description(draft, word):
            attach[word] = draft.root, "conj"
        elif (first := _parallel(draft, word)) is not None:
            attach[word] = first, "conj"
        if draft.rel(word) not in ("appos", "dep", "parataxis", "advcl", "acl"):
            continue
        extent, head = draft.extent(word), draft.head(word)
        is_bracketed = draft.open_brackets(range(extent.start)) > 0
        is_relative = draft.word(extent.start) in ("which", "who") and draft.word(extent.start - 1) != ","
        is_name = draft.rel(word) == "appos" and draft.upos(word) in ("PROPN", "NUM")
        if not (is_bracketed or is_relative or is_name):
            continue
        last = next((each for each in reversed(range(extent.start)) if draft.upos(each) != "PUNCT"), 0)
        if head >= last or (is_bracketed and draft.open_brackets(range(head)) > 0):
            continue
        chain = [last, *draft.ancestors(last)]
        between = chain[: chain.index(head)] if head in chain else chain
        is_beyond = any(draft.upos(each) == "VERB" or draft.finite(each) is not None for each in between)
        if is_relative:
            is_beyond &= any(draft.rel(each) == "conj" for each in between)
        if is_beyond and word not in chain and (is_bracketed or draft.upos(last) in (*NOMINAL, "NUM")):
            host = draft.head(last) if draft.rel(last) == "flat" else last
            attach[word] = host, "acl:relcl" if is_relative else "appos"
    return draft.rebuilt(range(draft.size), draft.root, attach) if attach else draft
