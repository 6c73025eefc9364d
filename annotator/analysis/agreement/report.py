"""The report on agreement, as plain data that can go from a worker to the window."""

from typing import Literal

from msgspec import Struct, to_builtins

from annotator.core.items import Place
from annotator.core.wording import coefficient, counted, percent

UNMARKED = "(none)"
"""Stands for the label of a person who marked nothing where another did."""
RESAMPLES = 1000
Topic = Literal["overall", "finding", "labelling", "chains", "suggestions"]
TOPICS: dict[Topic, str] = {
    "chains": "Chains",
    "overall": "Overall",
    "finding": "Finding",
    "labelling": "Labelling",
    "suggestions": "Shared suggestions",
}
Breakdown = Literal["label", "document", "genre", "pair"]


class Estimate(Struct, frozen=True, gc=False):
    """A value with its 95% interval. None is undefined or, for the interval, too little to resample."""

    value: float | None
    low: float | None = None
    high: float | None = None

    def interval(self, *, is_share: bool = False) -> str:
        write = percent if is_share else coefficient
        return "" if self.low is None else f"{write(self.low).removesuffix('%')} to {write(self.high)}"


class Figure(Struct, frozen=True):
    name: str
    title: str
    topic: Topic
    estimate: Estimate
    meaning: str
    is_share: bool = False

    @property
    def shown(self) -> str:
        return (percent if self.is_share else coefficient)(self.estimate.value)

    @property
    def interval(self) -> str:
        return self.estimate.interval(is_share=self.is_share)


class Counts(Struct, frozen=True, gc=False):
    """Summed over pairs of people."""

    agreed: int = 0
    labelled_differently: int = 0
    marked_by_one: int = 0
    matched: int = 0
    """Places that both marked, whatever their labels."""
    partial: int = 0
    """Pairs of places that overlap without being the same."""
    missed: int = 0
    """Places that one marked and the other did not touch."""
    shared_suggestions: int = 0
    """Agreements in which both took a suggestion as it came."""

    @property
    def cases(self) -> int:
        return self.agreed + self.labelled_differently + self.marked_by_one

    def beside(self, topic: Topic) -> str:
        """What to show next to a coefficient."""
        if topic in ("finding", "chains"):
            return f"{self.matched:,} matched · {self.partial:,} partial · {self.missed:,} missed"
        if topic == "labelling":
            return f"{self.agreed:,} same · {self.labelled_differently:,} different"
        if topic == "suggestions":
            return f"{self.shared_suggestions:,} of {counted(self.agreed, 'agreement')}"
        return f"{self.agreed:,} of {counted(self.cases, 'case')} agree"


class Row(Struct, frozen=True, gc=False):
    """Of a breakdown."""

    name: str
    f1: Estimate
    kappa: Estimate
    counts: Counts
    disputed: list[int]
    """The numbers of the instances on which they differ."""


class Instance(Struct, frozen=True, array_like=True, gc=False):
    """A case, as it is listed."""

    document: int
    place: Place
    answers: list[str | None]
    """By person; None for those who are not compared here."""


class Cell(Struct, frozen=True):
    """Of the confusion matrix. With more than two people it is folded: `first` is not after `second`."""

    first: int
    second: int
    count: int
    instances: list[int]


