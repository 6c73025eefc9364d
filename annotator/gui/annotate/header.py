"""The bar above the text: the document's name and language, and the layers."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QMenu, QTabBar

from annotator.core.languages import LANGUAGES
from annotator.core.people import GOLD
from annotator.core.schema import builtin_layers
from annotator.gui.annotate.editor import Editor
from annotator.gui.settings import Settings
from annotator.gui.widgets import Dropdown, Elided, button, column, configured, guarded, row

_ROOM_FOR_NAME = 250


class Header(QFrame):
    layer_chosen = Signal(str)
    hidden_changed = Signal()

    def __init__(self, editor: Editor, settings: Settings) -> None:
        super().__init__()
        self.setProperty("look", "paperbar")
        self._editor, self._settings = editor, settings
        self.name, self.others = Elided("strong"), Elided("caption")
        self.language = configured(Dropdown(), accessibleName="Language", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.language.addItems(list(LANGUAGES.values()))
        self.layers = configured(
            QTabBar(drawBase=False, usesScrollButtons=False),
            accessibleName="Layer",
            focusPolicy=Qt.FocusPolicy.TabFocus,
        )
        self.shown = QMenu(self)
        for layer in builtin_layers().values():
            self.layers.addTab(layer.title)
            action = self.shown.addAction(layer.title)
            action.setCheckable(True)
            action.triggered.connect(lambda _=False, name=layer.name: self._toggle(name))
        for index, name in enumerate(builtin_layers()):
            if name not in editor.session.layers:
                self.layers.setTabVisible(index, False)
                self.shown.actions()[index].setVisible(False)
        show = button("Show", look="menu")
        show.setMenu(self.shown)
        names = column(None, self.name, self.others, None, spacing=0)
        self._about = row(names, self.language, margins=(18, 0, 0, 0), grow=names)
        self._layers = row(self.layers, None, show, margins=(6, 0, 0, 0), spacing=6)
        self._rows = row(self._about, self._layers, margins=(0, 0, 12, 0), spacing=0, grow=self._about)
        self._rows.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._rows)
        self.setFixedHeight(44)
        self.layers.currentChanged.connect(
            lambda index: self.layer_chosen.emit(list(builtin_layers())[index])
        )
        self.language.activated.connect(self._change_language)
        editor.session.sheet_changed.connect(self.refresh)
        editor.session.reloaded.connect(self.refresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._layers.sizeHint().width() + 12, 44)

    def resizeEvent(self, event: QResizeEvent) -> None:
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
        with QSignalBlocker(self.layers):
            self.layers.setCurrentIndex(list(builtin_layers()).index(self._editor.layer.name))
        for index, (layer, action) in enumerate(
            zip(builtin_layers().values(), self.shown.actions(), strict=True)
        ):
            is_hidden = layer.name in self._settings.hidden_layers
            action.setChecked(not is_hidden)
            self.layers.setTabText(index, layer.title + (" (hidden)" if is_hidden else ""))
