"""GUM's rhetorical trees over its running text, as the product would split and parse that."""

import re
import tarfile
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from signs_data import _trees

from annotator.core.discourse import Node
from annotator.core.documents import Example
from annotator.core.items import Item, new_id
from annotator.core.passages import find_passages
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.formats.markup import parse_xml
from annotator.formats.rs3.nodes import Run, read_nodes
from annotator.formats.rs3.reader import sentence_trees


class Text(NamedTuple):
    name: str
    text: str
    sentences: list[Span]
    """The corpus's own."""
    segments: list[Span]
    runs: list[Run]
    parses: list[Sentence]
    treebank: list[Sentence]
    """People's dependency trees."""

    def trees(self, sentences: list[Span]) -> list[Node]:
        """A segment that runs across the end of one of these sentences is cut there."""
        starts = sorted({start for start, _ in (*self.segments, *sentences)})
        ends = sorted({end for _, end in (*self.segments, *sentences)})
        places = [bisect_left(starts, start) for start, _ in self.segments] + [len(starts)]
        runs = [run._replace(first=places[run.first], end=places[run.end]) for run in self.runs]
        edges = [bisect_left(starts, start) for start, _ in sentences] + [len(starts)]
        return list(sentence_trees(list(zip(starts, ends, strict=True)), runs, edges))

    def examples(self, parses: list[Sentence]) -> list[Example]:
        return [
            Example(
                parse, [Item(id=new_id(), fragments=(node.span,), label=node.label) for node in tree.stored()]
            )
            for parse, tree in zip(parses, self.trees([each.span for each in parses]), strict=True)
        ]


def gum(corpora: Path, part: str, cache: Path | None = None) -> list[Text]:
    """`part` is such as train-open. `cache` is a folder that keeps the parses."""
    if cache and (kept := cache / f"gum-{part}.msgpack").exists():
        return msgspec.msgpack.decode(kept.read_bytes(), type=list[Text])
    texts = list(_read(corpora / "data" / "gum" / f"gum-{part}.tar.xz"))
    if cache:
        kept.write_bytes(msgspec.msgpack.encode(texts))
    return texts


def _read(path: Path) -> Iterator[Text]:
    from annotator.syntax.parser import parse

    with tarfile.open(path) as archive:
        files = {
            Path(member.name).name: stream.read()
            for member in archive
            if re.search("(dep|rst)/", member.name) and (stream := archive.extractfile(member))
        }
    for name in sorted(name.removesuffix(".rs4") for name in files if name.endswith(".rs4")):
        text, sentences = _running_text(conllu := files[f"{name}.conllu"].decode())
        segments, runs = read_nodes(name, parse_xml(name, files[f"{name}.rs4"]))
        # The segments are tokenised, so they are found by counting all but white space.
        letters = [found.start() for found in re.finditer(r"\S", text)]
        edges = list(accumulate((len("".join(each.split())) for each in segments), initial=0))
        assert edges[-1] == len(letters), name
        spans = [(letters[first], letters[end - 1] + 1) for first, end in pairwise(edges)]
        passages = parse(((text[start:end], start) for start, end in find_passages(text)), "en")
        treebank, at = list(map(Sentence, _trees(conllu))), 0
        for token in (token for sentence in treebank for token in sentence.tokens):
            token.start, token.end = letters[at], letters[(at := at + len(token.form)) - 1] + 1
        parses = [each for passage in passages for each in passage]
        yield Text(name, text, sentences, spans, runs, parses, treebank)


def _running_text(conllu: str) -> tuple[str, list[Span]]:
    text, sentences = "", []
    for block in conllu.split("\n\n"):
        if words := re.search("^# text = (.*)", block, re.MULTILINE):
            text += ("\n\n" if "# newpar" in block else " ") if text else ""
            sentences.append((len(text), len(text) + len(words[1].strip())))
            text += words[1].strip()
    return text, sentences
