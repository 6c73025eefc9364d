"""Making a relation: from the span in focus to one that is stepped to, clicked or dropped on."""

from annotator.core.items import Item
from annotator.core.spans import Fragments
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.focus import Focus
from annotator.store import decisions

_FURTHEST = 50
"""Passages in which to look for the next span."""


class Relating:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor

    def _spans(self, index: int) -> list[Item]:
        items = self._editor.sheet.items(self._editor.layer.name, index)
        return [item for item in items if not item.parent and item.status != "rejected"]

    @property
    def target(self) -> Item | None:
        """The span that is being aimed at."""
        focus = self._editor.focus
        if not focus.relates:
            return None
        spans = self._spans(self._editor.sheet.passage_at(focus.fragments[0][0]))
        return next((item for item in spans if item.fragments == focus.fragments), None)

    def _aim(self, place: Fragments, *, reveal: bool = True) -> None:
        editor = self._editor
        editor.set_focus(Focus(place, None, editor.focus.predicate, relates=True), reveal=reveal)

    def _neighbour(self, direction: int) -> Item | None:
        editor, sheet, source = self._editor, self._editor.sheet, self._editor.focus.predicate
        fragments = editor.focus.fragments
        here, first = (fragments[0][0], -fragments[-1][1]), sheet.passage_at(fragments[0][0])
        for index in range(first, first + direction * _FURTHEST, direction):
            for item in self._spans(index)[::direction] if 0 <= index < len(sheet.passages) else ():
                there = (item.start, -item.end)
                if (there > here if direction > 0 else there < here) and source and item.id != source.id:
                    return item
        return None

    def start(self) -> None:
        editor, source = self._editor, self._editor.focus.predicate
        if not source or source.status == "rejected":
            editor.session.said.emit("First choose the span from which the relation starts.")
        elif other := self._neighbour(1) or self._neighbour(-1):
            self._aim(other.fragments)
        else:
            editor.session.said.emit("There is no other span nearby. Mark the other end first.")

    def step(self, direction: int) -> None:
        if other := self._neighbour(direction):
            self._aim(other.fragments)

    def hit(self, place: Fragments) -> None:
        """With the mouse. Where there is no label to choose, that makes the relation."""
        if (
            (source := self._editor.focus.predicate)
            and source.status != "rejected"
            and place != source.fragments
        ):
            self._aim(place, reveal=False)
            if len(self._editor.layer.link_labels) < 2:
                self.accept()

    def accept(self) -> None:
        if len(labels := self._editor.layer.link_labels) < 2:
            self.finish(next(iter(labels), ""))
        else:
            self._editor.session.said.emit("Choose a label for the relation.")

    def finish(self, label: str) -> None:
        editor, source, target = self._editor, self._editor.focus.predicate, self.target
        if source and target:
            editor.focus = editor.focus._replace(relates=False)
            editor.decide(lambda: decisions.relate(editor.sheet, editor.layer, source, target, label))
