"""Defining, changing and removing layers, and renaming their labels. Each is one command."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from annotator.core.definitions import SHAPES, combined, infer_layer, require_sound, with_labels_of
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.relabelling import renamed
from annotator.core.schema import Group, Layer, builtin_layers, is_reserved
from annotator.core.wording import counted
from annotator.store.history import Change, Command
from annotator.store.project import Project, definition_change

Renames = tuple[Mapping[str, str], Mapping[str, str]]
"""The new name for each old one: of labels, and of those of relations. Several may get the same."""


def arriving_definitions(project: Project, documents: Sequence[Document]) -> Iterator[Change]:
    """What an import adds to the project's layers: those that it lacks, and the labels that those lack."""
    present = project.layers()
    for name in dict.fromkeys(name for each in documents for name in (*each.definitions, *each.layers)):
        given = [each.definitions[name] for each in documents if name in each.definitions]
        if is_reserved(name):
            # Categories come along only if the project has none of its own, and no work in the others.
            is_free = given and given[0].shape == "opinion" and name not in project.definitions()
            if is_free and name in present and not has_work(project, name):
                yield definition_change(name, given[0])
            continue
        items = [item for each in documents for item in each.layers.get(name, ())]
        if not (given or items or name in present or any(each.reviewed.get(name) for each in documents)):
            continue
        layer = present.get(name) or (given[0] if given else infer_layer(name, items))
        for other in {id(each): each for each in given if each != layer}.values():
            layer = combined(_alike(layer, other), other)
        if items:
            found = infer_layer(name, items)
            layer = with_labels_of(combined(_alike(layer, found), replace(found, groups=(), links=())), items)
        yield definition_change(name, layer)


def _alike(layer: Layer, other: Layer) -> Layer:
    shapes = {layer.shape, other.shape}
    if len(shapes) > 1 and ("chain" in shapes or "span" not in shapes):
        raise AnnotatorError(
            f"“{layer.name}” is a {SHAPES[layer.shape]} layer, but the files also hold a "
            f"{SHAPES[other.shape]} layer of that name. Nothing was imported. "
            "Rename it in the files, or use another project."
        )
    return layer


def has_work(project: Project, layer: str) -> bool:
    query = "SELECT 1 FROM records WHERE kind = 'item' AND layer = ? AND body IS NOT NULL LIMIT 1"
    return bool(project.db.value(query, layer))


def label_counts(project: Project, layer: Layer) -> tuple[Counter[str], Counter[str]]:
    """How often everyone has given each label, and each label of relations, also in removed documents."""
    counts = Counter[str](), Counter[str]()
    for label, parent, target, count in project.db.query(
        """SELECT json_extract(body, '$.label') AS label, json_extract(body, '$.parent') IS NOT NULL,
        json_extract(body, '$.target') IS NOT NULL, count(*) FROM records WHERE kind = 'item' AND layer = ?
        AND label IS NOT NULL AND json_extract(body, '$.status') IS NULL
        AND annotator = coalesce(?, annotator) GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1""",
        *(layer.name, project.only),
    ):
        kind = Item(id="", parent="parent" * parent, target="target" * target)
        if layer.is_labelled(kind):
            counts[layer.is_relation(kind)][label] += count
    return counts


def _remembering(
    groups: tuple[Group, ...], before: tuple[Group, ...], names: Mapping[str, str]
) -> tuple[Group, ...]:
    """Each label with the names that led to it."""
    formerly: dict[str, list[str]] = {}
    earlier = {label.name: label.formerly for group in before for label in group.labels}
    for old in dict.fromkeys((*earlier, *names)):
        formerly.setdefault(names.get(old, old), []).extend((*earlier.get(old, ()), old))
    taken = {old for olds in formerly.values() for old in olds}
    return tuple(
        replace(
            group,
            labels=tuple(
                replace(
                    label,
                    formerly=tuple(
                        old
                        for old in dict.fromkeys(
                            (
                                *formerly.get(label.name, ()),
                                *(each for each in label.formerly if each not in taken),
                            )
                        )
                        if old != label.name
                    ),
                )
                for label in group.labels
            ),
        )
        for group in groups
    )


