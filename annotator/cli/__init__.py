"""The `annotator` command."""

import gc
import sys
import warnings
from pathlib import Path

from annotator.core.errors import AnnotatorError


def open_window(paths: list[Path]) -> int:
    gc.disable()  # Until the window is up: all that loads meanwhile stays.
    from annotator.gui.application import run

    return run(paths)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    paths = [Path(argument) for argument in sys.argv[1:]]
    # Plain files need no parser of options, which would add a tenth to the window's start.
    if all(path.suffix and path.is_file() for path in paths):
        try:
            sys.exit(open_window(paths))
        except AnnotatorError as error:
            sys.exit(f"Error: {error}")
    from annotator.cli.commands import front

    front(prog_name="annotator")
