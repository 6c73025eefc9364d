"""A tab for each layer that there is room for, and a menu with the others."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLayout, QMenu, QTabBar, QWidget

from annotator.gui.widgets import button, configured, literal, row, tip

_WIDEST_TITLE, _ROOM_FOR_MORE = 170, 72


class LayerTabs(QWidget):
    chosen = Signal(str)

    def __init__(self, commands: list[QAction]) -> None:
        """The commands close the menu."""
        super().__init__()
        self.menu, self._commands = QMenu(self), commands
        self.bar = configured(
            QTabBar(drawBase=False, usesScrollButtons=False, expanding=False),
            accessibleName="Layer",
            focusPolicy=Qt.FocusPolicy.TabFocus,
        )
        self.more = configured(button("+", look="quiet"), accessibleName="More layers")
        self.more.setToolTip("More layers, or one of your own")
        self.more.clicked.connect(
            lambda: self.menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))
        )
        self.names: list[str] = []
        """Of the tabs."""
        self._titles: dict[str, str] = {}
        self._widths: dict[str, int] = {}
        self._current = ""
        layout = row(self.bar, self.more, None, spacing=0)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.bar.currentChanged.connect(lambda index: self.chosen.emit(self.names[index]))

    def sizeHint(self) -> QSize:
        return QSize(sum(self._widths.values()) + self._room_for_plus(), self.bar.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(_WIDEST_TITLE + _ROOM_FOR_MORE, self.bar.sizeHint().height())

    def _room_for_plus(self) -> int:
        return self.more.sizeHint().width() - self.more.fontMetrics().horizontalAdvance(self.more.text()) + 10

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def offer(self, titles: dict[str, str], current: str) -> None:
        if titles != self._titles:
            self._titles = titles
            self._set_tabs(list(titles))
            self._widths = {name: self.bar.tabSizeHint(at).width() for at, name in enumerate(titles)}
            self.updateGeometry()
        self._current = current
        self._arrange()

    def _set_tabs(self, names: list[str]) -> None:
        self.names = names
        with QSignalBlocker(self.bar):
            while self.bar.count():
                self.bar.removeTab(0)
            for name in names:
                title = self._titles[name]
                shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, _WIDEST_TITLE)
                self.bar.setTabToolTip(self.bar.addTab(literal(shown)), tip(title) if shown != title else "")

    def _fitting(self) -> list[str]:
        """The layer in use always has a tab; then come those that had one, so that the tabs stay put."""
        if self.sizeHint().width() <= self.width():
            return list(self._titles)
        room, kept = self.width() - _ROOM_FOR_MORE, set[str]()
        for name in dict.fromkeys((self._current, *self.names, *self._titles)):
            if name in self._widths and (self._widths[name] <= room or not kept):
                kept.add(name)
                room -= self._widths[name]
        return [name for name in self._titles if name in kept]

    def _arrange(self) -> None:
        if (names := self._fitting()) != self.names:
            self._set_tabs(names)
        if self._current in names:
            with QSignalBlocker(self.bar):
                self.bar.setCurrentIndex(names.index(self._current))
        others = [name for name in self._titles if name not in names]
        self.more.setText(f"{len(others)} more" if others else "+")
        self.menu.clear()
        for name in others:
            self.menu.addAction(literal(self._titles[name]), partial(self.chosen.emit, name))
        self.menu.addSeparator()
        self.menu.addActions(self._commands)
