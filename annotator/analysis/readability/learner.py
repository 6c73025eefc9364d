"""The score from 0 (easy) to 100 (hard), and what drives it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from annotator.analysis.readability.adaptation import Adaptation
from annotator.analysis.readability.catalogue import FEWEST_WORDS, GROUP_TITLES, GROUPS
from annotator.analysis.readability.cues import CUES, Floats, cue_values, starter
from annotator.analysis.readability.description import Description, describe
from annotator.analysis.readability.features import Profile
from annotator.analysis.readability.judgements import consensus, gather
from annotator.analysis.readability.reports import Driver
from annotator.core.documents import Document
from annotator.core.items import Item, Suggestion, new_id
from annotator.core.progress import Progress
from annotator.core.sentences import Sentence
from annotator.learning.model import Model
from annotator.store.project import Project

_AT_ONCE = 500


class Learner:
    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        self._starter = starter(lang)
        self._adaptation = Adaptation(adaptation.arrays) if adaptation else None
        self.name = adaptation.name if adaptation else self._starter.name
        self._slope = self._adaptation.slope if self._adaptation else 1.0
        self.centre = (self._adaptation or self._starter).centre
        """The score to which the drivers add."""

    @staticmethod
    def verdicts(project: Project) -> dict[str, Item]:
        return {
            uid: Item(id=uid, values={"score": score}) for uid, score in consensus(gather(project)).items()
        }

    def describe(
        self, document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]
    ) -> Description | None:
        profile = Profile(document, sentences, layers)
        return describe(profile)[0] if profile.size >= FEWEST_WORDS else None

    def _points(self, texts: Sequence[Description]) -> Floats:
        return np.asarray(self._starter.points(np.array([text.counts for text in texts])).sum(axis=1))

    def scores(self, texts: Sequence[Description]) -> list[float]:
        found: list[float] = []
        for first in range(0, len(texts), _AT_ONCE):
            part = texts[first : first + _AT_ONCE]
            learnt = self._adaptation.corrections(part) if self._adaptation else 0
            found += np.clip(self.centre + self._slope * self._points(part) + learnt, 0, 100).tolist()
        return found

    def suggestion(self, score: float, *spans: tuple[int, int]) -> Item:
        values = {"score": round(score, 2)}
        return Item(
            id=new_id(), fragments=spans, values=values, status="suggested", suggestion=Suggestion(self.name)
        )

    def judge(self, descriptions: Sequence[Description]) -> list[Item]:
        return [self.suggestion(score) for score in self.scores(descriptions)]

    def adapt(
        self, descriptions: Sequence[Description], verdicts: Sequence[Item], name: str, progress: Progress
    ) -> Model:
        progress("Learning", 0)
        scores = np.array([item.values["score"] for item in verdicts], float)
        return Model(name, {}, Adaptation.fit(descriptions, self._points(descriptions), scores).arrays)

    def sentence_scores(self, counts: Floats, whole: float) -> list[float]:
        """People judge only whole texts, so sentences differ by the cues, around the text's own score."""
        by_cues = self._starter.centre + self._starter.points(counts).sum(axis=1)
        shift = whole - self._starter.centre - self._starter.points(counts.sum(axis=0)).sum()
        return list(np.clip(by_cues + shift, 0, 100).tolist())

    def drivers(self, text: Description) -> list[Driver]:
        """They add up to the score's distance from `centre`, unless that runs off the scale."""
        points, values = self._slope * self._starter.points(text.counts), cue_values(text.counts)
        found = [
            Driver(
                cue.title,
                float(own),
                f"{cue.reading.format(value)}; typical: {cue.figure(typical)}".replace("-", "−"),
            )
            for cue, own, value, typical in zip(CUES, points, values, self._starter.typical, strict=True)
            if np.isfinite(value)
        ]
        return sorted([*found, *self._learnt(text)], key=lambda driver: -abs(driver.points))

    def _learnt(self, text: Description) -> Iterator[Driver]:
        """A group of features is worth what is lost when it is made average."""
        if not (adaptation := self._adaptation):
            return
        rows, first = np.repeat(adaptation.standardised([text]), len(GROUPS) + 1, axis=0), 0
        for number, group in enumerate(GROUPS.values(), 1):
            rows[number, first : first + len(group)] = 0
            first += len(group)
        whole, *without = adaptation.by_kernel(rows).tolist()
        how = "learnt from this project's judgements"
        for title, rest in zip(GROUP_TITLES.values(), without, strict=True):
            yield Driver(f"{title} features", whole - rest, how)
        left = float(adaptation.corrections([text])[0]) - sum(whole - rest for rest in without)
        yield Driver("Wording, build and subject", left, how)
