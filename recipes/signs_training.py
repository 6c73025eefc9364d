"""Trains the network of `annotator.layers.signs` with PyTorch, which only the recipes need."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from roles_steps import TrainingSteps
from scipy.special import softmax
from signs_data import LABELS, length_batches

from annotator.core.documents import Example
from annotator.core.sentences import Sentence, Token
from annotator.layers.signs.features import ANCHORS
from annotator.layers.signs.finder import WORDS, find_signs
from annotator.layers.signs.network import Batch, Ensemble, encode, read_signs, read_tokens
from annotator.layers.signs.rules import SPEECH_VERBS
from annotator.learning.codes import Codes, Vocabulary, runs
from annotator.learning.linear import Scores
from annotator.learning.model import Arrays
from annotator.learning.recurrent import Tensor
from annotator.syntax.parser import parse_tokens

_WIDTH, _STATE, _HIDDEN = 48, 64, 160
_HIDDEN_FEATURES = {"token": 0.12, "sign": 0.35}
_RAREST, _MOST_FEATURES = 18, 24_000
_BATCH = 32
_TEMPERATURE, _SOFT_WEIGHT, _HINT_WEIGHT = 2.5, 2.0, 1.0
HINTS = 96


class Verdict(NamedTuple):
    """What a teacher makes of a sentence."""

    scores: Scores
    """Log probabilities, a row for each sign."""
    hints: NDArray[np.float16]
    """Its own state at each token, in brief."""


class Lesson(NamedTuple):
    sentence: Sentence
    wanted: Scores
    """For each sign, how much each class is wanted."""
    aside: Scores
    """What the sentence's own corpus says. A layer that does not ship learns it, to shape the others."""
    verdict: Verdict | None = None
    """Two more such layers learn the teacher's states, and its scores of the unlikely classes too."""


def reworded(lessons: Sequence[Lesson], lang: str, pool: Sequence[Lesson] = ()) -> list[Lesson]:
    """The lessons, parsed anew after some content words were swapped for others of the same tag.

    The parser errs on these even if it was trained on the originals, so a model learns when to doubt it.
    """

    def is_content(token: Token) -> bool:
        is_plain = token.form.isalpha() and token.form.lower() not in WORDS[lang]
        return is_plain and token.upos in ("NOUN", "PROPN", "ADJ", "VERB") and token.lemma not in SPEECH_VERBS

    alike, draw = defaultdict(list), random.Random(0)
    for lesson in (*lessons, *pool):
        for token in filter(is_content, lesson.sentence.tokens[1:]):
            alike[token.xpos].append(token.form)

    def reword(tokens: Sequence[Token]) -> list[Token]:
        fresh, shift = [], 0
        for token in tokens:
            is_swapped = fresh and is_content(token) and draw.random() < 0.35
            form = draw.choice(alike[token.xpos]) if is_swapped else token.form
            fresh.append(Token(token.start + shift, token.start + shift + len(form), form))
            shift += len(form) - len(token.form)
        return fresh

    parses = parse_tokens(((reword(lesson.sentence.tokens), True) for lesson in lessons), lang)
    return [
        lesson._replace(sentence=sentences[0], verdict=None)
        for lesson, sentences in zip(lessons, parses, strict=True)
        if len(sentences) == 1
    ]


class Course:
    """Lessons, encoded once."""

    def __init__(self, lessons: Sequence[Lesson], lang: str) -> None:
        self.all = encode(
            ((each.sentence.tokens, find_signs(each.sentence.tokens, lang)) for each in lessons), lang
        )
        self.counts = np.array([len(each.wanted) for each in lessons])
        self.first_token = np.cumsum(self.all.lengths) - self.all.lengths
        self.first_sign = np.cumsum(self.counts) - self.counts
        self.targets = np.concatenate([_targets(each) for each in lessons])
        self.hints = np.zeros((len(self.all.tokens), HINTS), np.float16)
        for first, each in zip(self.first_token, lessons, strict=True):
            if each.verdict:
                self.hints[first : first + len(each.verdict.hints)] = each.verdict.hints
        self.vocabularies = {"token": _vocabulary(self.all.tokens), "sign": _vocabulary(self.all.signs)}
        self.rows = self.all._replace(
            tokens=self.vocabularies["token"].rows(self.all.tokens),
            signs=self.vocabularies["sign"].rows(self.all.signs),
        )

    def select(self, chosen: Codes) -> tuple[Batch, Tensor, Tensor]:
        """With the targets and the hints. Features come as rows of the vocabularies."""
        lengths = self.rows.lengths[chosen]
        _, tokens = runs(self.first_token[chosen], lengths)
        owners, signs = runs(self.first_sign[chosen], self.counts[chosen])
        shifts = np.cumsum(lengths) - lengths - self.first_token[chosen]
        distinct, words = np.unique(self.rows.words[tokens], return_inverse=True)
        batch = Batch(
            lengths,
            self.rows.tokens[tokens],
            torch.from_numpy(self.rows.vectors[distinct]),
            words,
            self.rows.signs[signs],
            self.rows.anchors[signs] + shifts[owners, None],
        )
        return batch, torch.from_numpy(self.targets[signs]), torch.from_numpy(self.hints[tokens]).float()


