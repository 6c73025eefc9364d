"""Which stored examples decide a case, according to the memory-based learner."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.documents import Excerpt, by_sentence, within
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Place, with_status
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer
from annotator.core.spans import Fragments, covers, touch
from annotator.core.vectors import Vector
from annotator.jobs.courses import Unit, reviewed_units
from annotator.jobs.experiments.explanations import Explanation, Neighbour
from annotator.jobs.experiments.features import features_of
from annotator.jobs.experiments.instances import Describer, Instances, Work
from annotator.learning.memory import Memory
from annotator.learning.memory_options import MemoryOptions
from annotator.store.project import Project
from annotator.store.sheet import Sheet

_STORED, _SHOWN, _FURTHER, _SENTENCES_BACK = 200_000, 200, 9, 20


class _Store(NamedTuple):
    units: list[Unit]
    describer: Describer
    instances: Instances


_latest: dict[object, _Store] = {}
"""A worker is asked about one item after another."""


def _store(project: Project, layer: Layer, lang: str, progress: Progress) -> _Store:
    if (key := (project.path, layer.name, lang, project.history.edition())) not in _latest:
        _latest.clear()
        units = reviewed_units(project, layer, lang, stage(progress, 0, 0.3))[lang]
        describer, works = Describer(layer, lang), [unit.work for unit in units]
        _latest[key] = _Store(units, describer, Instances(describer, works, _STORED, stage(progress, 0.3, 1)))
    return _latest[key]


def _work_around(sheet: Sheet, layer: Layer, item: Item, parent: Item | None) -> Work:
    """The item among what the person sees: their own work and the suggestions that still stand."""
    sentences, start = sheet.known_sentences(), (parent if parent and parent.fragments else item).start
    at = next((at for at, each in enumerate(sentences) if each.start <= start < each.end), None)
    if at is None:
        raise AnnotatorError("This sentence has not been parsed yet. Try again in a moment.")
    items = with_status(sheet.all_items(layer.name), "accepted", "suggested")
    known = {each.id for each in items}
    items += [each for each in (parent, item) if each and each.id not in known]
    if layer.shape == "chain":
        sentences = sentences[max(0, at - _SENTENCES_BACK) : at + 1]
        return Excerpt(sentences, within(items, [sentence.span for sentence in sentences]))
    return by_sentence(sentences, items)[at]


def _likeness(one: Fragments, other: Fragments) -> float:
    own, others = ({at for start, end in each for at in range(start, end)} for each in (one, other))
    return len(own & others) / len(own | others)


def _case(vectors: Sequence[Vector], layer: Layer, item: Item, parent: Item | None) -> Vector:
    """The instance that stands for the item; for a mention, the pair with its nearest antecedent."""
    own = [each for each in vectors if touch(each.fragments, item.fragments)]
    problem = f"The memory-based learner has no instance for this {layer.noun}."
    if layer.shape == "chain":
        nothing = features_of(layer.name).nothing
        own = [each for each in own if each.fragments == item.fragments and each.label != nothing]
        problem = (
            f"The memory-based learner pairs a mention with one of its chain in the {_SENTENCES_BACK} "
            "sentences before, and this one has none. Choose a later mention."
        )
    elif layer.shape == "predicate":
        own = [each for each in own if parent and touch(each.parent, parent.fragments)]
        problem = (
            "The memory-based learner labels the sisters of a predicate in the tree, and this is not one. "
            + ("Correct the tree, or choose another argument." if parent else "Choose one of its arguments.")
        )
    if not own:
        raise AnnotatorError(problem)
    return max(own, key=lambda each: (_likeness(each.fragments, item.fragments), each.parent))


def nearest_examples(
    project: Project,
    document: str,
    annotator: str,
    layer: str,
    item: Item,
    parent: Item | None = None,
    options: MemoryOptions | None = None,
    progress: Progress = silent,
) -> Explanation:
    """For an item in the document with this uid. Its own sentence is left out of the memory."""
    schema, entry, options = project.layer(layer), project.entry(document), options or MemoryOptions()
    if entry is None:
        raise AnnotatorError("This document is no longer in the project.")
    if schema.shape == "opinion" and parent:  # An expression is judged with its target.
        item, parent = parent, None
    units, describer, stored = _store(project, schema, entry.lang, progress)
    work = _work_around(sheet := Sheet(project, entry, annotator), schema, item, parent)
    case = _case([vector for _, vector in describer.vectors([work])], schema, item, parent)
    is_home = np.array([unit.uid == entry.uid for unit in units])
    others = np.ones(len(stored.labels), bool)
    for row in np.flatnonzero(is_home[stored.owners]).tolist():
        others[row] = not covers([case.sentence.span], stored.places[row][1][0])
    if not len(rows := np.flatnonzero(others)):
        raise AnnotatorError(f"No other reviewed sentence has {schema.name} yet. Review a few and ask again.")
    memory = Memory(stored.values[rows], stored.labels[rows], options)
    query = describer.alphabet.encode_rows([case.values], len(case.values))
    verdict, found = memory.classify(query), next(memory.neighbours(query, options.k + _FURTHER))
    voted = found.rank < verdict.reach[0]
    labels = describer.alphabet.decode(stored.labels[rows[found.stored]])
    shown = rows[found.stored[:_SHOWN]]
    names = describer.alphabet.decode(stored.values[shown].ravel())
    width = len(case.values)
    votes = [label for label, counts in zip(labels, voted, strict=True) if counts]

    def located(place: Place) -> Place:
        """An antecedent is no part of a mention's place in the text."""
        return ((), place[1]) if schema.shape == "chain" else place

    return Explanation(
        place=located((case.parent, case.fragments)),
        partner=_quote(case.parent, sheet.text),
        label=describer.alphabet.decode(verdict.labels)[0],
        own_label=case.label,
        votes={label: votes.count(label) for label in dict.fromkeys(votes)},
        stored=len(rows),
        is_sample=len(stored.labels) < stored.found,
        features=list(describer.names),
        weights=memory.weights.tolist(),
        values=list(case.values),
        neighbours=[
            Neighbour(
                units[stored.owners[row]].uid,
                located(stored.places[row]),
                _quote(stored.places[row][0], units[stored.owners[row]].document.text),
                labels[at],
                float(found.distance[at]),
                bool(voted[at]),
                names[at * width : (at + 1) * width],
                describer.names_between([case.sentence, *units[stored.owners[row]].sentences[:1]]),
            )
            for at, row in enumerate(shown.tolist())
        ],
    )


def _quote(fragments: Fragments, text: str) -> str:
    return Item(id="", fragments=fragments).quote(text)
