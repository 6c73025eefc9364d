"""What a project shows of records that several copies have changed.

It follows from the variants alone, so the order in which they came cannot matter. The latest change stands
until someone settles the clash; the others are held in their rows, and hidden.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from annotator.core.items import Item, proposed_label
from annotator.core.mends import Mend
from annotator.core.opinions import is_implicit
from annotator.core.schema import Layer
from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments
from annotator.store.database import Database
from annotator.store.project import Project
from annotator.store.revisions import leveller
from annotator.store.rows import Row, Variant, read_rows

OTHER_TEXT = "text:"
"""Starts the clash of documents that have one id and differing texts."""
decode_item = msgspec.json.Decoder(Item).decode


class Family(NamedTuple):
    """Records that can get in each other's way."""

    kind: str
    document: str
    layer: str
    owner: str

    @classmethod
    def of(cls, row: Row) -> "Family":
        return cls(row.kind, row.document, row.layer, row.annotator if row.kind in ("item", "review") else "")

    def rows(self, database: Database) -> dict[str, Row]:
        where = "kind = ?1 AND document = ?2 AND layer = ?3 AND (?4 = '' OR +annotator = ?4)"
        return {row.id: row for row in read_rows(database, where, *self)}


def claim(item: Item) -> Item:
    """What it says, without when and on whose suggestion."""
    return replace(item, id="", decided="", suggestion=None, mended=False)


def meaning(kind: str, body: str | None) -> object:
    return msgspec.json.encode(claim(decode_item(body))) if body and kind == "item" else body


def _is_placeholder(item: Item) -> bool:
    """A suggestion that is kept only to carry parts or to stay in its chain. Any decision goes before it."""
    return item.status == "suggested" and not (item.note or item.unsure)


def _says_otherwise(item: Item, other: Item) -> bool:
    if _is_placeholder(item):
        return item.parent != other.parent
    return claim(item) != claim(other)


def origin(item: Item) -> Fragments:
    """Where it was suggested. Two decisions on one suggestion meet, however far either was moved."""
    return item.suggestion.fragments if item.suggestion else ()


def extent(kind: str, body: str) -> Fragments:
    if kind == "mend":  # In halves, so that an insertion has a place between two letters.
        mend = msgspec.json.decode(body, type=Mend)
        return ((2 * mend.start + 1, 2 * mend.end) if mend.old else (2 * mend.start, 2 * mend.start + 1),)
    return decode_item(body).fragments if kind == "item" else (msgspec.json.decode(body, type=Sentence).span,)


def reconcile(
    project: Project, family: Family, rows: Mapping[str, Row], variants: Mapping[str, list[Variant]]
) -> Iterator[Row]:
    """Every row of a family as it must be, given the variants of each."""
    latest = {record: held[0] for record, held in variants.items() if held}
    level = leveller(project.db, family.kind, family.document, variants)
    levelled = {record: variant._replace(body=level(variant)) for record, variant in latest.items()}
    contest = _Contest(family, levelled, project.layers().get(family.layer))
    disputed = contest.disputed | {
        contest.stand_in.get(record, record)
        for record, held in variants.items()
        if len(held) > 1
        and family.kind != "review"
        and len({meaning(family.kind, level(variant)) for variant in held}) > 1
    }
    for record, shown in latest.items():
        row, leader = rows[record], contest.stand_in.get(record, record)
        if leader != record:
            shown = shown._replace(body=None)
        elif (moved := contest.moved.get(record)) and shown.body:
            item = replace(decode_item(shown.body), parent=moved.parent, target=moved.target)
            shown = shown._replace(body=msgspec.json.encode(item).decode())
        clash = (
            row.clash if (row.clash or "").startswith(OTHER_TEXT) else leader if leader in disputed else None
        )
        yield row.showing(shown, variants[record], clash)


