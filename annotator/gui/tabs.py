"""The tabs of the top bar, the bar that each workspace has under it, and tabs that come and go."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QTabBar

from annotator.gui.actions import Actions
from annotator.gui.theme import colour
from annotator.gui.widgets import Part, configured, frame, row
from annotator.gui.workspaces import WORKSPACES


def show_tab(tabs: QTabBar, index: int, is_visible: bool) -> None:
    """Told what it knows already, Qt forgets a layout that is due, and the bar shows a single tab."""
    if tabs.isTabVisible(index) != is_visible:
        tabs.setTabVisible(index, is_visible)


def page_tabs(titles: Iterable[str]) -> QTabBar:
    tabs = QTabBar(drawBase=False, usesScrollButtons=False, expanding=False)
    tabs.setProperty("look", "pages")
    for title in titles:
        tabs.addTab(title)
    return configured(tabs, accessibleName="Page", focusPolicy=Qt.FocusPolicy.TabFocus)


def page_bar(*parts: Part, grow: Part = None) -> QFrame:
    """A workspace's pages, if it has several, then what they show, and at the right what can be done."""
    layout = row(*parts, margins=(6 if isinstance(parts[0], QTabBar) else 18, 0, 12, 0), grow=grow)
    if isinstance(parts[0], QTabBar):
        layout.setAlignment(parts[0], Qt.AlignmentFlag.AlignBottom)
    return configured(frame(layout, "paperbar"), fixedHeight=44)


class WorkspaceTabs(QTabBar):
    def __init__(self, actions: Actions) -> None:
        super().__init__(drawBase=False, usesScrollButtons=False, expanding=False)
        configured(self, accessibleName="Workspace", focusPolicy=Qt.FocusPolicy.TabFocus)
        self._actions = actions
        for name in WORKSPACES:
            self.addTab(name.title())

    def offer(self, names: Collection[str]) -> None:
        if list(WORKSPACES)[self.currentIndex()] not in names:
            self.setCurrentIndex(0)
        for index, name in enumerate(WORKSPACES):
            show_tab(self, index, name in names)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:  # Only now, since keys can be changed at any time.
            for index, (name, about) in enumerate(WORKSPACES.items()):
                key = self._actions.key(name)
                self.setTabToolTip(index, about.purpose + (f" ({key})" if key else ""))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            for index, about in enumerate(WORKSPACES.values()):
                if about.starts_group and self.isTabVisible(index):
                    rule = QRect(self.tabRect(index).left(), self.height() // 2 - 8, 1, 16)
                    painter.fillRect(rule, colour("muted", 90))
