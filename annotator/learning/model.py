"""A trained model: plain arrays and a JSON card, so that it is safe to pass around and outlives libraries."""

import io
import zipfile
import zlib
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from annotator.core.errors import AnnotatorError

Arrays = dict[str, NDArray[Any]]


class Model(Struct):
    name: str
    """Recorded with every suggestion that the model makes."""
    settings: dict[str, Any] = {}
    """Label lists and whatever else the layer needs beside the arrays."""
    arrays: Arrays = {}

    def to_bytes(self) -> bytes:
        """A NumPy .npz archive."""
        card = np.frombuffer(msgspec.json.encode({"name": self.name, "settings": self.settings}), np.uint8)
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, card=card, **self.arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as archive:
                arrays = dict(archive)
            card = msgspec.json.decode(arrays.pop("card").tobytes())
            return cls(card["name"], card["settings"], arrays)
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error, msgspec.DecodeError) as error:
            raise AnnotatorError(f"The model is damaged ({error}). Retrain it.") from error
