"""Entities checked against their quotes."""

import re
from itertools import accumulate, pairwise
from unicodedata import combining

from annotator.core.errors import InputError
from annotator.core.spans import Fragments, Span, union
from annotator.core.wording import counted
from annotator.formats.brat.standoff import Mark
from annotator.formats.files import warn
from annotator.formats.quotes import certain_place, same_words

LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def _countings(text: str) -> dict[str, list[int]]:
    """Other ways to count, each with the width that it gives to a start of the file and to each character."""
    before = " " + text
    pairs = list(pairwise(before))
    return {
        "a byte-order mark": [1] + [1] * len(text),
        "a line end as one character": [0] + [int(pair != ("\r", "\n")) for pair in pairs],
        "a line end as two characters": [0]
        + [1 + (each == "\n" and before[at] != "\r") for at, each in enumerate(text)],
        "a letter and its accent as one": [0] + [int(not combining(each)) for each in text],
        "UTF-16 units": [0] + [1 + (each > "\uffff") for each in text],
        "bytes": [0] + [len(each.encode()) for each in text],
    }


def settle(place: str, text: str, entities: list[Mark]) -> None:
    """Give each entity the fragments at which its quote stands, or refuse the file."""
    wrong = [entity for entity in entities if not _fits(text, entity.fragments, entity.quote)]
    if wrong and not _recounted(place, text, entities, wrong[0]):
        first = _mismatch(text, wrong[0])
        for entity in wrong:
            found = (
                certain_place(text, entity.quote, entity.fragments[0]) if len(entity.fragments) == 1 else None
            )
            if found is None:
                cure = "Correct the offsets, or restore the text that was annotated."
                raise InputError.at(place, entity.line, f"{_mismatch(text, entity)}. {cure}")
            entity.fragments = (found,)
        ids = ", ".join(entity.id for entity in wrong[:20]) + (", …" if wrong[20:] else "")
        remark = f"{first}. Moved {counted(len(wrong), 'span')} to the quoted words: {ids}."
        warn(InputError.at(place, wrong[0].line, remark))
    for entity in entities:
        entity.fragments = _unbroken(text, entity.fragments)


def _fits(text: str, fragments: Fragments, quote: str) -> bool:
    if not all(0 <= start <= end <= len(text) for start, end in fragments):
        return False
    words = " ".join(text[start:end] for start, end in fragments)
    # A span that is off by one may differ from its quote only by the space before it.
    is_aligned = words[:1].isspace() == quote[:1].isspace()
    return not quote or (is_aligned and same_words(words, quote))


def _mismatch(text: str, entity: Mark) -> str:
    start, end = entity.fragments[0][0], entity.fragments[-1][1]
    there = f"has {text[start:end][:40]!r}" if end <= len(text) else f"ends at {len(text)}"
    return f"{entity.id} quotes {entity.quote[:40]!r} from {start} to {end}, but the text {there}"


def _recounted(place: str, text: str, entities: list[Mark], first: Mark) -> bool:
    """Whether one other way of counting explains the whole file."""
    for name, widths in _countings(text).items():
        ours = {theirs: at for at, theirs in enumerate(accumulate(widths))}
        moved = [
            tuple((ours.get(start, -1), ours.get(end, -1)) for start, end in each.fragments)
            for each in entities
        ]
        if all(_fits(text, fragments, each.quote) for fragments, each in zip(moved, entities, strict=True)):
            remark = f"{_mismatch(text, first)}. The offsets count {name}, and were converted."
            warn(InputError.at(place, first.line, remark))
            for fragments, entity in zip(moved, entities, strict=True):
                entity.fragments = fragments
            return True
    return False


def _unbroken(text: str, fragments: Fragments) -> Fragments:
    """brat parts a span at each line break, which is no gap in it."""
    joined: list[Span] = []
    for start, end in union(fragments):
        gap = text[joined[-1][1] : start] if joined else ""
        joined.append((joined.pop()[0] if gap.isspace() and not LINE.fullmatch(gap) else start, end))
    return tuple(joined)
