"""What the commands, the letters and the context menu do in Annotate, by the shape of the layer."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from annotator.core.items import words_of
from annotator.gui.actions import DIGITS
from annotator.gui.discourse.commands import tree_handlers
from annotator.gui.widgets import guarded, literal
from annotator.gui.workspaces import Handlers

if TYPE_CHECKING:
    from annotator.gui.annotate.workspace import AnnotateWorkspace


class Bindings:
    def __init__(self, page: "AnnotateWorkspace") -> None:
        self._page, self._editor, self._session = page, page.editor, page.session
        page.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        page.canvas.customContextMenuRequested.connect(self._offer_menu)
        page.canvas.typed.connect(guarded(self._typed))
        page.canvas.dropped_outside.connect(guarded(self._dropped))

    def handlers(self) -> Handlers:
        page, editor, selector = self._page, self._editor, self._page.selector
        on_the_layer: Handlers = {
            "accept": editor.accept,
            "reject": editor.reject,
            "type_label": page.inspector.start_typing,
            "unsure": editor.toggle_unsure,
            "note": page.inspector.note.setFocus,
            "neighbours": self._show_neighbours,
            "confirm": editor.confirm_sentence,
            "reopen": editor.reopen_sentence,
            "end_right": partial(selector.move_boundary, end=True, direction=1),
            "end_left": partial(selector.move_boundary, end=True, direction=-1),
            "start_left": partial(selector.move_boundary, end=False, direction=-1),
            "start_right": partial(selector.move_boundary, end=False, direction=1),
            "grow": selector.grow,
            "shrink": selector.shrink,
            "new_predicate": selector.make_predicate,
            "next": partial(editor.step, 1),
            "previous": partial(editor.step, -1),
            "next_item": partial(editor.step, 1, open_only=False),
            "previous_item": partial(editor.step, -1, open_only=False),
            **{f"label_{digit}": partial(self._press, digit) for digit in DIGITS},
            **(self._chain_handlers() if editor.has_chains else {}),
            **(self._opinion_handlers() if editor.has_opinions else {}),
            **(tree_handlers(editor, selector) if editor.has_trees else {}),
        }
        on_the_text: Handlers = {
            "next_sentence": partial(editor.step_sentence, 1),
            "previous_sentence": partial(editor.step_sentence, -1),
            "next_word": partial(selector.step_word, 1),
            "previous_word": partial(selector.step_word, -1),
            "line_down": partial(page.canvas.step_line, 1),
            "line_up": partial(page.canvas.step_line, -1),
            "deselect": self._escape,
            "copy": self._copy,
            "find": page.find_bar.open_bar,
            "find_next": partial(page.find_bar.step, 1),
            "find_previous": partial(page.find_bar.step, -1),
            "rename": page.documents.rename,
            "remove": page.documents.remove,
            "next_document": partial(self._session.show_neighbour, 1),
            "previous_document": partial(self._session.show_neighbour, -1),
            "list_unsure": partial(page.side.show_list, page.worklists.unsure),
            "list_verbs": page.side.show_verbs,
            "next_panel": page.next_panel,
            "next_layer": page.next_layer,
            "hide_layer": page.hide_layer,
            "syntax": page.sentence_panel.toggle_syntax,
            **page.zooms(),
        }
        if editor.has_relations:
            on_the_layer |= self._relation_handlers(on_the_text | on_the_layer)
        if editor.is_own:
            del on_the_text["list_verbs"]
        if not self._session.is_blind:
            on_the_layer["accept_above"] = self._ask_threshold
            on_the_text["list_queue"] = partial(page.side.show_list, page.worklists.queue)
            on_the_text["list_doubts"] = partial(page.side.show_list, page.worklists.doubts)

        def run_if_ready(handler: Callable[[], object]) -> None:
            if self._is_ready():
                handler()
                page.worklists.queue.lead_on()

        return (
            on_the_text | {name: partial(run_if_ready, handler) for name, handler in on_the_layer.items()}
            if self._session.sheet
            else {}
        )

    def _opinion_handlers(self) -> Handlers:
        return {
            "next_term": partial(self._page.opinions.step_term, 1),
            "previous_term": partial(self._page.opinions.step_term, -1),
            "implicit": self._editor.imply,
            "add_category": self._page.opinions.add_category,
            "summary": self._page.side.show_summary,
            "categories": self._change_categories,
        }

    def _relation_handlers(self, usual: Handlers) -> Handlers:
        """While the other end is being chosen, the keys that step go from span to span."""
        relating = self._page.relating
        aiming: Handlers = {
            "accept": relating.accept,
            **dict.fromkeys(("next", "next_item", "next_word", "line_down"), partial(relating.step, 1)),
            **dict.fromkeys(
                ("previous", "previous_item", "previous_word", "line_up"), partial(relating.step, -1)
            ),
        }

        def either(name: str) -> None:
            (aiming if self._editor.focus.relates else usual)[name]()

        return {"relate": relating.start} | {name: partial(either, name) for name in aiming}

    def _chain_handlers(self) -> Handlers:
        chaining, layer = self._page.chaining, self._editor.layer
        return {
            "next_mention": partial(chaining.step, 1),
            "previous_mention": partial(chaining.step, -1),
            "merge": self._page.entity_panel.merge_selected,
            "split": self._page.entity_panel.split_selected,
            "add_occurrences": chaining.add_occurrences,
            "confirm_chain": partial(chaining.decide_chain, accepts=True),
            "delete_chain": partial(chaining.decide_chain, accepts=False),
            "name_chain": self._page.entity_panel.ask_name,
            "unlink": chaining.unlink,
            **{f"link_{name}": partial(chaining.take_aim, name) for name in layer.labels},
            **{f"flag_{flag.name}": partial(chaining.toggle_flag, flag.name) for flag in layer.flags},
        }

    def _is_ready(self) -> bool:
        """Nothing is decided unseen: the first key on a hidden layer only brings it back."""
        if self._page.is_layer_hidden:
            self._page.hide_layer()
            return False
        return self._session.sheet is not None

    def _press(self, key: str) -> bool:
        """Give the label that has this key, if one does."""
        offered = self._page.chooser().choices() if self._editor.focus.fragments else []
        if choice := next((each for each in offered if each.key == key), None):
            if key.isalpha():  # Someone may have meant to type a name.
                focus, sheet = self._editor.focus, self._editor.sheet
                words = sheet.entry.name if focus.is_whole else words_of(focus.fragments, sheet.text)
                self._session.said.emit(f"{key} made “{words[:60]}” {choice.label}.")
            self._page.chooser().give(choice)
        return choice is not None

    def _typed(self, text: str) -> None:
        editor, key = self._editor, text.lower()
        if self._is_ready() and not self._press(key) and not text.isdigit():
            if editor.has_opinions and editor.focus.item and editor.focus.parent:
                back = self._page.commands.key("deselect")
                self._session.said.emit(
                    f"An opinion has a polarity, which a digit gives. For a category, {back} "
                    "goes to its target."
                )
            else:
                self._page.inspector.start_typing(text)
        self._page.worklists.queue.lead_on()

    def _offer_menu(self, point: QPoint) -> None:
        menu = QMenu(self._page.canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        keyed = {choice.key: choice for choice in self._page.chooser().choices() if choice.key}
        for choice in list(keyed.values())[:6] if self._editor.focus.fragments else ():
            menu.addAction(
                literal(f"{choice.label}   {choice.gloss}"),
                guarded(partial(self._page.chooser().give, choice)),
            )
        menu.addSeparator()
        names = [
            "accept",
            "reject",
            "unsure",
            "confirm",
            *(["new_predicate"] if self._editor.has_predicates else []),
            *(["relate"] if self._editor.has_relations else []),
            "copy",
            "mend_words",
        ]
        menu.addActions([self._page.commands[name] for name in names])
        menu.popup(self._page.canvas.viewport().mapToGlobal(point))

    def _dropped(self, point: QPoint) -> None:
        if entity := self._page.entity_panel.entity_at(point):
            self._page.chaining.move([self._editor.focus.fragments], entity)

    def _escape(self) -> None:
        if self._page.chaining.aim:
            self._page.chaining.take_aim("")
        elif self._page.find_bar.isVisible():
            self._page.find_bar.close_bar()
        else:
            self._editor.deselect()

    def _copy(self) -> None:
        if fragments := self._editor.focus.fragments:
            QApplication.clipboard().setText(
                " ".join(self._editor.sheet.text[start:end] for start, end in fragments)
            )

    def _change_categories(self) -> None:
        from annotator.gui.categories import CategoriesDialog

        CategoriesDialog(self._page, self._session, self._editor.layer.name).open()

    def _ask_threshold(self) -> None:
        from annotator.gui.annotate.threshold import ThresholdDialog

        ThresholdDialog(self._page, self._editor).open()

    def _show_neighbours(self) -> None:
        from annotator.gui.neighbours import NeighboursDialog

        editor = self._editor
        if self._session.is_blind:
            self._session.said.emit("Other examples stay hidden while you work blind.")
        elif editor.focus.item:
            NeighboursDialog(self._page, self._session, editor.layer, editor.focus.item, editor.focus.parent)
        else:
            self._session.said.emit("First choose an item.")
