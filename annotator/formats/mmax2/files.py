"""The files that make up an MMAX2 document."""

import os
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from annotator.core.errors import InputError
from annotator.formats.files import read_bytes, warn
from annotator.formats.markup import line_of, parse_xml, root_tag

COMMON_PATHS = "common_paths.xml"
_PARTS = ("common_paths", "words", "markables", "annotationscheme", "customization", "sentences", "turns")


class File(NamedTuple):
    path: Path
    root: etree._Element

    def all(self, tag: str) -> list[etree._Element]:
        """Each level has a namespace of its own, which says nothing."""
        return list(self.root.iter(f"{{*}}{tag}"))

    def error(self, element: etree._Element, problem: str) -> InputError:
        return InputError.at(self.path, line_of(element), problem)


def is_part(path: Path) -> bool:
    """Whether this XML file is one that an MMAX2 project refers to."""
    return root_tag(path) in _PARTS


def open_project(path: Path) -> tuple[File, dict[str, File]]:
    """The file of words, and that of each level by name."""
    project = _open(path, "mmax_project")
    folder = path.parent.resolve()
    named = next((each for each in project.all("words") if _text(each)), None)
    if named is None:
        raise project.error(project.root, "the project names no file of words. Add it as <words>.")
    settings = project
    if not project.all("level") or _spelt(folder, COMMON_PATHS).exists():
        settings = _follow(project, project.root, folder, COMMON_PATHS, "common_paths")
    basedata, markables = (
        next(map(_text, settings.all(tag)), "") or "." for tag in ("basedata_path", "markable_path")
    )
    words = _follow(project, named, folder, f"{basedata}/{_text(named)}", "words")
    levels = {}
    for file in (settings, project):
        for level in file.all("level"):
            name = level.get("name", "").lower()
            place = f"{markables}/{_text(level).replace('$', path.stem)}"
            if name in levels:
                continue
            if _inside(file, level, folder, place).exists():
                levels[name] = _follow(file, level, folder, place, "markables")
            else:  # MMAX2 makes a level's file when it first needs it.
                warn(
                    file.error(
                        level, f"the level {name} is left out: there is no file {os.path.normpath(place)}."
                    )
                )
    return words, levels


def _text(element: etree._Element) -> str:
    return (element.text or "").strip().replace("\\", "/")


def _open(path: Path, tag: str) -> File:
    file = File(path, parse_xml(path, read_bytes(path)))
    if etree.QName(file.root).localname != tag:
        raise file.error(file.root, f"MMAX2 has <{tag}> here. Check that this is the right file.")
    return file


def _follow(source: File, element: etree._Element, folder: Path, name: str, tag: str) -> File:
    path = _inside(source, element, folder, name)
    if not path.is_file():
        cure = f"Keep the corpus's folders together, and check the paths in {COMMON_PATHS}."
        raise source.error(element, f"the project needs {path}, and there is no such file. {cure}")
    return _open(path, tag)


def _inside(source: File, element: etree._Element, folder: Path, name: str) -> Path:
    """A corpus is the project's folder and, as in `../basedata/`, the folders beside that."""
    path = Path(os.path.normpath(folder / name))
    try:
        if path.is_relative_to(folder.parent):
            path = Path(os.path.realpath(_spelt(folder.parent, *path.relative_to(folder.parent).parts)))
    except OSError as error:
        raise source.error(element, f"{name} cannot be read ({error.strerror}). Correct the path.") from error
    if not path.is_relative_to(folder) and folder.parent not in path.parents[1:]:
        cure = "Move the file into the project's folder or one beside it, and give a relative path."
        raise source.error(element, f"{name} lies outside the corpus. {cure}")
    return path


def _spelt(path: Path, *names: str) -> Path:
    """A corpus made on Windows may name its files in another case than they have."""
    for name in names:
        others = () if (path / name).exists() or not path.is_dir() else sorted(path.iterdir())
        path = next((each for each in others if each.name.lower() == name.lower()), path / name)
    return path
