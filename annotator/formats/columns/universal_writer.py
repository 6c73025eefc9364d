"""Whole documents as CoNLL-U or CoNLL-U Plus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from msgspec.structs import replace

from annotator.core.documents import Document, by_sentence
from annotator.core.items import Item
from annotator.core.sentences import Sentence
from annotator.core.spans import covers, union
from annotator.formats.columns.bare import NO_WORDS, as_word, note_foreign
from annotator.formats.columns.blocks import Block, filled, split_comment
from annotator.formats.columns.comments import (
    DOCUMENT,
    LAYER,
    META,
    REVIEWED,
    Notes,
    header_comments,
    is_newdoc,
    note_comments,
    read_header,
)
from annotator.formats.columns.drafts import territories
from annotator.formats.columns.entity_writer import ChainWriter
from annotator.formats.columns.propositions import ROLES, as_items, from_items, same_roles
from annotator.formats.columns.universal import (
    DECLARATION,
    KEPT,
    KEPT_TRAILER,
    STANDARD,
    Table,
    as_sentence,
    kept_table,
)
from annotator.formats.columns.universal_roles import COLUMNS, read_roles, write_roles
from annotator.formats.columns.universal_rows import (
    build_table,
    mark_paragraphs,
    record_spacing,
    set_comment,
    spells_text,
)
from annotator.formats.mentions import COREFERENCE

_QUIET = Block(None)


def document_lines(
    documents: Iterable[Document], columns: Sequence[str], losses: set[str]
) -> Iterator[list[str]]:
    """The lines of each document. With `columns` they are CoNLL-U Plus."""
    declaration = [f"# {DECLARATION} = {' '.join(columns)}"] if columns else []
    chains = ChainWriter(losses)
    for index, (document, following) in enumerate(pairwise(chain(documents, [None]))):
        if document and document.sentences:
            # A file need not name its first document, unless that could then be taken for the whole.
            may_be_nameless = index == 0 and (following is None or _has_newdoc(following))
            yield declaration + _lines(document, columns or STANDARD, may_be_nameless, chains, losses)
            declaration = []
        else:
            losses.add(NO_WORDS)


def _has_newdoc(document: Document) -> bool:
    kept = kept_table(document.sentences[0]) if document.sentences else None
    return kept is not None and any(is_newdoc(split_comment(line)[0]) for line in kept[1].comments)


def _lines(
    document: Document, columns: Sequence[str], may_be_nameless: bool, chains: ChainWriter, losses: set[str]
) -> list[str]:
    kept = [kept_table(sentence) for sentence in document.sentences]
    tables = []
    sentence_ids: Counter[str] = Counter()
    for number, (sentence, old) in enumerate(zip(document.sentences, kept, strict=True), 1):
        note_foreign(sentence, KEPT, losses)
        table = build_table(document, sentence, old and old[1], losses)
        table.comments = [line for line in table.comments if not _is_rewritten(line, number == 1)]
        name = table.value("sent_id") if old else f"{as_word(document.id).replace('/', '_')}-{number}"
        if name:
            sentence_ids[name] += 1
            # Both halves of a sentence that was split have its comments.
            if old and sentence_ids[name] > 1 and len(old[1].words()) != len(sentence.tokens):
                set_comment(table, "sent_id", f"{name}-{sentence_ids[name]}")
            elif not old:
                set_comment(table, "sent_id", name)
        tables.append(table)
    mark_paragraphs(document, tables, [old is None for old in kept])
    if not all(kept) or not spells_text(document, tables):
        record_spacing(document, tables)
    intact = [
        bool(old and len(old[1].words()) == len(new.words())) for old, new in zip(kept, tables, strict=True)
    ]
    written = chains.write(document, tables, intact)
    implied = {ROLES} if COLUMNS[0] in columns else set()
    implied |= {COREFERENCE} if written.implies_review else set()
    annotated = False
    for sentence, table, old, notes, records in zip(
        document.sentences, tables, kept, _notes(document), written.records, strict=True
    ):
        notes.layers[COREFERENCE] = records
        _fill_columns(table, columns, losses)
        if COLUMNS[0] in columns:
            _write_roles(sentence, table, old, notes)
        reviewed = notes.reviewed or {}
        if reviewed.keys() == implied and all(covers(spans, sentence.span) for spans in reviewed.values()):
            notes.reviewed = None
        comments = note_comments(notes, sentence)
        annotated = annotated or bool(comments)
        table.comments += comments
    if annotated or not kept[0] or not _header_holds(document, kept[0][0], may_be_nameless):
        _write_header(document, tables[0])
    order = [(*STANDARD, *tables[0].extra).index(name) for name in columns]
    lines = []
    for table in tables:
        lines += [*table.comments, *("\t".join([row[at] for at in order]) for row in table.rows), ""]
    trailer = document.sentences[-1].original.get(KEPT_TRAILER)
    return [*lines, trailer] if trailer else lines


def _is_rewritten(comment: str, opens_document: bool) -> bool:
    key = split_comment(comment)[0]
    if key.lower() in (DECLARATION, REVIEWED) or key.startswith(LAYER):
        return True
    return not opens_document and (is_newdoc(key) or key == DOCUMENT)


def _header_holds(document: Document, first: Block, may_be_nameless: bool) -> bool:
    """Whether the imported comments still say what the document is."""
    header = read_header(first)
    if header.id not in ("", document.id) or header.lang not in ("", document.lang):
        return False
    is_same = (header.meta, header.definitions) == (document.meta, document.used_definitions())
    return is_same and (may_be_nameless or _has_newdoc(document))


def _write_header(document: Document, table: Table) -> None:
    wanted = header_comments(document)
    keys = (split_comment(line)[0] for line in table.comments)
    comments = [
        line
        for line, key in zip(table.comments, keys, strict=True)
        if line in wanted or not (is_newdoc(key) or key == DOCUMENT or key.startswith(META))
    ]
    place = comments.index(wanted[0]) + 1 if wanted[0] in comments else 0
    table.comments = [
        *comments[:place],
        *(line for line in wanted if line not in comments),
        *comments[place:],
    ]


def _notes(document: Document) -> list[Notes]:
    found = [Notes(reviewed={}) for _ in document.sentences]
    for name, items in document.layers.items():
        for notes, own in zip(found, by_sentence(document.sentences, items), strict=True):
            if own.items and name != COREFERENCE:
                notes.layers[name] = own.items
    shares = territories(document)
    for name, stretches in document.reviewed.items():
        index = 0
        for start, end in union(stretches):
            while index < len(shares) and start < end:
                limit, reviewed = shares[index][1], found[index].reviewed
                if start < limit and reviewed is not None:
                    reviewed.setdefault(name, []).append((start, min(end, limit)))
                    start = min(end, limit)
                index += start >= limit
    return found


def _fill_columns(table: Table, columns: Sequence[str], losses: set[str]) -> None:
    """Give every row the further columns that the file will have."""
    extra = [name for name in columns if name not in STANDARD]
    if not extra and not table.extra:
        return
    for row in table.rows:
        cells = dict(zip(table.extra, row[len(STANDARD) :], strict=False))
        row[len(STANDARD) :] = [cells.pop(name, "_") for name in extra]
        for name in (name for name, cell in cells.items() if filled(cell) and name not in COLUMNS):
            losses.add(f"The column {name} was left out: only CoNLL-U Plus (conllup) has room for it.")
    table.extra = extra


def _write_roles(sentence: Sentence, table: Table, kept: tuple[Block, Table] | None, notes: Notes) -> None:
    """Fill the role columns, and take from `notes` what the columns say as well."""
    items = notes.layers.get(ROLES, [])
    propositions = from_items(sentence, items, set())
    unchanged = False
    if kept and COLUMNS[0] in kept[1].extra and len(kept[1].words()) == len(sentence.tokens):
        old = read_roles(*kept, as_sentence(*kept, kept[1].layout()))
        unchanged = same_roles(old or [], propositions)
    if not unchanged:
        places = [
            len(STANDARD) + table.extra.index(name) if name in table.extra else None for name in COLUMNS
        ]
        for row, cells in zip(table.words(), write_roles(sentence, propositions), strict=True):
            for place, cell in zip(places, cells, strict=True):
                if place is not None:
                    row[place] = cell
    if items and _outline(items) == _outline(as_items(sentence, read_roles(_QUIET, table, sentence) or [])):
        del notes.layers[ROLES]


def _outline(items: Sequence[Item]) -> list[object]:
    """All that matters of these items, but for their ids and dates."""
    places = {item.id: item.fragments for item in items}
    return [
        (places.get(item.parent), replace(item, id="", parent="", decided=""))
        for item in sorted(items, key=lambda item: (places.get(item.parent, ()), item.fragments, item.label))
    ]
