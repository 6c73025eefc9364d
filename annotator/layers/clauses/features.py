"""What the model knows of a trigger, and of each token as an edge of the span around it."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from annotator.core.sentences import Token
from annotator.layers.clauses.rules import Guess, guess, lineage
from annotator.layers.signs.finder import Sign
from annotator.layers.signs.outline import NOTHING, Outline
from annotator.layers.signs.starter import Reading
from annotator.learning.codes import Codes, code, cross, table
from annotator.learning.linear import Scores

NAMES = (
    *(
        "family",
        "sign",
        "class",
        "rule",
        "tag",
        "relation",
        "word-2",
        "word-1",
        "word+1",
        "tag-1",
        "tag+1",
        "tag+2",
    ),
    *("clause_relation", "clause_category", "clause_tag", "clause_lemma"),
    *("governor_lemma", "governor_tag", "governor_relation", "governor_determiner", "governor_subject"),
    *("governor_distance", "first_word", "word_before", "word_after", "left_length", "right_length"),
)
_COMBINED = [
    [NAMES.index(name) for name in names.split()]
    for names in (
        *(
            "family sign",
            "family class",
            "sign class",
            "sign rule",
            "class rule",
            "sign word-1",
            "sign tag-1",
        ),
        *(
            "sign tag+1",
            "sign tag relation",
            "sign clause_relation governor_tag",
            "rule governor_tag governor_determiner",
        ),
        *("rule governor_relation", "rule word_after", "rule first_word", "family tag+1 tag+2"),
        "family clause_category clause_relation",
    )
]
REACH = 100
"""Tokens on either side of a sign that its span may take in, so that endless sentences stay fast."""
ANCHORS = 6
_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30])
_EDGE = "<edge>"


class Context:
    """A sentence with its signs, as the signs model read it."""

    def __init__(
        self, tokens: Sequence[Token], signs: Sequence[Sign], reading: Reading, classes: Sequence[str]
    ) -> None:
        self.outline, self.signs, self.reading = Outline(tokens), signs, reading
        self.classes = [classes[column] for column in reading.probabilities.argmax(axis=1).tolist()]
        # Padded at the end, which index -1 reaches too.
        self.words = self.outline.words + [_EDGE] * 2
        self.tags = ["|".join(token.xpos.split("|", 2)[:2]) or token.upos for token in tokens] + [_EDGE] * 2
        for index in self.outline.quotes:
            self.words[index] = self.tags[index] = '"'

    def token_values(self) -> list[tuple[int, ...]]:
        """Each token's word, tag and class, and the marks, finite verbs, brackets and quotes up to it."""
        tokens, kinds = self.outline.tokens, self.tags[:]
        for sign, name in zip(self.signs, self.classes, strict=True):
            kinds[sign.first] = kinds[sign.last] = name
        return list(
            zip(
                map(code, self.words),
                map(code, self.tags),
                map(code, kinds),
                accumulate(word in (",", ";", ":") for word in self.words),
                accumulate("=Fin" in token.feats or token.xpos == "MD" for token in tokens),
                accumulate((word == "(") - (word == ")") for word in self.words),
                accumulate(word == '"' for word in self.words),
                strict=False,
            )
        )


class Trigger(NamedTuple):
    context: Context
    position: int
    """Among the context's signs."""
    coordinates: bool
    """Whether a compound clause is sought, or a complex constituent."""

    @property
    def sign(self) -> Sign:
        return self.context.signs[self.position]

    @property
    def window(self) -> range:
        size = len(self.context.outline.tokens)
        return range(max(0, self.sign.first - REACH), min(size, self.sign.last + REACH + 1))

    def guess(self) -> Guess:
        return guess(self.context.outline, self.sign, self.coordinates)


def describe(trigger: Trigger, found: Guess) -> list[str]:
    """A value for each of NAMES."""
    context, sign, clause, governor = trigger.context, trigger.sign, found.clause, found.governor
    outline, words, tags, tokens = context.outline, context.words, context.tags, context.outline.tokens

    def dependent(*rels: str) -> str:
        return next(
            (words[child] for child in outline.children[governor] if tokens[child].rel in rels), "none"
        )

    return [
        "compound" if trigger.coordinates else "complex",
        *(
            sign.form,
            context.classes[trigger.position],
            found.label or "none",
            tags[sign.last],
            outline.rels[sign.last],
        ),
        *(words[sign.first - 2], words[sign.first - 1], words[sign.last + 1]),
        *(tags[sign.first - 1], tags[sign.last + 1], tags[sign.last + 2]),
        *(
            tokens[clause].rel or "none",
            outline.category(clause),
            tags[clause],
            tokens[clause].lemma.lower() or words[clause],
        ),
        *(tokens[governor].lemma.lower() or words[governor], tags[governor], outline.rels[governor]),
        *(dependent("det", "nmod:poss"), dependent("nsubj", "expl"), _size(sign.first - governor)),
        *(words[found.first], words[found.first - 1], words[found.last + 1]),
        *(_size(sign.first - found.first), _size(found.last - sign.last)),
    ]


def _size(count: int) -> str:
    return str(max(count, -1)) if count < 4 else "4-7" if count < 8 else "8-15" if count < 16 else "16+"


