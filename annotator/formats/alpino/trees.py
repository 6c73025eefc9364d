"""Alpino XML parsed and checked, and the tokens that a tree gives."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.core.errors import InputError
from annotator.core.sentences import ROOT, Token, find_cycle
from annotator.formats.alpino.files import TreeFile
from annotator.formats.files import warn
from annotator.formats.markup import DEEPEST, TOO_DEEP, line_of, parse_xml
from annotator.syntax.alpino.nodes import Element, is_full, leaves
from annotator.syntax.alpino.universal import dependencies

_MEND = "Mend the tree, or leave this file out."


class Source(NamedTuple):
    """One `alpino_ds` and where it came from."""

    file: TreeFile
    root: Element

    @property
    def top(self) -> Element:
        return next(self.root.iterchildren("node"))

    def error(self, element: Element, problem: str) -> InputError:
        return InputError.at(self.file.place, line_of(element), problem)

    def warn(self, element: Element, problem: str) -> None:
        warn(self.error(element, problem))


def parse_trees(file: TreeFile) -> Iterator[Source]:
    """The file's tree, or the trees in a wrapper such as GrETEL's `treebank`."""
    root = parse_xml(file.place, file.data)
    sources = [Source(file, tree) for tree in root.iter("alpino_ds")]
    if not sources:
        problem = f"this XML holds <{root.tag}>, not an Alpino tree (<alpino_ds>). Leave it out."
        raise Source(file, root).error(root, problem)
    for source in sources:
        depths: dict[Element | None, int] = {}
        for element in source.root.iter():
            depths[element] = depths.get(element.getparent(), 0) + 1
            if depths[element] > DEEPEST:
                raise source.error(element, TOO_DEEP)
        _check(source)
        yield source


def _check(source: Source) -> None:
    for name in ("node", "sentence"):
        if (count := len(source.root.findall(name))) != 1:
            raise source.error(source.root, f"<alpino_ds> needs one <{name}>, but has {count}. {_MEND}")
    nodes = list(source.top.iter("node"))
    full: dict[str, Element] = {}
    for node in nodes:
        index = node.get("index")
        if node is not source.top and node.getparent().tag != "node":  # type: ignore[union-attr]
            raise source.error(node, f"this node is not directly inside another. {_MEND}")
        if node.get("word") is not None and node.find("node") is not None:
            raise source.error(node, f"this node has both a word and nodes below it. {_MEND}")
        if not is_full(node) and (not index or node is source.top):
            raise source.error(node, f"this node has no word, no nodes below it and no index. {_MEND}")
        if index and is_full(node) and full.setdefault(index, node) is not node:
            problem = f"index {index} is already on the full node in line {full[index].sourceline}"
            raise source.error(node, f"{problem}. Give one of them another index.")
    for node in nodes:
        if (index := node.get("index")) and index not in full:
            raise source.error(node, f"index {index} has no node with words. Give that node the same index.")
    _check_positions(source, [node for node in nodes if node.get("word") is not None])


def _check_positions(source: Source, words: list[Element]) -> None:
    taken: dict[int, Element] = {}
    for leaf in words:
        word, begin, end = leaf.get("word"), leaf.get("begin", ""), leaf.get("end", "")
        if not word or word.isspace():
            raise source.error(leaf, f"this word is empty. {_MEND}")
        if (
            not all(each.isdecimal() and len(each) < 10 for each in (begin, end))
            or int(end) != int(begin) + 1
        ):
            problem = f"{word!r} has begin={begin!r} and end={end!r}"
            raise source.error(leaf, f"{problem}. Give it its position, from 0, and that position plus 1.")
        if (other := taken.setdefault(int(begin), leaf)) is not leaf:
            problem = f"{word!r} has position {begin}, like {other.get('word')!r} in line {other.sourceline}"
            raise source.error(leaf, f"{problem}. Give each word a position of its own.")
    sentence = next(source.root.iterchildren("sentence"))
    spelt = sum(len(leaf.get("word", "").split()) for leaf in words)
    missing = next((place for place in range(len(words)) if place not in taken), None)
    if missing is not None:
        following = taken[min(place for place in taken if place > missing)]
        raise source.error(following, f"no word has position {missing}. Add its node, or renumber the words.")
    if (count := len((sentence.text or "").split())) > spelt:
        problem = f"the sentence has {count} words, but the tree only {spelt}"
        raise source.error(sentence, f"{problem}. Add the missing nodes, or correct the sentence.")


def universal_tokens(source: Source) -> list[Token]:
    """The Universal Dependencies that the file holds, or else a conversion of its tree. No offsets yet."""
    converted = dependencies(source.top)
    rows = _conllu_rows(source.root) or _ud_rows(source.top)
    if not rows:
        return converted
    heads = [int(row[6]) - 1 if row[6].isdecimal() and len(row[6]) < 10 else len(rows) for row in rows]
    if len(rows) == len(converted) and max(heads) < len(rows):
        tokens = [
            Token(0, 0, ours.form, lemma or ours.lemma, upos, xpos or ours.xpos, feats, head, rel, deps)
            for ours, head, (_, _, lemma, upos, xpos, feats, _, rel, deps, _) in zip(
                converted, heads, rows, strict=True
            )
        ]
        if ROOT in heads and find_cycle(tokens) is None:
            return tokens
    source.warn(
        source.root, "the Universal Dependencies here are no tree over its words; the Alpino tree counts."
    )
    return converted


def _conllu_rows(root: Element) -> list[list[str]]:
    lines = (root.findtext("conllu[@status='OK']") or "").split("\n")
    rows = (line.strip().split("\t") for line in lines)
    return [
        ["" if cell == "_" else cell for cell in row] for row in rows if len(row) == 10 and row[0].isdecimal()
    ]


def _ud_rows(top: Element) -> list[list[str]]:
    rows = []
    for ud in (ud for leaf in leaves(top) for ud in leaf.iterchildren("ud")):
        names = sorted(str(name) for name in ud.attrib if name[:1].isupper())
        feats = "|".join(f"{name}={ud.get(name)}" for name in names)
        own = (dep for dep in ud.iterchildren("dep") if dep.get("id") == ud.get("id"))
        deps = "|".join(
            f"{dep.get('head')}:{dep.get('deprel')}" for dep in own if "." not in dep.get("head", "")
        )
        lemma, upos, xpos, head, rel = (
            ud.get(name, "") for name in ("lemma", "upos", "xpos", "head", "deprel")
        )
        rows.append(["", "", lemma, upos, xpos, feats, head, rel, deps, ""])
    return rows
