"""Documents into a project, all in one command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.documents import Document, deal
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Suggestion, in_reading_order
from annotator.core.passages import find_passages
from annotator.core.progress import Progress, silent
from annotator.core.relabelling import up_to_date
from annotator.core.schema import Layer
from annotator.core.wording import counted
from annotator.store import cache
from annotator.store.defining import arriving_definitions
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.homecoming import Homes, as_imported, carried, new_mends
from annotator.store.joining import Joining, Tallies
from annotator.store.project import Entry, Project
from annotator.store.revisions import tree_id
from annotator.store.verdicts import judged_layers, verdict_among


@dataclass
class Imported(Tallies):
    documents: list[str] = field(default_factory=list)
    """Their ids in the project."""
    joined: int = 0
    """How many were there already."""
    other_trees: int = 0
    """Trees in the files that differ from the project's, which stay."""
    wordless: int = 0
    """Annotations on words that have since been deleted from the text."""

    def summary(self) -> str:
        parts = [f"Imported {counted(len(self.documents), 'document')}"]
        parts += [f" ({self.joined:,} already in the project)"] if self.joined else []
        parts += [f" with {counted(self.decisions, 'decision')}"] if self.decisions else []
        parts += [f"; {counted(self.replaced, 'earlier decision')} gave way"] if self.replaced else []
        parts += [f"; passed over {counted(self.outdated, 'outdated decision')}"] if self.outdated else []
        parts += (
            [f"; kept {counted(self.other_trees, 'tree')} that the files have otherwise"]
            if self.other_trees
            else []
        )
        parts += (
            [f"; kept {counted(self.unmentioned, 'earlier decision')} that the files lack"]
            if self.unmentioned
            else []
        )
        if self.wordless:
            parts.append(f"; left out {counted(self.wordless, 'annotation')} on words that were deleted here")
        return "".join(parts) + "."


def store_documents(
    project: Project,
    documents: Sequence[Document],
    annotator: str,
    *,
    keep_owners: bool = False,
    progress: Progress = silent,
) -> Imported:
    """Annotations become `annotator`'s; with `keep_owners`, only those that name nobody else."""
    report = Imported()
    owners: dict[str, str] = {}
    homes = Homes(project)

    def changes() -> Iterator[Change]:
        yield from arriving_definitions(project, documents)
        for number, document in enumerate(documents):
            progress("Importing", number / len(documents))
            uid, document = homes.find(document)
            if uid not in owners:
                report.documents.append(uid)
                report.joined += project.entry(uid) is not None
            owners[uid] = owners.get(uid) or document.annotator
            if not keep_owners and document.annotator not in ("", owners[uid]):
                raise AnnotatorError(
                    f"Document {document.id!r} holds work by both {owners[uid]} and {document.annotator}, "
                    f"which cannot all become {annotator}'s. Nothing was imported. Leave the name out."
                )
            owner = (keep_owners and document.annotator) or annotator
            for count, change in enumerate(_changes(project, uid, document, owner, report)):
                if count % 2000 == 1999:
                    progress("Importing", number / len(documents))
                yield change

    what = (
        f"“{documents[0].name or documents[0].id}”"
        if len(documents) == 1
        else counted(len(documents), "document")
    )
    first = homes.find(documents[0])[0] if documents else ""
    project.history.commit(annotator, Command(f"Import {what}", first), changes())
    return report


def _changes(
    project: Project, uid: str, document: Document, owner: str, report: Imported
) -> Iterator[Change]:
    entry = project.entry(uid)
    is_new = entry is None
    if entry is None:
        entry = Entry(uid, document.id, document.name or document.id, document.lang, document.meta)
        text, sentences = as_imported(document)
        row = (uid, entry.revision, msgspec.json.encode(find_passages(text, sentences)).decode(), text)
        project.db.query("INSERT OR IGNORE INTO texts VALUES (?, ?, ?, ?)", *row)
        yield Change(uid, "document", uid, entry)
    if document.mends:
        yield from new_mends(project, uid, document, is_new=is_new)
        project.editions.follow(uid)
    if edition := project.editions.of(uid):
        entry, before = replace(entry, revision=edition.revision), _count_decided(document)
        document = carried(document, edition)
        report.wordless += before - _count_decided(document)
    starts = [start for start, _ in project.text(entry)[1]] or [0]
    if document.sentences:
        yield from _trees(project, entry, document, report)
    for layer in document.layers.keys() | document.reviewed.keys():
        schema = project.layers().get(layer)
        items = in_reading_order(_fitted(document, layer, schema))
        own = _owned(items, schema)
        joining = Joining(project, entry, document, layer, owner, report)
        yield from joining.changes([item for item in items if item.id in own])
        _store_suggestions(project, uid, layer, starts, items, own)


