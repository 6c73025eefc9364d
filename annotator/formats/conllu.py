"""CoNLL-U. The reader also takes CoNLL-U Plus and the role columns of Universal Propositions."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.sentences import Sentence
from annotator.formats.columns.blocks import Block, read_blocks, split_comment, write_lines
from annotator.formats.columns.comments import is_newdoc, read_header, read_notes
from annotator.formats.columns.drafts import Draft
from annotator.formats.columns.entity_reader import ChainReader
from annotator.formats.columns.propositions import ROLES, as_items, from_items, same_roles
from annotator.formats.columns.spacing import Layout, between
from annotator.formats.columns.universal import (
    DECLARATION,
    KEPT_COLUMNS,
    KEPT_TRAILER,
    Table,
    as_sentence,
    read_table,
)
from annotator.formats.columns.universal_roles import read_roles, role_cells, write_roles
from annotator.formats.columns.universal_writer import document_lines


def write(documents: Iterable[Document], path: Path) -> list[str]:
    losses: set[str] = set()
    write_lines(document_lines(documents, (), losses), path)
    return sorted(losses)


def read(path: Path, *, strict: bool = True) -> Iterator[Document]:
    """Unless `strict`, a sentence with a cycle gets a warning and comes without its tree."""
    return read_from(read_blocks(path, strict), path)


def read_from(blocks: Iterable[Block], path: Path) -> Iterator[Document]:
    columns: list[str] = []
    draft: Draft | None = None
    previous: Layout | None = None
    chains = ChainReader()
    count = 0
    for block in blocks:
        if not block.lines:
            if draft:
                draft.document.sentences[-1].original[KEPT_TRAILER] = block.text
            continue
        columns = _declared(block) or columns
        table = read_table(block, columns)
        if draft is None or any(is_newdoc(split_comment(comment)[0]) for comment in block.comments):
            if draft:
                yield _finish(draft, previous, chains)
            count += 1
            draft, previous = _begin(block, path.stem if count == 1 else f"{path.stem}-{count}"), None
        layout = table.layout()
        sentence = as_sentence(block, table, layout)
        if columns:
            sentence.original[KEPT_COLUMNS] = " ".join(columns)
        draft.add_sentence(sentence, between(previous, layout, table.opens_paragraph()), layout.text)
        _annotate(draft, block, table, sentence, chains)
        previous = layout
    if draft:
        yield _finish(draft, previous, chains)


def _declared(block: Block) -> list[str]:
    for row, comment in enumerate(block.comments, -len(block.comments)):
        key, value = split_comment(comment)
        if key.lower() == DECLARATION:
            columns = value.upper().split()
            if "FORM" not in columns:
                cure = "Join the file with its treebank first."
                raise block.error(row, f"the columns include no FORM, so the words are missing. {cure}")
            return columns
    return []


def _begin(block: Block, fallback_id: str) -> Draft:
    header = read_header(block)
    return Draft(
        Document(
            id=header.id or fallback_id,
            text="",
            lang=header.lang,
            name=header.name,
            meta=header.meta,
            annotator=header.annotator,
            definitions=header.definitions,
        )
    )


def _finish(draft: Draft, last: Layout | None, chains: ChainReader) -> Document:
    draft.add_text((last and last.after) or "")
    chains.finish(draft)
    return draft.finish()


def _annotate(draft: Draft, block: Block, table: Table, sentence: Sentence, chains: ChainReader) -> None:
    notes = read_notes(block, sentence)
    chains.add(block, table, notes)
    propositions = read_roles(block, table, sentence)
    if propositions is not None:
        # Our comment says more than the columns can, unless somebody has edited those since.
        if ROLES in notes.layers:
            noted = from_items(sentence, notes.layers[ROLES], set())
            cells = [role_cells(table, row) for row in table.words()]
            if not same_roles(noted, propositions) and write_roles(sentence, noted) != cells:
                block.warn(0, "the role columns differ from the comment on roles; the columns count.")
                del notes.layers[ROLES]
        if propositions and ROLES not in notes.layers:
            draft.document.layers.setdefault(ROLES, []).extend(as_items(sentence, propositions))
        if notes.reviewed is None:
            draft.cover(ROLES)
    draft.add_notes(notes, block)
