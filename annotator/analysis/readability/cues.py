"""The starter model: a weighted sum of a few cues, each of which a reader can check against the text."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.analysis.readability.features import Profile
from annotator.analysis.readability.tallies import COMMON, CONTENT, Word
from annotator.learning.codes import code
from annotator.learning.features import unit_rows
from annotator.learning.model import Model, starter_file

Floats = NDArray[np.float64]
_REMEMBERED = 150
"""Words. One that comes again within so many costs the reader little, and does not count again."""
_DOUBT = 10
"""Words. A share in so few is believed by half."""


class Cue(NamedTuple):
    title: str
    counted: str
    per: str
    reading: str
    """How its value is written."""
    sign: int = 1
    """-1 if more of it is easier."""
    is_length: bool = False
    """Then it counts by its logarithm."""

    def figure(self, value: float) -> str:
        """Without the words around it."""
        return self.reading.split()[0].format(value)


CUES = (
    Cue("Rarity of words", "fresh rarity", "fresh", "{:.2f} Zipf below everyday words"),
    Cue("Uncommon words", "fresh uncommon", "fresh", "{:.0%} of content words"),
    Cue("Words seldom spoken", "fresh unspoken", "fresh", "{:.2f} Zipf below everyday speech"),
    Cue("Bookish words", "fresh bookish", "fresh", "{:+.2f} Zipf commoner in writing"),
    Cue("Abstract words", "fresh abstract", "fresh", "{:+.2f} towards abstract"),
    Cue("Word length", "fresh syllables", "fresh", "{:.2f} syllables a content word"),
    Cue("Nominalisations", "abstract", "words", "{:.1%} of words"),
    Cue("Sentence length", "words", "sentences", "{:.1f} words", is_length=True),
    Cue("Depth of embedding", "tree_height", "sentences", "{:.1f} levels", is_length=True),
    Cue("Distance between linked words", "distance", "words", "{:.1f} tokens"),
    Cue("Prepositional phrases", "prep_phrases", "words", "{:.1%} of words open one"),
    Cue("Passives", "passives", "words", "{:.1%} of words"),
    Cue("Personal pronouns", "personal", "words", "{:.1%} of words", -1),
    Cue("References back (coreference)", "references", "words", "{:.1%} of words", -1),
    Cue("Predicates (roles)", "predicates", "words", "{:.1%} of words", -1),
    Cue("Length of arguments (roles)", "argument characters", "args", "{:.0f} characters", is_length=True),
)
_SIGNS, _IS_LENGTH = np.array([cue.sign for cue in CUES]), np.array([cue.is_length for cue in CUES])


def unit_vectors(words: Sequence[str], lang: str) -> NDArray[np.float32]:
    from annotator.syntax.parser import word_vectors

    return unit_rows(word_vectors(words, lang))


class Vocabulary:
    """A text's different words, with where their vectors lie along the starter's two directions."""

    def __init__(self, profile: Profile, directions: Floats) -> None:
        self.rows = {word: row for row, word in enumerate(profile.spellings)}
        self.vectors = unit_vectors(list(self.rows), profile.lang)
        self.bookish, self.abstract = (self.vectors @ directions[:, :-1].T + directions[:, -1]).T

    def rows_of(self, words: Sequence[Word]) -> list[int]:
        return [self.rows[word.spelling] for word in words]


def cue_counts(profile: Profile, vocabulary: Vocabulary) -> Floats:
    """Sentences by cues by the count and what it is divided by."""
    bookish, abstract = vocabulary.bookish.tolist(), vocabulary.abstract.tolist()
    last: dict[str, int] = {}
    at, counts = 0, np.zeros((len(profile.words), len(CUES), 2))
    for number, (words, tally) in enumerate(zip(profile.words, profile.tallies, strict=True)):
        fresh = []
        for word in words:
            at += 1
            if word.upos in CONTENT:
                if last.get(word.lemma, -_REMEMBERED) <= at - _REMEMBERED:
                    fresh.append((word, vocabulary.rows[word.spelling]))
                last[word.lemma] = at
        own = tally | {
            "fresh": len(fresh),
            "fresh rarity": sum(max(0, COMMON - word.zipf) for word, _ in fresh),
            "fresh uncommon": sum(word.zipf < 4 for word, _ in fresh),
            "fresh unspoken": sum(max(0, COMMON - word.zipf + bookish[row]) for word, row in fresh),
            "fresh bookish": sum(bookish[row] for _, row in fresh),
            "fresh abstract": sum(abstract[row] for _, row in fresh),
            "fresh syllables": sum(word.syllables for word, _ in fresh),
        }
        counts[number] = [(own[cue.counted], own[cue.per]) for cue in CUES]
    return counts


def cue_values(counts: Floats) -> Floats:
    """Not a number where there is nothing to divide by."""
    return np.asarray(counts[..., 0] / np.where(counts[..., 1] > 0, counts[..., 1], np.nan))


def oriented(values: Floats) -> Floats:
    """So that more is harder."""
    return np.asarray(_SIGNS * np.where(_IS_LENGTH, np.log(np.maximum(values, 1)), values))


class Starter:
    def __init__(self, model: Model) -> None:
        self.name, self.centre = model.name, float(model.settings["centre"])
        self.directions, self.typical = model.arrays["directions"], model.arrays["typical"]
        self._weights, self._senses = model.arrays["weights"], model.arrays["senses"]
        self._rows = {each: row for row, each in enumerate(model.arrays["hashes"].tolist())}

    def senses(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Their vectors in a second space, which only retraining reads. Zeros for a word that it lacks."""
        rows = np.array([self._rows.get(code(word), -1) for word in words])
        return unit_rows(self._senses[rows].astype(np.float32) * (rows >= 0)[:, None])

    def points(self, counts: Floats) -> Floats:
        """What each cue adds to the score of a typical text, for counts of one stretch or of several."""
        words = counts[..., _LENGTH, :1]
        belief = np.where(_IS_LENGTH, 1, words / (words + _DOUBT))
        points = np.nan_to_num(
            (oriented(cue_values(counts)) - oriented(self.typical)) * self._weights * belief
        )
        # The scale is bent towards its ends, so that two very hard texts still differ.
        raw = points.sum(axis=-1, keepdims=True)
        room = np.where(raw > 0, 100 - self.centre, self.centre)
        bent = np.maximum(abs(raw) / room, 1e-9)
        return np.asarray(points * np.tanh(bent) / bent)


_LENGTH = next(at for at, cue in enumerate(CUES) if cue.counted == "words")


@cache
def starter(lang: str) -> Starter:
    return Starter(Model.from_bytes(starter_file("readability", lang).read_bytes()))