def _count_decided(document: Document) -> int:
    return sum(item.status == "accepted" for items in document.layers.values() for item in items)


def _fitted(document: Document, name: str, layer: Layer | None) -> list[Item]:
    """Under the labels' present names, and with a document's label or verdict over its whole text."""
    items, whole = document.layers.get(name, []), ((0, len(document.text)),)
    if layer and layer.shape == "document":
        items = [replace(item, fragments=whole) for item in items]
    elif name in judged_layers() and (verdict := verdict_among(items, document.text, name)):
        items = [replace(item, fragments=whole) if item is verdict else item for item in items]
    return [up_to_date(item, layer) for item in items] if layer and any(layer.renamed) else items


def _trees(project: Project, entry: Entry, document: Document, report: Imported) -> Iterator[Change]:
    """A tree that the project has stays, unless the file has a later correction of it."""
    present = {sentence.start: sentence for sentence in project.trees(entry.uid)}
    taken = bytearray(len(document.text))
    for start, end in (sentence.span for sentence in present.values()):
        taken[start:end] = b"\1" * (end - start)
    for sentence in document.sentences:
        record, known = tree_id(entry.uid, sentence.start), present.get(sentence.start)
        is_free = not any(taken[sentence.start : sentence.end])
        if not is_free and known and known.span == sentence.span and known.tokens != sentence.tokens:
            edition = project.editions.of(entry.uid)
            filed = (
                min(edition.tree_records((known.start, known.start + 1)), default="") if edition else record
            )
            exported = project.db.value("SELECT exported FROM records WHERE id = ?", filed)
            is_later = known.source != "corrected" or (exported and exported < document.exported)
            is_free = bool(is_later and sentence.source == "corrected")
            report.other_trees += not is_free
        if is_free:
            yield Change(
                record,
                "tree",
                entry.uid,
                sentence,
                "",
                sentence.start,
                entry.revision,
                exported=document.exported or None,
            )


def _owned(items: list[Item], layer: Layer | None) -> set[str]:
    """The items that a person has touched, with those that they hang from."""
    own = {
        item.id for item in items if item.status != "suggested" or item.decided or item.unsure or item.note
    }
    if not (layer and layer.shape == "link"):
        own |= {item.id for item in items if is_link(item)}  # No model suggests these.
    own |= {item.target for item in items if item.id in own}
    for item in reversed(items):
        if item.id in own:
            own.add(item.parent)
    return own


def _store_suggestions(
    project: Project, uid: str, layer: str, starts: list[int], items: list[Item], own: set[str]
) -> None:
    """Suggestions are shared, so a file that holds one person's view of them overwrites none."""
    if all(item.id in own for item in items):
        return
    is_chained = not all(item.fragments for item in items if not item.parent)
    offered = [_as_suggested(item, is_chained) if item.id in own else item for item in items]
    is_whole = bool((schema := project.layers().get(layer)) and schema.is_whole)
    places = [cache.WHOLE] if is_whole else starts[:1] if is_chained else starts
    present = cache.stamps(project, uid, layer, (cache.WHOLE, starts[-1])) if own else {}
    # What the model had in one chain cannot be told from a person's chains, so those are predicted afresh.
    stamp = "" if own and is_whole and is_chained else cache.IMPORTED
    for start, here in zip(
        places, [offered] if is_chained or is_whole else deal(starts, offered), strict=True
    ):
        if start not in present and any(item.id not in own for item in here):
            cache.save_suggestions(project, uid, layer, start, stamp, here)


def _as_suggested(item: Item, is_chained: bool) -> Item:
    """A decided item as it was proposed, for other people. If it never was, it only carries parts, unseen."""
    proposal, bare = item.suggestion, replace(item, status="suggested", decided="", unsure=False, note="")
    if is_chained or not proposal:
        return replace(bare, label=item.label if item.fragments else "", suggestion=Suggestion(prompted=True))
    return replace(
        bare,
        label=proposal.label or item.label,
        fragments=proposal.fragments or item.fragments,
        suggestion=replace(proposal, label="", fragments=()),
    )
