"""Retraining and scoring the model of a layer that judges whole texts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace
from threadpoolctl import threadpool_limits

from annotator.analysis.whole_texts import load_learner
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, new_id, now
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer
from annotator.jobs.holding import HOLD_BACK_ONE_IN, digest, twin_of, twinned
from annotator.jobs.predicting import predict
from annotator.jobs.reports import labelled_question
from annotator.jobs.standing import standing_texts
from annotator.learning.correlation import correlation
from annotator.learning.model import Model
from annotator.store.models import Case, Details, Training
from annotator.store.project import Project
from annotator.store.verdicts import score_of, verdict_among

_FEWEST_HELD, _BAND = 5, 20


class Lesson(NamedTuple):
    uid: str
    digest: int
    """Of the text, so that copies fall on one side."""
    length: int
    description: Any
    verdict: Item


class TextScores(Struct, frozen=True):
    """Accuracy on a layer with labels; else Pearson's r and the mean absolute error."""

    texts: int
    too_short: int
    accuracy: float | None = None
    pearson: float | None = None
    mean_error: float | None = None

    def as_json(self) -> dict[str, object]:
        return asdict(self)


def _compared(
    layer: Layer, wanted: Sequence[Item], offered: Sequence[Item], too_short: int = 0
) -> TextScores:
    if not wanted:
        return TextScores(0, too_short)
    if layer.labels:
        right = [
            layer.canonical(one.label) == other.label for one, other in zip(wanted, offered, strict=True)
        ]
        return TextScores(len(right), too_short, fmean(right))
    gold, ours = ([score_of(item) or 0.0 for item in side] for side in (wanted, offered))
    return TextScores(
        len(gold), too_short, None, correlation(gold, ours), float(abs(np.subtract(gold, ours)).mean())
    )


def evaluate_texts(
    gold: Iterable[Document], layer: Layer, project: Project | None, jobs: int, progress: Progress
) -> TextScores:
    judged = [
        (each, verdict)
        for each in gold
        if (verdict := verdict_among(each.layers.get(layer.name, ()), each.text, layer.name))
    ]
    if not judged:
        raise AnnotatorError(
            f"The input holds no {layer.name} of whole texts to score against. "
            "Give files with gold annotations."
        )
    predicted = predict(
        [each for each, _ in judged], [layer.name], project=project, jobs=jobs, progress=progress
    )
    pairs = [
        (verdict, ours)
        for (_, verdict), each in zip(judged, predicted, strict=True)
        for ours in each.layers[layer.name][:1]
        if ours.label or score_of(ours) is not None
    ]
    return _compared(
        layer, [one for one, _ in pairs], [other for _, other in pairs], len(judged) - len(pairs)
    )


def gather_lessons(
    project: Project, layer: Layer, lang: str | None, progress: Progress = silent
) -> dict[str, list[Lesson]]:
    """By language. To have none is an error."""
    progress("Gathering judgements", 0)
    learners = {code: load_learner(layer.name, code) for code in ([lang] if lang else LANGUAGES)}
    verdicts = next(iter(learners.values())).verdicts(project)
    entries = [entry for entry in project.entries() if entry.uid in verdicts and entry.lang in learners]
    found: dict[str, list[Lesson]] = defaultdict(list)
    for entry, text in standing_texts(project, entries, layer.derived_from, "", progress):
        if (description := learners[entry.lang].describe(text, text.sentences, text.layers)) is not None:
            found[entry.lang].append(
                Lesson(entry.uid, digest(text.text), len(text.text), description, verdicts[entry.uid])
            )
    if not found:
        language = f"{LANGUAGES[lang]} " if lang else ""
        raise AnnotatorError(
            f"{project.path} has no {language}texts of some length whose {layer.name} was judged. Judge some "
            f"in the {layer.title} workspace, or import judged ones, and try again."
        )
    return dict(sorted(found.items()))


