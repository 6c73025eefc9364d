"""The window's end of a worker process."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Qt, QTemporaryDir
from PySide6.QtWidgets import QDialog, QWidget

from annotator.core.logbook import note, note_error
from annotator.core.progress import Progress, silent
from annotator.formats.drafts import remove_scratch
from annotator.gui.widgets import Meter, button, column, guarded, row, show_problem
from annotator.jobs import messages

DIED = messages.Failed("The background process stopped unexpectedly. Your work is safe; try again.")


class _Asked(NamedTuple):
    kind: Any
    on_done: Callable[[Any], object]
    on_failed: Callable[[messages.Failed], object]
    on_progress: Progress


def _deliver(asked: _Asked, value: msgspec.Raw) -> None:
    """Whoever asked hears something, or would wait for ever."""
    try:
        answer = msgspec.json.decode(value, type=asked.kind)
    except msgspec.DecodeError as error:
        guarded(asked.on_failed)(messages.Failed(note_error(error)))
    else:
        guarded(asked.on_done)(answer)


def _next_reply(process: QProcess) -> messages.Reply:
    reply: messages.Reply = msgspec.json.decode(process.readLine().data(), type=messages.Reply)
    return reply


class Worker(QObject):
    """Starts with the first request, and again with the next one if it has died."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.process: QProcess | None = None
        self._asked: deque[_Asked] = deque()
        self._drafts: list[str] = []
        """Those of the request under way."""
        self._temporary: QTemporaryDir | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._asked)

    def ask(
        self,
        request: messages.Request,
        kind: Any,
        on_done: Callable[[Any], object],
        on_failed: Callable[[messages.Failed], object],
        on_progress: Progress = silent,
    ) -> None:
        """`on_done` gets the answer as a value of type `kind`."""
        self._asked.append(_Asked(kind, on_done, on_failed, on_progress))
        if self.process is None:
            self.process = process = QProcess(self)
            process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
            # A process that is killed cannot clear up, so its temporary files go in a folder of ours.
            self._temporary, environment = QTemporaryDir(), QProcessEnvironment.systemEnvironment()
            if self._temporary.isValid():
                environment.insert("TMPDIR", self._temporary.path())
            process.setProcessEnvironment(environment)
            process.readyReadStandardOutput.connect(self._read)
            process.finished.connect(self._died)
            process.errorOccurred.connect(self._failed_to_start, Qt.ConnectionType.QueuedConnection)
            program, *arguments = messages.worker_command()
            process.start(program, arguments)
        self.process.write(msgspec.json.encode(request) + b"\n")

    def stop(self) -> None:
        """Cancel everything. A job's writes are one transaction, so none is left half done."""
        self._asked.clear()
        process, self.process = self.process, None
        if process:
            process.blockSignals(True)
            process.kill()
            process.waitForFinished()
            process.deleteLater()
            while process.canReadLine():
                if isinstance(reply := _next_reply(process), messages.Drafting):
                    self._drafts.append(reply.path)
        while self._drafts:
            remove_scratch(Path(self._drafts.pop()))
        self._temporary = None

    def _read(self) -> None:
        while self.process and self.process.canReadLine():
            match _next_reply(self.process):
                case messages.Drafting(path):
                    self._drafts.append(path)
                case messages.Progressed(message, share):
                    self._asked[0].on_progress(message, share)
                case messages.Done(value):
                    self._drafts.clear()
                    _deliver(self._asked.popleft(), value)
                case messages.Failed() as failure:
                    guarded(self._asked.popleft().on_failed)(failure)

    def _failed_to_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._died()

    def _died(self) -> None:
        if self.process:
            note(f"A worker stopped with code {self.process.exitCode()}: {self.process.errorString()}.")
        self.interrupt()

    def interrupt(self) -> None:
        """Stop, and tell those who wait for an answer."""
        unanswered = list(self._asked)
        self.stop()
        for asked in unanswered:
            guarded(asked.on_failed)(DIED)


class Job(QDialog):
    """One request in a process of its own, behind a progress bar that can cancel it."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        request: messages.Request,
        kind: Any,
        on_done: Callable[[Any], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.meter = Meter()
        self.meter.report(title, 0)
        self.setLayout(column(self.meter, row(None, button("Cancel", self.reject)), margins=16))
        self.setMinimumWidth(420)
        self.worker = Worker(self)
        self.finished.connect(self.worker.stop)
        self.finished.connect(self.deleteLater)

        def finish(then: Callable[[], object]) -> None:
            self.accept()
            then()

        self.worker.ask(
            request,
            kind,
            lambda value: finish(lambda: on_done(value)),
            lambda failure: finish(lambda: show_problem(parent, failure.message)),
            self.meter.report,
        )
        self.open()
