"""What search has read of a project. It lives in memory only, so no decision has to keep it up to date.

Instead, each search first asks where the file has changed, and drops those blocks.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from annotator.analysis.search.blocks import BITS, Block, Notes, Source, Tokens, as_notes
from annotator.analysis.search.notes import Note, read_notes
from annotator.analysis.search.watching import Spot, Watcher
from annotator.core.people import GOLD
from annotator.core.schema import Layer
from annotator.core.spans import Span, bridged
from annotator.store import cache
from annotator.store.project import Project
from annotator.store.sheet import Sheet


class Index:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.sources: dict[str, Source] = {}
        self.blocks: list[Block] = []
        self.layers: dict[str, Layer] = {}
        self.edition: object = None
        """Differs whenever the records may."""
        self.used: set[str] = set()
        """The layers that have, or had, any items or suggestions."""
        self._watcher = Watcher(project.db)
        self._file: object = None
        self._terms: object = None
        self._verbs: dict[str, object] = {}
        self._sheets: dict[tuple[str, str], Sheet] = {}
        self._suggested: set[tuple[str, str]] = set()
        """The documents and layers that have, or had, any suggestions."""

    def refresh(self) -> None:
        db = self.project.db
        file = db.outside_changes(), db.value("SELECT total_changes()"), self.project.only
        if file == self._file:
            return
        try:
            self._catch_up()
        except BaseException:  # What the watcher has told is not told again.
            self.sources, self.edition, self._watcher = {}, None, Watcher(db)
            raise
        self._file = file

    def _catch_up(self) -> None:
        db, watcher = self.project.db, self._watcher
        self._sheets.clear()
        edition = db.query("SELECT count(*), max(time), group_concat(iif(undone, id, NULL)) FROM commands")
        spots = watcher.in_records() if edition != self.edition else []
        has_other_documents = edition != self.edition and self._list_documents()
        # Labels and blindness colour everything that is shown of a layer.
        terms = (
            db.query("SELECT id, lineage FROM records WHERE kind = 'scheme'"),
            db.query("SELECT key, value FROM state WHERE key GLOB 'blind:*'"),
            self.project.only,
        )
        if terms != self._terms:
            self.layers = self.project.layers()
            for source in self.sources.values():
                self._drop_notes(source, source.blocks, self.layers)
        for spot in {*spots, *watcher.in_cache("parses"), *watcher.in_cache("suggestions")}:
            self._drop(spot)
        decided = {spot.layer for spot in spots if spot.kind == "item"}
        for name, layer in self.layers.items():
            if layer.shape == "predicate" and (has_other_documents or name in decided):
                self._follow_verbs(name)
        self.edition, self._terms = edition, terms

    def _list_documents(self) -> bool:
        """Returns whether they have changed."""
        lineages = dict(self.project.db.query("SELECT id, lineage FROM records WHERE kind = 'document'"))
        earlier, self.sources = self.sources, {}
        for entry in self.project.entries():
            known, lineage = earlier.get(entry.uid), lineages.get(entry.uid, "")
            if not known or (known.entry, known.lineage) != (entry, lineage):
                known = Source(entry, lineage, *self.project.text(entry))
            self.sources[entry.uid] = known
        self.blocks = [block for source in self.sources.values() for block in source.blocks]
        return self.sources != earlier

    def _drop(self, spot: Spot) -> None:
        self.used.add(spot.layer)
        if spot.kind == "suggestions":
            self._suggested.add((spot.document, spot.layer))
        if not (source := self.sources.get(spot.document)):
            return
        blocks, layer = source.blocks, self.layers.get(spot.layer)
        # In a mended text, stored positions no longer say where things are.
        is_placed = blocks and spot.first >= 0 and spot.revision == source.entry.revision == 1
        if is_placed and not (layer and (layer.is_whole or layer.shape == "link")):
            blocks = source.between(spot.first << BITS, ((max(spot.first, spot.last) + 1) << BITS) - 1)
        if spot.kind in ("tree", "parses"):
            for block in blocks:
                block.tokens = block.trees = None
        if spot.kind != "parses":
            self._drop_notes(source, blocks, [spot.layer] if spot.layer else self.layers)

    def _follow_verbs(self, layer: str) -> None:
        """What is suggested for a Dutch verb follows the team's choices in all documents."""
        uses = self.project.verb_uses(layer, "nl")
        verbs = {lemma: [label for label, _ in each.most_common()] for lemma, each in uses.items()}
        if self._verbs.get(layer) != verbs:
            self._verbs[layer] = verbs
            for source in self.sources.values():
                if source.entry.lang == "nl":
                    self._drop_notes(source, source.blocks, [layer])

    def _drop_notes(self, source: Source, blocks: list[Block], layers: Iterable[str]) -> None:
        source.workers = None
        for layer in layers:
            source.reviewed.pop(layer, None)
            for block in blocks:
                block.notes.pop(layer, None)
                block.stamps.pop(layer, None)

    def sheet(self, source: Source, person: str = "") -> Sheet:
        """Those of one document are kept at a time."""
        key = source.entry.uid, person
        if key not in self._sheets:
            if any(uid != key[0] for uid, _ in self._sheets):
                self._sheets.clear()
            self._sheets[key] = Sheet(self.project, source.entry, person)
        return self._sheets[key]

    def tokens(self, block: Block) -> Tokens:
        if block.tokens is None:
            block.tokens = Tokens(self.sheet(block.source), block.passages)
        return block.tokens

    def workers(self, source: Source, layer: str) -> list[str]:
        if source.workers is None:
            source.workers = {}
            for worked_on, person in self.project.contributions(source.entry.uid):
                source.workers.setdefault(worked_on, []).append(person)
        return source.workers.get(layer, [])

    def stamps(self, block: Block, layer: str) -> list[str]:
        """What made the suggestions of each passage; "" if nothing has, or if they are out of date."""
        if layer not in block.stamps:
            source = block.source
            starts, made = [source.passages[index][0] for index in block.passages], dict[int, str]()
            if (source.entry.uid, layer) in self._suggested:
                for stretch in ((cache.WHOLE, cache.WHOLE), (starts[0], starts[-1])):
                    made |= cache.stamps(self.project, source.entry.uid, layer, stretch)
            block.stamps[layer] = [made.get(start, made.get(cache.WHOLE, "")) for start in starts]
        return block.stamps[layer]

    def reviewed_by(self, source: Source, layer: str, person: str | None) -> list[Span]:
        """With None, by anyone."""
        known = source.reviewed.setdefault(layer, {})
        if person not in known:
            if person is None:
                spans = (self.reviewed_by(source, layer, each) for each in self.workers(source, layer))
                known[None] = bridged(chain.from_iterable(spans), source.text)
            else:
                has_work = person in self.workers(source, layer)
                known[person] = self.sheet(source, person).reviewed(layer) if has_work else []
        return known[person]

    def notes(self, block: Block, layer: str, person: str | None) -> Notes:
        """One person's decisions with the suggestions open to them, or everyone's."""
        known = block.notes.setdefault(layer, {})
        if person not in known:
            source, schema = block.source, self.layers[layer]
            if person is None:
                known[person] = self._pooled(block, layer)
            elif not (person in self.workers(source, layer) or (source.entry.uid, layer) in self._suggested):
                known[person] = as_notes(())
            elif not schema.is_whole:
                known[person] = as_notes(self._by_passage(block, schema, self.sheet(source, person)))
            else:
                sheet = self.sheet(source, person)
                dealt: list[list[Note]] = [[] for _ in source.blocks]
                for note in read_notes(sheet, schema, sheet.all_items(layer)):
                    dealt[source.block_at(note.anchor).number].append(note)
                for each, notes in zip(source.blocks, dealt, strict=True):
                    each.notes.setdefault(layer, {})[person] = as_notes(notes)
        return known[person]

    def _by_passage(self, block: Block, layer: Layer, sheet: Sheet) -> Iterator[Note]:
        for index in block.passages:
            yield from read_notes(sheet, layer, sheet.items(layer.name, index))
            sheet.forget(index)

    def _pooled(self, block: Block, layer: str) -> Notes:
        """Everyone's decisions and, once each, the suggestions that nobody has decided."""
        people = [self.project.only] if self.project.only else self.workers(block.source, layer)
        offered = [person for person in people if person != GOLD and not self.project.is_blind(person)]
        if len(people) == 1 and (offered or self.project.only):
            return self.notes(block, layer, people[0])
        views = [self.notes(block, layer, person).notes for person in offered or [""]]
        if not people:
            return self.notes(block, layer, "")
        shared = [note for note in views[0] if not note.owner]
        for view in views[1:]:
            is_open = {(note.place, note.label) for note in view if not note.owner}
            shared = [note for note in shared if (note.place, note.label) in is_open]
        own = (note for person in people for note in self.notes(block, layer, person).notes if note.owner)
        return as_notes([*own, *shared])
