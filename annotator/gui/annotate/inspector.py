"""The right-hand panel: the item in focus, the labels on offer and their guidelines."""

import re
from collections.abc import Callable
from html import escape

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from annotator.core.items import words_of
from annotator.core.opinions import is_implicit, polarity
from annotator.gui.actions import Actions
from annotator.gui.annotate.chaining import MERGE, Chaining
from annotator.gui.annotate.choice_list import ChoiceList
from annotator.gui.annotate.choices import Choice, Chooser, as_percentage
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.link_bar import LinkBar
from annotator.gui.annotate.opinion_choices import caption
from annotator.gui.theme import SERIF, colour
from annotator.gui.widgets import (
    Elided,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    row,
)


def _guide(choice: Choice) -> str:
    def strong(html: str, shade: str) -> str:
        return f"<span style='font-weight: 600; color: {colour(shade).name()}'>{html}</span>"

    guideline = escape(choice.guideline).replace("\n", "<br>")
    example = re.sub(r"\[.+?\]", lambda marked: strong(marked[0], choice.hue), escape(choice.example))
    return (
        f"{strong(escape(choice.label), 'ink')}&nbsp; {escape(choice.gloss)}"
        f"<div style='margin-top: 3px'>{guideline}</div>"
        + (f"<div style='margin-top: 5px; font-family: {SERIF}'>{example}</div>" if example else "")
    )