def _routes(trigger: Trigger, found: Guess) -> list[tuple[int, int, int, int]]:
    """How each token of the window hangs together with the clause that the sign opens.

    That is: how far up their lines meet, by which relation the token's branch hangs there, and whether it
    is the first or last word of that branch.
    """
    outline = trigger.context.outline
    tokens, left, right = outline.tokens, outline.left, outline.right
    meeting = {node: (min(level, 4), node) for level, node in enumerate(lineage(outline, found.clause))}
    spine, routes = set(meeting), []
    for index in trigger.window:
        path, node = [], index
        while node >= 0 and node not in meeting:
            path.append(node)
            node = tokens[node].head
        if path:
            level, branch = meeting.get(node, (5, path[-1]))
            meeting.update(dict.fromkeys(path, (level, path[-1] if node in spine else branch)))
        level, branch = meeting[index]
        top = branch if branch in spine else max(tokens[branch].head, 0)
        edges = (
            (left[branch] == index)
            + 2 * (right[branch] == index)
            + 4 * (left[top] == index)
            + 8 * (right[top] == index)
        )
        routes.append((level, code(tokens[branch].rel) + (branch in spine), code(outline.rels[top]), edges))
    return routes


class Batch(NamedTuple):
    """Triggers, each with a pair for every token of its window."""

    lengths: Codes
    signs: Codes
    classes: Scores
    """What the signs model makes of each trigger."""
    anchors: Codes
    """For each trigger, the pairs at which its type is read."""
    pairs: Codes
    allowed: Scores
    """For each pair, whether it may be the first and the last token: zero or a forbidding score."""
    states: Scores
    tokens: Codes
    """Each pair's row of `states`."""


FORBIDDEN = -1e4


def encode(triggers: Sequence[Trigger]) -> Batch:
    firsts: dict[Context, int] = {}
    of_tokens: list[tuple[int, ...]] = []
    routes: list[tuple[int, ...]] = []
    values, places, anchors = [], [], []
    for trigger in triggers:
        context, sign, window, found = trigger.context, trigger.sign, trigger.window, trigger.guess()
        if context not in firsts:
            firsts[context] = len(of_tokens)
            of_tokens += context.token_values()
        before, after = context.outline.word_before(sign.first), context.outline.word_after(sign.last)
        after = sign.last if after == NOTHING else min(after, window[-1])
        read = (sign.last, before, after, found.clause, found.governor, found.first)
        anchors.append([len(routes) + min(max(index, window[0]), window[-1]) - window[0] for index in read])
        latest = max(sign.first - 1, window[0]) if trigger.coordinates else sign.last if sign.word else after
        places.append(
            (
                window[0] - len(routes),
                firsts[context],
                sign.first,
                sign.last,
                found.first,
                found.last,
                latest,
                after,
                len(window),
            )
        )
        values.append([code(value) for value in describe(trigger, found)])
        routes += _routes(trigger, found)
    codes, lengths = np.array(values), np.array(places)[:, -1]
    shift, base, first, last, start, end, latest, after, _ = np.repeat(places, lengths, axis=0).T
    index = np.arange(len(routes)) + shift
    own = np.array(of_tokens)
    word, tag, kind = own[base + index, :3].T
    marks, verbs, brackets, quotes = (own[base + index, 3:] - own[base + last, 3:]).T
    level, branch, top, edges = np.array(routes).T
    family, form, name, rule = np.repeat(codes[:, :4], lengths, axis=0).T
    offset = np.minimum(index - first, 0) + np.maximum(index - last, 0)
    side, ruled = np.sign(offset), 3 * np.sign(index - start) + np.sign(index - end)
    following = np.roll(kind, -1)
    following[np.cumsum(lengths) - 1] = 0
    pairs = table(
        cross("word", word),
        cross("tag", side, tag),
        cross("kind", family, side, kind),
        cross("previous", side, np.where(index > 0, own[base + index - 1, 2], 0)),
        cross("next", side, following),
        cross("distance", family, side * np.searchsorted(_STEPS, abs(offset), side="right")),
        cross("ruled", family, ruled),
        cross("ruled type", rule, ruled),
        cross("ruled class", name, ruled),
        cross("sign", family, form, side),
        cross("level", family, side, level, edges),
        cross("branch", family, side, np.minimum(level, 2), branch),
        cross("branch edge", side, branch, edges & 3),
        cross("top", side, np.minimum(level, 2), top, edges >> 2),
        cross("between", family, side, np.minimum(abs(marks), 3), np.minimum(abs(verbs), 3)),
        cross("enclosed", side, np.sign(brackets), quotes % 2),
    )
    combined = [cross(str(columns), *codes.T[columns]) for columns in _COMBINED]
    shares = np.array([each.context.reading.probabilities[each.position] for each in triggers])
    return Batch(
        lengths,
        np.column_stack([cross("value", np.arange(len(NAMES)), codes), *combined]),
        np.log1p(100 * shares) / np.float32(2),
        np.array(anchors),
        pairs,
        np.where(table(index <= latest, index >= after), 0, FORBIDDEN).astype(np.float32),
        np.concatenate([context.reading.states for context in firsts]),
        base + index,
    )