def renaming_changes(project: Project, layer: Layer, renames: Renames) -> Iterator[Change]:
    """Everyone's items that have one of these labels, under its new name."""
    olds = sorted({*renames[0], *renames[1]})
    # Found by text first, since most items have another label and need not be decoded.
    spelt = [
        project.db.value("SELECT json_quote(?)", old) for old in olds if len(olds) < 50 and old.isprintable()
    ]
    mentions = " OR ".join(["instr(body, ?)"] * len(spelt)) if len(spelt) == len(olds) else "body IS NOT NULL"
    query = f"""SELECT id, document, annotator, position, revision, exported, body FROM records
    WHERE kind = 'item' AND layer = ? AND ({mentions})"""
    rows = project.db.query(query, layer.name, *spelt[: mentions.count("?")]) if olds else ()
    for record, uid, owner, position, revision, exported, body in rows:
        item = project.decode(body, Item)
        if layer.is_labelled(item):
            changed = renamed(item, renames[layer.is_relation(item)])
            yield Change(record, "item", uid, changed, layer.name, position, revision, None, owner, exported)


def _title(layer: Layer, before: Layer | None, renames: Renames) -> str:
    pairs = [(old, new, of_links) for of_links in (False, True) for old, new in renames[of_links].items()]
    if before and len(pairs) == 1:
        ((old, new, of_links),) = pairs
        is_merge = new in (before.link_labels if of_links else before.labels)
        return f"Merge “{old}” into “{new}”" if is_merge else f"Rename “{old}” to “{new}”"
    if pairs:
        return f"Rename {counted(len(pairs), 'label')}"
    return f"{'Change' if before else 'Define'} the layer “{layer.title}”"


def save_layer(project: Project, layer: Layer, annotator: str, renames: Renames = ({}, {})) -> Layer:
    """Add or change a definition, and with it everyone's items of the labels that it renames."""
    if project.assignment():
        raise AnnotatorError(
            f"{project.path} is a hand-out, whose layers are the coordinator's. Ask them for the change."
        )
    with project.db.transaction():
        before = project.layers().get(layer.name)
        if layer.name not in builtin_layers() or layer.shape != "opinion":
            require_sound(layer)
        is_reshaped = (
            before and before.shape != layer.shape and (before.shape, layer.shape) != ("span", "link")
        )
        if before and is_reshaped and has_work(project, layer.name):
            raise AnnotatorError(
                f"“{before.title}” holds work as a {SHAPES[before.shape]} layer, so its shape "
                "stays. Define another layer."
            )
        if before:
            layer = replace(
                layer,
                groups=_remembering(layer.groups, before.groups, renames[0]),
                links=_remembering(layer.links, before.links, renames[1]),
            )
        if is_reshaped:
            _drop_what_was_learnt(project, layer.name)
        changes = chain([definition_change(layer.name, layer)], renaming_changes(project, layer, renames))
        project.history.commit(annotator, Command(_title(layer, before, renames)), changes)
    return layer


def _drop_what_was_learnt(project: Project, layer: str) -> None:
    project.db.query("DELETE FROM suggestions WHERE layer = ?", layer)
    project.db.query("UPDATE models SET active = 0 WHERE layer = ?", layer)


def remove_layer(project: Project, name: str, annotator: str) -> None:
    """With everyone's work on it. Undo brings that back; its model must then be chosen again."""
    layer = project.layer(name)
    if layer.name in builtin_layers() or project.assignment():
        whose = "a built-in layer" if layer.name in builtin_layers() else "the coordinator's"
        raise AnnotatorError(f"“{layer.title}” is {whose}, and cannot be removed. Hide it instead.")
    with project.db.transaction():
        work = [
            Change(record, kind, uid, None, layer.name, position, revision, None, owner)
            for record, kind, uid, position, revision, owner in project.db.query(
                """SELECT id, kind, document, position, revision, annotator FROM records
                WHERE kind IN ('item', 'review') AND layer = ? AND body IS NOT NULL""",
                layer.name,
            )
        ]
        command = Command(f"Remove the layer “{layer.title}”")
        project.history.commit(annotator, command, [definition_change(layer.name, None), *work])
        _drop_what_was_learnt(project, layer.name)
