"""Everything that the window can do: one table feeds the menus, the keys and the command palette."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from annotator.gui.menus import Menus, Spec, discourse, layers, mend, readability, safety, search, sentiment
from annotator.gui.settings import Settings
from annotator.gui.widgets import guarded

DIGITS = "1234567890"
_ALWAYS = ("File", "Edit", "View", "Corpus", "Team")
"""The other menus show only where they have something to offer, and their keys work while the text has the
keyboard, leaving other fields alone."""
_MNEMONICS = {
    "Simplify": "Si&mplify",
    "Adjudicate": "A&djudicate",
    "Aspects": "A&spects",
    "Corpus": "C&orpus",
    "Discourse": "D&iscourse",
    "Sentiment": "Se&ntiment",
}

_BASIC: Menus = {
    "File": [
        [
            Spec("new", "New project…", ("Ctrl+N",)),
            Spec("open", "Open project…", ("Ctrl+O",)),
            Spec("sample", "Open the sample project"),
        ],
        [
            Spec("import", "Add files…", ("Ctrl+I",)),
            Spec("import_folder", "Add a folder…", ("Ctrl+Shift+I",)),
            Spec("paste", "Paste as a new document", ("Ctrl+V",)),
            Spec("export", "Export…", ("Ctrl+E",)),
        ],
        [
            Spec("download_frames", "Download the PropBank frames"),
            Spec("install_frames", "Install the PropBank frames from an archive…"),
            Spec("lexicon_en", "Install an English sentiment lexicon…"),
            Spec("lexicon_nl", "Install a Dutch sentiment lexicon…"),
        ],
    ],
    "Edit": [
        [Spec("undo", "Undo", ("Ctrl+Z",)), Spec("redo", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"))],
        [
            Spec("copy", "Copy", ("Ctrl+C",)),
            Spec("find", "Find in the text", ("Ctrl+F",)),
            Spec("find_next", "Find next", ("F3",)),
            Spec("find_previous", "Find previous", ("Shift+F3",)),
        ],
        [Spec("rename", "Rename document…", ("F2",)), Spec("remove", "Remove document…")],
        [Spec("annotator", "Say who is annotating…"), Spec("keys", "Change keys…")],
    ],
    "Annotate": [
        [
            Spec("accept", "Accept", ("Return", "Enter")),
            Spec("reject", "Reject or delete", ("Del", "Backspace")),
            Spec("type_label", "Find a label", ("/",)),
            Spec("unsure", "Flag as unsure", ("Ctrl+U",)),
            Spec("neighbours", "Show the nearest reviewed examples", ("Ctrl+Shift+N",)),
            Spec("note", "Write a note", ("Ctrl+M",)),
        ],
        [
            Spec("confirm", "Confirm the sentence", ("Space",)),
            Spec("reopen", "Reopen the sentence", ("Ctrl+R",)),
            Spec("accept_above", "Accept confident suggestions…"),
        ],
        [
            Spec("end_right", "Move the end right", ("Shift+Right",)),
            Spec("end_left", "Move the end left", ("Shift+Left",)),
            Spec("start_left", "Move the start left", ("Shift+Up", "Ctrl+Shift+Left")),
            Spec("start_right", "Move the start right", ("Shift+Down", "Ctrl+Shift+Right")),
        ],
        [
            Spec("grow", "Take the phrase, or grow it", ("+", "=")),
            Spec("shrink", "Shrink the phrase", ("-",)),
            Spec("new_predicate", "Make it a predicate", ("Ctrl+Return",)),
        ],
    ],
    "Chains": [
        [
            Spec("next_mention", "Next mention of the entity", ("Alt+Right", "]")),
            Spec("previous_mention", "Previous mention of the entity", ("Alt+Left", "[")),
        ],
        [
            Spec("merge", "Merge chains", ("Ctrl+J",)),
            Spec("split", "Split off the selected mentions", ("Ctrl+Shift+J",)),
            Spec("add_occurrences", "Add every other occurrence", ("Ctrl+D",)),
            Spec("confirm_chain", "Confirm the chain", ("Shift+Return",)),
            Spec("delete_chain", "Delete the chain", ("Shift+Del",)),
            Spec("name_chain", "Name the entity…", ("Shift+F2",)),
        ],
        [
            Spec("link_bridge", "Add a bridge link", ("Ctrl+B",)),
            Spec("link_bound", "Add a bound link", ("Ctrl+Shift+B",)),
            Spec("link_predicative", "Add a predicative link", ("Ctrl+P",)),
            Spec("unlink", "Remove the mention's links"),
        ],
        [
            Spec(f"flag_{flag}", f"Flag the link: {flag}")
            for flag in ("negation", "modality", "time", "sense")
        ],
    ],
    "Aspects": [
        [
            Spec("next_term", "Take the next noun", (".",)),
            Spec("previous_term", "Take the previous noun", (",",)),
            Spec("implicit", "Take the sentence as an implicit target"),
            Spec("add_category", "Give the target another category", ("&", "Ins")),
        ],
        [Spec("summary", "Chart by category and polarity"), Spec("categories", "Change the categories…")],
    ],
    "Simplify": [
        [
            Spec("edit_wording", "Edit the wording", ("W",)),
            Spec("name_error", "Name the error…", ("N",)),
            Spec("next_statement", "Rate the next statement", ("R",)),
        ],
        [
            Spec("undo_step", "Undo one step of the split", ("U",)),
            Spec("next_step", "Next step of the split", ("Alt+Down",)),
            Spec("previous_step", "Previous step of the split", ("Alt+Up",)),
            Spec("go_to_sign", "Show the step's sign in Annotate", ("S",)),
            Spec("schemes", "Switch schemes of simplification…"),
        ],
        [
            Spec("side_by_side", "Read side by side", ("T",)),
            Spec("compare_systems", "Compare systems blind", ("C",)),
            Spec("measure_simplification", "Measure the simplified text", ("M",)),
        ],
        [
            Spec("import_system", "Import another system's output…"),
            Spec("save_sentences", "Save the sentences, a line each…"),
        ],
    ],
    "Team": [
        [Spec("hand_out", "Hand out work…"), Spec("guidelines", "Guidelines…", ("F1",))],
        [Spec("merge_files", "Merge files that came back…"), Spec("clashes", "Settle clashes…")],
        [Spec("blind", "Work blind, or stop that")],
    ],
    "Adjudicate": [
        [
            Spec("take_agreed", "Take what is agreed in this document", ("Ctrl+G",)),
            Spec("take_all_agreed", "Take what is agreed everywhere", ("Ctrl+Shift+G",)),
            Spec("edit_gold", "Edit it in the gold", ("E",)),
        ],
    ],
    "Go": [
        [
            Spec("next", "Next suggestion", ("Tab",)),
            Spec("previous", "Previous suggestion", ("Shift+Tab",)),
            Spec("next_item", "Next item", ("Ctrl+Right",)),
            Spec("previous_item", "Previous item", ("Ctrl+Left",)),
            Spec("next_sentence", "Next sentence", ("Ctrl+Down",)),
            Spec("previous_sentence", "Previous sentence", ("Ctrl+Up",)),
        ],
        [
            Spec("next_word", "Next word", ("Right",)),
            Spec("previous_word", "Previous word", ("Left",)),
            Spec("line_down", "Line down", ("Down",)),
            Spec("line_up", "Line up", ("Up",)),
            Spec("deselect", "Let go of the selection", ("Esc",)),
        ],
    ],
    "View": [
        [
            Spec("palette", "Find a command…", ("Ctrl+K",)),
            Spec("tour", "Tour of the sample: next stop", ("Shift+F1",)),
        ],
        [
            Spec("annotate", "Annotate workspace", ("Ctrl+1",)),
            Spec("simplify", "Simplify workspace", ("Ctrl+2",)),
            Spec("agreement", "Agreement workspace", ("Ctrl+3",)),
            Spec("models", "Models workspace", ("Ctrl+4",)),
            Spec("adjudicate", "Adjudicate workspace", ("Ctrl+5",)),
            Spec("readability", "Readability workspace", ("Ctrl+6",)),
            Spec("sentiment", "Sentiment workspace", ("Ctrl+7",)),
            Spec("search", "Search workspace", ("Ctrl+8",)),
        ],
        [
            Spec("next_document", "Next document", ("Ctrl+PgDown",)),
            Spec("previous_document", "Previous document", ("Ctrl+PgUp",)),
            Spec("list_unsure", "List unsure items", ("Ctrl+Shift+U",)),
            Spec("list_queue", "List the sentences most worth reviewing", ("Ctrl+Shift+Q",)),
            Spec("list_doubts", "List decisions that the model doubts"),
            Spec("list_verbs", "List Dutch verbs and dummies"),
            Spec("next_panel", "Next panel", ("F6",)),
        ],
        [
            Spec("next_layer", "Next layer", ("Ctrl+L",)),
            Spec("hide_layer", "Hide or show this layer", ("Ctrl+Shift+H",)),
            Spec("syntax", "Show or hide the syntax", ("Ctrl+T",)),
        ],
        [
            Spec("zoom_in", "Zoom in", ("Ctrl++", "Ctrl+=")),
            Spec("zoom_out", "Zoom out", ("Ctrl+-",)),
            Spec("zoom_reset", "Normal size", ("Ctrl+0",)),
        ],
        [
            Spec("theme_system", "Theme of the system"),
            Spec("theme_light", "Light theme"),
            Spec("theme_dark", "Dark theme"),
        ],
    ],
    "Labels": [[Spec(f"label_{digit}", f"Label {digit}", (digit,)) for digit in DIGITS]],
}
_LAST: Menus = {"File": [[Spec("close", "Close project", ("Ctrl+W",)), Spec("quit", "Quit", ("Ctrl+Q",))]]}
_FEATURES = (search, layers, mend, discourse, readability, sentiment, safety)
_PARTS = [_BASIC, *(feature.MENUS for feature in _FEATURES), _LAST]
MENUS: Menus = {
    title: [group for part in _PARTS for group in part.get(title, ())]
    for title in (*_ALWAYS, *(title for part in _PARTS for title in part if title != "Go"), "Go")
}
SPECS = {spec.name: spec for groups in MENUS.values() for group in groups for spec in group}


class Actions:
    def __init__(self, window: QMainWindow, settings: Settings) -> None:
        self._settings = settings
        self._handlers: dict[str, Callable[[], object]] = {}
        self._actions = {name: QAction(spec.title, window, enabled=False) for name, spec in SPECS.items()}
        self.in_the_text: list[QAction] = []
        self._occasional: list[QMenu] = []
        for title, groups in MENUS.items():
            menu = window.menuBar().addMenu(_MNEMONICS.get(title, f"&{title}"))
            if title == "Edit":
                self.edit_menu = menu
            menu.menuAction().setVisible(title in _ALWAYS)
            if title not in (*_ALWAYS, "Labels"):
                self._occasional.append(menu)
            for group in groups:
                menu.addSeparator()
                for spec in group:
                    action = self._actions[spec.name]
                    action.triggered.connect(lambda _=False, name=spec.name: guarded(self._handlers[name])())
                    menu.addAction(action)
                    if title not in _ALWAYS:
                        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
                        self.in_the_text.append(action)
        self._apply_keys()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind_only(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        were, self._handlers = self._handlers, dict(handlers)
        if were and were.keys() == handlers.keys():  # As at every switch of documents.
            return
        for name, action in self._actions.items():
            action.setEnabled(name in handlers)
        for menu in self._occasional:
            menu.menuAction().setVisible(
                any(action.isEnabled() and not action.isSeparator() for action in menu.actions())
            )

    def key(self, name: str) -> str:
        """As it is written on the user's keyboard."""
        return (
            self._actions[name]
            .shortcut()
            .toString(QKeySequence.SequenceFormat.NativeText)
            .replace("Return", "Enter")
        )

    def rebind(self, name: str, key: QKeySequence) -> str | None:
        """Returns the title of the action that had to give the key up."""
        loser = None
        for other, action in self._actions.items():
            if other != name and not key.isEmpty() and key in action.shortcuts():
                left = [sequence for sequence in action.shortcuts() if sequence != key]
                self._settings.keys[other] = left[0].toString() if left else ""
                loser = SPECS[other].title
        self._settings.keys[name] = key.toString()
        self._keep()
        return loser

    def reset_keys(self) -> None:
        self._settings.keys.clear()
        self._keep()

    def _keep(self) -> None:
        self._settings.save()
        self._apply_keys()

    def _apply_keys(self) -> None:
        for name, action in self._actions.items():
            keys = [self._settings.keys[name]] if name in self._settings.keys else SPECS[name].keys
            action.setShortcuts([QKeySequence(key) for key in keys if key])
