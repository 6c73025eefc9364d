"""Which of two texts is the easier: De Clercq's (2015) binary and five-way tasks, learnt by LibSVM."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from annotator.analysis.readability.catalogue import FEATURES, FEWEST_WORDS, GROUPS
from annotator.analysis.readability.features import Profile
from annotator.analysis.readability.frequencies import user_reference
from annotator.analysis.readability.judgements import Pairs, gather, pooled_pairs
from annotator.analysis.readability.reports import PairFindings, PairOutcome, PairPlan
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.people import PROJECT_MODEL
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import derived_layers
from annotator.jobs.experiments.checking import checked_plan
from annotator.jobs.holding import digest
from annotator.jobs.standing import standing_texts
from annotator.learning.experiments.plans import LearnerName, Plan, Search, Value
from annotator.learning.experiments.search import evolve
from annotator.learning.experiments.significance import Estimate, holm
from annotator.learning.experiments.task import Counts, Indices, Piece, Setup
from annotator.store.assessments import SCALE
from annotator.store.project import Project

Fold = tuple[Indices, Indices]
"""The pairs to learn from and to test on."""
_SVM: LearnerName = "linear"
"""The search wants a learner's name, and this task has only one learner."""
_MAJORITY = Setup("starter")
_SETUPS = {
    "Neither layer": Setup(_SVM, frozenset(("coref", "srl"))),
    "With coreference": Setup(_SVM, frozenset(("srl",))),
    "With roles": Setup(_SVM, frozenset(("coref",))),
    "With both": Setup(_SVM),
    "With both, gamma by variance": Setup(_SVM, options=(("gamma", "scale"),)),
}
"""LibSVM's own gamma makes a kernel so wide on these vectors that it may only ever answer "equal"."""
_SPACE: dict[str, Sequence[Value]] = {
    "kernel": ("rbf", "linear", "poly", "sigmoid"),
    "C": (1.0, *(2.0**power for power in range(-6, 13, 2) if power)),
    "gamma": ("auto", *(2.0**power for power in range(-14, 5, 2))),
    "degree": (3, 2, 4, 5),
}
_MOST_LEARNT, _MOST_TESTED, _MOST_SEARCHED, _MOST_STEPS = 5_000, 4_000, 1_000, 50_000
"""Pairs, and the solver's iterations: its cost grows faster than the data."""
_FEWEST_TEXTS, _FEWEST_TESTED, _ENOUGH_TESTED = 6, 10, 200


class _PairTask:
    """The pieces are pairs, each in both directions. A pair's vector is the left text's less the right's."""

    def __init__(self, vectors: NDArray[np.float64], pairs: NDArray[np.intp], plan: PairPlan) -> None:
        self.pieces: Sequence[Piece] = ()
        if plan.task == "binary":
            pairs = pairs[pairs[:, 2] != 0]
            pairs[:, 2] = np.sign(pairs[:, 2])
        both = np.concatenate([pairs, pairs[:, [1, 0, 2]] * [1, 1, -1]])
        self.left, self.right, self._answers = np.random.default_rng(plan.seed).permutation(both).T
        self._vectors, self._plan = vectors, plan
        self.everything: Indices = np.arange(len(both))

    def folds(self, among: Indices, count: int, families: Indices, most: int) -> Iterator[Fold]:
        """Split by text, a pair is used only where both its texts are on one side."""
        if self._plan.split == "pair":
            lefts = rights = among % count
        else:
            present = np.unique(families[np.concatenate([self.left[among], self.right[among]])])
            homes = np.zeros(families.max() + 1, np.intp)
            homes[np.random.default_rng(self._plan.seed).permutation(present)] = (
                np.arange(len(present)) % count
            )
            lefts, rights = homes[families[self.left[among]]], homes[families[self.right[among]]]
        for fold in range(count):
            train, test = among[(lefts != fold) & (rights != fold)], among[(lefts == fold) & (rights == fold)]
            if len(train) and len(test):
                yield train[:most], test[:most]

    def attempt(self, setup: Setup, train: Indices, test: Indices, progress: Progress = silent) -> Counts:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import SVC

        answers = self._answers[train]
        if setup == _MAJORITY or len(set(answers)) < 2:
            offered = np.full(len(test), Counter(answers.tolist()).most_common(1)[0][0])
        else:
            off = {name for switch in setup.off for name in GROUPS.get(switch, [switch])}
            vectors = self._vectors[:, [name not in off for name in FEATURES]]
            learnt, tested = (vectors[self.left[each]] - vectors[self.right[each]] for each in (train, test))
            low, width = learnt.min(axis=0), np.ptp(learnt, axis=0)
            width[width == 0] = np.inf
            machine = SVC(**{"gamma": "auto", **dict(setup.options)}, max_iter=_MOST_STEPS)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                try:
                    offered = machine.fit((learnt - low) / width, answers).predict((tested - low) / width)
                except ValueError:  # A steep polynomial overflows, and gets no pair right.
                    offered = np.full(len(test), np.nan)
        return np.column_stack([offered == self._answers[test], np.ones(len(test))])

    def measure(self, sums: Counts) -> Counts:
        return np.repeat(sums[:, :1] / np.maximum(sums[:, 1:], 1), 3, axis=1)

    def switches(self) -> Sequence[str]:
        return [*GROUPS] if self._plan.search == "groups" else [*GROUPS["coref"], *GROUPS["srl"]]

    def hyperparameters(self, learner: LearnerName) -> Mapping[str, Sequence[Value]]:
        return _SPACE

    def gold_inputs(self) -> Mapping[str, Indices]:
        return {}


