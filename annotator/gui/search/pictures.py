"""The sentence in focus, painted by the code that paints it in the window."""

from collections.abc import Sequence
from math import ceil

from PySide6.QtCore import QSizeF

from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.gui.annotate.layout import Mark, Metrics, PassageLayout
from annotator.gui.annotate.painting import Emphasis, paint_passage
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.search.figures import Picture
from annotator.gui.syntax.diagram import Diagram

_SIZE = 16
_ENDLESS = 30_000


class _Layout(PassageLayout):
    only = ""
    """A predicate, if the others are to be left out."""

    def place(self, marks: Sequence[Mark]) -> None:
        """Without what only helps while annotating: other layers' underlines, and rejections."""
        shown = (mark for mark in marks if mark.text and mark.item.status != "rejected")
        super().place(
            [mark for mark in shown if not self.only or self.only in (mark.item.id, mark.item.parent)]
        )


def labelled(workspace: AnnotateWorkspace, span: Span, width: int | None) -> Picture:
    """On the layer in use, in lines of at most `width` pixels."""
    sheet, canvas, predicate = workspace.editor.sheet, workspace.canvas, workspace.editor.focus.predicate
    trial = PassageLayout(sheet.text, span, Metrics(_SIZE, width or _ENDLESS, False))
    longest = ceil(max(line.shaped.naturalTextWidth() for line in trial.lines)) + 1
    layout = _Layout(sheet.text, span, Metrics(_SIZE, longest, canvas.metrics.has_arcs))
    layout.only = predicate.id if predicate and workspace.editor.layer.shape == "predicate" else ""
    canvas.decorate(sheet.passage_at(span[0]), layout)
    emphasis = Emphasis("", predicate.id if predicate else "", (), None, (), ())
    return Picture(
        QSizeF(longest, layout.height),
        lambda painter: paint_passage(painter, layout, 0, layout.height, emphasis),
    )


def tree(diagram: Diagram, sentence: Sentence) -> Picture:
    diagram.make_figure(sentence)
    return Picture(QSizeF(diagram.size()), lambda painter: diagram.draw(painter, sentence))
