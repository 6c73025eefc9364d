"""Trains the coreference network, then the entity weights and the confidence on top of it."""

import random
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from coreference_data import Text
from roles_steps import TrainingSteps
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits, embedding_bag

from annotator.core.chains import clusters, is_mention
from annotator.core.items import Item
from annotator.core.spans import Fragments
from annotator.layers.coreference.edges import Edges
from annotator.layers.coreference.entities import NEW, Entities
from annotator.layers.coreference.mentions import APPOSITION, PREDICATE, Mentions
from annotator.layers.coreference.network import Network
from annotator.layers.coreference.pairs import Pairing, Pairs
from annotator.layers.coreference.reading import Answers, Reading
from annotator.layers.coreference.resolver import Resolver
from annotator.layers.coreference.words import Words
from annotator.learning.chain_scores import ChainScores
from annotator.learning.codes import Codes, code, runs
from annotator.learning.model import Arrays, Model
from annotator.learning.ranking import Choices, fit_ranker
from annotator.learning.recurrent import Tensor

STATE, PAIR, EDGE, MEMORY = 96, 64, 32, 48
WIDTHS = {"vectors": 64, "words": STATE, "mentions": STATE, "detection": 2, "seeks": 32, "offers": 32}
WIDTHS |= dict.fromkeys(("flags", "likeness", "anaphor", "antecedent"), PAIR)
WIDTHS |= dict.fromkeys(("head", "inner", "outer"), 2 * EDGE) | {"pairs": 48, "link": 1, "boundary": 1}
TABLES = {
    "lexical": (32, 0.3, 8),
    "syntactic": (32, 0.1, 4),
    "mention": (STATE, 0.1, 4),
    "pair": (PAIR, 0.0, 4),
    "edge": (EDGE, 0.1, 12),
}
"""Each table's width, how often one of its features is hidden, and how often one must occur."""
DROPOUT, RATE, DECAY, BLOCK, PARTIAL_WEIGHT, VECTOR_SCALE = 0.25, 3e-3, 0.05, 500, 0.5, 6.0


class Steps(TrainingSteps):
    """Layers take their sizes from the first input that they see."""

    def __init__(self, vocabularies: dict[str, Codes]) -> None:
        torch.manual_seed(0)
        torch.set_flush_denormal(True)
        self.codes = {name: codes.astype(np.int32) for name, codes in vocabularies.items()}
        self.random, self.parameters = np.random.default_rng(0), {}
        self._masks = (torch.rand(2**22) > DROPOUT) / (1 - DROPOUT)
        for name, codes in self.codes.items():
            self._add(f"{name}.embeddings", len(codes), TABLES[name][0], spread=0.03)
            self.parameters[f"{name}.embeddings"].data[0] = 0
        inputs = WIDTHS["vectors"] + TABLES["lexical"][0] + TABLES["syntactic"][0]
        for direction in ("forth", "back"):
            self._layer(f"sentence.{direction}", inputs, 4 * MEMORY)
            self._add(f"sentence.{direction}.memory", MEMORY, 4 * MEMORY, spread=0.6 * MEMORY**-0.5)

    def _layer(self, name: str, inputs: int, outputs: int) -> None:
        self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5)
        self._add(f"{name}.bias", outputs, spread=0)

    def _scale(self, name: str) -> float:
        return VECTOR_SCALE if name == "vectors.weights" else 1

    def embed(self, name: str, codes: Codes) -> Tensor:
        hidden, known = TABLES[name][1], self.codes[name]
        if name == "pair":  # Its codes are small, and every one has a row.
            rows = codes
        else:
            rows = known.searchsorted(codes.astype(np.int32)).clip(max=len(known) - 1)
            rows *= (known[rows] == codes) & (self.random.random(rows.shape) > hidden)
        weights = self.parameters[f"{name}.embeddings"]
        return embedding_bag(torch.from_numpy(rows).long(), weights, mode="sum") / (1 - hidden)

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        inputs = torch.as_tensor(inputs).float()
        if f"{name}.bias" not in self.parameters:
            self._layer(name, inputs.shape[1], WIDTHS[name])
        if name == "vectors":
            inputs = self._drop(inputs) * VECTOR_SCALE
        return torch.addmm(self.parameters[f"{name}.bias"], inputs, self.parameters[f"{name}.weights"])

    def activate(self, inputs: Tensor) -> Tensor:
        """Pairs and edges are many and their layers small, so they need no dropout."""
        return super().activate(inputs) if inputs.shape[1] == STATE else torch.relu(inputs)


class Lesson(NamedTuple):
    mentions: Mentions
    block: slice
    pairs: Pairs
    right_links: np.ndarray
    edges: Edges
    right_edges: np.ndarray
    detection: np.ndarray | None
    memory: torch.Tensor
    """The latest states of the document's candidates, for antecedents in other blocks."""


