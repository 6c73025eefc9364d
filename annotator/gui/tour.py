"""A tour of the sample project: a stop for each feature, and the strip that says what to try there."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QFrame

from annotator.gui.actions import SPECS, Actions
from annotator.gui.widgets import button, label, row, tip

if TYPE_CHECKING:
    from annotator.gui.project_view import ProjectView
    from annotator.gui.session import Session


class Stop(NamedTuple):
    title: str
    workspace: str
    document: str
    layer: str
    advice: str
    """With commands in braces, which become their keys."""


LEGS = {
    "Annotate": (
        Stop(
            *("Signs and clauses", "annotate", "last-ferry", "signs"),
            "Outlined labels are suggestions. {accept} accepts one, {reject} rejects it, and a digit gives "
            "another label. There is nothing to save.",
        ),
        Stop(
            *("Semantic roles", "annotate", "molen", "roles"),
            "{next} visits each predicate and then its arguments. {syntax} shows the syntax, which you can "
            "correct too.",
        ),
        Stop(
            *("Coreference", "annotate", "last-ferry", "coreference"),
            "{confirm_chain} confirms a whole chain. A digit moves a mention to another entity, and so does "
            "dragging its label.",
        ),
        Stop(
            *("Aspects", "annotate", "copper-ladle", "aspects"),
            "A letter gives a target its category, and a digit its polarity. The Chart tab adds them up.",
        ),
        Stop(
            *("Discourse", "annotate", "salt-orchard", "discourse"),
            "Each sentence is a tree of segments. A digit changes the relation, and the key "
            "{swap_nuclearity} swaps nucleus and satellite.",
        ),
    ),
    "Analyse": (
        Stop(
            *("Simplification", "simplify", "last-ferry", ""),
            "Long sentences are split step by step. {accept} accepts a split, {undo_step} takes a step back, "
            "and {edit_wording} edits the wording.",
        ),
        Stop(
            *("Readability", "readability", "mooring", ""),
            "The score comes with what drives it. Table compares all texts; under Scale and Pairs you judge "
            "them yourself.",
        ),
        Stop(
            *("Sentiment", "sentiment", "salt-orchard", ""),
            "Coloured words pull the verdict up or down. {next_method} shows what the other methods make of "
            "the text.",
        ),
        Stop(
            *("Search", "search", "", ""),
            "Find words, tags, labels or trees, and change all hits at once. Overview counts the corpus.",
        ),
    ),
    "Build a corpus": (
        Stop(
            *("Your own layers", "annotate", "bells", "names"),
            "Names is this project's own layer. The key {relate} draws a relation, {change_layer} changes "
            "the labels, and the Corpus menu makes new layers.",
        ),
        Stop(
            *("Mending the text", "annotate", "zwaan", "signs"),
            "{mend_words} mends the words in focus, {split_token} splits a token, and {split_sentence} "
            "starts a sentence. Annotations follow.",
        ),
        Stop(
            *("Agreement", "agreement", "tool-library", "signs"),
            "One text is here in two versions that differ on purpose. A cell or a case leads to the text.",
        ),
        Stop(
            *("Adjudication", "adjudicate", "tool-library", "signs"),
            "{take_agreed} takes what both versions agree on into the gold, and a digit settles each "
            "difference.",
        ),
        Stop(
            *("Retraining", "models", "", ""),
            "Models learn from what you review, while you go on working. To begin on a text of your own, "
            "drop it on the window.",
        ),
    ),
}
STOPS = [stop for leg in LEGS.values() for stop in leg]


def _uid(session: "Session", document: str) -> str | None:
    return next((uid for uid, entry in session.entries.items() if entry.id == document), None)


def can_tour(session: "Session") -> bool:
    return not (session.assignment or session.is_blind) and _uid(session, STOPS[0].document) is not None


class Tour(QFrame):
    def __init__(self, view: "ProjectView", actions: Actions) -> None:
        super().__init__()
        self.setProperty("look", "banner")
        self._view, self._actions, self._number = view, actions, 0
        self.title, self.advice = label(look="strong"), label(wrap=True)
        self.back = button("Back", lambda: self.visit(STOPS[self._number - 1]), "quiet")
        self.onward = button("Next", self.go_on, "primary")
        self.end = button("End the tour", self._end, "quiet")
        parts = self.title, 6, self.advice, self.end, self.back, self.onward
        self.setLayout(row(*parts, margins=(14, 5, 12, 5), spacing=6, grow=self.advice))
        self.hide()

    def resume(self) -> None:
        self.visit(STOPS[self._number])

    def go_on(self) -> None:
        if self.isHidden():
            self.resume()
        elif self._number + 1 < len(STOPS):
            self.visit(STOPS[self._number + 1])
        else:
            self._number = 0
            self._end()

    def visit(self, stop: Stop) -> None:
        view, self._number = self._view, STOPS.index(stop)
        if not can_tour(view.session):
            return
        self.title.setText(f"{self._number + 1}/{len(STOPS)}  {stop.title}")
        keys = {name: self._actions.key(name) or f"“{spec.title}”" for name, spec in SPECS.items()}
        self.advice.setText(stop.advice.format_map(keys))
        self.back.setEnabled(stop is not STOPS[0])
        self.onward.setText("Done" if stop is STOPS[-1] else "Next")
        self.onward.setToolTip(tip(keys["tour"]))
        self.show()
        view.annotate.use_layer(stop.layer)
        if uid := _uid(view.session, stop.document):
            view.session.show(uid)
        self._actions[stop.workspace].trigger()
        if view.page is view.annotate and not view.annotate.editor.focus.item:
            self._actions["next"].trigger()

    def _end(self) -> None:
        self.hide()
        self._view.page.setFocus()
