"""The stored examples that decide an item, according to the memory-based learner."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QSplitter, QTreeWidgetItem, QWidget

from annotator.core.items import Item, Place
from annotator.core.schema import Layer
from annotator.core.wording import counted
from annotator.gui.cases import CaseList, Lead
from annotator.gui.experiments.form import MemoryForm
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import Elided, Meter, button, column, configured, frame, label, row, table, tip
from annotator.gui.worker import Worker
from annotator.jobs import messages
from annotator.jobs.experiments.explanations import Explanation, Neighbour

_WORKER = "neighbours"
_REMARK = "This is the memory-based learner’s view; the suggestions in the text come from another model."


def _differing(explanation: Explanation, neighbour: Neighbour) -> list[int]:
    """The weightiest feature first."""
    pairs = enumerate(zip(explanation.values, neighbour.values, strict=True))
    return sorted((at for at, (own, other) in pairs if own != other), key=lambda at: -explanation.weights[at])


def _caption(explanation: Explanation, neighbour: Neighbour) -> str:
    differing = counted(len(_differing(explanation, neighbour)), "difference")
    parts = [neighbour.label, f"distance {neighbour.distance:.3f}", differing]
    return " · ".join([*parts, "voted" if neighbour.voted else "too far to vote"])


def _verdict(explanation: Explanation) -> str:
    label, own, voters = explanation.label, explanation.own_label, sum(explanation.votes.values())
    votes = sorted(explanation.votes.items(), key=lambda pair: -pair[1])
    split = f" ({', '.join(f'{count} {name}' for name, count in votes)})" if len(votes) > 1 else ""
    memory = ("a sample of " if explanation.is_sample else "") + counted(
        explanation.stored, "reviewed example"
    )
    nearest = "nearest says" if voters == 1 else f"{voters:,} nearest say"
    here = "as it is labelled here" if label == own else f"but here it is {own}"
    return f"Of {memory}, the {nearest} {label}{split}, {here}."


class NeighboursDialog(QDialog):
    """It does not block the window, so that a click on an example can show its place."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        layer: Layer | str,
        item: Item,
        parent_item: Item | None = None,
    ) -> None:
        super().__init__(parent)
        assert session.sheet
        self.setWindowTitle("Nearest examples")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._layer, self._home = layer if isinstance(layer, str) else layer.name, session.sheet.entry.uid
        self._question = {"document": self._home, "annotator": session.annotator, "layer": self._layer}
        self._items, self._is_waiting = {"item": item, "parent": parent_item}, False
        self.explanation: Explanation | None = None
        # The worker outlives the dialog, with the examples in it, so the next question is answered at once.
        self._worker = session.findChild(Worker, _WORKER) or configured(Worker(session), objectName=_WORKER)
        for earlier in parent.window().findChildren(NeighboursDialog):
            if earlier is not self:
                earlier.reject()
        self.options, self.meter, self.verdict = MemoryForm(), Meter(), label(look="strong", wrap=True)
        self.case = configured(CaseList(session, "The item", ""), fixedHeight=52)
        self.examples = CaseList(session, "Nearest examples", "")
        self.features = table("Features", "Feature", "Weight", "Here", "There")
        header = self.features.header()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for at in (0, 1):
            header.setSectionResizeMode(at, QHeaderView.ResizeMode.ResizeToContents)
        self._details = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._details.addWidget(frame(column(label("Nearest first", "caption"), self.examples, spacing=4)))
        self._details.addWidget(self.features)
        self._details.setSizes([520, 420])
        remark = Elided("muted")
        remark.setText(_REMARK)
        close = button("Close", self.reject)
        close.setAutoDefault(False)
        layout = column(
            row(self.case, self.options, spacing=16, grow=self.case),
            *(self.meter, self.verdict, self._details),
            margins=0,
            spacing=10,
            grow=self._details,
        )
        layout.addStretch()
        self.setLayout(column(layout, row(remark, close, grow=remark), margins=16, grow=layout))
        self.resize(980, 560)
        self._details.hide()
        place = parent_item.fragments if parent_item else (), item.fragments
        self.case.set_rows([Lead(self._home, self._layer, place, item.label or "In focus")])
        self.examples.selectionModel().currentChanged.connect(lambda index: self._compare(index.row()))
        self.options.changed.connect(self._ask)
        self.finished.connect(self._give_up)
        session.destroyed.connect(self.reject)
        self._ask()
        self.show()

    def _give_up(self) -> None:
        if self._is_waiting:
            self._is_waiting = False
            self._worker.stop()

    def _ask(self) -> None:
        if self._is_waiting:  # The answer that is on its way will be asked for again.
            return
        options, self._is_waiting = self.options.options(), True

        def answered(explanation: Explanation) -> None:
            self._is_waiting = False
            if options == self.options.options():
                self._show(explanation)
            else:
                self._ask()

        request = self._session.call(
            "experiments.neighbours:nearest_examples", **self._question, **self._items, options=options
        )
        self._worker.ask(request, Explanation, answered, self._failed, self.meter.report)
        self.meter.report("Gathering the reviewed examples", 0)
        self.meter.setVisible(self.explanation is None)

    def _failed(self, failure: messages.Failed) -> None:
        self._is_waiting, self.explanation = False, None
        self.verdict.setText(failure.message)
        self.meter.hide()
        self._details.hide()

    def _show(self, explanation: Explanation) -> None:
        self.explanation = explanation
        self.verdict.setText(_verdict(explanation))
        self.case.set_rows(
            [self._lead(self._home, explanation.place, explanation.own_label, explanation.partner)]
        )
        self.examples.set_rows(
            [
                self._lead(each.document, each.place, each.label, each.partner, _caption(explanation, each))
                for each in explanation.neighbours
            ]
        )
        self.meter.hide()
        self._details.show()
        self.examples.choose(0)
        self._compare(0)

    def _lead(self, document: str, place: Place, label: str, partner: str, caption: str = "") -> Lead:
        caption = caption or label
        return Lead(
            document, self._layer, place, f"{caption} · with “{partner}”" if partner else caption, [label]
        )

    def _compare(self, number: int) -> None:
        """The features that differ, and under them those that are the same."""
        self.features.clear()
        if not (found := self.explanation) or not 0 <= number < len(found.neighbours):
            return
        differing = _differing(found, neighbour := found.neighbours[number])
        same = sorted(set(range(len(found.values))) - set(differing), key=lambda at: -found.weights[at])
        for at in filter(neighbour.features.__getitem__, (*differing, *same)):
            texts = [
                neighbour.features[at],
                f"{found.weights[at]:.3f}",
                found.values[at],
                neighbour.values[at],
            ]
            entry = QTreeWidgetItem(self.features, texts)
            for place, text in enumerate(texts):
                entry.setToolTip(place, tip(text))
                entry.setFont(place, font(13, bold=at in differing and place != 1))
                entry.setForeground(place, colour("ink" if at in differing else "muted"))
