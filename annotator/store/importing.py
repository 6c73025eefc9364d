"""Documents into a project, all in one command."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.documents import Document, anchors, deal
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Place, Suggestion, in_reading_order, new_id, now, places
from annotator.core.passages import find_passages
from annotator.core.progress import Progress, silent
from annotator.core.schema import has_chains
from annotator.core.spans import bridged, covers
from annotator.core.wording import counted
from annotator.store import cache
from annotator.store.history import Change, Command
from annotator.store.project import Entry, Project, tree_id


@dataclass
class Imported:
    documents: list[str] = field(default_factory=list)
    """Their ids in the project."""
    joined: int = 0
    """How many were there already."""
    decisions: int = 0
    replaced: int = 0
    """Decisions of the same person that the files overruled."""
    outdated: int = 0
    """Decisions in the files that the same person has since changed, and that were passed over."""

    def summary(self) -> str:
        parts = [f"Imported {counted(len(self.documents), 'document')}"]
        parts += [f" ({self.joined:,} already in the project)"] if self.joined else []
        parts += [f" with {counted(self.decisions, 'decision')}"] if self.decisions else []
        parts += [f"; {self.replaced:,} replaced an earlier one"] if self.replaced else []
        parts += (
            [f"; kept {counted(self.outdated, 'later decision')} in the project"] if self.outdated else []
        )
        return "".join(parts) + "."


def document_uid(document: Document) -> str:
    """The same id and text are the same document, in any copy of any project."""
    return hashlib.sha256(msgspec.json.encode([document.id, document.text])).hexdigest()[:24]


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

    def changes() -> Iterator[Change]:
        for number, document in enumerate(documents):
            progress("Importing", number / len(documents))
            uid = document_uid(document)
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
    first = document_uid(documents[0]) if documents else ""
    project.history.commit(annotator, Command(f"Import {what}", first), changes())
    return report


def _changes(
    project: Project, uid: str, document: Document, owner: str, report: Imported
) -> Iterator[Change]:
    entry = project.entry(uid)
    if entry is None:
        entry = Entry(uid, document.id, document.name or document.id, document.lang, document.meta)
        passages = find_passages(document.text, [sentence.span for sentence in document.sentences])
        row = (uid, entry.revision, msgspec.json.encode(passages).decode(), document.text)
        project.db.query("INSERT OR IGNORE INTO texts VALUES (?, ?, ?, ?)", *row)
        yield Change(uid, "document", uid, entry)
    starts = [start for start, _ in project.text(entry)[1]] or [0]
    if document.sentences:
        yield from _trees(project, entry, document)
    for layer in document.layers.keys() | document.reviewed.keys():
        items = in_reading_order(document.layers.get(layer, []))
        own = _owned(items)
        yield from _decisions(
            project, entry, layer, owner, [item for item in items if item.id in own], report
        )
        _store_suggestions(project, uid, layer, starts, items, own)
        reviewed = bridged(project.reviews(uid, layer, owner).values(), document.text)
        for span in bridged(document.reviewed.get(layer, []), document.text):
            if not covers(reviewed, span):
                yield Change(new_id(), "review", uid, span, layer, span[0], entry.revision, owner=owner)


def _trees(project: Project, entry: Entry, document: Document) -> Iterator[Change]:
    """Trees that the project has already, which somebody may have corrected, stay."""
    present = {sentence.start: sentence for sentence in project.trees(entry.uid)}
    taken = bytearray(len(document.text))
    for start, end in (sentence.span for sentence in present.values()):
        taken[start:end] = b"\1" * (end - start)
    for sentence in document.sentences:
        known = present.get(sentence.start)
        improves = known and known.span == sentence.span and known.source != "corrected" == sentence.source
        if improves or not any(taken[sentence.start : sentence.end]):
            yield Change(
                tree_id(entry.uid, sentence.start),
                "tree",
                entry.uid,
                sentence,
                "",
                sentence.start,
                entry.revision,
            )


def _owned(items: list[Item]) -> set[str]:
    """The items that a person has touched, with those that they hang from."""
    own = {item.id for item in items if item.status != "suggested" or item.unsure or item.note}
    own |= {item.id for item in items if is_link(item)}  # No model suggests these.
    own |= {item.target for item in items if item.id in own}
    for item in reversed(items):
        if item.id in own:
            own.add(item.parent)
    return own


def _decisions(
    project: Project, entry: Entry, layer: str, owner: str, items: list[Item], report: Imported
) -> Iterator[Change]:
    """An item in the place of one that the person has is the same item, so importing twice adds nothing."""
    earlier: dict[object, list[Item]] = {}
    for key, item in _identities(project.items(entry.uid, layer, owner)):
        earlier.setdefault(key, []).append(item)
        if item.suggestion and item.suggestion.fragments not in ((), item.fragments):
            earlier.setdefault((key[0], item.suggestion.fragments), []).append(item)
    matches, matched = {}, set()
    for key, item in _identities(items):
        proposed = (
            (key[0], item.suggestion.fragments) if item.suggestion and item.suggestion.fragments else key
        )
        free = [other for other in earlier.get(key) or earlier.get(proposed, []) if other.id not in matched]
        if free:
            matches[item.id] = next((other for other in free if other.label == item.label), free[0])
            matched.add(matches[item.id].id)
    ids = {item.id: matches[item.id].id if item.id in matches else new_id() for item in items}
    positions, time = anchors(items), now()
    for item in items:
        stored = replace(
            item, id=ids[item.id], parent=ids.get(item.parent, ""), target=ids.get(item.target, item.target)
        )
        if known := matches.get(item.id):
            # What the file does not say, it does not overrule.
            note = item.note or known.note
            stored = replace(
                stored,
                note=note,
                suggestion=known.suggestion or item.suggestion,
                values=known.values | item.values,
            )
            if replace(stored, decided=known.decided) == known or item.status == "suggested" != known.status:
                continue
            if item.decided and item.decided < known.decided:
                report.outdated += 1
                continue
            report.replaced += 1
        report.decisions += 1
        lemma = stored.values.get("lemma") if not stored.parent else None
        yield Change(
            *(stored.id, "item", entry.uid, replace(stored, decided=item.decided or time), layer),
            *(positions[item.id], entry.revision, lemma if isinstance(lemma, str) else None, owner),
        )


def _identities(items: list[Item]) -> list[tuple[tuple[object, object], Item]]:
    """Places, with a chain told by its first mention, as it has no place of its own."""
    first: dict[str, Item] = {}
    for item in in_reading_order(items):
        first.setdefault(item.parent, item)
    where = {item.id: item.fragments for item in items}

    def identity(place: Place, item: Item) -> tuple[object, object]:
        if is_link(item):
            return place, where.get(item.target)
        return place if item.fragments or item.id not in first else (None, first[item.id].fragments)

    return [(identity(place, item), item) for place, item in places(items)]


def _store_suggestions(
    project: Project, uid: str, layer: str, starts: list[int], items: list[Item], own: set[str]
) -> None:
    carriers = {item.parent for item in items if item.id not in own}
    is_chained = not all(item.fragments for item in items if not item.parent)
    # A person's items go along, unseen, where suggestions hang from them or continue their chain.
    offered = [
        replace(item, status="suggested", suggestion=Suggestion(prompted=True)) if item.id in own else item
        for item in items
        if item.id not in own
        or item.id in carriers
        or (is_chained and item.parent and item.parent in carriers)
    ]
    whole = cache.WHOLE if has_chains(layer) else starts[0]
    for start, here in [(whole, offered)] if is_chained else zip(starts, deal(starts, offered), strict=True):
        if here:
            cache.save_suggestions(project, uid, layer, start, cache.IMPORTED, here)
