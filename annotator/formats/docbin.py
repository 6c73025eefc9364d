"""spaCy's DocBin, out."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec
from spacy.parts_of_speech import IDS  # type: ignore[import-not-found]
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from annotator.core.chains import is_link
from annotator.core.documents import Document
from annotator.core.items import Item, in_reading_order
from annotator.core.sentences import ROOT, Token
from annotator.formats.files import writing

_ATTRIBUTES = ("ORTH", "LEMMA", "POS", "TAG", "MORPH", "HEAD", "DEP")


def write(documents: Iterable[Document], path: Path) -> list[str]:
    collection, vocab, losses = DocBin(_ATTRIBUTES, store_user_data=True), Vocab(), Counter[str]()
    for document in documents:
        tokens = _covering(document, losses)
        doc = _doc(vocab, document.text, tokens)
        doc.user_data = {"id": document.id, "lang": document.lang, "meta": msgspec.to_builtins(document.meta)}
        for name, items in document.layers.items():
            schema = document.schema(name)
            if schema and schema.shape == "document":
                doc.cats |= {f"{name}:{label}": 0.0 for label in schema.labels if items}
                doc.cats |= {f"{name}:{item.label}": 1.0 for item in items}
            else:
                _add_spans(doc, tokens, name, items, losses)
            for item in items:
                losses["Suggestions that look like accepted annotations"] += item.status == "suggested"
                losses["Notes and marks of doubt left out"] += bool(item.note or item.unsure)
                losses.update(f"Values of {field!r} in {name} left out" for field in item.values)
            is_whole = document.reviewed.get(name) == [(0, len(document.text))]
            losses[f"Documents that will look reviewed throughout for {name}, but are not"] += not is_whole
        collection.add(doc)
    with writing(path) as stream:
        stream.write(collection.to_bytes())
    return [f"{what}: {count:,}." for what, count in losses.items() if count]


def _covering(document: Document, losses: Counter[str]) -> list[Token]:
    """spaCy's tokens make up the whole text, so white space other than one space is a token too.

    Heads count from the start of the document.
    """
    text, tokens, position = document.text, list[Token](), 0

    def fill(until: int) -> None:
        start = position + (bool(tokens) and text[position : position + 1] == " ")
        if start < until:
            tag = ("SPACE", "_SP") if text[start:until].isspace() else ("X", "")
            tokens.append(Token(start, until, "", text[start:until], *tag, head=len(tokens) - 1, rel="dep"))

    for sentence in document.sentences:
        places: dict[int, int] = {}
        for index, token in enumerate(sentence.tokens):
            if token.start < position or token.start == token.end:
                losses["Words without characters of their own left out, as in a contraction"] += 1
                continue
            fill(token.start)
            places[index], position = len(tokens), token.end
            tokens.append(msgspec.structs.replace(token))
        for place in places.values():
            head = tokens[place].head
            while head != ROOT and head not in places:
                head = sentence.tokens[head].head
            tokens[place].head = places.get(head, ROOT)
    fill(len(text))
    for at, token in enumerate(tokens):
        if token.head == ROOT:
            is_leading = at == 0 and token.upos == "SPACE" and len(tokens) > 1
            token.head, token.rel = (1, "dep") if is_leading else (at, "ROOT")
    return tokens


def _doc(vocab: Vocab, text: str, tokens: list[Token]) -> Doc:
    if not tokens:
        return Doc(vocab)
    return Doc(
        vocab,
        words=[text[token.start : token.end] for token in tokens],
        spaces=[*(one.end < other.start for one, other in pairwise(tokens)), tokens[-1].end < len(text)],
        lemmas=[token.lemma for token in tokens],
        pos=[token.upos if token.upos in IDS else "X" for token in tokens],
        tags=[token.xpos for token in tokens],
        morphs=[_features(token.feats) for token in tokens],
        heads=[token.head for token in tokens],
        deps=[token.rel or "dep" for token in tokens],
    )


@cache
def _features(given: str) -> str:
    """spaCy takes only pairs of a name and a value."""
    return "|".join(pair for pair in given.split("|") if pair.count("=") == 1)


def _add_spans(doc: Doc, tokens: list[Token], layer: str, items: list[Item], losses: Counter[str]) -> None:
    """An item's number is the `id` of its spans, one for each fragment, and the `kb_id` of its parts."""
    ordered = in_reading_order(items)
    numbers = {item.id: str(number) for number, item in enumerate(ordered, 1)}
    chains = [item.id for item in ordered if not item.fragments and not item.parent]
    homes = {"": layer} | {chain: f"{layer}_{number}" for number, chain in enumerate(chains, 1)}
    groups: dict[str, list[Span]] = {} if chains else {layer: []}
    for item in ordered:
        losses[f"Links of {layer} left out"] += is_link(item)
        losses["Annotations with a gap, written as a span for each part"] += len(item.fragments) > 1
        for start, end in item.fragments:
            first = bisect_right(tokens, start, key=lambda token: token.end)
            last = bisect_left(tokens, end, key=lambda token: token.start)
            if first >= last:
                losses["Annotations on no token left out"] += 1
                continue
            is_exact = (tokens[first].start, tokens[last - 1].end) == (start, end)
            losses["Annotations fitted to whole tokens"] += not is_exact
            span = Span(
                doc, first, last, item.label, kb_id=numbers.get(item.parent, ""), span_id=numbers[item.id]
            )
            groups.setdefault(homes.get(item.parent, f"{layer}_parts"), []).append(span)
    for name, spans in groups.items():
        doc.spans[name] = spans
