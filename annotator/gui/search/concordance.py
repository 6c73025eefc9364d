"""The first page of the Search workspace: a query, its hits and their counts."""

from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QProgressBar, QStackedWidget, QWidget

from annotator.analysis.search.query import NONE, Hit, Query, escaped
from annotator.analysis.search.replies import PAGE, Status
from annotator.core.wording import counted
from annotator.gui.choosing import save_as
from annotator.gui.feed import Feed
from annotator.gui.fields import narrow_choice, offer
from annotator.gui.search.counts import Counts
from annotator.gui.search.desk import Desk
from annotator.gui.search.form import Form
from annotator.gui.search.hit_table import NAMES, HitTable
from annotator.gui.search.parts import GapBanner
from annotator.gui.session import Session
from annotator.gui.widgets import (
    CENTRE,
    Elided,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    row,
    show_problem,
)
from annotator.gui.workspaces import Handlers

_ORDERS = {
    "document": "In the order of the text",
    "left": "By the words before",
    "match": "By the hit",
    "right": "By the words after",
    "label": "By label",
    "state": "By state",
    "annotator": "By annotator",
    "genre": "By genre",
}
_INVITATION = "Type a word, or fill in any other fields: all that you fill in must hold. Or try one of these."
_STOPPED = "The search was stopped. Press Enter in any field to start again."
_EXAMPLES = {
    "An adjective before a noun": Query(tag="ADJ NOUN"),
    "Relative clauses": Query(xpath='//node[@cat="rel"]'),
    "Every sign on “and” or “en”": Query(word="and|en", layer="signs"),
    "Expressions of time": Query(role="ArgM-TMP"),
    "Suggestions that were corrected": Query(state="corrected"),
}
_KEPT_PAGES = 60


