"""Changes to what a person has reviewed, gathered for a command."""

from bisect import bisect_left

from annotator.core.items import new_id
from annotator.core.spans import Span, bridged, covers, gaps, overlaps, trimmed
from annotator.store.filing import Change
from annotator.store.sheet import Sheet


class Reviews:
    def __init__(self, sheet: Sheet, layer: str) -> None:
        self._sheet, self._layer = sheet, layer
        self.stretches = sheet.reviewed(layer)
        self.changes: list[Change] = []

    def mark(self, span: Span) -> None:
        stretches = self.stretches
        if span[0] < span[1] and not covers(stretches, span):
            self._record(new_id(), span, span[0])
            first, last = (
                max(0, bisect_left(stretches, span) - 1),
                bisect_left(stretches, (span[1], span[1])) + 1,
            )
            joined = bridged([*stretches[first:last], span], self._sheet.text)
            self.stretches = [*stretches[:first], *joined, *stretches[last:]]

    def unmark(self, span: Span) -> None:
        sheet = self._sheet
        for record, stretch in sheet.project.reviews(
            sheet.entry.uid, self._layer, sheet.annotator, span
        ).items():
            if overlaps(stretch, span):
                self._record(record, None, stretch[0])
                for rest in self._without(stretch, span):
                    self._record(new_id(), rest, rest[0])
        self.stretches = [rest for stretch in self.stretches for rest in self._without(stretch, span)]

    def note_committed(self) -> None:
        self._sheet.note_reviews(self._layer, frozenset(change.id for change in self.changes), self.stretches)

    def _without(self, stretch: Span, span: Span) -> list[Span]:
        if not overlaps(stretch, span):
            return [stretch]
        rests = (trimmed(self._sheet.text, rest) for rest in gaps(stretch, [span]))
        return [(start, end) for start, end in rests if start < end]

    def _record(self, record: str, span: Span | None, position: int) -> None:
        entry = self._sheet.entry
        self.changes.append(Change(record, "review", entry.uid, span, self._layer, position, entry.revision))
