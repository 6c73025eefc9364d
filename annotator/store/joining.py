"""A person's work in a file, joined to what the project already has of theirs on that document and layer."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from annotator.core.documents import Document, anchors
from annotator.core.items import Item, is_id, new_id, now, places
from annotator.core.spans import bridged, covers
from annotator.store.filing import Change
from annotator.store.project import Entry, Project
from annotator.store.rows import Kind

Identity = tuple[object, object]


@dataclass
class Tallies:
    decisions: int = 0
    replaced: int = 0
    """Decisions of the same person that the files overruled or withdrew."""
    outdated: int = 0
    """Decisions in the files that were passed over, because the project has later ones."""
    unmentioned: int = 0
    """Decisions of the same person that stay, in text that the files call reviewed without them."""


class Joining:
    """Items are the same if they have one id or one place, so importing twice adds nothing.

    What came from an export and was not touched since gives way, whole, to a later export of that work.
    """

    def __init__(
        self, project: Project, entry: Entry, document: Document, layer: str, owner: str, tallies: Tallies
    ) -> None:
        self._project, self._entry, self._document = project, entry, document
        self._layer, self._owner, self._tallies = layer, owner, tallies
        self._present = {item.id: item for item in project.items(entry.uid, layer, owner)}
        self._exports: dict[str, str] = dict(
            project.db.query(
                """SELECT id, exported FROM records WHERE kind IN ('item', 'review') AND document = ?
                AND layer = ? AND annotator = ? AND body IS NOT NULL AND exported IS NOT NULL""",
                *(entry.uid, layer, owner),
            )
        )

    def _change(
        self, record: str, kind: Kind, body: object, position: int = 0, lemma: object = None
    ) -> Change:
        return Change(
            *(record, kind, self._entry.uid, body, self._layer, position, self._entry.revision),
            *(lemma if isinstance(lemma, str) else None, self._owner, self._document.exported or None),
        )

    def _record_id(self, item: Item) -> str:
        """The file's own id where that is free; under another person's name, one derived from it."""
        whose = (self._entry.uid, self._layer, self._owner)
        if is_id(item.id) and self._owner == self._document.annotator:
            taken = self._project.db.query(
                "SELECT document, layer, annotator FROM records WHERE id = ?", item.id
            )
            if taken in ([], [whose]):
                return item.id
        return (
            hashlib.sha256("\n".join((*whose, item.id)).encode()).hexdigest()[:24]
            if is_id(item.id)
            else new_id()
        )

    def changes(self, items: list[Item]) -> Iterator[Change]:
        ids = {item.id: self._record_id(item) for item in items}
        exported = self._document.exported if any(record in self._present for record in ids.values()) else ""
        if exported and exported < max(self._exports.values(), default=""):
            self._tallies.outdated += len(items)
            return
        ids |= self._by_place(
            [item for item in items if ids[item.id] not in self._present], items, set(ids.values())
        )
        superseded = {record for record, time in self._exports.items() if time < exported} - set(ids.values())
        for record in superseded & self._present.keys():
            yield self._change(record, "item", None, self._present.pop(record).start)
            self._tallies.replaced += 1
        yield from self._decisions(items, ids)
        yield from self._reviews(superseded)
        reviewed, known = (
            bridged(self._document.reviewed.get(self._layer, []), self._document.text),
            set(ids.values()),
        )
        self._tallies.unmentioned += sum(
            item.status == "accepted"
            and item.id not in known
            and bool(item.fragments)
            and covers(reviewed, item.span)
            for item in self._present.values()
        )

    def _by_place(self, unknown: list[Item], items: list[Item], taken: set[str]) -> dict[str, str]:
        earlier: dict[object, list[Item]] = {}
        for key, item in _identities(list(self._present.values())):
            earlier.setdefault(key, []).append(item)
            if item.suggestion and item.suggestion.fragments not in ((), item.fragments):
                earlier.setdefault((key[0], item.suggestion.fragments), []).append(item)
        matches, wanted = {}, {item.id for item in unknown}
        holders = {item.parent for item in items}
        chains = {item.id for item in unknown if item.id in holders and not item.fragments}
        for key, item in _identities(items) if earlier else ():
            proposed = (key[0], item.suggestion.fragments) if item.suggestion else key
            if item.id not in wanted or item.id in chains:
                continue
            if free := [
                other for other in earlier.get(key) or earlier.get(proposed, []) if other.id not in taken
            ]:
                matches[item.id] = next((other for other in free if other.label == item.label), free[0]).id
                taken.add(matches[item.id])
        # A chain has no place: it is the one in which most of its mentions already are.
        shared = Counter(
            (item.parent, known.parent)
            for item in items
            if item.parent in chains
            for known in earlier.get(((), item.fragments), ())
        )
        for (chain, known), _ in shared.most_common():
            if chain not in matches and known not in taken:
                matches[chain] = known
                taken.add(known)
        return matches

    def _decisions(self, items: list[Item], ids: dict[str, str]) -> Iterator[Change]:
        positions, time, tallies = anchors(items), now(), self._tallies
        held = self._held_characters(set(ids.values()))
        for item in items:
            stored = replace(
                item,
                id=ids[item.id],
                parent=ids.get(item.parent, ""),
                target=ids.get(item.target, item.target),
            )
            if known := self._present.get(stored.id):
                # What the file does not say, it does not overrule.
                kept = (
                    {"note": known.note, "values": known.values | item.values}
                    if not (item.decided or item.note)
                    else {}
                )
                stored = replace(stored, suggestion=known.suggestion or item.suggestion, **kept)
                if replace(stored, decided=known.decided) == known:
                    self._project.db.query(
                        "UPDATE records SET exported = max(exported, ?) WHERE id = ?",
                        self._document.exported,
                        known.id,
                    )
                    continue
                if item.status == "suggested" != known.status:
                    continue
            rivals = (
                {held[at] for at in range(*item.span) if at in held}
                if held and item.status == "accepted"
                else set()
            )
            earlier = [self._present[record] for record in (*rivals, stored.id) if record in self._present]
            if item.decided and any(item.decided < other.decided for other in earlier):
                tallies.outdated += 1
                continue
            for record in rivals & self._present.keys():
                yield self._change(record, "item", None, self._present.pop(record).start)
            tallies.replaced += len(earlier)
            tallies.decisions += 1
            lemma = None if stored.parent else stored.values.get("lemma")
            yield self._change(
                stored.id, "item", replace(stored, decided=item.decided or time), positions[item.id], lemma
            )

    def _held_characters(self, in_the_file: set[str]) -> dict[int, str]:
        """Where items may not overlap, those that the file lacks, by each character that they cover."""
        if not (layer := self._project.layers().get(self._layer)) or not layer.flat:
            return {}
        others = (
            item
            for item in self._present.values()
            if item.status == "accepted" and item.id not in in_the_file
        )
        return {at: item.id for item in others for fragment in item.fragments for at in range(*fragment)}

    def _reviews(self, superseded: set[str]) -> Iterator[Change]:
        text, stretches = (
            self._document.text,
            self._project.reviews(self._entry.uid, self._layer, self._owner),
        )
        given = bridged(self._document.reviewed.get(self._layer, []), text)
        for record in superseded & stretches.keys():
            if not covers(given, stretches[record]):
                yield self._change(record, "review", None, stretches.pop(record)[0])
        reviewed = bridged(stretches.values(), text)
        yield from (
            self._change(new_id(), "review", span, span[0]) for span in given if not covers(reviewed, span)
        )


def _identities(items: list[Item]) -> list[tuple[Identity, Item]]:
    """Places, with a link told by both its ends."""
    where = {item.id: item.fragments for item in items}
    return [
        ((place, where.get(item.target, item.target)) if item.target else place, item)
        for place, item in places(items)
    ]
