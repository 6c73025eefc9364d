"""The `annotator` command."""

import gc
import sys
import warnings
from pathlib import Path

from annotator.core.errors import AnnotatorError
from annotator.core.logbook import note_crashes, note_error


def open_window(paths: list[Path]) -> int:
    gc.disable()  # Until the window is up: all that loads meanwhile stays.
    try:
        from annotator.gui.application import run

        return run(paths)
    except AnnotatorError:
        raise
    except Exception as error:
        from annotator.gui.safety.false_start import announce, explained

        unexpected = note_error(error)
        announce(explained(str(error)) if isinstance(error, ImportError) else unexpected)
        return 1


def _report(kind: type[BaseException], error: BaseException, _: object) -> None:
    if isinstance(error, Exception):
        print(f"Error: {note_error(error)}", file=sys.stderr)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    sys.excepthook = _report
    note_crashes()
    paths = [Path(argument) for argument in sys.argv[1:]]
    # Plain files need no parser of options, which would add a tenth to the window's start.
    if all(path.suffix and path.is_file() for path in paths):
        try:
            sys.exit(open_window(paths))
        except AnnotatorError as error:
            sys.exit(f"Error: {error}")
    from annotator.cli.commands import front

    front(prog_name="annotator")
