"""Defining a project's own layers and renaming labels, for programs, commands and the worker."""

from collections.abc import Mapping

from msgspec.structs import replace

from annotator.core.errors import AnnotatorError
from annotator.core.progress import Progress, silent
from annotator.core.schema import Group, Label, Layer
from annotator.jobs.intake import login_name
from annotator.store import defining
from annotator.store.project import Project


def define_layer(project: Project, layer: Layer, annotator: str = "") -> Layer:
    """Add a layer, or change the one of that name, as one step of `annotator`'s undo.

    A label that lists one of the present labels under `formerly` takes over its items. No other label that is
    in use may be left out.
    """
    return defining.define(project, layer, annotator or login_name())


def _renamed(groups: tuple[Group, ...], names: Mapping[str, str]) -> tuple[Group, ...]:
    """A label that is merged into another goes; one that gets a new name keeps its place, key and colour."""
    taken = {label.name for group in groups for label in group.labels if label.name not in names}
    result = []
    for group in groups:
        labels = []
        for label in group.labels:
            if label.name not in names or names[label.name] not in taken:
                labels.append(replace(label, name=names.get(label.name, label.name)))
                taken.add(labels[-1].name)
        result += [replace(group, labels=tuple(labels))] if labels else []
    unlisted = tuple(Label(name) for name in dict.fromkeys(names.values()) if name not in taken)
    return (*result, *([Group("", "grey", unlisted)] if unlisted else []))


def rename_labels(project: Project, layer: str, names: Mapping[str, str], annotator: str = "") -> int:
    """Give labels new names in everyone's work, as one step of undo, and return how many items changed.

    A name that the layer has already, or that several get, merges labels.
    """
    schema = project.layer(layer)
    defining.require_coordinator(project)
    counts = defining.label_counts(project, schema)
    known = [*schema.labels, *counts[0]], [*schema.link_labels, *counts[1]]
    if unknown := [old for old in names if old not in (*known[0], *known[1])]:
        listed = ", ".join(list(dict.fromkeys((*known[0], *known[1])))[:40]) or "none"
        raise AnnotatorError(
            f"{schema.name} has no label {unknown[0]!r}. Nothing was renamed. It has: {listed}."
        )
    if not all(new.strip() for new in names.values()):
        raise AnnotatorError("The new name is empty. Nothing was renamed. Give a name.")
    spans, links = (
        {old: new.strip() for old, new in names.items() if old in each and old != new} for each in known
    )
    if defining.is_changeable(schema):
        schema = replace(schema, groups=_renamed(schema.groups, spans), links=_renamed(schema.links, links))
    else:
        spans = {old: schema.canonical(new) for old, new in spans.items()}
    return defining.save_layer(project, schema, annotator or login_name(), (spans, links))[1]


def remove_layer(project: Project, layer: str, annotator: str = "", progress: Progress = silent) -> None:
    """With everyone's work on it, as one step of undo."""
    defining.remove_layer(project, layer, annotator or login_name(), progress)


def save(
    project: Project,
    layer: Layer,
    annotator: str,
    renames: tuple[dict[str, str], dict[str, str]],
    progress: Progress = silent,
) -> int:
    """For the window, when there is much to rename."""
    return defining.save_layer(project, layer, annotator, renames, progress)[1]