def lessons(text: Text, lang: str) -> list[Lesson]:
    mentions = Mentions(Words(text.sentences, lang))
    answers, pairing = Answers.of(mentions, text.chains), Pairing(mentions)
    if text.partial:
        # LitBank links predicates and appositions to their subjects, and OntoNotes does not.
        answers.chain[np.isin(mentions.role, (PREDICATE, APPOSITION))] = -1
    chained = (answers.chain >= 0) & (np.bincount(answers.chain + 1)[answers.chain + 1] > 1)
    anaphoric = chained.copy()
    anaphoric[np.unique(answers.chain, return_index=True)[1]] = False
    memory, found = torch.zeros(len(mentions), STATE), []
    for block in mentions.words.blocks(BLOCK):
        own = np.arange(len(mentions))[mentions.within(block)]
        if len(marked := own[answers.chain[own] >= 0]):
            pairs = pairing.pairs(marked if text.partial else own)
            pairs = pairs._replace(
                flags=pairs.flags.astype(np.float16), features=pairs.features.astype(np.int16)
            )
            edges = Edges(mentions, marked)
            detection = None if text.partial else np.stack([chained[own], anaphoric[own]], axis=1)
            found.append(
                Lesson(
                    mentions,
                    block,
                    pairs,
                    answers.links(pairs),
                    edges,
                    answers.edges(edges),
                    detection,
                    memory,
                )
            )
    return found


def _choice_loss(scores: torch.Tensor, right: np.ndarray, lengths: Codes) -> torch.Tensor:
    """Minus the log probability of the right options, over the runs that have one."""
    owners = torch.from_numpy(runs(lengths, lengths)[0])
    odds = scores.double().clamp(-200, 200).exp()
    blank = torch.zeros(len(lengths), dtype=torch.double)
    good, total = blank.index_add(0, owners, odds * torch.from_numpy(right)), blank.index_add(0, owners, odds)
    return -(good / total)[good > 0].log().sum()


def _loss(network: Network, lesson: Lesson) -> torch.Tensor:
    mentions, block = lesson.mentions, lesson.block
    words, own = network.read(mentions.words, block), mentions.within(block)
    states = network.mentions(words, mentions, block)
    lesson.memory[own] = states.detach()
    links = network.links(torch.cat([lesson.memory[: own.start], states]), lesson.pairs)
    loss = _choice_loss(links, lesson.right_links, lesson.pairs.lengths)
    if lesson.detection is None:
        return loss * PARTIAL_WEIGHT
    wanted = torch.from_numpy(lesson.detection).float()
    loss += 0.2 * binary_cross_entropy_with_logits(network.detect(states), wanted, reduction="sum")
    edges = network.edges(words, lesson.edges, block)
    return loss + 0.5 * _choice_loss(edges, lesson.right_edges, lesson.edges.lengths)


def _vocabularies(course: Sequence[Lesson]) -> dict[str, Codes]:
    def frequent(name: str, tables: Iterable[Codes]) -> Codes:
        codes, counts = np.unique(np.concatenate([each.ravel() for each in tables]), return_counts=True)
        return np.union1d(0, codes[counts >= TABLES[name][2]])

    return {
        "lexical": frequent("lexical", (each.mentions.words.lexical_features(each.block) for each in course)),
        "syntactic": frequent(
            "syntactic", (each.mentions.words.syntactic_features(each.block) for each in course)
        ),
        "mention": frequent(
            "mention", (each.mentions.features(each.mentions.within(each.block)) for each in course)
        ),
        "edge": frequent("edge", (each.edges.features for each in course if each.detection is not None)),
        "pair": np.arange(max(each.pairs.features.max() for each in course) + 1),
    }


