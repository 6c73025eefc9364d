"""One change to many hits: planned first, so that it can be looked over, and then made as one command."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from annotator.analysis.search.concordance import Concordance, Match
from annotator.analysis.search.notes import Note, has_loose_items
from annotator.analysis.search.query import NONE
from annotator.analysis.search.replies import Step
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, new_id
from annotator.core.progress import Progress, silent
from annotator.core.schema import Layer
from annotator.core.spans import covers, touch, trimmed, union
from annotator.core.wording import counted
from annotator.store import cache
from annotator.store.draft import Draft
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.project import Project
from annotator.store.sheet import Sheet

Action = Literal["relabel", "annotate", "accept", "reject"]
_ALREADY = "already so"


class Edit(Struct, frozen=True):
    action: Action
    label: str = ""
    layer: str = ""
    """To annotate on. The other actions stay on the layer of each hit."""


class Outcome(NamedTuple):
    is_changed: bool
    what: str
    """The change, or why there is none."""


class ChangePlan:
    """Only the person's own work and open suggestions change. No sentence becomes reviewed by it."""

    def __init__(
        self,
        hits: Concordance,
        annotator: str,
        edit: Edit,
        rows: Iterable[int] | None = None,
        progress: Progress = silent,
    ) -> None:
        index = hits.searched
        index.refresh()
        if index.edition != hits.edition:
            raise AnnotatorError("The project has changed since this search. Search again.")
        if not (annotator := " ".join(annotator.split())) or index.project.only not in (None, annotator):
            raise AnnotatorError(f"Say whose decisions these are: {index.project.only or 'give a name'}.")
        self._index, self._edition, self._annotator, self.edit = index, index.edition, annotator, edit
        self._label = self._spelling = " ".join(edit.label.split())
        if edit.action in ("relabel", "annotate") and not self._label:
            raise AnnotatorError(f"Give the label to {edit.action} with.")
        if edit.action != "annotate" and not hits.query.finds_items:
            raise AnnotatorError(
                f"These hits are plain text, so there is nothing to {edit.action}. Add a layer."
            )
        self._layer = index.project.layer(edit.layer) if edit.action == "annotate" else None
        if self._layer and not has_loose_items(self._layer):
            raise AnnotatorError(
                f"{self._layer.title} cannot be annotated from hits. Choose a layer of spans."
            )
        self._changes: list[Change] = []
        self._prompts: set[tuple[str, int]] = set()
        self._matches = hits.matches if rows is None else [hits.matches[row] for row in rows]
        self._outcomes = self._plan(progress)
        self.changed = Counter(each.what for each in self._outcomes if each.is_changed)
        self.skipped = Counter(each.what for each in self._outcomes if not each.is_changed)
        """By reason."""

    def steps(self, first: int = 0, last: int | None = None) -> list[Step]:
        pairs = zip(self._matches[first:last], self._outcomes[first:last], strict=True)
        return [Step(match.as_hit(), *outcome) for match, outcome in pairs]

    @property
    def title(self) -> str:
        label = f" as {self._spelling}" if self.edit.action in ("relabel", "annotate") else ""
        return f"{self.edit.action.title()} {counted(self.changed.total(), 'hit')}{label}"

    def apply(self, project: Project | None = None) -> int:
        """As one step of undo. `project` is another connection to the same file, if this one only reads."""
        project = project or self._index.project
        with project.db.transaction():
            self._index.refresh()
            if self._index.edition != self._edition:
                raise AnnotatorError(
                    "The project has changed since the preview. Nothing was done; try again."
                )
            project.history.commit(self._annotator, Command(self.title), self._changes)
            for uid, start in self._prompts:
                cache.outdate(project, uid, start)
        return self.changed.total()

    def _plan(self, progress: Progress) -> list[Outcome]:
        matches = self._matches
        outcomes = [Outcome(False, "")] * len(matches)

        def anchor(row: int) -> int:
            note = matches[row].note
            return note.anchor if note and not self._layer else matches[row].fragments[0][0]

        rows = sorted(range(len(matches)), key=lambda row: (matches[row].source.entry.uid, anchor(row)))
        done = 0
        for source, own in groupby(rows, lambda row: matches[row].source):
            sheet = Sheet(self._index.project, source.entry, self._annotator)
            placed = [(sheet.passage_at(anchor(row)), row) for row in own]
            for passage, here in groupby(placed, lambda pair: pair[0]):
                drafts: dict[str, _Editing] = {}
                for _, row in here:
                    note = matches[row].note
                    layer = self._layer or self._index.layers[note.layer if note else ""]
                    if layer.name not in drafts:
                        drafts[layer.name] = _Editing(Draft(sheet, layer, anchor(row)), self._label)
                    outcomes[row] = drafts[layer.name].make(self.edit.action, matches[row])
                    if outcomes[row].is_changed:
                        self._spelling = layer.canonical(self._label)
                    done += 1
                for editing in drafts.values():
                    self._changes += editing.draft.changes()
                    if editing.has_new_predicates:  # Their arguments have yet to be suggested.
                        self._prompts.add((source.entry.uid, sheet.passages[passage][0]))
                sheet.forget(passage)
                progress("Planning", done / len(rows))
        return outcomes


