"""The decisions that can be made on what is in focus, and where the focus goes after them."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from PySide6.QtCore import Signal

from annotator.core.items import Item
from annotator.core.spans import Fragments
from annotator.core.wording import counted
from annotator.gui.annotate.cursor import Cursor
from annotator.gui.annotate.focus import Focus
from annotator.store import chain_decisions, decisions, tree_decisions


class Editor(Cursor):
    ruled = Signal(bool)
    """A decision on what is in focus, not a note or an undo; with whether the person is done with it."""

    @property
    def _decisions(self) -> ModuleType:
        if self.has_trees:
            return tree_decisions
        return chain_decisions if self.has_chains else decisions

    def _note_change(self) -> None:
        self._is_deciding = True
        try:
            self.session.passage_changed.emit(
                self.sheet.entry.uid, self.sheet.passage_at(self.focus.position)
            )
        finally:
            self._is_deciding = False
        self.session.decided.emit()

    def _decided(self, item: Item | None, *, advance: bool) -> None:
        self._note_change()
        self.ruled.emit(advance)
        self._follow(item, advance=advance)

    def _follow(self, item: Item | None, *, advance: bool = False) -> None:
        focus, self._latest = self.focus, item.id if item else ""
        if item and self.has_opinions and not item.parent:
            self.focus = Focus(item.fragments, item, item)
        elif item and item.fragments not in ((), focus.fragments):
            self.focus = Focus(item.fragments, item, focus.parent)
        if not (advance and self.step(1, wraps=False)):
            self.refresh()
            if advance:
                self.session.said.emit("No suggestion is left further on. Press Tab for what is unreviewed.")

    def _item_to_decide(self) -> Item | None:
        self.leaving.emit()
        self._awaited = None
        return self.focus.item

    def decide(self, make: Callable[[], Item | None]) -> None:
        """Any other decision, which returns the item to go on with."""
        self._item_to_decide()
        self._decided(make(), advance=False)

    def accept(self) -> None:
        if item := self._item_to_decide():
            self._decided(
                self._decisions.accept(self.sheet, self.layer, item, self.focus.parent),
                advance=item.status != "rejected",
            )
        elif self.focus.fragments:
            self.session.said.emit(
                f"Choose a label for the {'document' if self.has_verdicts else 'selected words'}."
            )

    def reject(self) -> None:
        if (item := self._item_to_decide()) and item.status != "rejected":
            self._decided(
                self._decisions.reject(self.sheet, self.layer, item, self.focus.parent),
                advance=item.status == "suggested" and not (self.has_verdicts or self.has_trees),
            )
        elif self.focus.fragments:  # It stays unmarked, which is an answer to a doubt.
            self.ruled.emit(False)

    def give_label(self, label: str, lemma: str | None = None) -> None:
        """Relabel the item, or make one of the selection. A `lemma` goes with a new predicate."""
        if self.focus.item:
            self.change(label=label)
        else:
            self.add(label, self.focus.parent, **({"lemma": lemma} if lemma else {}))

    def change(self, *, advances: bool = True, **changes: Any) -> None:
        if item := self._item_to_decide():
            decided = self._decisions.accept(self.sheet, self.layer, item, self.focus.parent, **changes)
            self._decided(decided, advance=advances and item.status == "suggested" and not self.has_trees)

    def add(self, label: str, parent: Item | None, **values: Any) -> None:
        self._item_to_decide()
        if self.focus.fragments:
            added = self._decisions.add(self.sheet, self.layer, self.focus.fragments, label, parent, **values)
            self._decided(added, advance=False)
            if self.has_predicates and not added.parent:
                self.session.outdated.emit()

    def reshape(self, fragments: Fragments) -> None:
        """Move the boundaries of the item or the selection."""
        fragments = self._as_argument(fragments, self.focus.parent)
        if fragments in ((), self.focus.fragments) or not self.focus.has_edges:
            return
        if (item := self._item_to_decide()) and item.status != "rejected":
            self._decided(
                self._decisions.accept(self.sheet, self.layer, item, self.focus.parent, fragments=fragments),
                advance=False,
            )
        else:
            self.set_focus(Focus(fragments, None, self.focus.parent), reveal=False)

    def annotate(self, *, unsure: bool | None = None, note: str | None = None) -> None:
        if item := self.focus.item:
            unsure, note = item.unsure if unsure is None else unsure, item.note if note is None else note
            if (unsure, note) != (item.unsure, item.note):
                changed = self._decisions.annotate(
                    self.sheet, self.layer, item, self.focus.parent, unsure=unsure, note=note
                )
                self._note_change()
                self._follow(changed)

    def toggle_unsure(self) -> None:
        if item := self._item_to_decide():
            self.annotate(unsure=not item.unsure)

    def confirm_sentence(self) -> None:
        self._item_to_decide()
        if (sentence := self.sentence) is None:
            self.step_sentence(1)
        elif self._is_pending(self.layer.name, self.sheet.passage_at(sentence[0])):
            self.session.said.emit("This sentence's suggestions are still on their way.")
        else:
            self._decisions.confirm(self.sheet, self.layer, sentence)
            self._note_change()
            self.ruled.emit(True)
            self.refresh()
            if self.has_verdicts:
                self.step(1)
            elif not self._go_to_unreviewed():
                self.session.said.emit("All is reviewed from here to the end of the document.")

    def reopen_sentence(self) -> None:
        self._item_to_decide()
        if sentence := self.sentence:
            self._decisions.reopen(self.sheet, self.layer, sentence)
            self._note_change()
            self.refresh()

    def accept_above(self, threshold: float) -> None:
        self._item_to_decide()
        count = self._decisions.accept_above(self.sheet, self.layer, threshold)
        self.session.reload()
        self.session.said.emit(
            f"Accepted {counted(count, 'suggestion')}. Their sentences count as reviewed once confirmed."
        )
