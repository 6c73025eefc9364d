"""A baseline: the subject of a predicative adjective is a target, and that adjective the opinion."""

from collections.abc import Iterator, Sequence

from annotator.core.documents import Example
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, suggest
from annotator.core.progress import Progress
from annotator.core.sentences import ROOT, Sentence
from annotator.core.vectors import Vector
from annotator.learning.model import Model

_UNTRAINED = "The baseline for aspects has no features to learn from or to export."


class Predictor:
    feature_names: Sequence[str] = ()

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        self._name = f"aspects-{lang}"

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        return [list(self._items(example.sentence)) for example in examples]

    def _items(self, sentence: Sentence) -> Iterator[Item]:
        for index, token in enumerate(sentence.tokens):
            is_subject = token.upos == "NOUN" and token.rel == "nsubj" and token.head != ROOT
            if is_subject and sentence.tokens[token.head].upos == "ADJ":
                term, opinion = sentence.fragments([index]), sentence.fragments([token.head])
                yield (target := suggest(term, (("", 0.5),), self._name, values={"polarity": "neutral"}))
                yield suggest(opinion, (("neutral", 0.5),), self._name, parent=target.id)

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        raise AnnotatorError(_UNTRAINED)

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        raise AnnotatorError(_UNTRAINED)
