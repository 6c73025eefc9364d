"""The Annotate workspace: puts the panels together and gives the actions their meaning."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QMenu,
    QSplitter,
    QStackedWidget,
)

from annotator.core.items import Item, Place
from annotator.formats.frames import open_frames
from annotator.gui.actions import DIGITS, Actions
from annotator.gui.annotate.bookmarks import Bookmarks
from annotator.gui.annotate.canvas import Canvas
from annotator.gui.annotate.chaining import Chaining
from annotator.gui.annotate.choices import Chooser, LabelChooser
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.entity_choices import EntityChooser
from annotator.gui.annotate.find import FindBar
from annotator.gui.annotate.header import Header
from annotator.gui.annotate.inspector import Inspector
from annotator.gui.annotate.invitation import invitation
from annotator.gui.annotate.opinion_choices import OpinionChooser
from annotator.gui.annotate.own_choices import OwnChooser
from annotator.gui.annotate.relating import Relating
from annotator.gui.annotate.selecting import Selector
from annotator.gui.annotate.sentence_panel import SentencePanel
from annotator.gui.annotate.side import SidePanel
from annotator.gui.annotate.verdict_bar import VerdictBar
from annotator.gui.discourse.commands import tree_handlers
from annotator.gui.feed import Feed
from annotator.gui.hints import UNDO, Hints
from annotator.gui.session import Session
from annotator.gui.settings import Settings
from annotator.gui.trainer import Subject, Trainer
from annotator.gui.widgets import column, frame, guarded, literal, three_panels
from annotator.gui.workspaces import Handlers, Workspace
from annotator.store.cache import WHOLE

_SIZES = (12, 13, 15, 17, 19, 21, 24, 27, 31, 36, 42)
_NORMAL = _SIZES.index(19)
_LAYER_COMMANDS = ("new_layer", "layer_from_file", "change_layer")


class AnnotateWorkspace(Workspace):
    layer_changed = Signal()

    def __init__(self, session: Session, feed: Feed, actions: Actions, settings: Settings) -> None:
        super().__init__(session, feed, actions, self)
        self._settings = settings
        self.editor = editor = Editor(session, feed.is_pending)
        self._shape = editor.layer.shape
        self.selector, self.chaining = Selector(editor), Chaining(editor)
        self.labels, self._entities = (
            LabelChooser(editor, open_frames()),
            EntityChooser(editor, self.chaining),
        )
        self._opinions, self._relating = OpinionChooser(editor), Relating(editor)
        self._own, self.verdict_bar = OwnChooser(editor, self._relating), VerdictBar(editor)
        self.side = side = SidePanel(editor, self.chaining, feed)
        self.documents, self.worklists, self.entity_panel = side.documents, side.worklists, side.entity_panel
        self.canvas = canvas = Canvas(editor, self.selector, self.chaining, settings)
        self.header, self.find_bar = (
            Header(editor, settings, [actions[name] for name in _LAYER_COMMANDS]),
            FindBar(editor, canvas),
        )
        self.inspector = Inspector(editor, self.chooser, self.chaining, actions)
        self._trainer = Trainer.of(session)
        feed.is_watched, feed.in_sight = canvas.isVisible, self._in_sight
        self.sentence_panel = SentencePanel(editor, settings, actions)

        self._text = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._text.addWidget(
            frame(
                column(self.header, self.find_bar, self.verdict_bar, canvas, spacing=0, grow=canvas), "paper"
            )
        )
        self._text.addWidget(self.sentence_panel)
        self._text.setStretchFactor(0, 1)
        self._text.setSizes([500, 190])
        self.centre = QStackedWidget()
        self.centre.addWidget(self._text)
        self.centre.addWidget(invitation(actions))
        self.setLayout(three_panels(self.side, self.centre, self.inspector))
        self.setFocusProxy(canvas)

        canvas.addActions(actions.in_the_text)
        canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        canvas.customContextMenuRequested.connect(self._offer_menu)
        canvas.typed.connect(guarded(self._typed))
        canvas.dropped_outside.connect(guarded(self._dropped))
        self.entity_panel.finished.connect(canvas.setFocus)
        for view in (self.entity_panel.list, self.entity_panel.mentions):
            view.addActions([actions[name] for name in ("merge", "split", "confirm_chain", "delete_chain")])
        canvas.zoomed.connect(self._zoom)
        canvas.scrolled.connect(self._scrolled)
        self.documents.addActions([actions["rename"], actions["remove"]])
        self.documents.clicked.connect(lambda: canvas.setFocus())
        self.documents.activated.connect(lambda: canvas.setFocus())
        self.inspector.finished.connect(canvas.setFocus)
        self.sentence_panel.finished.connect(canvas.setFocus)
        self.sentence_panel.wants_room.connect(self._make_room)
        self.header.layer_chosen.connect(self.use_layer)
        self.header.hidden_changed.connect(self._show_layers)
        session.sheet_changed.connect(self._show_sheet)
        session.layers_changed.connect(self._follow_layers)
        self.layer_changed.connect(self.handlers_changed)
        session.decided.connect(self._note_decision)
        session.sheet_changed.connect(self.worklists.follow_blindness)
        self.layer_changed.connect(self.worklists.queue.keep_up)
        self.layer_changed.connect(self.worklists.doubts.keep_up)
        self.bookmarks = Bookmarks(editor, canvas, self.use_layer)

    def chooser(self) -> Chooser:
        editor = self.editor
        if editor.has_chains:
            return self._entities
        return self._opinions if editor.has_opinions else self._own if editor.is_own else self.labels

    def key(self, command: str) -> str:
        return self.commands.key(command)

    def _press(self, key: str) -> bool:
        """Give the label that has this key, if one does."""
        offered = self.chooser().choices() if self.editor.focus.fragments else []
        if choice := next((each for each in offered if each.key == key), None):
            if key.isalpha():  # Someone may have meant to type a name.
                focus, sheet = self.editor.focus, self.editor.sheet
                words = (
                    sheet.entry.name
                    if focus.is_whole
                    else Item(id="", fragments=focus.fragments).quote(sheet.text)
                )
                self.session.said.emit(f"{key} made “{words[:60]}” {choice.label}.")
            self.chooser().give(choice)
        return choice is not None

    def _change_categories(self) -> None:
        from annotator.gui.categories import CategoriesDialog

        CategoriesDialog(self, self.session, self.editor.layer.name).open()

    def _opinion_handlers(self) -> Handlers:
        return {
            "next_term": partial(self._opinions.step_term, 1),
            "previous_term": partial(self._opinions.step_term, -1),
            "implicit": self.editor.imply,
            "add_category": self._opinions.add_category,
            "summary": self.side.show_summary,
            "categories": self._change_categories,
        }

    def _relation_handlers(self, usual: Handlers) -> Handlers:
        """While the other end is being chosen, the keys that step go from span to span."""
        relating = self._relating
        aiming: Handlers = {
            "accept": relating.accept,
            **dict.fromkeys(("next", "next_item", "next_word", "line_down"), partial(relating.step, 1)),
            **dict.fromkeys(
                ("previous", "previous_item", "previous_word", "line_up"), partial(relating.step, -1)
            ),
        }

        def either(name: str) -> None:
            (aiming if self.editor.focus.relates else usual)[name]()

        return {"relate": relating.start} | {name: partial(either, name) for name in aiming}

    def _dropped(self, point: QPoint) -> None:
        if entity := self.entity_panel.entity_at(point):
            self.chaining.move([self.editor.focus.fragments], entity)

    def _escape(self) -> None:
        if self.chaining.aim:
            self.chaining.take_aim("")
        elif self.find_bar.isVisible():
            self.find_bar.close_bar()
        else:
            self.editor.deselect()

    def _chain_handlers(self) -> Handlers:
        chaining, layer = self.chaining, self.editor.layer
        return {
            "next_mention": partial(chaining.step, 1),
            "previous_mention": partial(chaining.step, -1),
            "merge": self.entity_panel.merge_selected,
            "split": self.entity_panel.split_selected,
            "add_occurrences": chaining.add_occurrences,
            "confirm_chain": partial(chaining.decide_chain, accepts=True),
            "delete_chain": partial(chaining.decide_chain, accepts=False),
            "name_chain": self.entity_panel.ask_name,
            "unlink": chaining.unlink,
            **{f"link_{name}": partial(chaining.take_aim, name) for name in layer.labels},
            **{f"flag_{flag.name}": partial(chaining.toggle_flag, flag.name) for flag in layer.flags},
        }

    def _show_sheet(self) -> None:
        sheet = self.session.sheet
        self.centre.setCurrentIndex(0 if sheet else 1)
        self.inspector.setVisible(bool(sheet))
        self.canvas.set_text(*((sheet.text, sheet.passages) if sheet else ("", [])), self.bookmarks.top())
        self._apply_look()
        self._show_layers()

    def _apply_look(self) -> None:
        self.canvas.set_look(
            _SIZES[max(0, min(_NORMAL + self._settings.zoom, len(_SIZES) - 1))],
            self.editor.layer.shape not in ("span", "tree", "document"),
        )
        self.canvas.viewport().update()

    def _scrolled(self) -> None:
        self.feed.look_at(self.canvas.top_index)
        self.editor.origin = self.canvas.top_position

    def _zoom(self, step: int | None) -> None:
        zoom = 0 if step is None else self._settings.zoom + step
        self._settings.zoom = max(-_NORMAL, min(zoom, len(_SIZES) - 1 - _NORMAL))
        self._apply_look()

    def _make_room(self, height: int) -> None:
        text, panel = self._text.sizes()
        if panel < (height := min(height, (text + panel) // 2)):
            self._text.setSizes([text + panel - height, height])
            self.editor.moved.emit()

    def use_layer(self, name: str) -> None:
        if name in self.session.definitions and name != self.editor.layer.name:
            self._settings.hidden_layers.discard(name)
            self._take_up(name)

    def _take_up(self, name: str) -> None:
        self.editor.use_layer(self.session.definitions[name])
        self._shape = self.editor.layer.shape
        self.sentence_panel.arrange()
        self.side.arrange()
        self.documents.stress(name)
        self.layer_changed.emit()
        self._apply_look()
        self._show_layers()
        self.editor.moved.emit()

    def _follow_layers(self) -> None:
        """The layer in use may be gone, or have another shape."""
        name, known = self.editor.layer.name, self.session.definitions
        if name not in known or known[name].shape != self._shape:
            self._take_up(name if name in known else self.session.layers[0])

    def _next_layer(self) -> None:
        names, present = self.session.layers, self.editor.layer.name
        self.use_layer(names[(names.index(present) + 1) % len(names) if present in names else 0])

    def _hide_layer(self) -> None:
        self._settings.hidden_layers ^= {self.editor.layer.name}
        self._show_layers()

    def _show_layers(self) -> None:
        self.header.refresh()
        self.canvas.viewport().update()
        for panel in (self.inspector, self.entity_panel, self.sentence_panel.predicates):
            panel.setEnabled(self.editor.layer.name not in self._settings.hidden_layers)

    def go_to(self, layer: str, place: Place) -> None:
        self.use_layer(layer)
        start, end = place[1][0] if place[1] else (0, 0)
        self.editor.focus_place(place)
        is_sentence = (start, end) == self.editor.sheet.sentence_span(start) and not place[0]
        if is_sentence and not self.editor.focus.item:
            self.editor.focus_sentence((start, end))
        self.canvas.setFocus()

    def _typed(self, text: str) -> None:
        editor, key = self.editor, text.lower()
        if self._is_ready() and not self._press(key) and not text.isdigit():
            if editor.has_opinions and editor.focus.item and editor.focus.parent:
                self.session.said.emit(
                    f"An opinion has a polarity, which a digit gives. For a category, {self.key('deselect')} "
                    "goes to its target."
                )
            else:
                self.inspector.start_typing(text)
        self.worklists.queue.lead_on()

    def _is_ready(self) -> bool:
        """Nothing is decided unseen: the first key on a hidden layer only brings it back."""
        if self.editor.layer.name in self._settings.hidden_layers:
            self._hide_layer()
            return False
        return self.session.sheet is not None

    def _offer_menu(self, point: QPoint) -> None:
        menu = QMenu(self.canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        keyed = {choice.key: choice for choice in self.chooser().choices() if choice.key}
        for choice in list(keyed.values())[:6] if self.editor.focus.fragments else ():
            menu.addAction(
                literal(f"{choice.label}   {choice.gloss}"), guarded(partial(self.chooser().give, choice))
            )
        menu.addSeparator()
        names = [
            "accept",
            "reject",
            "unsure",
            "confirm",
            *(["new_predicate"] if self.editor.has_predicates else []),
            *(["relate"] if self.editor.has_relations else []),
            "copy",
            "mend_words",
        ]
        menu.addActions([self.commands[name] for name in names])
        menu.popup(self.canvas.viewport().mapToGlobal(point))

    def _ask_threshold(self) -> None:
        from annotator.gui.annotate.threshold import ThresholdDialog

        ThresholdDialog(self, self.editor).open()

    def _show_neighbours(self) -> None:
        from annotator.gui.neighbours import NeighboursDialog

        editor = self.editor
        if self.session.is_blind:
            self.session.said.emit("Other examples stay hidden while you work blind.")
        elif editor.focus.item:
            NeighboursDialog(self, self.session, editor.layer, editor.focus.item, editor.focus.parent)
        else:
            self.session.said.emit("First choose an item.")

    def _copy(self) -> None:
        if fragments := self.editor.focus.fragments:
            QApplication.clipboard().setText(
                " ".join(self.editor.sheet.text[start:end] for start, end in fragments)
            )

    def _in_sight(self) -> set[int]:
        if not (self.session.sheet and self.canvas.isVisible()):
            return set()
        focused = self.session.sheet.passage_at(self.editor.focus.position)
        return {WHOLE, focused, *(index for index, _, _ in self.canvas.visible())}

    def _note_decision(self) -> None:
        if self.session.sheet and not self.session.is_blind:
            self._trainer.note_decision(Subject(self.editor.layer.name, self.session.sheet.entry.lang))

    def _next_panel(self) -> None:
        stops = [self.canvas, self.inspector.filter, self.side.tabBar()]
        panels = [self._text.widget(0), self.inspector, self.side]
        if self.sentence_panel.isVisible():
            stops.insert(1, self.sentence_panel.tabBar())
            panels.insert(1, self.sentence_panel)
        focused = QApplication.focusWidget()
        here = next(
            (
                number
                for number, panel in enumerate(panels)
                if panel and focused and panel.isAncestorOf(focused)
            ),
            -1,
        )
        stops[(here + 1) % len(stops)].setFocus()

    def zooms(self) -> Handlers:
        steps = {"zoom_in": 1, "zoom_out": -1, "zoom_reset": None}
        return {name: partial(self._zoom, step) for name, step in steps.items()}

    def hints(self) -> Hints:
        if not self.session.sheet:
            return ("import", "add files"), ("paste", "paste a text")
        return (
            *(("next", "next"), ("accept", "accept"), ("reject", "reject")),
            *(("relate", "relate"), ("merge", "merge chains"), ("next_term", "next noun")),
            *(("split_segment", "split"), ("swap_nuclearity", "swap nucleus")),
            *(("confirm", "confirm sentence"), UNDO),
        )

    def handlers(self) -> Handlers:
        editor, selector = self.editor, self.selector
        on_the_layer: Handlers = {
            "accept": editor.accept,
            "reject": editor.reject,
            "type_label": self.inspector.start_typing,
            "unsure": editor.toggle_unsure,
            "note": self.inspector.note.setFocus,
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
            "line_down": partial(self.canvas.step_line, 1),
            "line_up": partial(self.canvas.step_line, -1),
            "deselect": self._escape,
            "copy": self._copy,
            "find": self.find_bar.open_bar,
            "find_next": partial(self.find_bar.step, 1),
            "find_previous": partial(self.find_bar.step, -1),
            "rename": self.documents.rename,
            "remove": self.documents.remove,
            "next_document": partial(self.session.show_neighbour, 1),
            "previous_document": partial(self.session.show_neighbour, -1),
            "list_unsure": partial(self.side.show_list, self.worklists.unsure),
            "list_verbs": self.side.show_verbs,
            "next_panel": self._next_panel,
            "next_layer": self._next_layer,
            "hide_layer": self._hide_layer,
            "syntax": self.sentence_panel.toggle_syntax,
            **self.zooms(),
        }
        if editor.has_relations:
            on_the_layer |= self._relation_handlers(on_the_text | on_the_layer)
        if editor.is_own:
            del on_the_text["list_verbs"]
        if not self.session.is_blind:
            on_the_layer["accept_above"] = self._ask_threshold
            on_the_text["list_queue"] = partial(self.side.show_list, self.worklists.queue)
            on_the_text["list_doubts"] = partial(self.side.show_list, self.worklists.doubts)

        def run_if_ready(handler: Callable[[], object]) -> None:
            if self._is_ready():
                handler()
                self.worklists.queue.lead_on()

        return (
            on_the_text | {name: partial(run_if_ready, handler) for name, handler in on_the_layer.items()}
            if self.session.sheet
            else {}
        )
