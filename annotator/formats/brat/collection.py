"""A collection's configuration, read as the definition of the layer that its types go into."""

import re

from msgspec.structs import replace

from annotator.core.definitions import new_layer
from annotator.core.schema import Label, Layer
from annotator.formats.brat.scheme import SPANS, layer_of

ANNOTATION, VISUAL, SHORTCUTS = "annotation.conf", "visual.conf", "kb_shortcuts.conf"


def _sections(configuration: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {"": []}
    lines = sections[""]
    for line in map(str.strip, configuration.splitlines()):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            lines = sections.setdefault(heading[1], [])
        elif line and line[0] not in "#<!-":  # Comments, macros, types that only group others, and rules.
            lines.append(line)
    return sections


def configured_layers(annotation: str) -> list[str]:
    """The layers on which a document without annotations was found to have none."""
    types = (line.split()[0] for line in _sections(annotation).get("entities", ()))
    return list(dict.fromkeys(layer.name for type in types if (layer := layer_of(type)))) or [SPANS]


def configured_spans(annotation: str, visual: str, shortcuts: str) -> Layer:
    """With the names that brat shows as glosses, and its shortcuts as keys."""
    sections = _sections(annotation)
    entities, events, relations = (
        [line.split()[0] for line in sections.get(name, ())] for name in ("entities", "events", "relations")
    )
    roles = re.findall(r"([^\s,:?*+{}]+)[?*+]?(?:\{[\d-]+\})?:", " ".join(sections.get("events", ())))
    spellings = ([each.strip() for each in line.split("|")] for line in _sections(visual).get("labels", ()))
    glosses = {type: shown[0] for type, *shown in spellings if shown and shown[0] != type}
    pairs = (line.lower().split() for line in _sections(shortcuts)[""])
    types = {pair[0]: pair[1] for pair in pairs if len(pair) == 2 and re.fullmatch(r"[a-z0-9]", pair[0])}
    keys = {type: key for key, type in types.items()}
    spans = [
        Label(type, glosses.get(type, ""), key=keys.pop(type.lower(), ""))
        for type in dict.fromkeys(entities + events)
        if not layer_of(type)
    ]
    links = [Label(type, glosses.get(type, "")) for type in dict.fromkeys(relations + roles)]
    return replace(new_layer(SPANS.capitalize(), "link" if links else "span", spans, links), name=SPANS)
