"""Documents out as Alpino XML, a sentence a file."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, in_reading_order, with_status
from annotator.core.sentences import Sentence
from annotator.core.spans import Span, intersection, union
from annotator.core.wording import counted
from annotator.formats.alpino.files import SIGNATURE, safe_name, write_files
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
from annotator.formats.columns.drafts import territories
from annotator.syntax.alpino import imported_tree, phrase_tree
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
    write_files(files, path)
    empty = len(documents) - len(filled)
    return [f"Left out: {counted(empty, 'document')} without any words."] if empty else []


def _files(
    document: Document, number: int, prefix: str, types: Types, is_sonar: bool
) -> Iterator[tuple[str, bytes]]:
    header = encode(_header(document, number, types))
    is_untouched = _is_untouched(document)
    shares = territories(document)
    dealt = _deal_items(document, shares)
    reviewed = _deal_reviewed(document, shares)
    width = max(4, len(str(len(shares))))
    for place, (sentence, (start, end)) in enumerate(zip(document.sentences, shares, strict=True)):
        stem, earlier = f"{prefix}-{place + 1:0{width}}", sentence.original.get(KEPT_NAME, "")
        root = _tree(sentence, document.lang, stem)
        write_meta(root, document.meta, types)
        if not is_untouched:
            top = next(root.iterchildren("node"))
            tokens = moved_tokens(sentence.tokens, -start)
            record = SentenceRecord(
                start, document.text[start:end], tokens, checksum(top), reviewed[place], earlier
            )
            add_data(top, DOCUMENT, header)
            add_data(top, SENTENCE, encode(record))
            _annotate(Marks(top, sentence), dealt[place], start, is_sonar)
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


def _tree(sentence: Sentence, lang: str, stem: str) -> Element:
    imported = imported_tree(sentence)
    if imported is not None and sentence.source != "corrected":
        return imported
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


def _deal_items(document: Document, shares: list[Span]) -> list[list[tuple[str, Item]]]:
    """By sentence. A part goes with a parent that has a place, and a chain with its first mention."""
    starts = [start for start, _ in shares]
    dealt: list[list[tuple[str, Item]]] = [[] for _ in shares]
    for layer, given in document.layers.items():
        items = with_status(in_reading_order(given), "accepted", "suggested")
        first: dict[str, int] = {}
        for item in reversed(items):
            first[item.parent] = item.start if item.fragments else first.get(item.id, 0)
        anchors: dict[str, int] = {}
        for item in items:
            if item.fragments:
                anchors[item.id] = anchors.get(item.parent, item.start)
            start = anchors.get(item.id, first.get(item.id, 0))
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
