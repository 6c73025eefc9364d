"""The text behind CoNLL-U rows, by `# text` and the MISC attributes that UDPipe introduced."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from annotator.core.spans import Span

PARAGRAPH = "\n\n"
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_MEANINGS = {escaped: character for character, escaped in _ESCAPES.items()}
_SPACE = re.compile(r"\s*")


class Unit(NamedTuple):
    """A token as the text has it: one word, or the words of a range."""

    form: str
    misc: str
    words: list[str]


class Layout(NamedTuple):
    """A sentence's text, its words' places in that, and the space that it asks for around it."""

    text: str
    spans: list[Span]
    before: str
    after: str | None
    glued: bool


def attribute(misc: str, name: str) -> str | None:
    if name in misc:
        for entry in misc.split("|"):
            key, _, value = entry.partition("=")
            if key == name:
                return re.sub(r"\\(?:u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[strnp\\])", _unescape, value)
    return None


def _unescape(match: re.Match[str]) -> str:
    return _MEANINGS.get(match[0]) or chr(int(match[0][2:], 16))


def with_attributes(misc: str, values: dict[str, str | None]) -> str:
    """MISC with these attributes set, or taken out where None."""
    for name, value in values.items():
        if attribute(misc, name) != value:
            entries = [entry for entry in misc.split("|") if entry.partition("=")[0] not in (name, "_", "")]
            if value is not None:
                escaped = re.sub(r"[\s|\\]", lambda at: _ESCAPES.get(at[0], f"\\u{ord(at[0]):04X}"), value)
                entries.append(f"{name}={escaped}")
            misc = "|".join(entries) or "_"
    return misc


def is_glued(misc: str) -> bool:
    return "spaceafter=no" in misc.lower().split("|")


def lay_out(units: Sequence[Unit], given: str) -> Layout:
    """`given` is the sentence's `# text`, which counts only if it spells these tokens."""
    gaps = _gaps_in(given, units) or ["" if is_glued(unit.misc) else " " for unit in units]
    pieces: list[str] = []
    spans: list[Span] = []
    position = 0
    after = None
    for index, unit in enumerate(units):
        if index:
            gap = _gap(after, attribute(unit.misc, "SpacesBefore") or "", gaps[index - 1])
            pieces.append(gap)
            position += len(gap)
        surface = attribute(unit.misc, "SpacesInToken") or unit.form
        if len(unit.words) == 1:
            spans.append((position, position + len(surface)))
        else:
            spans += [(position + start, position + end) for start, end in _share(surface, unit.words)]
        pieces.append(surface)
        position += len(surface)
        after = attribute(unit.misc, "SpacesAfter")
    before = attribute(units[0].misc, "SpacesBefore") or ""
    return Layout("".join(pieces), spans, before, after, is_glued(units[-1].misc))


def between(previous: Layout | None, following: Layout, new_paragraph: bool) -> str:
    """What stands before a sentence."""
    if previous is None:
        return following.before
    usual = PARAGRAPH if new_paragraph else "" if previous.glued else " "
    return _gap(previous.after, following.before, usual)


def _gap(after: str | None, before: str, usual: str) -> str:
    return (before or usual) if after is None else after + before


def _gaps_in(text: str, units: Sequence[Unit]) -> list[str] | None:
    gaps = []
    position = 0
    for unit in units:
        space = text.startswith(unit.form, position) and _SPACE.match(text, position + len(unit.form))
        if not space:
            return None
        gaps.append(space[0])
        position = space.end()
    return gaps if position == len(text) else None


def _share(surface: str, words: Sequence[str]) -> list[Span]:
    """Give each word of a range its own letters: `ca|n't` for can + n't, `wo|n't` for will + not."""
    if len(surface) < len(words):
        return [(0, len(surface))] * len(words)
    lengths: list[int] = []
    left = len(surface)
    for count in range(len(words) - 1, 0, -1):
        fits_first = count == 1 and surface.lower().startswith(words[0].lower())
        fits_last = surface[:left].lower().endswith(words[count].lower())
        length = left - len(words[0]) if fits_first and not fits_last else len(words[count])
        lengths.append(max(1, min(length, left - count)))
        left -= lengths[-1]
    return list(pairwise(accumulate([0, left, *reversed(lengths)])))
