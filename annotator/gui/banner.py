"""The strip under the top bar: installs the pipelines, and says why suggestions have stopped."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from annotator.gui.choosing import choose_folder
from annotator.gui.widgets import Meter, button, configured, label, row
from annotator.gui.worker import Worker
from annotator.jobs import messages
from annotator.syntax.installer import missing_pipelines


class Banner(QFrame):
    cleared = Signal()
    """Whatever stopped the suggestions may be over."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, visible=False)
        self.setProperty("look", "banner")
        self.worker = Worker(self)
        self.message, self.meter = label(wrap=True), Meter()
        self.retry = button("Try again", self._retry)
        self.from_folder = button(
            "Install from a folder…",
            lambda: choose_folder(self, "The folder with the pipelines", self.install),
        )
        self.cancel = button("Cancel", self._cancel)
        layout = row(
            self.message,
            self.meter,
            self.from_folder,
            self.retry,
            self.cancel,
            margins=(18, 8, 12, 8),
            grow=self.message,
        )
        layout.setStretchFactor(self.meter, 1)
        self.setLayout(layout)

    def install(self, source: Path | None = None) -> None:
        request = messages.InstallPipelines(str(source) if source else None)
        self.worker.ask(request, list[str], lambda _: self._clear(), self.explain, self.meter.report)
        self.meter.report("Installing the language pipelines, this once", 0)
        self._arrange()

    def explain(self, failure: messages.Failed) -> None:
        if not self.worker.is_busy:
            self.worker.stop()
            self.message.setText(failure.message)
            self._arrange()

    def _arrange(self) -> None:
        is_busy = self.worker.is_busy
        self.meter.setVisible(is_busy)
        self.cancel.setVisible(is_busy)
        self.message.setVisible(not is_busy)
        self.retry.setVisible(not is_busy)
        self.from_folder.setVisible(not is_busy and bool(missing_pipelines()))
        self.show()

    def _cancel(self) -> None:
        self.worker.stop()
        self.explain(
            messages.Failed(
                "Without the language pipelines you can read and annotate, but get no suggestions."
            )
        )

    def _retry(self) -> None:
        if missing_pipelines():
            self.install()
        else:
            self._clear()

    def _clear(self) -> None:
        self.worker.stop()
        self.hide()
        self.cleared.emit()