class TextCourse:
    """One layer in one language, with all that there is to learn from."""

    def __init__(self, layer: Layer, lang: str, lessons: Sequence[Lesson]) -> None:
        self.layer, self.lang, self.lessons = layer, lang, lessons

    def _answer(self, item: Item) -> str:
        if self.layer.labels:
            return item.label
        low = min(100 - _BAND, int((score_of(item) or 0) // _BAND) * _BAND)
        return f"{low}–{low + _BAND}"

    def _varies(self, lessons: Sequence[Lesson]) -> bool:
        return (
            len({each.verdict.label if self.layer.labels else score_of(each.verdict) for each in lessons}) > 1
        )

    def refusal(self) -> str:
        if self._varies(self.lessons):
            return ""
        return (
            f"All judged {LANGUAGES[self.lang]} texts have the same {self.layer.name}, which a model would "
            "learn to give to everything. The model in use stays. Judge texts that differ, and try again."
        )

    def _split(self, seen: Collection[int]) -> tuple[list[Lesson], list[Lesson]]:
        """What to learn, and a fifth to hold back: the same each time, and none of it `seen`."""
        digests = {each.digest for each in self.lessons}
        kept = set(sorted(digests.difference(seen))[: len(digests) // HOLD_BACK_ONE_IN])
        learnt = [each for each in self.lessons if each.digest not in kept]
        if len(kept) < _FEWEST_HELD or not self._varies(learnt):
            return list(self.lessons), []
        return learnt, [each for each in self.lessons if each.digest in kept]

    def _adapt(self, lessons: Sequence[Lesson], name: str = "trial", progress: Progress = silent) -> Model:
        descriptions, verdicts = [each.description for each in lessons], [each.verdict for each in lessons]
        return load_learner(self.layer.name, self.lang).adapt(descriptions, verdicts, name, progress)

    def _judge(self, lessons: Sequence[Lesson], adaptation: Model | None) -> list[Item]:
        return load_learner(self.layer.name, self.lang, adaptation).judge(
            [each.description for each in lessons]
        )

    def _score(self, lessons: Sequence[Lesson], offered: Sequence[Item]) -> float | None:
        scores = _compared(self.layer, [each.verdict for each in lessons], offered)
        return scores.accuracy if self.layer.labels else scores.pearson

    def _cells(self, lessons: Sequence[Lesson], offered: Sequence[Item]) -> dict[tuple[str, str], list[Case]]:
        cells = defaultdict(list)
        for lesson, item in zip(lessons, offered, strict=True):
            cell = self._answer(lesson.verdict), self._answer(item)
            cells[cell].append(Case(lesson.uid, ((), ((0, min(lesson.length, 80)),)), *cell))
        return cells

    def retrain(self, in_use: Model | None, progress: Progress) -> tuple[Training, Details, Model]:
        """With its score against the model in use, as `holding` describes. Nothing is stored."""
        training = Training(new_id(), self.layer.name, self.lang, now(), len(self.lessons))
        name = f"{self.layer.name}-{self.lang}-retrained-{training.id[:6]}"
        rival, seen = twin_of(in_use)
        learnt, held = self._split(seen)
        with threadpool_limits(1):
            twin = self._adapt(learnt, name, stage(progress, 0, 0.4 if held else 1))
            if not held:
                return training, Details(), twinned(twin, twin, {each.digest for each in learnt})
            progress("Scoring", 0.4)
            offers = [self._judge(held, each) for each in (None, rival, twin)]
            model = self._adapt(self.lessons, name, stage(progress, 0.5, 1))
        starter, before, after = (self._score(held, each) for each in offers)
        question = labelled_question(
            self.layer.title, self._cells(held, offers[2]), self._cells(held, offers[0])
        )
        return (
            replace(training, held_back=len(held), starter=starter, before=before, after=after),
            Details([question]),
            twinned(model, twin, {each.digest for each in learnt}),
        )

    def curve(
        self, model: Model, shares: Sequence[float], progress: Progress
    ) -> tuple[list[tuple[int, float]], int]:
        """The score by the number of texts learnt, and how many it was measured on."""
        learnt, held = self._split(twin_of(model)[1])
        learnt.sort(key=lambda lesson: lesson.digest)
        curve = []
        with threadpool_limits(1):
            for count in sorted({0, *(round(share * len(learnt)) for share in shares)}) if held else ():
                progress("Measuring the learning curve", count / (1 + len(learnt)))
                if not count or self._varies(learnt[:count]):
                    trial = self._adapt(learnt[:count]) if count else None
                    curve.append((count, self._score(held, self._judge(held, trial)) or 0))
        return curve, len(held)
