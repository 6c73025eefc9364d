"""Installing the pipelines from a script or the command line."""

import subprocess
from pathlib import Path

import msgspec

from annotator.core.errors import AnnotatorError
from annotator.core.progress import Progress, silent
from annotator.formats.files import Location
from annotator.jobs import messages
from annotator.syntax.installer import missing_pipelines


def setup(source: Location | None = None, progress: Progress = silent) -> list[str]:
    """Install the pipelines that are missing, by download or from a folder, and return their languages."""
    if not missing_pipelines():
        return []
    request = messages.InstallPipelines(str(Path(source).absolute()) if source else None)
    with subprocess.Popen(messages.worker_command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        assert worker.stdin and worker.stdout
        worker.stdin.write(msgspec.json.encode(request) + b"\n")
        worker.stdin.close()
        for line in worker.stdout:
            match msgspec.json.decode(line, type=messages.Reply):
                case messages.Progressed(message, share):
                    progress(message, share)
                case messages.Failed(message):
                    raise AnnotatorError(message)
                case messages.Done(value):
                    return msgspec.json.decode(value, type=list[str])
    raise AnnotatorError("The installer stopped unexpectedly. Run `annotator setup` again.")
