"""What a document keeps of the file that it came from, for the way back."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.mends import Revision
from annotator.core.sentences import Sentence

META = "semeval"
SEPARATOR = "\n\n"
"""A blank line ends a paragraph, so that the parser never joins two of the file's sentences."""
VERDICTS = "verdicts"
"""The layer of opinions on a whole review. As targets, they would pass for those of its first sentence."""


class Break(Struct, omit_defaults=True):
    start: int
    end: int
    id: str = ""
    out_of_scope: bool = False


def kept_breaks(document: Document) -> list[Break]:
    """The sentences of the imported file, if they still make up the text."""
    try:
        breaks = msgspec.convert(document.meta.get(META, []), list[Break])
    except msgspec.ValidationError:
        return []
    if document.mends:  # They count in the original.
        mends = Revision(document.mends)
        breaks = [
            replace(each, start=start, end=end)
            for each in breaks
            for start, end in [mends.around(each.start, each.end)]
        ]
    position = 0
    for each in breaks:
        if not position == each.start <= each.end <= len(document.text):
            return []
        position = each.end + len(SEPARATOR)
    return (
        breaks
        if SEPARATOR.join(document.text[each.start : each.end] for each in breaks) == document.text
        else []
    )


def as_mended(breaks: Sequence[Break], sentences: Sequence[Sentence]) -> list[Break]:
    """A person's splits and joins go before the file's breaks, and those before the parser's."""
    given = [each for each in sentences if each.source != "parser"]
    cuts = [
        (one.end, other.start)
        for one, other in pairwise(sentences)
        if "parser" not in (one.source, other.source)
    ]
    result: list[Break] = []
    for each in breaks:
        holder = bisect_right(given, each.start - 1, key=lambda sentence: sentence.start) - 1
        if result and holder >= 0 and given[holder].end > each.start:
            result[-1].end = each.end
            result[-1].out_of_scope &= each.out_of_scope
        else:
            result.append(replace(each))
        inside = slice(*(bisect_right(cuts, edge, key=lambda cut: cut[0]) for edge in (each.start, each.end)))
        for number, (end, start) in enumerate((cut for cut in cuts[inside] if cut[1] < each.end), 2):
            result[-1].end = end
            result.append(replace(each, start=start, id=each.id and f"{each.id}.{number}"))
    return result
