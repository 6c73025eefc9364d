"""What search has read of a project. It lives in memory only, so no decision has to keep it up to date.

Instead, each search first compares fingerprints of what the file holds, and drops the blocks that differ.
Every change of a record changes its lineage, and a parse or suggestions that are made again get a new row.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from annotator.analysis.search.blocks import BITS, Block, Notes, Source, Tokens, as_notes
from annotator.analysis.search.notes import Note, read_notes
from annotator.core.people import GOLD
from annotator.core.schema import Layer
from annotator.core.spans import Span, bridged
from annotator.store import cache
from annotator.store.project import Project
from annotator.store.sheet import Sheet

Prints = dict[tuple[str, str, int, int, int], int]
"""By document, layer, revision, and the first and last bucket of positions."""
_ROWS = 8192
"""To a query, since nobody can write while one runs."""
_RECORDS = f"""SELECT document, layer, revision, position >> {BITS} AS first,
    CASE kind WHEN 'review' THEN coalesce(json_extract(body, '$[1]'), 0) >> {BITS} ELSE 0 END AS last,
    group_concat(lineage) FROM records NOT INDEXED WHERE rowid BETWEEN ? AND ? AND kind IN ({{}})
    GROUP BY 1, 2, 3, 4, 5"""
_PARSES = f"SELECT document, '', 1, passage >> {BITS}, 0, group_concat(rowid) FROM parses GROUP BY 1, 4"
_SUGGESTIONS = f"""SELECT document, layer, 1, passage >> {BITS}, 0, group_concat(rowid || stamp)
    FROM suggestions GROUP BY 1, 2, 4"""


class Index:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.sources: dict[str, Source] = {}
        self.blocks: list[Block] = []
        self.layers: dict[str, Layer] = {}
        self._file: object = None
        self.edition: object = None
        self._terms: object = None
        self._prints: dict[str, Prints] = {}
        self._unchecked: set[str] = set()
        """Which fingerprints have yet to be compared. That waits until something depends on them."""
        self._verbs: dict[str, object] = {}
        self._sheets: dict[tuple[str, str], Sheet] = {}
        self._suggested: set[tuple[str, str]] = set()

    def refresh(self) -> None:
        db = self.project.db
        if (
            file := (db.outside_changes(), db.value("SELECT total_changes()"), self.project.only)
        ) == self._file:
            return
        self._unchecked |= {"parses", "suggestions"}
        self._sheets.clear()
        edition = db.query("SELECT count(*), max(time), group_concat(iif(undone, id, NULL)) FROM commands")
        if edition != self.edition:
            self._unchecked |= {"trees", "items"}
            self._list_documents()
        # Labels and blindness colour everything that is shown of a layer.
        terms = (
            db.query("SELECT id, lineage FROM records WHERE kind = 'scheme'"),
            db.query("SELECT key, value FROM state WHERE key GLOB 'blind:*'"),
            self.project.only,
        )
        if terms != self._terms:
            self.layers = self.project.layers()
            for source in self.sources.values():
                source.workers = None
                self._drop_notes(source, source.blocks, list(self.layers))
        self._file, self.edition, self._terms = file, edition, terms

    def _list_documents(self) -> None:
        lineages = dict(self.project.db.query("SELECT id, lineage FROM records WHERE kind = 'document'"))
        sources = {}
        for entry in self.project.entries():
            known, lineage = self.sources.get(entry.uid), lineages.get(entry.uid, "")
            is_same = known and (known.entry, known.lineage) == (entry, lineage)
            sources[entry.uid] = (
                known if known and is_same else Source(entry, lineage, *self.project.text(entry))
            )
        self.sources = sources
        self.blocks = [block for source in sources.values() for block in source.blocks]

    def _changed(self, name: str, query: str) -> Iterator[tuple[Source, list[Block], str]]:
        """The blocks, each with a layer, in which something has changed since this was last asked."""
        if name not in self._unchecked:
            return
        db, prints = self.project.db, Prints()
        if "?" in query:
            firsts = range(0, (db.value("SELECT max(rowid) FROM records") or 0) + 1, _ROWS)
            rows = chain.from_iterable(db.query(query, first, first + _ROWS - 1) for first in firsts)
        else:
            rows = chain(db.query(query))
        for row in rows:
            prints[row[:5]] = hash((prints.get(row[:5]), row[5]))
        earlier, self._prints[name] = self._prints.get(name, prints), prints
        self._unchecked.remove(name)
        for uid, layer, revision, first, last in {key for key, _ in earlier.items() ^ prints.items()}:
            if (source := self.sources.get(uid)) and source.blocks:
                # In a mended text, stored positions no longer say where things are.
                is_placed = first >= 0 and revision == source.entry.revision == 1
                stretch = source.between(first << BITS, (max(first, last) + 1 << BITS) - 1)
                yield source, stretch if is_placed else source.blocks, layer

    def check_tokens(self) -> None:
        for _, blocks, _ in chain(
            self._changed("trees", _RECORDS.format("'tree'")), self._changed("parses", _PARSES)
        ):
            for block in blocks:
                block.tokens = block.trees = None

    def check_notes(self) -> None:
        if "suggestions" not in self._unchecked:
            return
        has_decided = "items" in self._unchecked
        for source, blocks, layer in chain(
            self._changed("items", _RECORDS.format("'item', 'review'")),
            self._changed("suggestions", _SUGGESTIONS),
        ):
            source.workers = None
            schema = self.layers.get(layer)
            is_local = schema and not schema.is_whole and schema.shape != "link"
            self._drop_notes(source, blocks if is_local else source.blocks, [layer])
        self._suggested = {key[:2] for key in self._prints["suggestions"]}
        for name, layer in self.layers.items() if has_decided else ():
            if layer.shape == "predicate":  # What is suggested for a Dutch verb follows the team's choices.
                uses = self.project.verb_uses(name, "nl")
                verbs = {lemma: [label for label, _ in each.most_common()] for lemma, each in uses.items()}
                if self._verbs.setdefault(name, verbs) != verbs:
                    self._verbs[name] = verbs
                    for source in self.sources.values():
                        self._drop_notes(source, source.blocks if source.entry.lang == "nl" else [], [name])

    def _drop_notes(self, source: Source, blocks: Iterable[Block], layers: list[str]) -> None:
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
        if "parses" in self._unchecked:
            self.check_tokens()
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
        """One person's decisions with the suggestions open to them, or everyone's; after `check_notes`."""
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
