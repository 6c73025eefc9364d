"""What the window and the command line ask of a worker process, and what comes back: a line of JSON each."""

import sys
from typing import Any

from msgspec import Raw, Struct

from annotator.jobs.tasks import Task


class Request(Struct, tag=True):
    pass


class Analyse(Request):
    project: str
    tasks: list[Task]


class Call(Request):
    """Any function in `jobs` that takes a project, these arguments and `progress`."""

    project: str
    function: str
    """As "module:function"."""
    arguments: dict[str, Any] = {}
    """They arrive as the types that the function declares."""


class InstallPipelines(Request):
    source: str | None


class InstallFrames(Request):
    source: str | None


class InstallLexicon(Request):
    source: str
    lang: str


AnyRequest = Analyse | Call | InstallPipelines | InstallFrames | InstallLexicon


class Progressed(Struct, tag=True):
    message: str
    share: float


class Drafting(Struct, tag=True):
    """The job makes this hidden file or folder, which must go if the job is stopped."""

    path: str


class Done(Struct, tag=True):
    value: Raw


class Failed(Struct, tag=True):
    message: str
    lacks_pipeline: bool = False


Reply = Progressed | Drafting | Done | Failed


def worker_command() -> list[str]:
    # -P: a user's own json.py in the current folder must not be imported.
    return [sys.executable, "-P", "-m", "annotator.jobs.worker"]
