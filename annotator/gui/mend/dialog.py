"""The dialog with a person's flagged annotations, the mends of the document shown, and its original text."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCharFormat
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QTabWidget, QWidget

from annotator.core.mends import Revision, words_at
from annotator.core.wording import quoted
from annotator.formats.files import destination, writing
from annotator.gui.cases import CaseList, Lead
from annotator.gui.choosing import save_as
from annotator.gui.session import Session
from annotator.gui.theme import SERIF, colour
from annotator.gui.widgets import button, column, configured, frame, guarded, label, row
from annotator.store import flags, mending
from annotator.store.flags import Flag, Made

_AROUND = 15_000
"""So many characters of the original show on either side of the place."""


def lead_to(flag: Flag) -> Lead:
    what = f"{flag.item.label} on {flag.layer}" if flag.item.label else flag.layer.capitalize()
    fate = ", which was deleted" if flag.is_gone else ""
    return Lead(
        flag.document, flag.layer, flag.place, f"{what} was on {quoted(flag.was)}{fate}", [flag.item.label]
    )


def _lead_to_mend(uid: str, text: str, made: Made) -> Lead:
    when = f", {made.time:%Y-%m-%d %H:%M}" if made.time else ""
    place = (), (words_at(text, made.span),)
    return Lead(uid, "", place, f"{mending.described(made.mend)} · {made.annotator}{when}")


class MendsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, position: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mends")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._position = session, position
        self._flags: list[Flag] = []
        self._made: list[Made] = []
        self.flagged = CaseList(
            session, "Flagged annotations", "None of your annotations is on mended words."
        )
        self.mends = CaseList(session, "Mends", "This document reads as it was imported.")
        self.original = configured(QPlainTextEdit(readOnly=True), accessibleName="Original text")
        self.original.setStyleSheet(f'font-family: "{SERIF}"; font-size: 16px')
        self.original.setTabChangesFocus(True)
        self.original.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByKeyboard | Qt.TextInteractionFlag.TextSelectableByMouse
        )
        self.clear, self.clear_all = (
            button("Clear the flag", self._clear),
            button("Clear all", self._clear_all),
        )
        self.restore = button("Restore the original words", self._restore)
        self.save, self.extent = button("Save as text…", self._ask_where), label(look="muted")
        pages = (
            (
                self.flagged,
                label("Enter goes there. Del clears the flag.", "muted"),
                self.clear,
                self.clear_all,
            ),
            (self.mends, label("Enter goes there. Del restores.", "muted"), self.restore),
            (self.original, self.extent, self.save),
        )
        self.tabs = configured(QTabWidget(), accessibleName="What to show")
        for view, remark, *buttons in pages:
            below = row(remark, None, *buttons, button("Close", self.reject))
            self.tabs.addTab(frame(column(view, below, margins=(0, 8, 0, 0), grow=view)), "Original text")
        self.setLayout(column(self.tabs, margins=16))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        for view, act in ((self.flagged, self._clear), (self.mends, self._restore)):
            view.activated.connect(self.accept)
            keys = [QKeySequence("Del"), QKeySequence("Backspace")]
            shortcut = configured(QShortcut(view), keys=keys, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(guarded(act))
        self.resize(760, 500)
        self._fill()
        self.tabs.currentChanged.connect(guarded(self._turn))
        self.tabs.setCurrentIndex(0 if self._flags or not self._made else 1)
        self._turn(self.tabs.currentIndex())

    def _fill(self) -> None:
        session, sheet = self._session, self._session.sheet
        self._flags = flags.flagged(session.project, session.annotator)
        self._made = flags.mends_of(session.project, sheet.entry.uid) if sheet else []
        made = [_lead_to_mend(sheet.entry.uid, sheet.text, each) for each in self._made] if sheet else []
        for view, leads in ((self.flagged, list(map(lead_to, self._flags))), (self.mends, made)):
            number = max(0, view.currentIndex().row())
            view.set_rows(leads)
            view.choose(min(number, len(leads) - 1))
        self.tabs.setTabText(0, f"Your flagged annotations ({len(self._flags):,})")
        self.tabs.setTabText(1, f"Mends of this document ({len(made):,})")
        for each, has_use in (self.clear, self._flags), (self.clear_all, self._flags), (self.restore, made):
            each.setEnabled(bool(has_use))
        self.save.setEnabled(bool(sheet))

    def _turn(self, index: int) -> None:
        if index == 1:
            self._position = -1  # From now on the original opens at the mend that is chosen.
        elif index == 2:
            self._show_original()
        (self.flagged, self.mends, self.original)[index].setFocus()

    def _show_original(self) -> None:
        self.original.clear()
        if not (sheet := self._session.sheet):
            return
        editions, uid, chosen = sheet.project.editions, sheet.entry.uid, self.mends.currentIndex().row()
        text, mends = editions.original(uid)[0], editions.present(uid).mends
        is_chosen = self._position < 0 <= chosen
        centre = self._made[chosen].mend.start if is_chosen else mends.back.start(max(0, self._position))
        start, end = max(0, centre - _AROUND), min(len(text), centre + _AROUND)
        self._write(text, Revision(mends.mends[mends.near(start, end)]), start, end, centre)
        part = "" if end - start == len(text) else f"Characters {start:,} to {end:,} of {len(text):,}. "
        self.extent.setText(part + "What was mended is marked." * bool(mends.mends))

    def _write(self, text: str, mends: Revision, start: int, end: int, centre: int) -> None:
        cursor, plain, marked = self.original.textCursor(), QTextCharFormat(), QTextCharFormat()
        marked.setBackground(colour("found"))
        pieces, position, target = list[tuple[int, str, QTextCharFormat]](), start, 0
        for mend in mends.mends:
            pieces += (position, text[position : mend.start], plain), (mend.start, mend.old or "^", marked)
            position = mend.end
        for at, words, look in [*pieces, (position, text[position:end], plain)]:
            cut = max(0, centre - at)
            cursor.insertText(words[:cut], look)
            target = cursor.position() if at <= centre else target
            cursor.insertText(words[cut:], look)
        cursor.setPosition(target)
        self.original.setTextCursor(cursor)
        self.original.centerCursor()

    def _clear(self) -> None:
        if (number := self.flagged.currentIndex().row()) >= 0:
            self._clear_these([self._flags[number]])

    def _clear_all(self) -> None:
        self._clear_these(self._flags)

    def _clear_these(self, chosen: list[Flag]) -> None:
        flags.clear_flags(self._session.project, chosen, self._session.annotator)
        self._session.reload()
        self._fill()

    def _restore(self) -> None:
        session = self._session
        if session.sheet and (number := self.mends.currentIndex().row()) >= 0:
            restored = mending.restore(session.sheet, self._made[number].mend)
            session.reload()
            session.go_to(session.sheet.entry.uid, "", ((), (restored.span,)))
            session.said.emit(restored.summary())
            self._fill()

    def _ask_where(self) -> None:
        proposal = self._session.project.path.with_name("original.txt")
        save_as(self, "Save the original text", proposal, self._save)

    def _save(self, path: Path) -> None:
        if sheet := self._session.sheet:
            with writing(destination(path)) as stream:
                stream.write(sheet.project.editions.original(sheet.entry.uid)[0].encode())
            self.extent.setText(f"Saved as {path.name}.")
