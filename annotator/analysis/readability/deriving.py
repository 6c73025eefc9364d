"""The readability layer of a whole document."""

import warnings
from collections.abc import Mapping, Sequence

from annotator.analysis.readability.catalogue import FEWEST_WORDS, TOO_SHORT
from annotator.analysis.readability.description import describe
from annotator.analysis.readability.features import Profile
from annotator.analysis.readability.learner import Learner
from annotator.analysis.whole_texts import adaptation_in_use
from annotator.core.documents import Document
from annotator.core.errors import InputWarning
from annotator.core.items import Item
from annotator.core.schema import derived_layers
from annotator.core.sentences import Sentence
from annotator.store.assessments import SCALE
from annotator.store.project import Project


class Deriver:
    """With the project's model, if there is one."""

    def __init__(self, project: Project | None) -> None:
        self._project, self._learners = project, dict[str, Learner]()
        self.sources = derived_layers()[SCALE].derived_from

    def learner(self, lang: str) -> Learner:
        if lang not in self._learners:
            self._learners[lang] = Learner(lang, adaptation_in_use(self._project, SCALE, lang))
        return self._learners[lang]

    def derive(
        self, document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]
    ) -> list[Item]:
        """The text's score and then, if it has several sentences, theirs."""
        profile = Profile(document, sentences, layers)
        if profile.size < FEWEST_WORDS:
            warnings.warn(
                f"Readability: document {document.id!r} is {TOO_SHORT}.", InputWarning, stacklevel=2
            )
            return []
        learner, (description, counts) = self.learner(document.lang), describe(profile)
        (score,) = learner.scores([description])
        own = zip(profile.sentences, learner.sentence_scores(counts, score), strict=True)
        parts = [learner.suggestion(each, sentence.span) for sentence, each in own]
        return [learner.suggestion(score, (0, len(document.text))), *(parts if len(parts) > 1 else ())]
