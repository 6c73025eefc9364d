"""Mending a mistake that the parser often makes and that would hide the main clause from the rules."""

from annotator.analysis.simplification.draft import Draft


def repaired(draft: Draft) -> Draft:
    """In "In the final they beat Leeds" it takes the opening phrase for the root, and the rest for a relative."""
    root = draft.root
    clause = next(filter(draft.is_clause, draft.dependents(root, "acl:relcl")), None)
    if draft.lang != "en" or clause is None or draft.upos(0) != "ADP" or draft.finite(root) is not None:
        return draft
    if draft.xpos(draft.extent(clause).start).startswith(("W", "IN")):
        return draft
    later = {each: (clause, draft.tokens[each].rel) for each in draft.children[root] if each > clause}
    return draft.rebuilt(range(draft.size), clause, {**later, root: (clause, "obl")})
