"""CoNLL-2009: a dependency tree, and for each predicate a column with its arguments' heads."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.schema import DUMMY
from annotator.core.sentences import Sentence, Token, Tree
from annotator.formats.columns.bare import as_word, as_xpos, note_foreign, universal_tag, with_propositions
from annotator.formats.columns.blocks import (
    Block,
    attach,
    check_form,
    check_id,
    filled,
    head_cells,
    kept_block,
    read_blocks,
    usual_width,
    write_lines,
)
from annotator.formats.columns.drafts import Draft
from annotator.formats.columns.propositions import (
    REST_OF_VERB,
    ROLES,
    Proposition,
    as_items,
    from_head,
    proposition,
    read_head_columns,
    same_roles,
    spelt,
)

KEPT = "conll2009"
# From LEMMA to DEPREL, each column is followed by a predicted one.
ID, FORM, LEMMA, POS, FEAT, HEAD, DEPREL, FILLPRED, PRED, FIRST_ROLE = 0, 1, 2, 4, 6, 8, 10, 12, 13, 14
_FIELDS = (LEMMA, POS, FEAT, HEAD, DEPREL)


def read(path: Path) -> Iterator[Document]:
    return read_from(read_blocks(path), path)


def read_from(blocks: Iterable[Block], path: Path) -> Iterator[Document]:
    draft = Draft(Document(id=path.stem, text=""))
    has_roles = warned = False
    for block in (block for block in blocks if block.lines):
        rows = _rows(block)
        sentence = _sentence(block, rows)
        if not warned and any(token.rel in ("SBJ", "NMOD") for token in sentence.tokens):
            block.warn(0, "the relations are not Universal Dependencies, so suggestions will be poorer.")
            warned = True
        draft.add_words(sentence)
        items = as_items(sentence, _propositions(block, rows, sentence))
        draft.document.layers.setdefault(ROLES, []).extend(items)
        has_roles = has_roles or len(rows[0]) > FIRST_ROLE
    if has_roles:
        draft.cover_all(ROLES)
    yield draft.finish()


def _rows(block: Block) -> list[list[str]]:
    rows = block.rows(least=PRED)
    # The shared task's test files end before PRED.
    width = usual_width(rows)
    block.check_width(rows, width if width >= PRED else FIRST_ROLE, "this CoNLL-2009 sentence")
    for index, row in enumerate(rows):
        check_id(block, index, row[ID], index + 1)
        check_form(block, index, row[FORM])
        row += ["_"] * (FIRST_ROLE - len(row))
    return rows


def _sentence(block: Block, rows: Sequence[Sequence[str]]) -> Sentence:
    tokens, heads = [], []
    for row in rows:
        lemma, tag, feats, head, rel = (filled(row[at]) or filled(row[at + 1]) for at in _FIELDS)
        xpos = as_xpos(tag)
        tokens.append(Token(0, 0, row[FORM], lemma, universal_tag(xpos, rel), xpos, feats, rel=rel))
        heads.append(head)
    has_tree = attach(block, tokens, heads, range(len(rows)))
    return Sentence(tokens, "imported" if has_tree else "tokens", {KEPT: block.text})


def _propositions(block: Block, rows: Sequence[Sequence[str]], sentence: Sentence) -> list[Proposition]:
    rolesets = [filled(row[PRED]) or DUMMY * (row[FILLPRED].upper() == "Y") for row in rows]
    if not any(filled(row[PRED]) or row[FIRST_ROLE:] for row in rows):
        return [proposition(roleset, index, []) for index, roleset in enumerate(rolesets) if roleset]
    return read_head_columns(block, Tree(sentence.tokens), rolesets, [row[FIRST_ROLE:] for row in rows])


def write(documents: Iterable[Document], path: Path) -> list[str]:
    losses: set[str] = set()

    def lines(index: int, document: Document) -> list[str]:
        if index:
            losses.add("CoNLL-2009 has no documents: they were joined, without their ids.")
        pairs = with_propositions(document, losses)
        return [line for sentence, found in pairs for line in (*_lines(sentence, found, losses), "")]

    write_lines((lines(*pair) for pair in enumerate(documents)), path)
    return sorted(losses)


def _fields(sentence: Sentence) -> list[list[str]]:
    return [
        [token.lemma, token.xpos or token.upos, token.feats, head, token.rel]
        for token, head in zip(sentence.tokens, head_cells(sentence), strict=True)
    ]


def _lines(sentence: Sentence, propositions: Sequence[Proposition], losses: set[str]) -> list[str]:
    note_foreign(sentence, KEPT, losses)
    if any(token.upos != universal_tag(token.xpos or token.upos, token.rel) for token in sentence.tokens):
        losses.add("CoNLL-2009 has one column of tags, so the universal tags were left out.")
    fields = _fields(sentence)
    rows = [
        [str(index), "", *(as_word(value) for value in values for _ in ("gold", "predicted"))]
        for index, values in enumerate(fields, 1)
    ]
    comments: list[str] = []
    roles = None
    if KEPT in sentence.original:
        block = kept_block(sentence.original[KEPT])
        comments, old_rows = block.comments, _rows(block)
        old = _sentence(block, old_rows)
        if len(old_rows) == len(rows):
            if same_roles(_propositions(block, old_rows, old), propositions):
                roles = [row[FILLPRED:] for row in block.rows(least=PRED)]
            rows = [row[:FILLPRED] for row in old_rows]
            for row, values, old_values in zip(rows, fields, _fields(old), strict=True):
                for column, value, old_value in zip(_FIELDS, values, old_values, strict=True):
                    row[column] = row[column] if value == old_value else as_word(value)
        else:
            losses.add("Where words were split or merged, the predicted columns copy the gold ones.")
    for row, token, cells in zip(
        rows, sentence.tokens, roles or _role_cells(sentence, propositions, losses), strict=True
    ):
        row[FORM] = as_word(token.form)
        row += cells
    return comments + ["\t".join(row) for row in rows]


def _role_cells(sentence: Sentence, propositions: Sequence[Proposition], losses: set[str]) -> list[list[str]]:
    """From FILLPRED on."""
    tree = Tree(sentence.tokens)
    marks = [["_", "_"] for _ in sentence.tokens]
    for predicate, arguments in propositions:
        marks[predicate.head][:2] = "Y", as_word(predicate.label)
        column = [
            [REST_OF_VERB] * (word in predicate.words and word != predicate.head)
            for word in range(len(marks))
        ]
        for label, head, words in arguments:
            column[head].append(spelt(label, "A"))
            if from_head(tree, label, head, predicate.words).words != words:
                losses.add("CoNLL-2009 gives only an argument's head: some spans will read back otherwise.")
        for cells, labels in zip(marks, column, strict=True):
            cells.append("|".join(labels) or "_")
    return marks
