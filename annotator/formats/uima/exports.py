"""The export of a whole INCEpTION or WebAnno project: everyone's work, and the curated version as gold."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.people import GOLD
from annotator.core.spans import Span
from annotator.formats.bundles import unpacked
from annotator.formats.files import natural, read_text, warn
from annotator.formats.interchange.documents import as_document
from annotator.formats.interchange.model import Annotated
from annotator.formats.uima.files import views
from annotator.formats.uima.layout import PROJECT, document_id, whose
from annotator.formats.uima.settings import Settings, read_settings
from annotator.formats.uima.syntax import ON_TOKENS, into_tokens
from annotator.formats.uima.types import UIMA

_CURATOR, _UNTOUCHED = "CURATION_USER", "INITIAL_CAS"
_UNFINISHED = ("NEW", "IN_PROGRESS", "IGNORE", "ANNOTATION_IN_PROGRESS", "CURATION_IN_PROGRESS")


@dataclass
class _Work:
    path: Path
    person: str
    source: Annotated
    is_finished: bool


def read_export(path: Path) -> list[Document]:
    if path.is_dir():
        return _read_folder(path)
    with unpacked(path, ".tsv", ".xmi", ".xml", ".zip", ".txt", PROJECT, on_error=warn) as folder:
        return _read_folder(folder)


def _read_folder(folder: Path) -> list[Document]:
    project = min(folder.rglob(PROJECT), key=lambda path: len(path.parts), default=folder / PROJECT)
    settings, files = read_settings(project), dict[str, list[Path]]()
    for file in sorted(folder.rglob("*"), key=lambda file: natural(f"{file.parent.name}/{file.name}")):
        if whose(file.relative_to(folder.parent)) and file.is_file() and file.parent.name != "source":
            files.setdefault(file.parent.name, []).append(file)
    if not files:
        problem = "this export holds its annotations only in INCEpTION's own binary form."
        cure = "Export it again with the secondary format UIMA CAS XMI (XML 1.0) or WebAnno TSV v3."
        raise InputError.at(folder, None, f"{problem} {cure}")
    failures: list[InputError] = []
    states = settings.states()
    works = {name: _works(name, each, settings, states, failures) for name, each in files.items()}
    if not any(works.values()):
        raise failures[0]
    for failure in failures:
        warn(failure)
    disputed = {type for each in works.values() for type in _disputed(each)}
    ids = Counter(map(document_id, works))
    made = []
    for name, versions in works.items():
        id = document_id(name) if ids[document_id(name)] == 1 else name
        for work in versions:
            into_tokens(work.source, disputed)
            made.append((work, as_document(work.path, id, work.source, UIMA, None)))
    definitions = {name: layer for _, document in made for name, layer in document.definitions.items()}
    used = list(dict.fromkeys(name for _, document in made for name in document.layers))
    for work, document in made:
        document.annotator = work.person
        if work.person:
            # Finding nothing on a layer is a decision too, as far as the person has come.
            reach = [(0, len(document.text))] if work.is_finished else _reach(document)
            document.reviewed = dict.fromkeys(used, reach) if reach else {}
            document.layers = {name: [] for name in document.reviewed} | document.layers
            document.definitions = definitions | document.definitions
    return [document for _, document in made]


def _works(
    name: str,
    files: list[Path],
    settings: Settings,
    states: dict[tuple[str, str], str],
    failures: list[InputError],
) -> list[_Work]:
    """The curated version first, so that its trees become the document's."""
    original, found = "", []
    if (source := files[0].parent.parent.with_name("source") / name).suffix.lower() == ".txt":
        with suppress(InputError):  # It only restores the white space between sentences.
            original = read_text(source)
    touched = [file for file in files if whose(file) != _UNTOUCHED]
    for file in touched or files:
        try:
            person, annotated = _opened(file, original)
        except AnnotatorError as error:
            failures.append(InputError(str(error)))
            continue
        settings.describe(annotated)
        is_curated = person == _CURATOR or file.parent.parent.name == "curation"
        is_finished = states.get((name, "" if is_curated else person)) not in _UNFINISHED
        found.append(_Work(file, GOLD if is_curated else person if touched else "", annotated, is_finished))
    return sorted(found, key=lambda work: work.person != GOLD)


def _opened(file: Path, original: str) -> tuple[str, Annotated]:
    if file.suffix.lower() != ".zip":
        return whose(file), views(file, original)[0][1]
    with unpacked(file, ".xmi", ".xml", ".tsv") as folder:
        inner = next((each for each in folder.rglob("*") if each.suffix.lower() in (".xmi", ".tsv")), None)
        if inner is None:
            raise InputError.at(
                file, None, "holds neither XMI nor WebAnno TSV. Export it again as one of those."
            )
        # Older versions give the zip a name of their own, and the file in it the person's.
        return inner.stem if whose(file) == "webanno" else whose(file), views(inner, original)[0][1]


def _disputed(works: list[_Work]) -> set[str]:
    """A document has one tree a sentence, so tags and dependencies on which people differ need layers too."""
    versions: dict[str, set[frozenset[object]]] = {type: set() for type in ON_TOKENS}
    for work in works if works[1:] else ():
        for type, seen in versions.items():
            said = frozenset(
                (each.fragments, each.ends and each.ends[0].fragments, repr(sorted(each.features.items())))
                for each in work.source.annotations
                if each.type == type
            )
            seen.add(said)
    return {type for type, seen in versions.items() if len(seen) > 1}


def _reach(document: Document) -> list[Span]:
    """Up to the end of the last sentence in which the person marked anything."""
    whole = ((0, len(document.text)),)
    ends = [item.end for items in document.layers.values() for item in items if item.fragments != whole]
    last = max(ends, default=0)
    return [(0, next((each.end for each in document.sentences if each.end >= last), last))] if last else []
