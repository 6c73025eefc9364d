"""How a sentence was split: a tree with each rule, its sign and its results."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from annotator.analysis.rewrites.pairs import Pair
from annotator.analysis.rewrites.wordings import on_one_line
from annotator.analysis.simplification import RULES, Step
from annotator.gui.theme import colour, font
from annotator.gui.widgets import configured, tip


class StepTree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Steps", headerHidden=True, rootIsDecorated=False, indentation=14)
        configured(self, itemsExpandable=False, focusPolicy=Qt.FocusPolicy.NoFocus, minimumHeight=56)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            "QTreeView::item { padding: 1px 4px; } QTreeView::branch { image: none; border: none; }"
        )
        self._steps: list[tuple[QTreeWidgetItem, Step]] = []

    @property
    def step(self) -> Step | None:
        return next((step for entry, step in self._steps if entry is self.currentItem()), None)

    def show_steps(self, pair: Pair | None) -> None:
        """The last step is chosen, so that undoing one after another peels them off."""
        chosen = self.step
        with QSignalBlocker(self):
            self._steps = []
            self.clear()
            for root in pair.steps if pair else ():
                assert pair
                self._add(self.invisibleRootItem(), root, pair.sheet.text)
            self.expandAll()
            if self._steps:
                same = (entry for entry, step in self._steps if step == chosen)
                self.setCurrentItem(next(same, self._steps[-1][0]))

    def _add(self, parent: QTreeWidgetItem, step: Step, text: str) -> None:
        sign = on_one_line(text[step.sign[0] : step.sign[1]])
        entry = QTreeWidgetItem(parent, [f"“{sign}” {step.label}".strip() + f" · {RULES[step.rule]}"])
        entry.setToolTip(0, tip(f"{entry.text(0)}\n{step.before}"))
        entry.setFont(0, font(13, bold=True))
        self._steps.append((entry, step))
        for sentence, further in zip(step.after, step.then, strict=True):
            if further:
                self._add(entry, further, text)
                continue
            leaf = QTreeWidgetItem(entry, [on_one_line(sentence)])
            leaf.setFlags(Qt.ItemFlag.NoItemFlags)
            leaf.setFont(0, font(14, serif=True))
            leaf.setForeground(0, colour("muted"))
            leaf.setToolTip(0, tip(sentence))

    def choose_next(self, step: int) -> None:
        entries = [entry for entry, _ in self._steps]
        if (current := self.currentItem()) and current in entries:
            self.setCurrentItem(entries[(entries.index(current) + step) % len(entries)])
