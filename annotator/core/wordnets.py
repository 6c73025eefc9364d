"""Wordnets and polarities of word senses, as installed. `formats/wordnets.py` reads and installs them."""

from pathlib import Path

from msgspec import Struct

from annotator.core.folders import data_folder
from annotator.core.installed import read_installed

CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
"""A wordnet's parts of speech in UD."""


class Synset(Struct, array_like=True, gc=False):
    upos: str
    words: list[str]
    """Lemmas in lower case."""
    key: str = ""
    """The offset and class that its id holds, as in `00001740-a`. Most wordnets use Princeton 3.0's."""
    ili: str = ""
    """Its entry in the interlingual index."""
    gloss: str = ""
    links: dict[str, list[int]] = {}
    """By relation, the places of other synsets."""


class Wordnet(Struct):
    name: str
    lang: str
    synsets: list[Synset]
    senses: dict[str, list[int]]
    """By lemma, the places of its synsets, the commonest first."""


class SenseScores(Struct):
    """Of English synsets, by key."""

    scores: dict[str, float]
    words: dict[str, list[str]]

    def of(self, synset: Synset) -> float | None:
        """Offsets shift between editions of a wordnet, so a word must match too."""
        return self.scores[synset.key] if set(self.words.get(synset.key, ())) & set(synset.words) else None


def wordnet_file(lang: str) -> Path:
    return data_folder() / "wordnets" / f"{lang}.json"


def sense_scores_file() -> Path:
    return data_folder() / "wordnets" / "sense-scores.json"


def installed_wordnet(lang: str) -> Wordnet | None:
    return read_installed(path, Wordnet, "file") if (path := wordnet_file(lang)).exists() else None


def installed_sense_scores() -> SenseScores | None:
    return read_installed(path, SenseScores, "file") if (path := sense_scores_file()).exists() else None
