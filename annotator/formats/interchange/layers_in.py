"""Typed annotations to items: a layer for each type, but for a relation, which joins that of its ends."""

from collections import Counter
from typing import Any

import msgspec
from msgspec.structs import replace

from annotator.core.chains import one_mention_a_place
from annotator.core.definitions import infer_layer, layer_name
from annotator.core.errors import InputError
from annotator.core.items import Item, in_reading_order, new_id
from annotator.core.schema import DUMMY, Group, Label, Layer, Shape, builtin_layers, is_reserved
from annotator.core.spans import Fragments
from annotator.core.wording import counted
from annotator.formats.files import warn
from annotator.formats.interchange.model import (
    CHAIN_NAME,
    Annotated,
    Annotation,
    Dialect,
    Type,
    decoded,
    origin_key,
)

SLOT = "slot"
"""In an argument's values, the feature that it fills, if its predicate has several."""


def read_layers(
    place: str, source: Annotated, dialect: Dialect
) -> tuple[dict[str, list[Item]], dict[str, Layer]]:
    """The items of each layer, and the definitions of those that are not built in."""
    reading = _Reading(source)
    reading.spans()
    reading.chains()
    reading.relations()
    for problem, count in reading.left_out.items():
        warn(InputError.at(place, None, f"left out {counted(count, 'annotation')} {problem}."))
    layers = {name: in_reading_order(items) for name, items in reading.layers.items() if items}
    return layers, {
        name: _definition(name, items, list(reading.types[name].values()), dialect)
        for name, items in layers.items()
        if not is_reserved(name)
    }


def _definition(name: str, items: list[Item], types: list[Type], dialect: Dialect) -> Layer:
    origin = {
        origin_key(dialect, type.kind): msgspec.json.encode(replace(type, tags={}, layer="")).decode()
        for type in types
    }
    first, last = types[0], types[-1]
    shape: Shape = "predicate" if first.slots else "link" if last.kind == "relation" else "span"
    if first.kind in ("chain", "document"):
        shape = "chain" if first.kind == "chain" else "document"
    layer = replace(infer_layer(name, items, first.shown or first.title, origin), shape=shape)
    if first.kind in ("span", "document") and not first.slots:
        layer = replace(layer, groups=_offering(layer.groups, first.tags))
    return replace(layer, links=_offering(layer.links, last.tags)) if shape == "link" else layer


def _offering(groups: tuple[Group, ...], tags: dict[str, str]) -> tuple[Group, ...]:
    """With the descriptions of a tag set, and those of its tags that nobody has used."""
    used = {label.name for group in groups for label in group.labels}
    unused = tuple(Label(name, "", guideline) for name, guideline in tags.items() if name not in used)
    described = tuple(
        replace(
            group, labels=tuple(replace(each, guideline=tags.get(each.name, "")) for each in group.labels)
        )
        for group in groups
    )
    return (*described, Group("Other tags", "grey", unused)) if unused else described


