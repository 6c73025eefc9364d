"""Training the aspects network, one for both languages, in PyTorch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from aspects_data import CATEGORIES
from aspects_words import WIDTH
from roles_steps import TrainingSteps
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from annotator.core.documents import Example
from annotator.core.opinions import MERGED, POLARITIES
from annotator.layers.aspects.context import Context, contexts, encoded
from annotator.layers.aspects.features import Batch, Terms, Views
from annotator.layers.aspects.marks import UNKNOWN, Marks
from annotator.layers.aspects.network import (
    CONVENTIONS,
    MENTIONS,
    OUTSIDE,
    SCHEME,
    TAGS,
    AttentiveSteps,
    Network,
)
from annotator.layers.aspects.vocabulary import Vocabulary
from annotator.layers.roles.marks import batches
from annotator.learning import codes
from annotator.learning.codes import Codes, cross, runs
from annotator.learning.model import Arrays
from annotator.learning.recurrent import Tensor

LABELS = list(CATEGORIES.values())
NO_REVIEW = -1
_MEANING, _MEMORY, _STATE, _TERM, _VIEW, _SMALL = 112, 96, 128, 96, 96, 64
_TABLES = {
    "lexical": 32,
    "syntactic": 48,
    "edge": _TERM,
    "pair": _VIEW,
    "sense": _VIEW,
    "role": len(LABELS) + 1,
}
_INPUT = _MEANING + _TABLES["lexical"] + _TABLES["syntactic"]
_DENSE = {
    "shared": (WIDTH, _MEANING),
    "vectors.en": (300, _MEANING),
    "vectors.nl": (300, _MEANING),
    "sentence.forth": (_INPUT, 4 * _MEMORY),
    "sentence.back": (_INPUT, 4 * _MEMORY),
    "words": (_INPUT + 2 * _MEMORY, _STATE),
    "dependent": (_STATE, _SMALL),
    "governor": (_STATE, _SMALL),
    "tree": (_STATE + 2 * _SMALL, _STATE),
    "salience": (_STATE, 1),
    "summary": (_STATE, _SMALL),
    "kinds": (_SMALL, 2),
    **dict.fromkeys(("first", "last", "head"), (_STATE, _TERM)),
    "terms": (_TERM, 1 + len(CONVENTIONS)),
    **dict.fromkeys(("target", "seen"), (_STATE, _VIEW)),
    **dict.fromkeys(("relevance", "weight"), (_VIEW, 1)),
    **dict.fromkeys(("topic", "verdict"), (_VIEW + _STATE, _VIEW)),
    "meaning": (WIDTH, len(LABELS) + 1),
    "categories": (_VIEW, len(LABELS) + 1),
    "judged": (_VIEW, _VIEW),
    "tags": (_VIEW, len(TAGS) + len(POLARITIES)),
    "polarities": (_VIEW, (1 + len(CONVENTIONS)) * len(MERGED)),
}
_DROPOUT, _HIDDEN_WORDS = 0.28, 0.09
_OWN_SCALE, _DECAY = 3.0, 0.14
_BATCH_WORDS = 600


class Lesson(NamedTuple):
    example: Example
    convention: int
    contexts: list[Context]
    """Of its targets, if they have categories."""


Course = dict[str, list[Lesson]]
"""By language."""


def lessons(examples: Sequence[Example], convention: int, lang: str, words: Vocabulary) -> list[Lesson]:
    found = [Lesson(example, convention, []) for example in examples]
    marked = [lesson for lesson in found if lesson.example.items and convention == SCHEME]
    remaining = iter(marked)
    for some in batches([lesson.example for lesson in marked]):
        batch, own = Batch([each.sentence for each in some], lang, words), [next(remaining) for _ in some]
        targets = Marks(some, batch).targets()
        asked = contexts(some, batch, targets, np.arange(len(targets.head)))
        for home, context in zip(batch.sentence[targets.head], asked, strict=True):
            own[home].contexts.append(context)
    return found


class _Steps(TrainingSteps, AttentiveSteps):
    """The tables are named as in the roles network, whose rates of hiding features they share."""

    lang = "en"

    def __init__(self, vocabularies: dict[str, Codes], seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        self.codes = {name: own.astype(np.int32) for name, own in vocabularies.items()}
        self.vocabularies = {name: codes.Vocabulary(own) for name, own in self.codes.items()}
        self.random, self.parameters = np.random.default_rng(seed), {}
        for name, own in self.codes.items():
            self._add(f"{name}.embeddings", len(own), _TABLES[name], spread=0.02)
            self.parameters[f"{name}.embeddings"].data[0] = 0
        for direction in ("forth", "back"):
            self._add(f"sentence.{direction}.memory", _MEMORY, 4 * _MEMORY, spread=0.6 * _MEMORY**-0.5)
        for name, (inputs, outputs) in _DENSE.items():
            self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5)
            self._add(f"{name}.bias", outputs, spread=0)
        self.parameters["terms.bias"].data[0] = -3
        self._masks = (torch.rand(2**22) > _DROPOUT) / (1 - _DROPOUT)

    def _scale(self, name: str) -> float:
        return (
            _OWN_SCALE if name.startswith("vectors.") and name.endswith("weights") else super()._scale(name)
        )

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        if isinstance(inputs, np.ndarray):
            inputs = self._drop(torch.from_numpy(inputs))
        if name == "vectors":
            name, inputs = f"vectors.{self.lang}", inputs * _OWN_SCALE
        return super().dense(name, inputs)

    def attend(self, values: Tensor, scores: Tensor, lengths: Codes) -> Tensor:
        groups = torch.from_numpy(np.repeat(np.arange(len(lengths)), lengths))
        weights = scores.clamp(-30, 30).exp()[:, None]
        sums = torch.zeros(len(lengths), values.shape[1] + 1).index_add(
            0, groups, self.join(values * weights, weights)
        )
        return sums[:, :-1] / sums[:, -1:]


def _binary(scores: Tensor, wanted: np.ndarray, weights: np.ndarray) -> Tensor:
    return binary_cross_entropy_with_logits(
        scores, torch.from_numpy(wanted).float(), torch.from_numpy(weights).float(), reduction="sum"
    )


def _choice(scores: Tensor, wanted: Sequence[int] | Codes) -> Tensor:
    return cross_entropy(scores, torch.as_tensor(wanted), ignore_index=UNKNOWN, reduction="sum")


def _loss(steps: _Steps, some: Sequence[Lesson], lang: str, words: Vocabulary) -> Tensor:
    examples, conventions = [each.example for each in some], np.array([each.convention for each in some])
    batch = Batch([example.sentence for example in examples], lang, words)
    # Polar words are hidden more often, so that a lexicon's score alone will do.
    batch.hidden = steps.random.random(len(batch.index)) < _HIDDEN_WORDS * (1 + (abs(batch.grade) > 1))
    steps.lang = lang
    network, marks, terms = Network(steps, batch), Marks(examples, batch), Terms(batch)
    kinds = network.sentences().scores
    loss = _binary(kinds[:, 0], marks.implicit(), conventions <= SCHEME)
    loss += _binary(kinds[:, 1], conventions == MENTIONS, np.full(len(some), 0.3))
    own = conventions[batch.sentence[terms.first]][:, None]
    weights = (own == np.array(CONVENTIONS)) + (own == NO_REVIEW) * 0.5
    wanted = marks.terms(terms)[:, None].repeat(len(CONVENTIONS), axis=1)
    loss += _binary(network.terms(terms, terms.features()).scores, wanted, weights)
    return loss + _target_loss(network, marks, some, conventions) if marks.aspects else loss


def _target_loss(network: Network, marks: Marks, some: Sequence[Lesson], conventions: Codes) -> Tensor:
    batch, targets = network.batch, marks.targets()
    views = Views(batch, targets)
    seen, homes = network.views(views), batch.sentence[targets.head]
    scores, known = network.categories(views, seen).scores, conventions[homes] == SCHEME
    owners = np.array([aspect.owner for aspect in marks.aspects])
    categories = np.array([LABELS.index(aspect.category) for aspect in marks.aspects])
    wanted = np.where(known[owners], categories, UNKNOWN)
    loss = _choice(scores[owners, :-1], wanted) + _binary(scores[:, -1], np.bincount(owners) > 1, known)
    if known.any():
        given = iter([context for lesson in some for context in lesson.contexts])
        roles, antecedents = encoded([next(given) if each else Context() for each in known], batch)
        informed = scores + network.context(roles, antecedents)
        loss += 0.3 * _choice(informed[owners, :-1], wanted)
    guessed = scores[:, :-1].argmax(1).numpy()[owners]
    tagged, judged = network.opinions(views, seen, owners, np.where(known[owners], categories, guessed))
    tags, grades = marks.tags(views)
    polarities, own = np.array([aspect.polarity for aspect in marks.aspects]), conventions[homes][owners]
    loss += 0.4 * _choice(tagged.scores[:, : len(TAGS)], tags) + 0.2 * _choice(
        tagged.scores[:, len(TAGS) :], grades
    )
    # Most of what MAMS calls neutral is only mentioned, so no words pass judgement on it.
    aspect, _ = runs(views.firsts[owners], views.lengths[owners])
    mentioned = ((own == MENTIONS) & (polarities == MERGED.index("neutral")))[aspect]
    loss += 0.05 * _choice(tagged.scores[:, : len(TAGS)], np.where(mentioned, OUTSIDE, UNKNOWN))
    return loss + _choice(judged.scores[np.arange(len(owners)), own], polarities)


def _vocabularies(course: Course, words: dict[str, Vocabulary]) -> dict[str, Codes]:
    found: dict[str, list[Codes]] = {name: [] for name in _TABLES}
    for lang, own in course.items():
        for some in batches([lesson.example for lesson in own]):
            batch = Batch([example.sentence for example in some], lang, words[lang])
            terms, marks = Terms(batch), Marks(some, batch)
            features = terms.features()
            found["lexical"].append(batch.lexical_features())
            found["syntactic"].append(batch.syntactic_features())
            found["edge"] += [features[:, :-1], features[marks.terms(terms) > 0, -1:].repeat(2)]
            found["pair"] += [Views(batch, marks.targets()).codes()] if marks.aspects else []
        found["role"].append(encoded([each for lesson in own for each in lesson.contexts], batch)[0])
    found["sense"].append(cross("category", np.arange(len(LABELS))).repeat(9))
    counted = {
        name: np.unique(np.concatenate([each.ravel() for each in arrays]), return_counts=True)
        for name, arrays in found.items()
    }
    return {name: np.union1d(0, own[counts > 5]) for name, (own, counts) in counted.items()}


def _batches(course: Course, random: np.random.Generator) -> Iterator[tuple[str, list[Lesson]]]:
    """Of sentences that are about as long."""
    for lang, own in course.items():
        lengths = np.array([len(lesson.example.sentence.tokens) for lesson in own])
        order = np.argsort(lengths * random.uniform(0.8, 1.25, len(own)))
        numbers = np.cumsum(lengths[order] + 3) // _BATCH_WORDS
        for rows in np.split(order, np.flatnonzero(np.diff(numbers)) + 1):
            yield lang, [own[row] for row in rows]


def train(epochs: Sequence[Course], words: dict[str, Vocabulary], seed: int = 0) -> dict[str, Arrays]:
    """Each language's weights: a running mean over the last steps."""
    steps = _Steps(_vocabularies(epochs[0], words), seed)
    plan = []
    for course in epochs:
        dealt = list(_batches(course, steps.random))
        plan += [dealt[each] for each in steps.random.permutation(len(dealt))]
    parameters = list(steps.parameters.values())
    optimiser = torch.optim.AdamW(parameters, 0.004, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min((done + 1) / 60, 1, 1.5 - 1.35 * done / len(plan))
    )
    means = [each.detach().clone() for each in parameters]
    for done, (lang, some) in enumerate(plan):
        optimiser.zero_grad()
        (_loss(steps, some, lang, words[lang]) / 30).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 3, foreach=True)
        optimiser.step()
        schedule.step()
        for mean, parameter in zip(means, parameters, strict=True) if done % 8 == 0 else ():
            mean.lerp_(parameter.detach(), min(1, 64 / (done + 1)))
    arrays = steps.export(means)
    return {
        lang: {name: array for name, array in arrays.items() if not name.startswith("vectors.")}
        | {f"vectors.{part}": arrays[f"vectors.{lang}.{part}"] for part in ("weights", "bias")}
        for lang in words
    }
