"""What a document keeps of the file that it came from, for the way back."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.mends import Revision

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
