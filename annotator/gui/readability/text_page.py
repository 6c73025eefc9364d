"""One text with its score, what drives that, and its hardest sentences shaded."""

from bisect import bisect_right
from functools import partial
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem

from annotator.analysis.readability.catalogue import (
    ENOUGH_WORDS,
    FEWEST_WORDS,
    GROUP_TITLES,
    GROUPS,
    TOO_SHORT,
    band,
)
from annotator.analysis.readability.formulas import TITLES
from annotator.analysis.readability.reports import Readability
from annotator.analysis.readability.tables import figure
from annotator.core.spans import Span
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.readability.base import Inquiry, Part
from annotator.gui.readability.panels import Drivers, Gauge, Quoted, Sentences
from annotator.gui.readability.prose import Prose
from annotator.gui.readability.state import models_and_lists
from annotator.gui.session import Session
from annotator.gui.theme import font
from annotator.gui.widgets import RIGHT, Elided, column, configured, frame, label, row, table, tip
from annotator.gui.workspaces import Handlers

_SHADED, _MOST_LISTED, _QUOTED = 0.25, 200, 400


def _figures(name: str) -> QTreeWidget:
    made = table(name, "", "")
    made.header().setStretchLastSection(False)
    made.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    made.setColumnWidth(1, 74)
    made.setIndentation(0)
    return made


def _add(view: QTreeWidget, title: str, value: str, hint: str = "") -> QTreeWidgetItem:
    entry = QTreeWidgetItem(view, [title, value])
    entry.setTextAlignment(1, RIGHT)
    entry.setToolTip(0, tip(hint or title))
    return entry


