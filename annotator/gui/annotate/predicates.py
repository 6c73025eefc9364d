"""A table of all the predicates of the sentence in focus, with their arguments."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from annotator.core.items import Item, with_status
from annotator.gui.annotate.editor import Editor
from annotator.gui.theme import colour, font
from annotator.gui.widgets import DATA, LEFT, tip

_MODIFIERS = "Modifiers"


class PredicateTable(QTableWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setAccessibleName("Predicates of the sentence")
        self._editor = editor
        self._items: list[Item] = []
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.itemClicked.connect(self._chosen)
        self.itemActivated.connect(self._chosen)
        editor.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._items = []
        self._refresh()

    def _chosen(self, cell: QTableWidgetItem) -> None:
        self._editor.focus_item(self._items[cell.data(DATA)[0]], self._editor.focus.position)

    def _refresh(self) -> None:
        editor = self._editor
        if not self.isVisible():
            return
        items: list[Item] = []
        if editor.focus.fragments and editor.has_predicates and (sentence := editor.sentence):
            standing = with_status(editor.items_at(sentence[0]), "accepted", "suggested")
            here = {
                item.id for item in standing if not item.parent and sentence[0] <= item.start < sentence[1]
            }
            items = [item for item in standing if (item.parent or item.id) in here]
        if items != self._items or not items:
            self._items = items
            self._fill()
        focused = next(
            (
                number
                for number, item in enumerate(items)
                if item == (editor.focus.item or editor.focus.predicate)
            ),
            None,
        )
        cells = (
            self.item(row, column) for row in range(self.rowCount()) for column in range(self.columnCount())
        )
        if cell := next((cell for cell in cells if cell and focused in cell.data(DATA)), None):
            self.setCurrentItem(cell)

    def _fill(self) -> None:
        def heading(item: Item) -> str:
            return (
                "Predicate"
                if not item.parent
                else _MODIFIERS
                if "ArgM" in item.label
                else item.label.removeprefix("R-").removeprefix("C-")
            )

        numbered = sorted(
            {heading(item) for item in self._items} - {"Predicate", _MODIFIERS} | {"Arg0", "Arg1"}
        )
        headings = ["Predicate", *numbered, _MODIFIERS]
        rows = [item.id for item in self._items if not item.parent]
        cells: dict[tuple[int, int], list[int]] = {}
        for number, item in enumerate(self._items):
            cells.setdefault((rows.index(item.parent or item.id), headings.index(heading(item))), []).append(
                number
            )
        self.clearContents()
        self.setRowCount(len(rows))
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(headings)
        for (row, column), numbers in cells.items():
            members = [self._items[number] for number in numbers]
            cell = QTableWidgetItem(text := "; ".join(map(self._describe, members)))
            cell.setData(DATA, numbers)
            cell.setToolTip(tip(text))
            is_accepted = all(item.status == "accepted" for item in members)
            cell.setFont(font(13, bold=not column))
            cell.setForeground(colour("ink" if is_accepted else "muted"))
            if is_accepted:
                cell.setBackground(colour(self._editor.layer.hue(members[0].label), 30))
            self.setItem(row, column, cell)

    def _describe(self, item: Item) -> str:
        words = item.quote(self._editor.sheet.text)
        if not item.parent:
            return f"{words} · {item.label}"
        return f"{item.label.replace('ArgM-', '')}: {words}" if "ArgM" in item.label else words
