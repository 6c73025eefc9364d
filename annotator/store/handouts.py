"""A copy of part of a project, for one person to work in."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from annotator.core.sentences import Sentence
from annotator.store.project import Assignment, Project
from annotator.store.rewrites import WORDING_LAYERS
from annotator.store.rows import COLUMNS, Row, read_rows


def _bare(row: Row) -> Row:
    """A tree without what its file held besides, which may be someone's annotations."""
    if row.kind != "tree":
        return row
    if not row.body:
        return row._replace(lineage="", held=None)
    tree = msgspec.json.decode(row.body, type=Sentence)
    bare = Sentence([replace(token, misc="") for token in tree.tokens], tree.source)
    return row._replace(body=msgspec.json.encode(bare).decode(), held=None)


def with_source(row: Row, known: Row) -> Row:
    """A tree that was corrected in a blind hand-out gets back what was kept from it."""
    if row.kind != "tree" or not (row.body and known.body) or row.lineage == known.lineage:
        return row
    tree, source = (msgspec.json.decode(body, type=Sentence) for body in (row.body, known.body))
    if tree.original or any(token.misc for token in tree.tokens):
        return row
    if [token.form for token in tree.tokens] != [token.form for token in source.tokens]:
        return row
    tokens = [replace(new, misc=old.misc) for new, old in zip(tree.tokens, source.tokens, strict=True)]
    return row._replace(body=msgspec.json.encode(Sentence(tokens, tree.source, source.original)).decode())


def fill_handout(project: Project, handout: Project, uids: Sequence[str], assignment: Assignment) -> None:
    """Only what belongs in it is ever written, so a blind one has no trace of the rest in its free pages."""
    person, is_blind = assignment.person, assignment.is_blind
    layers = (*assignment.layers, *WORDING_LAYERS)  # Simplify is open in every hand-out.

    def write(table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            handout.db.run_many(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)

    def copy(table: str, where: str, *parameters: object) -> None:
        write(table, project.db.query(f"SELECT * FROM {table} WHERE {where}", *parameters))

    on_layers = f"layer IN ({','.join('?' * len(layers))})"
    whose = (
        f"document = ? AND (layer = '' OR {on_layers})"
        " AND (kind NOT IN ('item', 'review') OR annotator = coalesce(?, annotator))"
    )
    with handout.db.transaction():
        for uid in ("", *uids):  # Schemes and guidelines belong to no document.
            # Naming the kinds keeps SQLite on the index by place.
            kinds = "kind IN ('document', 'item', 'review', 'tree', 'scheme', 'mend')"
            rows = read_rows(project.db, f"{kinds} AND {whose}", uid, *layers, person if is_blind else None)
            write(f"records ({COLUMNS})", list(map(_bare, rows)) if is_blind else rows)
            for table in ("texts", "revisions", "editions"):
                copy(table, "document = ?", uid)
            if not is_blind or all(row.kind != "tree" for row in rows):  # Parses repeat imported tokens.
                copy("parses", "document = ?", uid)
            if not is_blind:
                copy("suggestions", f"document = ? AND {on_layers}", uid, *layers)
        if not is_blind:
            copy("models", f"active AND {on_layers}", *layers)
        # Clashes are the coordinator's to settle.
        handout.db.query("UPDATE records SET clash = NULL WHERE clash IS NOT NULL")
        copy("state", "key = ?", "simplify:switches")
        handout.remember("assignment", assignment)
