"""A label for a whole document, from its words, pairs of words, tags and mean word vector."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax

from annotator.core.documents import Excerpt
from annotator.core.items import Item, suggest
from annotator.core.progress import Progress
from annotator.core.sentences import Sentence
from annotator.core.vectors import Vector
from annotator.layers.own.choosing import learnable
from annotator.layers.own.words import lemma
from annotator.learning.codes import HASHES, code
from annotator.learning.features import unit_rows
from annotator.learning.linear import Linear, Scores, fit_linear, rankings
from annotator.learning.model import Model
from annotator.syntax.parser import word_vectors

_CONTENT = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
_KEYWORDS, _PENALTY, _WEIGHT_OF_MEANING = 10, 0.02, 1.5


def _content(sentences: Sequence[Sentence]) -> Counter[str]:
    return Counter(lemma(token) for each in sentences for token in each.tokens if token.upos in _CONTENT)


def _features(texts: Sequence[Sequence[Sentence]], lang: str) -> tuple[csr_matrix, Scores]:
    codes, values, meanings = [], [], []
    for sentences in texts:
        counts = Counter[int]()
        for sentence in sentences:
            lemmas, tags = list(map(lemma, sentence.tokens)), [token.xpos for token in sentence.tokens]
            counts.update(
                map(code, (*lemmas, *map(" ".join, pairwise(lemmas)), *map("\n".join, pairwise(tags))))
            )
        weights = unit_rows(1 + np.log(np.array([*counts.values()], np.float32)))
        codes.append(np.array([code("<bias>"), *counts], np.int64))
        values.append(np.concatenate([[0.3], weights]).astype(np.float32))
        meanings.append(unit_rows(word_vectors(list(_content(sentences)), lang)).sum(axis=0))
    pointers = np.cumsum([0, *map(len, codes)])
    hashed = csr_matrix((np.concatenate(values), np.concatenate(codes), pointers), shape=(len(texts), HASHES))
    return hashed, _WEIGHT_OF_MEANING * unit_rows(np.array(meanings))


def _label(document: Excerpt) -> str | None:
    return next((item.label for item in document.items if item.status != "rejected"), None)


class Resolver:
    feature_names: Sequence[str] = (
        *("length", "sentence_length", "first_word"),
        *(f"keyword{rank}" for rank in range(1, _KEYWORDS + 1)),
    )
    judges_the_whole = True

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        self._lang, self._model = lang, adaptation
        self._linear = adaptation and Linear.from_arrays(adaptation.arrays, "labels")

    def resolve(self, sentences: Sequence[Sentence]) -> list[Item]:
        if not (self._model and self._linear and sentences and (labels := self._model.settings["labels"])):
            return []
        (ranking,) = rankings(
            softmax(self._linear.scores(*_features([sentences], self._lang)), axis=1), labels
        )
        return [suggest(((sentences[0].start, sentences[-1].end),), ranking, self._model.name)]

    def adapt(self, documents: Sequence[Excerpt], name: str, progress: Progress) -> Model:
        given = list(map(_label, documents))
        labels = learnable(label for label in given if label is not None)
        known = [
            (each, labels.index(label))
            for each, label in zip(documents, given, strict=True)
            if label in labels
        ]
        linear = Linear.blank(1)
        if known:
            hashed, meanings = _features([document.sentences for document, _ in known], self._lang)
            linear = fit_linear(
                *(hashed, [column for _, column in known], np.zeros((len(known), len(labels)), np.float32)),
                numbers=meanings,
                penalty=_PENALTY,
                min_count=1 + (len(known) > 50),
                progress=progress,
            )
        return Model(name, {"shape": "document", "labels": labels}, linear.to_arrays("labels"))

    def vectors(self, document: Excerpt) -> Iterator[Vector]:
        """One row, with the commonest content words."""
        sentences, label = document.sentences, _label(document)
        if sentences and label is not None:
            size = sum(len(sentence.tokens) for sentence in sentences)
            keywords = [word for word, _ in _content(sentences).most_common(_KEYWORDS)]
            values = (
                str(2 ** size.bit_length()),
                str(size // len(sentences) // 5 * 5),
                lemma(sentences[0].tokens[0]),
            )
            padding = [""] * (_KEYWORDS - len(keywords))
            yield Vector((*values, *keywords, *padding), label, sentences[0], (sentences[0].span,))
