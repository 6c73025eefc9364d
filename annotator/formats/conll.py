"""Files named `.conll`, which may be in any of the CoNLL formats."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from annotator.core.documents import Document
from annotator.formats import conll2009, conll2012, conllu
from annotator.formats.columns.blocks import Block, number, read_blocks, usual_width
from annotator.formats.columns.universal import DECLARATION, HEAD, STANDARD


def read(path: Path) -> Iterator[Document]:
    blocks = read_blocks(path)
    first = next(blocks)
    whole = chain([first], blocks)
    if any(DECLARATION in comment for comment in first.comments):
        yield from conllu.read_from(whole, path)
    elif not first.lines or _is_2012(first):
        yield from conll2012.read_from(whole, path)
    elif _is_2009(first):
        yield from conll2009.read_from(whole, path)
    else:
        yield from conllu.read_from(whole, path)


def _is_2012(block: Block) -> bool:
    """Its rows start with the document's name, where the others count words."""
    rows = block.rows()
    if any(map(conll2012.BEGIN.match, block.comments)) or usual_width(rows) < len(STANDARD):
        return True
    return not any(row[0] == "1" for row in rows) or (len(rows) > 1 and rows[0][0] == rows[1][0])


def _is_2009(block: Block) -> bool:
    """Its FILLPRED is Y or empty, and it has features where CoNLL-U has heads."""
    rows = [row for row in block.rows() if len(row) > conll2009.FILLPRED]
    return bool(rows) and not any(
        number(row[HEAD]) is not None or row[conll2009.FILLPRED] == "V" for row in rows
    )
