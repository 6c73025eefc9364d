"""Train the weights that settle Alpino's finer distinctions: python recipes/alpino_nl.py CORPORA

An averaged perceptron answers the converter's questions, asked over the treebank's own dependencies
and over the pipeline's parse of the same words. The hand-corrected trees give the answers.
"""

import argparse
import json
import lzma
import random
import re
import tarfile
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from annotator.core.sentences import Sentence, Token
from annotator.formats import conllu
from annotator.syntax.alpino.build import build, marks_arguments
from annotator.syntax.alpino.choices import MODEL, Question, Weights
from annotator.syntax.alpino.nodes import Element, is_full, leaves

MODELS = Path(__file__).parent.parent / "annotator" / "resources" / "models"
EPOCHS = 8
MARGIN = 4
SMALLEST_WEIGHT = 0.7


class Lesson(NamedTuple):
    topic: str
    features: list[str]
    answers: Sequence[str]
    right: str


def treebank(corpora: Path, split: str, section: str = "") -> list[tuple[Sentence, Element]]:
    """Each sentence in Universal Dependencies, with its hand-corrected `alpino_ds`."""
    stem = corpora / "data" / "alpino-treebank" / f"alpino-{split}"
    with tarfile.open(f"{stem}.xml.tar.xz") as archive:
        files = {
            "/".join(each.name.split("/")[-2:]): stream.read()
            for each in archive
            if (stream := archive.extractfile(each))
        }
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "trees.conllu").write_bytes(
            lzma.decompress(Path(f"{stem}.conllu.xz").read_bytes())
        )
        sentences = [sentence for document in conllu.read(path) for sentence in document.sentences]
    names = [re.findall(r"# source = (.*)", sentence.original["conllu"])[0] for sentence in sentences]
    return [
        (sentence, etree.fromstring(files[name]))
        for sentence, name in zip(sentences, names, strict=True)
        if name.startswith(section)
    ]


def parsed(sentences: Sequence[Sentence]) -> list[Sentence]:
    from annotator.syntax.parser import parse_tokens

    runs = (
        ([Token(each.start, each.end, each.form) for each in sentence.tokens], True) for sentence in sentences
    )
    return [parse for (parse,) in parse_tokens(runs, "nl")]


class Key:
    """The answers that a hand-corrected tree gives."""

    def __init__(self, root: Element) -> None:
        self.leaves = leaves(root)
        self.places: dict[str | None, list[Element]] = defaultdict(list)
        self.nodes: dict[frozenset[int], Element] = {}
        for node in list(root.iter("node"))[1:]:
            self.places[node.get("index")].append(node)
            self.nodes.setdefault(self.words(node), node)

    @staticmethod
    def words(node: Element) -> frozenset[int]:
        return frozenset(int(leaf.get("begin", "")) for leaf in leaves(node))

    def answer(self, question: Question) -> str | None:
        leaf = self.leaves[question.word.index]
        above = [node for node in leaf.iterancestors() if node.get("cat") != "mwu"]
        if question.topic == "category":
            is_head = leaf.get("rel") in ("hd", "mwp") and not question.word.echoes
            return above[0].get("cat") if is_head else None
        if question.topic == "understood":
            return self._understood(above[0]) if leaf.get("rel") == "hd" else "none"
        node = self.nodes.get(frozenset(question.node.full.positions() if question.node else ()))
        if node is None or not is_full(node) or (parent := node.getparent()) is None:
            return None
        if question.topic == "clause":
            return parent.get("cat")
        if node.get("rel") in ("rhd", "whd") and node.get("index"):
            node = self.places[node.get("index")][-1]
        if question.topic == "place":
            return "clause" if node.xpath("../node[@rel='predc']") else "predicate"
        return node.get("rel")

    def _understood(self, phrase: Element) -> str:
        for rel in ("su", "obj1"):
            for node in phrase.iterfind(f"node[@rel='{rel}'][@index]"):
                if rel == "su" or any(other.get("rel") == "su" for other in self.places[node.get("index")]):
                    return rel
        return "none"


def lessons(sentence: Sentence, root: Element) -> list[Lesson]:
    key, found, is_marked = Key(root), [], marks_arguments(sentence)

    def choose(question: Question) -> str:
        right = key.answer(question)
        if right is None or right not in question.answers:
            return question.answers[0]
        found.append(Lesson(question.topic, question.features(is_marked), question.answers, right))
        return right

    build(sentence, "nl", choose)
    return found


def train(course: list[Lesson]) -> Weights:
    weights: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    lag: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for step, lesson in enumerate(_shuffled(course)):
        scores = {answer: 0 if answer == lesson.right else MARGIN for answer in lesson.answers}
        for feature in lesson.features:
            for answer, weight in weights.get((lesson.topic, feature), {}).items():
                if answer in scores:
                    scores[answer] += weight
        guess = max(scores, key=scores.__getitem__)
        for feature in lesson.features if guess != lesson.right else ():
            for answer, change in ((lesson.right, 1), (guess, -1)):
                weights[lesson.topic, feature][answer] += change
                lag[lesson.topic, feature][answer] += change * step
    seen = Counter((lesson.topic, feature) for lesson in course for feature in lesson.features)
    model: Weights = {lesson.topic: {} for lesson in course}
    for (topic, feature), row in weights.items():
        means = {
            answer: round(row[answer] - lag[topic, feature][answer] / (EPOCHS * len(course)), 1)
            for answer in row
        }
        # A feature that one sentence gave, in its two analyses, would only be a quotation from it.
        if seen[topic, feature] > 2 and (
            kept := {a: mean for a, mean in means.items() if abs(mean) >= SMALLEST_WEIGHT}
        ):
            model[topic][feature] = kept
    return model


def _shuffled(course: list[Lesson]) -> Iterator[Lesson]:
    for epoch in range(EPOCHS):
        yield from random.Random(epoch).sample(course, len(course))


def save(model: Weights) -> None:
    (MODELS / MODEL).write_text(
        json.dumps(model, ensure_ascii=False, sort_keys=True, separators=(",", ":")), "utf-8"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    pairs = treebank(parser.parse_args().corpora, "train")
    pairs += zip(parsed([sentence for sentence, _ in pairs]), [root for _, root in pairs], strict=True)
    save(train([lesson for sentence, root in pairs for lesson in lessons(sentence, root)]))


if __name__ == "__main__":
    main()
