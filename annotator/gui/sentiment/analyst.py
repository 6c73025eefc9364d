"""Keeps the verdicts up to date, in two workers: one for the document shown and one for the project."""

from bisect import bisect_right
from functools import cache, partial
from itertools import islice
from typing import Any

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from annotator.analysis.sentiment.results import WAYS, Hit, Mark, Options, Sentiment, Statement, Verdict, Way
from annotator.core.errors import AnnotatorError
from annotator.core.progress import silent
from annotator.core.spans import Span, overlaps
from annotator.gui.errands import Errand, Errands
from annotator.gui.session import Session
from annotator.jobs import messages
from annotator.store.project import Entry

_OPTIONS = "sentiment options"
_PATIENCE = 1_500
"""Milliseconds for which an outdated job may finish, since stopping it costs a new process."""
_AT_ONCE = 25
_Answer = tuple[Sentiment, list[tuple[int, str]], list[float]]


class Account:
    """One document's verdicts with their reasons. Sentences are decoded as they come into view."""

    def __init__(self, entry: Entry, answer: _Answer) -> None:
        self.entry, (self.sentiment, runs, (self._large_share, self.heaviest)) = entry, answer
        self._starts = [start for start, _ in runs]
        self._run = cache(lambda at: msgspec.json.decode(runs[at][1], type=list[Statement]))

    def within(self, span: Span) -> list[Statement]:
        first, last = (max(0, bisect_right(self._starts, end) - 1) for end in span)
        runs = range(first, min(last + 1, len(self._starts)))
        return [each for at in runs for each in self._run(at) if overlaps((each.start, each.end), span)]

    def at(self, position: int, step: int = 0) -> Statement | None:
        """The sentence there or, if there is one, its neighbour."""
        here = max(0, bisect_right(self._starts, position) - 1)
        near = [
            each for at in range(max(0, here - 1), min(here + 2, len(self._starts))) for each in self._run(at)
        ]
        number = max(0, bisect_right(near, position, key=lambda each: each.start) - 1) + step
        return near[max(0, min(number, len(near) - 1))] if near else None

    def pull(self, mark: Mark, sentence: Statement, way: Way) -> float:
        """From -1 to 1: which way a word draws the verdict, and how hard."""
        if way == "learned":
            pull = mark.learned / self._large_share
        else:
            weight = weight_at(sentence, mark.start) / self.heaviest if way == "structure" else 1
            pull = 0 if mark.is_overruled else 1.3 * mark.polarity * mark.modifier * weight
        return max(-1, min(1, pull))


def weight_at(sentence: Statement, position: int) -> float:
    return next((each.weight for each in sentence.segments if each.start <= position < each.end), 1)


class Analyst(QObject):
    changed = Signal()
    surveyed = Signal()
    ranked = Signal()
    progressed = Signal(str, float)

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.session, self.is_awake = session, False
        self.way: Way = "learned"
        try:
            self.options = session.project.recall(_OPTIONS, Options) or Options()
        except AnnotatorError:
            self.options = Options()
        self.account: Account | None = None
        self.problem = self.list_problem = ""
        self.verdicts: dict[str, dict[Way, Verdict]] = {}
        """By uid. An outdated one stays until the new one is there."""
        self.query: tuple[str, str] | None = None
        self.hits: list[Hit] | None = None
        self._due, self._is_stale = dict.fromkeys(session.entries), False
        self._front, self._back = Errands(self), Errands(self)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._ask)
        session.sheet_changed.connect(self.refresh)
        session.decided.connect(self._note_decision)
        for signal in (session.reloaded, session.outdated, session.unlocked):
            signal.connect(self.refresh_all)

    @property
    def is_idle(self) -> bool:
        return not ("account" in self._front or "survey" in self._back or "rank" in self._back)

    def set_awake(self, is_awake: bool) -> None:
        """Nothing is worked out while the workspace is hidden."""
        self.is_awake = is_awake
        self.refresh()
        self._rank()
        self._survey()

    def set_way(self, way: Way) -> None:
        self.way = way
        self.changed.emit()
        self.surveyed.emit()

    def next_way(self) -> None:
        ways = list(WAYS)
        self.set_way(ways[(ways.index(self.way) + 1) % len(ways)])

    def set_options(self, options: Options) -> None:
        self.options = options
        self.session.project.remember(_OPTIONS, options)
        self.refresh_all()

    def call(self, function: str, **arguments: Any) -> messages.Call:
        return self.session.call(f"sentiment:{function}", **arguments)

    def _may_work(self) -> bool:
        return self.is_awake and not (self.session.is_locked or self.session.is_blind)

    def _note_decision(self) -> None:
        if sheet := self.session.sheet:
            self._due[sheet.entry.uid] = None
            self.refresh()

    def refresh_all(self) -> None:
        self._due, self.list_problem = dict.fromkeys(self.session.entries), ""
        self.set_awake(self.is_awake)

    def refresh(self) -> None:
        sheet, self._is_stale = self.session.sheet, True
        if self.account and (not sheet or sheet.entry != self.account.entry):
            self.account, self.problem = None, ""
            self.changed.emit()
        if "account" not in self._front:
            self._ask()
        elif not self._patience.isActive():
            self._patience.start()

    def _ask(self) -> None:
        self._patience.stop()
        if (sheet := self.session.sheet) and self._may_work():
            self._is_stale, uid = False, sheet.entry.uid
            request = self.call("account", uid=uid, annotator=sheet.annotator, options=self.options)
            self._front.put(
                "account",
                Errand(request, _Answer, partial(self._take, sheet.entry), self._fail, self.progressed.emit),
            )

    def _take(self, entry: Entry, answer: _Answer) -> None:
        if self._is_stale:
            self._ask()
            return
        self.account, self.problem = Account(entry, answer), ""
        self.verdicts[entry.uid] = self.account.sentiment.verdicts
        self.changed.emit()
        self.surveyed.emit()

    def _fail(self, message: str) -> None:
        self.account, self.problem = None, message
        self.changed.emit()
        if self._is_stale:
            self._ask()

    def _survey(self) -> None:
        if self._due and self._may_work() and "survey" not in self._back:
            uids = list(islice(self._due, _AT_ONCE))
            for uid in uids:
                del self._due[uid]
            request = self.call("survey", uids=uids, annotator=self.session.annotator, options=self.options)
            self._back.put("survey", Errand(request, dict[str, Sentiment], self._note, self._give_up, silent))

    def _note(self, found: dict[str, Sentiment]) -> None:
        self.verdicts |= {uid: each.verdicts for uid, each in found.items()}
        self.surveyed.emit()
        self._survey()

    def _give_up(self, message: str) -> None:
        self.list_problem = message
        self.ranked.emit()

    def search(self, words: str, polarity: str) -> None:
        """Without words, the ranking is dropped."""
        self.query, self.hits, self.list_problem = (words, polarity) if words.strip() else None, None, ""
        self._back.cancel("rank")
        self._rank()
        self.ranked.emit()

    def _rank(self) -> None:
        if self.query and self._may_work():
            words, polarity = self.query
            request = self.call(
                "rank_by_polarity", query=words, polarity=polarity, annotator=self.session.annotator
            )
            self._back.put("rank", Errand(request, list[Hit], self._list, self._give_up, silent))

    def _list(self, hits: list[Hit]) -> None:
        self.hits = hits
        self.ranked.emit()
