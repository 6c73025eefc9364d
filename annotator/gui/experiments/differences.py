"""Where a model's results on original and simplified text differ. Choosing a case opens the text."""

from PySide6.QtWidgets import QWidget

from annotator.gui.cases import CaseList, Lead
from annotator.gui.session import Session
from annotator.gui.widgets import Dropdown, column, configured, label, row
from annotator.jobs.experiments import contrasts
from annotator.jobs.experiments.runs import Run

_ROWS, _HEIGHT = 6, 50


class Differences(QWidget):
    def __init__(self, session: Session, run: Run) -> None:
        super().__init__()
        self._layer, self._found = run.plan.layer, run.contrast.cases if run.contrast else []
        self.cases = CaseList(session, "Where they differ", "There are none of these.")
        self.cases.setFixedHeight(_HEIGHT * min(_ROWS, len(self._found)) + 4)
        self.side = configured(Dropdown(), accessibleName="Which side is right")
        self.side.addItem("All differences")
        for side, title in contrasts.SIDES.items():
            self.side.addItem(title, side)
        heading = row(
            label("Where they differ", "strong"), label("original → simplified", "muted"), None, self.side
        )
        self.setLayout(column(heading, self.cases, spacing=4))
        self.side.currentIndexChanged.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        side = self.side.currentData()
        self.cases.set_rows(
            [
                Lead(case.document, self._layer, case.place, f"{contrasts.caption(case)} · “{case.wording}”")
                for case in self._found
                if side in (None, case.right)
            ]
        )
