"""Fully annotated projects of any size, tiled from one predicted sample so that nothing large is parsed.

The first person has accepted everything after the first few thousand tokens, which stay open for the keys
that are timed. A second person has done the signs too, and differs on a tenth of them.
"""

from collections.abc import Iterator
from itertools import accumulate, cycle, islice
from pathlib import Path
from statistics import mode
from tempfile import gettempdir
from typing import NamedTuple

from msgspec.structs import replace
from texts import reviews, running_text

import annotator
from annotator.core.documents import anchors, deal
from annotator.core.items import Item, new_id, now
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.core.version import VERSION
from annotator.jobs.predicting import fill_cache, resolve_chains
from annotator.jobs.tasks import due_passages
from annotator.store import cache
from annotator.store.database import migrations
from annotator.store.project import Entry, Project
from annotator.store.revisions import as_json
from annotator.store.rows import new_stamp
from annotator.store.sheet import Sheet

PERSON, OTHER, OWN_LAYER = "first", "second", "entities"
PIECE = 1_000
"""Tokens."""
_PIECES, _OPEN_PIECES = 20, 4


class _Piece(NamedTuple):
    text: str
    passages: list[Span]
    parses: list[list[Sentence]]
    layers: dict[str, list[Item]]


def kept_folder() -> Path:
    """Projects are built once for each version of the program and of its format."""
    return Path(gettempdir(), f"annotator-benchmarks-{VERSION}-{len(migrations())}")


