"""Each protocol lays out conditions; one routine trains, tests and compares them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from annotator.core.errors import AnnotatorError
from annotator.core.progress import Progress, silent, stage
from annotator.core.wording import counted
from annotator.learning.experiments import plans
from annotator.learning.experiments.plans import (
    LEARNERS,
    Difference,
    Findings,
    LearnerName,
    Outcome,
    Plan,
    Search,
)
from annotator.learning.experiments.search import evolve
from annotator.learning.experiments.significance import Estimate, holm
from annotator.learning.experiments.splits import ENOUGH_TO_RESAMPLE, Split, Splitter
from annotator.learning.experiments.task import Counts, Indices, Setup, Task

FEWEST_SENTENCES = 10
_DOUBLINGS, _SMALLEST_STEP, _HELD_OUT_ONE_IN = 5, 5, 4


@dataclass(frozen=True, eq=False)
class _Condition:
    name: str
    setup: Setup
    splits: Sequence[Split]
    baseline: "_Condition | None" = None
    """It is tested on the same pieces."""
    genre: str = ""


class _Experiment:
    def __init__(self, task: Task, plan: Plan) -> None:
        self.task, self.plan, self.splitter = task, plan, Splitter(task.pieces, plan.seed)
        self.notes: dict[str, None] = {}
        self.searches: list[Search] = []

    def folds(self, members: Indices | None = None, where: str = "", wanted: int = 0) -> list[Split]:
        members = self.splitter.everything if members is None else members
        folds = self.splitter.folds(members, wanted := wanted or self.plan.folds)
        if len(folds) < 2:
            raise AnnotatorError(f"There is too little text{where} to split. Review more and try again.")
        if not self.splitter.by_document(members):
            self.notes[
                f"There are too few documents{where}, or one is most of the text, so stretches of one "
                "document are on both sides of a split. That flatters the scores."
            ] = None
        elif len(folds) < wanted:
            self.notes[f"There are {len(folds)} documents{where}, and so {len(folds)} folds."] = None
        return folds

    def cross_validation(self) -> Iterator[_Condition]:
        folds, first = self.folds(), None
        for learner in self.plan.learners:
            yield (condition := _Condition("", Setup(learner), folds, first))
            first = first or condition

    def genres(self, learner: LearnerName) -> Iterator[_Condition]:
        splitter, setup, genres = self.splitter, Setup(learner), self._genres()
        in_domain = {}
        for genre, own in genres.items():
            folds, others = (
                self.folds(own, f" in {genre}"),
                [genres[name] for name in genres if name != genre],
            )
            rest, size = np.sort(np.concatenate(others)), round(fmean(splitter.size(f.train) for f in folds))
            yield (baseline := _Condition(plans.OWN, setup, folds, genre=genre))
            in_domain[genre] = baseline
            for name, splits in {
                plans.OTHER: [Split(splitter.blend(others, size), own)],
                plans.MIXED: [Split(splitter.blend([train, *others], size), test) for train, test in folds],
                plans.ALL_OTHERS: [Split(rest, own)],
                plans.EVERYTHING: [Split(np.union1d(train, rest), test) for train, test in folds],
            }.items():
                yield _Condition(name, setup, splits, baseline, genre)
        for source in genres if len(genres) > 2 else ():  # Of two, the one is already "all other genres".
            for genre, own in genres.items():
                if genre != source:
                    splits = [Split(genres[source], own)]
                    yield _Condition(plans.ONLY + source, setup, splits, in_domain[genre], genre)

    def _genres(self) -> dict[str, Indices]:
        names = np.array([piece.genre for piece in self.task.pieces])
        found = {name: np.flatnonzero(names == name) for name in sorted(set(names.tolist()))}
        usable = {
            name: own for name, own in found.items() if name and self.splitter.size(own) >= FEWEST_SENTENCES
        }
        sizes = {
            name: f"{name or 'no genre'} ({counted(self.splitter.size(own), 'sentence')})"
            for name, own in found.items()
        }
        if len(usable) < 2:
            raise AnnotatorError(
                f"Comparing genres takes two with {FEWEST_SENTENCES} reviewed sentences each, and there is: "
                f"{', '.join(sizes.values())}. Give documents a genre "
                '("meta": {"genre": "news"} in JSON Lines), or review more.'
            )
        if left_out := [size for name, size in sizes.items() if name not in usable]:
            self.notes[f"Left out: {', '.join(left_out)}."] = None
        return usable

    def curve(self, learner: LearnerName) -> Iterator[_Condition]:
        folds, splitter, previous = self.folds(), self.splitter, None
        if learner == "adapted":
            splits = [Split(splitter.everything[:0], splitter.everything)]
            yield (previous := _Condition("0 sentences", Setup(learner), splits))
        for halvings in range(_DOUBLINGS, -1, -1):
            splits = [
                Split(splitter.sample(train, splitter.size(train) >> halvings), test) for train, test in folds
            ]
            size = self.trained_on(splits)
            is_new = not previous or size > self.trained_on(previous.splits)
            if is_new and (size >= _SMALLEST_STEP or not halvings):
                yield (previous := _Condition(counted(size, "sentence"), Setup(learner), splits, previous))

    def ablation(self, learner: LearnerName) -> Iterator[_Condition]:
        folds, switches = self.folds(), self.task.switches()
        yield (whole := _Condition("All features", Setup(learner), folds))
        for name in switches:
            yield _Condition(plans.WITHOUT + name, Setup(learner, frozenset([name])), folds, whole)
        for name in () if self.plan.each_feature else switches:
            yield _Condition(plans.ONLY + name, Setup(learner, frozenset(switches) - {name}), folds, whole)

    def inputs(self, learner: LearnerName) -> Iterator[_Condition]:
        given = self.task.gold_inputs()
        if not given:
            raise AnnotatorError(
                "None of the reviewed sentences has gold input to compare with predicted input. "
                "Import a treebank (CoNLL-U or Alpino), or correct some trees, and try again."
            )
        tested = np.unique(np.concatenate(list(given.values())))
        for name, own in given.items():
            self.notes[f"Gold {name}: {counted(self.splitter.size(own), 'sentence')}."] = None
        folds = [Split(train, np.intersect1d(test, tested)) for train, test in self.folds()]
        folds, gold, none = [fold for fold in folds if len(fold.test)], frozenset(given), frozenset[str]()
        yield (whole := _Condition("Gold input", Setup(learner, gold=(gold, gold)), folds))
        for name in given if len(given) > 1 else ():
            yield _Condition(f"Predicted {name}", Setup(learner, gold=(gold, gold - {name})), folds, whole)
        yield _Condition(plans.PREDICTED, Setup(learner, gold=(gold, none)), folds, whole)
        if learner != "starter":
            yield _Condition("Predicted in training too", Setup(learner, gold=(none, none)), folds, whole)

    def search(self, learner: LearnerName, progress: Progress) -> Iterator[_Condition]:
        outer = self.folds(wanted=_HELD_OUT_ONE_IN)
        held_out = min(outer, key=lambda fold: abs(len(fold.train) - (_HELD_OUT_ONE_IN - 1) * len(fold.test)))
        inner = self.folds(held_out.train, " for the search")

        def fitness(setup: Setup) -> float:
            return float(self.task.measure(self.counts(setup, inner, silent).sum(axis=0)[None])[0, 0])

        fittest, found = evolve(self.task, learner, self.plan, fitness, progress)
        self.searches.append(found)
        yield (usual := _Condition("Before the search", Setup(learner), [held_out]))
        yield _Condition("After the search", fittest, [held_out], usual)

    def trained_on(self, splits: Sequence[Split]) -> int:
        return round(fmean(self.splitter.size(split.train) for split in splits))

    def counts(self, setup: Setup, splits: Sequence[Split], progress: Progress) -> Counts:
        """A row for each piece tested, in the order of the pieces."""
        rows = [
            self.task.attempt(setup, *split, stage(progress, at / len(splits), (at + 1) / len(splits)))
            for at, split in enumerate(splits)
        ]
        return np.concatenate(rows)[np.argsort(np.concatenate([split.test for split in splits]))]

    def outcomes(self, conditions: Sequence[_Condition], progress: Progress) -> list[Outcome]:
        estimates: dict[_Condition, Estimate] = {}
        work = np.cumsum([0, *(sum(len(train) + len(test) for train, test in c.splits) for c in conditions)])
        outcomes = []
        for at, each in enumerate(conditions):
            learner, tested = each.setup.learner, np.sort(np.concatenate([test for _, test in each.splits]))
            title = ", ".join(filter(None, (LEARNERS[learner], each.genre, each.name)))
            part = _titled(stage(progress, *(work[at : at + 2] / work[-1]).tolist()), title)
            part("", 0)
            groups = self.splitter.groups(tested, ENOUGH_TO_RESAMPLE)
            if not self.splitter.by_document(tested, ENOUGH_TO_RESAMPLE):
                self.notes[
                    f"With under {ENOUGH_TO_RESAMPLE} documents tested, intervals and p-values are "
                    "rough. They speak for these documents, not for others."
                ] = None
            counts = self.counts(each.setup, each.splits, part)
            estimates[each] = own = Estimate(counts, groups, self.task.measure, self.plan.seed)
            base = each.baseline
            outcomes.append(
                Outcome(
                    *(learner, each.name, each.genre),
                    *(
                        0 if learner == "starter" else self.trained_on(each.splits),
                        self.splitter.size(tested),
                    ),
                    *(own.score, own.low, own.high, own.precision, own.recall),
                    own.against(estimates[base], base.name or LEARNERS[base.setup.learner]) if base else None,
                )
            )
        return _corrected(conditions, outcomes)


def _titled(progress: Progress, title: str) -> Progress:
    return lambda _, share: progress(title, share)


def _corrected(conditions: Sequence[_Condition], outcomes: list[Outcome]) -> list[Outcome]:
    """Comparisons that lead back to one baseline answer one question, and are corrected together."""
    families: dict[_Condition, dict[int, Difference]] = {}
    for at, (root, outcome) in enumerate(zip(conditions, outcomes, strict=True)):
        while root.baseline:
            root = root.baseline
        if outcome.difference:
            families.setdefault(root, {})[at] = outcome.difference
    for family in families.values():
        for at, p in zip(family, holm([each.p for each in family.values()]), strict=True):
            outcomes[at] = replace(outcomes[at], difference=replace(family[at], p=p))
    return outcomes


def require_enough(sentences: int) -> None:
    if sentences < FEWEST_SENTENCES:
        raise AnnotatorError(
            f"An experiment takes at least {FEWEST_SENTENCES} reviewed sentences, and there "
            f"{'is' if sentences == 1 else 'are'} {sentences}. Review more and try again."
        )


def conduct(task: Task, plan: Plan, progress: Progress = silent) -> Findings:
    """Run the plan's protocol with each of its learners."""
    experiment, conditions = _Experiment(task, plan), list[_Condition]()
    require_enough(sum(piece.size for piece in task.pieces))
    if plan.protocol == "cross-validation":
        conditions += experiment.cross_validation()
    elif plan.protocol == "search":
        share = 0.95 / len(plan.learners)
        for at, learner in enumerate(plan.learners):
            conditions += experiment.search(learner, stage(progress, at * share, (at + 1) * share))
        progress = stage(progress, 0.95, 1)
    else:
        for learner in plan.learners:
            conditions += getattr(experiment, plan.protocol)(learner)
    return Findings(experiment.outcomes(conditions, progress), experiment.searches, list(experiment.notes))
