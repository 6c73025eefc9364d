"""Defining, changing and removing layers, and renaming their labels. Each is one command."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from annotator.core.definitions import SHAPES, combined, infer_layer, require_sound, shape_of, with_labels_of
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.opinions import as_categories
from annotator.core.progress import Progress, silent
from annotator.core.relabelling import renamed
from annotator.core.schema import Group, Layer, builtin_layers, is_reserved
from annotator.core.wording import counted
from annotator.store.doubles import without_doubles
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.project import Project, definition_change

Renames = tuple[Mapping[str, str], Mapping[str, str]]
"""The new name for each old one: of labels, and of those of relations. Several may get the same."""
_MOST_SOUGHT = 30


def arriving_definitions(project: Project, documents: Sequence[Document]) -> Iterator[Change]:
    """What an import adds to the project's layers: those that it lacks, and the labels that those lack."""
    present = project.layers()
    for name in dict.fromkeys(name for each in documents for name in (*each.definitions, *each.layers)):
        given = [each.definitions[name] for each in documents if name in each.definitions]
        given = [each for each in given if each.name == name and (is_reserved(name) or each.shape in SHAPES)]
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
        if layer == infer_layer(name, []) and not has_work(project, name):  # So far it came without items.
            layer = given[0] if given else infer_layer(name, items)
        if layer.shape == "document":
            _require_wholes(layer, documents)
        for other in {id(each): each for each in given if each != layer}.values():
            layer = combined(_alike(layer, other), other)
        if items:
            found = replace(infer_layer(name, []), shape=shape_of(items))
            layer = with_labels_of(combined(_alike(layer, found), found), items)
        yield definition_change(name, layer)


def _require_wholes(layer: Layer, documents: Sequence[Document]) -> None:
    for document in documents:
        for item in document.layers.get(layer.name, ()):
            if item.fragments and (document.text[: item.start].strip() or document.text[item.end :].strip()):
                raise AnnotatorError(
                    f"“{layer.name}” labels whole documents, but {document.id!r} has a span of that layer at "
                    f"{item.start}. Nothing was imported. "
                    "Rename the layer in the files, or use another project."
                )


def require_shape(project: Project, made_on: Layer, source: object) -> None:
    """After a merge. Work on a layer of one shape cannot be shown on one of another."""
    now = project.layers().get(made_on.name)
    grown = made_on.shape == "span" and now and now.shape in ("link", "predicate")
    if now and now.shape != made_on.shape and not grown:
        raise AnnotatorError(
            f"{source} has work on “{made_on.name}” as a {SHAPES[made_on.shape]} layer, but another copy "
            f"has a {SHAPES[now.shape]} layer of that name. Nothing was merged. Give both the same shape, or "
            "export one, rename its layer in the file and import that."
        )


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


def count_work(project: Project, layer: str) -> int:
    query = "SELECT count(*) FROM records WHERE kind = 'item' AND layer = ? AND body IS NOT NULL"
    return int(project.db.value(query, layer))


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
    labels = [label for group in groups for label in group.labels]
    heirs = {old: label.name for label in labels for old in label.formerly}
    for label in (label for group in before for label in group.labels):
        heirs |= dict.fromkeys(label.formerly, names.get(label.name, label.name))
    formerly: dict[str, tuple[str, ...]] = {}
    for old, new in (heirs | dict(names)).items():
        formerly[new] = formerly.get(new, ()) + ((old,) if old != new else ())
    return tuple(
        replace(
            group, labels=tuple(replace(each, formerly=formerly.get(each.name, ())) for each in group.labels)
        )
        for group in groups
    )


def _renaming(project: Project, layer: Layer, renames: Renames) -> tuple[list[Change], int]:
    """Everyone's items that have or were offered one of these labels, and how many standing ones have one."""
    olds = [msgspec.json.encode(old).decode() for old in {*renames[0], *renames[1]}]
    # Found by their text first, since most items have another label and need not be decoded.
    sought = olds if len(olds) <= _MOST_SOUGHT else ['"']
    query = f"""SELECT id, document, annotator, position, revision, exported, body FROM records
    WHERE kind = 'item' AND layer = ? AND ({" OR ".join(["instr(body, ?)"] * len(sought)) or 0})"""
    changes, count = [], 0
    for record, uid, owner, position, revision, exported, body in project.db.query(
        query, layer.name, *sought
    ):
        item = project.decode(body, Item)
        if layer.is_labelled(item) and (changed := renamed(item, renames[layer.is_relation(item)])) != item:
            changes.append(
                Change(record, "item", uid, changed, layer.name, position, revision, None, owner, exported)
            )
            count += item.status == "accepted" and changed.label != item.label
    return without_doubles(project, layer.name, changes) if count else changes, count


def _reported(changes: list[Change], message: str, progress: Progress) -> Iterator[Change]:
    for number, change in enumerate(changes):
        if number % 1000 == 0:
            progress(message, number / len(changes))
        yield change


