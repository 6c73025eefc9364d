"""annotation.conf: the types, relations and attributes that an export uses or invites."""

import re
from collections.abc import Iterable

from annotator.core.opinions import POLARITIES
from annotator.core.schema import DUMMY, Layer
from annotator.formats.brat import scheme
from annotator.formats.brat.standoff import Mark

Types = dict[str, None]
"""A set that keeps its order."""


class Configuration:
    def __init__(self) -> None:
        self._entities: Types = {}
        self._spans: Types = {}
        """Those that are in use, other than as triggers."""
        self._links: dict[tuple[str, str], dict[str, Types]] = {}
        """By kind and type, the types that fill each role."""
        self._offered: list[str] = []
        """Labels of links, which may turn out to be relations or the roles of events."""
        self._attributes: dict[str, tuple[Types, Types]] = {}
        """The types that have it, and its values."""

    def _link(self, kind: str, type: str, arguments: Iterable[tuple[str, str]]) -> None:
        roles = self._links.setdefault((kind, type), {})
        for role, filler in arguments:
            roles.setdefault(role, {})[filler] = None

    def _relation(self, type: str, one: str, other: str, kind: str = "relation") -> None:
        self._entities |= {one: None, other: None}
        self._link(kind, type, zip(scheme.ROLES, (one, other), strict=True))

    def _attribute(self, name: str, holder: str, values: Iterable[str] = ()) -> None:
        holders, known = self._attributes.setdefault(name, ({}, {}))
        holders[holder] = None
        known.update(dict.fromkeys(values))

    def offer(self, layer: Layer) -> None:
        """The whole scheme of a layer, so that work can go on in brat."""
        if layer.shape in ("span", "link", "document"):
            self._entities |= dict.fromkeys(map(scheme.as_type, layer.labels))
            self._offered += map(scheme.as_type, layer.link_labels)
        elif layer.shape == "predicate":
            self._attribute(scheme.ROLESET, scheme.PREDICATE, [DUMMY])
            for role in map(scheme.as_type, layer.labels):
                self._relation(role, scheme.PREDICATE, scheme.ARGUMENT)
        elif layer.shape == "chain":
            self._relation(scheme.SAME, scheme.MENTION, scheme.MENTION, "equivalence")
            for label in map(scheme.as_type, layer.labels):
                self._relation(label, scheme.MENTION, scheme.MENTION)
            for flag in layer.flags:
                self._attribute(flag.name, scheme.MENTION)
        elif layer.shape == "opinion":
            self._relation(scheme.ABOUT, scheme.OPINION, scheme.TARGET)
            self._relation(scheme.JOINED, scheme.OPINION, scheme.OPINION)
            self._attribute(scheme.CATEGORY, scheme.TARGET, map(scheme.as_value, layer.labels))
            self._attribute(scheme.TARGET_POLARITY, scheme.TARGET, POLARITIES)
            self._attribute(scheme.OPINION_POLARITY, scheme.OPINION, POLARITIES)

    def note(self, marks: list[Mark]) -> None:
        triggers = {mark.ends[0] for mark in marks if mark.kind == "event"}
        for mark in marks:
            arguments = [(role, end.type) for role, end in mark.arguments]
            if mark.kind == "event":  # A number after a role only counts its fillers.
                arguments = [(re.sub(r"(?<=\D)\d+$", "", role) + "*", type) for role, type in arguments[1:]]
            elif mark.kind == "equivalence":
                arguments = [(role, type) for role in scheme.ROLES for _, type in arguments]
            if mark.kind != "entity":
                self._link(mark.kind, mark.type, arguments)
            elif mark not in triggers:
                self._entities[mark.type] = self._spans[mark.type] = None
            for name, value in mark.attributes.items():
                self._attribute(name, mark.type, [] if value is True else str(value).split("|"))

    def text(self) -> str:
        links: dict[str, list[str]] = {"relation": [], "equivalence": [], "event": []}
        for (kind, type), roles in self._links.items():
            arguments = [f"{role}:{'|'.join(fillers)}" for role, fillers in roles.items()]
            arguments += ["<REL-TYPE>:symmetric-transitive"] * (kind == "equivalence")
            links[kind].append(f"{type}\t{', '.join(arguments)}".rstrip())
        used = {type for _, type in self._links} | {
            role.rstrip("*") for each in self._links.values() for role in each
        }
        unused = (
            type
            for type in dict.fromkeys(self._offered)
            if type not in used and type.rstrip("0123456789") not in used
        )
        links["relation"] += (f"{type}\tArg1:<ENTITY>, Arg2:<ENTITY>" for type in unused)
        overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
        sections = {
            "entities": [
                type for type in self._entities if ("event", type) not in self._links or type in self._spans
            ],
            "relations": [*links["relation"], *links["equivalence"], overlap],
            "events": links["event"],
            "attributes": [
                f"{name}\tArg:{'|'.join(holders)}" + (f", Value:{'|'.join(values)}" if values else "")
                for name, (holders, values) in self._attributes.items()
            ],
        }
        return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())
