"""A teacher for the English model: the same network, fed with RoBERTa's frozen states and attention.

It labels text that has no chains, or only some, for the starter model to learn from.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache

import numpy as np
import torch
from coreference_training import Lesson
from transformers import AutoModel, AutoTokenizer

from annotator.layers.coreference.lexicon import Kind
from annotator.layers.coreference.network import Network
from annotator.layers.coreference.words import Words
from annotator.learning.codes import normalise_runs

ENCODER, LAYERS, FIRST_ATTENDED = "FacebookAI/roberta-base", 8, 3
WINDOW, OVERLAP = 290, 60
"""In words."""
_HEADS = 12 * (LAYERS - FIRST_ATTENDED)


@cache
def _encoder() -> tuple[AutoTokenizer, AutoModel]:
    model = AutoModel.from_pretrained(ENCODER, num_hidden_layers=LAYERS, attn_implementation="eager")
    return AutoTokenizer.from_pretrained(ENCODER), model.to(torch.bfloat16).eval()


def _windows(words: Words, text: str) -> Iterator[tuple[int, int, np.ndarray, torch.Tensor, torch.Tensor]]:
    """The first word, the first new word, each word's first piece, and the pieces' states and attention."""
    tokenizer, model = _encoder()
    new = 0
    while new < len(words):
        first = max(new - OVERLAP, 0)
        last, offset = min(first + WINDOW, len(words)), words.start[first]
        given = tokenizer(text[offset : words.end[last - 1]], return_offsets_mapping=True, truncation=True)
        ends = np.array(given["offset_mapping"])[1:-1, 1] + offset
        last = max(min(last, words.start.searchsorted(ends[-1])), new + 1)
        with torch.inference_mode():
            found = model(torch.tensor([given["input_ids"]]), output_attentions=True)
        pieces = ends.searchsorted(words.start[first:last], side="right") + 1
        yield (
            first,
            new,
            pieces,
            found.last_hidden_state[0],
            torch.cat(found.attentions[FIRST_ATTENDED:], 1)[0],
        )
        new = last


def enriched(lessons: Sequence[Lesson], text: str) -> list[Lesson]:
    """One text's lessons, with the encoder's states as word vectors and its attention as flags."""
    if not lessons:
        return []
    mentions = copy(lessons[0].mentions)
    words = mentions.words = copy(mentions.words)
    one = mentions.head[np.concatenate([each.pairs.anaphor for each in lessons])]
    other = mentions.head[np.concatenate([each.pairs.antecedent for each in lessons])]
    states, attended = np.zeros((len(words), 768), np.float16), np.zeros((len(one), _HEADS + 2), np.float16)
    for first, new, pieces, hidden, attention in _windows(words, text):
        last = first + len(pieces)
        states[new:last] = (hidden[pieces[new - first :]].float().clamp(-2, 2) / 10).numpy()
        seen = np.flatnonzero((one >= new) & (one < last) & (other >= first) & (other < one))
        ours, theirs = (torch.from_numpy(pieces[each[seen] - first]) for each in (one, other))
        attended[seen, :_HEADS] = (
            3 * (attention[:, ours, theirs] + attention[:, theirs, ours]).T.float().sqrt()
        )
        attended[seen, _HEADS] = 1
    heads, rows = np.unique(np.concatenate([one, other]), return_inverse=True)
    units = states[heads].astype(np.float32)
    units -= units.mean(axis=0)
    units /= np.linalg.norm(units, axis=1, keepdims=True) + 1e-6
    attended[:, -1] = 3 * (units @ units.T)[rows[: len(one)], rows[len(one) :]]
    words.vectors = np.hstack([words.vectors[words.row].astype(np.float16), states])
    words.row = np.arange(len(words))
    parts = np.split(attended, np.cumsum([len(each.pairs.anaphor) for each in lessons])[:-1])
    return [
        each._replace(mentions=mentions, pairs=each.pairs._replace(flags=np.hstack([each.pairs.flags, part])))
        for each, part in zip(lessons, parts, strict=True)
    ]


def judge(teachers: Sequence[Network], lessons: Sequence[Lesson]) -> list[np.ndarray]:
    """The scores of the pairs in one text's enriched lessons."""
    mentions, whole = lessons[0].mentions, slice(0, len(lessons[0].mentions.words))
    states = [each.mentions(each.read(mentions.words, whole), mentions, whole) for each in teachers]
    found = []
    for lesson in lessons:
        pairs = lesson.pairs._replace(features=lesson.pairs.features.astype(np.int64))
        found.append(
            np.mean([each.links(own, pairs) for each, own in zip(teachers, states, strict=True)], axis=0)
        )
    return found


def taught(lessons: Sequence[Lesson], scores: Sequence[np.ndarray]) -> Iterator[Lesson]:
    """With the teacher's probabilities, confined to the annotated antecedents of a definite mention."""
    for lesson, own in zip(lessons, scores, strict=True):
        pairs = lesson.pairs
        linked = np.repeat(~lesson.links[np.cumsum(pairs.lengths) - pairs.lengths], pairs.lengths)
        wrong = linked & ~lesson.links & (lesson.mentions.kind[pairs.anaphor] <= Kind.POSSESSED)
        yield lesson._replace(
            links=np.exp(normalise_runs(own - 100 * wrong, pairs.lengths)).astype(np.float32)
        )
