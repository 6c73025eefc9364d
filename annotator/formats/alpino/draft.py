"""A document that grows as its Alpino trees are read."""

from bisect import bisect_right
from itertools import pairwise
from typing import Any, NamedTuple

from lxml import etree
from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.items import Item, in_reading_order, new_id
from annotator.core.languages import language_code
from annotator.core.schema import get_layer, has_chains
from annotator.core.sentences import ROOT, Sentence, Token, find_cycle
from annotator.core.spans import Span, intersection, union
from annotator.formats.alpino.chains import regrouped
from annotator.formats.alpino.files import original_stem
from annotator.formats.alpino.marks import Mark, Marks, pb_layer
from annotator.formats.alpino.meta import read_meta
from annotator.formats.alpino.records import (
    ITEM,
    KEPT_NAME,
    SENTENCE,
    DocumentRecord,
    ItemRecord,
    SentenceRecord,
    checksum,
    damaged,
    moved,
    moved_tokens,
    records,
    shifted,
)
from annotator.formats.alpino.trees import Source, universal_tokens
from annotator.formats.files import warn
from annotator.formats.markup import line_of
from annotator.syntax.alpino.nodes import Element, as_word, leaves
from annotator.syntax.alpino.tags import tag_of


class _Found(NamedTuple):
    layer: str
    item: Item
    shift: int
    place: str
    line: int | None


class Draft:
    def __init__(self, header: DocumentRecord) -> None:
        self._header = header
        self._meta: dict[str, Any] | None = None
        self._pieces: list[str] = []
        self._length = 0
        self._sentences: list[Sentence] = []
        self._starts: list[int] = []
        self._shifts: list[int] = []
        """How far each sentence has moved since the export, as it does when files are left out."""
        self._found: list[_Found] = []
        self._reviewed: dict[str, list[Span]] = {}
        self._tags: dict[str, str] = {}
        """By id, of chains and mentions."""
        self._is_ours = False

    def add(self, source: Source) -> None:
        data, record = next(iter(records(source, SENTENCE, SentenceRecord)), (source.top, None))
        if (
            self._pieces
            and not self._pieces[-1][-1:].isspace()
            and (not record or record.at + self._shifts[-1] != self._length)
        ):
            self._append("\n")
        text, tokens = _exact_words(source, data, record) if record else _plain_words(source)
        start = self._length
        self._append(text)
        self._starts.append(start)
        self._shifts.append(start - record.at if record else 0)
        self._is_ours |= record is not None
        for layer, spans in record.reviewed.items() if record else ():
            inside = intersection(union(spans), [(0, len(text))])
            self._reviewed.setdefault(layer, []).extend(shifted(inside, start))
        sentence = Sentence(moved_tokens(tokens, start), "imported")
        self._read_items(source, sentence, start if record else None)
        meta = read_meta(source.root)
        self._meta = {
            name: value
            for name, value in (meta if self._meta is None else self._meta).items()
            if meta.get(name) == value
        }
        sentence.original["alpino"] = etree.tostring(source.root, encoding="unicode", with_tail=False)
        if name := record.file if record else self._file_name(source):
            sentence.original[KEPT_NAME] = name
        self._sentences.append(sentence)

    def _append(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)

    def _file_name(self, source: Source) -> str:
        """Without what an earlier export put in front of it."""
        return original_stem(source.file.stem, self._header.id) if self._header.number else source.file.stem

    def _read_items(self, source: Source, sentence: Sentence, start: int | None) -> None:
        """A record says all about an item, but the label on its node has the last word."""
        marks = Marks(source.top, sentence)
        read = list(marks.read())
        unclaimed = {mark.spot: mark for mark in reversed(read)}
        recorded = records(source, ITEM, ItemRecord)
        if recorded and start is None:
            source.warn(
                recorded[0][0], f"without its {SENTENCE}, only the labels on this tree's nodes are read."
            )
            recorded = []
        by_id = {(record.layer, record.item.id): moved(record.item, start or 0) for _, record in recorded}
        ids = {}
        gone: set[tuple[str, str]] = set()
        for data, record in sorted(recorded, key=lambda pair: bool(pair[1].item.parent)):
            layer, item = record.layer, by_id[record.layer, record.item.id]
            spot = marks.spot(layer, item, by_id.get((layer, item.parent))) if record.shown else None
            mark = unclaimed.pop(spot, None) if spot else None
            if (record.shown and not mark) or (layer, item.parent) in gone:
                gone.add((layer, item.id))
                continue
            if has_chains(layer):
                self._tags[item.id] = tag = mark.label if mark else record.tag or item.parent or item.id
                item = replace(item, status="accepted") if mark and tag != record.tag else item
            elif mark:
                ids[mark.spot] = item.id
                item = _relabelled(item, mark.label)
            self._note(source, data, layer, item)
        for spot, mark in reversed(unclaimed.items()):
            parent = ids[spot._replace(words=spot.predicate, predicate=None)] if spot.predicate else ""
            ids[spot] = new_id()
            item = _new_item(mark, sentence, ids[spot], parent)
            if has_chains(spot.layer):
                item = replace(item, label="", parent=mark.label)
            self._note(source, mark.node, spot.layer, item)
        for node in marks.clear(read):
            source.warn(
                node, f'pb="{node.get("pb")}" has no predicate (pb="rel") beside it, so it is no role here.'
            )

    def _note(self, source: Source, element: Element, layer: str, item: Item) -> None:
        self._found.append(_Found(layer, item, self._shifts[-1], source.file.place, line_of(element)))

    def finish(self) -> Document:
        header = self._header
        layers: dict[str, dict[str, _Found]] = {name: {} for name in header.layers}
        for found in self._found:
            if found.item.id in layers.setdefault(found.layer, {}):
                problem = "this item has the id of an earlier one. If the file is a copy, leave it out."
                raise InputError.at(found.place, found.line, problem)
            layers[found.layer][found.item.id] = found
        items = {name: self._whole_items(found, has_chains(name)) for name, found in layers.items()}
        # Somebody else's labels are taken to be complete, as they are in JSON Lines.
        whole = [] if self._is_ours else [(0, self._length)]
        return Document(
            id=header.id,
            text="".join(self._pieces),
            lang=language_code(header.lang) or "",
            name=header.name,
            meta=header.meta or self._meta or {},
            annotator=header.annotator,
            layers=items,
            reviewed={
                name: spans
                for name in {**items, **self._reviewed}
                if (spans := union(self._reviewed.get(name, whole if items.get(name) else [])))
            },
            sentences=self._sentences,
            definitions=header.definitions,
        )

    def _whole_items(self, found: dict[str, _Found], is_chained: bool) -> list[Item]:
        """Without those that reach into a file that was left out."""
        kept: dict[str, Item] = {}
        for item in in_reading_order(each.item for each in found.values()):
            shift = found[item.id].shift
            hangs = not item.parent or item.parent in kept or (is_chained and item.fragments)
            if hangs and all(self._holds(span, shift) for span in item.fragments):
                kept[item.id] = item
        if is_chained:
            kept = {id: item for id, item in kept.items() if not is_link(item) or item.target in kept}
        for each in (each for each in found.values() if each.item.id not in kept):
            needed = "mention" if is_link(each.item) else "sentence"
            problem = f"an item ({each.layer}, {each.item.label!r}) needs a missing {needed}: left out."
            warn(InputError.at(each.place, each.line, problem))
        items = list(kept.values())
        return in_reading_order(regrouped(items, self._tags)) if is_chained else items

    def _holds(self, span: Span, shift: int) -> bool:
        start, end = span
        edges = (start, max(start, end - 1))
        return 0 <= start <= end <= self._length and all(
            self._shifts[bisect_right(self._starts, edge) - 1] == shift for edge in edges
        )