class TextPage(Part):
    def __init__(self, session: Session, commands: Actions, inquiry: Inquiry) -> None:
        super().__init__(session, commands)
        self._inquiry = inquiry
        self.found: Readability | None = None
        self._shown: object = None
        self._asked_for: object = None
        self._hardest: list[Span] = []
        self.prose, self.gauge = Prose("The text, with its hardest sentences shaded"), Gauge()
        self.drivers, self.sentences = Drivers(), Sentences()
        self.formulas, self.features = _figures("Formulas"), _figures("Features")
        self.score, self.band = label(look="title"), Elided("strong")
        self.basis, self.remark, self.status = (
            Elided("muted"),
            label(look="muted", wrap=True),
            Elided("muted"),
        )
        self.tabs = configured(QTabWidget(documentMode=True), accessibleName="About the score")
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setUsesScrollButtons(False)
        self.tabs.addTab(self.drivers, "Drivers")
        self.tabs.addTab(self.sentences, "Sentences")
        for view in (self.formulas, self.features):
            self.tabs.addTab(frame(column(view, margins=(10, 4, 2, 0))), view.accessibleName())
        names = column(None, self.band, self.basis, None, spacing=0)
        head = column(
            row(self.score, names, spacing=14, grow=names),
            self.gauge,
            self.remark,
            margins=(16, 8, 16, 6),
            spacing=2,
        )
        side = configured(
            frame(column(head, self.tabs, None, spacing=0), "side"), fixedWidth=392, autoFillBackground=True
        )
        side.layout().setStretchFactor(self.tabs, 100)  # type: ignore[union-attr]
        reading = column(self.prose, row(self.status, margins=(18, 4, 18, 5)), spacing=0, grow=self.prose)
        self.setLayout(row(reading, side, spacing=0, grow=reading))
        self.take_keys(self.prose, self.drivers, self.sentences, self.tabs.tabBar())
        self.prose.pointed.connect(self._point)
        self.prose.opened.connect(self._open)
        self.sentences.selectionModel().currentRowChanged.connect(self._follow_list)
        self.sentences.doubleClicked.connect(self._open)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def refresh(self) -> None:
        session, sheet = self.session, self.session.sheet
        if (shown := (sheet.entry.uid, sheet.entry.revision) if sheet else ()) != self._shown:
            self._shown, self.prose.focus = shown, None
            self.prose.set_text(
                sheet.text if sheet else "", sheet.passages if sheet and sheet.text.strip() else []
            )
            self._show(None, "" if sheet else "Add a text to see how hard it is to read.")
        state = shown, session.annotator, session.project.history.edition(), models_and_lists(session)
        if sheet and state != self._asked_for:
            request = session.call(
                "readability:project_readability",
                uids=[sheet.entry.uid],
                annotator=session.annotator,
                explains=True,
            )
            self._inquiry.ask(
                request,
                state,
                list[Readability],
                partial(self._answered, shown, state),
                partial(self._show, None),
            )

    def _answered(self, shown: object, state: object, found: list[Readability]) -> None:
        if found and shown == self._shown:
            self._show(found[0])
            self._asked_for = state

    def _show(self, found: Readability | None, problem: str = "") -> None:
        self.found, self._asked_for, score = found, None, found.score if found else None
        self.gauge.score = score
        self.gauge.update()
        self.score.setText("–" if score is None else f"{score:.0f}")
        self.band.setText(
            band(score)
            if score is not None
            else TOO_SHORT.capitalize()
            if found
            else "No score"
            if problem
            else "Measuring…"
        )
        self.basis.setText(counted(found.words, "word") if found else "")
        self.tabs.setVisible(score is not None)
        self.remark.setText(f"A score takes at least {FEWEST_WORDS} words." if found else problem)
        if found and score is not None:
            kind = "retrained" if "retrained" in found.model else "starter"
            self.basis.setText(
                f"{counted(found.words, 'word')} · {counted(len(found.sentences), 'sentence')} · {kind} model"
            )
            rough = " For so short a text, the score is rough." if found.words < ENOUGH_WORDS else ""
            self.remark.setText(f"A typical text scores {found.centre:.0f}; the drivers add to that.{rough}")
        self.drivers.set_rows(found.drivers if found else [])
        self._show_sentences(found)
        self._show_figures(found)

    def _show_sentences(self, found: Readability | None) -> None:
        count, sheet = len(found.sentences) if found else 0, self.session.sheet
        hardest = found.hardest(ceil(_SHADED * count)) if found and count > 1 else []
        self.prose.shade(hardest)
        self._hardest, text = [span for span, _ in hardest], sheet.text if sheet else ""
        self.sentences.set_rows(
            [
                Quoted(span, own, " ".join(text[span[0] : min(span[1], span[0] + _QUOTED)].split()))
                for span, own in hardest[:_MOST_LISTED]
            ]
        )
        self._say()

    def _show_figures(self, found: Readability | None) -> None:
        scrolled = self.features.verticalScrollBar().value()
        self.formulas.clear()
        self.features.clear()
        for name, value in found.formulas.items() if found else ():
            _add(self.formulas, "{} ({})".format(*TITLES[name]), f"{value:.1f}")
        for group, titles in GROUPS.items() if found and found.features else ():
            _add(self.features, GROUP_TITLES[group], "", group).setFont(0, font(14, bold=True))
            for name, title in titles.items():
                _add(
                    self.features,
                    f"   {title}",
                    figure(found.features[name] if found else None),
                    f"{title} ({name})",
                )
        self.features.verticalScrollBar().setValue(scrolled)

    def _number(self, position: int) -> int:
        sentences = self.found.sentences if self.found else []
        return max(0, bisect_right(sentences, position, key=lambda each: each[0][0]) - 1)

    def _say(self) -> None:
        key, focus = self.commands.key, self.prose.focus
        if self.found and self.found.sentences and focus:
            number = self._number(focus[0])
            score = self.found.sentences[number][1]
            said = f"Sentence {number + 1:,} scores {score:.0f}, {band(score).lower()}. "
            said += f"{key('open_scored')} opens it in Annotate, to correct its roles or chains."
        else:
            said = (
                f"The hardest quarter of the sentences is shaded. {key('next_hardest')} goes through them."
                if self._hardest
                else ""
            )
        self.status.setText(said)
        self.prose.setAccessibleDescription(said)

    def _go_to(self, span: Span) -> None:
        self.prose.focus = span
        self.prose.reveal(span[0])
        self.prose.viewport().update()
        self._say()

    def _point(self, position: int) -> None:
        if self.found and self.found.sentences:
            self._go_to(self.found.sentences[self._number(position)][0])

    def _step(self, step: int) -> None:
        if self.found and (sentences := self.found.sentences):
            number = self._number(self.prose.focus[0]) + step if self.prose.focus else 0
            self._go_to(sentences[max(0, min(number, len(sentences) - 1))][0])

    def _step_hardest(self, step: int) -> None:
        if hardest := self._hardest:
            focus = self.prose.focus
            rank = (hardest.index(focus) + step) % len(hardest) if focus and focus in hardest else 0
            self.sentences.choose(rank if rank < _MOST_LISTED else -1)
            self._go_to(hardest[rank])

    def _follow_list(self) -> None:
        if (number := self.sentences.currentIndex().row()) >= 0:
            self._go_to(self.sentences.rows[number].span)

    def _open(self) -> None:
        if (sheet := self.session.sheet) and (focus := self.prose.focus):
            self.session.go_to(sheet.entry.uid, "", ((), (focus,)))

    def handlers(self) -> Handlers:
        return {
            "next_hardest": partial(self._step_hardest, 1),
            "previous_hardest": partial(self._step_hardest, -1),
            "next_sentence": partial(self._step, 1),
            "previous_sentence": partial(self._step, -1),
            "open_scored": self._open,
        }
