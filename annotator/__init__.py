"""An offline annotation workbench for English and Dutch. These names are its Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

from annotator.core.version import VERSION

if TYPE_CHECKING:
    from annotator.api import *  # noqa: F403

__version__ = VERSION
__all__ = [  # noqa: F405
    "Agreement",
    "AnnotatorError",
    "ChainScores",
    "Document",
    "Item",
    "Project",
    "Scores",
    "Sentence",
    "Token",
    "Training",
    "evaluate",
    "export",
    "import_documents",
    "install_frames",
    "measure_agreement",
    "predict",
    "read",
    "setup",
    "train",
    "write",
    "write_agreement",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API loads on first use, so that the window starts without it."""
        if name in __all__:
            return getattr(import_module("annotator.api"), name)
        raise AttributeError(f"module 'annotator' has no attribute {name!r}")
