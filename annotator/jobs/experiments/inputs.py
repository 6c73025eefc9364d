"""Reviewed work with its inputs either gold or predicted."""

from collections.abc import Sequence

import numpy as np

from annotator.core.documents import Example, Excerpt, neighbours, surrounded
from annotator.core.items import Item
from annotator.core.progress import Progress
from annotator.core.sentences import Sentence, Token
from annotator.jobs.courses import Unit
from annotator.jobs.experiments.instances import Work
from annotator.learning.experiments.task import Indices

TREES, PREDICATES = "trees", "predicates"


def _is_gold(sentence: Sentence) -> bool:
    return sentence.source in ("imported", "corrected")


def with_gold_trees(units: Sequence[Unit]) -> Indices:
    return np.flatnonzero([any(map(_is_gold, unit.sentences)) for unit in units])


def with_items(work: Work, items: list[Item]) -> Work:
    if isinstance(work, Excerpt):
        return Excerpt(work.sentences, items)
    return surrounded(Example(work.sentence, items), *neighbours(work))


def reparsed(units: Sequence[Unit], lang: str, progress: Progress) -> list[Unit]:
    """With the parser's lemmas, tags and trees in place of gold ones, over the same tokens."""
    gold = [sentence for unit in units for sentence in unit.sentences if _is_gold(sentence)]
    if not gold:
        return list(units)
    from annotator.syntax.parser import parse_tokens

    bare = (([Token(each.start, each.end, each.form) for each in own.tokens], True) for own in gold)
    parses: dict[int, Sentence] = {}
    for sentence, (parse, *_) in zip(gold, parse_tokens(bare, lang), strict=True):
        progress("Parsing", len(parses) / len(gold))
        parses[id(sentence)] = parse

    def swapped(sentences: Sequence[Sentence]) -> list[Sentence]:
        return [parses.get(id(sentence), sentence) for sentence in sentences]

    def again(work: Work) -> Work:
        if isinstance(work, Excerpt):
            return Excerpt(swapped(work.sentences), work.items)
        (sentence,), (before, after) = swapped([work.sentence]), neighbours(work)
        return surrounded(Example(sentence, work.items), swapped(before), swapped(after))

    return [Unit(unit.document, again(unit.work)) for unit in units]
