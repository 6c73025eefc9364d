"""Items to marks, by the shape of their layer."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import msgspec

from annotator.core.chains import is_link, is_mention
from annotator.core.items import Item, in_reading_order, with_status
from annotator.core.opinions import is_implicit, polarity
from annotator.core.schema import Layer, builtin_layers
from annotator.core.spans import Fragments
from annotator.formats.brat import scheme
from annotator.formats.brat.offsets import LINE
from annotator.formats.brat.scheme import as_value, groups, layer_of
from annotator.formats.brat.standoff import NOTES, Mark
from annotator.formats.opinions import net_polarity

_KEPT = {
    "attributes": dict[str, str | bool],
    "notes": dict[str, str],
    "references": list[tuple[str, str, str]],
}


class Marking:
    """The marks of one document."""

    def __init__(self, text: str, losses: set[str], lost_fields: set[str]) -> None:
        self.marks: list[Mark] = []
        self._text, self._losses, self._lost_fields = text, losses, lost_fields

    def add(self, name: str, layer: Layer | None, items: Sequence[Item]) -> None:
        items = with_status(in_reading_order(items), "accepted", "suggested")
        shapes = {"predicate": self._predicates, "chain": self._chains, "opinion": self._opinions}
        if layer and layer.shape in shapes:
            first = len(self.marks)
            shapes[layer.shape](items)
            for mark in self.marks[first:] if name not in builtin_layers() else ():
                if mark.kind == "entity":
                    mark.attributes[scheme.SCHEME] = as_value(name)
        else:
            self._spans(name, items)

    def _name(self, label: str) -> str:
        name = scheme.as_type(label)
        if label and name != label:
            self._losses.add("brat's types hold no spaces or colons: `_` stands in.")
        return name

    def _line(self, text: str) -> str:
        if len(lines := LINE.findall(text)) > 1:
            self._losses.add("Line breaks in notes became spaces.")
        return " ".join(lines)

    def _entity(self, type: str, fragments: Fragments) -> Mark:
        lines = tuple(line.span() for span in fragments for line in LINE.finditer(self._text, *span))
        lines = lines or ((fragments[0][0], fragments[0][0]),)
        quote = " ".join(self._text[start:end] for start, end in lines)
        self.marks.append(mark := Mark("entity", self._name(type), lines, quote))
        return mark

    def _relation(self, type: str, one: Mark, other: Mark, roles: Sequence[str] = scheme.ROLES) -> Mark:
        mark = Mark("relation", self._name(type), arguments=list(zip(roles, (one, other), strict=True)))
        self.marks.append(mark)
        return mark

    def _equivalence(self, type: str, marks: list[Mark]) -> None:
        if marks[1:]:
            self.marks.append(Mark("equivalence", self._name(type), arguments=[("", mark) for mark in marks]))

    def _described(self, mark: Mark, item: Item, *written: str) -> Mark:
        """With what any item may have. `written` are the fields that the caller deals with."""
        kept = {
            name: value for name, kind in _KEPT.items() if (value := _field(item, name, kind)) is not None
        }
        self._lost_fields.update(item.values.keys() - kept.keys() - set(written))
        flags = {scheme.SUGGESTED: item.status == "suggested", scheme.UNSURE: item.unsure}
        for name, value in (
            kept.get("attributes", {}) | {name: True for name in flags if flags[name]}
        ).items():
            if value:
                mark.attributes[self._name(name)] = value is True or self._line(value)
        notes = kept.get("notes", {}) | {NOTES: item.note}
        mark.notes = {self._name(name): self._line(note) for name, note in notes.items() if note}
        mark.references = [
            (self._name(type), "_".join(entry.split()), self._line(name))
            for type, entry, name in kept.get("references", [])
        ]
        if item.suggestion and item.suggestion.model:
            self._losses.add("Which model suggested an item, and how surely, was left out.")
        return mark

    def _predicates(self, items: list[Item]) -> None:
        predicates: dict[str, Mark] = {}
        for item in items:
            if not item.parent:
                mark = self._described(self._entity(scheme.PREDICATE, item.fragments), item)
                if item.label:
                    mark.attributes[scheme.ROLESET] = as_value(item.label)
                predicates[item.id] = mark
            elif item.parent in predicates and item.fragments:
                argument = self._described(self._entity(scheme.ARGUMENT, item.fragments), item)
                self._relation(item.label, predicates[item.parent], argument)
            else:
                self._losses.add("The parts of arguments were left out.")

    def _chains(self, items: list[Item]) -> None:
        def flagged(mark: Mark, item: Item) -> Mark:
            mark.attributes |= dict.fromkeys(map(self._name, item.values.get("flags", ())), True)
            return self._described(mark, item, "flags")

        mentions: dict[str, Mark] = {}
        chains: dict[str, list[Mark]] = {}
        for item in filter(is_mention, items):
            mentions[item.id] = flagged(self._entity(scheme.MENTION, item.fragments), item)
            chains.setdefault(item.parent, []).append(mentions[item.id])
            if item.label:
                self._losses.add("The labels of mentions were left out.")
        for item in items:
            if is_link(item) and mentions.keys() >= {item.parent, item.target}:
                flagged(self._relation(item.label, mentions[item.parent], mentions[item.target]), item)
            elif item.id in chains:
                self._equivalence(scheme.SAME, chains[item.id])
                self._lost_fields.update(item.values)
                if item.label:
                    chains[item.id][0].attributes[scheme.CHAIN_NAME] = as_value(item.label)
                if item.note:
                    self._losses.add("Notes on whole chains were left out.")

    def _opinions(self, items: list[Item]) -> None:
        parts: dict[str, list[Item]] = {}
        for item in items:
            parts.setdefault(item.parent, []).append(item)
        expressions: dict[object, Mark] = {}
        for item in parts.get("", ()):
            target = self._described(
                self._entity(scheme.TARGET, item.fragments), item, "polarity", "implicit"
            )
            if item.label:
                target.attributes[scheme.CATEGORY] = as_value(item.label)
            # Stated only where it does not follow, so that it keeps following when an opinion is changed.
            if polarity(item) not in ("", net_polarity(map(polarity, parts.get(item.id, ())))):
                target.attributes[scheme.TARGET_POLARITY] = polarity(item)
            if is_implicit(item):
                target.notes[NOTES] = f"{scheme.IMPLICIT} {target.notes.get(NOTES, '')}".strip()
            for part in parts.get(item.id, ()):
                key = part.fragments, part.label, part.status, part.unsure, part.note, repr(part.values)
                if key not in expressions:
                    expressions[key] = self._expression(part)
                self._relation(scheme.ABOUT, expressions[key], target)

    def _expression(self, item: Item) -> Mark:
        pieces = [self._entity(scheme.OPINION, (span,)) for span in item.fragments]
        for piece in pieces:
            piece.attributes[scheme.OPINION_POLARITY] = item.label
        for one, other in pairwise(pieces):
            self._relation(scheme.JOINED, one, other)
        return self._described(pieces[0], item)

    def _spans(self, name: str, items: list[Item]) -> None:
        placed: dict[str, Mark] = {}
        linked = {end for item in items if is_link(item) for end in (item.parent, item.target)}
        triggers: dict[tuple[str, Fragments], Mark] = {}
        for item in items:
            if not item.fragments:
                continue
            if item.values.get("kind") == "event":
                if (key := (item.label, item.fragments)) not in triggers:
                    triggers[key] = self._entity(*key)
                trigger = triggers[key]
                self.marks.append(mark := Mark("event", trigger.type, arguments=[(trigger.type, trigger)]))
                self._described(mark, item, "kind")
            else:
                mark = self._described(self._entity(item.label, item.fragments), item)
            known = layer_of(mark.type) if mark.type != scheme.PREDICATE else None
            if known and known.shape == "span" and item.id in linked:
                known = None  # As in reading.
            if name != (known.name if known else scheme.SPANS):
                mark.attributes[scheme.LAYER] = as_value(name)
            placed[item.id] = mark
            if item.parent or item.target:
                self._losses.add(f"How the spans of the {name} layer hang together was left out.")
        self._links(name, [item for item in items if not item.fragments], placed)

    def _links(self, name: str, links: list[Item], placed: dict[str, Mark]) -> None:
        ties: dict[str, list[list[Mark]]] = {}
        for item in links:
            one, other, kind = placed.get(item.parent), placed.get(item.target), item.values.get("kind")
            if not one or not other:
                self._losses.add(f"Items of the {name} layer that have no place in the text were left out.")
            elif kind == "equivalence":
                ties.setdefault(item.label, []).append([one, other])
            elif kind == "argument" and one.kind == "event":
                one.arguments.append((self._name(item.label), other))
            else:
                roles = _field(item, "roles", tuple[str, str]) or scheme.ROLES
                self._described(
                    self._relation(item.label, one, other, [*map(self._name, roles)]), item, "roles"
                )
        for type, pairs in ties.items():
            for group in groups((mark for pair in pairs for mark in pair), pairs):
                self._equivalence(type, group)


def _field(item: Item, name: str, kind: Any) -> Any:
    """None if the item lacks it, or has a field of the user's own by that name."""
    try:
        return msgspec.convert(item.values[name], kind) if name in item.values else None
    except msgspec.ValidationError:
        return None
