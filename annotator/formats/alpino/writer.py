"""Documents out as Alpino XML, a sentence a file."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree
from msgspec.structs import replace

from annotator.core.chains import is_link, is_mention
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, in_reading_order, with_status
from annotator.core.schema import has_chains
from annotator.core.sentences import Sentence, Tree
from annotator.core.spans import Span, intersection, union
from annotator.core.wording import counted
from annotator.formats.alpino.chains import HEAD, chain_tags, describe
from annotator.formats.alpino.files import SIGNATURE, earlier_export
from annotator.formats.alpino.marks import Marks, add_data
from annotator.formats.alpino.meta import Types, read_meta, settle_types, write_meta
from annotator.formats.alpino.records import (
    DOCUMENT,
    ITEM,
    KEPT_NAME,
    SENTENCE,
    DocumentRecord,
    ItemRecord,
    SentenceRecord,
    checksum,
    encode,
    moved,
    moved_tokens,
    shifted,
)
from annotator.formats.bundles import safe_name, write_files
from annotator.formats.columns.drafts import territories
from annotator.syntax.alpino import imported_tree, phrase_tree, retained_tree
from annotator.syntax.alpino.nodes import Element, as_text, leaves

VERSION = "1.11"
"""The first with `data`. From 1.16, PaQu expects attributes that we do not compute."""
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_SENT_ID = re.compile(r"^# *sent_id *= *(.*\S)", re.MULTILINE)


def write(documents: Iterable[Document], path: Path) -> list[str]:
    return _write(list(documents), path, is_sonar=False)


def write_sonar(documents: Iterable[Document], path: Path) -> list[str]:
    """With rolesets in the attribute `pbframe`, which the DTD does not declare."""
    return _write(list(documents), path, is_sonar=True)


def _write(documents: list[Document], path: Path, *, is_sonar: bool) -> list[str]:
    filled = [document for document in documents if document.sentences]
    if not filled:
        raise AnnotatorError(f"There are no sentences to write to {path}. Choose documents that hold text.")
    sentences = (sentence for document in filled for sentence in document.sentences)
    described = (imported_tree(each) for each in sentences if "<meta" in each.original.get("alpino", ""))
    types = settle_types(
        (document.meta for document in filled), (root for root in described if root is not None)
    )
    width = max(4, len(str(len(filled))))
    files = (
        file
        for number, document in enumerate(filled, 1)
        for file in _files(document, number, f"{number:0{width}}-{safe_name(document.id)}", types, is_sonar)
    )
    write_files(files, path, earlier_export)
    empty = len(documents) - len(filled)
    rebuilt = sum(
        each.source == "corrected"
        and "alpino" in each.original
        and retained_tree(each, document.lang) is None
        for document in filled
        for each in document.sentences
    )
    notes = [f"Left out: {counted(empty, 'document')} without any words."] if empty else []
    remark = f"Rebuilt from corrected heads or relations: {counted(rebuilt, 'imported tree')}."
    return [*notes, remark] if rebuilt else notes


def _files(
    document: Document, number: int, prefix: str, types: Types, is_sonar: bool
) -> Iterator[tuple[str, bytes]]:
    about = _header(document, number, types)
    header, opening = encode(about), encode(replace(about, definitions=document.used_definitions()))
    is_untouched = _is_untouched(document)
    shares = territories(document)
    layers = {
        name: {item.id: item for item in with_status(in_reading_order(items), "accepted", "suggested")}
        for name, items in document.layers.items()
    }
    tags = {name: chain_tags(items.values()) for name, items in layers.items() if has_chains(name)}
    dealt = _deal_items(layers, shares)
    reviewed = _deal_reviewed(document, shares)
    width = max(4, len(str(len(shares))))
    for place, (sentence, (start, end)) in enumerate(zip(document.sentences, shares, strict=True)):
        stem, earlier = f"{prefix}-{place + 1:0{width}}", sentence.original.get(KEPT_NAME, "")
        root = sentence_tree(sentence, document.lang, stem)
        write_meta(root, document.meta, types)
        if not is_untouched:
            top = next(root.iterchildren("node"))
            tokens = moved_tokens(sentence.tokens, -start)
            record = SentenceRecord(
                start, document.text[start:end], tokens, checksum(top), reviewed[place], earlier
            )
            add_data(top, DOCUMENT, header if place else opening)
            add_data(top, SENTENCE, encode(record))
            marks = Marks(top, sentence)
            _annotate(marks, [pair for pair in dealt[place] if pair[0] not in tags], start, is_sonar)
            for name, known in tags.items():
                own = [item for layer, item in dealt[place] if layer == name]
                _annotate_chains(marks, name, own, layers[name], known, start)
        etree.indent(root)
        comment = f"<!-- {SIGNATURE} {header + ' ' if is_untouched else ''}-->"
        xml = f"{_DECLARATION}\n{etree.tostring(root, encoding='unicode')}\n{comment}\n"
        yield f"{stem}-{safe_name(earlier)}.xml" if earlier else f"{stem}.xml", xml.encode()


def _header(document: Document, number: int, types: Types) -> DocumentRecord:
    write_meta(trial := etree.Element("alpino_ds"), document.meta, types)
    # As text, since 1, 1.0 and True are equal.
    meta = None if repr(read_meta(trial)) == repr(document.meta) else document.meta
    layers = list(document.layers)
    return DocumentRecord(document.id, number, document.lang, document.name, document.annotator, layers, meta)


def _is_untouched(document: Document) -> bool:
    """Whether these are imported trees with nothing of ours in them, which need no `data`."""
    lines = (" ".join(token.form for token in sentence.tokens) for sentence in document.sentences)
    return (
        all(
            KEPT_NAME in sentence.original and sentence.source != "corrected"
            for sentence in document.sentences
        )
        and not any([*document.layers.values(), *document.reviewed.values()])
        and document.lang == "nl"
        and document.text == "\n".join(lines)
    )


def sentence_tree(sentence: Sentence, lang: str, stem: str) -> Element:
    """The `alpino_ds` without annotations; `stem` is its id if it came with none."""
    if (retained := retained_tree(sentence, lang)) is not None:
        return retained
    imported = imported_tree(sentence)
    root = etree.Element("alpino_ds", version=VERSION)
    root.append(top := phrase_tree(sentence, lang))
    text = etree.SubElement(root, "sentence")
    text.text = " ".join(leaf.get("word", "") for leaf in leaves(top))
    given = _SENT_ID.search(sentence.original.get("conllu", ""))
    text.set("sentid", as_text(given[1]) if given else stem)
    if imported is not None:
        root[:0] = imported.findall("metadata")
        root.extend(imported.findall("comments"))
        text.attrib.update(next(imported.iterchildren("sentence")).attrib)
    return root


def _deal_items(layers: dict[str, dict[str, Item]], shares: list[Span]) -> list[list[tuple[str, Item]]]:
    """By sentence. A part goes with a parent that has a place, and a chain with its first mention."""
    starts = [start for start, _ in shares]
    dealt: list[list[tuple[str, Item]]] = [[] for _ in shares]
    for layer, given in layers.items():
        items = list(given.values())
        first: dict[str, int] = {}
        for item in reversed(items):
            first[item.parent] = item.start if item.fragments else first.get(item.id, 0)
        anchors: dict[str, int] = {}
        for item in items:
            if item.fragments:
                anchors[item.id] = anchors.get(item.parent, item.start)
            start = anchors.get(item.parent if is_link(item) else item.id, first.get(item.id, 0))
            dealt[bisect_right(starts, start) - 1].append((layer, item))
    return dealt


def _deal_reviewed(document: Document, shares: list[Span]) -> list[dict[str, list[Span]]]:
    dealt: list[dict[str, list[Span]]] = [{} for _ in shares]
    starts = [start for start, _ in shares]
    for layer, spans in document.reviewed.items():
        for span in intersection(union(spans), shares):
            place = bisect_right(starts, span[0]) - 1
            dealt[place].setdefault(layer, []).extend(shifted([span], -starts[place]))
    return dealt


def _annotate(marks: Marks, items: list[tuple[str, Item]], start: int, is_sonar: bool) -> None:
    by_id = {(layer, item.id): item for layer, item in items}
    shown: set[tuple[str, str]] = set()
    for layer, item in sorted(items, key=lambda pair: bool(pair[1].parent)):
        spot = marks.spot(layer, item, by_id.get((layer, item.parent)))
        may_show = spot is not None and (not item.parent or (layer, item.parent) in shown)
        if spot and may_show and marks.show(spot, item.label, is_sonar=is_sonar):
            shown.add((layer, item.id))
    for layer, item in items:
        # On the word, so that a query can ask for a predicate together with the roles that pb cannot hold.
        words = marks.sentence.indices(by_id.get((layer, item.parent), item).fragments)
        verb = marks.spot(layer, by_id[layer, item.parent], None) if (layer, item.parent) in shown else None
        holder = marks.leaves[min(verb.words if verb else words)] if words else marks.top
        add_data(holder, ITEM, encode(ItemRecord(layer, moved(item, -start), (layer, item.id) in shown)))


def _annotate_chains(
    marks: Marks, layer: str, items: list[Item], by_id: dict[str, Item], tags: dict[str, str], start: int
) -> None:
    """`items` are those of one sentence; `by_id` and `tags` are the whole document's."""
    tree = Tree(marks.sentence.tokens)
    holders: dict[str, Element] = {}
    shown = set()
    for item in filter(is_mention, items):
        if words := marks.sentence.indices(item.fragments):
            holders[item.id] = node = marks.leaves[tree.head_of(words)]
            add_data(node, HEAD + layer, tags[item.id])
            if (spot := marks.spot(layer, item, None)) and marks.show(spot, tags[item.id], is_sonar=False):
                shown.add(item.id)
                node = marks.node(spot)
            describe(
                node, by_id[item.parent], [item, *(each for each in items if each.parent == item.id)], tags
            )
    for item in items:
        record = ItemRecord(layer, moved(item, -start), item.id in shown, tags.get(item.id, ""))
        add_data(holders.get(item.parent if is_link(item) else item.id, marks.top), ITEM, encode(record))
