"""The verdict, the three methods side by side, the weightiest words, and the person's own verdict."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from annotator.analysis.sentiment.results import TOO_SHORT, WAYS, Reason, Verdict, Way
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.rows import RowList, write
from annotator.gui.sentiment.analyst import Analyst
from annotator.gui.sentiment.drawing import HUES, draw_balance, draw_star, draw_stars, signed
from annotator.gui.theme import colour, font
from annotator.gui.widgets import RIGHT, Elided, Meter, button, column, configured, label, row
from annotator.store.polarities import own_verdict, stars_of

_METHOD_HEIGHT = 30
_ABOUT: dict[Way, str] = {
    "learned": "A classifier over words, pairs of words and discourse structure.",
    "structure": "The lexicon's polarities, each weighted by its place in the discourse tree.",
    "lexicon": "The mean polarity of the sentiment words, after negation and amplifiers.",
}


def _draw_figure(painter: QPainter, box: QRectF, value: float, scale: float = 1, label: str = "") -> None:
    draw_balance(painter, QRectF(box.right() - 134, box.top(), 80, box.height()), value / scale, label)
    write(painter, box.adjusted(0, 0, -12, 0), signed(value), font(13), "ink", RIGHT)


class Methods(RowList[tuple[Way, Verdict]]):
    def describe(self, row: tuple[Way, Verdict]) -> str:
        return f"{WAYS[row[0]]}: {row[1].label}, {signed(row[1].score)}\n{_ABOUT[row[0]]}"

    def paint_row(self, painter: QPainter, box: QRectF, row: tuple[Way, Verdict]) -> None:
        write(painter, box.adjusted(14, 0, -138, 0), WAYS[row[0]], font(14), "ink")
        _draw_figure(painter, box, row[1].score, label=row[1].label)


class Reasons(RowList[Reason]):
    def describe(self, row: Reason) -> str:
        return f"“{row.words}” adds {signed(row.share)}, in {counted(row.uses, 'use')}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Reason) -> None:
        words = row.words + (f"  ×{row.uses}" if row.uses > 1 else "")
        write(painter, box.adjusted(14, 0, -138, 0), words, font(15, serif=True), "ink")
        _draw_figure(painter, box, row.share, max(abs(each.share) for each in self.rows) or 1)


class _Stars(QWidget):
    verdict: Verdict | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.verdict:
            with QPainter(self) as painter:
                draw_stars(painter, QRectF(self.rect()), self.verdict.stars, HUES[self.verdict.label])


class _StarButton(QAbstractButton):
    is_lit = False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.hasFocus() or self.underMouse():
                painter.fillRect(self.rect(), colour("wash"))
            draw_star(
                painter, QRectF(self.rect()).center() + QPointF(0, 1), 11, "accent", is_filled=self.is_lit
            )


class VerdictPanel(QWidget):
    wanted = Signal(int)
    """A position in the text."""

    def __init__(self, analyst: Analyst, actions: Actions) -> None:
        super().__init__()
        self._analyst = analyst
        self.heading, self.remark, self.meter = Elided("heading"), label("", "muted", wrap=True), Meter()
        self.stars = _Stars()
        self.stars.setFixedSize(105, 26)
        self.methods, self.reasons = Methods("Methods", _METHOD_HEIGHT), Reasons("Weightiest words", 25)
        self.methods.setFixedHeight(_METHOD_HEIGHT * len(WAYS) + 2)
        self._why = label("", "caption")
        self.own_stars = [_StarButton() for _ in range(5)]
        for number, star in enumerate(self.own_stars, 1):
            name = f"Give {counted(number, 'star')}"
            configured(
                star, accessibleName=name, toolTip=f"{name} ({number})", focusPolicy=Qt.FocusPolicy.TabFocus
            )
            star.setAttribute(Qt.WidgetAttribute.WA_Hover)
            star.setFixedSize(30, 30)
            star.clicked.connect(actions[f"label_{number}"].trigger)
        self.clear = button("Clear", actions["reject"].trigger, "quiet")
        self.calls = {
            name: configured(
                button(name.title(), actions[f"call_{name}"].trigger),
                checkable=True,
                toolTip=actions.key(f"call_{name}"),
            )
            for name in reversed(HUES)
        }
        self.retrain = button("Retrain", actions["retrain_sentiment"].trigger, "quiet")
        inset = partial(column, margins=(14, 0, 12, 0), spacing=4)
        self.setLayout(
            column(
                inset(row(self.heading, self.stars, grow=self.heading), self.remark, self.meter),
                *(self.methods, 2, inset(self._why), self.reasons),
                inset(
                    row(label("Your verdict", "caption"), None, self.retrain),
                    row(*self.calls.values(), spacing=4),
                    row(*self.own_stars, None, self.clear, spacing=0),
                ),
                margins=(0, 8, 0, 8),
                spacing=6,
                grow=self.reasons,
            )
        )
        self.methods.selectionModel().currentChanged.connect(self._choose_method)
        self.reasons.selectionModel().currentChanged.connect(self._choose_reason)
        analyst.changed.connect(self.refresh)
        analyst.progressed.connect(self.meter.report)
        for signal in (analyst.session.sheet_changed, analyst.session.reloaded):
            signal.connect(self.refresh)
        self.refresh()

    def _choose_method(self) -> None:
        if (number := self.methods.currentIndex().row()) >= 0 and list(WAYS)[number] != self._analyst.way:
            self._analyst.set_way(list(WAYS)[number])

    def _choose_reason(self) -> None:
        if (number := self.reasons.currentIndex().row()) >= 0:
            self.wanted.emit(self.reasons.rows[number].start)

    def refresh(self) -> None:
        analyst, sheet = self._analyst, self._analyst.session.sheet
        found = analyst.account.sentiment if analyst.account else None
        verdicts = found.verdicts if found else analyst.verdicts.get(sheet.entry.uid, {}) if sheet else {}
        self.stars.verdict = verdict = verdicts.get(analyst.way)
        if verdict:
            is_faint = verdict.stars == 3 and verdict.label != "neutral"
            heading = f"Faintly {verdict.label}" if is_faint else verdict.label.title()
            self.stars.setAccessibleName(counted(verdict.stars, "star"))
        else:
            heading = (
                TOO_SHORT.capitalize()
                if found
                else "No verdict"
                if analyst.problem or not sheet
                else "Reading…"
            )
        self.heading.setText(heading)
        self.stars.setVisible(verdict is not None)
        self.stars.update()
        hint = (
            "It takes at least two words." if found else "" if sheet else "Add a text to see its sentiment."
        )
        self.remark.setText(analyst.problem or (_ABOUT[analyst.way] if verdict else hint))
        self.meter.setVisible(bool(sheet and not (found or analyst.problem or verdict)))
        self.methods.set_rows(list(verdicts.items()))
        self.methods.choose(list(WAYS).index(analyst.way) if verdicts else -1)
        self.reasons.set_rows(reasons := found.reasons.get(analyst.way, []) if found else [])
        self._why.setText(
            "Weightiest words" if reasons else "No word carries sentiment" if found and verdict else ""
        )
        own = own_verdict(sheet) if sheet else None
        for number, star in enumerate(self.own_stars, 1):
            star.is_lit = number <= (stars_of(own) or 0)
            star.update()
        for name, call in self.calls.items():
            call.setChecked(bool(own and own.label == name))
        for each in (*self.own_stars, *self.calls.values(), self.retrain):
            each.setEnabled(sheet is not None)
        self.clear.setEnabled(own is not None)
