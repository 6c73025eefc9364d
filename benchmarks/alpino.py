"""Compare the Alpino export with hand-corrected trees: python benchmarks/alpino.py CORPORA"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import elementpath
from lxml import etree

from annotator.core.documents import Document
from annotator.core.sentences import Sentence
from annotator.formats import alpino
from annotator.syntax.alpino.nodes import Element, is_full, leaves
from annotator.syntax.alpino.universal import dependencies

sys.path.insert(0, str(Path(__file__).parent.parent / "recipes"))
from alpino_nl import parsed, treebank

QUERIES = {
    "Subjects headed by kind": '//node[@rel="su"][@lemma="kind" or node[@rel="hd"]/@lemma="kind"]',
    "Objects of eten": '//node[node[@rel="hd"]/@lemma="eten"]/node[@rel="obj1"]',
    "Relative clauses": '//node[@cat="rel"][node/@rel="rhd"][node/@cat="ssub"]',
    "Omdat clauses": '//node[@cat="cp"][node[@rel="cmp"]/@lemma="omdat"]',
    "Passives": '//node[@cat="ppart"][../node[@rel="su"]/@index = node[@rel="obj1"]/@index]',
    "Understood subjects": '//node[@cat="inf"]/node[@rel="su"][@index][not(@word)][not(@cat)]',
    "Coordinated main clauses": '//node[@cat="conj"][node[@cat="smain"][2]]',
    "Stranded particles": '//node[@rel="svp"][../node[@rel="hd"]/number(@end) < number(@begin)]',
    "Participle before auxiliary": '//node[@cat="ssub"]'
    '[node[@rel="hd"]/number(@begin) > node[@rel="vc"]/node[@wvorm="vd"]/number(@begin)]',
    "Multiword units in one genre": '/alpino_ds[metadata/meta[@name="genre"][@value="news"]]'
    '//node[@cat="mwu"]',
}


def exported(sentences: Sequence[Sentence], texts: Sequence[str]) -> list[Element]:
    documents = [
        Document(id="cdb", text=text, lang="nl", meta={"genre": "news"}, sentences=[sentence])
        for sentence, text in zip(sentences, texts, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        alpino.write(documents, Path(folder))
        print(f"  written at {len(documents) / (time.process_time() - start):.0f} sentences a second")
        return [etree.parse(path).getroot() for path in sorted(Path(folder).iterdir())]


def from_zero(sentence: Sentence) -> str:
    """Make a sentence a text of its own."""
    text = ""
    for token in sentence.tokens:
        token.start, token.end = len(text), len(text) + len(token.form)
        text += token.form + " "
    return text


def identity(node: Element) -> tuple[str | None, str | None, frozenset[str | None], bool]:
    """Relation, category and words; an index node has the last two from its full node."""
    twins = node.xpath("//node[@index=$index]", index=node.get("index", ""))
    full = node if is_full(node) else next(filter(is_full, twins))
    words = frozenset(leaf.get("begin") for leaf in leaves(full) if leaf.get("pt") != "let")
    return node.get("rel"), full.get("cat"), words, full is node


def agreement(gold: Sequence[Element], ours: Sequence[Element], query: str) -> tuple[int, int, int]:
    """The hits in the hand-corrected trees, in ours, and in both."""
    selector = elementpath.Selector(query)
    theirs, mine = (
        Counter(
            (number, key)
            for number, root in enumerate(trees)
            for key in map(identity, selector.select(root.getroottree()))
            if key[2]
        )
        for trees in (gold, ours)
    )
    return theirs.total(), mine.total(), (theirs & mine).total()


def report(gold: Sequence[Element], ours: Sequence[Element], dtd: etree.DTD) -> None:
    print(f"  valid: {sum(map(dtd.validate, ours))} of {len(ours)}")
    wanted, found, both = agreement(gold, ours, '//node[@rel!="top"]')
    print(f"  node F1: {200 * both / (wanted + found):.1f}")
    words = [pair for trees in zip(gold, ours, strict=True) for pair in zip(*map(leaves, trees), strict=True)]
    for names in (("word", "lemma", "pt", "postag"), ("postag",), ("pos",), ("root",)):
        right = sum(all(one.get(name) == other.get(name) for name in names) for one, other in words)
        print(f"  words with the right {', '.join(names)}: {right / len(words):.1%}")
    for name, query in QUERIES.items():
        print("  {}: {} in the treebank, {} in ours, {} in both".format(name, *agreement(gold, ours, query)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    sentences, gold = zip(*treebank(corpora, "dev", "cdb"), strict=True)
    texts = [from_zero(sentence) for sentence in sentences]
    for root in gold:
        root.insert(0, etree.fromstring('<metadata><meta type="text" name="genre" value="news"/></metadata>'))
    dtd = etree.DTD(corpora / "data" / "alpino-treebank" / "alpino_ds.dtd")
    for title, source in (("the treebank's CoNLL-U", sentences), ("the pipeline's parse", parsed(sentences))):
        print(f"From {title}")
        report(gold, exported(source, texts), dtd)
    print("From the hand-corrected trees to Universal Dependencies")
    pairs = [
        pair
        for sentence, root in zip(sentences, gold, strict=True)
        for pair in zip(sentence.tokens, dependencies(next(root.iterchildren("node"))), strict=True)
    ]
    words = [pair for pair in pairs if pair[0].rel != "punct"]
    for title, among, fields in (
        ("LAS", pairs, ("head", "rel")),
        ("LAS without punctuation", words, ("head", "rel")),
        ("UPOS", pairs, ("upos",)),
        ("features", pairs, ("feats",)),
    ):
        right = sum(
            all(getattr(one, field) == getattr(other, field) for field in fields) for one, other in among
        )
        print(f"  {title}: {right / len(among):.1%}")


if __name__ == "__main__":
    main()
