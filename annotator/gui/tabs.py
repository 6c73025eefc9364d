"""Tabs that come and go."""

from PySide6.QtWidgets import QTabBar


def show_tab(tabs: QTabBar, index: int, is_visible: bool) -> None:
    """Told what it knows already, Qt forgets a layout that is due, and the bar shows a single tab."""
    if tabs.isTabVisible(index) != is_visible:
        tabs.setTabVisible(index, is_visible)
