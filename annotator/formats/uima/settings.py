"""exportedproject.json: what the layers are called, their tag sets, and who has finished what."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from annotator.core.errors import InputError
from annotator.formats.files import read_text, warn
from annotator.formats.interchange.model import STRING, Annotated


class _Tag(Struct):
    tag_name: str | None = None
    tag_description: str | None = None


class _TagSet(Struct):
    name: str | None = None
    tags: list[_Tag] | None = None


class _Feature(Struct):
    name: str
    type: str | None = None
    tag_set: _TagSet | None = None


class _Layer(Struct):
    name: str
    type: str | None = None
    shown: str | None = field(default=None, name="uiName")
    features: list[_Feature] = []


class _State(Struct):
    name: str
    user: str | None = None
    state: str | None = None


class Settings(Struct):
    layers: list[_Layer] = []
    tag_sets: list[_TagSet] = []
    source_documents: list[_State] = []
    annotation_documents: list[_State] = []

    def states(self) -> dict[tuple[str, str], str]:
        """By document and person; that of its curation under ""."""
        listed = (*self.source_documents, *self.annotation_documents)
        return {(each.name, each.user or ""): each.state or "" for each in listed}

    def describe(self, source: Annotated) -> None:
        for layer in self.layers:
            type = source.types.get(layer.name + "Link" if layer.type == "chain" else layer.name)
            if not type:
                continue
            type.shown = layer.shown or ""
            plain = [each for each in layer.features if each.type == STRING]
            type.features |= {each.name: STRING for each in plain if each.name not in type.features}
            tagged = [each for each in plain if each.tag_set]
            if not type.closed and type.kind != "chain" and type.label not in [each.name for each in tagged]:
                type.label = (
                    tagged[0].name if tagged else type.label or next((each.name for each in plain), "")
                )
            names = [each.tag_set.name for each in plain if each.name == type.label and each.tag_set]
            type.tags = {
                tag.tag_name: (tag.tag_description or "").strip()
                for each in self.tag_sets
                if each.name in names
                for tag in each.tags or ()
                if tag.tag_name
            }


def read_settings(path: Path) -> Settings:
    try:
        return msgspec.json.decode(read_text(path), type=Settings) if path.is_file() else Settings()
    except (msgspec.MsgspecError, RecursionError, InputError) as error:
        problem = f"cannot be read ({error}), so tag sets and the states of documents were left out."
        warn(InputError.at(path, None, problem))
        return Settings()
