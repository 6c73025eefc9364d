"""A layer's labels, to be added, renamed, merged and explained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QPixmap, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from annotator.core.definitions import HUES, MOST_LABELS, Coloured, hue_at
from annotator.core.languages import LANGUAGES
from annotator.core.schema import Hue, Label
from annotator.core.wording import counted
from annotator.gui.theme import colour
from annotator.gui.widgets import CENTRE, LEFT, RIGHT, button, column, configured, label, literal, row

NAME, KEY, COLOUR, GLOSS, USES = range(5)


@dataclass
class _Entry:
    label: Label
    hue: Hue
    olds: list[str] = field(default_factory=list)
    """The names under which its annotations are stored."""


def _swatch(hue: str) -> QPixmap:
    swatch = QPixmap(12, 12)
    swatch.fill(colour(hue))
    return swatch


class _Colours(QStyledItemDelegate):
    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        box = configured(QComboBox(parent), accessibleName="Colour")
        for hue in HUES:
            box.addItem(_swatch(hue), hue)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box


class LabelTable(QWidget):
    said = Signal(str)

    def __init__(self, name: str, uses: Mapping[str, int], *, keeps_used: bool = True) -> None:
        """With `keeps_used`, a label that is in use can be merged, but not taken off the list."""
        super().__init__()
        self.uses, self._keeps_used, self._entries = uses, keeps_used, list[_Entry]()
        self.table = table = configured(
            QTableWidget(0, 5), accessibleName=name, wordWrap=False, tabKeyNavigation=False
        )
        table.setHorizontalHeaderLabels(["Name", "Key", "Colour", "In short", "Uses"])
        table.verticalHeader().hide()
        table.setItemDelegateForColumn(COLOUR, _Colours(table))
        header = configured(table.horizontalHeader(), defaultAlignment=LEFT, highlightSections=False)
        for number, width in enumerate((200, 44, 110, 0, 64)):
            header.resizeSection(number, width)
        header.setSectionResizeMode(GLOSS, QHeaderView.ResizeMode.Stretch)
        self.guideline = configured(
            QPlainTextEdit(placeholderText="Guideline: when to give this label", tabChangesFocus=True),
            accessibleName="The label's guideline",
            fixedHeight=58,
        )
        self.guideline.setProperty("look", "field")
        self.example = configured(
            QLineEdit(placeholderText="Example, with [the item] in brackets"),
            accessibleName="The label's example",
        )
        self.add, self.remove = button("Add", self._add), button("Remove", self._remove)
        self.merge, self.merge_menu = button("Merge into", look="menu"), QMenu(self)
        self.merge.setMenu(self.merge_menu)
        self.up, self.down = (
            button("Up", partial(self._move, -1), "quiet"),
            button("Down", partial(self._move, 1), "quiet"),
        )
        self.buttons = row(self.add, self.remove, self.merge, self.up, self.down, None)
        self._hint = configured(
            label("Add labels one by one, or paste a list here: a label a line.", "muted"), alignment=CENTRE
        )
        table.viewport().setLayout(column(self._hint))
        self.setLayout(column(table, self.buttons, self.guideline, self.example, grow=table))
        table.itemDelegate().closeEditor.connect(self._go_on)
        table.itemChanged.connect(self._take_cell)
        table.currentCellChanged.connect(self._show_details)
        self.guideline.textChanged.connect(self._take_guideline)
        self.example.textEdited.connect(self._take_example)
        self.merge_menu.aboutToShow.connect(self._list_others)
        QShortcut(
            QKeySequence.StandardKey.Paste, table, self._paste, context=Qt.ShortcutContext.WidgetShortcut
        )

    def fill(self, labels: Sequence[Coloured]) -> None:
        """A label that was renamed or merged here, and is still listed, stays so."""
        olds = {entry.label.name: entry.olds for entry in self._entries}
        taken = {old for label, _ in labels for old in olds.get(label.name, ())}
        self._entries = [
            _Entry(label, hue, olds.get(label.name, [] if label.name in taken else [label.name]))
            for label, hue in labels
        ]
        self._show(0)

    def labels(self) -> list[Coloured]:
        self.table.setCurrentCell(-1, -1)  # Takes in what is still being typed.
        return [(entry.label, entry.hue) for entry in self._entries if entry.olds or entry.label != Label("")]

    def renames(self) -> dict[str, str]:
        return {old: each.label.name for each in self._entries for old in each.olds if old != each.label.name}

    def _count(self, entry: _Entry) -> int:
        return sum(self.uses.get(old, 0) for old in entry.olds)

    def _show(self, current: int) -> None:
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(self._entries))
            for number, entry in enumerate(self._entries):
                label, count = entry.label, self._count(entry)
                cells = [
                    *map(
                        QTableWidgetItem,
                        (label.name, label.key, entry.hue, label.gloss, f"{count:,}" if count else ""),
                    )
                ]
                cells[COLOUR].setIcon(_swatch(entry.hue))
                cells[USES].setTextAlignment(RIGHT)
                cells[USES].setFlags(cells[USES].flags() & ~Qt.ItemFlag.ItemIsEditable)
                for place, cell in enumerate(cells):
                    self.table.setItem(number, place, cell)
        self._hint.setVisible(not self._entries)
        self.table.clearSelection()
        self.table.setCurrentCell(min(current, len(self._entries) - 1), NAME)
        self._show_details()

    def _current(self) -> _Entry | None:
        return self._entries[at] if 0 <= (at := self.table.currentRow()) < len(self._entries) else None

    def _selected(self) -> list[int]:
        return sorted(
            {index.row() for index in self.table.selectedIndexes()} or {self.table.currentRow()} - {-1}
        )

    def _show_details(self) -> None:
        entry = self._current()
        with QSignalBlocker(self.guideline):
            self.guideline.setPlainText(entry.label.guideline if entry else "")
        self.example.setText(next(iter(entry.label.examples.values()), "") if entry else "")
        for widget in (self.guideline, self.example, self.remove, self.merge, self.up, self.down):
            widget.setEnabled(
                bool(entry) and (len(self._entries) > 1 or widget not in (self.merge, self.up, self.down))
            )

    def _take_cell(self, cell: QTableWidgetItem) -> None:
        entry, text = self._entries[cell.row()], " ".join(cell.text().split())
        if cell.column() == COLOUR:
            entry.hue = next((hue for hue in HUES if hue == text), entry.hue)
            with QSignalBlocker(self.table):
                cell.setIcon(_swatch(entry.hue))
        elif cell.column() == KEY:
            entry.label = replace(entry.label, key=text.lower())
        else:
            entry.label = replace(entry.label, **{"name" if cell.column() == NAME else "gloss": text})

    def _take_guideline(self) -> None:
        if entry := self._current():
            entry.label = replace(entry.label, guideline=self.guideline.toPlainText().strip())

    def _take_example(self, text: str) -> None:
        if entry := self._current():
            entry.label = replace(
                entry.label, examples=dict.fromkeys(LANGUAGES, text.strip()) if text.strip() else {}
            )

    def _append(self, label: Label) -> None:
        self._entries.append(_Entry(label, hue_at(len(self._entries))))

    def _add(self) -> None:
        self.table.setCurrentCell(-1, -1)
        self._drop_blanks()
        self._append(Label(""))
        self._show(len(self._entries))
        self.table.setFocus()
        self.table.edit(self.table.currentIndex())

    def _go_on(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Enter after a new label's name begins the next, or what is typed next would replace that name."""
        is_entered = hint == QStyledItemDelegate.EndEditHint.SubmitModelCache
        is_last = (self.table.currentRow(), self.table.currentColumn()) == (len(self._entries) - 1, NAME)
        if is_entered and is_last and (entry := self._current()) and entry.label.name and not entry.olds:
            self._add()

    def _drop_blanks(self) -> None:
        self._entries = [entry for entry in self._entries if entry.olds or entry.label != Label("")]

    def _paste(self) -> None:
        """A label a line, as from a spreadsheet, where a second column says what it means."""
        self._drop_blanks()
        names = {entry.label.name for entry in self._entries}
        for line in QApplication.clipboard().text().splitlines()[:MOST_LABELS]:
            name, _, gloss = (" ".join(part.split()) for part in line.partition("\t"))
            if name and name not in names:
                names.add(name)
                self._append(Label(name, gloss))
        self._show(len(self._entries))

    def _remove(self) -> None:
        rows = self._selected()
        if self._keeps_used and (
            used := next((self._entries[at] for at in rows if self._count(self._entries[at])), None)
        ):
            self.said.emit(
                f"“{used.label.name}” has {counted(self._count(used), 'use')}. "
                "Merge it into another label instead."
            )
        elif rows:
            self._entries = [entry for at, entry in enumerate(self._entries) if at not in rows]
            self._show(rows[0])

    def _move(self, step: int) -> None:
        at, entries = self.table.currentRow(), self._entries
        self.table.setCurrentCell(-1, -1)
        if min(at, at + step) >= 0 and max(at, at + step) < len(entries):
            entries[at], entries[at + step] = entries[at + step], entries[at]
            at += step
        self._show(at)

    def _list_others(self) -> None:
        self.merge_menu.clear()
        rows = self._selected()
        for at, entry in enumerate(self._entries):
            if rows != [at] and entry.label.name:
                self.merge_menu.addAction(literal(entry.label.name), partial(self._merge_into, entry))

    def _merge_into(self, heir: _Entry) -> None:
        merged = [self._entries[at] for at in self._selected() if self._entries[at] is not heir]
        heir.olds += [old for entry in merged for old in entry.olds]
        self._entries = [entry for entry in self._entries if not any(entry is each for each in merged)]
        self._show(next(at for at, entry in enumerate(self._entries) if entry is heir))
        names = ", ".join(f"“{entry.label.name}”" for entry in merged[:5]) + (", …" if merged[5:] else "")
        self.said.emit(f"On saving, {names} will become “{heir.label.name}” in everyone's work.")
