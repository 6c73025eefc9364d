"""Verdicts by all three methods, and adapting them to a project, as `analysis/whole_texts.py` asks."""

from collections.abc import Mapping, Sequence
from math import tanh
from statistics import fmean

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from annotator.analysis.sentiment.classifier import (
    Expert,
    fit_phrases,
    fit_structure,
)
from annotator.analysis.sentiment.critiques import Critiques
from annotator.analysis.sentiment.fitting import tune
from annotator.analysis.sentiment.ordinary import Ordinary
from annotator.analysis.sentiment.reading import Numbers, Reading, read
from annotator.analysis.sentiment.results import Options, Verdict, Way
from annotator.analysis.sentiment.schemes import Tuning
from annotator.analysis.sentiment.scoring import contributions
from annotator.analysis.sentiment.stars import UNTRAINED, WIDEST, fit_boundaries, stars
from annotator.analysis.sentiment.words import polarities, starter
from annotator.core.documents import Document
from annotator.core.items import Item, suggest
from annotator.core.people import GOLD
from annotator.core.progress import Progress, stage
from annotator.core.schema import derived_layers
from annotator.core.sentences import Sentence
from annotator.learning.model import Model
from annotator.store.polarities import LAYER, SIGNS, stars_of
from annotator.store.project import Project
from annotator.store.verdicts import pooled_verdicts, verdicts_by_person

_SPREAD = 4
"""Log odds are divided by this before they are squeezed between -1 and 1."""
_FEWEST_TO_TUNE, _FEWEST_STARS = 10, 15
_USUAL = Options()


class _Adapted(Struct):
    tuning: Tuning | None = None
    neutral: float = 0
    """Log odds nearer to zero than this are neutral."""
    boundaries: tuple[float, ...] = UNTRAINED


def _label(leaning: float, is_neutral: bool) -> str:
    return "neutral" if is_neutral else "negative" if leaning < 0 else "positive"


def _verdict(label: str, score: float, rating: int) -> Verdict:
    """The stars never contradict the label."""
    low, high = {"positive": (3, 5), "neutral": (3, 3), "negative": (1, 3)}[label]
    return Verdict(label, round(max(-1.0, min(1.0, score)), 3) + 0.0, max(low, min(high, rating)))


