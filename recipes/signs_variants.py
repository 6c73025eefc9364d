"""More English text of the sign corpus's kind, made from the little there is, for the teacher to label."""

import random
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence

from signs_data import Labelled, spelt

from annotator.core.documents import Example
from annotator.core.sentences import ROOT, Token
from annotator.layers.signs.outline import Outline

_NEAREST = 60
_LONGEST = 60

_Kind = tuple[str, str, str]


def requoted(sentences: Sequence[Labelled]) -> list[Labelled]:
    """Mostly quoted as in the sign corpus: no mark at a sentence's edge, and marks that do not match."""
    draw = random.Random(0)

    def requote(text: str, labels: dict[int, str]) -> Labelled:
        text = re.sub(r"(?<=[.?!]) ?['\"’”]$", "", text)
        text = re.sub(r"(?<=[,?!])['’”]", '"', text)
        text = re.sub(r"(?<= )['\"‘“](?=\w)", lambda _: draw.choice("''''\"\"“"), text)
        text = re.sub(r"(?<=[^s ])['’”](?=[ .,])", lambda _: draw.choice("'\""), text)
        rest = text.replace("’", "'").lstrip("'\"‘“")
        return Labelled(rest, {end - len(text) + len(rest): label for end, label in labels.items()})

    return [requote(*sentence) if draw.random() < 0.75 else sentence for sentence in sentences]


def grafted(examples: Sequence[Example], copies: int) -> list[Labelled]:
    """Copies in which a few phrases gave way to like ones, from sentences nearby and so on like subjects."""
    draw = random.Random(0)
    sentences = [example.sentence for example in examples]
    phrases = [list(_phrases(sentence.tokens)) for sentence in sentences]
    donors: dict[_Kind, list[tuple[int, str]]] = defaultdict(list)
    for place, sentence in enumerate(sentences):
        for kind, first, last in phrases[place]:
            donors[kind].append((place, spelt(sentence.tokens[first : last + 1])))
    texts = []
    for place, sentence in list(enumerate(sentences)) * copies:
        tokens, own = sentence.tokens, phrases[place]
        if not own or len(tokens) > _LONGEST:
            continue
        text, untouched = spelt(tokens), len(tokens)
        chosen = draw.choices(own, [(last - first + 1) ** 0.5 for _, first, last in own], k=4)
        # From the right, so that the offsets of the others hold.
        for kind, first, last in sorted(chosen, key=lambda phrase: -phrase[2]):
            if last < untouched:
                here = bisect(donors[kind], (place, ""))
                _, graft = draw.choice(donors[kind][max(0, here - _NEAREST) : here + _NEAREST])
                start, end = tokens[first].start - tokens[0].start, tokens[last].end - tokens[0].start
                text, untouched = text[:start] + graft + text[end:], first
        texts.append(text)
    return [Labelled(text, {}) for text in dict.fromkeys(texts)]


def _phrases(tokens: Sequence[Token]) -> Iterator[tuple[_Kind, int, int]]:
    """The kind, first token and last token of each phrase of several words, and of each conjunct."""
    outline = Outline(tokens)
    for token, first, last in zip(tokens, outline.left, outline.right, strict=True):
        if token.head != ROOT and (first < last or token.rel == "conj"):
            yield (token.rel, token.xpos, tokens[first].xpos if first else "opening"), first, last