def _targets(lesson: Lesson) -> Scores:
    soft = softmax(lesson.verdict.scores / _TEMPERATURE, axis=1) if lesson.verdict else 0 * lesson.wanted
    return np.stack([lesson.wanted, lesson.aside, _SOFT_WEIGHT * soft], axis=1)


def _vocabulary(codes: Codes) -> Vocabulary:
    found, counts = np.unique(codes, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[: min(_MOST_FEATURES, (counts >= _RAREST).sum())]
    return Vocabulary(np.union1d([0], found[commonest]).astype(np.int32))


class Student(TrainingSteps):
    def __init__(self, course: Course, seed: int = 0) -> None:
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        self.course, self.vocabularies, self.random = course, course.vocabularies, np.random.default_rng(seed)
        self.codes = {name: each.codes.astype(np.int32) for name, each in self.vocabularies.items()}
        self.parameters = {}
        self._masks = (torch.rand(2**23) > 0.2) / 0.8
        for name, codes in self.codes.items():
            self._add(f"{name}.embeddings", len(codes), _WIDTH, spread=0.01)
            self.parameters[f"{name}.embeddings"].data[0] = 0
        layers = {
            "vectors": (course.all.vectors.shape[1], _WIDTH),
            "words": (2 * _WIDTH + 2 * _STATE, 2 * _WIDTH),
            "around": (ANCHORS * (2 * _WIDTH + 2 * _STATE), _HIDDEN),
            "features": (_WIDTH, _HIDDEN),
            "labels": (_HIDDEN, len(LABELS)),
            "aside.own": (_HIDDEN, len(LABELS)),
        }
        for name in ("sentence.forth", "sentence.back", "clause.forth", "clause.back"):
            layers[name] = 2 * _WIDTH, 4 * _STATE
            self._add(f"{name}.memory", _STATE, 4 * _STATE, spread=0.6 * _STATE**-0.5)
        layers |= {"aside.soft": layers["labels"], "aside.hints": (2 * _WIDTH + 2 * _STATE, HINTS)}
        for name, (inputs, outputs) in layers.items():
            self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5)
            self._add(f"{name}.bias", outputs, spread=0)

    def embed(self, name: str, codes: Codes) -> Tensor:
        table, hidden = f"{name}.embeddings", _HIDDEN_FEATURES[name]
        kept = (codes > 0) & (self.random.random(codes.shape) > hidden)
        shares = torch.from_numpy((kept * self._scale(table) / (1 - hidden)).astype(np.float32))
        return torch.nn.functional.embedding_bag(
            torch.from_numpy(codes), self.parameters[table], mode="sum", per_sample_weights=shares
        )

    def learn(self, epochs: Sequence[Codes], rate: float) -> None:
        """Each epoch lists its lessons. The rate falls to nothing."""
        lengths = self.course.all.lengths
        batches = [
            epoch[rows] for epoch in epochs for rows in length_batches(lengths[epoch], _BATCH, self.random)
        ]
        parameters = list(self.parameters.values())
        optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.99), weight_decay=0.05, fused=True)
        for done, chosen in enumerate(batches):
            optimiser.param_groups[0]["lr"] = rate * min((done + 1) / 40, 1 - done / len(batches))
            optimiser.zero_grad()
            self._loss(*self.course.select(chosen)).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 3.0, foreach=True)
            optimiser.step()

    def _loss(self, batch: Batch, targets: Tensor, hints: Tensor) -> Tensor:
        tokens = read_tokens(self, batch)
        signs = read_signs(self, batch, tokens)
        scores = torch.stack(
            [self.dense(name, signs) for name in ("labels", "aside.own", "aside.soft")], dim=1
        )
        misses = (self.dense("aside.hints", tokens) - hints).square().mean(1) * (hints[:, 0] != 0)
        return (_HINT_WEIGHT * misses.sum() - (targets * scores.log_softmax(2)).sum()) / 64

    def arrays(self) -> Arrays:
        arrays = self.export(list(self.parameters.values()))
        return {name: array for name, array in arrays.items() if not name.startswith("aside")}


def joined(members: Sequence[Arrays]) -> Arrays:
    return {
        f"{number}/{name}": array for number, arrays in enumerate(members) for name, array in arrays.items()
    }


def scores(arrays: Arrays, examples: Sequence[Example], lang: str) -> Scores:
    """A row for each sign, from the model as it ships."""
    return Ensemble(arrays).scores(
        encode(((each.sentence.tokens, find_signs(each.sentence.tokens, lang)) for each in examples), lang)
    )
