"""Choosing which picture of the sentence in focus to export, with a preview."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from annotator.core.errors import AnnotatorError
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.choosing import save_as
from annotator.gui.discourse.figure import figure
from annotator.gui.fields import captioned, narrow_choice, offer
from annotator.gui.search import pictures
from annotator.gui.search.figures import SUFFIXES, Figure, Picture
from annotator.gui.syntax.dependencies import Arcs
from annotator.gui.syntax.phrases import PhraseTree
from annotator.gui.widgets import CENTRE, button, column, configured, guarded, label, row

if TYPE_CHECKING:
    from annotator.gui.project_view import ProjectView

_TREES = {"dependencies": ("Dependency tree", Arcs), "alpino": ("Alpino tree", PhraseTree)}
_WIDTHS = {"page": ("A page, 16 cm", 565), "column": ("A column, 8 cm", 265), "line": ("One line", None)}
_PREVIEW = QSize(860, 380)
_PIXELS_TO_A_CM = 96 / 2.54


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: AnnotateWorkspace) -> None:
        editor = workspace.editor
        if not editor.session.sheet or not editor.focus.fragments:
            raise AnnotatorError("Put the focus in a sentence first: click it, or open a hit.")
        super().__init__(parent)
        self.setWindowTitle("Export the sentence as a figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._session = workspace, editor.session
        self._span = editor.sheet.sentence_span(editor.focus.position)
        self._sentence = editor.sheet.sentence_at(editor.focus.position)
        self.kind, self.lines = narrow_choice("Show"), narrow_choice("Width")
        trees = {name: title for name, (title, _) in _TREES.items()} if self._sentence else {}
        self._discourse = figure(editor.sheet, editor.focus.position)
        trees |= {"discourse": "Discourse tree"} if self._discourse else {}
        offer(self.kind, {"labels": f"Labels: {editor.layer.title}"} | trees)
        offer(self.lines, {name: title for name, (title, _) in _WIDTHS.items()})
        self.preview = configured(QLabel(), alignment=CENTRE, accessibleName="Preview", fixedSize=_PREVIEW)
        self.preview.setStyleSheet("background: white; border: 1px solid palette(mid); border-radius: 6px")
        self.about = label(look="muted")
        self.exports = {
            suffix: button(f"Save as {suffix[1:].upper()}…", partial(self._save, suffix))
            for suffix in SUFFIXES
        }
        self.exports[".pdf"].setProperty("look", "primary")
        self.exports[".pdf"].setDefault(True)
        buttons = row(self.about, None, button("Close", self.reject), *reversed(self.exports.values()))
        self.setLayout(
            column(
                row(captioned(self.kind), captioned(self.lines), None),
                self.preview,
                buttons,
                margins=18,
                spacing=12,
            )
        )
        for box in (self.kind, self.lines):
            box.setMinimumWidth(220)
            box.currentIndexChanged.connect(lambda: guarded(self._draw)())
        self._draw()

    def _picture(self) -> Picture:
        if (kind := self.kind.currentData()) in _TREES and self._sentence:
            diagram = _TREES[kind][1](self._workspace.editor)
            diagram.area.setParent(self)
            diagram.area.hide()
            return pictures.tree(diagram, self._sentence)
        if kind == "discourse" and self._discourse:
            return Picture(*self._discourse)
        return pictures.labelled(self._workspace, self._span, _WIDTHS[self.lines.currentData()][1])

    def _draw(self) -> None:
        self.lines.setEnabled(self.kind.currentData() == "labels")
        words = " ".join(self._workspace.editor.sheet.text[slice(*self._span)].split())
        self.figure = Figure(self._picture(), words[:200])
        box, ratio = self.figure.box, self.devicePixelRatioF()
        zoom = min(1.3, (_PREVIEW.width() - 30) / box.width(), (_PREVIEW.height() - 30) / box.height())
        image = self.figure.image(zoom * ratio)
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))
        self.about.setText(f"{box.width() / _PIXELS_TO_A_CM:.1f} × {box.height() / _PIXELS_TO_A_CM:.1f} cm")

    def _save(self, suffix: str) -> None:
        def write(path: Path) -> None:
            self.figure.save(path)
            self._session.said.emit(f"Saved the figure as {path}.")
            self.accept()

        save_as(
            self,
            "Save the figure",
            self._session.beside_project(f"{self.kind.currentData()}{suffix}"),
            write,
        )


def show(view: "ProjectView") -> None:
    from annotator.gui.search.workspace import Page

    if isinstance(page := view.pages.get("search"), Page) and page.concordance.table.isVisible():
        page.concordance.table.open_current()
    FigureDialog(view, view.annotate).open()
