"""Which files in a folder are to be read, and of what format each is."""

from collections.abc import Iterator, Sequence
from os.path import commonpath
from pathlib import Path
from typing import NamedTuple

from annotator.core.errors import InputError
from annotator.formats import FORMATS, Format
from annotator.formats.bundles import DEEPEST_FOLDER, TOO_MANY_FOLDERS, sibling
from annotator.formats.files import natural, unreadable

_REFUSED = {
    suffix: problem
    for suffixes, problem in (
        (".doc", "this is Word's old format. Open it in Word or LibreOffice and save it as .docx."),
        (".xls .xlsb .ods .numbers", "this kind of spreadsheet is not read. Save it as .xlsx or .csv."),
        (
            ".pages .wpd .epub .ppt .pptx .odp",
            "this kind of document is not read. Export it as .docx or PDF.",
        ),
        (".7z .rar .tar .tgz .gz .bz2 .xz", "only .zip archives are read. Unpack it and import the folder."),
    )
    for suffix in suffixes.split()
}
"""Kinds that hold text, so that passing over them in silence would lose it."""
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".heic")


class Source(NamedTuple):
    path: Path
    name: str
    """Without its suffix, and with the subfolders below the folder that was chosen."""
    trees: Sequence[Path] = ()
    """Alpino keeps a sentence a file, so there a folder is the unit to read."""
    problem: InputError | None = None
    is_chosen: bool = False
    """Named by the user, and not found in a folder."""


def readable_suffixes() -> set[str]:
    return {suffix for entry in FORMATS.values() if entry.reader for suffix in entry.suffixes}


def packed_suffixes() -> set[str]:
    """What is worth unpacking from a zip: also the files that tell a reader about the others."""
    return readable_suffixes() | _REFUSED.keys() | {".json", ".conf"}


def format_of(path: Path) -> Format | None:
    """By suffix and, where formats share one, by what is in the file or beside it. None for a mixed zip."""
    suffix = path.suffix.lower()
    if path.is_dir() or suffix == ".zip":
        return _collection(path)
    if suffix in _REFUSED and path.is_file():
        raise InputError.at(path, None, _REFUSED[suffix])
    if suffix in _PICTURES and path.is_file():
        raise InputError.at(path, None, "this is a picture. Have its text recognised (OCR), and import that.")
    if suffix == ".txt" and sibling(path, ".ann"):
        return FORMATS["brat"]
    if recognised := _recognised(path):
        return recognised
    if whole := _whole_of(path):
        cure = f"Choose its {whole.suffixes[-1]} file or its folder."
        raise InputError.at(path, None, f"this is part of an {whole.title} corpus. {cure}")
    others = (each for each in FORMATS.values() if each.reader and suffix in each.suffixes)
    # With no other to take it, the reader of a format that does not recognise the file says why.
    return min(
        others,
        key=lambda each: bool(each.recogniser),
        default=FORMATS["jsonl" if suffix == ".json" else "text"],
    )


def _collection(path: Path) -> Format | None:
    return next((entry for entry in FORMATS.values() if entry.reads_whole(path)), None)


def _recognised(path: Path) -> Format | None:
    suffix = path.suffix.lower()
    # Formats that share a recogniser, such as SemEval's years, share a reader.
    asked = {entry.recogniser: entry for entry in FORMATS.values() if suffix in entry.suffixes}
    return next((entry for entry in asked.values() if entry.recognises(path)), None)


def _whole_of(path: Path) -> Format | None:
    if path.suffix.lower() != ".xml":
        return None
    return next((entry for entry in FORMATS.values() if entry.has_part(path)), None)


def sources(path: Path) -> list[Source]:
    if not path.is_dir():
        return [Source(path, path.stem, is_chosen=True)]
    problem = f"no file to read here. Known kinds: {' '.join(sorted(readable_suffixes()))}."
    return list(_walk(path, "")) or [Source(path, "", problem=InputError.at(path, None, problem))]


def packed_sources(folder: Path, packed: Source) -> list[Source]:
    """Of an unpacked zip. Names start below the packed folder, so that two people's archives meet."""
    found = sources(folder)
    annotated = [each for each in found if each.path.suffix.lower() == ".ann"]
    top = Path(
        commonpath(each.path if each.path.is_dir() else each.path.parent for each in annotated or found)
    )
    shared = "".join(f"{part}/" for part in top.relative_to(folder).parts)
    prefix = "" if packed.is_chosen or annotated else f"{packed.name}/"
    return [
        each._replace(name=prefix + each.name.removeprefix(shared))
        for each in found
        # Notes that lie outside a brat collection are none of its texts.
        if each.path.is_relative_to(top) or each.path.suffix.lower() != ".txt"
    ]


def without_twins(found: list[Source]) -> list[Source]:
    """The two files of a brat document are one source."""
    texts = {each.path for each in found if each.path.suffix.lower() == ".txt"}
    return [
        each
        for each in found
        if each.path.suffix.lower() != ".ann" or sibling(each.path, ".txt") not in texts
    ]


def _walk(folder: Path, prefix: str) -> Iterator[Source]:
    try:
        if prefix.count("/") > DEEPEST_FOLDER:
            raise InputError.at(folder, None, TOO_MANY_FOLDERS)
        if _collection(folder):
            yield Source(folder, prefix.rstrip("/"))
            return
        children = [child for child in folder.iterdir() if not child.name.startswith((".", "~$", "__MACOSX"))]
        children.sort(key=lambda child: natural(child.name))
        yield from _among(folder, children, prefix)
    except InputError as error:
        yield Source(folder, prefix, problem=error)
    except OSError as error:
        yield Source(folder, prefix, problem=unreadable(folder, error))


def _among(folder: Path, children: list[Path], prefix: str) -> list[Source]:
    suffixes = readable_suffixes() | _REFUSED.keys()
    found: list[Source] = []
    trees: list[Path] = []
    for child in children:
        suffix = child.suffix.lower()
        if child.is_dir():
            found += () if child.is_symlink() else _walk(child, f"{prefix}{child.name}/")
        elif suffix != ".xml":
            found += [Source(child, prefix + child.stem)] if suffix in suffixes else []
        elif _is_tree(child):
            trees.append(child)
        elif _recognised(child) or not _whole_of(child):
            found.append(Source(child, prefix + child.stem))
    return [Source(folder, prefix, trees), *found] if trees else found


def _is_tree(path: Path) -> bool:
    """A file too damaged to tell counts as one: a treebank must not come in with a sentence missing."""
    from annotator.formats.markup import root_tag

    return root_tag(path) in ("alpino_ds", "treebank", "")