class _Contest:
    """Among different records in one place, the latest stands in for the others."""

    def __init__(self, family: Family, latest: dict[str, Variant], layer: Layer | None) -> None:
        self.stand_in: dict[str, str] = {}
        self.disputed: set[str] = set()
        self.moved: dict[str, Item] = {}
        """Those that now hang from, or lead to, a stand-in."""
        self._latest, self._layer = latest, layer
        self._holders: dict[object, str] = {}
        self._items: dict[str, Item] = {}
        if family.kind not in ("item", "tree", "mend"):
            return
        by_recency = sorted(latest, key=lambda record: (latest[record].recency, record), reverse=True)
        bodies = {record: body for record in by_recency if (body := latest[record].body)}
        if family.kind != "item":
            for record, body in bodies.items():
                self._occupy(record, extent(family.kind, body))
        elif len({self._birth(record) for record in bodies}) > 1:
            self._items = {record: decode_item(body) for record, body in bodies.items()}
            self._fold_chains()
            # What others hang from or lead to must have its stand-in first.
            for item in sorted(
                self._items.values(),
                key=lambda item: (bool(item.target), bool(item.parent), _is_placeholder(item)),
            ):
                if item.fragments or item.target:
                    self._place(item)

    def _birth(self, record: str) -> str:
        return min(self._latest[record].lineage.split(), default="")

    def _are_rivals(self, record: str, other: str) -> bool:
        """What one command made, such as an import, was meant to stand side by side."""
        return self._birth(record) != self._birth(other)

    def _is_mention(self, item: Item) -> bool:
        return bool(item.fragments and (parent := self._items.get(item.parent)) and not parent.fragments)

    def _fold_chains(self) -> None:
        """A chain that was begun in two copies is one chain, if one has every mention that the other has.

        The smaller must have the larger's first mention too, or else it may have been split off on purpose.
        """
        members: dict[str, set[Fragments]] = {}
        founders: dict[str, Fragments] = {}
        mentions = filter(self._is_mention, self._items.values())
        for item in sorted(mentions, key=lambda item: (self._birth(item.id), item.fragments)):
            members.setdefault(item.parent, set()).add(item.fragments)
            founders.setdefault(item.parent, item.fragments)
        self._fold_suggested(members)
        for chain, leader in self.stand_in.items():
            members[leader] |= members.pop(chain)
        holders: dict[Fragments, str] = {}
        for chain in sorted(members, key=lambda chain: (-len(members[chain]), chain)):
            other = holders.get(min(members[chain]))
            is_within = other and founders[other] in members[chain] and members[chain] <= members[other]
            if other and is_within and self._can_fold(chain, other):
                self.stand_in[chain] = other
            else:
                holders |= dict.fromkeys(members[chain] - holders.keys(), chain)
        self.stand_in = {chain: self.stand_in.get(leader, leader) for chain, leader in self.stand_in.items()}

    def _can_fold(self, chain: str, into: str) -> bool:
        return self._are_rivals(chain, into) and self._items[chain].label in ("", self._items[into].label)

    def _fold_suggested(self, members: dict[str, set[Fragments]]) -> None:
        """So is a suggested chain that was taken up in both, unless either put a mention elsewhere."""
        groups: dict[Fragments, list[str]] = {}
        for chain in members:
            groups.setdefault(origin(self._items[chain]), []).append(chain)
        claims = Counter(place for places in members.values() for place in places)
        for suggested, chains in groups.items():
            own = Counter(place for chain in chains for place in members[chain])
            if suggested and all(claims[place] == count for place, count in own.items()):
                leader, *others = sorted(chains, key=lambda chain: (not self._items[chain].label, chain))
                self.stand_in |= {chain: leader for chain in others if self._can_fold(chain, leader)}

    def _place(self, item: Item) -> None:
        layer, is_mention = self._layer, self._is_mention(item)
        if item.parent in self.stand_in or item.target in self.stand_in:
            parent, target = (self.stand_in.get(end, end) for end in (item.parent, item.target))
            item = self._items[item.id] = self.moved[item.id] = replace(item, parent=parent, target=target)
        is_one_a_label = not layer or (layer.shape == "opinion" and not item.parent)
        place = (
            *("" if is_mention else item.parent, item.fragments, item.target),
            *((item.label, is_implicit(item)) if is_one_a_label else ()),
        )
        holder = self._holders.setdefault(place, item.id)
        if holder == item.id and origin(item):
            proposal = (proposed_label(item), is_implicit(item)) if is_one_a_label else ()
            holder = self._holders.setdefault((place[0], origin(item), proposal, "suggested"), item.id)
        if holder != item.id and self._are_rivals(holder, item.id):
            leader = self.stand_in[item.id] = self.stand_in.get(holder, holder)
            if _says_otherwise(item, self._items[holder]):
                self.disputed.add(leader)
        elif layer and layer.flat and item.status != "rejected":
            self._occupy(item.id, item.fragments)

    def _occupy(self, record: str, fragments: Fragments) -> None:
        characters = [at for fragment in fragments for at in range(*fragment)]
        for at in characters:
            if (holder := self._holders.get(at)) and self._are_rivals(holder, record):
                self.stand_in[record] = holder
                self.disputed.add(holder)
                return
        self._holders.update(dict.fromkeys(characters, record))
