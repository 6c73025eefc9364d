"""Changing many hits at once, after a look at what that would do."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from annotator.analysis.search.notes import has_loose_items
from annotator.analysis.search.query import Hit, Query
from annotator.analysis.search.replies import Preview, Status, Step
from annotator.core.wording import counted
from annotator.gui.fields import captioned, narrow_choice, offer
from annotator.gui.search.desk import Desk
from annotator.gui.search.hit_table import HitTable
from annotator.gui.session import Session
from annotator.gui.widgets import button, column, configured, label, row, show_problem

_ACTIONS = {"relabel": "Relabel", "accept": "Accept", "reject": "Reject or delete", "annotate": "Annotate"}
_LISTED = 6


class _Steps(HitTable):
    def __init__(self) -> None:
        self.steps: list[Step] = []
        super().__init__(
            "Preview", lambda number: self.steps[number].hit if number < len(self.steps) else None
        )

    def cell(self, number: int, hit: Hit, name: str) -> str:
        return self.steps[number].what if name == "change" else super().cell(number, hit, name)

    def is_faint(self, number: int) -> bool:
        return not self.steps[number].is_changed

    def show_steps(self, steps: list[Step]) -> None:
        self.steps = steps
        self.show_rows(len(steps))
        self.fit_to([step.hit for step in steps[:200]], ["document", "match", "change"])


def _listed(counts: list[tuple[str, int]]) -> str:
    named = [f"{what} ({count:,})" for what, count in counts[:_LISTED]]
    return ", ".join(named + [f"and {len(counts) - _LISTED:,} more"] * (len(counts) > _LISTED))


class ChangeDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        desk: Desk,
        action: str,
        query: Query,
        status: Status,
        selected: list[tuple[int, int]],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Change the hits")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._desk, self._selected = session, desk, selected
        self._layers_hit = list(dict.fromkeys(hit.layer for hit in status.hits if hit.layer))
        self._is_applying, self._title = False, ""
        self.action, self.scope, self.layer, self.label = map(
            narrow_choice, ("Action", "Hits", "Layer", "Label")
        )
        offer(self.action, _ACTIONS if query.finds_items else {"annotate": _ACTIONS["annotate"]})
        self.action.setCurrentIndex(self.action.findData(action))
        chosen = len({number for first, last in selected for number in range(first, last)})
        offer(
            self.scope,
            {"all": f"All {status.total:,}"} | ({"selected": f"The {chosen:,} selected"} if chosen else {}),
        )
        self.scope.setCurrentIndex(chosen > 1)
        layers = (session.definitions[name] for name in session.layers)
        offer(self.layer, {each.name: each.title for each in layers if has_loose_items(each)})
        self.layer.setCurrentIndex(max(0, self.layer.findData(query.layer)))
        configured(self.label, editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.steps, self.summary = _Steps(), label(wrap=True)
        self.steps.layers = session.definitions
        self.summary.setMinimumHeight(42)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.apply, cancel = button("", self._apply, "primary"), button("Cancel", self.reject)
        self.apply.setDefault(True)
        boxes = self.action, self.scope, self.layer, self.label
        whose = label(f"Recorded under the name “{session.annotator}”. One undo takes it all back.", "muted")
        parts = (
            row(*map(captioned, boxes), spacing=10),
            self.summary,
            self.steps,
            row(whose, None, cancel, self.apply),
        )
        self.setLayout(column(*parts, margins=18, spacing=10, grow=self.steps))
        self.resize(min(1000, parent.width() - 40), min(580, parent.height()))
        self._timer = QTimer(self, singleShot=True, interval=150)
        self._timer.timeout.connect(self._plan)
        for box in (self.action, self.layer):
            box.activated.connect(self._offer_labels)
        self.scope.activated.connect(self._outdate)
        self.label.editTextChanged.connect(self._outdate)
        self.finished.connect(self._timer.stop)
        self.finished.connect(lambda: desk.drop("change"))
        self._offer_labels()
        (self.label if self.label.isEnabled() else self.action).setFocus()

    def _offer_labels(self) -> None:
        action, definitions = self.action.currentData(), self._session.definitions
        self.layer.setEnabled(action == "annotate")
        self.label.setEnabled(action in ("relabel", "annotate"))
        if action != "annotate" and self._layers_hit:
            self.layer.setCurrentIndex(self.layer.findData(self._layers_hit[0]))
        elif self.layer.currentIndex() < 0:
            self.layer.setCurrentIndex(0)
        names = [self.layer.currentData()] if action == "annotate" else self._layers_hit
        labels = [
            name
            for layer in (definitions[each] for each in names if each in definitions)
            if not (action == "annotate" and layer.shape == "predicate")
            for name in (*layer.labels, *layer.link_labels, *(each.name for each in layer.polarities))
        ]
        offer(self.label, {name: name for name in labels})
        self.label.setCurrentIndex(-1)
        self._outdate()

    def _outdate(self) -> None:
        self._desk.drop("change")
        lacks_label = self.label.isEnabled() and not self.label.currentText().strip()
        self._say(
            "Choose a label to see what would change." if lacks_label else "Working out what would change…"
        )
        (self._timer.stop if lacks_label else self._timer.start)()

    def _say(self, message: str) -> None:
        self.summary.setText(message)
        self.steps.show_steps([])
        self.apply.setEnabled(False)
        self.apply.setText(self.action.currentText())

    def _plan(self) -> None:
        edit = {
            "action": self.action.currentData(),
            "label": self.label.currentText(),
            "layer": self.layer.currentData() or "",
        }
        self._desk.ask(
            *("change", "preview", Preview, self._show, self._say),
            annotator=self._session.annotator,
            edit=edit,
            ranges=self._selected if self.scope.currentData() == "selected" else [],
        )

    def _show(self, preview: Preview) -> None:
        changed, skipped = (sum(count for _, count in each) for each in (preview.changed, preview.skipped))
        lines = [
            f"Changes {counted(changed, 'hit')}: {_listed(preview.changed)}."
            if changed
            else "Nothing would change."
        ]
        lines += [f"Leaves {skipped:,} alone: {_listed(preview.skipped)}."] * bool(skipped)
        lines += [f"The first {len(preview.steps):,} are listed."] * (len(preview.steps) < changed + skipped)
        self.summary.setText(" ".join(lines))
        self.steps.show_steps(preview.steps)
        self.apply.setEnabled(bool(changed))
        self.apply.setText(f"{self.action.currentText()} {counted(changed, 'hit')}")
        self._title = preview.title

    def _apply(self) -> None:
        self._is_applying = True
        self.setEnabled(False)
        self.summary.setText("Making the changes…")
        self._session.set_locked(True)
        self._desk.ask("change", "apply", int, lambda _: self._end(""), self._end)

    def _end(self, problem: str) -> None:
        session, parent, self._is_applying = self._session, self.parentWidget(), False
        session.set_locked(False)
        self.accept()
        session.reload()
        if problem:
            show_problem(parent, problem)
        else:
            session.said.emit(f"Done: {self._title}.")

    def reject(self) -> None:
        if not self._is_applying:
            super().reject()
