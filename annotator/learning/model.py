"""A trained model: plain arrays and a JSON card, so that it is safe to pass around and outlives libraries."""

import io
import zipfile
import zlib
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from annotator.core.errors import AnnotatorError

Arrays = dict[str, NDArray[Any]]
_LARGEST = 2**30
_DAMAGE = (
    *(ValueError, KeyError, EOFError, OSError, RuntimeError, MemoryError),
    *(zipfile.BadZipFile, zlib.error, msgspec.DecodeError),
)


class _Card(Struct):
    name: str
    settings: dict[str, Any]


class Model(Struct):
    name: str
    """Recorded with every suggestion that the model makes."""
    settings: dict[str, Any] = {}
    """Label lists and whatever else the layer needs beside the arrays."""
    arrays: Arrays = {}

    def to_bytes(self) -> bytes:
        """A NumPy .npz archive."""
        card = np.frombuffer(msgspec.json.encode(_Card(self.name, self.settings)), np.uint8)
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, card=card, **self.arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        try:
            if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _LARGEST:
                raise ValueError(f"it unpacks to more than {_LARGEST // 2**20} MB")
            with np.load(io.BytesIO(data), allow_pickle=False) as archive:
                arrays = {name: np.asarray(archive[name]) for name in archive.files}
            card = msgspec.json.decode(arrays.pop("card").tobytes(), type=_Card)
            return cls(card.name, card.settings, arrays)
        except _DAMAGE as error:
            raise AnnotatorError(
                f"The model is damaged ({error}). Retrain it, or go back to an earlier one."
            ) from error


def starter_file(layer: str, lang: str) -> Traversable:
    return files("annotator") / "resources" / "models" / f"{layer}-{lang}.npz"
