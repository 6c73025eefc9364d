"""The Adjudicate workspace: puts the panels together and gives the actions their meaning."""

from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QInputDialog, QStackedWidget

from annotator.analysis.adjudication.docket import Docket
from annotator.analysis.adjudication.rulings import place_of
from annotator.core.people import GOLD
from annotator.core.schema import derived_layers
from annotator.core.wording import counted
from annotator.gui.actions import DIGITS, Actions
from annotator.gui.adjudicate import wording
from annotator.gui.adjudicate.lanes import Lanes
from annotator.gui.adjudicate.panels import Agenda, Counts, Offers
from annotator.gui.adjudicate.rewordings import Rewordings
from annotator.gui.adjudicate.walk import Walk
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.feed import Feed
from annotator.gui.hints import UNDO, Hints
from annotator.gui.notice import Notice
from annotator.gui.session import Session
from annotator.gui.simplify.wording import typed_sentences
from annotator.gui.tabs import page_bar
from annotator.gui.widgets import (
    Dropdown,
    Elided,
    ask_for_text,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    row,
    three_panels,
)
from annotator.gui.worker import Job
from annotator.gui.workspaces import Handlers, Workspace
from annotator.jobs.adjudicating import shared_documents, take_agreed
from annotator.store.assessments import PAIRS, SCALE
from annotator.store.rewrites import RATINGS, listed

_AT_ONCE = 1000
"""Fewer agreed decisions than this are taken sooner than a process would start."""