def follow_renames(project: Project, annotator: str, layers: Iterable[str]) -> None:
    """Work that comes back from another copy may have labels that were renamed meanwhile."""
    known = [layer for name in layers if (layer := project.layers().get(name)) and any(layer.renamed)]
    changes = [change for layer in known for change in _renaming(project, layer, layer.renamed)[0]]
    project.history.commit(annotator, Command("Rename labels in merged work"), changes)


def _title(layer: Layer, before: Layer | None, renames: Renames) -> str:
    pairs = [(old, new, of_links) for of_links in (False, True) for old, new in renames[of_links].items()]
    pairs = [each for each in pairs if before and each[0] not in before.renamed[each[2]]]
    if before and len(pairs) == 1:
        ((old, new, of_links),) = pairs
        is_merge = new in (before.link_labels if of_links else before.labels)
        return f"Merge “{old}” into “{new}”" if is_merge else f"Rename “{old}” to “{new}”"
    if pairs:
        return f"Rename {counted(len(pairs), 'label')}"
    return f"{'Change' if before else 'Define'} the layer “{layer.title}”"


def is_changeable(layer: Layer) -> bool:
    """Rules and formats rest on the labels of the built-in layers, except for the categories of opinions."""
    return layer.name not in builtin_layers() or layer.shape == "opinion"


def require_coordinator(project: Project) -> None:
    if project.assignment():
        raise AnnotatorError(
            f"{project.path} is a hand-out, whose layers are the coordinator's. Ask them for the change."
        )


def require_changeable(project: Project, layer: Layer) -> None:
    require_coordinator(project)
    if not is_changeable(layer):
        raise AnnotatorError(
            f"The labels of {layer.name} are those of a published scheme, on which its model and the "
            "formats rest. Only rolesets and labels that the scheme lacks can be renamed. To change "
            "annotations, relabel them in Search; for other labels, define a layer of your own."
        )


def require_usable(project: Project, layer: Layer, renamed: Collection[str] = ()) -> None:
    """Of a published scheme, only labels that it does not list may be `renamed`."""
    is_kept = not is_changeable(layer) and layer == builtin_layers()[layer.name]
    if is_kept and renamed and layer.labels.keys().isdisjoint(renamed):
        require_coordinator(project)
        return
    require_changeable(project, layer)
    if layer.name in builtin_layers():
        as_categories([label for group in layer.groups for label in group.labels], layer)
    else:
        require_sound(layer)


def define(project: Project, layer: Layer, annotator: str) -> Layer:
    """From a file or a program: `formerly` renames, and a label in use may be left out by mistake."""
    before = project.layers().get(layer.name)
    if before and layer.shape != "opinion":
        for of_links, counts in zip((False, True), label_counts(project, before), strict=True):
            listed = before.link_labels if of_links else before.labels
            if lost := [
                name for name in counts if name in listed and not layer.knows(name, of_links=of_links)
            ]:
                raise AnnotatorError(
                    f"“{lost[0]}” is in use in {layer.name}, but the new definition lacks it. Nothing was "
                    "changed. List it, or merge it into another label first."
                )
    return save_layer(project, layer, annotator, layer.renamed)[0]


def save_layer(
    project: Project, layer: Layer, annotator: str, renames: Renames = ({}, {}), progress: Progress = silent
) -> tuple[Layer, int]:
    """Add or change a definition, and everyone's items of the labels that it renames. Those are counted."""
    require_usable(project, layer, renames[0])
    with project.db.transaction():
        before = project.layers().get(layer.name)
        if before and before.shape != layer.shape and (before.shape, layer.shape) != ("span", "link"):
            if has_work(project, layer.name):
                raise AnnotatorError(
                    f"“{before.title}” holds work as a {SHAPES[before.shape]} layer, so its shape stays. "
                    "Define another layer."
                )
            _drop_what_was_learnt(project, layer.name)
        if before and is_changeable(layer):
            layer = replace(
                layer,
                groups=_remembering(layer.groups, before.groups, renames[0]),
                links=_remembering(layer.links, before.links, renames[1]),
            )
        is_swap = not (
            renames[0].keys().isdisjoint(layer.labels) and renames[1].keys().isdisjoint(layer.link_labels)
        )
        if is_swap and layer.name not in builtin_layers():  # Its model would mean another label by that name.
            _drop_what_was_learnt(project, layer.name)
        changes, count = _renaming(project, layer, renames)
        changes.append(definition_change(layer.name, layer))
        command = Command(_title(layer, before, renames))
        project.history.commit(annotator, command, _reported(changes, "Renaming", progress))
    return layer, count


def _drop_what_was_learnt(project: Project, layer: str) -> None:
    project.db.query("DELETE FROM suggestions WHERE layer = ?", layer)
    project.db.query("UPDATE models SET active = 0 WHERE layer = ?", layer)


def remove_layer(project: Project, name: str, annotator: str, progress: Progress = silent) -> None:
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
        project.history.commit(
            annotator, command, _reported([definition_change(layer.name, None), *work], "Removing", progress)
        )
        _drop_what_was_learnt(project, layer.name)
