"""Measuring agreement in a project."""

from annotator.analysis.agreement import measure_agreement as measure_agreement
from annotator.core.progress import Progress
from annotator.jobs.messages import Compare
from annotator.store.project import Project


def compare(project: Project, request: Compare, progress: Progress) -> object:
    return measure_agreement(project, request.layer, request.annotators, progress)