class _Editing:
    """The changes to one layer of one passage."""

    def __init__(self, draft: Draft, label: str) -> None:
        self.draft, self._layer, self._label = draft, draft.layer, draft.layer.canonical(label)
        self._items = {item.id: item for item in draft.view.items}
        """By the id that they had at first, as they are by now."""
        self.has_new_predicates = False

    def make(self, action: Action, match: Match) -> Outcome:
        if action == "annotate":
            return self._annotate(match)
        note = match.note
        if not note or not has_loose_items(self._layer):
            return Outcome(False, f"{self._layer.title} is edited in the text")
        if note.owner not in ("", self.draft.sheet.annotator):
            return Outcome(False, "someone else's work")
        if not (fitting := [item for item in self.draft.view.items if self._is_at(item, note)]):
            return Outcome(False, "no longer open to you")
        item = next((each for each in fitting if self._items[each.id] is each), fitting[0])
        if action == "relabel":
            return self._relabel(item)
        now, status = self._items[item.id], f"{action}ed"
        if now.status == status and not now.mended:
            return Outcome(False, _ALREADY)
        if obstacle := action == "accept" and self._obstacle(item):
            return Outcome(False, obstacle)
        self._items[item.id] = self.draft.put(item, status=status, mended=False)
        return Outcome(True, f"{item.status} → {status}")

    def _is_at(self, item: Item, note: Note) -> bool:
        parent = self.draft.shown.get(item.parent)
        above = parent.fragments if parent else ()
        if (item.label, item.status) != (note.label, note.status):
            return False
        return (above, item.fragments) == note.place and (not parent or parent.label == note.whole)

    def _relabel(self, item: Item) -> Outcome:
        layer, label, now = self._layer, self._label, self._items[item.id]
        changes: dict[str, object] = {"label": label}
        before = item.label
        if layer.shape == "opinion" and not item.parent and layer.polarity(label):
            changes, before = {"values": now.values | {"polarity": label}}, now.values.get("polarity", "")
        elif not _fits(layer, item, label):
            return Outcome(False, f"{label} is no such label of {layer.title}")
        if before == label and now.status == "accepted":
            return Outcome(False, _ALREADY)
        if obstacle := self._obstacle(item, str(changes.get("label", item.label))):
            return Outcome(False, obstacle)
        self._items[item.id] = self.draft.put(item, status="accepted", mended=False, **changes)
        return Outcome(True, f"accepted as {label}" if before == label else f"{before or NONE} → {label}")

    def _obstacle(self, item: Item, label: str | None = None) -> str:
        """Why it cannot be accepted. Nothing that the person made is pushed aside for it."""
        layer, sheet = self._layer, self.draft.sheet
        wanted = replace(item, label=label or item.label)
        is_exclusive = layer.flat or (layer.shape == "predicate" and not item.parent)
        for first_id, other in self._items.items() if item.fragments else ():
            if (
                first_id == item.id
                or other.status != "accepted"
                or not touch(other.fragments, item.fragments)
            ):
                continue
            sibling = replace(other, parent=self.draft.shown.get(first_id, other).parent)
            if self.draft.doubles(wanted, sibling) or (is_exclusive and sibling.parent == item.parent):
                return "another of your annotations is there"
        is_new = item.id not in self.draft.shown or item.status == "rejected"
        is_predicate = layer.shape == "predicate" and not item.parent
        if is_new and is_predicate and covers(sheet.reviewed(layer.name), item.span):
            return "a new predicate in a confirmed sentence needs its arguments"
        return ""

    def _annotate(self, match: Match) -> Outcome:
        layer, label, sheet = self._layer, self._label, self.draft.sheet
        fragments = tuple(union(filter(None, (sheet.snap(*fragment) for fragment in match.fragments))))
        if not fragments or fragments[-1][1] < trimmed(sheet.text, match.fragments[-1])[1]:
            return Outcome(False, "not words within one paragraph")
        is_polarity = layer.shape == "opinion" and layer.polarity(label)
        values = {"polarity": label} if is_polarity else {}
        if layer.shape == "predicate" and (sentence := sheet.sentence_at(fragments[0][0])):
            values = {"lemma": sentence.tokens[(sentence.indices(fragments) or [0])[0]].lemma}
        item = Item(id=new_id(), fragments=fragments, label="" if is_polarity else label, values=values)
        if not is_polarity and not _fits(layer, item, label):
            return Outcome(False, f"{label} is no such label of {layer.title}")
        for first_id, other in self._items.items():
            is_target = is_polarity and (other.parent, other.fragments) == ("", fragments)
            if is_target or self.draft.doubles(item, other):
                if other.status == "rejected":
                    return Outcome(False, "you rejected or deleted it")
                return self._relabel(self.draft.shown.get(first_id, other))
        if obstacle := self._obstacle(item):
            return Outcome(False, obstacle)
        if layer.shape == "opinion":  # A further category must not hide the suggested ones beside it.
            for other in self.draft.view.items:
                if (other.parent, other.fragments) == ("", fragments):
                    self.draft.put(other)
        self._items[item.id] = self.draft.put(item)
        self.has_new_predicates |= layer.shape == "predicate"
        return Outcome(True, f"new → {label}")


def _fits(layer: Layer, item: Item, label: str) -> bool:
    """A slip of the keys must not spread a label that the scheme lacks."""
    if layer.shape == "predicate":
        is_role = label.removeprefix("C-").removeprefix("R-") in layer.labels
        return is_role if item.parent else not is_role
    if layer.shape == "opinion" and item.parent:
        return layer.polarity(label) is not None
    known = layer.link_labels if item.target else layer.labels
    return label in known or not known