class Learner:
    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        base = starter(lang)
        self.lang, self._name = lang, (adaptation or base).name
        self._ordinary = Ordinary(base.arrays)
        self._tunings = msgspec.convert(base.settings["tunings"], dict[str, Tuning])
        self._critic = (
            (Critiques.from_arrays(base.arrays), Expert.from_arrays(base.arrays, "critic"))
            if "critic" in self._tunings
            else None
        )
        self._own = Expert.from_arrays(adaptation.arrays, "own") if adaptation else None
        self._adapted = msgspec.convert(adaptation.settings, _Adapted) if adaptation else _Adapted()

    @staticmethod
    def verdicts(project: Project) -> dict[str, Item]:
        """With the mean of the stars of those who gave the prevailing label."""
        pooled, by_document = pooled_verdicts(project, LAYER), verdicts_by_person(project, LAYER)
        canonical = derived_layers()[LAYER].canonical
        for uid, item in pooled.items():
            people = by_document[uid]
            heard = [people[GOLD]] if GOLD in people else people.values()
            given = [stars_of(each) for each in heard if canonical(each.label) == item.label]
            if ratings := [each for each in given if each]:
                pooled[uid] = replace(item, values=item.values | {"stars": int(fmean(ratings) + 0.5)})
        return {uid: item for uid, item in pooled.items() if item.label in SIGNS}

    def describe(
        self, document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]
    ) -> Reading | None:
        reading = read(document.text, sentences, layers.get("discourse", ()), polarities(self.lang))
        return None if reading.is_too_short else reading

    def _likeness(self, reading: Reading) -> float:
        return self._critic[0].likeness(reading) if self._critic else 0

    def _starter_shares(self, reading: Reading) -> tuple[Numbers, float]:
        likeness = self._likeness(reading)
        shares, bias = np.zeros(len(reading.rows)), 0.0
        if likeness < 1:
            shares += (1 - likeness) * self._ordinary.contributions(reading)
        if self._critic and likeness:
            critiques, critic = self._critic
            shares += likeness * critic.contributions(reading, critiques.salience(reading))
            bias = likeness * critic.bias
        return shares, bias

    def shares(self, reading: Reading, way: Way, options: Options = _USUAL) -> tuple[Numbers, float]:
        """What each row adds to a method's figure, and what is added whatever the words are."""
        if way == "learned":
            shares, bias = self._starter_shares(reading)
            own = self._own
            return (shares + own.contributions(reading), bias + own.bias) if own else (shares, bias)
        tuning, weighting = self.tuning(reading), options.weighting * (way == "structure")
        return contributions(reading, weighting, tuning, options.emoticons), -tuning.offsets.get(weighting, 0)

    def tuning(self, reading: Reading) -> Tuning:
        return self._adapted.tuning or self._tunings["critic" if self._likeness(reading) > 0.5 else "general"]

    def conclude(self, reading: Reading, way: Way, shares: Numbers, bias: float) -> Verdict:
        total = float(shares.sum()) + bias
        if way != "learned":
            total *= bool(shares.any())
            return _verdict(_label(total, not shares.any()), total, stars(total))
        doubt = max(self._adapted.neutral, 0 if self._likeness(reading) else self._ordinary.doubt(reading))
        score = tanh(total / _SPREAD)
        return _verdict(
            _label(total, abs(total) < doubt), score, stars(WIDEST * score, self._adapted.boundaries)
        )

    def verdict(self, reading: Reading, way: Way = "learned", options: Options = _USUAL) -> Verdict:
        return self.conclude(reading, way, *self.shares(reading, way, options))

    def judge(self, descriptions: Sequence[Reading]) -> list[Item]:
        items = []
        for reading in descriptions:
            shares, bias = self.shares(reading, "learned")
            verdict = self.conclude(reading, "learned", shares, bias)
            values = {"score": verdict.score, "stars": verdict.stars}
            surety = 0.5 + tanh(abs(float(shares.sum()) + bias) / 2) / 2
            span = int(reading.rows["start"][0]), int(reading.rows["end"][-1])
            items.append(suggest((span,), ((verdict.label, round(surety, 3)),), self._name, values=values))
        return items

    def _fit_own(
        self, readings: Sequence[Reading], signs: Numbers, start: Numbers, progress: Progress
    ) -> Expert:
        """Phrases go first, or a few words with a meaning of their own would discredit the whole lexicon."""
        saliences = [np.ones(len(each.rows)) for each in readings]
        phrases, bias = fit_phrases(readings, saliences, signs, start, 0.03, progress)
        added = [phrases.contributions(*each).sum() for each in zip(readings, saliences, strict=True)]
        structure, shift = fit_structure(readings, signs, start + bias + added, penalty=4, least=0.1)
        return Expert(structure, phrases, bias + shift)

    def adapt(
        self, descriptions: Sequence[Reading], verdicts: Sequence[Item], name: str, progress: Progress
    ) -> Model:
        signs = np.array([SIGNS[item.label] for item in verdicts], float)
        start = np.array([shares.sum() + bias for shares, bias in map(self._starter_shares, descriptions)])
        own = self._fit_own(descriptions, signs, start, stage(progress, 0, 0.5))
        odds = start + own.bias + [own.contributions(each).sum() for each in descriptions]
        adapted = _Adapted(neutral=_neutral_band(odds, signs))
        rated = [(at, rating) for at, item in enumerate(verdicts) if (rating := stars_of(item))]
        if len(rated) >= _FEWEST_STARS:
            scores = [WIDEST * tanh(odds[at] / _SPREAD) for at, _ in rated]
            adapted.boundaries = fit_boundaries(scores, [rating for _, rating in rated])[0]
        if min((signs > 0).sum(), (signs < 0).sum()) >= _FEWEST_TO_TUNE:
            polar = [each for each, sign in zip(descriptions, signs, strict=True) if sign]
            is_critic = fmean(map(self._likeness, polar)) > 0.5
            earlier = self._tunings["critic" if is_critic else "general"]
            adapted.tuning = tune(polar, (signs[signs != 0] > 0).tolist(), earlier, stage(progress, 0.5, 1))
        return Model(name, msgspec.to_builtins(adapted), own.to_arrays("own"))


def _neutral_band(odds: Numbers, signs: Numbers) -> float:
    """The narrowest that gets the most texts right."""
    widths = np.arange(0, 3, 0.1)
    right = [(np.where(abs(odds) < width, 0, np.sign(odds)) == signs).sum() for width in widths]
    return round(float(widths[np.argmax(right)]), 1)
