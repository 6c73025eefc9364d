"""Keeping what the models think from someone who works blind."""

from annotator.core.errors import AnnotatorError
from annotator.store.project import Project


def refuse_if_blind(project: Project, annotator: str) -> None:
    """A blind hand-out is blind whoever asks."""
    if (terms := project.assignment()) and terms.is_blind:
        annotator = terms.person
    if project.is_blind(annotator):
        raise AnnotatorError(f"{annotator} works blind, so what the models think stays hidden.")
