"""Chains out as CorefUD. What its attributes cannot say is returned for our comments."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from annotator.core.chains import is_link
from annotator.core.documents import Document
from annotator.core.items import Item
from annotator.formats.columns.blocks import split_comment
from annotator.formats.columns.chain_brackets import DOUBLES, Bracket, writable, write_brackets
from annotator.formats.columns.comments import is_newdoc
from annotator.formats.columns.entities import (
    DECLARATION,
    KEPT_FIELDS,
    KEYS,
    LINKS,
    POSITIONS,
    USUAL_FIELDS,
    Entities,
    Relation,
    declared_fields,
    entity_cells,
    key_field,
    names_chains,
    nodes,
)
from annotator.formats.columns.entity_notes import attributes, unsaid
from annotator.formats.columns.spacing import with_attributes
from annotator.formats.columns.universal import ID, MISC, Table
from annotator.formats.mentions import COREFERENCE, Runs, Words, in_order, name_chains

_NAMES = {label: name for name, label in LINKS.items()}


class Written(NamedTuple):
    records: list[list[Item]]
    """By sentence."""
    implies_review: bool
    """Whether a sentence without our comment on it will read as reviewed."""


class ChainWriter:
    """Fills in MISC for the documents of one file."""

    def __init__(self, losses: set[str]) -> None:
        self._losses = losses
        self._in_force: tuple[str, ...] = ()
        self._numbers = count(1)

    def write(self, document: Document, tables: Sequence[Table], intact: Sequence[bool]) -> Written:
        """`intact` tells the sentences that have the words with which they were imported."""
        number, items = next(self._numbers), document.layers.get(COREFERENCE, [])
        own = declared_fields(comment for table in tables for comment in table.comments)
        inherited = document.sentences[0].original.get(KEPT_FIELDS)
        declared = own or (tuple(inherited.split("-")) if inherited else ())
        rows = nodes(tables)
        cells = entity_cells(rows)
        is_readable = names_chains(cells, declared)
        if not items and not (is_readable and (own or any(cells))):
            self._in_force = own or self._in_force
            return Written([[] for _ in tables], False)
        if not is_readable:
            self._losses.add(
                "The imported values of Entity=, which named no chains, made way for the chains."
            )
            _fill(rows, {})
            declared = ()
        revision = _Revision(items, rows, declared or USUAL_FIELDS, Words(document.sentences), intact, number)
        is_revised = revision.is_needed()
        now = revision.apply(self._losses) if is_revised else revision.old
        holds = own == revision.fields if is_revised or own else intact[0] and declared == self._in_force
        if now.brackets and not holds:
            own = _declare(tables, revision.fields)
        elif own and not now.brackets and not document.reviewed.get(COREFERENCE):
            own = _declare(tables, ())
        self._in_force = own or self._in_force
        return Written(unsaid(items, revision.names, now, revision.words), bool(own or now.brackets))


class _Revision:
    """The brackets that a document's rows have, and those that its items call for."""

    def __init__(
        self,
        items: Sequence[Item],
        rows: list[list[str]],
        fields: tuple[str, ...],
        words: Words,
        intact: Sequence[bool],
        number: int,
    ) -> None:
        self.words, self._rows, self._intact = words, rows, intact
        self._items = {item.id: item for item in items}
        self._nodes = [at for at, row in enumerate(rows) if row[ID].isdecimal()]
        self._faults: list[int] = []
        self.old = old = Entities(rows, fields, words, lambda at, _: self._faults.append(at), lambda *_: None)
        named = (name for item in items for name in attributes(item))
        self.fields = tuple(dict.fromkeys([*fields, *named])) if len(set(fields)) == len(fields) else fields
        mentions = in_order(items)
        places = [words.runs(item.fragments) for item in mentions]
        taken = {bracket.key for bracket in old.brackets}
        # An eid must be the only one in its file; a GRP counts within its document.
        fresh = (f"d{number}.e{each}" if "eid" in fields else str(each) for each in count(1))
        placed: dict[Runs, Item] = {}
        for item, place in zip(mentions, places, strict=True):
            if place and (place not in placed or words.fragments(place) == item.fragments):
                placed[place] = item
        keys = _earlier_keys(placed, old)
        self.names, self._heirs = name_chains(
            mentions, [keys.get(item.id) for item in mentions], (name for name in fresh if name not in taken)
        )
        self._imported = {bracket for bracket, _ in old.mentions.values()}
        wanted = {
            item.id: self._bracket(item, place)
            for place, item in placed.items()
            if place in old.mentions or words.homes[place[0][0]][0] == words.homes[place[-1][1] - 1][0]
        }
        self._brackets = set(writable(list(wanted.values()), self._imported))
        self._relations = set(
            self._links({id: each for id, each in wanted.items() if each in self._brackets})
        )

    def _bracket(self, item: Item, place: Runs) -> Bracket:
        key, old = self.names[item.parent], self.old
        values = attributes(self._items.get(item.parent, item)) | attributes(item)
        if place in old.mentions and self._intact[self.words.homes[place[0][0]][0]]:
            earlier = old.mentions[place][0]
            if earlier.key == key and values == old.attributes(place) and self.fields == old.fields:
                return earlier
            runs = earlier.runs
            # A chain that was split off has no type of its own yet.
            stated = zip(old.fields, earlier.fields, strict=False)
            values = {name: value for name, value in stated if name in (*POSITIONS, "etype")} | values
        else:
            runs = tuple((self._nodes[first], self._nodes[end - 1] + 1) for first, end in place)
            head = self._nodes[self.words.head(place)]
            values |= dict.fromkeys(
                POSITIONS, str(sum(len(range(first, min(end, head + 1))) for first, end in runs))
            )
        fields = [key if name in KEYS else _escaped(values.get(name, "")) for name in self.fields]
        return Bracket(key, runs, tuple("-".join(fields).rstrip("-").split("-")))

    def _links(self, brackets: Mapping[str, Bracket]) -> Iterator[Relation]:
        keys = {bracket.key for bracket in brackets.values()}
        for link in filter(is_link, self._items.values()):
            if link.label in _NAMES and link.parent in brackets and link.target in self._items:
                anaphor, antecedent = brackets[link.parent], self.names[self._items[link.target].parent]
                relation = Relation(anaphor.runs[0][0], _NAMES[link.label], antecedent, anaphor.key, "")
                kind = str(link.values.get("relation", ""))
                relation = relation._replace(kind=kind if re.fullmatch(r"[^,<|\s]*", kind) else "")
                if antecedent in keys and (antecedent != anaphor.key or relation in self.old.links):
                    yield relation

    def is_needed(self) -> bool:
        linked = {relation for relation, link in self.old.links.items() if link}
        return bool(self._faults) or self._brackets != self._imported or self._relations != linked

    def apply(self, losses: set[str]) -> Entities:
        """Zero mentions stay, and follow most of their chain's other mentions."""
        old, heirs = self.old, self._heirs
        zeros = [
            each._replace(key=heirs.get(each.key, each.key))
            for each in old.brackets
            if not old.in_words(each.runs)
        ]
        if len(zeros) + len(old.mentions) < len(old.brackets):
            losses.add(DOUBLES)
        brackets = [*sorted(self._brackets), *zeros]
        starts = {(bracket.runs[0][0], bracket.key) for bracket in brackets}
        keys = {bracket.key for bracket in brackets}
        relations = set(self._relations)
        for relation in (relation for relation, link in old.links.items() if not link):
            antecedent, anaphor = (heirs.get(key, key) for key in (relation.antecedent, relation.anaphor))
            if antecedent in keys and antecedent != anaphor and (relation.node, anaphor) in starts:
                relations.add(relation._replace(antecedent=antecedent, anaphor=anaphor))
            else:
                losses.add("Links of zero mentions were left out where their other end had gone.")
        values = {
            at: {"Entity": cell} for at, cell in write_brackets(brackets, "", key_field(self.fields)).items()
        }
        for at, name, antecedent, anaphor, kind in sorted(relations):
            entry = f"{antecedent}<{anaphor}" + f":{kind}" * bool(kind)
            values[at][name] = f"{values[at][name]},{entry}" if name in values[at] else entry
        _fill(self._rows, values)
        return Entities(self._rows, self.fields, self.words, lambda *_: None, lambda *_: None)


