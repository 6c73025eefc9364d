"""Every text of the project with its score, formulas and features."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from annotator.analysis.readability.catalogue import FEATURES, GROUP_TITLES, GROUPS, TOO_SHORT, band
from annotator.analysis.readability.formulas import TITLES
from annotator.analysis.readability.reports import Readability
from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.fields import choice_field
from annotator.gui.readability.base import Inquiry, Part
from annotator.gui.readability.grid import Column, Grid
from annotator.gui.readability.state import models_and_lists
from annotator.gui.session import Session
from annotator.gui.widgets import Elided, button, column, row
from annotator.gui.workspaces import Handlers

_LEADING = (
    Column("Text", attrgetter("name"), str, 250),
    Column("Words", attrgetter("words")),
    Column("Score", attrgetter("score"), "{:.0f}".format, hint="From 0 (easy) to 100 (hard)"),
    Column(
        "   Level",
        lambda row: row.score if row.score is not None else -1,
        lambda score: f"   {band(score) if score >= 0 else TOO_SHORT.capitalize()}",
        140,
    ),
)


def _of(part: str, name: str, row: Readability) -> float | None:
    values: dict[str, float] = getattr(row, part)
    return values.get(name)


class TablePage(Part):
    def __init__(
        self, session: Session, commands: Actions, inquiry: Inquiry, opens: Callable[[str], None]
    ) -> None:
        super().__init__(session, commands)
        self._inquiry, self._opens = inquiry, opens
        self._rows: dict[str, Readability] = {}
        self._fresh: set[str] = set()
        """The texts whose rows nothing has outdated."""
        self._state: object = None
        self._edition: object = None
        self.grid, self.summary = Grid("Readability of all texts"), Elided("muted")
        self.group = choice_field(
            "Columns", {"": "Formulas", **GROUP_TITLES, "all": f"All {len(FEATURES)} features"}
        )
        exports = (
            button("Word lists…", commands["word_lists"].trigger, "quiet"),
            button("Save as CSV…", commands["readability_csv"].trigger, "quiet"),
            button("Save for TiMBL…", commands["readability_timbl"].trigger, "quiet"),
        )
        heading = row(self.group, 6, self.summary, *exports, spacing=4, grow=self.summary)
        self.setLayout(column(heading, self.grid, margins=(18, 12, 12, 0), spacing=10, grow=self.grid))
        self.take_keys(self.grid)
        self.group.activated.connect(self._fill)
        self.grid.doubleClicked.connect(self._open)
        session.decided.connect(self._note_decision)
        session.reloaded.connect(self._note_reload)

    def refresh(self) -> None:
        session = self.session
        state, edition = (session.annotator, models_and_lists(session)), session.project.history.edition()
        if (state, edition) != (self._state, self._edition):
            self._fresh.clear()
        self._state, self._edition = state, edition
        self._fill()
        if due := [uid for uid in session.entries if uid not in self._fresh]:
            request = session.call("readability:project_readability", uids=due, annotator=session.annotator)
            self._inquiry.ask(
                request,
                (state, edition),
                list[Readability],
                partial(self._answered, state, edition),
                self.summary.setText,
            )

    def _note_decision(self) -> None:
        """It is in the text that is shown, so the other rows stand. Any other change outdates them all."""
        if self.session.sheet and self._edition is not None:
            self._fresh.discard(self.session.sheet.entry.uid)
            self._edition = self.session.project.history.edition()

    def _note_reload(self) -> None:
        if self.session.project.history.edition() != self._edition:
            self._fresh.clear()

    def _answered(self, state: object, edition: object, found: list[Readability]) -> None:
        self._rows |= {each.uid: each for each in found}
        if (state, edition) == (self._state, self._edition):
            self._fresh |= {each.uid for each in found}
        self._fill()

    def _fill(self) -> None:
        rows = [self._rows[uid] for uid in self.session.entries if uid in self._rows]
        if group := self.group.currentData():
            titles = GROUPS.get(group, FEATURES)
            more = [
                Column(title, partial(_of, "features", name), hint=name) for name, title in titles.items()
            ]
        else:
            present = {
                name
                for each in {row.lang: row for row in rows if row.formulas}.values()
                for name in each.formulas
            }
            more = [
                Column(title, partial(_of, "formulas", name), "{:.1f}".format, hint=hint)
                for name, (title, hint) in TITLES.items()
                if name in present
            ]
        is_mixed = len({row.lang for row in rows}) > 1
        language = [Column("Language", lambda row: LANGUAGES[row.lang], str, 84)] if is_mixed else []
        self.grid.show_rows([_LEADING[0], *language, *_LEADING[1:], *more], rows)
        key, total = self.commands.key, len(self.session.entries)
        self.summary.setText(
            f"{counted(total, 'text')}. {key('open_scored')} opens one; "
            f"{key('sort_column')} or a click on a heading sorts."
            if rows and len(rows) == total
            else f"Measuring {counted(total - len(rows), 'text')}…"
            if total
            else "Add texts to compare them here."
        )

    def _open(self) -> None:
        if self.grid.chosen:
            self._opens(self.grid.chosen)

    def handlers(self) -> Handlers:
        return {"open_scored": self._open, "sort_column": self.grid.sort_by_current}