class ConcordancePage(QWidget):
    handlers_changed = Signal()
    finished = Signal()

    def __init__(self, session: Session, feed: Feed, desk: Desk) -> None:
        super().__init__()
        self._session, self._desk = session, desk
        self.status: Status | None = None
        self.query = self._answered = Query()
        self.is_searching = False
        self._is_refresh = False
        """Whether the rows of the same query are still shown, and stay until the new ones are complete."""
        self._pages: dict[int, list[Hit]] = {}
        self.form, self.counts, self.table = Form(), Counts(), HitTable("Hits", self._hit_at)
        self.gaps = GapBanner(session, feed, desk, of_survey=False)
        self.summary, self.message = (
            Elided("strong"),
            configured(label(look="muted", wrap=True), alignment=CENTRE),
        )
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        examples = (
            button(title, partial(self.form.show_query, each), "quiet") for title, each in _EXAMPLES.items()
        )
        self._examples = frame(row(None, column(*examples, spacing=0), None))
        self._empty = frame(column(None, self.message, self._examples, None, margins=(60, 0, 60, 60)))
        self.bar = configured(
            QProgressBar(textVisible=False, maximum=1000), fixedWidth=120, accessibleName="Searched"
        )
        self.stop, self.order = button("Stop", self._stop, "quiet"), narrow_choice("Order")
        self.order.setMinimumWidth(190)
        offer(self.order, _ORDERS)
        self.buttons = {
            "relabel_hits": button("Relabel…", partial(self._change, "relabel")),
            "annotate_hits": button("Annotate…", partial(self._change, "annotate")),
            "save_hits": button("Save…", self._save),
        }
        self._results = frame(
            row(self.table, self.counts, margins=(12, 0, 14, 0), spacing=14, grow=self.table)
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._results)
        tools = (self.summary, self.bar, self.stop, self.order, *self.buttons.values())
        bar = row(*tools, margins=(18, 8, 18, 4), grow=self.summary)
        self.setLayout(column(self.form, self.gaps, bar, self._stack, spacing=0, grow=self._stack))
        self.setFocusProxy(self.form.fields["word"])
        self.table.order = "document", False
        self.form.changed.connect(self.search)
        self.form.left.connect(self._enter_hits)
        self.table.opened.connect(guarded(self._open))
        self.table.horizontalHeader().sectionClicked.connect(lambda number: self._sort(NAMES[number]))
        self.order.activated.connect(lambda: self._sort(self.order.currentData()))
        self.counts.chosen.connect(self._narrow)
        self._say(_INVITATION)

    def handlers(self) -> Handlers:
        handlers: Handlers = {
            "clear_search": self.form.clear.click,
            "find": self.take_focus,
        }
        if self.is_searching:
            return handlers | {"stop_search": self._stop}
        if not (self.status and self.status.is_done and self.status.total):
            return handlers
        actions = ("annotate", *(("relabel", "accept", "reject") if self.query.finds_items else ()))
        handlers |= {f"{action}_hits": partial(self._change, action) for action in actions}
        return handlers | {"open_hit": self.table.open_current, "save_hits": self._save, "copy": self._copy}

    def take_focus(self) -> None:
        self.form.fields["word"].setFocus()
        self.form.fields["word"].selectAll()

    def search(self) -> None:
        """Also to catch up with a change, in which case the place in the list is kept."""
        query = self.form.query
        self._is_refresh = query == self._answered and bool(self.status and self.status.is_done)
        self.query = query
        self._desk.drop("page")
        if query.is_empty:
            self._desk.drop("search")
            self._say(_INVITATION)
            return
        self.is_searching = True
        order, descending = self.table.order
        self._step("start", viewer=self._session.annotator, query=query, order=order, descending=descending)
        self.bar.setValue(0)
        self._arrange()

    def pause(self) -> None:
        """While the page is out of sight. It searches again when it comes back."""
        self._desk.drop("search")
        self.is_searching = False

    def await_search(self) -> None:
        """The hits may be out of date, so nothing can be done with them until `search` has run."""
        self.is_searching, self._is_refresh = not self.form.query.is_empty, True
        self._arrange()

    def _step(self, function: str, **arguments: Any) -> None:
        top = max(0, self.table.rowAt(0)) if self._is_refresh or function == "proceed" else 0
        self._desk.ask(
            "search",
            function,
            Status,
            partial(self._show, is_new=function == "start"),
            self._say,
            may_hang=bool(self.query.regex or self.query.xpath or self.query.word.count("*") > 2),
            first=top - top % PAGE,
            **arguments,
        )

    def _show(self, status: Status, *, is_new: bool) -> None:
        self.is_searching = not status.is_done
        self.bar.setValue(round(1000 * status.share))
        if is_new and not self._is_refresh:
            self.table.show_rows(0)
        if status.is_done or not self._is_refresh:
            self._take(status)
        if not status.is_done:
            self._step("proceed")
        self._arrange()
        if status.is_done:
            self.finished.emit()

    def _take(self, status: Status) -> None:
        if not self.table.count or (status.is_done and not self._is_refresh) or self.table.count < PAGE:
            about = ["label", "state"] + ["annotator"] * any(
                name != NONE for name, _ in status.counts["annotator"]
            )
            genres = ["genre"] * (len(status.counts["genre"]) > 1)
            self.table.fit_to(status.hits, ["document", "match", *about * self.query.finds_items, *genres])
        self.status, self._answered, self._pages = status, self.query, {status.first: status.hits}
        self.table.layers = self._session.definitions
        self.table.show_rows(status.total)
        self.counts.show_counts(status.counts, status.total)
        self.gaps.show_gaps(status.gaps, status.can_be_filled)
        found = f"{counted(status.total, 'hit')} in {counted(status.documents, 'document')}"
        self.summary.setText(found if status.is_done else f"{counted(status.total, 'hit')} so far")
        self.message.setText("Nothing fits all these conditions." if status.is_done else "Searching…")
        self._stack.setCurrentWidget(self._results if status.total else self._empty)

    def _say(self, message: str) -> None:
        self.status, self.is_searching, self._pages = None, False, {}
        self.table.show_rows(0)
        self.summary.setText("")
        self.gaps.show_gaps([])
        self.message.setText(message)
        self._stack.setCurrentWidget(self._empty)
        self._arrange()

    def _arrange(self) -> None:
        handlers = self.handlers()
        self._examples.setVisible(self.message.text() == _INVITATION)
        for part in (self.bar, self.stop):
            part.setVisible(self.is_searching)
        for name, each in self.buttons.items():
            each.setEnabled(name in handlers)
        self.handlers_changed.emit()

    def _stop(self) -> None:
        self.pause()
        if self.status and self.status.total and not self.status.is_done and self._answered == self.query:
            self.gaps.show_gaps(
                [f"The search was stopped at {self.status.share:.0%}. Press Enter to start again."]
            )
            self._arrange()
        else:
            self._say(_STOPPED)

    def forget(self) -> None:
        self._say(_INVITATION if self.form.query.is_empty else "Searching…")

    def lose_hits(self) -> None:
        if self.status and not self.is_searching and not self.status.is_done:
            self._say(_STOPPED)

    def _hit_at(self, number: int) -> Hit | None:
        first, at = number - number % PAGE, number % PAGE
        if at < len(hits := self._pages.get(first, ())):
            return hits[at]
        is_moving = self.is_searching and (self._is_refresh or not self.status)
        if "page" not in self._desk and self.status and not is_moving:
            self._desk.ask("page", "page", list[Hit], partial(self._keep, first), self._say, first=first)
        return None

    def _keep(self, first: int, hits: list[Hit]) -> None:
        if len(self._pages) > _KEPT_PAGES:
            del self._pages[next(iter(self._pages))]
        self._pages[first] = hits
        if hits:
            self.table.viewport().update()

    def _sort(self, order: str) -> None:
        """Choosing the same order again reverses it."""
        self.table.order = order, self.table.order == (order, False)
        self.order.setCurrentIndex(self.order.findData(order))
        if self.status and self.status.is_done and not self.is_searching:
            self.is_searching, self._is_refresh = True, False
            self._desk.drop("page")
            shown = partial(self._show, is_new=True)
            self._desk.ask(
                "search", "sort", Status, shown, self._say, order=order, descending=self.table.order[1]
            )
            self._arrange()
        else:
            self.search()

    def _narrow(self, facet: str, value: str) -> None:
        query, pattern = self.query, escaped(value)
        if facet == "annotator":
            query = replace(query, state="suggested") if value == NONE else replace(query, annotator=value)
        elif facet == "match" and "…" in value:
            return
        else:
            field = "word" if facet == "match" else "role" if facet == "label" and query.role else facet
            query = replace(query, **{field: pattern})
        self.form.show_query(query)

    def _enter_hits(self) -> None:
        if self.table.count:
            self.table.setFocus()
            self.table.selectRow(max(0, self.table.currentIndex().row()))

    def _open(self, hit: Hit) -> None:
        layer = hit.layer or self.query.layer
        self._session.go_to(hit.uid, layer if layer in self._session.layers else "", hit.place, [hit.label])

    def _copy(self) -> None:
        rows = [number for first, last in self.table.selected_ranges() for number in range(first, last)]
        known = {first + at: hit for first, page in self._pages.items() for at, hit in enumerate(page)}
        hits = [known[number] for number in rows if number in known]
        if len(hits) < len(rows):
            self._session.said.emit("That is too much to copy. Save the hits instead.")
        elif hits:
            QApplication.clipboard().setText(
                "\n".join(f"{hit.left}[{hit.match}]{hit.right}".strip() for hit in hits)
            )
            self._session.said.emit(f"Copied {counted(len(hits), 'hit')}.")

    def _save(self) -> None:
        def write(path: Path) -> None:
            self._session.said.emit("Saving the hits…")
            self._desk.ask(
                *("save", "save", None, lambda _: self._session.said.emit(f"Saved the hits as {path}.")),
                lambda message: show_problem(self, message),
                path=str(path),
            )

        save_as(
            self,
            "Save the hits (.csv, .tsv, .xlsx or .jsonl)",
            self._session.beside_project("hits.csv"),
            write,
        )

    def _change(self, action: str) -> None:
        from annotator.gui.search.change_dialog import ChangeDialog

        if self.status:
            ChangeDialog(
                self, self._session, self._desk, action, self.query, self.status, self.table.selected_ranges()
            ).open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            (self._stop if self.is_searching else self.take_focus)()
        else:
            super().keyPressEvent(event)
