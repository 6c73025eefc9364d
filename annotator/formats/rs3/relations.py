"""The relations of GUM, the RST Discourse Treebank and Mann and Thompson, as this project's classes."""

import re

from annotator.core.discourse import RELATIONS

LAYER, ABOVE = "discourse", "discourse-above"
"""The second has the same labels, on spans of whole sentences. Only rs3 files bring it, and get it back."""
RELNAME = "relname"
"""Among an item's values, what the file called its relation."""

_MEMBERS = {
    "background": "context circumstance",
    "cause": "causal result consequence volitional nonvolitional non-volitional",
    "comparison": "analogy preference proportion",
    "condition": "contingency hypothetical otherwise unless unconditional",
    "contrast": "adversative antithesis concession",
    "elaboration": "e-elaboration definition example purpose-attribute",
    "enablement": "purpose",
    "evaluation": "comment conclusion interpretation",
    "explanation": "evidence justify motivation reason",
    "joint": "conjunction disjunction list",
    "manner-means": "mode manner means",
    "same-unit": "sameunit",
    "temporal": "sequence inverted-sequence joint-sequence",
    "other": "organization textualorganization preparation restatement summary topic question solutionhood "
    "problem rhetorical statement",
}
_CLASSES = {name: name for name in RELATIONS} | {
    member: name for name, members in _MEMBERS.items() for member in members.split()
}


def relation_class(name: str) -> str:
    """By the longest beginning that is known. A name that has none is kept."""
    parts = re.split("[-_ ]+", name.strip().lower())
    beginnings = ("-".join(parts[:size]) for size in range(len(parts), 0, -1))
    return next((_CLASSES[each] for each in beginnings if each in _CLASSES), name.strip())
