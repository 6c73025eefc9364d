"""An rs3 or rs4 file as a document: a tree for each sentence, and what lies above them apart."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from annotator.core.discourse import Node, tree_over
from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.items import Item, new_id
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Span, trimmed
from annotator.core.wording import counted
from annotator.formats.columns.blocks import LONGEST_SENTENCE
from annotator.formats.files import read_text, warn
from annotator.formats.markup import parse_xml_text
from annotator.formats.rs3.nodes import Run, read_nodes
from annotator.formats.rs3.relations import ABOVE, LAYER, RELNAME

SPACE = "{http://www.w3.org/XML/1998/namespace}space"
OPENS = "opens"
_CLOSED = re.compile(r"[.!?…](?: ?[\"'”’»)\]])*$")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|[Dd]hr|[Mm]evr|[A-Z]|al|vs?|e\.g|i\.e)\.$")
_OPENING = re.compile(r"[\"'“‘„«\s]*(.?)")


def read(path: Path) -> Iterator[Document]:
    # RSTTool saves in the system's encoding, and does not say so.
    root = parse_xml_text(path, read_text(path))
    texts, runs = read_nodes(path, root)
    if root.tag != "rst" or not texts:
        raise InputError.at(path, None, "there are no RST segments here. Check that this is the right file.")
    is_exact = any(body.get(SPACE) == "preserve" for body in root.iter("body"))
    # A file that this program wrote marks its sentences.
    marked = [at for at, each in enumerate(root.iter("segment")) if each.get(OPENS)]
    is_marked = is_exact and marked[:1] == [0] and len(root.findall(".//segment")) == len(texts)
    edges = [*marked, len(texts)] if is_marked else _sentence_edges(texts, runs)
    if not is_exact:
        texts = _spaced(texts, set(edges))
    text, offsets = "".join(texts), accumulate(map(len, texts), initial=0)
    segments = [trimmed(text, span) for span in pairwise(offsets)]
    document = Document(
        id=root.get("id") or path.stem,
        text=text,
        lang=root.get("lang") or "",
        reviewed={LAYER: [(0, len(text))]},
    )
    document.layers[LAYER] = [item for tree in sentence_trees(segments, runs, edges) for item in _items(tree)]
    whole = set(edges)
    if above := [_item(segments, run) for run in runs if run.first in whole and run.end in whole]:
        document.layers[ABOVE] = above
    if _is_tokenised(text):
        document.sentences = _tokenised(
            text, [(segments[a][0], segments[b - 1][1]) for a, b in pairwise(edges)]
        )
    astride = sum(
        bisect_right(edges, run.first) < bisect_right(edges, run.end - 1)
        and not whole >= {run.first, run.end}
        for run in runs
    )
    dropped = {
        "signal": len(root.findall(".//signal")),
        "secondary edge": len(root.findall(".//secedge")),
        "cross-sentence span": astride,
    }
    if lost := [counted(number, noun) for noun, number in dropped.items() if number]:
        reason = " Such a span holds part of a sentence and goes on beyond it." if astride else ""
        warn(InputError.at(path, None, f"left out: {', '.join(lost)}.{reason}"))
    yield document


def sentence_trees(segments: Sequence[Span], runs: Sequence[Run], edges: Sequence[int]) -> Iterator[Node]:
    """What the document's tree says of the segments between each pair of edges."""
    touching: list[list[Item]] = [[] for _ in edges]
    for run in runs:
        for number in {bisect_right(edges, run.first) - 1, bisect_right(edges, run.end - 1) - 1}:
            if edges[number] < run.first or run.end < edges[number + 1]:
                touching[number].append(_item(segments, run))
    for (first, end), items in zip(pairwise(edges), touching, strict=False):
        # A segment that hangs from nothing is still a segment.
        loose = [_item(segments, Run(at, at + 1, "N-joint")) for at in range(first, end)]
        yield tree_over(segments[first:end], items + loose)


def _item(segments: Sequence[Span], run: Run) -> Item:
    is_finer = run.relname not in ("", run.label[2:])
    return Item(
        id=new_id(),
        fragments=((segments[run.first][0], segments[run.end - 1][1]),),
        label=run.label,
        values={RELNAME: run.relname} if is_finer else {},
    )


def _items(tree: Node) -> Iterator[Item]:
    for node in tree.stored():
        values = node.item.values if node.item and node.item.label == node.label else {}
        yield Item(id=new_id(), fragments=(node.span,), label=node.label, values=values)


def _sentence_edges(texts: Sequence[str], runs: Sequence[Run]) -> list[int]:
    """The segments that open a sentence, and the number of all. The format does not mark them."""
    words = [text.strip() for text in texts]
    opens = [((found := _OPENING.match(each)) and found[1]) or "" for each in words]
    edges = {0, len(texts)}
    for at in range(1, len(texts)):
        before, tail = texts[at - 1], words[at - 1][-20:]
        is_closed = _CLOSED.search(tail) and not _TITLE.search(tail) and not opens[at].islower()
        if is_closed or before[len(before.rstrip()) :].count("\n") > 1:
            edges.add(at)
    # A heading has no full stop, but what follows it, or it itself, is bound to other sentences first.
    sure = sorted(edges)
    for run in runs:
        if bisect_right(sure, run.first) < bisect_right(sure, run.end - 1) or "heading" in run.relname:
            edges.update(
                at
                for at in (run.first, run.end)
                if at not in edges and opens[at].isupper() and words[at - 1][-1] not in ",;\"“'‘-–—"
            )
    return sorted(edges)


def _spaced(texts: Sequence[str], edges: set[int]) -> list[str]:
    """A blank line keeps the parser from running on after a sentence without a full stop."""
    spaced = []
    for following, text in enumerate(texts, 1):
        words = " ".join(text.split())
        ends_paragraph = text[len(text.rstrip()) :].count("\n") > 1 or not _CLOSED.search(words[-20:])
        spaced.append(words + ("\n\n" if following in edges and ends_paragraph else " "))
    return [*spaced[:-1], spaced[-1].rstrip()]


def _is_tokenised(text: str) -> bool:
    return len(re.findall(r" [.,](?:\s|$)", text)) > len(re.findall(r"\S[.,](?:\s|$)", text))


def _tokenised(text: str, sentences: Sequence[Span]) -> list[Sentence]:
    word = re.compile(r"\S+")
    found = ([Token(*each.span(), each[0]) for each in word.finditer(text, *span)] for span in sentences)
    return [Sentence(tokens, "tokens") for tokens in found if len(tokens) <= LONGEST_SENTENCE]
