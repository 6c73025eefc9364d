"""A CoNLL-U document's chains, from its brackets and our comments on them.

A comment on a chain has the chain's key as its id. One on a mention has that key as its parent only if
the mention has no brackets; otherwise the brackets say whether it is still there, and in which chain.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.items import Item, new_id
from annotator.formats.columns.blocks import Block
from annotator.formats.columns.chain_brackets import Places
from annotator.formats.columns.comments import Notes
from annotator.formats.columns.drafts import Draft
from annotator.formats.columns.entities import (
    KEPT_FIELDS,
    LINKS,
    USUAL_FIELDS,
    Entities,
    declared_fields,
    entity_cells,
    names_chains,
    nodes,
)
from annotator.formats.columns.universal import ID, Table
from annotator.formats.mentions import ATTRIBUTES, COREFERENCE, Words, with_chains


class ChainReader:
    """Gathers a file's sentences a document at a time."""

    def __init__(self) -> None:
        self._fields: tuple[str, ...] = ()
        self._sentences: list[tuple[Block, Table, bool]] = []
        self._records: list[tuple[Block, Item]] = []

    def add(self, block: Block, table: Table, notes: Notes) -> None:
        """Takes the coreference layer out of `notes`."""
        self._sentences.append((block, table, notes.reviewed is None))
        self._records += [(block, item) for item in notes.layers.pop(COREFERENCE, ())]

    def finish(self, draft: Draft) -> None:
        sentences, records, document = self._sentences, self._records, draft.document
        self._sentences, self._records = [], []
        own = declared_fields(comment for block, _, _ in sentences for comment in block.comments)
        self._fields = own or self._fields
        rows = nodes(table for _, table, _ in sentences)
        cells = entity_cells(rows)
        if not (own or records or any(cells)):
            return
        if self._fields and not own:
            document.sentences[0].original[KEPT_FIELDS] = "-".join(self._fields)
        places = Places(
            (block, at)
            for block, table, _ in sentences
            for at, row in enumerate(table.rows)
            if "-" not in row[ID]
        )
        if not names_chains(cells, self._fields):
            cure = "If it does, declare its fields, as in `# global.Entity = eid-etype`."
            first = next((at for at, cell in enumerate(cells) if cell), 0)
            places.warn(first, f"Entity= is not read, since it seems to name no chains. {cure}")
            return
        for block, table, _ in sentences:
            for at, cell in enumerate(entity_cells(table.rows)):
                if cell and "-" in table.rows[at][ID]:
                    raise block.error(at, "Entity= stands on a range. Move it to the range's words.")
        for block, item in records:
            if any(start < 0 or end > draft.length for start, end in item.fragments):
                raise block.error(
                    0, "a mention of this sentence lies outside the text. Mend or delete its comment."
                )
        words = Words(document.sentences)
        entities = Entities(rows, self._fields or USUAL_FIELDS, words, places.refuse, places.warn)
        document.layers[COREFERENCE] = _items(entities, records, words)
        for index, (_, _, is_silent) in enumerate(sentences):
            if is_silent and (own or entities.brackets):
                draft.cover(COREFERENCE, index)


def _items(entities: Entities, records: list[tuple[Block, Item]], words: Words) -> list[Item]:
    bracketed = {place: item for place, (_, item) in entities.mentions.items()}
    mentions = {item.id: item for item in bracketed.values()}
    ids: dict[str, str] = {}
    for block, record in records:
        native = bracketed.get(words.runs(record.fragments))
        if record.fragments and record.parent and not (native and native.fragments == record.fragments):
            ids[record.id] = new_id()
            mentions[ids[record.id]] = replace(record, id=ids[record.id])
        elif record.fragments and native:
            ids[record.id] = native.id
            values = native.values | record.values
            mentions[native.id] = replace(record, id=native.id, parent=native.parent, values=values)
        elif record.fragments:
            block.warn(0, "a comment speaks of a mention that Entity= no longer has; Entity= counts.")
    known = {record.id: record for _, record in records if not record.fragments and not record.parent}
    items = with_chains(
        list(mentions.values()), {key: replace(item, id=new_id()) for key, item in known.items()}
    )
    for at, key in enumerate(dict.fromkeys(item.parent for item in mentions.values())):
        if shared := entities.shared.get(key):
            items[at] = replace(items[at], values={ATTRIBUTES: shared} | items[at].values)
    links = {_gist(link, mentions): [link] for link in entities.links.values() if link}
    noted: dict[object, list[Item]] = {}
    for block, record in (pair for pair in records if is_link(pair[1])):
        if record.parent in ids and record.target in ids:
            link = replace(record, id=new_id(), parent=ids[record.parent], target=ids[record.target])
            noted.setdefault(_gist(link, mentions), []).append(link)
        else:
            block.warn(0, f"a link ({record.label}) is left out, since one of its mentions is missing.")
    return items + [link for group in (links | noted).values() for link in group]


def _gist(link: Item, mentions: Mapping[str, Item]) -> object:
    """What MISC says of a link."""
    if link.label not in LINKS.values():
        return link.id
    anaphor = mentions[link.parent]
    return (
        link.label,
        anaphor.start,
        anaphor.parent,
        mentions[link.target].parent,
        str(link.values.get("relation")),
    )
