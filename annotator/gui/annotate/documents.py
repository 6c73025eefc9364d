"""The list of documents, with language, genre and review progress by layer."""

from PySide6.QtCore import (
    QModelIndex,
    QRectF,
    Qt,
)
from PySide6.QtGui import QPainter

from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted
from annotator.gui.annotate.tally import Tally
from annotator.gui.rows import RowList, shaped, write
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import ask_for_text, ask_to_confirm, guarded
from annotator.store.project import Entry

_GAP = 6


class DocumentList(RowList[Entry]):
    def __init__(self, session: Session) -> None:
        super().__init__("Documents", 76, selects_many=True)
        self._session, self.tally = session, Tally(session)
        self._layer = session.layers[0]
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tally.changed.connect(self._repaint)
        session.documents_changed.connect(self._fill)
        session.sheet_changed.connect(self._follow)
        self.selectionModel().currentChanged.connect(self._chosen)
        self._fill()

    def describe(self, row: Entry) -> str:
        shares = self.tally.shares(row.uid)
        layers = self._session.definitions
        reviewed = (
            f"{layers[name].title}: {shares.get(name, 0):.0%} reviewed" for name in self._session.layers
        )
        return "\n".join([row.name, *reviewed])

    def paint_row(self, painter: QPainter, box: QRectF, row: Entry) -> None:
        line, genre = QRectF(box.left() + 14, box.top() + 6, box.width() - 24, 20), row.meta.get("genre")
        write(painter, line, " ".join(row.name.split()), font(14, bold=True), "ink")
        write(
            painter,
            line.translated(0, 18),
            LANGUAGES[row.lang] + (f" · {genre}" if genre else ""),
            font(12),
            "muted",
        )
        shares, x = self.tally.at_hand(row.uid), line.left()
        widths = self._bars(shares, line.width())
        titles = {name: self._short_title(name) for name in widths}
        scale = (line.width() - _GAP * (len(titles) - 1)) / sum(widths.values())
        for name, title in titles.items():
            share, cell = shares.get(name, 0), QRectF(x, box.top() + 43, widths[name] * scale, 20)
            x = cell.right() + _GAP
            write(
                painter,
                cell.adjusted(0, 0, _GAP, 0),
                title,
                font(11),
                "ink" if name == self._layer else "muted",
            )
            painter.fillRect(QRectF(cell.left(), cell.bottom(), cell.width(), 3), colour("muted", 50))
            painter.fillRect(QRectF(cell.left(), cell.bottom(), cell.width() * share, 3), colour("green"))

    def _repaint(self, uid: str) -> None:
        if uid in self._numbers:
            self.update(self.model().index(self._numbers[uid], 0))
        else:
            self.viewport().update()

    def _short_title(self, layer: str) -> str:
        title = self._session.definitions[layer].title
        return title if len(title) < 8 else f"{title[:5].rstrip('aeiou ')}."

    def _bars(self, shares: dict[str, float], room: float) -> dict[str, float]:
        """The layers that there is room for, with their widths: first the one in use, then those begun."""
        names, widths = self._session.layers, dict[str, float]()
        for name in sorted(names, key=lambda name: (name != self._layer, not shares.get(name))):
            width = shaped(self._short_title(name), font(11), room)[1] + 1
            if widths and sum(widths.values()) + width + (_GAP - 2) * len(widths) > room:
                break
            widths[name] = width
        return {name: widths[name] for name in names if name in widths}

    def stress(self, layer: str) -> None:
        self._layer = layer
        self.viewport().update()

    def _fill(self) -> None:
        self._numbers = {uid: number for number, uid in enumerate(self._session.entries)}
        self.set_rows(list(self._session.entries.values()))
        self._follow()

    def _follow(self) -> None:
        sheet = self._session.sheet
        number = self._numbers.get(sheet.entry.uid) if sheet else None
        if number is not None and number != self.currentIndex().row():
            self.choose(number)

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid():
            guarded(self._session.show)(self.rows[index.row()].uid)

    def rename(self) -> None:
        session = self._session
        if session.sheet:
            entry = session.sheet.entry
            ask_for_text(
                self,
                "Rename document",
                "Name",
                entry.name,
                lambda name: session.change_document(entry, f"Rename “{entry.name}”", name=name),
            )

    def remove(self) -> None:
        session, chosen = self._session, self.selected()
        if not (chosen := chosen or ([session.sheet.entry] if session.sheet else [])):
            return
        what = f"“{chosen[0].name}”" if len(chosen) == 1 else counted(len(chosen), "document")
        people = sorted(
            {person for entry in chosen for _, person in session.project.contributions(entry.uid)}
        )
        work = f", with the work of {', '.join(people)}" if people else ""

        def remove() -> None:
            session.leaving.emit()
            session.project.remove([entry.uid for entry in chosen], session.annotator, f"Remove {what}")
            session.reload()

        ask_to_confirm(self, f"Remove {what} from the project{work}? You can undo this.", "Remove", remove)
