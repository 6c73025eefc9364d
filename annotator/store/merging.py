"""Other copies of a project into this one, in one command."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from annotator.core.errors import AnnotatorError
from annotator.core.people import GOLD
from annotator.core.progress import Progress, silent
from annotator.core.schema import Layer, is_reserved
from annotator.core.spans import Span, covers, union
from annotator.core.wording import counted
from annotator.store.defining import follow_renames, has_work, require_shape
from annotator.store.exchange import Copy, unsound
from annotator.store.handouts import with_source
from annotator.store.history import Command
from annotator.store.project import DEFINITION, Entry, Project
from annotator.store.reconciling import OTHER_TEXT, Family, reconcile
from annotator.store.rows import Row, Variant, newest, read_rows

Pairs = list[tuple[Row | None, Row]]


@dataclass
class Merged:
    records: int = 0
    """How many changed, of any kind."""
    documents: int = 0
    """New to the project."""
    decisions: dict[str, int] = field(default_factory=dict)
    """New or changed ones, by person."""
    out_of_sight: int = 0
    """Those of them that are on documents which were removed."""
    clashes: int = 0
    """All that now wait in the project."""
    after_gold: int = 0
    """Decisions in sentences that were adjudicated without them."""
    mends: int = 0
    """Changes to texts that were made or taken back."""
    on_removed_layers: int = 0

    def summary(self) -> str:
        news = [f"{counted(count, 'decision')} by {name}" for name, count in sorted(self.decisions.items())]
        news += [counted(self.documents, "new document")] if self.documents else []
        news += [f"{counted(self.mends, 'mend')} of the text"] if self.mends else []
        lines = [
            f"Merged {', '.join(news) or counted(self.records, 'change')}."
            if self.records
            else "Nothing new."
        ]
        if self.out_of_sight:
            lines.append(f"On removed documents: {self.out_of_sight:,}. Import those again to see them.")
        if self.on_removed_layers:
            lines.append(f"On removed layers: {self.on_removed_layers:,}. Define those again to see them.")
        if self.after_gold:
            lines.append(f"In adjudicated sentences: {self.after_gold:,}. Adjudicate shows any that differ.")
        if self.clashes:
            lines.append(f"{counted_clashes(self.clashes)} to settle.")
        return " ".join(lines)


def counted_clashes(number: int) -> str:
    return "1 clash" if number == 1 else f"{number:,} clashes"


def count_clashes(project: Project) -> int:
    return int(project.db.value("SELECT count(DISTINCT clash) FROM records WHERE clash IS NOT NULL"))


def merge_copies(
    project: Project, copies: Sequence[Copy], annotator: str, progress: Progress = silent
) -> Merged:
    if project.is_blind(annotator):
        raise AnnotatorError(
            f"Work in {project.path} is blind, so it takes in nobody else's. Merge in another project."
        )
    families: dict[Family, list[Row]] = {}
    with project.db.transaction():
        before = {entry.uid for entry in project.entries()}
        in_use = list(_layers_in_use(project, copies))
        for copy in copies:
            _add_texts(project, copy)
            for row in copy.rows:
                # Someone who tidies their own copy must not take a document from everyone else.
                if row.body is not None or row.kind != "document":
                    families.setdefault(Family.of(row), []).append(row)
        pairs: Pairs = []
        for number, (family, arrivals) in enumerate(families.items()):
            progress("Merging", 0.6 * number / len(families))
            pairs += _joined(project, family, arrivals)
        _require_own_ids(project, pairs, copies)
        progress("Saving", 0.6)
        what = f"“{copies[0].path.name}”" if len(copies) == 1 else counted(len(copies), "file")
        pairs = _with_text_clashes(project, pairs, copies)
        project.history.adopt(annotator, Command(f"Merge {what}"), pairs)
        for layer, source in in_use:
            require_shape(project, layer, source)
        follow_renames(project, annotator, {row.layer for _, row in pairs})
    present, layers = {entry.uid for entry in project.entries()}, project.layers()
    decided = [row for was, row in pairs if row.kind == "item" and _is_news(was, row)]
    return Merged(
        *(len(pairs), len(present - before), dict(Counter(row.annotator for row in decided))),
        *(sum(row.document not in present for row in decided), count_clashes(project)),
        after_gold=_count_in_gold(project, decided, {row.id for _, row in pairs}),
        mends=sum(row.kind == "mend" and _is_news(was, row) for was, row in pairs),
        on_removed_layers=sum(
            not (row.layer in layers or is_reserved(row.layer)) for row in decided if row.body
        ),
    )


def _layers_in_use(project: Project, copies: Sequence[Copy]) -> Iterator[tuple[Layer, object]]:
    """The own layers that hold work, as each copy has defined them."""
    yield from (
        (each, project.path) for each in project.own_layers().values() if has_work(project, each.name)
    )
    for copy in copies:
        worked_on = {row.layer for row in copy.rows if row.kind == "item" and row.body}
        for row in copy.rows:
            if row.id == DEFINITION + row.layer and row.body and row.layer in worked_on:
                yield project.decode(row.body, Layer), copy.path


def _count_in_gold(project: Project, decided: list[Row], arrived: set[str]) -> int:
    """Gold that came in the same merge was probably made from them."""

    @cache
    def gold(uid: str, layer: str) -> list[Span]:
        reviews = project.reviews(uid, layer, GOLD)
        return union(span for record, span in reviews.items() if record not in arrived)

    def place(row: Row) -> Span:
        edition = project.editions.of(row.document)
        start = edition.position(row.position) if edition else row.position
        return start, start + 1

    return sum(
        covers(spans, place(row))
        for row in decided
        if row.annotator != GOLD and (spans := gold(row.document, row.layer))
    )


def _is_news(was: Row | None, row: Row) -> bool:
    """Not what was made and undone again elsewhere, nor what has only given way to another record."""
    return was.variants != row.variants if was and was.lineage else bool(row.body or row.held)


def _add_texts(project: Project, copy: Copy) -> None:
    project.db.run_many("INSERT OR IGNORE INTO revisions VALUES (?, ?, ?)", copy.revisions)
    for each in copy.texts:
        known = project.db.value("SELECT text FROM texts WHERE document = ? AND revision = ?", *each[:2])
        if known is None:
            project.db.query("INSERT INTO texts VALUES (?, ?, ?, ?)", *each)
        elif known != each.text:
            raise unsound(
                copy.path, f"the text that starts with {known[:30]!r} was altered outside Annotator"
            )


def _joined(project: Project, family: Family, arrivals: list[Row]) -> Pairs:
    present = family.rows(project.db)
    rows, news = dict(present), dict[str, list[Variant]]()
    for row in arrivals:
        if (known := rows.get(row.id)) is None:
            rows[row.id], news[row.id] = row._replace(clash=None), row.variants
        elif known != row:
            earlier = news.get(row.id) or known.variants
            if (later := newest([*earlier, *with_source(row, known).variants])) != earlier:
                news[row.id] = later
    if not news:
        return []
    variants = {record: news.get(record) or row.variants for record, row in rows.items()}
    return [
        (present.get(row.id), row)
        for row in reconcile(project, family, rows, variants)
        if row != present.get(row.id)
    ]


def _require_own_ids(project: Project, pairs: Pairs, copies: Sequence[Copy]) -> None:
    """A record never changes hands, so a file cannot use an id to reach someone else's."""
    new = [row.id for was, row in pairs if was is None]
    taken = {record for record, count in Counter(new).items() if count > 1}
    for start in range(0, len(new), 500):
        some = new[start : start + 500]
        taken |= {row.id for row in read_rows(project.db, f"id IN ({','.join('?' * len(some))})", *some)}
    if taken:
        stray = next(row for was, row in reversed(pairs) if was is None and row.id in taken)

        def is_it(row: Row) -> bool:
            return row.id == stray.id and Family.of(row) == Family.of(stray)

        path = next(copy.path for copy in copies if any(map(is_it, copy.rows)))
        raise unsound(path, f"its record {stray.id[:50]!r} has the id of another person's or document's")


def _with_text_clashes(project: Project, pairs: Pairs, copies: Sequence[Copy]) -> Pairs:
    """Documents of one id that first meet here. Both stay, each with the work that was done on it."""
    changed = {row.id: (was, row) for was, row in pairs if row.kind == "document"}
    if not changed:
        return pairs
    here = {row.id: row for row in read_rows(project.db, "kind = 'document'") if row.variants}
    homes = [set(here), *({row.id for row in copy.rows if row.kind == "document"} for copy in copies)]
    namesakes: dict[str, list[Row]] = {}
    for row in (here | {record: row for record, (_, row) in changed.items()}).values():
        if row.body:
            namesakes.setdefault(project.decode(row.body, Entry).id, []).append(row)
    for name, rows in namesakes.items():
        if not any(all(row.id in home for row in rows) for home in homes):
            for row in rows:
                was = changed[row.id][0] if row.id in changed else row
                changed[row.id] = was, row._replace(clash=OTHER_TEXT + name)
    return [*changed.values(), *(pair for pair in pairs if pair[1].kind != "document")]
