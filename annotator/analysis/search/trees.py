"""XPath over Alpino trees, a sentence at a time."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from lxml import etree

from annotator.analysis.search.blocks import Block, sentences_of
from annotator.analysis.search.finding import Finder
from annotator.analysis.search.index import Index
from annotator.core.errors import AnnotatorError
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Fragments, Span
from annotator.store.project import Entry
from annotator.syntax.alpino import Element

AsTree = Callable[[Entry, Sentence], Element]
"""Gives the `alpino_ds` of a document's sentence."""
_Stored = list[tuple[str, list[Span]]]
_REMEMBERED = 8
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_PARSER = etree.XMLParser(resolve_entities=False)


@dataclass
class _Forest:
    packed: bytes
    """Each tree as XML, with the places of its tokens. Building one takes far longer than reading it."""
    answers: dict[str, list[Fragments]] = field(default_factory=dict)


def _selector(xpath: str) -> Callable[[Element], Any]:
    """libxml2 is many times faster, but knows only XPath 1 and cannot be interrupted.

    So it gets the queries that mean the same in both versions, and that cannot run long on one tree.
    """
    import elementpath

    try:
        selector = elementpath.Selector(xpath, parser=elementpath.XPath2Parser)
    except (elementpath.ElementPathError, RecursionError) as error:
        raise AnnotatorError(
            f'The XPath is not valid: {error}. One that works is //node[@rel="su" and @pt="n"].'
        ) from error

    def in_version_2(root: Element) -> Any:
        try:
            return selector.select(root.getroottree())
        except (elementpath.ElementPathError, RecursionError) as error:
            raise AnnotatorError(f"The XPath failed: {error}. Mend it, and search again.") from error

    bare = _STRING.sub("''", xpath).strip()
    orders_text = re.search(r"[<>](?!=?\s*\d)", bare)
    if (
        orders_text
        or not bare.startswith("/")
        or bare.count("//") + bare.count("::") > 2
        or bare.count("[") > 8
    ):
        return in_version_2
    try:
        compiled = etree.XPath(xpath, regexp=False, smart_strings=True)
    except etree.XPathError:
        return in_version_2

    def in_version_1(root: Element) -> Any:
        try:
            return compiled(root)
        except etree.XPathError:  # A function of version 2 shows only when it is reached.
            return in_version_2(root)

    return in_version_1


def _required(xpath: str) -> list[str]:
    """Attributes that a tree must hold to have a hit, which spares most trees a look.

    Only for `//node[@a="b" and …]`, perhaps with further steps; nothing is sure of any other query.
    """
    outline, depth = "", 0
    for piece in re.findall(f"{_STRING.pattern}|.", xpath, re.DOTALL):
        depth -= piece in ("]", ")")
        outline += piece if depth <= 1 else ""
        depth += piece in ("[", "(")
    shape = re.fullmatch(r"//node\[((?:[^][]|\[\])*)\](?:/+node|\[(?:[^][]|\[\])*\])*", outline)
    is_plain = all(re.fullmatch(r'"[\w-]*"', each) for each in _STRING.findall(outline))
    if not shape or not is_plain or "(:" in xpath or re.search(r"\b(or|if|for|some|every)\b|,", shape[1]):
        return []
    tests = (test.strip() for test in re.split(r"\sand\s", shape[1]))
    return [f" {test[1:]}" for test in tests if re.fullmatch(r'@\w+="[\w-]+"', test)]


def tree_finder(index: Index, xpath: str, as_tree: AsTree) -> Finder:
    select, required = _selector(xpath), _required(xpath)

    def built(block: Block) -> Iterator[tuple[str, list[Span]]]:
        for _, sentences, _ in sentences_of(index.sheet(block.source), block.passages):
            for sentence in sentences:
                if not sentence.lacks_tree():
                    root = as_tree(block.source.entry, sentence)
                    yield (
                        etree.tostring(root, encoding="unicode"),
                        [(t.start, t.end) for t in sentence.tokens],
                    )

    def find(block: Block) -> list[Fragments]:
        if block.trees is None:
            block.trees = _Forest(zlib.compress(msgspec.json.encode(list(built(block))), 1))
        forest: _Forest = block.trees
        if xpath not in forest.answers:
            places: list[Fragments] = []
            for xml, spans in msgspec.json.decode(zlib.decompress(forest.packed), type=_Stored):
                if all(attribute in xml for attribute in required):
                    root = etree.fromstring(xml, _PARSER)
                    places += _places(root, select(root), spans)
            if len(forest.answers) >= _REMEMBERED:
                del forest.answers[next(iter(forest.answers))]
            forest.answers[xpath] = sorted(places)
        return forest.answers[xpath]

    return find


def _places(root: Element, selected: Any, spans: list[Span]) -> Iterator[Fragments]:
    if not isinstance(selected, list) or not all(isinstance(each, etree._Element) for each in selected):
        raise AnnotatorError(
            'The XPath gives values, not nodes. Put the test in brackets, as in //node[@lemma="kind"].'
        )
    if not selected:
        return
    sentence = Sentence([Token(start, end, "") for start, end in spans])
    full = {node.get("index"): node for node in root.iter("node") if node.get("word") or node.get("cat")}
    for element in selected:
        # An index node stands for the words of its full node, and anything outside the tree for all words.
        node: Any = full.get(index, element) if (index := element.get("index")) else element
        words = [int(leaf.get("begin", 0)) for leaf in node.iter("node") if leaf.get("word")]
        known = [word for word in words if 0 <= word < len(spans)]
        yield sentence.fragments(known or range(len(spans)))
