"""A document's `meta` as Alpino metadata, whose names must keep one type throughout a treebank."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from lxml import etree

from annotator.syntax.alpino.nodes import Element, as_text

Types = dict[str, str]
_MOMENT = re.compile(r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}(:[0-9]{2})?)?")
_LARGEST_FLOAT = 3.4e38


def read_meta(root: Element) -> dict[str, Any]:
    """A name that occurs more than once has a list."""
    found: dict[str, list[Any]] = {}
    for meta in root.iterfind("metadata/meta"):
        found.setdefault(meta.get("name", ""), []).append(_typed(meta.get("type"), meta.get("value", "")))
    return {name: values if values[1:] else values[0] for name, values in found.items()}


def _typed(kind: str | None, text: str) -> Any:
    with suppress(ValueError):
        if kind == "int":
            return int(text)
        if kind == "float" and abs(float(text)) < _LARGEST_FLOAT:
            return float(text)
    return text == "true" if kind == "bool" and text in ("true", "false") else text


def _entries(value: Any) -> list[tuple[str, str]]:
    return [_entry(each) for each in (value if isinstance(value, list) else [value])]


def _entry(value: Any) -> tuple[str, str]:
    if isinstance(value, str):
        with suppress(ValueError):
            if (match := _MOMENT.fullmatch(value)) and datetime.fromisoformat(value):
                return "datetime" if match[1] else "date", value
        return "text", as_text(value)
    text = as_text(json.dumps(value, ensure_ascii=False, default=str))
    if isinstance(value, bool):
        return "bool", text
    if isinstance(value, int) and -(2**31) <= value < 2**31 - 1:
        return "int", text
    return "float" if isinstance(value, float) and abs(value) < _LARGEST_FLOAT else "text", text


def settle_types(metas: Iterable[dict[str, Any]], imported: Iterable[Element]) -> Types:
    """For each name, the type that holds all its values, in documents and in imported trees."""
    seen: dict[str, set[str]] = {}
    for root in imported:
        for element in root.iterfind("metadata/meta"):
            seen.setdefault(element.get("name", ""), set()).add(element.get("type", "text"))
    stated = {name for name, kinds in seen.items() if kinds == {"text"}}
    for meta in metas:
        for name, value in meta.items():
            if name not in stated:
                seen.setdefault(as_text(name), set()).update(kind for kind, _ in _entries(value))
    return {
        name: "float" if kinds == {"int", "float"} else min(kinds) if len(kinds) == 1 else "text"
        for name, kinds in seen.items()
    }


def write_meta(root: Element, meta: dict[str, Any], types: Types) -> None:
    """Add `meta` to a tree's own metadata, and replace the values that it contradicts."""
    present = read_meta(root)
    holder = root.find("metadata")
    for name, value in meta.items():
        if name in present and present[name] == value:
            continue
        if holder is None:
            root.insert(0, holder := etree.Element("metadata"))
        for old in [old for old in holder if old.get("name") == name]:
            holder.remove(old)
        for kind, text in _entries(value):
            etree.SubElement(holder, "meta", type=kind, name=as_text(name), value=text)
    for element in root.iterfind("metadata/meta"):
        element.set("type", types[element.get("name", "")])
