"""Agreement between two people, pooled over what both of them reviewed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, zip_longest
from typing import NamedTuple

from annotator.core.chains import clusters
from annotator.core.documents import within
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Place, places
from annotator.core.progress import Progress, silent
from annotator.core.schema import Layer, get_layer
from annotator.core.spans import Fragments, intersection
from annotator.core.wording import counted, percent
from annotator.store.project import Project
from annotator.store.reading import accepted_items, reviewers

UNMARKED = "(none)"
"""Stands for the label of a person who marked nothing where the other did."""
SAME_ROLESET, OTHER_ROLESET = "predicate", "other roleset"
_BANDS = ((0.8, "almost perfect"), (0.6, "substantial"), (0.4, "moderate"), (0.2, "fair"), (0, "slight"))
Labels = tuple[str, str]
Clusters = list[list[Fragments]]


class Case(NamedTuple):
    document: str
    place: Place
    labels: tuple[str, str]
    """As each person gave them."""


def cohen_kappa(confusion: Mapping[tuple[str, str], int]) -> float | None:
    """None where it is undefined: without cases, or if both people used one and the same label only."""
    firsts, seconds = Counter[str](), Counter[str]()
    for (first, second), count in confusion.items():
        firsts[first] += count
        seconds[second] += count
    total, agreed = (
        firsts.total(),
        sum(count for (first, second), count in confusion.items() if first == second),
    )
    chance = sum(count * seconds[label] for label, count in firsts.items())
    return (total * agreed - chance) / (total * total - chance) if chance < total * total else None


@dataclass(frozen=True)
class Agreement:
    layer: str
    annotators: tuple[str, str]
    documents: int
    cells: dict[str, dict[str, list[Case]]]
    """The cases, by the first person's label and then the second's."""
    chain_f1: dict[str, float | None] | None = None
    """For chains: by metric, the F1 of one person's against the other's, without singletons."""

    @cached_property
    def confusion(self) -> Counter[tuple[str, str]]:
        return Counter(
            {
                (first, second): len(cases)
                for first, row in self.cells.items()
                for second, cases in row.items()
            }
        )

    @cached_property
    def label_counts(self) -> Counter[str]:
        counts = Counter[str]()
        for labels, count in self.confusion.items():
            for label in labels:
                counts[label] += count
        return counts

    @property
    def cases(self) -> int:
        return self.confusion.total()

    @property
    def agreed(self) -> int:
        return sum(count for (first, second), count in self.confusion.items() if first == second)

    @property
    def marked_by_one(self) -> int:
        return self.label_counts[UNMARKED]

    @property
    def labelled_differently(self) -> int:
        return self.cases - self.agreed - self.marked_by_one

    @property
    def cohen_kappa(self) -> float | None:
        """Over every place that either person marked."""
        return cohen_kappa(self.confusion)

    @property
    def label_kappa(self) -> float | None:
        """Over the places that both marked."""
        return cohen_kappa(
            {labels: count for labels, count in self.confusion.items() if UNMARKED not in labels}
        )

    @property
    def observed(self) -> float | None:
        return self.agreed / self.cases if self.cases else None

    @property
    def f1(self) -> float | None:
        return 2 * self.agreed / (2 * self.cases - self.marked_by_one) if self.cases else None

    def verdict(self) -> str:
        """What the figures mean, in a sentence or two."""
        first, second = self.annotators
        if not self.cases:
            return f"There is nothing to compare: no {self.layer} were reviewed by both {first} and {second}."
        if (kappa := self.cohen_kappa) is None:
            return "Kappa is undefined, because both used one and the same label throughout."
        band = next((name for floor, name in _BANDS if kappa > floor), "no better than chance")
        verdict = f"On Landis and Koch's scale, agreement is {band}."
        label, count = self.label_counts.most_common(1)[0]
        if (share := count / self.label_counts.total()) > 0.75:
            verdict += f" {label} makes up {percent(share)} of the labels, which drags kappa down."
        if self.chain_f1:
            verdict += f" Their chains agree at a CoNLL F1 of {percent(self.chain_f1['conll'])}."
        if self.cases < 100:
            verdict += f" With only {counted(self.cases, 'case')}, take it as a rough figure."
        return verdict

    def as_json(self) -> dict[str, object]:
        return {
            "layer": self.layer,
            "annotators": self.annotators,
            "documents": self.documents,
            "cases": self.cases,
            "agreed": self.agreed,
            "labelled_differently": self.labelled_differently,
            "marked_by_one": self.marked_by_one,
            "observed_agreement": self.observed,
            "cohen_kappa": self.cohen_kappa,
            "label_kappa": self.label_kappa,
            "f1": self.f1,
            **({"chain_f1": self.chain_f1} if self.chain_f1 else {}),
            "verdict": self.verdict(),
            "confusion": [[*labels, count] for labels, count in self.confusion.most_common()],
        }


def measure_agreement(
    project: Project, layer: str, annotators: Sequence[str] = (), progress: Progress = silent
) -> Agreement:
    """Compare two people. They need not be named if only two have reviewed the layer."""
    schema = get_layer(layer)
    first, second = _pair(project, schema, annotators)
    cells: dict[str, dict[str, list[Case]]] = {}
    chains: list[tuple[Clusters, Clusters]] = []
    entries, documents = project.entries(), 0
    for number, entry in enumerate(entries):
        progress("Comparing", number / len(entries))
        if not {(schema.name, first), (schema.name, second)} <= set(project.contributions(entry.uid)):
            continue
        reviewed = reviewers(project, entry, schema.name, project.text(entry)[0])
        shared = intersection(reviewed[first], reviewed[second])
        documents += bool(shared)
        ours, theirs = (
            within(accepted_items(project, entry, schema.name, person), shared) for person in (first, second)
        )
        if schema.shape == "chain":
            chains.append((clusters(ours), clusters(theirs)))
        for place, labels, cell in (
            _mention_cases(*chains[-1]) if schema.shape == "chain" else _cases(schema, ours, theirs)
        ):
            cells.setdefault(cell[0], {}).setdefault(cell[1], []).append(Case(entry.uid, place, labels))
    return Agreement(schema.name, (first, second), documents, cells, _chain_f1(chains) if chains else None)


def _cases(layer: Layer, first: list[Item], second: list[Item]) -> Iterator[tuple[Place, Labels, Labels]]:
    """Each place with the two labels, and with the cell of the matrix in which it counts."""
    ours, theirs = _labels(first), _labels(second)
    for place in sorted(ours.keys() | theirs.keys()):
        for labels in _paired(ours.get(place, []), theirs.get(place, [])):
            yield (
                place,
                labels,
                _predicate_cell(labels) if layer.shape == "predicate" and not place[0] else labels,
            )


def _mention_cases(first: Clusters, second: Clusters) -> Iterator[tuple[Place, Labels, Labels]]:
    """A mention agrees if both put it after the same one, among those that both marked."""
    shared = {mention for chain in first for mention in chain} & {
        mention for chain in second for mention in chain
    }

    def antecedents(chains: Clusters) -> dict[Fragments, Fragments]:
        found = {}
        for chain in chains:
            previous: Fragments = ()
            for mention in chain:
                found[mention], previous = previous, mention if mention in shared else previous
        return found

    ours, theirs = antecedents(first), antecedents(second)
    for mention in sorted(ours.keys() | theirs.keys()):
        one, other = (
            UNMARKED if mention not in side else "refers back" if side[mention] else "starts a chain"
            for side in (ours, theirs)
        )
        labels = one, "to another" if one == other and ours[mention] != theirs[mention] else other
        yield ((), mention), labels, labels


def _chain_f1(documents: list[tuple[Clusters, Clusters]]) -> dict[str, float | None]:
    from annotator.learning.chain_scores import ChainScores

    scores = ChainScores()
    for first, second in documents:
        scores.add(first, second)
    return {"conll": scores.conll} | {name: metric.f1 for name, metric in scores.by_metric.items()}


def busiest_pair_first(project: Project, layer: str) -> list[str]:
    """Everyone who reviewed the layer, starting with the two who share most documents."""
    people = project.annotators(layer)
    shared = Counter(
        pair
        for entry in project.entries()
        if len(people) > 2
        for pair in combinations(
            [name for on, name in project.contributions(entry.uid) if on == layer and name in people], 2
        )
    )
    return list(dict.fromkeys([*(shared.most_common(1)[0][0] if shared else ()), *people]))


def _pair(project: Project, layer: Layer, named: Sequence[str]) -> Sequence[str]:
    for name in named:
        project.require_annotator(name)
    people = named or project.annotators(layer.name)
    if len(set(people)) == len(people) == 2:
        return people
    if len(people) < 2 and not named:
        who = f"only {people[0]} has" if people else "nobody has"
        raise AnnotatorError(
            f"Agreement takes two people, but in {project.path} {who} reviewed {layer.name}. "
            "Have a second person review the same text, or import their work under their name."
        )
    raise AnnotatorError(
        f"Name two different people to compare, from: {', '.join(project.annotators(layer.name))}."
    )


def _labels(items: list[Item]) -> dict[Place, list[str]]:
    labels: dict[Place, list[str]] = {}
    for place, item in places(items):
        labels.setdefault(place, []).append(item.label)
    return labels


def _paired(ours: list[str], theirs: list[str]) -> Iterator[tuple[str, str]]:
    """Where a place has several labels, equal ones pair up first."""
    if len(ours) > 1 or len(theirs) > 1:
        both = Counter(ours) & Counter(theirs)
        ours, theirs = ([*both.elements(), *(Counter(labels) - both).elements()] for labels in (ours, theirs))
    return zip_longest(ours, theirs, fillvalue=UNMARKED)


def _predicate_cell(labels: tuple[str, str]) -> tuple[str, str]:
    """Rolesets share a row: as thousands of categories they would make chance agreement look like none."""
    first, second = (UNMARKED if label == UNMARKED else SAME_ROLESET for label in labels)
    return first, OTHER_ROLESET if UNMARKED not in labels and labels[0] != labels[1] else second
