"""Preferences that belong to the computer's user, not to a project."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from annotator.core.errors import AnnotatorError
from annotator.core.folders import settings_file
from annotator.formats.files import writing


class Settings(Struct):
    annotator: str = ""
    theme: str = "system"
    zoom: int = 0
    hidden_layers: set[str] = set()
    shows_syntax: bool = False
    keys: dict[str, str] = {}
    """By action, the key that replaces its default; "" for none."""
    recent: list[str] = []
    geometry: bytes = b""

    @classmethod
    def load(cls) -> "Settings":
        try:
            return msgspec.json.decode(settings_file().read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return cls()

    def save(self) -> None:
        # Preferences that cannot be kept are no reason to interrupt the work.
        with suppress(AnnotatorError), writing(settings_file()) as stream:
            stream.write(msgspec.json.format(msgspec.json.encode(self)))
