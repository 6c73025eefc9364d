"""Chains: the mentions are found as spans, and each then picks an earlier one to refer to, or none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from annotator.core.chains import is_mention
from annotator.core.documents import Example, Excerpt, by_sentence
from annotator.core.items import Item, Suggestion, new_id
from annotator.core.progress import Progress, stage
from annotator.core.sentences import Sentence
from annotator.core.vectors import Vector
from annotator.layers.own import spans
from annotator.layers.own.words import Words, banded, lemma
from annotator.learning.codes import Codes, code, cross, normalise_runs, table
from annotator.learning.linear import Linear
from annotator.learning.model import Model
from annotator.learning.ranking import Choices, fit_ranker, rank_scores

_NEAREST, _AT_A_TIME, _RANKED, _PENALTY = 25, 500, 5, 1.0
_FORMS = ("lemma", "upos", "feats", "relation")


class _Options(NamedTuple):
    """For each mention a run of them: first itself, which stands for a new chain, and then earlier ones."""

    mention: Codes
    earlier: Codes
    lengths: Codes
    features: Codes


class _Mentions:
    def __init__(self, examples: Sequence[Example], lang: str) -> None:
        self.words = words = Words([example.sentence for example in examples], lang)
        marked = spans.marked_runs(words, examples)
        runs = sorted(marked, key=lambda run: (run[0], -run[1]))
        self.items = [marked[run] for run in runs]
        self.first, self.last = np.array(runs, np.int64).reshape(-1, 2).T
        self.head = words.heads_of(self.first, self.last)
        self.text = np.array(
            [code(str(words.form[first : last + 1].tolist())) for first, last in runs], np.int64
        )

    def options(self) -> _Options:
        """The nearest mentions, and however far back, the last with the same words or the same head."""
        latest: dict[tuple[int, int], int] = {}
        runs = []
        for at, keys in enumerate(zip(self.text.tolist(), self.words.lemma[self.head].tolist(), strict=True)):
            alike = [latest[key] for key in enumerate(keys) if key in latest]
            runs.append(list(dict.fromkeys([*range(at, max(-1, at - _NEAREST - 1), -1), *alike])))
            latest |= dict.fromkeys(enumerate(keys), at)
        lengths = np.array(list(map(len, runs)), np.int64)
        mention = np.repeat(np.arange(len(runs)), lengths)
        earlier = np.array([each for run in runs for each in run], np.int64)
        return _Options(mention, earlier, lengths, self._features(mention, earlier))

    def _features(self, mention: Codes, earlier: Codes) -> Codes:
        words, head, other = self.words, self.head[mention], self.head[earlier]
        # A pronoun is known by itself, and any other word by its class.
        kinds = np.where(words.upos == code("PRON"), words.form, words.upos)
        feats, is_new = words.codes(lambda token: token.feats), mention == earlier
        same_text, same_head = (
            self.text[mention] == self.text[earlier],
            words.lemma[head] == words.lemma[other],
        )
        apart, between = banded(words.sentence[head] - words.sentence[other]), banded(mention - earlier)
        vectors = words.vectors[self.head]
        likeness = np.concatenate(
            [np.zeros(0)]
            + [
                np.einsum("ij,ij->i", vectors[mention[at : at + 10_000]], vectors[earlier[at : at + 10_000]])
                for at in range(0, len(mention), 10_000)
            ]
        )
        opening, classes = words.form[self.first[mention]], (words.upos[head], words.upos[other])
        parts = {
            "same": (same_text, same_head, words.upos[head]),
            "same head": (same_head, opening, apart > 23),
            "kinds": (kinds[head], kinds[other]),
            "sentences": (apart, words.upos[head], same_head),
            "mentions": (between, words.upos[head]),
            "near": (np.minimum(apart, 23), kinds[head], words.upos[other]),
            "agreement": (kinds[head], feats[other], words.upos[other]),
            "relations": (words.rel[head], words.rel[other], np.minimum(apart, 22)),
            "likeness": ((likeness * 6 + 6).astype(np.int64), *classes),
            "heads": (words.lemma[head], words.lemma[other]),
            "inside": (self.last[earlier] >= self.first[mention], *classes),
            "governs": (words.head[head] == other, words.head[other] == head, words.rel[head]),
        }
        alone = {
            "kind": kinds[head],
            "opening": opening,
            "head": words.lemma[head],
            "relation": words.rel[head],
        }
        return table(
            *(cross(name, *each) * ~is_new for name, each in parts.items()),
            *(cross(f"new {name}", each) * is_new for name, each in alone.items()),
        )


def _as_spans(document: Excerpt) -> list[Example]:
    """Each mention keeps its chain as its note."""
    mentions = (item for item in document.items if is_mention(item) and item.status != "rejected")
    return by_sentence(
        document.sentences,
        [Item(id=each.id, fragments=each.fragments, note=each.parent) for each in mentions],
    )


def _corefer(mentions: _Mentions, options: _Options) -> np.ndarray:
    chains = np.unique([item.note for item in mentions.items], return_inverse=True)[1]
    return np.asarray(
        (chains[options.mention] == chains[options.earlier]) & (options.mention != options.earlier)
    )


class Resolver:
    feature_names: Sequence[str] = (
        *(f"{whose}_{name}" for whose in ("mention", "antecedent") for name in _FORMS),
        *("same_words", "same_head", "sentences_apart", "mentions_apart"),
    )

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        self._lang, self._model, self._finder = lang, adaptation, spans.Predictor(lang, adaptation)

    def resolve(self, sentences: Sequence[Sentence]) -> list[Item]:
        if not (self._model and sentences):
            return []
        examples = [Example(sentence, []) for sentence in sentences]
        for start in range(0, len(examples), _AT_A_TIME):
            batch = examples[start : start + _AT_A_TIME]
            for example, found in zip(batch, self._finder.suggest(batch), strict=True):
                example.items.extend(found)
        if not (mentions := _Mentions(examples, self._lang)).items:
            return []
        options = mentions.options()
        scores = rank_scores(Linear.from_arrays(self._model.arrays, "antecedents"), options.features)
        cuts = np.cumsum(options.lengths)[:-1]
        shares = np.split(np.exp(normalise_runs(scores, options.lengths)), cuts)
        homes: list[str] = []
        chains: dict[str, list[Item]] = {}
        for item, earlier, own in zip(mentions.items, np.split(options.earlier, cuts), shares, strict=True):
            votes = {new_id(): float(own[0])}
            for other, share in zip(earlier[1:].tolist(), own[1:].tolist(), strict=True):
                votes[homes[other]] = votes.get(homes[other], 0) + share
            ranked = sorted(votes, key=lambda chain: -votes[chain])[:_RANKED]
            homes.append(ranked[0])
            certainty = (item.suggestion and item.suggestion.confidence) or 1
            chains.setdefault(ranked[0], [])
            ranking = tuple(
                (chain, round(votes[chain] * certainty, 3)) for chain in ranked if chain in chains
            )
            proposal = Suggestion(self._model.name, ranking[0][1], ranking)
            chains[ranked[0]].append(replace(item, parent=ranked[0], suggestion=proposal))
        kept = {
            chain
            for chain, members in chains.items()
            if len(members) > 1 or self._model.settings["singletons"]
        }
        return [
            item
            for chain, members in chains.items()
            if chain in kept
            for item in (
                Item(id=chain, status="suggested", suggestion=Suggestion(self._model.name)),
                *members,
            )
        ]

    def adapt(self, documents: Sequence[Excerpt], name: str, progress: Progress) -> Model:
        texts = list(map(_as_spans, documents))
        model = self._finder.adapt(
            [each for examples in texts for each in examples], name, stage(progress, 0, 0.7)
        )
        batches, sizes = [], list[int]()
        for mentions in (_Mentions(examples, self._lang) for examples in texts):
            if mentions.items:
                options = mentions.options()
                right, starts = _corefer(mentions, options), np.cumsum(options.lengths) - options.lengths
                right[starts] = ~np.logical_or.reduceat(right, starts)
                batches.append(
                    Choices(options.features, np.zeros(len(right), np.float32), right, options.lengths)
                )
                sizes += Counter(item.note for item in mentions.items).values()
        ranker = fit_ranker(batches, _PENALTY, stage(progress, 0.7, 1))
        settings = model.settings | {"shape": "chain", "singletons": sizes.count(1) > len(sizes) / 5}
        return Model(name, settings, model.arrays | ranker.to_arrays("antecedents"))

    def vectors(self, document: Excerpt) -> Iterator[Vector]:
        mentions = _Mentions(_as_spans(document), self._lang)
        options, words = mentions.options(), mentions.words
        for one, other, is_same in zip(
            options.mention, options.earlier, _corefer(mentions, options), strict=True
        ):
            if one != other:
                heads = mentions.head[one], mentions.head[other]
                tokens, (here, there) = (
                    [words.tokens[at] for at in heads],
                    words.sentence[list(heads)].tolist(),
                )
                tests = mentions.text[one] == mentions.text[other], lemma(tokens[0]) == lemma(tokens[1])
                values = (
                    *(value for each in tokens for value in (lemma(each), each.upos, each.feats, each.rel)),
                    *("yes" if each else "no" for each in tests),
                    *(str(min(here - there, 10)), str(min(one - other, _NEAREST))),
                )
                places = mentions.items[one].fragments, mentions.items[other].fragments
                yield Vector(values, "same" if is_same else "other", words.sentences[here], *places)