def _earlier_keys(placed: Mapping[Runs, Item], old: Entities) -> dict[str, str | None]:
    """By mention, the key of the bracket in its place, or else of one that it has kept an edge of."""
    left = {place: bracket.key for place, (bracket, _) in old.mentions.items() if place not in placed}
    starts, ends = {at[0][0]: key for at, key in left.items()}, {at[-1][1]: key for at, key in left.items()}
    return {
        item.id: old.mentions[at][0].key if at in old.mentions else ends.get(at[-1][1], starts.get(at[0][0]))
        for at, item in placed.items()
    }


def _fill(rows: Sequence[list[str]], values: Mapping[int, Mapping[str, str]]) -> None:
    for at, row in enumerate(rows):
        wanted = values.get(at, {})
        row[MISC] = with_attributes(row[MISC], {name: wanted.get(name) for name in (*LINKS, "Entity")})


def _escaped(value: str) -> str:
    return re.sub(r"[-()|\s]", lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), value)


def _declare(tables: Sequence[Table], fields: tuple[str, ...]) -> tuple[str, ...]:
    """Without fields, the declaration is taken out."""
    for table in tables:
        table.comments = [line for line in table.comments if not declared_fields([line])]
    comments = tables[0].comments
    place = next((at + 1 for at, line in enumerate(comments) if is_newdoc(split_comment(line)[0])), 0)
    comments[place:place] = [f"# {DECLARATION} = {'-'.join(fields)}"] * bool(fields)
    return fields