def _relabelled(item: Item, label: str) -> Item:
    """To change a label in another tool is to decide on it."""
    if label == item.label or label == get_layer(pb_layer()).canonical(item.label):
        return item
    suggestion = item.suggestion
    if suggestion and item.status == "suggested":
        suggestion = replace(suggestion, label=item.label, fragments=item.fragments)
    return replace(item, label=label, status="accepted", suggestion=suggestion)


def _new_item(mark: Mark, sentence: Sentence, id: str, parent: str) -> Item:
    tokens, words = sentence.tokens, sorted(mark.words)
    values = {}
    if mark.spot.layer == pb_layer() and not parent:
        lemma = tokens[min(mark.spot.words)].lemma.replace("_", "")
        values = {"lemma": lemma} if lemma and len(mark.spot.words) == 1 else {}
    else:  # Punctuation hangs from the top, but does not part a phrase.
        for before, after in pairwise(sorted(mark.words)):
            if all(token.rel == "punct" for token in tokens[before + 1 : after]):
                words += range(before + 1, after)
    return Item(id=id, fragments=sentence.fragments(words), label=mark.label, parent=parent, values=values)


def _plain_words(source: Source) -> tuple[str, list[Token]]:
    tokens, position = universal_tokens(source), 0
    for token in tokens:
        token.start, token.end = position, position + len(token.form)
        position = token.end + 1
    return " ".join(token.form for token in tokens), tokens


def _exact_words(source: Source, data: Element, record: SentenceRecord) -> tuple[str, list[Token]]:
    """The tokens as they were exported, or those of the tree if somebody has edited it since."""
    stored, words = record.tokens, leaves(source.top)
    if not all(
        0 <= token.start <= token.end <= len(record.text) and ROOT <= token.head < len(stored)
        for token in stored
    ):
        raise damaged(source, data, "a token lies outside the sentence")
    if find_cycle(stored) is not None:
        raise damaged(source, data, "its dependencies form a cycle")
    if len(stored) == len(words) and record.tree == checksum(source.top):
        return record.text, stored
    tokens, position = universal_tokens(source), 0
    if [as_word(token.form) for token in stored] == [as_word(token.form) for token in tokens]:
        for old, token, leaf in zip(stored, tokens, words, strict=True):
            token.start, token.end, token.form = old.start, old.end, old.form
            if tag_of(old)["postag"] == leaf.get(
                "postag"
            ):  # English tags cannot be told from their CGN shape.
                token.xpos, token.feats = old.xpos, old.feats
        return record.text, tokens
    for token in tokens:
        token.start = record.text.find(token.form, position)
        if token.start < 0:
            cure = f"Undo the edit, or delete the {SENTENCE} to read the words and labels as they stand."
            raise source.error(data, f"the word {token.form!r} is not in the text that was exported. {cure}")
        position = token.end = token.start + len(token.form)
    return record.text, tokens
