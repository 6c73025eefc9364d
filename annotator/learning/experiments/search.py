"""Features and hyperparameters searched together by a genetic algorithm (De Clercq 2015)."""

import logging
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from annotator.core.progress import Progress
from annotator.learning.experiments.plans import LearnerName, Plan, Search
from annotator.learning.experiments.task import Setup, Task

_PATIENCE, _TOURNAMENT, _CROSSOVER, _BEST_VALUES = 5, 3, 0.9, 3
# The library logs every exception that passes through it, and cancelling is one.
_QUIET = logging.Logger(__name__, logging.CRITICAL)


def evolve(
    task: Task, learner: LearnerName, plan: Plan, fitness: Callable[[Setup], float], progress: Progress
) -> tuple[Setup, Search]:
    """The fittest setup. The plan's own is in the first generation, and stays unless another is fitter."""
    from pygad import GA

    switches, space = task.switches(), task.hyperparameters(learner)
    sizes = [*(2 for _ in switches), *map(len, space.values())]
    known: dict[Setup, float] = {}
    generations: list[list[float]] = []

    def decoded(genome: Sequence[int]) -> Setup:
        off = frozenset(name for name, gene in zip(switches, genome, strict=False) if gene)
        genes = zip(space.items(), genome[len(switches) :], strict=True)
        return Setup(learner, off, tuple((name, values[gene]) for (name, values), gene in genes))

    def judged(search: Any, genome: Sequence[int], _: int) -> float:
        if (setup := decoded(genome)) not in known:
            done = search.generations_completed
            progress(f"Generation {done + 1}, setup {len(known) + 1:,}", done / (plan.generations + 1))
            known[setup] = fitness(setup) if len(setup.off) < len(switches) else 0.0
        return known[setup]

    def note_generation(search: Any, *_: object) -> str | None:
        generations.append([judged(search, genome, 0) for genome in search.population])
        best = [max(each) for each in generations]
        return "stop" if len(best) > _PATIENCE and best[-1] <= best[-1 - _PATIENCE] else None

    first = np.random.default_rng(plan.seed).integers(sizes, size=(plan.population, len(sizes)))
    first[0] = 0
    GA(
        num_generations=plan.generations,
        num_parents_mating=plan.population,
        fitness_func=judged,
        initial_population=first,
        gene_type=int,
        gene_space=[list(range(size)) for size in sizes],
        parent_selection_type="tournament",
        K_tournament=_TOURNAMENT,
        crossover_type="uniform",
        crossover_probability=_CROSSOVER,
        mutation_probability=1 / len(sizes),
        keep_elitism=1,
        on_start=lambda search: note_generation(search),
        on_generation=lambda search: note_generation(search),
        random_seed=plan.seed,
        suppress_warnings=True,
        logger=_QUIET,
    ).run()
    fittest = max(known, key=known.__getitem__)
    top = sorted({round(value, 4) for value in known.values()})[-_BEST_VALUES:]
    leaders = [setup for setup, value in known.items() if round(value, 4) in top]
    return fittest, Search(
        learner,
        [max(each) for each in generations],
        [fmean(each) for each in generations],
        len(known),
        dict(fittest.options),
        [name for name in switches if name not in fittest.off],
        {name: fmean(name not in setup.off for setup in leaders) for name in switches},
    )
