"""Names that stand where a person's would, and belong to no person."""

GOLD = "(gold)"
"""The owner of what adjudication has settled."""
STARTER_MODEL = "(starter model)"
PROJECT_MODEL = "(project model)"
MODELS = (STARTER_MODEL, PROJECT_MODEL)
"""They can be compared with people, and own nothing in a project."""
