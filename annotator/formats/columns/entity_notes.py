"""What CorefUD's attributes leave unsaid of a layer, as the records that `entity_reader` expects."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.items import Item
from annotator.formats.columns.entities import KEYS, POSITIONS, Entities
from annotator.formats.mentions import ATTRIBUTES, Words, in_order


def attributes(item: Item) -> dict[str, str]:
    """Those of an item's values that can be fields of a bracket."""
    given = item.values.get(ATTRIBUTES)
    return {
        name: value
        for name, value in (given.items() if isinstance(given, dict) else ())
        if isinstance(value, str) and re.fullmatch(r"[^\s-]+", name) and name not in KEYS + POSITIONS
    }


def unsaid(items: Sequence[Item], names: Mapping[str, str], said: Entities, words: Words) -> list[list[Item]]:
    """By sentence. `names` has the key of each chain."""
    mentions = in_order(items)
    native: dict[str, Item] = {}
    records: dict[str, Item] = {}
    taken = set()
    for item in sorted(
        mentions, key=lambda item: words.fragments(words.runs(item.fragments)) != item.fragments
    ):
        place, key = words.runs(item.fragments), names[item.parent]
        if place in said.mentions and said.mentions[place][0].key == key and place not in taken:
            taken.add(place)
            native[item.id] = said.mentions[place][1]
            records[item.id] = replace(_without(item, said.attributes(place)), parent="")
        else:
            records[item.id] = replace(item, parent=key)
    links = _unsaid_links(items, native, said, records)
    ends = {end for link in links for end in (link.parent, link.target)}
    ids = {item.id: f"m{number}" for number, item in enumerate(mentions, 1)}
    accepted = {item.parent for item in mentions if item.status == "accepted"}
    chains = {item.id: item for item in items if not item.parent}
    starts = [sentence.start for sentence in words.sentences]
    found: list[list[Item]] = [[] for _ in starts]
    homes = {item.id: found[max(0, bisect_right(starts, item.start) - 1)] for item in mentions}
    for item in mentions:
        if chain := chains.pop(item.parent, None):
            chain = _without(chain, said.shared.get(names[chain.id], {}))
            if not _is_like(chain, Item(id="", status="accepted" if chain.id in accepted else "suggested")):
                homes[item.id].append(replace(chain, id=names[chain.id]))
        plain = Item(id="", fragments=native[item.id].fragments) if item.id in native else None
        if item.id in ends or not plain or not _is_like(records[item.id], plain):
            homes[item.id].append(replace(records[item.id], id=ids[item.id]))
    links.sort(key=lambda link: (ids[link.parent], ids[link.target], link.label))
    for number, link in enumerate(links, 1):
        homes[link.parent].append(
            replace(link, id=f"l{number}", parent=ids[link.parent], target=ids[link.target])
        )
    return found


def _unsaid_links(
    items: Sequence[Item], native: Mapping[str, Item], said: Entities, mentions: Mapping[str, Item]
) -> list[Item]:
    """A comment on a link replaces what MISC says of all links of its kind from that word, so all get one."""
    read = {(link.parent, link.target, link.label): link for link in said.links.values() if link}
    groups: dict[object, list[Item]] = {}
    doubted = set()
    for link in (
        item for item in items if is_link(item) and item.parent in mentions and item.target in mentions
    ):
        anaphor, antecedent = native.get(link.parent), native.get(link.target)
        group = (mentions[link.parent].start, link.label)
        groups.setdefault(group, []).append(link)
        twin = anaphor and antecedent and read.get((anaphor.id, antecedent.id, link.label))
        if not twin or not _is_like(replace(link, parent=twin.parent, target=twin.target), twin):
            doubted.add(group)
    return [link for group in doubted for link in groups[group]]


def _without(item: Item, said: Mapping[str, str]) -> Item:
    """Without its attributes, if the brackets have them all."""
    given = item.values.get(ATTRIBUTES)
    if not isinstance(given, dict) or any(said.get(name) != value for name, value in given.items()):
        return item
    return replace(item, values={name: value for name, value in item.values.items() if name != ATTRIBUTES})


def _is_like(item: Item, read: Item) -> bool:
    """Ids and dates aside."""
    return replace(item, id=read.id, decided="") == read
