"""The point in focus, and what can be decided on it. No widgets."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from annotator.analysis.adjudication import rulings
from annotator.analysis.adjudication.docket import Docket, Hearing
from annotator.analysis.adjudication.latecomers import latecomers
from annotator.analysis.adjudication.points import Option, Point
from annotator.core.items import Item, Place
from annotator.core.people import GOLD
from annotator.gui.adjudicate.panels import Agenda, Counts
from annotator.gui.session import Session
from annotator.store.project import Entry

Wanted = Callable[[Docket, Point], bool]


class Walk(QObject):
    moved = Signal()
    decided = Signal()

    def __init__(self, session: Session, agenda: Agenda) -> None:
        super().__init__(session)
        self._session, self._agenda = session, agenda
        self.layer = ""
        self.hearing: Hearing | None = None
        self.point: Point | None = None
        self._index = 0

    @property
    def focus(self) -> tuple[Hearing, Docket, Point] | None:
        hearing, point = self.hearing, self.point
        return (hearing, hearing.docket(self._index), point) if hearing is not None and point else None

    def late(self, docket: Docket, point: Point) -> list[int]:
        return [] if self.hearing is None else latecomers(self.hearing, docket, point, self._agenda.arrivals)

    def _is_waiting(self, docket: Docket, point: Point) -> bool:
        return not point.is_agreed if docket.is_open(point) else bool(self.late(docket, point))

    def open(self, entry: Entry | None, place: Place | None = None) -> None:
        """At a place, or else at the first disagreement that is open, or else at anything."""
        self.hearing = Hearing(self._session.project, entry, self.layer) if entry else None
        self.point, self._index = None, 0
        if not (
            (place and self._find(place))
            or self._advance(1, self._is_waiting)
            or self._advance(1, Docket.is_contested)
            or self._advance(1, lambda *_: True)
        ):
            self.moved.emit()
        elif focus := self.focus:  # A document's chains are too many to align twice.
            self._agenda.note(focus[0], self._index)

    def _find(self, place: Place) -> bool:
        if self.hearing is None or not place[1]:
            return False
        position = (place[0] or place[1])[0][0]
        if points := self.hearing.docket(self.hearing.index_at(position)).points:
            there = (
                each
                for each in points
                if place[1] in (each.fragments, *(item.fragments for item in each.items.values()))
            )
            self.show(
                min(list(there) or points, key=lambda each: (abs(each.position - position), each.is_agreed))
            )
        return bool(points)

    def show(self, point: Point) -> None:
        if self.hearing is not None:
            self.point, self._index = point, self.hearing.index_at(point.position)
            self.moved.emit()

    def _ahead(self, direction: int, skips_settled: bool) -> Iterator[tuple[Docket, Point]]:
        if (hearing := self.hearing) is None:
            return
        for index in range(self._index, len(hearing) if direction > 0 else -1, direction):
            if not (skips_settled and self._agenda.is_settled(hearing.sheet.entry.uid, index)):
                docket = hearing.docket(index)
                points = docket.points[::direction]
                here = points.index(self.point) + 1 if self.point and index == self._index else 0
                yield from ((docket, point) for point in points[here:])

    def _advance(self, direction: int, wanted: Wanted) -> bool:
        found = next(
            (each[1] for each in self._ahead(direction, wanted == self._is_waiting) if wanted(*each)), None
        )
        if found:
            self.show(found)
        return found is not None

    def step(self, direction: int, wanted: Wanted) -> None:
        if not self._advance(direction, wanted):
            self._session.said.emit(f"This is the document's {'last' if direction > 0 else 'first'}.")

    def step_open(self, direction: int = 1) -> None:
        """On through the other documents, and round to this one's start."""
        if self.hearing is None or self._advance(direction, self._is_waiting):
            return
        here, entries = (self.hearing, self.point, self._index), list(self._agenda.rows)[::direction]
        after = entries.index(self.hearing.sheet.entry) + 1
        for entry in entries[after:] + entries[:after]:
            if not self._agenda.is_settled(entry.uid):
                self.hearing = Hearing(self._session.project, entry, self.layer)
                self.point, self._index = None, 0 if direction > 0 else len(self.hearing) - 1
                if self._advance(direction, self._is_waiting):
                    return
        self.hearing, self.point, self._index = here
        self.moved.emit()
        is_left = any((self._agenda.total(entry.uid) or Counts()).agreed for entry in entries)
        self._session.said.emit("No disagreement is open." + " What is agreed has yet to be taken." * is_left)

    def rule(self, option: Option | None, *, advances: bool = True) -> None:
        if focus := self.focus:
            hearing, docket, point = focus
            was_open = docket.is_open(point) or self.late(docket, point)
            rulings.rule(docket, point, option)
            self._agenda.note(hearing, self._index)
            self.decided.emit()
            if advances and was_open:
                self.step_open()
            else:
                self.moved.emit()

    def relabel(self, label: str) -> None:
        self._amend(lambda item: replace(item, label=label))

    def reword(self, sentences: list[str]) -> None:
        self._amend(lambda item: replace(item, values=item.values | {"sentences": sentences, "edited": True}))

    def _amend(self, change: Callable[[Item], Item]) -> None:
        if self.point:
            first = self.point.options[0]
            item = change(self.point.gold or first.item)
            self.rule(Option(item, first.people, first.follows, first.end))

    def reverse(self, *, undoes: bool) -> str | None:
        """Undo or redo in the gold. Returns the layer to read afresh, unless only one point changed."""
        history = self._session.project.history
        reversal = history.undo(GOLD) if undoes else history.redo(GOLD)
        if reversal is None:
            self._session.said.emit(f"There is nothing to {'undo' if undoes else 'redo'} in the gold.")
            return None
        command = reversal.command
        self._session.said.emit(f"{'Undid' if undoes else 'Redid'}: {command.title}.")
        entry = next((each for each in self._agenda.rows if each.uid == command.document), None)
        if command.layer != self.layer or not entry or not command.place[1]:
            return command.layer or self.layer
        if self.hearing is None or self.hearing.sheet.entry != entry:
            self.hearing = Hearing(self._session.project, entry, self.layer)
        self._index = self.hearing.index_at((command.place[0] or command.place[1])[0][0])
        self.hearing.reread_gold(self._index)
        self._agenda.note(self.hearing, self._index)
        self.decided.emit()
        return None if self._find(command.place) else self.layer
