"""An offline annotation workbench for English and Dutch. These names are its Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

from annotator.core.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from annotator.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The window starts without any of the API."""
        return getattr(import_module("annotator.api"), name)

    def __dir__() -> list[str]:
        return dir(import_module("annotator.api"))