def _texts(corpora: Path) -> Iterator[str]:
    """Running text and hotel reviews in turn, so that every layer has work everywhere."""
    share = _PIECES * PIECE // 2
    sources = [text.split("\n\n") for text in (running_text(corpora, "en", share), reviews(corpora, share))]
    for number in range(_PIECES):
        yield "\n\n".join(
            part
            for parts in sources
            for part in parts[number * len(parts) // _PIECES : (number + 1) * len(parts) // _PIECES]
        )


def _predict_sample(corpora: Path, path: Path) -> None:
    with Project(path, create=True) as project:
        annotator.import_documents(project, list(_texts(corpora)))
        sheets, layers = [Sheet(project, entry, "") for entry in project.entries()], list(project.layers())
        work = [(sheet, *due) for sheet in sheets for due in due_passages(sheet, layers).items()]
        fill_cache(project, work, lambda *_: None)
        resolve_chains(project, sheets, layers, lambda *_: None)


def _own_items(sentences: list[Sentence]) -> Iterator[Item]:
    """The first and last noun of each sentence, with a relation between them."""
    for sentence in sentences:
        nouns = [token for token in sentence.tokens if token.upos in ("NOUN", "PROPN")]
        if len(nouns) > 1:
            source, target = (
                Item(id=new_id(), fragments=((noun.start, noun.end),), label=noun.upos)
                for noun in (nouns[0], nouns[-1])
            )
            yield from (source, target, Item(id=new_id(), parent=source.id, target=target.id, label="near"))


def _piece(project: Project, entry: Entry) -> _Piece:
    sheet = Sheet(project, entry, "")
    starts = [start for start, _ in sheet.passages]
    layers = {
        name: [
            item
            for start in ([cache.WHOLE] if layer.is_whole else starts)
            for item in cache.load_suggestions(project, entry.uid, name, start)
        ]
        for name, layer in project.layers().items()
    }
    layers[OWN_LAYER] = list(_own_items(sheet.known_sentences()))
    return _Piece(sheet.text, sheet.passages, [cache.load_parse(project, entry, at) for at in starts], layers)


def _copied(items: list[Item], shift: int, kept: str) -> list[Item]:
    """With new ids, but for the chain `kept`, which so runs through all copies."""
    ids = {item.id: new_id() for item in items} | {kept: kept, "": ""}
    return [
        replace(
            item,
            id=ids[item.id],
            parent=ids[item.parent],
            target=ids[item.target],
            fragments=tuple([(start + shift, end + shift) for start, end in item.fragments]),
            suggestion=replace(proposal, ranking=tuple((ids.get(to, to), p) for to, p in proposal.ranking))
            if (proposal := item.suggestion) and kept
            else proposal,
        )
        for item in items
    ]


def _accepted(items: list[Item], person: str) -> list[Item]:
    time, ids = now(), {item.id: item.id[2:] + person.encode().hex()[:2] for item in items}
    return [
        replace(
            item,
            id=ids[item.id],
            parent=ids.get(item.parent, ""),
            target=ids.get(item.target, ""),
            label=items[0].label if person == OTHER and number % 10 == 9 else item.label,
            status="accepted",
            decided=time,
            suggestion=item.suggestion
            and replace(item.suggestion, label=item.label, fragments=item.fragments),
        )
        for number, item in enumerate(items)
    ]


def _write_work(
    project: Project, uid: str, layer: str, person: str, items: list[Item], spans: list[Span]
) -> None:
    """Straight into the file, a review for each sentence: an import would take several times as long."""
    positions, stamp = anchors(items), new_stamp()
    rows = [
        *((each.id, "item", positions[each.id], as_json(each), each.values.get("lemma")) for each in items),
        *((new_id(), "review", span[0], as_json(span), None) for span in spans),
    ]
    project.db.run_many(
        """INSERT OR IGNORE INTO records (id, kind, position, body, lemma, document, layer, annotator,
        lineage, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1)""",
        [(*row, uid, layer, person, stamp) for row in rows],
    )


def _write_document(project: Project, name: str, pieces: list[_Piece], open_pieces: int) -> None:
    shifts = list(accumulate((len(piece.text) + 2 for piece in pieces), initial=0))
    document = annotator.Document(id=name, lang="en", text="\n\n".join(piece.text for piece in pieces))
    (uid,) = annotator.import_documents(project, [document]).documents
    entry, stamp, wholes = project.entry(uid), cache.stamp("en", ""), dict[str, dict[str, Item]]()
    assert entry
    for number, (piece, shift) in enumerate(zip(pieces, shifts, strict=False)):
        starts, spans = [start + shift for start, _ in piece.passages], []
        for start, parse in zip(starts, piece.parses, strict=True):
            sentences = [
                Sentence(
                    [replace(each, start=each.start + shift, end=each.end + shift) for each in one.tokens]
                )
                for one in parse
            ]
            cache.save_parse(project, entry, start, sentences)
            spans += [sentence.span for sentence in sentences]
        for layer, sample in piece.layers.items():
            is_whole = layer != OWN_LAYER and project.layer(layer).is_whole
            largest = mode(item.parent for item in sample if item.parent) if is_whole else ""
            items = _copied(sample, shift, largest if len(pieces) > 1 else "")
            if is_whole:
                wholes.setdefault(layer, {}).update((item.id, item) for item in items)
            elif layer != OWN_LAYER:
                for start, here in zip(starts, deal(starts, items), strict=True):
                    cache.save_suggestions(project, uid, layer, start, stamp, here)
            if number >= open_pieces or layer == OWN_LAYER:
                for person in (PERSON, OTHER) if layer == "signs" else (PERSON,):
                    _write_work(project, uid, layer, person, _accepted(items, person), spans)
    for layer, chains in wholes.items():
        cache.save_suggestions(project, uid, layer, cache.WHOLE, stamp, list(chains.values()))


def _tile(sample: Path, path: Path, documents: int, length: int) -> None:
    with Project(sample) as project:
        pieces = [_piece(project, entry) for entry in project.entries()]
    supply = cycle(pieces)
    with Project(path, create=True) as project:
        project.db.query("PRAGMA cache_size = -1000000")
        with project.db.transaction():
            for number in range(documents):
                taken = list(islice(supply, length))
                _write_document(project, f"text {number + 1}", taken, _OPEN_PIECES - number * length)
            if documents == 1:
                _write_document(project, "a short text", pieces[:1], 0)
            # Importing some of it defines the layer.
            own = {OWN_LAYER: pieces[0].layers[OWN_LAYER]}
            defining = annotator.Document(id="defining", lang="en", text=pieces[0].text, layers=own)
            project.remove(
                annotator.import_documents(project, [defining], PERSON).documents, PERSON, "Remove"
            )


def large_project(corpora: Path, tokens: int, *, in_one: bool = False) -> Path:
    """In documents of a thousand tokens, or in one with a short one beside it. Work on a copy."""
    folder, pieces = kept_folder(), tokens // PIECE
    sample = folder / "sample.annotator"
    path, unfinished = folder / f"{tokens}{'-in-one' * in_one}.annotator", folder / "unfinished.annotator"
    for left in folder.glob("unfinished.*"):
        left.unlink()
    if not sample.exists():
        _predict_sample(corpora, unfinished)
        unfinished.rename(sample)
    if not path.exists():
        _tile(sample, unfinished, *((1, pieces) if in_one else (pieces, 1)))
        unfinished.rename(path)
    return path
