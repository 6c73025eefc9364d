"""Wordings that people and other systems wrote: their sentences, and where their words came from."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from annotator.analysis.simplification.results import Change, Output, Simplification, Word
from annotator.core.spans import Span
from annotator.core.words import rough_words

_STOP = re.compile(r"(\w*)([.!?])[\"'”’»)]*(?= [\"'“‘«(]?(\w))")
_TITLES = frozenset(("mr", "mrs", "ms", "dr", "st", "prof", "dhr", "mevr", "drs", "ir", "vs", "gen", "rev"))


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def split_sentences(text: str, known: Sequence[str] = ()) -> list[str]:
    """At line ends, and at stops before a capital. A line that is among `known` stays whole.

    Many systems write no capitals at all, and then any word may start a sentence.
    """
    sentences = []
    for line in map(on_one_line, text.splitlines()):
        start, is_lower = 0, line.islower()
        for stop in () if line in known else _STOP.finditer(line):
            word, mark, following = stop.groups()
            is_short = mark == "." and (word.lower() in _TITLES or (len(word) == 1 and word.isalpha()))
            if (is_lower or following.isupper()) and not is_short:
                sentences.append(line[start : stop.end()])
                start = stop.end() + 1
        sentences.append(line[start:])
    return [sentence for sentence in sentences if sentence]


def _form(text: str, span: Span) -> str:
    return unicodedata.normalize("NFC", text[span[0] : span[1]]).casefold()


def traced(text: str, span: Span, sentences: Sequence[str]) -> Simplification:
    """As the simplifier would give it, with each word traced by its spelling alone."""
    source = rough_words(text[span[0] : span[1]], span[0])
    places = [rough_words(sentence, 0) for sentence in sentences]
    theirs = [_form(text, place) for place in source]
    ours = [_form(sentence, place) for sentence, own in zip(sentences, places, strict=True) for place in own]
    found: dict[int, tuple[int, Change]] = {
        block.b + step: (block.a + step, "kept")
        for block in SequenceMatcher(None, theirs, ours, autojunk=False).get_matching_blocks()
        for step in range(block.size)
    }
    used = {origin for origin, _ in found.values()}
    for at, form in enumerate(ours):
        twins = [origin for origin, other in enumerate(theirs) if other == form] if at not in found else []
        if twins and form[:1].isalnum():
            follows = found[at - 1][0] + 1 if at - 1 in found else -1
            origin = min(twins, key=lambda twin: (twin != follows, twin in used))
            found[at] = origin, "copied" if origin in used else "moved"
            used.add(origin)
    links = (found.get(at) for at in range(len(ours)))
    outputs = tuple(
        Output(
            sentence,
            tuple(
                Word(*place, source[link[0]], link[1], "") if link else Word(*place, None, "added", "")
                for place, link in zip(own, links, strict=False)
            ),
        )
        for sentence, own in zip(sentences, places, strict=True)
    )
    return Simplification(span, outputs, None, tuple(at for n, at in enumerate(source) if n not in used))
