"""Where an export of INCEpTION or WebAnno keeps whose work: a folder a document, and a file a person."""

import re
from pathlib import Path

PROJECT = "exportedproject.json"
_SHELVES = ("annotation", "curation")
_SOURCES = re.compile(r"(?<=.)\.(txt|text|tsv|xmi|xml|conll\w*|pdf|html?|docx|json|tcf|zip)$", re.IGNORECASE)


def document_id(folder: str) -> str:
    """A document's folder is named after the file that it was imported from."""
    return _SOURCES.sub("", folder)


def whose(file: Path) -> str:
    """The name in the file's, without the number that exporting adds; "" if it is nobody's work."""
    is_shelved = file.parent.parent.name in _SHELVES or document_id(file.parent.name) != file.parent.name
    if not is_shelved or file.name.startswith(".") or file.suffix.lower() not in (".tsv", ".xmi", ".zip"):
        return ""
    return re.sub(r"(?<=.)_?[0-9]{12,}(export)?$", "", file.stem)
