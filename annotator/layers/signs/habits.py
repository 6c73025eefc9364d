"""Where a project's annotators place signs, as far as that differs from the scheme."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from annotator.core.documents import Example
from annotator.core.sentences import Token
from annotator.layers.signs.finder import CONJUNCTIONS, Sign, find_signs
from annotator.learning.reuse import reused

_LONGEST_PHRASE = 4


def marked(example: Example) -> list[tuple[Sign, int]]:
    """Each item as a sign, with its place among the example's items, in the order of the text."""
    return reused(_marked, [example.sentence, example.items], lambda: _marked(example))


def _marked(example: Example) -> list[tuple[Sign, int]]:
    sentence, found = example.sentence, []
    for place, item in enumerate(example.items):
        if item.status != "rejected" and (indices := sentence.indices(item.fragments)):
            found.append((Sign.over(sentence.tokens, indices[0], indices[-1]), place))
    return sorted(found)


class Habits(Struct, frozen=True):
    split: frozenset[str] = frozenset()
    """The kinds of word that they keep apart from a mark before it."""
    phrases: frozenset[tuple[str, ...]] = frozenset()
    """Further runs of words that they mark, such as "because" or "as well as"."""

    def candidates(self, tokens: Sequence[Token], lang: str) -> list[Sign]:
        signs = []
        for sign in find_signs(tokens, lang):
            if sign.first < sign.last and _kind(sign, lang) in self.split:
                signs += [Sign.over(tokens, index, index) for index in (sign.first, sign.last)]
            else:
                signs.append(sign)
        if not self.phrases:
            return signs
        further = _occurrences(tokens, self.phrases)
        taken = {index for sign in further for index in range(sign.first, sign.last + 1)}
        return sorted(further + [sign for sign in signs if taken.isdisjoint((sign.first, sign.last))])

    @classmethod
    def learn(cls, examples: Sequence[Example], lang: str) -> "Habits":
        split = cls(_split_kinds(examples, lang))
        marks: Counter[tuple[str, ...]] = Counter()
        displacing = set()
        for example in examples:
            tokens = example.sentence.tokens
            usual = split.candidates(tokens, lang)
            for sign, _ in marked(example):
                rivals = [other for other in usual if other.first <= sign.last and sign.first <= other.last]
                is_part = any(other.first <= sign.first and sign.last <= other.last for other in rivals)
                if not is_part and sign.last - sign.first < _LONGEST_PHRASE:
                    marks[_words(tokens, sign)] += 1
                    if rivals:
                        displacing.add(_words(tokens, sign))
        seen = Counter(
            _words(each.sentence.tokens, sign)
            for each in (examples if marks else ())
            for sign in _occurrences(each.sentence.tokens, frozenset(marks))
        )
        # A phrase that takes the place of a usual sign must be the rule; any other need only recur.
        phrases = (
            phrase
            for phrase, count in marks.items()
            if 2 * count > seen[phrase] or (count > 1 and phrase not in displacing)
        )
        return cls(split.split, frozenset(phrases))


def _kind(sign: Sign, lang: str) -> str:
    return "conjunction" if sign.word in CONJUNCTIONS[lang] else "subordinator"


def _split_kinds(examples: Sequence[Example], lang: str) -> frozenset[str]:
    votes: Counter[str] = Counter()
    for example in examples:
        places = {(sign.first, sign.last) for sign, _ in marked(example)}
        for sign in find_signs(example.sentence.tokens, lang):
            if (sign.first, sign.last) in places:
                votes[_kind(sign, lang)] -= sign.first < sign.last
            elif not places.isdisjoint(((sign.first, sign.first), (sign.last, sign.last))):
                votes[_kind(sign, lang)] += 1
    return frozenset(+votes)


def _words(tokens: Sequence[Token], sign: Sign) -> tuple[str, ...]:
    return tuple(token.form.lower() for token in tokens[sign.first : sign.last + 1])


def _occurrences(tokens: Sequence[Token], phrases: frozenset[tuple[str, ...]]) -> list[Sign]:
    """From the left, longest first, without overlap."""
    words = tuple(token.form.lower() for token in tokens)
    found: list[Sign] = []
    openings = {phrase[0] for phrase in phrases}
    for first, word in enumerate(words):
        if word in openings and (not found or found[-1].last < first):
            ends = range(min(first + _LONGEST_PHRASE, len(words)), first, -1)
            if end := next((end for end in ends if words[first:end] in phrases), 0):
                found.append(Sign.over(tokens, first, end - 1))
    return found
