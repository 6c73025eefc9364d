"""The links and flags of the mention in focus."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QWidget

from annotator.core.schema import builtin_layers
from annotator.gui.annotate.chaining import Chaining
from annotator.gui.annotate.editor import Editor
from annotator.gui.widgets import button, column, configured, guarded, label, literal, row, tip


class LinkBar(QWidget):
    def __init__(self, editor: Editor, chaining: Chaining) -> None:
        super().__init__()
        self._editor, self._chaining = editor, chaining
        layer = next(layer for layer in builtin_layers().values() if layer.shape == "chain")
        self.links = {name: button(name, partial(chaining.take_aim, name), "quiet") for name in layer.labels}
        for name, link in layer.labels.items():
            self.links[name].setToolTip(tip(link.guideline))
        self.unlink = button("×", chaining.unlink, "quiet")
        self.unlink.setAccessibleName("Remove the links")
        self.unlink.setToolTip("Remove this mention's links")
        self.flags, grid = dict[str, QCheckBox](), configured(QGridLayout(), spacing=4)
        for number, flag in enumerate(layer.flags):
            self.flags[flag.name] = box = configured(
                QCheckBox(flag.name), focusPolicy=Qt.FocusPolicy.TabFocus
            )
            box.setToolTip(tip("\n".join([flag.gloss.capitalize(), *flag.examples.values()])))
            box.clicked.connect(lambda _=False, name=flag.name: guarded(chaining.toggle_flag)(name))
            grid.addWidget(box, 0, number)
        self.own, self.own_menu = button("Link as", look="menu"), QMenu(self)
        """For the labels of a project's own layer, which can be any number."""
        self.own.setMenu(self.own_menu)
        self.own_menu.aboutToShow.connect(self._list_own)
        self._caption = label("Link", "caption")
        self.setLayout(
            column(
                row(self._caption, self.own, 4, *self.links.values(), None, self.unlink, spacing=0),
                grid,
                spacing=2,
            )
        )
        self.hide()
        editor.changed.connect(self._refresh)

    def _list_own(self) -> None:
        self.own_menu.clear()
        for name in self._editor.layer.labels:
            self.own_menu.addAction(literal(name), partial(self._chaining.take_aim, name))

    def _refresh(self) -> None:
        editor, item = self._editor, self._editor.focus.item
        self.setVisible(is_wanted := editor.has_chains and bool(editor.layer.labels))
        if is_wanted:
            self.own.setVisible(editor.is_own)
            for widget in (self._caption, *self.links.values(), *self.flags.values()):
                widget.setVisible(not editor.is_own)
            self.setEnabled(bool(editor.focus.fragments))
            self.unlink.setEnabled(bool(item and self._chaining.entities.standing_links(item.id)))
            flags = self._chaining.flags()
            for name, box in self.flags.items():
                box.setEnabled(bool(item))
                box.setChecked(name in flags)
