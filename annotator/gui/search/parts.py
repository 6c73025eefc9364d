"""What the concordance and the overview share."""

from typing import Any

from PySide6.QtWidgets import QFrame

from annotator.gui.feed import Feed
from annotator.gui.search.desk import Desk
from annotator.gui.session import Session
from annotator.gui.widgets import button, configured, label, row, show_problem
from annotator.gui.worker import Job


class GapBanner(QFrame):
    """Says what a result leaves out, and offers to make up for it."""

    def __init__(self, session: Session, feed: Feed, desk: Desk, *, of_survey: bool) -> None:
        super().__init__()
        self.setProperty("look", "banner")
        self._session, self._feed, self._desk, self._of_survey = session, feed, desk, of_survey
        self.message, self.fill = label(wrap=True), button("Complete now", self._ask)
        self.setLayout(row(self.message, self.fill, margins=(18, 6, 18, 6), grow=self.message))
        configured(self, visible=False)

    def show_gaps(self, gaps: list[str], can_be_filled: bool = False) -> None:
        self.message.setText(" ".join(["Incomplete.", *gaps]))
        self.fill.setVisible(can_be_filled)
        self.setVisible(bool(gaps))

    def _ask(self) -> None:
        self._desk.ask(
            *("fill", "fill", dict[str, Any], self._fill, lambda message: show_problem(self, message)),
            of_survey=self._of_survey,
        )

    def _fill(self, gaps: dict[str, Any]) -> None:
        session, feed = self._session, self._feed
        request = session.call("searching:fill_gaps", **gaps)
        feed.hold()  # It would do the same work, and more.
        job = Job(self, "Reading the texts", request, None, lambda _: None)
        job.finished.connect(feed.resume)
        job.finished.connect(lambda: session.reload())  # What was done before a cancel is kept too.
