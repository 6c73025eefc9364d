"""The bar above the text: the document's name and language, and the layers."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QMenu

from annotator.core.languages import LANGUAGES
from annotator.core.people import GOLD
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.layer_tabs import LayerTabs
from annotator.gui.settings import Settings
from annotator.gui.widgets import Dropdown, Elided, button, column, configured, guarded, literal, row

_ROOM_FOR_NAME = 250


class Header(QFrame):
    layer_chosen = Signal(str)
    hidden_changed = Signal()

    def __init__(self, editor: Editor, settings: Settings, commands: list[QAction]) -> None:
        super().__init__()
        self.setProperty("look", "paperbar")
        self._editor, self._settings = editor, settings
        self.name, self.others = Elided("strong"), Elided("caption")
        self.language = configured(Dropdown(), accessibleName="Language", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.language.addItems(list(LANGUAGES.values()))
        self.layers, self.shown = LayerTabs(commands), QMenu(self)
        self.shown.aboutToShow.connect(self._list_shown)
        show = button("Show", look="menu")
        show.setMenu(self.shown)
        names = column(None, self.name, self.others, None, spacing=0)
        self._about = row(names, self.language, margins=(18, 0, 0, 0), grow=names)
        self._layers = row(self.layers, show, margins=(6, 0, 0, 0), spacing=6, grow=self.layers)
        self._rows = row(self._about, self._layers, margins=(0, 0, 12, 0), spacing=0, grow=self._about)
        self._rows.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._rows)
        self.setFixedHeight(44)
        self.layers.chosen.connect(self.layer_chosen)
        self.language.activated.connect(self._change_language)
        editor.session.reloaded.connect(self.refresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._layers.minimumSize().width() + 12, 44)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """The layers go under the name where they would squeeze it out."""
        is_narrow = self.width() < self._layers.sizeHint().width() + _ROOM_FOR_NAME
        directions = QBoxLayout.Direction
        self._rows.setDirection(directions.TopToBottom if is_narrow else directions.LeftToRight)
        self.setFixedHeight(80 if is_narrow else 44)

    def _toggle(self, layer: str) -> None:
        self._settings.hidden_layers ^= {layer}
        self.hidden_changed.emit()

    def _change_language(self, index: int) -> None:
        entry, lang = self._editor.sheet.entry, list(LANGUAGES)[index]
        guarded(self._editor.session.change_document)(
            entry, f"Make “{entry.name}” {LANGUAGES[lang]}", lang=lang
        )

    def refresh(self) -> None:
        if sheet := self._editor.session.sheet:
            self.name.setText(sheet.entry.name)
            others = sorted(
                {name for _, name in sheet.project.contributions(sheet.entry.uid)} - {sheet.annotator}
            )
            self.others.setText(
                "This is the gold; go back to Adjudicate when it is right"
                if sheet.annotator == GOLD
                else f"Holds work by {', '.join(others)}; to see it, switch who is annotating"
            )
            self.others.setVisible(bool(others))
            self.language.setCurrentText(LANGUAGES[sheet.entry.lang])
        session, hidden = self._editor.session, self._settings.hidden_layers
        current = self._editor.layer.name
        titles = {
            name: layer.title + (" (hidden)" if name in hidden else "")
            for name, layer in session.definitions.items()
            if name in session.layers or name == current
        }
        self.layers.offer(titles, current)
        self._make_room()

    def _list_shown(self) -> None:
        self.shown.clear()
        for name in self._editor.session.layers:
            title = literal(self._editor.session.definitions[name].title)
            action = self.shown.addAction(title, partial(self._toggle, name))
            action.setCheckable(True)
            action.setChecked(name not in self._settings.hidden_layers)