def train(texts: Sequence[Text], lang: str, epochs: int) -> Arrays:
    """Each epoch reads all complete texts and half of the partial ones. The result is a running average."""
    course = [lesson for text in texts for lesson in lessons(text, lang)]
    complete, partial = (
        [each for each in course if (each.detection is None) == flag] for flag in (False, True)
    )
    steps, chance = Steps(_vocabularies(course)), random.Random(0)
    network = Network(steps)
    _loss(network, complete[0])
    parameters = list(steps.parameters.values())
    optimiser = torch.optim.AdamW(parameters, RATE, betas=(0.9, 0.99), weight_decay=DECAY, fused=True)
    average = [each.detach().clone() for each in parameters]
    total, done = epochs * (len(complete) + len(partial) // 2), 0
    for epoch in range(epochs):
        plan = complete + chance.sample(partial, len(partial) // 2)
        chance.shuffle(plan)
        losses = 0.0
        for lesson in plan:
            done += 1
            optimiser.param_groups[0]["lr"] = RATE * min(done / 50, 1.15 - done / total, 1)
            optimiser.zero_grad()
            (loss := _loss(network, lesson)).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 100, foreach=True)
            optimiser.step()
            with torch.no_grad():
                for name in TABLES:
                    steps.parameters[f"{name}.embeddings"][0] = 0
                torch._foreach_lerp_(average, parameters, min(1, 6 / done))
            losses += loss.item()
        print(f"epoch {epoch + 1}: loss {losses / len(plan):.1f}, {time.process_time():.0f} s", flush=True)
    arrays = steps.export(average)
    seen = np.unique(np.concatenate([[0], *(np.unique(each.pairs.features) for each in course)]))
    return arrays | {"pair.codes": seen.astype(np.int32), "pair.embeddings": arrays["pair.embeddings"][seen]}


def entity_weights(resolver: Resolver, texts: Sequence[Text], penalty: float = 10) -> dict[str, float]:
    """Fitted on the resolver's own mistakes in texts that its network has not seen.

    An entity is the right one if the likeliest antecedent in it is, or if most of its mentions are.
    """
    rows: list[list[str]] = []
    start, right, lengths = [], [], []
    for text in texts:
        mentions = Mentions(Words(text.sentences, resolver.lang))
        chain = Answers.of(mentions, text.chains).chain
        entities = Entities(mentions, resolver.settings["entities"], resolver.settings["eagerness"])
        for mention, options, _ in resolver.decide(Reading(resolver.network, mentions), entities):
            if text.partial and chain[mention] < 0:
                continue
            before = np.array(entities.entity_of[:mention])
            fits = [
                each.entity != NEW
                and chain[mention] >= 0
                and (chain[:mention][before == each.entity] == chain[mention]).mean() >= 0.5
                for each in options
            ]
            fits[0] = not any(
                chain[each.antecedent] == chain[mention] >= 0 for each in options[1:]
            ) and not any(fits)
            rows += [each.features for each in options]
            start += [each.start for each in options]
            right += fits
            lengths.append(len(options))
    features = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for at, row in enumerate(rows):
        features[at, : len(row)] = [code(name) for name in row]
    ranker = fit_ranker([Choices(features, np.float32(start), np.array(right), np.array(lengths))], penalty)
    weights = dict(zip(ranker.vocabulary.tolist(), ranker.weights[:, 0].tolist(), strict=True))
    names = sorted({name for row in rows for name in row})
    return {name: round(weights[code(name)], 3) for name in names if code(name) in weights}


def trimmed(text: str, place: Fragments) -> tuple[int, int]:
    start, end = place[0][0], place[-1][1]
    while start < end - 1 and not text[start].isalnum():
        start += 1
    while end > start + 1 and not text[end - 1].isalnum():
        end -= 1
    return start, end


def score(texts: Sequence[Text], found: Iterable[list[list[Fragments]]]) -> dict[str, float]:
    scores = ChainScores(singletons=False)
    for text, chains in zip(texts, found, strict=True):
        scores.add(
            *([[trimmed(text.text, at) for at in own] for own in side] for side in (text.chains, chains))
        )
    return {"conll": round(100 * (scores.conll or 0), 1)} | {
        name: round(100 * (each.f1 or 0), 1) for name, each in scores.by_metric.items()
    }


def evaluate(resolver: Resolver, texts: Sequence[Text]) -> dict[str, float]:
    return score(texts, (clusters(resolver.resolve(text.sentences)) for text in texts))


def outcomes(text: Text, items: Sequence[Item]) -> list[tuple[float, bool]]:
    """Each mention's confidence, and whether it is in the annotated chain that most of its fellows are in."""
    gold = {trimmed(text.text, at): key for key, own in enumerate(text.chains) if len(own) > 1 for at in own}
    chains: dict[str, list[tuple[float, int]]] = {}
    for item in filter(is_mention, items):
        key = gold.get(trimmed(text.text, item.fragments), -1)
        chains.setdefault(item.parent, []).append((item.suggestion.confidence, key))
    found = []
    for members in chains.values():
        counts = np.bincount([key for _, key in members if key >= 0], minlength=1)
        found += [(share, key == counts.argmax() and counts.max() > 1) for share, key in members]
    return found


def calibration(resolver: Resolver, texts: Sequence[Text]) -> list[float]:
    shares, right = zip(
        *(each for text in texts for each in outcomes(text, resolver.resolve(text.sentences))), strict=True
    )
    fitted = LogisticRegression().fit(logit(np.clip(shares, 1e-3, 1 - 1e-3))[:, None], right)
    return [round(float(fitted.coef_[0, 0]), 3), round(float(fitted.intercept_[0]), 3)]


def as_model(lang: str, arrays: Arrays, **settings: Any) -> Model:
    return Model(
        f"coreference-{lang}", {"entities": {}, "eagerness": 1, "calibration": [1, 0]} | settings, arrays
    )
