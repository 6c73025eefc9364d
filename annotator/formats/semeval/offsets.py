"""Terms checked against their offsets, with one report for each kind of fault in a file."""

from contextlib import suppress
from typing import NamedTuple

from lxml import etree

from annotator.core.errors import InputError
from annotator.core.spans import Span, trimmed
from annotator.core.wording import counted
from annotator.formats.files import warn
from annotator.formats.markup import line_of
from annotator.formats.quotes import certain_place, same_words

_MOST_IDS = 25
_INCLUSIVE = "The end offset was one short, and was corrected"
_MOVED = "The offsets were replaced by the certain place of the quoted words"
_LOST = "The words have no certain place. They were left out, and the sentence counts as unreviewed"


class _Fault(NamedTuple):
    sentence: str
    line: int | None
    description: str


class Checker:
    def __init__(self, place: str) -> None:
        self._place = place
        self._faults: dict[str, list[_Fault]] = {_LOST: [], _MOVED: [], _INCLUSIVE: []}

    def find(self, sentence: str, text: str, quote: str, element: etree._Element, prefix: str) -> Span | None:
        """The quote's place in `text`. Its offsets are the attributes `from` and `to`, after `prefix`."""
        stated: Span | None = None
        with suppress(ValueError):
            stated = int(element.get(f"{prefix}from", "")), int(element.get(f"{prefix}to", ""))
        start, end = stated or (0, 0)
        there = text[start:end] if 0 <= start < end else ""
        if end <= len(text) and there.strip() and same_words(there, quote):
            return trimmed(text, (start, end))
        found = certain_place(text, quote, stated)
        kind = _LOST if found is None else _INCLUSIVE if stated and found == (start, end + 1) else _MOVED
        description = (
            f"from {start} to {end}, where the text has {there[:40]!r}" if stated else "without offsets"
        )
        self._faults[kind].append(_Fault(sentence, line_of(element), f"quotes {quote[:40]!r} {description}"))
        return found

    def report(self) -> None:
        for outcome, faults in self._faults.items():
            if not faults:
                continue
            first, *others = faults
            remark = f"sentence {first.sentence} {first.description}. {outcome}."
            if others:
                ids = list(dict.fromkeys(fault.sentence for fault in others))
                most = 3 if outcome == _INCLUSIVE else _MOST_IDS
                rest = f" and {len(ids) - most:,} more" if ids[most:] else ""
                remark += (
                    f" Likewise for {counted(len(others), 'other quote')}, in {', '.join(ids[:most])}{rest}."
                )
            warn(InputError.at(self._place, first.line, remark))
