"""Wordnets and polarities of word senses, as installed. `formats/wordnets.py` reads and installs them."""

from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from annotator.core.errors import InputError
from annotator.core.folders import data_folder

T = TypeVar("T")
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


class Wordnet(Struct, dict=True):
    name: str
    lang: str
    synsets: list[Synset]
    senses: dict[str, list[int]]
    """By lemma, the places of its synsets, the commonest first."""

    @cached_property
    def by_key(self) -> dict[str, Synset]:
        return {synset.key: synset for synset in self.synsets if synset.key}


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


def _installed(path: Path, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind) if path.exists() else None
    except (OSError, msgspec.DecodeError) as error:
        raise InputError.at(path, None, "this file is damaged. Delete it, or install it again.") from error


def installed_wordnet(lang: str) -> Wordnet | None:
    return _installed(wordnet_file(lang), Wordnet)


def installed_sense_scores() -> SenseScores | None:
    return _installed(sense_scores_file(), SenseScores)
