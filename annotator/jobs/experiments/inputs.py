"""Reviewed work with its inputs either gold or predicted."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from annotator.core.documents import Example, Excerpt
from annotator.core.items import Item, with_status
from annotator.core.progress import Progress
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import bridged, covers
from annotator.jobs.courses import Unit
from annotator.jobs.experiments.instances import Work
from annotator.learning.experiments.task import Indices
from annotator.store.project import Project
from annotator.store.reading import pooled_document

TREES, PREDICATES = "trees", "predicates"
GoldLayers = Mapping[str, Mapping[int, Sequence[Item]]]
"""By layer and by the number of each unit that is reviewed on it, the items of its document."""


def _is_gold(sentence: Sentence) -> bool:
    return sentence.source in ("imported", "corrected")


def with_gold_trees(units: Sequence[Unit]) -> Indices:
    return np.flatnonzero([any(map(_is_gold, unit.sentences)) for unit in units])


def with_items(work: Work, items: list[Item]) -> Work:
    if isinstance(work, Excerpt):
        return Excerpt(work.sentences, items)
    return replace(work, items=items)


def gold_layers(project: Project, units: Sequence[Unit], layers: Sequence[str]) -> GoldLayers:
    members: dict[str, list[int]] = {}
    for number, unit in enumerate(units):
        members.setdefault(unit.uid, []).append(number)
    found: dict[str, dict[int, Sequence[Item]]] = {layer: {} for layer in layers}
    for entry in project.entries() if layers else ():
        if numbers := members.get(entry.uid):
            document = pooled_document(project, entry, layers)
            for layer, stretches in document.reviewed.items():
                items, reviewed = (
                    with_status(document.layers[layer], "accepted"),
                    bridged(stretches, document.text),
                )
                found[layer] |= {at: items for at in numbers if covers(reviewed, units[at].sentences[0].span)}
    return found


def with_layers(units: Sequence[Unit], layers: GoldLayers) -> list[Unit]:
    found = list(units)
    for at, unit in enumerate(units):
        given = {layer: own[at] for layer, own in layers.items() if at in own}
        if given and isinstance(unit.work, Example):
            found[at] = Unit(unit.document, replace(unit.work, given=given))
    return found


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
        (sentence,) = swapped([work.sentence])
        return Example(sentence, work.items, swapped(work.before), swapped(work.after))

    return [Unit(unit.document, again(unit.work)) for unit in units]
