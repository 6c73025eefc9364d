"""Chains from markables. Schemes name their attributes freely, so those are known by name and value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lxml import etree
from msgspec.structs import replace

from annotator.core.items import Item, new_id
from annotator.core.schema import get_layer
from annotator.formats.files import warn
from annotator.formats.mentions import ATTRIBUTES, COREFERENCE, SPLIT, Runs, Words, in_order, with_chains
from annotator.formats.mmax2.files import File

_LEVEL = re.compile(r"np|primmark|coref.*")
_POINTER = re.compile(r"ref|pointer|coref.*|(?!.*bridg).*ante(cedent)?s?")
_SET = re.compile(r".*(coref|chain|member|entity).*")
_TARGETS = re.compile(r"(?:[^:;]+:)?markable_[^:;]+(?:;(?:[^:;]+:)?markable_[^:;]+)*;?")
_IDENTITY = ("", "none", "ident", "identity", "coref", "coreference", "anaphoric", "anaphor", "cataphoric")
_FLAGS = {
    "negation": ("neg", "negation"),
    "modality": ("mod", "modality"),
    "time": ("time",),
    "sense": ("sense",),
}
_YES, _NO = ("yes", "true", "1"), ("no", "false", "0")


class Markable(NamedTuple):
    level: str
    file: File
    element: etree._Element
    runs: Runs


def _attributes(element: etree._Element) -> dict[str, str]:
    """Those that are set. MMAX2 ignores the case of their names."""
    given = {str(name).lower(): str(value).strip() for name, value in element.attrib.items()}
    return {
        name: value
        for name, value in given.items()
        if name not in ("id", "span", "mmax_level") and value not in ("", "empty")
    }


def _is_set(name: str, value: str) -> bool:
    return value.startswith("set_") and bool(_SET.fullmatch(name))


def mention_levels(levels: Mapping[str, File]) -> list[str]:
    """Those that hold coreference, and those that their pointers lead to."""
    found = set(filter(_LEVEL.fullmatch, levels))
    for level, file in levels.items():
        for name, value in (pair for each in file.all("markable") for pair in _attributes(each).items()):
            if _is_set(name, value) or (_POINTER.fullmatch(name) and _TARGETS.fullmatch(value)):
                found |= {level, *(target.rpartition(":")[0].lower() for target in value.split(";"))}
    return [level for level in levels if level in found]


def as_chains(markables: Sequence[Markable], words: Words) -> list[Item]:
    from scipy.cluster.hierarchy import DisjointSet

    mentions: dict[Runs, Item] = {}
    places: dict[tuple[str, str], Runs] = {}
    for level, file, element, runs in markables:
        if (key := (level, element.get("id", ""))) in places:
            raise file.error(element, f"an earlier markable has the id {key[1]!r} too. Give each its own.")
        if runs in mentions:
            warn(file.error(element, "an earlier markable has the same words: they are read as one mention."))
        places[key] = runs
        mentions.setdefault(runs, Item(id=new_id(), fragments=words.fragments(runs)))
    groups = DisjointSet(mentions)
    members: dict[tuple[str, str, str], Runs] = {}
    links = []
    for markable in markables:
        runs, attributes = markable.runs, _attributes(markable.element)
        flags = _take_flags(attributes)
        own_flags = flags
        for name, value in list(attributes.items()):
            if _is_set(name, value):
                groups.merge(runs, members.setdefault((markable.level, name, attributes.pop(name)), runs))
        for label, target in list(_take_pointers(markable, attributes, places)):
            if not label:
                groups.merge(runs, target)
            elif target != runs:
                link = Item(id=new_id(), label=label, parent=mentions[runs].id, target=mentions[target].id)
                links.append(replace(link, values=dict(flags)))
                own_flags = {}
        mentions[runs] = _described(mentions[runs], attributes, own_flags)
    parts = [replace(item, parent=mentions[groups[runs]].id) for runs, item in mentions.items()]
    return with_chains(in_order(parts), {}) + links


def _take_flags(attributes: dict[str, str]) -> dict[str, Any]:
    """As an item's values."""
    if attributes.get("level", "").lower() in ("sense", "reference"):
        attributes["sense"] = str(attributes.pop("level").lower() == "sense")
    flags = []
    for flag, names in _FLAGS.items():
        for name in names:
            if attributes.get(name, "").lower() in _YES + _NO and attributes.pop(name).lower() in _YES:
                flags.append(flag)
    return {"flags": flags} if flags else {}


def _take_pointers(
    markable: Markable, attributes: dict[str, str], places: Mapping[tuple[str, str], Runs]
) -> Iterator[tuple[str, Runs]]:
    """Each link's label, which is empty for identity, and its antecedent."""
    layer = get_layer(COREFERENCE)
    for name, value in list(attributes.items()):
        if not _TARGETS.fullmatch(value):
            continue
        targets = attributes.pop(name).rstrip(";").split(";")
        if not _POINTER.fullmatch(name):
            label = "bridge" if "bridg" in name else layer.canonical(name)
        elif (kind := attributes.get("type", "")).lower() not in _IDENTITY and (
            name == "ref" or layer.canonical(kind) in layer.labels
        ):
            label = layer.canonical(attributes.pop("type"))
        else:
            label = SPLIT if targets[1:] else ""
            if kind.lower() in _IDENTITY:
                attributes.pop("type", "")
        for level, _, target in (each.rpartition(":") for each in targets):
            if place := places.get((level.lower() or markable.level, target)):
                yield label, place
            else:
                warn(markable.file.error(markable.element, f"{name} is left out: there is no {target}."))


def _described(mention: Item, attributes: dict[str, str], flags: Mapping[str, Any]) -> Item:
    note = " ".join(filter(None, [mention.note, attributes.pop("comment", "")]))
    if "head" in attributes:  # In CorefUD, `head` is a word's number.
        attributes["head_word"] = attributes.pop("head")
    attributes |= mention.values.get(ATTRIBUTES, {})
    return replace(
        mention,
        note=note,
        values={**flags, **mention.values, **({ATTRIBUTES: attributes} if attributes else {})},
    )
