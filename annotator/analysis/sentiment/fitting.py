"""Learning the weights of rhetorical elements, by a particle swarm, and the offsets."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from annotator.analysis.sentiment.reading import Numbers, Reading
from annotator.analysis.sentiment.schemes import ELEMENTS, LEARNED, WEIGHTINGS, Method, Path, Scheme, Tuning
from annotator.analysis.sentiment.scoring import contributions, counted_rows, offset
from annotator.core.progress import Progress, silent

_PARTICLES, _GENERATIONS, _INERTIA, _OWN, _SHARED = 25, 100, 0.8, 0.8, 0.95
_HEAVIEST, _DECAYS = 2.0, (1.01, 2.0)
_DEEPEST = 8
"""Deeper levels count for next to nothing, and are left out while searching."""
_SOFTNESS, _CAUTION = 0.25, 0.3


def swarm(fitness: Callable[[Numbers], Numbers], first: Numbers, low: Numbers, high: Numbers) -> Numbers:
    """The fittest place found. `fitness` takes a row for each particle; one of them starts at `first`."""
    random = np.random.default_rng(0)
    places = np.clip(first + random.normal(size=(_PARTICLES, len(first))) * (high - low) / 6, low, high)
    places[0] = first
    speeds, own, own_fitness = np.zeros_like(places), places.copy(), fitness(places)
    for _ in range(_GENERATIONS):
        pulls = random.random((2, *places.shape))
        best = own[own_fitness.argmax()]
        speeds = _INERTIA * speeds + _OWN * pulls[0] * (own - places) + _SHARED * pulls[1] * (best - places)
        places = np.clip(places + speeds, low, high)
        is_better = (found := fitness(places)) > own_fitness
        own[is_better], own_fitness[is_better] = places[is_better], found[is_better]
    return np.asarray(own[own_fitness.argmax()])


class _Texts:
    """Each text's score as a sum over the distinct paths, so that a whole swarm is scored at once."""

    def __init__(self, readings: Sequence[Reading], is_positive: Sequence[bool]) -> None:
        columns: dict[Path, int] = {}
        texts, places, shares, constants = [], [], [], []
        for number, reading in enumerate(readings):
            rows, added = reading.rows, contributions(reading, "", Tuning())
            words = counted_rows(reading, "paragraph") & ~rows["is_emoticon"]
            paths = (reading.paths[segment] for segment in rows["segment"][words].tolist())
            places += [
                columns.setdefault(path[: _DEEPEST - 1] + path[_DEEPEST - 1 :][-1:], len(columns))
                for path in paths
            ]
            shares += added[words].tolist()
            texts += [number] * int(words.sum())
            constants.append(added[rows["is_emoticon"]].sum())
        self._matrix = csr_matrix((shares, (texts, places)), shape=(len(readings), len(columns)))
        self._constants, self._is_positive = np.array(constants)[:, None], np.array(is_positive)
        self._depths = np.array([len(path) for path in columns], int)
        padded = [[ELEMENTS[name] for name in path] + [0] * (_DEEPEST - len(path)) for path in columns]
        self._elements = np.array(padded, int).reshape(-1, _DEEPEST)

    def _path_weights(self, weights: Numbers, decays: Numbers, method: Method) -> Numbers:
        """`Scheme.weight`, with a row for each path and a column for each particle."""
        if method != "H":
            levels = (self._depths - 1) * (method == "L")
            return np.asarray(weights[self._elements[np.arange(len(levels)), levels]])
        totals, shares, signs = (np.full((len(self._depths), len(decays)), each) for each in (0.0, 0.0, 1.0))
        for level in range(_DEEPEST):
            rows = np.flatnonzero(self._depths > level)
            own, share = weights[self._elements[rows, level]], decays**-level
            totals[rows] += abs(own) * share
            shares[rows] += share
            signs[rows] *= np.sign(own)
        return np.asarray(signs * totals / shares)

    def fitness(self, weights: Numbers, decays: Numbers, method: Method) -> Numbers:
        """The mean recall of the two classes, in which a narrow verdict counts partly.

        The source's F1 is a staircase, on which the weights of rare relations drift at random.
        """
        scores = self._matrix @ self._path_weights(weights, decays, method) + self._constants
        positive, negative = scores[self._is_positive], scores[~self._is_positive]
        middle, unit = (positive.mean(0) + negative.mean(0)) / 2, _SOFTNESS * scores.std(0) + 1e-9
        margins = np.tanh((positive - middle) / unit).mean(0) + np.tanh((middle - negative) / unit).mean(0)
        return np.asarray(0.5 + margins / 4)


def _fit_scheme(texts: _Texts, size: int, weighting: str, earlier: Tuning) -> Scheme:
    scheme, method = earlier.scheme(weighting)
    # Under X all nuclei share the first weight.
    shared = [0 if weighting.endswith("X") and name[0] == "N" else at for name, at in ELEMENTS.items()]
    first = np.array([*(scheme.weights[name] for name in ELEMENTS), scheme.decay])

    def fitness(places: Numbers) -> Numbers:
        moved = ((places - first)[:, sorted(set(shared))] ** 2).sum(axis=1)
        return np.asarray(texts.fitness(places[:, shared].T, places[:, -1], method) - _CAUTION * moved / size)

    low, high = (
        np.array([sign * _HEAVIEST] * len(ELEMENTS) + [end])
        for sign, end in zip((-1, 1), _DECAYS, strict=True)
    )
    best = swarm(fitness, first, low, high).round(3)
    return Scheme(dict(zip(ELEMENTS, best[shared].tolist(), strict=True)), float(best[-1]))


def tune(
    readings: Sequence[Reading], is_positive: Sequence[bool], earlier: Tuning, progress: Progress = silent
) -> Tuning:
    """It needs texts of both classes. The fewer there are, the nearer the weights stay to `earlier`."""
    texts, schemes = _Texts(readings, is_positive), {}
    for number, weighting in enumerate(LEARNED):
        progress("Weighing relations", number / len(LEARNED))
        schemes[weighting] = _fit_scheme(texts, len(readings), weighting, earlier)
    offsets = {
        name: offset(
            [float(contributions(each, name, Tuning(schemes)).sum()) for each in readings], is_positive
        )
        for name in ("", *WEIGHTINGS)
    }
    return Tuning(schemes, {name: round(value, 4) for name, value in offsets.items()})
