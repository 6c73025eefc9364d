"""Spans: a tagger says where one might start and end, and a classifier labels or drops each such stretch."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from annotator.core.documents import Example
from annotator.core.items import Item, suggest
from annotator.core.progress import Progress, stage
from annotator.core.vectors import Vector
from annotator.layers.own.choosing import NONE, chances, fit, learnable, offers
from annotator.layers.own.words import Words, banded, lemma, outline
from annotator.learning.codes import Codes, cross, table
from annotator.learning.features import unit_rows
from annotator.learning.linear import Linear, Scores
from annotator.learning.model import Model

Run = tuple[int, int]
"""A first and a last token."""
_INSIDE, _START, _END, _BOTH = 1, 2, 3, 4
_FOLDS, _FAINT, _LEAST = 3, 0.004, 0.4
_TAGGER_PENALTY, _PENALTY = 0.5, 1.0
_WINDOW = range(-2, 3)


def _token_features(words: Words) -> Codes:
    at, near = words.every, words.beside
    first, last = words.edges
    opens, closes = np.zeros(len(at), np.int64), np.zeros(len(at), np.int64)
    for index in np.argsort(-words.depth, kind="stable").tolist():  # The largest phrase has the last word.
        opens[first[index]] = closes[last[index]] = words.rel[index]
    return table(
        cross("bias", at * 0),
        *(cross(f"form{step}", near(words.form, at, step)) for step in _WINDOW),
        *(cross(f"upos{step}", near(words.upos, at, step)) for step in _WINDOW),
        *(cross(f"xpos{step}", near(words.xpos, at, step), words.xpos) for step in (-1, 0, 1)),
        *(cross(f"outline{step}", near(words.outline, at, step), words.outline) for step in (-1, 0, 1)),
        *(cross(f"rel{step}", near(words.rel, at, step), words.rel) for step in (-1, 0, 1)),
        cross("tags", near(words.upos, at, -1), words.upos, near(words.upos, at, 1)),
        cross("lemma", words.lemma),
        cross("ending", words.codes(lambda token: token.form[-3:].lower())),
        cross("beginning", words.codes(lambda token: token.form[:3].lower())),
        cross("head", words.lemma[words.head], words.rel),
        cross("attachment", words.upos, words.rel, banded(words.head - at)),
        cross("opens", opens, words.upos),
        cross("closes", closes, words.upos),
    )


def _candidates(words: Words, tags: Scores, longest: int) -> list[Run]:
    """Per sentence, about as many of the likeliest stretches as it has tokens."""
    starts, ends = tags[:, _START] + tags[:, _BOTH], tags[:, _END] + tags[:, _BOTH]
    gaps = np.concatenate([[0], np.cumsum(np.log(np.clip(2 * (1 - tags[:, 0]), 0.02, 1)))])
    found: list[Run] = []
    for start, stop in pairwise(words.firsts):
        firsts = start + np.flatnonzero(starts[start:stop] > _FAINT)
        first, last = np.repeat(firsts, longest), (firsts[:, None] + np.arange(longest)).ravel()
        first, last = first[last < stop], last[last < stop]
        shares = starts[first] * ends[last] * np.exp((gaps[last + 1] - gaps[first]) / 2)
        best = np.argsort(-shares, kind="stable")[: stop - start + 4]
        best = best[shares[best] > _FAINT]
        found += zip(first[best].tolist(), last[best].tolist(), strict=True)
    return found


def _span_features(words: Words, tags: Scores, runs: Sequence[Run]) -> tuple[Codes, Scores]:
    first, last = np.array(runs, np.int64).reshape(-1, 2).T
    head, near, size = words.heads_of(first, last), words.beside, last - first + 1
    members = [np.minimum(first + step, last) for step in range(5)]
    fits = (words.edges[0][head] == first) + 2 * (words.edges[1][head] == last)
    features = table(
        cross("bias", first * 0),
        cross("words", *(words.form[each] for each in members), size),
        cross("pattern", *(words.upos[each] for each in members), words.upos[last]),
        cross("outlines", words.outline[first], words.outline[last], banded(size)),
        cross("size", banded(size)),
        *(cross("member", words.lemma[each]) * (first + step <= last) for step, each in enumerate(members)),
        *(cross(name, words.form[at]) for name, at in (("first", first), ("last", last))),
        cross("ends", words.xpos[first], words.xpos[last]),
        cross("head", words.lemma[head]),
        cross("head's ending", words.codes(lambda token: token.form[-3:].lower())[head]),
        cross("phrase", fits, words.rel[head]),
        cross("governor", words.lemma[words.head[head]], words.rel[head]),
        cross("before", near(words.form, first, -1)),
        cross("after", near(words.form, last, 1)),
        cross("left edge", near(words.upos, first, -1), words.upos[first]),
        cross("right edge", near(words.upos, last, 1), words.upos[last]),
    )

    def summed(values: Scores) -> Scores:
        sums = np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0)])
        return np.asarray(sums[last + 1] - sums[first], np.float32)

    starts, ends = tags[:, _START] + tags[:, _BOTH], tags[:, _END] + tags[:, _BOTH]
    shares = np.column_stack([starts[first], ends[last], summed(1 - tags[:, 0]) / size])
    breaks = np.minimum(np.column_stack([summed(starts) - starts[first], summed(ends) - ends[last]]), 2)
    meaning = 2 * unit_rows(words.vectors[head] + unit_rows(summed(words.vectors)))
    numbers = np.column_stack([np.log(shares + 1e-3) / 2, shares, breaks, meaning])
    return features, numbers.astype(np.float32)


def marked_runs(words: Words, examples: Sequence[Example]) -> dict[Run, Item]:
    """A span with a gap counts as the stretch from its first word to its last."""
    return {
        (first + indices[0], first + indices[-1]): item
        for first, each in zip(words.firsts, examples, strict=False)
        for item in each.items
        if not item.parent
        and item.status != "rejected"
        and (indices := each.sentence.indices(item.fragments))
    }


def _clash(one: Run, other: Run, *, nests: bool) -> bool:
    is_nested = (one[0] - other[0]) * (one[1] - other[1]) <= 0
    return one[0] <= other[1] and other[0] <= one[1] and not (nests and is_nested)


class Predictor:
    feature_names: Sequence[str] = (
        *(f"{name}{step:+}" for name in ("word", "upos") for step in _WINDOW),
        *("lemma", "xpos", "outline", "ending", "relation", "head"),
    )
    shape = "span"

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        self.lang, self.model = lang, adaptation
        if adaptation:
            self._tagger, self._labeller = (
                Linear.from_arrays(adaptation.arrays, each) for each in ("tagger", "spans")
            )

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        found: list[list[Item]] = [[] for _ in examples]
        if not (self.model and examples):
            return found
        words, settings = Words([example.sentence for example in examples], self.lang), self.model.settings
        tags = chances(self._tagger, _token_features(words), words.vectors)
        runs = _candidates(words, tags, settings["longest"])
        shares = chances(self._labeller, *_span_features(words, tags, runs))
        taken: list[list[Run]] = [[] for _ in examples]
        for row, ranking in offers(shares, settings["labels"], _LEAST):
            run = runs[row]
            at = words.sentence[run[0]]
            if not any(_clash(run, other, nests=settings["nests"]) for other in taken[at]):
                taken[at].append(run)
                place = ((words.tokens[run[0]].start, words.tokens[run[1]].end),)
                found[at].append(suggest(place, ranking, self.model.name))
        return [sorted(items, key=lambda item: (item.start, -item.end)) for items in found]

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        words = Words([example.sentence for example in examples], self.lang)
        marked = marked_runs(words, examples)
        labels = learnable(item.label for item in marked.values())
        roles, features = np.zeros(len(words.tokens), np.int64), _token_features(words)
        for first, last in marked:
            roles[first : last + 1] = _INSIDE
        firsts, lasts = np.array([*marked], np.int64).reshape(-1, 2).T
        roles[firsts], roles[lasts] = _START, _END
        roles[np.intersect1d(firsts, lasts)] = _BOTH
        tagger = fit(features, words.vectors, roles, 5, _TAGGER_PENALTY, stage(progress, 0, 0.2))
        # The classifier must see the tagger as fallible as it will be on new text.
        tags = chances(tagger, features, words.vectors)
        for fold in range(_FOLDS if len(examples) >= 4 * _FOLDS else 0):
            held, part = (
                words.sentence * _FOLDS // len(examples) == fold,
                stage(progress, 0.2 + fold / 6, 0.36 + fold / 6),
            )
            trial = fit(features[~held], words.vectors[~held], roles[~held], 5, _TAGGER_PENALTY, part)
            tags[held] = chances(trial, features[held], words.vectors[held])
        longest = int((lasts - firsts).max(initial=0)) * 3 // 2 + 3
        runs = sorted({*_candidates(words, tags, longest), *marked})
        column = {label: number for number, label in enumerate(labels, 1)}
        targets = np.array(
            [column.get(marked[run].label, 0) if run in marked else 0 for run in runs], np.int64
        )
        labeller = fit(
            *_span_features(words, tags, runs), targets, len(labels) + 1, _PENALTY, stage(progress, 0.7, 1)
        )
        nested = sum(_clash(*pair, nests=False) for pair in pairwise(sorted(marked)))
        settings = {
            "shape": self.shape,
            "labels": labels,
            "longest": longest,
            "nests": nested > len(marked) / 50,
        }
        return Model(name, settings, tagger.to_arrays("tagger") | labeller.to_arrays("spans"))

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        """A row for each token, with B- or I- and the label of the outermost span that it is in."""
        for example in examples:
            sentence, items = example.sentence, example.items
            tokens, classes = sentence.tokens, [NONE] * len(sentence.tokens)
            spans = (item for item in items if not item.parent and item.status != "rejected")
            for item in sorted(spans, key=lambda item: item.end - item.start):
                for rank, index in enumerate(sentence.indices(item.fragments)):
                    classes[index] = f"{'I' if rank else 'B'}-{item.label}"
            for index, token in enumerate(tokens):
                window = [
                    tokens[index + step] if 0 <= index + step < len(tokens) else None for step in _WINDOW
                ]
                values = (
                    *(each.form.lower() if each else "" for each in window),
                    *(each.upos if each else "" for each in window),
                    *(lemma(token), token.xpos, outline(token.form), token.form[-3:].lower(), token.rel),
                    lemma(tokens[token.head]) if token.head >= 0 else "",
                )
                yield Vector(values, classes[index], sentence, ((token.start, token.end),))
