"""The Annotate workspace: puts the panels together, and keeps them on the layer and the document in use."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QSplitter,
)

from annotator.core.items import Place
from annotator.formats.frames import open_frames
from annotator.gui.actions import Actions
from annotator.gui.annotate.bindings import Bindings
from annotator.gui.annotate.bookmarks import Bookmarks
from annotator.gui.annotate.canvas import Canvas
from annotator.gui.annotate.chaining import Chaining
from annotator.gui.annotate.choices import Chooser, LabelChooser
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.entity_choices import EntityChooser
from annotator.gui.annotate.find import FindBar
from annotator.gui.annotate.header import Header
from annotator.gui.annotate.inspector import Inspector
from annotator.gui.annotate.opinion_choices import OpinionChooser
from annotator.gui.annotate.own_choices import OwnChooser
from annotator.gui.annotate.relating import Relating
from annotator.gui.annotate.selecting import Selector
from annotator.gui.annotate.sentence_panel import SentencePanel
from annotator.gui.annotate.side import SidePanel
from annotator.gui.annotate.verdict_bar import VerdictBar
from annotator.gui.feed import Feed
from annotator.gui.hints import UNDO, Hints
from annotator.gui.session import Session
from annotator.gui.settings import Settings
from annotator.gui.trainer import Subject, Trainer
from annotator.gui.widgets import column, frame, three_panels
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
        self.opinions, self.relating = OpinionChooser(editor), Relating(editor)
        self._own, self.verdict_bar = OwnChooser(editor, self.relating), VerdictBar(editor)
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
        self.setLayout(three_panels(self.side, self._text, self.inspector))
        self.setFocusProxy(canvas)

        canvas.addActions(actions.in_the_text)
        self._bindings = Bindings(self)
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
        return self.opinions if editor.has_opinions else self._own if editor.is_own else self.labels

    def key(self, command: str) -> str:
        return self.commands.key(command)

    def _show_sheet(self) -> None:
        sheet = self.session.sheet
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

    def next_layer(self) -> None:
        names, present = self.session.layers, self.editor.layer.name
        self.use_layer(names[(names.index(present) + 1) % len(names) if present in names else 0])

    @property
    def is_layer_hidden(self) -> bool:
        return self.editor.layer.name in self._settings.hidden_layers

    def hide_layer(self) -> None:
        self._settings.hidden_layers ^= {self.editor.layer.name}
        self._show_layers()

    def _show_layers(self) -> None:
        self.header.refresh()
        self.canvas.viewport().update()
        for panel in (self.inspector, self.entity_panel, self.sentence_panel.predicates):
            panel.setEnabled(not self.is_layer_hidden)

    def go_to(self, layer: str, place: Place) -> None:
        self.use_layer(layer)
        start, end = place[1][0] if place[1] else (0, 0)
        self.editor.focus_place(place)
        is_sentence = (start, end) == self.editor.sheet.sentence_span(start) and not place[0]
        if is_sentence and not self.editor.focus.item:
            self.editor.focus_sentence((start, end))
        self.canvas.setFocus()

    def _in_sight(self) -> set[int]:
        if not (self.session.sheet and self.canvas.isVisible()):
            return set()
        focused = self.session.sheet.passage_at(self.editor.focus.position)
        return {WHOLE, focused, *(index for index, _, _ in self.canvas.visible())}

    def _note_decision(self) -> None:
        if self.session.sheet and not self.session.is_blind:
            self._trainer.note_decision(Subject(self.editor.layer.name, self.session.sheet.entry.lang))

    def next_panel(self) -> None:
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

    def handlers(self) -> Handlers:
        return self._bindings.handlers()

    def zooms(self) -> Handlers:
        steps = {"zoom_in": 1, "zoom_out": -1, "zoom_reset": None}
        return {name: partial(self._zoom, step) for name, step in steps.items()}

    def hints(self) -> Hints:
        return (
            *(("next", "next"), ("accept", "accept"), ("reject", "reject")),
            *(("relate", "relate"), ("merge", "merge chains"), ("next_term", "next noun")),
            *(("split_segment", "split"), ("swap_nuclearity", "swap nucleus")),
            *(("confirm", "confirm sentence"), UNDO),
        )
