"""Scores of discourse trees within GUM's sentences, and a plain baseline."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from discourse_data import Text

from annotator.core.discourse import ELABORATION, Node, relation_of, tree_of
from annotator.core.documents import Example
from annotator.core.items import Item, new_id
from annotator.core.sentences import Tree
from annotator.layers.discourse.lessons import lessons_of
from annotator.layers.discourse.predictor import Predictor
from annotator.learning.metrics import Counts

System = Callable[[Sequence[Example]], list[list[Item]]]
_CLAUSES = ("advcl", "acl", "ccomp", "parataxis", "conj")


def _facts(trees: Sequence[Node], sentences: set[int]) -> Iterator[tuple[object, ...]]:
    for tree in trees:
        for segment in tree.segments():
            yield "segments", segment.start
            if segment.start not in sentences:
                yield "inner", segment.start
        for node in (node for parent in tree.walk() for node in parent.children):
            yield "span", node.span
            yield "nuclearity", node.span, node.role
            yield "relation", node.span, relation_of(node.label)
            yield "full", node.span, node.label


def scores(system: System, texts: Sequence[Text]) -> dict[str, float]:
    """F1 of where segments start, with and without the starts of sentences, and RST-Parseval's four."""
    gold, found = set(), set()
    for text in texts:
        examples, starts = text.examples(text.parses), {start for start, _ in text.sentences}
        trees = [tree_of(each, items) for each, items in zip(text.parses, system(examples), strict=True)]
        gold |= {(*fact, text.name) for fact in _facts(text.trees(text.sentences), starts)}
        found |= {(*fact, text.name) for fact in _facts(trees, starts)}
    counts = {
        name: Counts(*(sum(fact[0] == name for fact in side) for side in (gold & found, gold, found)))
        for name in ("segments", "inner", "span", "nuclearity", "relation", "full")
    }
    return {name: round(100 * (each.f1 or 0), 1) for name, each in counts.items()}


def given_segments(predictor: Predictor) -> System:
    return lambda examples: [
        items
        for chunk, scorer in predictor.scorers(examples)
        for items in predictor.decoder.trees(scorer, np.flatnonzero(lessons_of(scorer.reading, chunk).opens))
    ]


def baseline(examples: Sequence[Example]) -> list[list[Item]]:
    """A segment starts with each clause of the parse and after it; the rest elaborates on each segment."""
    found = []
    for sentence in (example.sentence for example in examples):
        tokens, tree, cuts = sentence.tokens, Tree(sentence.tokens), set()
        for at, token in enumerate(tokens):
            if token.rel.partition(":")[0] in _CLAUSES and (
                token.upos == "VERB" or tree.dependents(at, "cop")
            ):
                words = [each for each in tree.subtree(at) if tokens[each].upos != "PUNCT"] or [at]
                following = (
                    each for each in range(words[-1] + 1, len(tokens)) if tokens[each].upos != "PUNCT"
                )
                cuts |= {words[0], next(following, 0)}
        found.append(
            [
                Item(id=new_id(), fragments=((tokens[at].start, sentence.end),), label=ELABORATION)
                for at in sorted(cuts - {0})
            ]
        )
    return found


def report(predictor: Predictor, texts: Sequence[Text]) -> None:
    for name, system in (("from raw text", predictor.suggest), ("given segments", given_segments(predictor))):
        print(f"{name:16}", scores(system, texts), flush=True)
