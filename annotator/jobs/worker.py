"""A worker process: answers requests on standard input until that closes."""

import os
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import msgspec

from annotator.core.errors import AnnotatorError, MissingPipelineError
from annotator.core.logbook import note_crashes, note_error
from annotator.core.progress import Progress
from annotator.formats.drafts import on_draft
from annotator.formats.files import Location
from annotator.jobs import messages
from annotator.jobs.garbage import collect_seldom
from annotator.store.project import Project

_AS_JSON: dict[object, object] = {Location: str, Sequence[Location]: list[str]}


def perform(request: messages.AnyRequest, progress: Progress) -> object:
    """Each branch imports only what it needs: most jobs can do without spaCy's seconds."""
    match request:
        case messages.Analyse(path, tasks):
            from annotator.jobs.engine import analyse

            return analyse(tasks, Path(path))
        case messages.InstallPipelines(source):
            from annotator.syntax.installer import install_pipelines

            return install_pipelines(Path(source) if source else None, progress)
        case messages.InstallFrames(source):
            from annotator.formats.frames import install_frames

            return install_frames(Path(source) if source else None, progress)
        case messages.InstallLexicon(lexicon, lang):
            from annotator.formats.lexicons import install_lexicon

            return install_lexicon(lexicon, lang)[1]
        case messages.Call(path, name, arguments):
            module, function = name.split(":")
            job = getattr(import_module(f"annotator.jobs.{module}"), function)
            kinds = {key: _AS_JSON.get(kind, kind) for key, kind in get_type_hints(job).items()}
            typed = {key: msgspec.convert(value, kinds[key]) for key, value in arguments.items()}
            with Project(path) as project:
                return job(project, **typed, progress=progress)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # The window goes first.
    note_crashes()
    collect_seldom()
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    last_report = 0.0

    def reply(message: messages.Reply) -> None:
        try:
            replies.write(msgspec.json.encode(message) + b"\n")
            replies.flush()
        except OSError:
            sys.exit()  # Nobody is listening any more.

    def progress(message: str, share: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > 0.1:
            last_report = time.monotonic()
            reply(messages.Progressed(message, share))

    on_draft.set(lambda path: reply(messages.Drafting(path)))
    for line in sys.stdin.buffer:
        try:
            value = perform(msgspec.json.decode(line, type=messages.AnyRequest), progress)
            reply(messages.Done(msgspec.Raw(msgspec.json.encode(value))))
        except AnnotatorError as error:
            reply(messages.Failed(str(error), isinstance(error, MissingPipelineError)))
        except Exception as error:
            reply(messages.Failed(note_error(error)))
    os._exit(0)  # The download library can crash in the interpreter's own clean-up.


if __name__ == "__main__":
    main()