class Page(Workspace):
    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__(session, feed, actions, annotate)
        self._edition: object = None
        self.agenda, self.lanes, self.offers = Agenda(session), Lanes(), Offers()
        self.rewordings = Rewordings()
        self.walk = walk = Walk(session, self.agenda)
        walk.layer = annotate.editor.layer.name
        self.layer = configured(Dropdown(), accessibleName="Layer", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.name, self.state = Elided("strong"), Elided("caption")
        self.take = button("", self._take_here, "primary")
        self.take_all = button("Take what is agreed everywhere", partial(self._take, None), "quiet")
        self.words, self.question = Elided("heading"), label(look="muted", wrap=True)
        self.edit, self.skip = button("Edit…", self._edit), button("Next open", walk.step_open)
        self.notes = label(wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.empty = Notice()

        names = column(None, self.name, self.state, None, spacing=0)
        self._header = page_bar(names, self.take, grow=names)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.lanes)
        self._centre.addWidget(self.rewordings)
        self._centre.addWidget(self.empty)
        self._left = frame(
            column(
                row(self.layer, margins=(12, 8, 12, 0)),
                self.agenda,
                row(self.take_all, margins=6),
                grow=self.agenda,
            )
        )
        self._right = frame(
            column(
                *(column(self.words, self.question, spacing=0), self.offers, row(self.edit, self.skip)),
                *(6, self.notes),
                margins=(12, 8, 12, 12),
                grow=self.notes,
            )
        )
        self._left.setMinimumWidth(232)
        self._right.setMinimumWidth(290)
        centre = frame(column(self._header, self._centre, spacing=0, grow=self._centre), "paper")
        self.setLayout(three_panels(self._left, centre, self._right))
        self.setFocusProxy(self.lanes)

        self.lanes.addActions(actions.in_the_text)
        self.rewordings.addActions(actions.in_the_text)
        self.lanes.chosen.connect(walk.show)
        self.offers.clicked.connect(lambda index: guarded(walk.rule)(self.offers.rows[index.row()].option))
        self.agenda.selectionModel().currentChanged.connect(self._chosen)
        self.agenda.clicked.connect(lambda: self.setFocus())
        self.agenda.counted.connect(self._show_counts)
        self.layer.activated.connect(lambda: guarded(self._read)(self.layer.currentData()))
        walk.moved.connect(self._show_point)
        walk.decided.connect(self._note_edition)
        session.reloaded.connect(self._catch_up)

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self._catch_up)()

    def hideEvent(self, event: QHideEvent) -> None:
        self.agenda.pause()

    def _note_edition(self) -> None:
        self._edition = self.session.project.history.edition()

    def _catch_up(self) -> None:
        if self.session.is_locked or not self.isVisible():
            return
        if self._edition != self.session.project.history.edition():
            self._read(self.walk.layer)
        self.agenda.resume()

    def _read(self, layer: str) -> None:
        walk, session, shown = self.walk, self.session, self.walk.hearing
        self._note_edition()
        documents, known = shared_documents(session.project), session.project.layers() | derived_layers()
        for opinions in (RATINGS, SCALE, PAIRS):  # Of which there is no gold.
            documents.pop(opinions, None)
        layers = [name for name in known if name in documents] + sorted(documents.keys() - known.keys())
        layer = layer if layer in documents else next(iter(layers), layer)
        place = ((), walk.point.fragments) if walk.point and layer == walk.layer else None
        walk.layer, entries = layer, documents.get(layer, [])
        self.layer.clear()
        for name in layers:
            self.layer.addItem(known[name].title if name in known else name, name)
        self.layer.setCurrentIndex(self.layer.findData(layer))
        uid = shown.sheet.entry.uid if shown is not None else session.sheet and session.sheet.entry.uid
        entry = next((each for each in entries if each.uid == uid), None)
        with QSignalBlocker(self.agenda.selectionModel()):
            self.agenda.start(layer, entries, entry)
        walk.open(entry or next(iter(entries), None), place if entry else None)
        self._left.setVisible(bool(entries))
        self.handlers_changed.emit()
        self.setFocus()

    def _chosen(self, index: QModelIndex) -> None:
        hearing = self.walk.hearing
        if index.isValid() and (hearing is None or hearing.sheet.entry != self.agenda.rows[index.row()]):
            guarded(self.walk.open)(self.agenda.rows[index.row()])

    def _show_point(self) -> None:
        focus, hearing = self.walk.focus, self.walk.hearing
        self._header.setVisible(hearing is not None)
        self._right.setVisible(bool(focus))
        view = self.rewordings if hearing is not None and hearing.is_of_wordings else self.lanes
        self.setFocusProxy(view)
        self._centre.setCurrentWidget(view if focus else self.empty)
        for each in (self.lanes, self.rewordings):
            each.show_point(focus if each is view else None)
        if hearing is None or not hearing.shared:
            self.empty.say(
                "Nothing to adjudicate yet", "It takes two people who have reviewed the same sentences."
            )
        else:
            self.empty.say(
                "Nothing to settle", "Nobody marked anything in the text that several people reviewed."
            )
        if hearing is not None:
            self.name.setText(hearing.sheet.entry.name)
            self.agenda.choose(self.agenda.rows.index(hearing.sheet.entry))
            self._show_counts()
        if focus:
            hearing, docket, point = focus
            self.words.setText(wording.heading(point, hearing))
            late = self.walk.late(docket, point)
            self.question.setText(
                wording.late_news(point, hearing, late) if late else wording.question(point, hearing)
            )
            self.offers.set_rows(offers := wording.offers(point, docket, hearing))
            self.offers.setFixedHeight(54 * min(6, len(offers)) + 2)
            self.notes.setText(wording.remarks(point, hearing))

    def _show_counts(self) -> None:
        if (hearing := self.walk.hearing) is None:
            return
        _, waiting, agreed, _ = self.agenda.total(hearing.sheet.entry.uid) or Counts()
        self.state.setText(" · ".join(hearing.people))
        self.take.setText(f"Take the {agreed:,} agreed" if agreed else "Take what is agreed")
        # Text in which all agree that there is nothing to mark is gold too.
        self.take.setEnabled(bool(agreed) or not (waiting or hearing.is_finished()))

    def _take_here(self) -> None:
        if self.walk.hearing is not None:
            self._take(self.walk.hearing.sheet.entry.uid)

    def _take(self, uid: str | None) -> None:
        session, layer, uids = self.session, self.walk.layer, [uid] if uid else []

        def done(count: int) -> None:
            self._read(layer)
            session.said.emit(f"Took {counted(count, 'agreed decision')} into the gold.")

        totals = [self.agenda.total(each) for each in uids or [entry.uid for entry in self.agenda.rows]]
        if sum(counts.contested + counts.agreed if counts else _AT_ONCE for counts in totals) < _AT_ONCE:
            done(take_agreed(session.project, layer, uids))
            return
        request = session.call("adjudicating:take_agreed", layer=layer, documents=uids)
        job = Job(self, "Taking what is agreed", request, int, done)
        session.lock_during(job)
        job.finished.connect(self.agenda.resume)

    def _press(self, key: str) -> None:
        if self.walk.focus and (offer := next((each for each in self.offers.rows if each.key == key), None)):
            self.walk.rule(offer.option)

    def _accept(self) -> None:
        """Enter takes a majority, and never breaks a tie."""
        if point := self.walk.point:
            votes = sorted(
                [
                    (len(point.absent), 0),
                    *((len(each.people), rank) for rank, each in enumerate(point.options, 1)),
                ]
            )
            if votes[-1][0] > votes[-2][0]:
                self._press(str(votes[-1][1]))
            else:
                self.session.said.emit("No version has a majority. Choose one by its digit.")

    def _edit(self) -> None:
        if not (focus := self.walk.focus):
            return
        hearing, docket, point = focus
        if hearing.is_of_wordings:
            sentences = listed(point.gold or point.options[0].item, "sentences")

            def reword(text: str) -> None:
                self.walk.reword(typed_sentences(text, sentences))

            ask_for_text(self, "Another wording", "The wording in the gold", " ".join(sentences), reword)
            self.findChildren(QInputDialog)[-1].resize(self.width() - 80, 0)
            return
        if hearing.layer not in hearing.sheet.layers():
            present = (point.gold or point.options[0].item).label
            ask_for_text(self, "Another label", "The label in the gold", present, self.walk.relabel)
            return
        if docket.is_open(point) or (
            docket.is_dropped(point) and hearing.sheet.shape(hearing.layer) != "tree"
        ):
            self.walk.rule(point.options[0], advances=False)
        self.session.switch_annotator(GOLD)
        self.session.go_to(hearing.sheet.entry.uid, hearing.layer, place_of(point))

    def _reverse(self, *, undoes: bool) -> None:
        if layer := self.walk.reverse(undoes=undoes):
            self._read(layer)

    def _step_document(self, step: int) -> None:
        if 0 <= (number := self.agenda.currentIndex().row() + step) < len(self.agenda.rows):
            self.agenda.choose(number)

    @property
    def undoer(self) -> str:
        return GOLD

    def hints(self) -> Hints:
        if self.walk.hearing is None:
            return ()
        return (
            *(("take_agreed", "take what is agreed"), ("next", "next open"), ("label_1–label_9", "choose")),
            *(("accept", "majority"), ("reject", "reject all"), ("edit_gold", "edit"), UNDO),
        )

    def handlers(self) -> Handlers:
        walk = self.walk
        return {
            "undo": partial(self._reverse, undoes=True),
            "redo": partial(self._reverse, undoes=False),
            "accept": self._accept,
            "reject": partial(walk.rule, None),
            "edit_gold": self._edit,
            "take_agreed": self._take_here,
            "take_all_agreed": partial(self._take, None),
            "next": partial(walk.step_open, 1),
            "previous": partial(walk.step_open, -1),
            "next_word": partial(walk.step, 1, Docket.is_contested),
            "previous_word": partial(walk.step, -1, Docket.is_contested),
            "next_item": partial(walk.step, 1, lambda *_: True),
            "previous_item": partial(walk.step, -1, lambda *_: True),
            "next_document": partial(self._step_document, 1),
            "previous_document": partial(self._step_document, -1),
            **{f"label_{digit}": partial(self._press, digit) for digit in DIGITS},
        }
