"""Each sentence beside its simplified version, as one person has it."""

from bisect import insort
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import is_
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from annotator.analysis.rewrites.wordings import on_one_line, traced
from annotator.analysis.simplification import SCHEMES, Options, Simplification, Step, simplify
from annotator.analysis.simplification.results import MODEL
from annotator.core.items import Item, Status, Suggestion, new_id
from annotator.core.people import GOLD
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Span, covers, gaps, overlaps, trimmed
from annotator.store import cache, rewrites
from annotator.store.project import Project
from annotator.store.rewrites import DECISIONS, listed
from annotator.store.sheet import Sheet

INPUTS = ("signs", "clauses")
_SWITCHES = "simplify:switches"


class _Switches(Struct):
    schemes: dict[str, bool] = {}
    spans: Literal["parse", "clauses"] = "parse"


def project_options(project: Project) -> Options:
    usual = Options()
    if (saved := project.recall(_SWITCHES, _Switches)) is None:
        return usual
    schemes = frozenset(name for name in SCHEMES if saved.schemes.get(name, name in usual.schemes))
    return Options(schemes, saved.spans)


def set_project_options(project: Project, options: Options) -> None:
    project.remember(_SWITCHES, _Switches({name: name in options.schemes for name in SCHEMES}, options.spans))


def _marks_in(sheet: Sheet, layer: str, index: int) -> list[Item]:
    """The gold shows no suggestions, but the simplifier needs them wherever the gold is silent."""
    if sheet.annotator != GOLD:
        return sheet.items(layer, index)
    suggested = cache.load_suggestions(sheet.project, sheet.entry.uid, layer, sheet.passages[index][0])
    return sheet.compose(layer, sheet.view(layer, index).own, suggested).items


class Pair:
    """Usually one sentence. An imported decision keeps its own span, however the parser divides the text."""

    def __init__(self, sheet: Sheet, options: Options, span: Span, item: Item | None) -> None:
        self.sheet, self.span, self.item, self._options = sheet, span, item, options
        self.index = sheet.passage_at(span[0])
        self.original = on_one_line(sheet.text[span[0] : span[1]])
        self.is_parsed = sheet.sentences(self.index) is not None
        # Text that was reviewed without a word stays as it is.
        is_passed = covers(sheet.reviewed(DECISIONS), span)
        self.status: Status = item.status if item else "accepted" if is_passed else "suggested"
        self.errors = listed(item, "errors")
        undone = item.values.get("undone") if item else None
        self.undone = frozenset(
            key for key in (undone if isinstance(undone, list) else ()) if isinstance(key, int)
        )
        self._sources = sheet.sentences(self.index), *(_marks_in(sheet, name, self.index) for name in INPUTS)

    def is_like(self, other: "Pair") -> bool:
        """A sheet hands out the same lists until their passage changes."""
        is_fresh = all(map(is_, self._sources, other._sources))
        return is_fresh and (self.item, self.status) == (other.item, other.status)

    @cached_property
    def parses(self) -> list[Sentence]:
        indices = range(self.index, self.sheet.passage_at(self.span[1] - 1) + 1)
        found = (each for index in indices for each in self.sheet.sentences(index) or ())
        return [each for each in found if overlaps(each.span, self.span)]

    @cached_property
    def tokens(self) -> list[list[Token]]:
        """By sentence."""
        start, end = self.span
        return [[token for token in each.tokens if start <= token.start < end] for each in self.parses]

    def _simplified(self, undone: frozenset[int]) -> list[Simplification]:
        sheet, parses = self.sheet, self.parses
        if sheet.is_blind or not parses or (parses[0].start, parses[-1].end) != self.span:
            return [traced(sheet.text, self.span, [self.original])]
        options = replace(self._options, undone=undone)
        return [
            simplify(sheet.text, each, *self._marks(each), lang=sheet.entry.lang, options=options)
            for each in parses
        ]

    def _marks(self, sentence: Sentence) -> tuple[list[Item], list[Item]]:
        index, (start, end) = self.sheet.passage_at(sentence.start), sentence.span
        signs, clauses = (
            [item for item in _marks_in(self.sheet, layer, index) if start <= item.start < end]
            for layer in INPUTS
        )
        return signs, clauses

    @cached_property
    def proposals(self) -> list[Simplification]:
        """What the simplifier makes of each sentence now, with every step."""
        return self._simplified(frozenset())

    @cached_property
    def _results(self) -> list[Simplification]:
        return self._simplified(self.undone) if self.undone else self.proposals

    @property
    def proposed(self) -> list[str]:
        return _sentences(self.proposals)

    @property
    def steps(self) -> list[Step]:
        """The root of each sentence's tree, without the steps that were undone."""
        return [result.step for result in self._results if result.step]

    @cached_property
    def sentences(self) -> list[str]:
        """What stands beside the original. Once decided it no longer follows the simplifier."""
        if self.status == "suggested":
            return _sentences(self._results)
        return list(filter(None, map(on_one_line, listed(self.item, "sentences")))) or [self.original]

    @property
    def wording(self) -> list[str]:
        """What the simplified text has here."""
        return [self.original] if self.status == "rejected" else self.sentences

    @property
    def follows_steps(self) -> bool:
        return self.sentences == _sentences(self._results)

    @property
    def is_edited(self) -> bool:
        return self.status != "suggested" and bool(self.item and self.item.values.get("edited"))

    @property
    def is_changed(self) -> bool:
        return " ".join(self.sentences) != self.original

    @property
    def is_open(self) -> bool:
        return self.status == "suggested" and (self.is_changed or self.item is not None)

    @cached_property
    def shown(self) -> Simplification:
        """`sentences`, with the origin of each word."""
        if not self.follows_steps:
            return traced(self.sheet.text, self.span, self.sentences)
        outputs = tuple(output for result in self._results for output in result.outputs)
        dropped = tuple(span for result in self._results for span in result.dropped)
        return Simplification(self.span, outputs, None, dropped)

    @property
    def rules(self) -> list[str]:
        return _rules(self.steps) if self.status == "suggested" else listed(self.item, "rules")

    def as_suggestion(self) -> Item:
        item = self.item or Item(id=new_id(), fragments=(self.span,), suggestion=Suggestion(MODEL))
        values = item.values | {"sentences": self.sentences, "rules": self.rules}
        return replace(item, status="suggested", values=values)

    def _decide(self, status: Status, verb: str, **values: object) -> None:
        model = MODEL if any(result.step for result in self.proposals) else ""
        rewrites.decide(self.sheet, self.span, self.item, status, verb, model, **values)

    def _as_shown(self) -> dict[str, object]:
        if self.item and self.status != "suggested":
            return {}
        return {"sentences": self.sentences, "rules": _rules(self.steps if self.follows_steps else ())}

    def accept(self) -> None:
        self._decide("accepted", "Accept the wording of", **self._as_shown())

    def reject(self) -> None:
        self._decide("rejected", "Reject the wording of", **self._as_shown())

    def reword(self, sentences: list[str]) -> None:
        is_edited = sentences != _sentences(self._results)
        self._decide("accepted", "Reword", sentences=sentences, rules=_rules(self.steps), edited=is_edited)

    def reopen(self, verb: str = "Reopen", undone: frozenset[int] = frozenset()) -> None:
        """Let it follow the simplifier again, but for these steps."""
        results = self._simplified(undone)
        rules = [rule for result in results for rule in result.rules]
        values = {"sentences": _sentences(results), "rules": rules, "undone": sorted(undone), "edited": False}
        self._decide("suggested", verb, **values)

    def name_errors(self, errors: list[str]) -> None:
        self._decide(self.status, "Name the errors in", errors=errors, **self._as_shown())


