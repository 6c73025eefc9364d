"""The conditions of a search."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QCompleter, QFrame, QLineEdit, QWidget

from annotator.analysis.search.query import LONGEST_FIELD, Query, escaped
from annotator.analysis.search.replies import Choices
from annotator.core.schema import Layer
from annotator.gui.fields import captioned, narrow_choice, offer
from annotator.gui.widgets import button, column, configured, row, tip

_TEXTS = {
    "word": ("Word", "café, give* up, the|a", "Words as written. * stands for any letters, and | for or."),
    "lemma": ("Lemma", "be * by", "One lemma, or a run of them. * alone is any word."),
    "tag": ("Tag", "ADJ NOUN", "UD, Penn or CGN tags or a feature: NOUN, VBD, WW(pv*, Number=Plur."),
    "regex": ("Regular expression", r"\bge\w+d\b", "Within a paragraph. Begin with (?i) for any case."),
    "xpath": ("XPath", '//node[@cat="rel"]', "XPath 2 over the Alpino tree of each sentence."),
    "label": ("Label", "", "A label, roleset, category, polarity or entity's name."),
    "role": ("Role", "", "The label of an argument. Label is then that of its predicate."),
}
_STATES = {
    "": "Any but rejected",
    "accepted": "Accepted",
    "suggested": "Suggested",
    "rejected": "Rejected",
    "corrected": "Corrected suggestion",
    "unsure": "Flagged as unsure",
    "noted": "With a note",
    "mended": "On mended text",
    "reviewed": "In reviewed text",
    "unreviewed": "In unreviewed text",
    "unmarked": "Words without an item",
}
_PAUSES = {"regex": 500, "xpath": 700}
"""Milliseconds after a key. These two are seldom valid while they are being typed."""
_PAUSE = 120


def named(first: str, names: Iterable[str]) -> dict[str, str]:
    return {"": first} | {name: name for name in names}


class Form(QFrame):
    changed = Signal()
    left = Signal()
    """Downwards, for the hits."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "paperbar")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.changed)
        self.fields = {name: self._field(name) for name in _TEXTS}
        self.boxes = {name: narrow_choice(name.title()) for name in ("layer", "annotator", "state", "genre")}
        self.match_case = QCheckBox("Match case")
        self.clear = button("Clear", lambda: self.show_query(Query()), "quiet")
        self._layers: Mapping[str, Layer] = {}
        self._known = {name: QStringListModel(self) for name in ("label", "role")}
        for name, model in self._known.items():
            completer = QCompleter(model, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
            self.fields[name].setCompleter(completer)
            completer.activated.connect(self._change)
        offer(self.boxes["state"], _STATES)
        self.offer_choices(Choices([], []))
        fields: dict[str, QWidget] = {**self.fields, **self.boxes}
        upper, lower = row(spacing=10), row(spacing=10)
        for line, shares in (
            (upper, {"word": 4, "lemma": 3, "tag": 3, "regex": 4, "xpath": 6}),
            (lower, {"layer": 5, "label": 4, "role": 4, "annotator": 5, "state": 6, "genre": 4}),
        ):
            for name, share in shares.items():
                line.addWidget(captioned(fields[name]), share)
        lower.addLayout(column(None, row(self.match_case, self.clear), 2, spacing=0))
        self.setLayout(column(upper, lower, margins=(18, 8, 18, 12), spacing=6))
        self.match_case.clicked.connect(self._change)
        for box in self.boxes.values():
            box.activated.connect(self._change)

    def _field(self, name: str) -> QLineEdit:
        title, example, help_text = _TEXTS[name]
        field = QLineEdit(placeholderText=example, maxLength=LONGEST_FIELD + 1)
        configured(field, accessibleName=title, accessibleDescription=help_text, toolTip=tip(help_text))
        field.textEdited.connect(lambda: self._timer.start(_PAUSES.get(name, _PAUSE)))
        field.returnPressed.connect(self._change)
        field.installEventFilter(self)
        return field

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == event.Type.KeyPress
            and event.key() == Qt.Key.Key_Down
        ):
            self.left.emit()
            return True
        return False

    def _change(self) -> None:
        self._timer.stop()
        self._complete()
        self.changed.emit()

    @property
    def query(self) -> Query:
        texts = {name: field.text() for name, field in self.fields.items()}
        chosen = {name: box.currentData() or "" for name, box in self.boxes.items()}
        return Query(**texts, **chosen, match_case=self.match_case.isChecked())  # type: ignore[arg-type]

    def show_query(self, query: Query) -> None:
        for name, field in self.fields.items():
            field.setText(getattr(query, name))
        for name, box in self.boxes.items():
            box.setCurrentIndex(max(0, box.findData(getattr(query, name))))
        with QSignalBlocker(self.match_case):
            self.match_case.setChecked(query.match_case)
        self._change()

    def offer_layers(self, layers: Mapping[str, Layer]) -> None:
        self._layers = layers
        offer(self.boxes["layer"], {"": "Any"} | {name: layer.title for name, layer in layers.items()})
        self._complete()

    def offer_choices(self, choices: Choices) -> None:
        offer(self.boxes["annotator"], named("Everyone", choices.people))
        offer(self.boxes["genre"], {"": "Any"} | {escaped(genre): genre for genre in choices.genres})

    def _complete(self) -> None:
        chosen = self.boxes["layer"].currentData()
        layers = [layer for name, layer in self._layers.items() if chosen in ("", name)]
        roles = [name for layer in layers if layer.shape == "predicate" for name in layer.labels]
        relations = [name for layer in layers for name in layer.link_labels]
        labels = [
            name for layer in layers for name in (*layer.labels, *(each.name for each in layer.polarities))
        ]
        for name, names in (("label", labels + relations), ("role", roles + relations)):
            if (listed := sorted(set(names))) != self._known[name].stringList():
                self._known[name].setStringList(listed)
