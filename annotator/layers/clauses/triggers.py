"""Which signs may have a clause around them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from annotator.core.documents import Example
from annotator.core.sentences import Token
from annotator.layers.clauses.features import Context, Trigger
from annotator.layers.signs.finder import MARKS, WORDS, Sign, find_signs
from annotator.layers.signs.outline import NOTHING
from annotator.layers.signs.starter import sign_starter

CHUNK = 256
"""Sentences that are read at once."""


def contexts(found: Sequence[tuple[Sequence[Token], Sequence[Sign]]], lang: str) -> Iterator[Context]:
    """Each sentence must have a sign."""
    starter = sign_starter(lang)
    for first in range(0, len(found), CHUNK):
        chunk = found[first : first + CHUNK]
        for (tokens, signs), reading in zip(chunk, starter.read(chunk), strict=True):
            yield Context(tokens, signs, reading, starter.labels)


def plausibility(trigger: Trigger, lang: str) -> float:
    """The network learnt to judge signs that a tagger took for triggers, so any other counts for less."""
    outline, sign = trigger.context.outline, trigger.sign
    is_opening = trigger.coordinates and outline.word_before(sign.first) == NOTHING
    if is_opening or outline.word_after(sign.last) == NOTHING:
        return 0
    column = sign_starter(lang).labels.index("CEV" if trigger.coordinates else "SSEV")
    return min(1.0, 2 * float(trigger.context.reading.probabilities[trigger.position, column]))


def triggers_of(context: Context, lang: str) -> list[Trigger]:
    """One for each sign, of the family that its class makes likelier."""
    labels, shares = sign_starter(lang).labels, context.reading.probabilities
    coordinate = shares[:, labels.index("CEV")] > shares[:, labels.index("SSEV")]
    return [Trigger(context, position, each) for position, each in enumerate(coordinate.tolist())]


def candidates(tokens: Sequence[Token], lang: str, openers: Collection[str] = ()) -> list[Sign]:
    """The signs, and any further words with which a project's clauses begin, such as "because"."""
    further = [
        Sign.over(tokens, index, index)
        for index, token in enumerate(tokens if openers else ())
        if token.form.lower() in openers
    ]
    return sorted(find_signs(tokens, lang) + further)


def may_belong(trigger: Trigger, first: int, last: int) -> bool:
    """Whether a span of tokens holds the sign, or begins right after it."""
    after = trigger.context.outline.word_after(trigger.sign.last)
    return first <= after <= last and first in trigger.window and last in trigger.window


def learn_openers(examples: Sequence[Example], lang: str) -> list[str]:
    """Words that open spans without a sign, at least twice and in a fair share of their uses."""
    opening, seen = Counter[str](), Counter[str]()
    for example in examples:
        sentence = example.sentence
        words = [token.form.lower() for token in sentence.tokens]
        seen.update(words)
        for inside in (sentence.indices(item.fragments) for item in example.items):
            if inside and (WORDS[lang] | MARKS).isdisjoint(words[inside[0] : inside[-1]]):
                opening[words[inside[0]]] += (
                    words[inside[0] - 1] not in MARKS or sentence.tokens[inside[0]].upos == "SCONJ"
                )
    return sorted(
        word
        for word, count in opening.items()
        if count > 1 and 5 * count > seen[word] and word not in WORDS[lang] | MARKS
    )