def _language(project: Project, pairs: Pairs, lang: str) -> str:
    languages = {entry.uid: entry.lang for entry in project.entries()}
    sizes = Counter(languages[left] for left, right in pairs if languages[left] == languages[right])
    return lang or max(LANGUAGES, key=sizes.__getitem__)


def run_pair_experiment(project: Project, plan: PairPlan, progress: Progress = silent) -> PairFindings:
    """On everyone's judgements. The same plan on the same work gives the same result."""
    plan = checked_plan(plan, plan.lang)
    progress("Gathering judgements", 0)
    pairs = pooled_pairs(gather(project))
    plan, judged = (
        replace(plan, lang=_language(project, pairs, plan.lang)),
        {uid for pair in pairs for uid in pair},
    )
    entries = [entry for entry in project.entries() if entry.uid in judged and entry.lang == plan.lang]
    # A model owns no corrections, so under its name the layers are as predicted.
    whose, layers = PROJECT_MODEL if plan.is_automatic else "", derived_layers()[SCALE].derived_from
    rows, digests, numbers = list[list[float]](), list[int](), dict[str, int]()
    for entry, text in standing_texts(project, entries, layers, whose, stage(progress, 0, 0.3)):
        if (profile := Profile(text, text.sentences, text.layers)).size >= FEWEST_WORDS:
            numbers[entry.uid] = len(rows)
            rows.append(profile.features(user_reference(plan.lang)))
            digests.append(digest(text.text))
    usable = [
        (numbers[left], numbers[right], answer)
        for (left, right), answer in pairs.items()
        if left in numbers and right in numbers
    ]
    task = _PairTask(np.array(rows), np.array(usable, np.intp).reshape(-1, 3), plan)
    families = np.unique(digests, return_inverse=True)[1]  # Copies of a text stay together.
    is_enough = len(rows) >= _FEWEST_TEXTS and len(task.everything)
    count = min(plan.folds, len(rows) // 3) if plan.split == "text" else plan.folds
    folds = list(task.folds(task.everything, count, families, _MOST_LEARNT)) if is_enough else []
    folds = [(train, test[:_MOST_TESTED]) for train, test in folds]
    if sum(len(test) for _, test in folds) < _FEWEST_TESTED:
        raise AnnotatorError(
            f"{project.path} has too few judged {LANGUAGES[plan.lang]} pairs for this task: "
            f"{len(task.everything) // 2:,}, among {len(rows):,} texts. Judge more, or use fewer folds."
        )
    return _conduct(task, plan, folds, families, stage(progress, 0.3, 1))


def _searched(
    task: _PairTask, plan: PairPlan, folds: Sequence[Fold], progress: Progress
) -> tuple[Setup, Search]:
    def fitness(setup: Setup) -> float:
        rows = [task.attempt(setup, *fold) for fold in folds]
        return float(np.concatenate(rows)[:, 0].mean()) if rows else 0.0

    settings = Plan(SCALE, seed=plan.seed, population=plan.population, generations=plan.generations)
    return evolve(task, _SVM, settings, fitness, progress)


def _conduct(
    task: _PairTask, plan: PairPlan, folds: Sequence[Fold], families: Indices, progress: Progress
) -> PairFindings:
    share, search = 1 if plan.search == "none" else 0.2, None
    results: dict[str, list[Counts]] = {name: [] for name in ("Majority class", *_SETUPS)}
    for number, fold in enumerate(folds):
        for name, setup in {"Majority class": _MAJORITY, **_SETUPS}.items():
            progress(f"Fold {number + 1} of {len(folds)}", share * number / len(folds))
            results[name].append(task.attempt(setup, *fold))
    for number, (train, test) in enumerate(folds if plan.search != "none" else ()):
        # Each fold searches among its own training pairs, so no test pair takes part in the choice.
        part = stage(stage(progress, share, 1), number / len(folds), (number + 1) / len(folds))
        best, found = _searched(task, plan, list(task.folds(train, 2, families, _MOST_SEARCHED)), part)
        results.setdefault("Genetic search", []).append(task.attempt(best, train, test))
        search = search or found
    tested = np.concatenate([test for _, test in folds])
    groups = np.unique(np.minimum(task.left[tested], task.right[tested]), return_inverse=True)[1]
    estimates = {
        name: Estimate(np.concatenate(rows), groups, task.measure, plan.seed)
        for name, rows in results.items()
    }
    _, base, *rivals = estimates
    gains = [estimates[name].against(estimates[base], base) for name in rivals]
    corrected = zip(rivals, gains, holm([gain.p for gain in gains]), strict=True)
    differences = {name: replace(gain, p=p) for name, gain, p in corrected}
    outcomes = [
        PairOutcome(name, each.score, each.low, each.high, differences.get(name))
        for name, each in estimates.items()
    ]
    notes = [
        f"{len(folds)} folds of texts. Both texts of every test pair are new to the learner."
        if plan.split == "text"
        else f"{len(folds)} folds of pairs, as in the source. The learner has seen the test texts, "
        "and mostly the mirrored pair, so these figures flatter.",
        "The intervals draw pairs in groups by one of their texts, so they are somewhat too narrow.",
    ]
    if any(len(train) == _MOST_LEARNT for train, _ in folds):
        notes.append(
            f"A fold learns from a sample of {_MOST_LEARNT:,} pairs and tests at most {_MOST_TESTED:,}."
        )
    if len(tested) < _ENOUGH_TESTED:
        notes.append("So few pairs give only a rough figure, whatever the intervals say.")
    if search:
        notes.append(
            "Each fold has a search of its own within its training pairs. The first fold's is shown."
        )
    return PairFindings(plan, len(families), len(tested), outcomes, search, notes)