class _Reading:
    def __init__(self, source: Annotated) -> None:
        self.source = source
        self.layers: dict[str, list[Item]] = {}
        self.types: dict[str, dict[str, Type]] = {}
        self.left_out: Counter[str] = Counter()
        self._placed: dict[Annotation, tuple[str, Item]] = {}
        self._names: dict[str, str] = {}
        self._relation_of: dict[str, str] = {}
        self._ends: dict[str, dict[Fragments, Item]] = {}

    def _layer(self, type: Type) -> str:
        if type.name not in self._names:
            name = wanted = type.layer or layer_name(type.title)
            number = 1
            while not type.layer and name in self.layers:  # Types of one name in different packages.
                name = f"{wanted}-{(number := number + 1)}"
            self._names[type.name] = name
            self.layers.setdefault(name, [])
            self.types.setdefault(name, {})[type.name] = type
        return self._names[type.name]

    def _item(self, annotation: Annotation, **fields: Any) -> Item:
        label = self.source.types[annotation.type].label
        values = {name: decoded(value) for name, value in annotation.features.items() if name != label}
        fields = {"fragments": annotation.fragments, "label": annotation.text(label)} | fields
        return Item(id=new_id(), values=values, note=annotation.note, **fields)

    def _fits(self, name: str, annotation: Annotation) -> bool:
        is_mention = (
            annotation.type in self.source.types and self.source.types[annotation.type].kind == "chain"
        )
        if (is_mention or name in builtin_layers()) and annotation.span[0] == annotation.span[1]:
            self.left_out[f"without any text, which the layer {name} cannot hold"] += 1
            return False
        return True

    def _mere_ends(self) -> set[Annotation]:
        """Those that say nothing, and are only there for a slot or one of our own links to point at."""
        types, found = self.source.types, set()
        bases = {type.base for type in types.values()}
        for annotation in self.source.annotations:
            type = types[annotation.type]
            for feature, role, target in annotation.slots:
                says = bool(target.slots or target.note) or target.features not in ({}, {"role": role})
                is_bare = not types[target.type].features.keys() - {"role"} and target.type not in bases
                if target.type == type.slots[feature][1] and is_bare and not says:
                    found.add(target)
            if annotation.ends and type.layer and types.get(type.base, type).layer != type.layer:
                found.update(end for end in annotation.ends if self._is_end_only(end))
        return found

    def _is_end_only(self, end: Annotation) -> bool:
        type = self.source.types.get(end.type)
        return bool(type and not type.features and not type.slots and not end.features)

    def spans(self) -> None:
        mere = self._mere_ends()
        for annotation in self.source.annotations:
            if annotation.ends or annotation in mere:
                continue
            type = self.source.types[annotation.type]
            if not self._fits(name := self._layer(type), annotation):
                continue
            schema, item = builtin_layers().get(name), self._item(annotation)
            if schema and schema.shape == "predicate":
                item = replace(item, label=item.label or DUMMY)
            elif schema:
                item = replace(item, label=schema.canonical(item.label))
            self.layers[name].append(item)
            self._placed[annotation] = name, item
            self.layers[name] += [
                Item(
                    id=new_id(),
                    fragments=target.fragments,
                    label=schema.canonical(role or feature) if schema else role or feature,
                    parent=item.id,
                    values={SLOT: feature} if len(type.slots) > 1 and role else {},
                )
                for feature, role, target in annotation.slots
                if self._fits(name, target)
            ]

    def chains(self) -> None:
        names = set()
        for members in self.source.chains:
            names.add(name := self._layer(self.source.types[members[0].type]))
            chain = Item(id=new_id(), label=str(members[0].features.pop(CHAIN_NAME, "")))
            self.layers[name].append(chain)
            self.layers[name] += [
                self._item(each, parent=chain.id) for each in members if self._fits(name, each)
            ]
        for name in names:
            items, doubled = one_mention_a_place(self.layers[name])
            if doubled:
                self.left_out[f"in {name}, where a mention can stand in one chain only"] += len(doubled)
            holders = {item.parent for item in items}
            self.layers[name] = [item for item in items if item.parent or item.id in holders]
            self._ends[name] = {item.fragments: item for item in items if item.parent}

    def relations(self) -> None:
        by_type: dict[str, list[Annotation]] = {}
        for annotation in self.source.annotations:
            if annotation.ends:
                by_type.setdefault(annotation.type, []).append(annotation)
        for key, relations in by_type.items():
            type = self.source.types[key]
            home = self._home(type, relations)
            name = home or self._layer(type)
            self.types[name][type.name] = type
            schema, is_chained = builtin_layers().get(name), name in self._ends
            copies = self._ends.get(name, {})
            for relation in relations:
                ends = [
                    self._placed[end][1] if home else copies.get(end.fragments) for end in relation.ends or ()
                ]
                if is_chained and None in ends:
                    self.left_out[f"in {name} that link words which are no mention"] += 1
                    continue
                source, target = (
                    item or self._copy(name, end, copies)
                    for item, end in zip(ends, relation.ends or (), strict=True)
                )
                link = self._item(relation, fragments=(), parent=source.id, target=target.id)
                self.layers[name].append(
                    replace(link, label=schema.canonical(link.label)) if schema else link
                )

    def _copy(self, name: str, end: Annotation, copies: dict[Fragments, Item]) -> Item:
        if end.fragments not in copies:
            copies[end.fragments] = Item(id=new_id(), fragments=end.fragments)
            self.layers[name].append(copies[end.fragments])
        return copies[end.fragments]

    def _home(self, type: Type, relations: list[Annotation]) -> str:
        """The layer of the ends, if they share one that has room for these links."""
        ends = [end for relation in relations for end in relation.ends or ()]
        names = {self._placed[end][0] if end in self._placed else "" for end in ends}
        name = names.pop() if len(names) == 1 else ""
        if not name or type.layer:
            return name if name == type.layer else ""
        base = self.source.types[ends[0].type]
        is_free = self._relation_of.setdefault(name, type.name) == type.name
        return name if is_free and not base.slots and name not in builtin_layers() else ""
