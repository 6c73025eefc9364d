"""CorefUD: what `Entity=`, `Bridge=` and `SplitAnte=` in MISC say about a document."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from annotator.core.items import Item, new_id
from annotator.formats.columns.blocks import split_comment
from annotator.formats.columns.chain_brackets import Bracket, Fault, as_mentions, read_brackets
from annotator.formats.columns.spacing import attribute
from annotator.formats.columns.universal import ID, MISC, Table
from annotator.formats.mentions import ATTRIBUTES, SPLIT, Runs, Words

DECLARATION = "global.Entity"
KEPT_FIELDS = "conllu.entity"
"""In a first sentence: the fields, if an earlier document of the file declared them."""
USUAL_FIELDS = ("eid", "etype", "head", "other")
KEYS = ("eid", "GRP")
POSITIONS = ("head", "minspan")
"""Fields that count a mention's words, and so hold only while its words stay the same."""
OF_CHAINS = ("etype", "entity", "identity")
LINKS = {"Bridge": "bridge", "SplitAnte": SPLIT}
_RELATION = re.compile(r"([^<]+)<([^<:]+)(?::(.*))?")


class Relation(NamedTuple):
    """One entry of `Bridge=` or `SplitAnte=`, which leads from a mention to a whole chain."""

    node: int
    """Where the mention starts."""
    name: str
    antecedent: str
    anaphor: str
    kind: str


def declared_fields(comments: Iterable[str]) -> tuple[str, ...]:
    entries = (split_comment(comment) for comment in comments if "lobal" in comment.lower())
    return next((tuple(value.split("-")) for key, value in entries if key.lower() == DECLARATION.lower()), ())


def nodes(tables: Iterable[Table]) -> list[list[str]]:
    """The rows that may hold brackets: words and empty nodes."""
    return [row for table in tables for row in table.rows if "-" not in row[ID]]


def entity_cells(rows: Iterable[Sequence[str]]) -> list[str]:
    return [attribute(row[MISC], "Entity") or "" for row in rows]


def names_chains(cells: Iterable[str], declared: Sequence[str]) -> bool:
    """Some treebanks use `Entity=` for named entities, as in `B-PER` or `(place)`."""
    if declared:
        return any(key in declared for key in KEYS)
    return all(re.match(r"\(?[^()-]*\d", cell) and re.search("[()]", cell) for cell in cells if cell)


def key_field(fields: Sequence[str]) -> int:
    return next(at for at, name in enumerate(fields) if name in KEYS)


class Entities:
    """Mentions have their chain's key as parent."""

    def __init__(
        self, rows: Sequence[Sequence[str]], fields: Sequence[str], words: Words, fault: Fault, warn: Fault
    ) -> None:
        self.fields = fields
        self._words_before = [0, *accumulate(row[ID].isdecimal() for row in rows)]
        self.brackets = read_brackets(entity_cells(rows), "Entity=", fault, key_field(fields), len(fields))
        self.mentions = as_mentions(self.brackets, words, warn, self.in_words)
        self.shared: dict[str, dict[str, str]] = {}
        """By key, the attributes of each chain."""
        for place, (bracket, item) in self.mentions.items():
            shared = self.shared.setdefault(bracket.key, {})
            own = {
                name: value
                for name, value in zip(fields, bracket.fields, strict=False)
                if value and name not in KEYS + POSITIONS
                if name not in OF_CHAINS or shared.setdefault(name, value) != value
            }
            self.mentions[place] = bracket, replace(item, values={ATTRIBUTES: own} if own else {})
        self.links: dict[Relation, Item | None] = dict(self._links(rows, warn))
        """None where an end is a zero mention."""

    def in_words(self, runs: Runs) -> Runs:
        """Nothing for a zero mention, which has only empty nodes."""
        counted = ((self._words_before[first], self._words_before[end]) for first, end in runs)
        return tuple((first, end) for first, end in counted if first < end)

    def attributes(self, place: Runs) -> dict[str, str]:
        """A mention's, with those of its chain."""
        bracket, item = self.mentions[place]
        return {**self.shared[bracket.key], **item.values.get(ATTRIBUTES, {})}

    def _links(self, rows: Sequence[Sequence[str]], warn: Fault) -> Iterator[tuple[Relation, Item | None]]:
        items = dict(self.mentions.values())
        chains: dict[str, list[Bracket]] = {}
        overt: dict[str, list[Bracket]] = {}
        for bracket in self.brackets:
            chains.setdefault(bracket.key, []).append(bracket)
            if bracket in items:
                overt.setdefault(bracket.key, []).append(bracket)
        for at, name, entry in _entries(rows):
            match = _RELATION.fullmatch(entry)
            if not match or match[1] not in chains or match[2] not in chains:
                warn(
                    at, f"{name}={entry} is left out: it must name two chains of this document, as in e1<e2."
                )
                continue
            anaphor = _latest(chains[match[2]], at)
            relation = Relation(anaphor.runs[0][0], name, match[1], match[2], match[3] or "")
            link = None
            if anaphor in items and match[1] in overt:
                target = items[_latest(overt[match[1]], at)].id
                values = {"relation": match[3]} if match[3] else {}
                link = Item(
                    id=new_id(), label=LINKS[name], parent=items[anaphor].id, target=target, values=values
                )
            yield relation, link


def _entries(rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, str, str]]:
    for at, row in enumerate(rows):
        for name in LINKS:
            if value := attribute(row[MISC], name):
                yield from ((at, name, entry) for entry in value.split(","))


def _latest(brackets: Sequence[Bracket], node: int) -> Bracket:
    """The last to have opened at this node, or else the first."""
    return brackets[max(0, bisect_right(brackets, node, key=lambda bracket: bracket.runs[0][0]) - 1)]
