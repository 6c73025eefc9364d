"""An rs3 file as segments of text, and labelled runs of segments."""

from pathlib import Path
from typing import NamedTuple

from lxml import etree

from annotator.core.discourse import NUCLEUS
from annotator.core.errors import InputError
from annotator.formats.markup import line_of
from annotator.formats.rs3.relations import relation_class

Element = etree._Element


class Run(NamedTuple):
    first: int
    end: int
    label: str
    relname: str = ""


def read_nodes(place: Path | str, root: Element) -> tuple[list[str], list[Run]]:
    """Outer runs come before inner ones. A segment without text is left out."""
    elements = _by_id(place, root)
    multinuclear = {rel.get("name") for rel in root.iter("rel") if rel.get("type") == "multinuc"}
    mononuclear = {rel.get("name") for rel in root.iter("rel") if rel.get("type") == "rst"}

    def label_of(element: Element) -> str:
        name, parent = element.get("relname") or "", elements.get(element.get("parent") or "")
        if parent is None or name.lower() == "span":
            return ""
        is_member = parent.get("type") == "multinuc" and (name in multinuclear or name not in mononuclear)
        return f"{'N' if is_member else 'S'}-{relation_class(name) or 'other'}"

    texts: list[str] = []
    cores: dict[str, tuple[int, int]] = {}
    for name, element in elements.items():
        if element.tag == "segment" and (text := "".join(map(str, element.itertext()))).strip():
            cores[name] = len(texts), len(texts) + 1
            texts.append(text)
    wholes, runs = dict(cores), []
    for name in _upwards(place, elements):
        if name not in wholes:
            continue
        element, label = elements[name], label_of(elements[name])
        if name in cores and cores[name] != wholes[name]:
            runs.append(Run(*cores[name], NUCLEUS))
        if label:
            runs.append(Run(*wholes[name], label, element.get("relname") or ""))
        if parent := element.get("parent"):
            first, end = wholes[name]
            for extents in (wholes,) if label.startswith("S") else (wholes, cores):
                known = extents.get(parent, (first, end))
                extents[parent] = min(first, known[0]), max(end, known[1])
    return texts, runs[::-1]


def _by_id(place: Path | str, root: Element) -> dict[str, Element]:
    elements: dict[str, Element] = {}
    for element in root.iter("segment", "group"):
        if not (name := element.get("id")) or name in elements:
            problem = f"the id {name or ''!r} is empty or taken. Give each segment and group its own."
            raise InputError.at(place, line_of(element), problem)
        elements[name] = element
    for element in elements.values():
        if (parent := element.get("parent")) and parent not in elements:
            problem = f"no segment or group has the id {parent!r}. Mend this parent, or leave it out."
            raise InputError.at(place, line_of(element), problem)
    return elements


def _upwards(place: Path | str, elements: dict[str, Element]) -> list[str]:
    """Children before their parents. A document's tree can be too deep for recursion."""
    waiting = dict.fromkeys(elements, 0)
    for element in elements.values():
        if parent := element.get("parent"):
            waiting[parent] += 1
    order = [name for name, children in waiting.items() if not children]
    for name in order:
        if parent := elements[name].get("parent"):
            waiting[parent] -= 1
            if not waiting[parent]:
                order.append(parent)
    if looped := next((name for name, children in waiting.items() if children), None):
        problem = f"{looped!r} is among its own ancestors. Attach it elsewhere."
        raise InputError.at(place, line_of(elements[looped]), problem)
    return order
