"""File dialogs that do not block."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from annotator.gui.widgets import ask_to_confirm, guarded


def _dialog(
    parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: guarded(then)([Path(name) for name in dialog.selectedFiles()]))
    return dialog


def choose_files(parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
    _dialog(parent, title, f"{kinds};;All files (*)", QFileDialog.FileMode.ExistingFiles, then).open()


def choose_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    _dialog(
        parent,
        title,
        f"{kinds};;All files (*)",
        QFileDialog.FileMode.ExistingFile,
        lambda paths: then(paths[0]),
    ).open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _dialog(parent, title, "", QFileDialog.FileMode.Directory, lambda paths: then(paths[0])).open()


def choose_new_file(parent: QWidget, title: str, proposal: Path, then: Callable[[Path], object]) -> None:
    """Whether a file of that name may be replaced is for the caller to settle."""
    dialog = _dialog(parent, title, "", QFileDialog.FileMode.AnyFile, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(proposal.suffix)
    dialog.selectFile(str(proposal))
    dialog.open()


def ask_to_replace(parent: QWidget, path: Path, write: Callable[[], object]) -> None:
    """Writes at once if there is no such file."""
    if path.is_file():
        ask_to_confirm(parent, f"{path} exists already. Replace it?", "Replace", write)
    else:
        write()


def save_as(parent: QWidget, title: str, proposal: Path, write: Callable[[Path], object]) -> None:
    choose_new_file(parent, title, proposal, lambda path: ask_to_replace(parent, path, lambda: write(path)))
