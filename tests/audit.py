"""What is wrong with a window or a dialog as it stands, for someone with a keyboard or a screen reader."""

import re
from collections import Counter
from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAccessible, QTextDocument
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QMenu,
    QScrollArea,
    QTabBar,
    QWidget,
)

MARKUP = "<b>R&D"
_MANGLED = re.compile(r"(?<!<b>)R&D|\bRD\b|R&&D|&amp;|&lt;")
_TIP = Qt.ItemDataRole.ToolTipRole


def _about(widget):
    text = widget.text() if isinstance(widget, QAbstractButton | QLabel) else ""
    path = [type(each).__name__ for each in (widget.parentWidget(), widget)]
    return f"{'.'.join(path)} {(widget.accessibleName() or text)[:40]!r}"


def _box(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def _shown(top, kind=QWidget):
    return [each for each in top.findChildren(kind) if each.isVisible() and each.window() is top]


def tab_stops(top):
    stops, widget = [], top.nextInFocusChain()
    while widget is not top:
        is_usable = widget.isVisible() and widget.isEnabled() and widget.window() is top
        if is_usable and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            stops.append(widget)
        widget = widget.nextInFocusChain()
    return stops


def _is_named(widget):
    if widget.accessibleName():
        return True
    if isinstance(widget, QTabBar):
        return widget.parent().inherits("QTabWidget") and bool(widget.parent().accessibleName())
    if isinstance(widget, QComboBox):  # Which Qt would call after what is chosen.
        return any(each.buddy() is widget for each in _shown(widget.window(), QLabel))
    return any(map(str.isalnum, QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)))


def _is_backwards(first, second):
    """Tab goes right or down, or up to a further column."""
    if first.isAncestorOf(second) or second.isAncestorOf(first):
        return False
    here, there = _box(first), _box(second)
    if there.bottom() < here.top():
        return there.left() < here.right()
    return there.right() < here.left() and there.top() < here.center().y()


def _as_markup(text, is_rich=False):
    if not (is_rich or GuiQt.mightBeRichText(text)):
        return text
    document = QTextDocument()
    document.setHtml(text)
    return document.toPlainText()


def _without_mnemonics(text):
    return re.sub("&(.)", r"\1", text)


def _item_tips(view):
    model = view.model()
    columns = range(1 if view.inherits("QListView") else model.columnCount(view.rootIndex()))
    for column in columns:
        yield model.headerData(column, Qt.Orientation.Horizontal, _TIP)
        for row in range(min(30, model.rowCount(view.rootIndex()))):
            yield model.index(row, column).data(_TIP)


def _texts(widget):
    """As Qt will show them."""
    tips = [widget.toolTip()]
    if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
        yield _as_markup(widget.text(), widget.textFormat() == Qt.TextFormat.RichText)
    elif isinstance(widget, QLabel):
        yield widget.text()
    elif isinstance(widget, QAbstractButton):
        yield _without_mnemonics(widget.text())
    elif isinstance(widget, QTabBar):
        yield from (_without_mnemonics(widget.tabText(at)) for at in range(widget.count()))
        tips += map(widget.tabToolTip, range(widget.count()))
    elif isinstance(widget, QMenu):
        widget.aboutToShow.emit()
        yield from (_without_mnemonics(action.text()) for action in widget.actions())
    elif isinstance(widget, QAbstractItemView) and not widget.inherits("QHeaderView"):
        tips += _item_tips(widget)
    yield from (_as_markup(each) for each in tips if each)


def _is_clipped(widget):
    is_text = isinstance(widget, QAbstractButton) or (type(widget) is QLabel and not widget.wordWrap())
    if is_text and widget.text() and widget.maximumWidth() > widget.width():
        return widget.width() < widget.sizeHint().width() - 2
    if isinstance(widget, QScrollArea) and widget.widgetResizable() and widget.widget():
        cannot_scroll = widget.horizontalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        return cannot_scroll and widget.widget().width() > widget.viewport().width()
    return isinstance(widget, QTabBar) and widget.width() < widget.sizeHint().width() - 2


def _repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def key_faults(window):
    actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    keys = [key.toString() for action in actions if action.isEnabled() for key in action.shortcuts()]
    letters = [re.search("&(.)", menu.text())[1].lower() for menu in window.menuBar().actions()]
    return [f"{key} is taken twice" for key in _repeated(keys + [f"Alt+{each.upper()}" for each in letters])]


def faults(top, room):
    """`room` is the size in which it must fit."""
    stops, needed = tab_stops(top), top.minimumSizeHint()
    return [
        *([] if needed.boundedTo(room) == needed else [f"needs {needed.width()} x {needed.height()}"]),
        *(f"no name: {_about(each)}" for each in stops if not _is_named(each)),
        *(f"Tab goes back: {_about(a)} to {_about(b)}" for a, b in pairwise(stops) if _is_backwards(a, b)),
        *(f"clipped: {_about(each)}" for each in _shown(top) if _is_clipped(each)),
        *(
            f"not as typed: {_about(each)} shows {text[:80]!r}"
            for each in (*_shown(top), *top.findChildren(QMenu))
            for text in _texts(each)
            if _MANGLED.search(text)
        ),
    ]
