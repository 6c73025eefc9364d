"""Names that stand where a person's would, and belong to no person."""

from annotator.core.errors import AnnotatorError

GOLD = "(gold)"
"""The owner of what adjudication has settled."""
STARTER_MODEL = "(starter model)"
PROJECT_MODEL = "(project model)"
MODELS = (STARTER_MODEL, PROJECT_MODEL)
"""They can be compared with people, and own nothing in a project."""


def person_name(name: str) -> str:
    name = " ".join(name.split())
    if name.casefold() in (GOLD, *MODELS):
        raise AnnotatorError(f"“{name}” is a reserved name. Choose another.")
    return name
