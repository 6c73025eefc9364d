"""Emoticons and emoji, found in the text as it was written, since tokenisers tear them apart."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from annotator.analysis.sentiment.words import Polarities

_POSES = {
    1: "xd x-d (^_^) ^_^ ^^ (l) <3",
    -1: "=( :'( ='( (;_;) ;_; -_- -.- (>_<) :-$ =$ >///< </3 t_t",
}
"""Those of Hogenboom (2015) that VADER lacks or cannot be told from words, and their usual variants."""
_NO_FACE = re.compile(
    r"[a-z]{2}|\d|^[a-z][/&][a-z]$|^(?:[a-z]:|\)[:;]|[(*%$@]:?|\(%|%\)|\(?\*\)?|[\[(][:=]?)$"
)
"""Slang, and what is more often a list mark, a drive or punctuation."""
_FAINTEST = 0.7
_CHUNK = re.compile(
    r"(?<!\S)(?:\S{0,3}[^\w\s]\S*|[xXtT]_?[dDtT]+)(?!\S)|(?<=[^\W\d]|[.!?])[:;]-?[()DP]+(?![^\s.,!])"
)
_STRETCHED = re.compile(r"(.)\1+$")


class Emoticon(NamedTuple):
    start: int
    end: int
    score: float


@cache
def _faces() -> dict[str, float]:
    """As in the source, each counts as plainly positive or negative."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = ((face.lower(), float(mean)) for face, mean, *_ in (line.split("\t") for line in lines))
    faces = {
        face: 1.0 if mean > 0 else -1.0
        for face, mean in rated
        if abs(mean) >= _FAINTEST and not _NO_FACE.search(face)
    }
    return faces | {face: float(score) for score, poses in _POSES.items() for face in poses.split()}


def find_emoticons(text: str, polarities: Polarities) -> list[Emoticon]:
    """In order. Those without a polarity are left out."""
    return sorted(each for each in (*_typed(text, polarities), *_emoji(text, polarities)) if each.score)


def _typed(text: str, polarities: Polarities) -> Iterator[Emoticon]:
    faces = _faces()
    for chunk in _CHUNK.finditer(text):
        if len(whole := chunk[0].lower()) > 1:
            for written in (whole, whole.rstrip(".,!?")):
                face = written if written in faces else _STRETCHED.sub(r"\1", written)
                if face in faces:
                    start = chunk.start()
                    yield Emoticon(start, start + len(written), polarities.symbol(face, faces[face]))
                    break


def _emoji(text: str, polarities: Polarities) -> Iterator[Emoticon]:
    """A sequence, such as one with a skin tone, counts as its first character."""
    if not text.isascii():
        import regex

        for found in regex.finditer(r"(?=\p{Extended_Pictographic})\X", text):
            yield Emoticon(found.start(), found.end(), polarities.symbol(found[0][0]))
