"""What is counted in a sentence. Tallies add up, so a sentence and a text are scored by the same cues."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotator.analysis.readability.connectives import connectives
from annotator.analysis.readability.counts import is_word, syllables
from annotator.analysis.readability.frequencies import packaged_reference, spelling
from annotator.core.items import Item
from annotator.core.sentences import ROOT, Token

Tally = defaultdict[str, float]
CLASSES = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adj", "VERB": "verb", "ADV": "adv", "ADP": "prep"}
CONTENT = frozenset(("NOUN", "VERB", "ADJ", "ADV"))
_NOMINAL = frozenset(("NOUN", "PROPN", "PRON"))
_WITHIN_A_NAME = frozenset(("compound", "flat", "fixed", "flat:name"))
_ABSTRACT = {
    "en": ("tion", "sion", "ment", "ness", "ity", "ance", "ence", "ism", "ancy", "ency", "ship"),
    "nl": ("ing", "heid", "tie", "teit", "isme", "schap", "nis", "ment"),
}
COMMON = 5.5
"""A word of this Zipf value or more troubles nobody."""
RARITIES = (2, 3, 3.5, 4, 4.5, 5)


class Word(NamedTuple):
    spelling: str
    lemma: str
    upos: str
    letters: int
    syllables: int
    zipf: float
    """Of the form or its lemma, whichever is commoner."""


@lru_cache(maxsize=100_000)
def _word(form: str, lemma: str, upos: str, lang: str) -> Word | None:
    if not is_word(form, lang):
        return None
    spelt, base, reference = spelling(form), spelling(lemma or form), packaged_reference(lang)
    zipf = max(reference.zipf(spelt), reference.zipf(base))
    return Word(spelt, base, upos, sum(map(str.isalnum, spelt)), syllables(form, lang), zipf)


def words_of(tokens: Iterable[Token], lang: str) -> list[Word]:
    return [word for token in tokens if (word := _word(token.form, token.lemma, token.upos, lang))]


def added(tallies: Iterable[Tally]) -> Tally:
    total: Tally = defaultdict(float)
    for tally in tallies:
        for name, count in tally.items():
            total[name] += count
    return total


def sentence_tally(tokens: Sequence[Token], words: Sequence[Word], roles: Iterable[Item], lang: str) -> Tally:
    """Of a sentence with at least one word."""
    tally: Tally = defaultdict(float, sentences=1, words=len(words), squares=len(words) ** 2)
    _count_words(tally, words, lang)
    _count_syntax(tally, tokens)
    for kind in connectives(tokens, lang):
        tally[kind] += 1
        tally["connectives"] += 1
    for item in roles:
        # A continuation or a relative pronoun is no further argument.
        label = item.label.lower().replace("argm-prp", "argm-pnc")
        if not item.parent:
            tally["predicates"] += 1
        elif label.startswith("argm-"):
            tally["mods"] += 1
            tally[f"mod{label[5:]}"] += 1
        elif label.startswith("arg") and label[3:].isdigit():
            tally["args"] += 1
            tally[label] += 1
            tally["argument characters"] += sum(end - start for start, end in item.fragments)
    return tally


def _count_words(tally: Tally, words: Sequence[Word], lang: str) -> None:
    for word in words:
        tally["letters"] += word.letters
        tally["syllables"] += word.syllables
        tally[word.upos] += 1
        if word.syllables > 2:
            tally["polysyllables"] += 1
            tally["long_words"] += word.syllables > 3
        if word.letters > 6:
            tally["seven letters"] += 1
            tally["abstract"] += word.upos == "NOUN" and word.lemma.endswith(_ABSTRACT[lang])
        if word.zipf < COMMON:
            tally[f"{word.upos} rarity"] += COMMON - word.zipf
            if word.upos != "PROPN":
                tally["rarity"] += COMMON - word.zipf
                for limit in RARITIES:
                    if word.zipf < limit:
                        tally[f"under {limit}"] += 1
    classed = [(CLASSES[word.upos], word.spelling) for word in words if word.upos in CLASSES]
    for name, count in Counter(name for name, _ in classed).items():
        tally[name] = count
        tally[f"{name}_sentence_share"] = count / len(words)
    for name, count in Counter(name for name, _ in set(classed)).items():
        tally[f"{name}_sentence_types"] = count / len(words)


def _count_syntax(tally: Tally, tokens: Sequence[Token]) -> None:
    depths = _depths(tokens)
    tally["tree_height"] = 1 + max(
        depth for depth, token in zip(depths, tokens, strict=True) if token.upos != "PUNCT" or not depth
    )
    passives, prepositional = set(), set()
    for at, token in enumerate(tokens):
        if token.upos == "PUNCT":
            tally[f"mark {token.form}"] += 1
            continue
        tally[f"rel {token.rel}"] += 1
        tally["depth"] += depths[at]
        if token.head == ROOT:
            tally["lead"] = at
        else:
            tally["distance"] += abs(token.head - at)
        tally["noun_phrases"] += token.upos in _NOMINAL and token.rel not in _WITHIN_A_NAME
        tally["verb_phrases"] += token.upos == "VERB" or token.rel == "cop"
        if token.rel.endswith(":pass"):
            passives.add(token.head)
        elif token.rel == "case" and token.upos == "ADP":
            prepositional.add(token.head)
        elif token.upos == "PRON" and "Person=" in token.feats:
            tally["personal"] += 1
            tally["speakers"] += "Person=3" not in token.feats
    tally["passives"], tally["prep_phrases"] = len(passives), len(prepositional)


def _depths(tokens: Sequence[Token]) -> list[int]:
    depths = [0 if token.head == ROOT else -1 for token in tokens]
    for at in range(len(tokens)):
        path = []
        while depths[at] < 0:
            path.append(at)
            at = tokens[at].head
        for depth, below in enumerate(reversed(path), depths[at] + 1):
            depths[below] = depth
    return depths