def _sentences(results: Sequence[Simplification]) -> list[str]:
    return [on_one_line(sentence) for result in results for sentence in result.sentences]


def _rules(roots: Sequence[Step]) -> list[str]:
    return [step.rule for root in roots for step in root.walk()]


def passage_pairs(sheet: Sheet, index: int, options: Options) -> list[Pair]:
    """The passage stands in for its sentences until it is parsed."""
    held: dict[Span, Item | None] = {}
    position = _reach(sheet, index)
    taken = [(0, position)]
    own = sheet.view(DECISIONS, index).own
    for item in sorted(own, key=lambda item: (item.start, item.status != "accepted")):
        start, end = span = trimmed(sheet.text, item.span)
        if position <= start < end:
            held[span], position = item, end
            taken.append(span)
    for whole in [each.span for each in sheet.sentences(index) or ()] or [sheet.passages[index]]:
        rests = (trimmed(sheet.text, rest) for rest in gaps(whole, taken))
        held |= {(start, end): None for start, end in rests if start < end}
    return [Pair(sheet, options, span, held[span]) for span in sorted(held)]


def _reach(sheet: Sheet, index: int) -> int:
    """How far a decision runs on from an earlier passage."""
    if not index:
        return 0
    project, start = sheet.project, sheet.passages[index][0]
    edition = project.editions.of(sheet.entry.uid)
    record = project.db.value(
        """SELECT id FROM records INDEXED BY records_by_place
        WHERE kind = 'item' AND document = ? AND layer = ? AND position < ? AND +annotator = ?
        AND body IS NOT NULL ORDER BY position DESC LIMIT 1""",
        *(sheet.entry.uid, DECISIONS, edition.filed(start) if edition else start, sheet.annotator),
    )
    return item.end if record and (item := project.item(record)) and item.start < start else 0


def document_pairs(sheet: Sheet, options: Options) -> Iterator[Pair]:
    """A passage is let go once it is done, so that memory stays flat."""
    for index in range(len(sheet.passages)):
        yield from passage_pairs(sheet, index, options)
        sheet.forget(index)


def pooled_pairs(deciders: Sequence[Sheet], sheet: Sheet, options: Options) -> Iterator[Pair]:
    """Each sentence as the first of `deciders` to have decided on it has it; the rest as `sheet` does."""
    reach = 0
    for index in range(len(sheet.passages)):
        taken, found = [(0, reach)], list[Pair]()
        for pair in (pair for each in deciders for pair in passage_pairs(each, index, options)):
            if pair.status != "suggested" and not any(overlaps(pair.span, span) for span in taken):
                insort(taken, pair.span)
                found.append(pair)
        # An imported decision may cover only part of what `sheet` has as one pair.
        for pair in passage_pairs(sheet, index, options):
            rests = (trimmed(sheet.text, rest) for rest in gaps(pair.span, taken))
            for rest in (rest for rest in rests if rest[0] < rest[1]):
                found.append(pair if rest == pair.span else Pair(sheet, options, rest, None))
        yield from sorted(found, key=lambda pair: pair.span)
        reach = max([reach, *(pair.span[1] for pair in found)])
        for each in (*deciders, sheet):
            each.forget(index)
