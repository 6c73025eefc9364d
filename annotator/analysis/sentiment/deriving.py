"""The sentiment layer of a whole document."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cache

import msgspec
from msgspec.structs import replace

from annotator.analysis.sentiment.learner import Learner
from annotator.analysis.sentiment.results import TOO_SHORT, WAYS
from annotator.analysis.whole_texts import adaptation_in_use
from annotator.core.documents import Document
from annotator.core.errors import InputWarning
from annotator.core.items import Item
from annotator.core.schema import derived_layers
from annotator.core.sentences import Sentence
from annotator.store.polarities import LAYER
from annotator.store.project import Project


class Deriver:
    """With the project's retrained models, if there is a project."""

    def __init__(self, project: Project | None) -> None:
        self.sources = derived_layers()[LAYER].derived_from
        self.learner = cache(lambda lang: Learner(lang, adaptation_in_use(project, LAYER, lang)))

    def derive(
        self, document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]
    ) -> list[Item]:
        """The learned verdict, with those of the lexicon beside it."""
        learner = self.learner(document.lang)
        if (reading := learner.describe(document, sentences, layers)) is None:
            warnings.warn(InputWarning(f"Document {document.id!r}: {TOO_SHORT} for sentiment."), stacklevel=1)
            return []
        [item] = learner.judge([reading])
        others = {way: msgspec.to_builtins(learner.verdict(reading, way)) for way in WAYS if way != "learned"}
        return [replace(item, fragments=((0, len(document.text)),), values=item.values | others)]
