"""A layer's definition as people write it: a TOML file, or the same fields within JSON Lines."""

from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
import rtoml
from msgspec import Struct
from msgspec.structs import asdict, replace

from annotator.core.definitions import SHAPES, hue_at, new_layer, require_sound
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.languages import LANGUAGES
from annotator.core.opinions import as_categories
from annotator.core.schema import Group, Hue, Label, Layer, builtin_layers
from annotator.formats.files import Location, destination, read_text, writing

_LARGEST = 5 * 2**20


class _Label(Label, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    colour: Hue | None = None
    group: str = ""


class _Definition(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""
    title: str = ""
    shape: str = ""
    guideline: str = ""
    overlap: bool = True
    origin: dict[str, str] = {}
    labels: list[_Label | str] = []
    relations: list[_Label | str] = []


def _listed(groups: tuple[Group, ...]) -> list[_Label | str]:
    return [
        _Label(**asdict(label), colour=group.hue, group=group.name)
        for group in groups
        for label in group.labels
    ]


def _grouped(listed: list[_Label | str]) -> tuple[Group, ...]:
    labels = [_Label(each) if isinstance(each, str) else each for each in listed]
    placed = [
        ((each.group, each.colour or hue_at(number)), Label(*msgspec.structs.astuple(each)[:-2]))
        for number, each in enumerate(labels)
    ]
    return tuple(
        Group(name, hue, tuple(replace(label, key=label.key.lower()) for _, label in run))
        for (name, hue), run in groupby(placed, lambda pair: pair[0])
    )


def as_fields(layer: Layer) -> dict[str, Any]:
    definition = _Definition(layer.name, labels=_listed(layer.groups))
    if layer.name not in builtin_layers():
        definition = replace(
            definition,
            title=layer.title,
            shape=SHAPES[layer.shape],
            guideline=layer.remarks.get("en", ""),
            overlap=not layer.flat,
            origin=layer.origin,
            relations=_listed(layer.links),
        )
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(definition))
    return fields


def from_fields(fields: dict[str, Any], name: str = "") -> Layer:
    """`name` stands in for a title or a name that the fields lack."""
    try:
        given = msgspec.convert(fields, _Definition)
    except msgspec.ValidationError as error:
        raise AnnotatorError(f"{error}. Correct or remove it.") from error
    groups = _grouped(given.labels)
    if (known := builtin_layers().get(given.name)) and known.shape == "opinion":
        as_categories([label for group in groups for label in group.labels], known)
        return replace(known, groups=groups)
    layer = replace(
        new_layer(given.title or given.name or name, given.shape or "span", name=given.name.lower()),
        groups=groups,
        links=_grouped(given.relations),
        flat=not given.overlap,
        remarks=dict.fromkeys(LANGUAGES, given.guideline) if given.guideline else {},
        origin=given.origin,
    )
    require_sound(layer)
    return layer


def read_layer(path: Location) -> Layer:
    """The definition in a TOML file."""
    file = Path(path)
    if file.is_file() and file.stat().st_size > _LARGEST:
        raise InputError.at(file, None, "a layer's definition is at most 5 MB. Choose another file.")
    text = read_text(file)
    try:
        fields = rtoml.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
        if not fields:
            raise AnnotatorError('it is empty. A layer needs at least a line such as title = "Entities".')
        return from_fields(fields, file.stem)
    except rtoml.TomlParsingError as error:
        problem = (
            f"not valid TOML ({' '.join(str(error).split())[:200]}). Correct it, or choose another file."
        )
        raise InputError.at(file, None, problem) from error
    except AnnotatorError as error:
        raise InputError.at(file, None, str(error)) from error


def write_layer(layer: Layer, path: Location) -> None:
    """The definition as a TOML file."""
    if layer.name in builtin_layers() and layer.shape != "opinion":
        raise AnnotatorError(
            f"The labels of {layer.name} are the same in every project, so there is nothing to save."
        )
    with writing(destination(path)) as stream:
        stream.write(rtoml.dumps(as_fields(layer)).encode())