class Comparison(Struct, frozen=True):
    """One question that people answered, such as where the arguments are and which roles they have."""

    name: str
    title: str
    counts: Counts
    figures: list[Figure]
    verdict: str
    method: str
    labels: list[str]
    """`UNMARKED` if it occurs, then the commonest first or, on a scale, in its order."""
    cells: list[Cell]
    instances: list[Instance]
    breakdowns: dict[Breakdown, list[Row]]

    def value(self, name: str) -> float | None:
        return next((figure.estimate.value for figure in self.figures if figure.name == name), None)

    def by_topic(self) -> dict[Topic, list[Figure]]:
        topics = {topic: [figure for figure in self.figures if figure.topic == topic] for topic in TOPICS}
        return {topic: figures for topic, figures in topics.items() if figures}

    def headlines(self) -> list[Figure]:
        """The first of each topic, or the first few of the only one."""
        topics = self.by_topic()
        shared = topics.pop("suggestions", [])[: bool(self.counts.shared_suggestions)]
        if "chains" in topics:
            topics.pop("labelling", None)  # The chain scores say it better.
        return [figure for each in topics.values() for figure in each[: 1 if len(topics) > 1 else 3]] + shared

    @property
    def finds(self) -> bool:
        """Whether places that only one person marked are cases here."""
        return any(figure.topic == "finding" for figure in self.figures)

    def disputes(self) -> list[Cell]:
        return sorted(
            (cell for cell in self.cells if cell.first != cell.second), key=lambda cell: -cell.count
        )

    def as_json(self) -> dict[str, object]:
        def flat(counts: Counts) -> dict[str, object]:
            return {"cases": counts.cases, **to_builtins(counts)}

        def row(each: Row) -> dict[str, object]:
            estimates = {"f1": each.f1, "cohen_kappa": each.kappa}
            return {"name": each.name, **_values(estimates), **flat(each.counts)}

        return {
            **_values({figure.name: figure.estimate for figure in self.figures}),
            **flat(self.counts),
            "meanings": {figure.name: figure.meaning for figure in self.figures},
            "verdict": self.verdict,
            "method": self.method,
            "confusion": [
                [self.labels[cell.first], self.labels[cell.second], cell.count] for cell in self.cells
            ],
            **{f"by_{name}": [row(each) for each in rows] for name, rows in self.breakdowns.items()},
        }


def _values(estimates: dict[str, Estimate]) -> dict[str, object]:
    intervals = {
        name: None if each.low is None else [each.low, each.high] for name, each in estimates.items()
    }
    return {**{name: each.value for name, each in estimates.items()}, "intervals": intervals}


class Agreement(Struct, frozen=True):
    layer: str
    annotators: list[str]
    documents: list[str]
    """The uids of those in which two of them reviewed the same text."""
    comparisons: list[Comparison]
    """The first speaks for the layer. There is none if there is nothing to compare."""

    def value(self, name: str) -> float | None:
        return self.comparisons[0].value(name) if self.comparisons else None

    @property
    def cohen_kappa(self) -> float | None:
        """Where there is nothing to find, as in ratings of whole texts, it is that of the answers."""
        finds = bool(self.comparisons) and self.comparisons[0].finds
        kappa = self.value("cohen_kappa")
        return self.value("label_kappa") if kappa is None and not finds else kappa

    @property
    def f1(self) -> float | None:
        return self.value("f1")

    @property
    def scope(self) -> str:
        return f"{listed(self.annotators)} on {self.layer}, {self.extent}"

    @property
    def extent(self) -> str:
        return f"in {counted(len(self.documents), 'document')}" + ", pair by pair" * (
            len(self.annotators) > 2
        )

    def verdict(self) -> str:
        if self.comparisons:
            return self.comparisons[0].verdict
        who = ("both " if len(self.annotators) == 2 else "two of ") + listed(self.annotators)
        if self.documents:
            return f"There is nothing to compare: no {self.layer} are marked in the text that {who} reviewed."
        return f"There is nothing to compare: no {self.layer} were reviewed by {who}."

    def caption(self, instance: Instance) -> str:
        givers: dict[str, list[str]] = {}
        for person, answer in zip(self.annotators, instance.answers, strict=True):
            if answer is not None:
                givers.setdefault(answer, []).append(person)
        return "; ".join(f"{', '.join(people)}: {answer}" for answer, people in givers.items())

    def grid(self, comparison: Comparison) -> dict[tuple[int, int], Cell]:
        """The cells by row and column, as they are drawn."""
        cells = {(cell.first, cell.second): cell for cell in comparison.cells}
        mirrored = {(column, row): cell for (row, column), cell in cells.items()}
        return cells if len(self.annotators) == 2 else cells | mirrored

    def as_json(self) -> dict[str, object]:
        """The first comparison's fields are at the top, and the others' under `parts`."""
        return {
            "layer": self.layer,
            "annotators": self.annotators,
            "documents": len(self.documents),
            "cohen_kappa": self.cohen_kappa,
            "f1": None,
            "cases": 0,
            "verdict": self.verdict(),
            **(self.comparisons[0].as_json() if self.comparisons else {}),
            "parts": {each.name: each.as_json() for each in self.comparisons[1:]},
        }


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