class Inspector(QWidget):
    finished = Signal()
    """The keyboard can go back to the text."""

    def __init__(
        self, editor: Editor, chooser: Callable[[], Chooser], chaining: Chaining, actions: Actions
    ) -> None:
        super().__init__()
        self._editor, self._chooser, self._chaining, self._actions = editor, chooser, chaining, actions
        self.words, self.status = Elided("heading"), Elided("muted")
        self.accept, self.reject = button("Accept", editor.accept), button("Reject", editor.reject)
        self.confirm = button("Confirm sentence", self._toggle_sentence)
        self.filter = configured(
            QLineEdit(placeholderText="Type to find a label"), accessibleName="Find a label"
        )
        self.list = ChoiceList(actions)
        self.guide = label(wrap=True)
        self.guide.setTextFormat(Qt.TextFormat.RichText)  # All that goes into it is escaped.
        self.guide.setAlignment(Qt.AlignmentFlag.AlignTop)
        guide = configured(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        guide.setWidget(self.guide)
        self.guide.setContentsMargins(0, 0, 6, 0)
        self.guide.setAutoFillBackground(False)
        guide.viewport().setAutoFillBackground(False)
        self._card = card = frame(column(guide, margins=(10, 8, 2, 8)), "card")
        self.unsure = configured(QCheckBox("Unsure"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.note = configured(QLineEdit(placeholderText="Note"), accessibleName="Note")
        self.links = LinkBar(editor, chaining)
        heading = column(self.words, self.status, spacing=0)
        buttons = row(self.accept, self.reject, self.confirm, spacing=6, grow=self.confirm)
        parts = (heading, buttons, self.filter, self.list, self.links, card, row(self.unsure, self.note))
        self.setLayout(column(*parts, margins=(12, 8, 12, 12), grow=self.list))
        self.setMinimumWidth(290)

        self._pause = QTimer(self, singleShot=True, interval=1200)
        self._pause.timeout.connect(self.save_note)
        self.filter.textEdited.connect(self._show_choices)
        self.filter.returnPressed.connect(lambda: self._give(self.list.currentIndex()))
        self.list.clicked.connect(self._give)
        self.list.entered.connect(self._explain)
        self.unsure.clicked.connect(lambda: guarded(editor.toggle_unsure)())
        self.note.textEdited.connect(lambda: self._pause.start())
        self.note.editingFinished.connect(self.save_note)
        self.note.returnPressed.connect(self.finished)
        for widget in (self.filter, self.note, self.list.viewport()):
            widget.installEventFilter(self)
        editor.leaving.connect(self.save_note)
        editor.session.leaving.connect(self.save_note)
        editor.changed.connect(self.refresh)
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window the labels need the room more than their guideline."""
        self._card.setFixedHeight(max(72, min(self.height() - 470, 142)))

    def start_typing(self, text: str = "") -> None:
        self.filter.setFocus()
        self.filter.setText(text)
        self._show_choices()

    def save_note(self) -> None:
        self._pause.stop()
        if self.note.isModified():
            self.note.setModified(False)
            guarded(self._editor.annotate)(note=self.note.text())

    def _toggle_sentence(self) -> None:
        editor = self._editor
        (
            editor.reopen_sentence
            if editor.sentence and editor.is_reviewed(editor.sentence)
            else editor.confirm_sentence
        )()

    def refresh(self) -> None:
        editor, focus = self._editor, self._editor.focus
        item, sentence = focus.item, editor.sentence if focus.fragments else None
        self.words.setText(
            editor.sheet.entry.name
            if focus.is_whole
            else words_of(focus.fragments, editor.sheet.text)[:200]
            if sentence
            else editor.layer.title
        )
        is_mention = sentence and editor.has_chains and not self._chaining.is_reading
        self.status.setText(self._describe_mention() if is_mention else self._describe())
        wanted = (
            "an entity"
            if editor.has_chains
            else "a roleset"
            if editor.has_predicates and not editor.is_own
            else "a label"
        )
        kind = "label" if editor.has_opinions or editor.is_own else "role"
        # On an argument or a target, the letters are the labels' own keys.
        self.filter.setPlaceholderText(
            f"Press {self._actions.key('type_label')} to find a {kind}"
            if self._has_letters()
            else f"Type to find {wanted}"
        )
        self.accept.setEnabled(bool(item and item.status != "accepted"))
        self.reject.setEnabled(bool(item and item.status != "rejected"))
        self.confirm.setEnabled(bool(sentence))
        verb = "Reopen" if sentence and editor.is_reviewed(sentence) else "Confirm"
        self.confirm.setText(verb if focus.is_whole else f"{verb} sentence")
        self.unsure.setEnabled(bool(item))
        self.unsure.setChecked(bool(item and item.unsure))
        self.note.setEnabled(bool(item))
        if not self.note.isModified() and self.note.text() != (note := item.note if item else ""):
            self.note.setText(note)
        if not self.filter.hasFocus():
            self.filter.clear()
        self._show_choices()

    def _has_letters(self) -> bool:
        editor, parent = self._editor, self._editor.focus.parent
        if not editor.is_own or editor.has_chains:
            return bool(parent or editor.has_opinions)
        labels = editor.layer.link_labels if editor.has_relations and parent else editor.layer.labels
        return any(each.key.isalpha() for each in labels.values())

    def _describe(self) -> str:
        editor, focus = self._editor, self._editor.focus
        if editor.session.sheet and self._chaining.is_reading:
            return "Reading the chains of this long document…"
        if not focus.fragments:
            return "Click a label, or select words, to begin."
        parent, of = focus.parent, ""
        if parent and editor.has_opinions:
            of = " about " + (parent.label if is_implicit(parent) else f"“{parent.quote(editor.sheet.text)}”")
        elif parent and editor.has_relations:
            of = f" from “{parent.quote(editor.sheet.text)}”"
        elif parent:
            of = f" of “{parent.quote(editor.sheet.text)}”"
        if not (item := focus.item):
            if focus.relates:
                return "Tab or click to the other end, and give a label."
            if focus.is_whole:
                return "Choose a label for the whole document."
            if focus.implies:
                return "A new implicit target. Give it a category."
            if editor.has_opinions:
                return f"A digit makes it an opinion{of}." if of else "Give it a category and a polarity."
            return f"Choose a label to make it {'an argument' + of if of else 'a ' + editor.layer.noun}."
        proposal, name = item.suggestion, caption(item) if editor.has_opinions else item.label or "No label"
        if item.status == "suggested":
            source = f" by the {proposal.model}" if proposal and proposal.model == "verb list" else ""
            sure = (
                f" · {'tree ' * editor.has_trees}{as_percentage(proposal.confidence)} sure"
                if proposal and proposal.confidence is not None
                else ""
            )
            return f"Suggested{source}: {name}{of}{sure}"
        was = f" · was {proposal.label}" if proposal and proposal.label not in ("", item.label) else ""
        return f"{name}{of} · {item.status} by {editor.session.annotator}{was}"

    def _describe_mention(self) -> str:
        chaining, item = self._chaining, self._editor.focus.item
        if chaining.aim:
            wanted = "chain to merge with" if chaining.aim == MERGE else "other end"
            return f"Choose or click the {wanted}; Esc cancels."
        if not item:
            return "Choose an entity to make it a mention."
        if item.status == "suggested":
            sure = (
                f" · {as_percentage(item.suggestion.confidence)} sure"
                if item.suggestion and item.suggestion.confidence
                else ""
            )
            return f"Suggested: {chaining.name(item.label)}{sure}"
        return f"{chaining.name(item.label) or 'Mention'} · {item.status} by {self._editor.session.annotator}"

    def _show_choices(self) -> None:
        editor, item, typed = self._editor, self._editor.focus.item, self.filter.text()
        choices = self._chooser().choices(typed) if editor.session.sheet else []
        labels = [None if choice.is_heading else choice.meaning for choice in choices]
        current = (
            0 if typed and choices else labels.index(item.label) if item and item.label in labels else -1
        )
        given = [item.label, polarity(item) or item.label] if item and item.status == "accepted" else []
        self.list.offer(choices, current, given)
        self._explain(self.list.currentIndex())

    def _explain(self, index: QModelIndex) -> None:
        choice = self.list.rows[index.row()] if index.isValid() else None
        if choice and choice.is_heading:
            return
        if choice:
            text = _guide(choice)
        elif self.filter.text():
            text = "No label matches."
        else:
            sheet = self._editor.session.sheet
            text = escape(
                self._editor.layer.remarks.get(
                    sheet.entry.lang if sheet else "", "Point at a label to read its guideline."
                )
            ).replace("\n", "<br>")
        if self._editor.is_own and (item := self._editor.focus.item) and item.values:
            # What an imported item says besides its label.
            features = (escape(f"{key}: {value}"[:200]) for key, value in list(item.values.items())[:30])
            text += (
                f"<div style='margin-top: 5px; color: {colour('muted').name()}'>{'<br>'.join(features)}</div>"
            )
        self.guide.setText(text)

    def _give(self, index: QModelIndex) -> None:
        if index.isValid() and not (choice := self.list.rows[index.row()]).is_heading:
            self.filter.clear()
            self.finished.emit()
            guarded(self._chooser().give)(choice)
            self._show_choices()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._explain(self.list.currentIndex())
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape:
                self.filter.clear()
                self._show_choices()
                self.finished.emit()
                return True
            if watched is self.filter and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                self.list.step(1 if event.key() == Qt.Key.Key_Down else -1)
                self._explain(self.list.currentIndex())
                return True
        return False
