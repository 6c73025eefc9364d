"""The registry of file formats. A format's module is imported only when it is used."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError

if TYPE_CHECKING:
    from annotator.formats.simplified import Reworded

Reader = Callable[[Path], Iterator[Document]]
"""Raises InputError with the file and the line. A layer that the file covers is listed in `reviewed`."""
Writer = Callable[[Iterable[Document], Path], list[str]]
"""Returns a sentence for each kind of thing that the format could not hold."""


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffixes: tuple[str, ...]
    """The first is the one that is written."""
    reader: str = ""
    writer: str = ""
    """As "module:function". Vectors are written by `timbl.write_vectors`."""
    holds: Literal["text", "rows", "spans", "opinions", "sentences", "vectors", "wordings"] = "text"
    """Only a writer of text gets rejected items. It and a writer of rows get a document for each person.

    A writer of sentences gets documents whose `sentences` cover the text, each with a tree. So does one of
    opinions, but for documents that came with sentence breaks of their own. One of wordings is called
    by `write_wordings`.
    """
    recogniser: str = ""
    """Tells whether a file with one of the suffixes is of this format. A format without one gets the rest."""
    collection: str = ""
    """Tells whether a folder or zip is one corpus, to be read whole and not file by file."""
    parts: str = ""
    """Tells whether an XML file only serves another, and so is not read itself."""
    takes: tuple[Literal["name", "column"], ...] = ()
    """What else the reader is given: the file's name below the chosen folder, and the column of texts."""
    about: str = ""
    """What an export holds, if `holds` does not say it well."""

    @property
    def is_by_person(self) -> bool:
        return self.holds in ("text", "rows")

    def read(self, path: Path, name: str = "", column: str | None = None) -> Iterator[Document]:
        given = {"name": name or path.stem, "column": column}
        reader: Reader = _load(self.reader)
        return reader(path, *(given[option] for option in self.takes))

    def recognises(self, path: Path) -> bool:
        return bool(self.recogniser and _load(self.recogniser)(path))

    def reads_whole(self, path: Path) -> bool:
        return bool(self.collection and _load(self.collection)(path))

    def has_part(self, path: Path) -> bool:
        return bool(self.parts and _load(self.parts)(path))

    def write(self, documents: Iterable[Document], path: Path) -> list[str]:
        writer: Writer = _load(self.writer)
        return writer(documents, path)

    def write_wordings(self, documents: "Sequence[Reworded]", path: Path, summary: str) -> None:
        """`summary` says what the wordings rest on, for a format that has room for it."""
        _load(self.writer)(documents, path, summary)


def _load(function: str) -> Any:
    module, name = function.split(":")
    return getattr(import_module(f"annotator.formats.{module}"), name)


FORMATS = {
    entry.name: entry
    for entry in (
        Format("text", "Plain text", (".txt", ".text", ".md"), reader="plain:read", takes=("name",)),
        Format("jsonl", "JSON Lines", (".jsonl", ".ndjson"), "jsonl:read", "jsonl:write"),
        Format("conllu", "CoNLL-U", (".conllu",), "conllu:read", "conllu:write", "sentences"),
        Format("conllup", "CoNLL-U Plus", (".conllup",), "conllu:read", "conllup:write", "sentences"),
        Format(
            "conll2009",
            "CoNLL-2009",
            (".conll09", ".conll2009"),
            "conll2009:read",
            "conll2009:write",
            "sentences",
        ),
        Format(
            "conll2012",
            "CoNLL-2012",
            (
                ".conll",
                ".gold_conll",
                ".v4_gold_conll",
                ".auto_conll",
                ".v4_auto_conll",
                ".conll12",
                ".coref_ne",
            ),
            "conll:read",
            "conll2012:write",
            "sentences",
        ),
        Format(
            "alpino",
            "Alpino XML",
            (".zip", ".xml"),
            "alpino:read",
            "alpino:write",
            "sentences",
            collection="alpino.files:is_packed_treebank",
        ),
        Format("alpino-sonar", "Alpino XML, SoNaR style", (".zip",), "", "alpino:write_sonar", "sentences"),
        Format(
            "brat",
            "brat",
            (".zip", ".ann"),
            "brat:read",
            "brat:write",
            "spans",
            takes=("name",),
            about="Each text with its accepted annotations, and the configuration that brat needs.",
        ),
        *(
            Format(
                f"semeval{year}",
                f"SemEval-{year} XML",
                (".xml",),
                "semeval:read",
                f"semeval:write_{year}",
                "opinions",
                recogniser="semeval:is_semeval",
            )
            for year in (2014, 2015, 2016)
        ),
        *(
            Format(f"simplified-{name}", title, (suffix,), "", f"simplified:{writer}", "wordings")
            for name, title, suffix, writer in (
                ("text", "Simplified text", ".txt", "write_text"),
                ("tsv", "Original and simplified, parallel TSV", ".tsv", "write_table"),
                ("html", "Original and simplified, HTML page", ".html", "write_page"),
            )
        ),
        *(
            Format(name, title, suffixes, f"documents.{reader}", takes=("name",))
            for name, title, suffixes, reader in (
                ("docx", "Word", (".docx", ".docm"), "office:read_word"),
                ("odt", "OpenDocument text", (".odt",), "office:read_open"),
                ("rtf", "Rich Text", (".rtf",), "rich:read"),
                ("html", "HTML", (".html", ".htm", ".xhtml"), "web:read"),
                ("pdf", "PDF", (".pdf",), "pdf:read"),
            )
        ),
        Format(
            "xlsx",
            "Excel workbook",
            (".xlsx", ".xlsm"),
            "tables.workbook:read",
            "tables.writer:write_workbook",
            "rows",
            takes=("name", "column"),
            about="A sheet with each person's annotations in their context, and a sheet of the texts.",
        ),
        Format(
            "csv",
            "CSV, an annotation a row",
            (".csv", ".tsv"),
            "tables.delimited:read",
            "tables.writer:write_annotations",
            "rows",
            takes=("name", "column"),
            about="Each person's annotations, with their words, context, label and the document's metadata.",
        ),
        Format(
            "csv-texts",
            "CSV, a text a row",
            (".csv",),
            "",
            "tables.writer:write_texts",
            "rows",
            about="Each text with its language and metadata, without annotations.",
        ),
        Format(
            "docbin",
            "spaCy DocBin",
            (".spacy",),
            "",
            "docbin:write",
            "sentences",
            about="Tokens, tags and trees, with each layer as groups of spans.",
        ),
        Format(
            "webanno",
            "WebAnno TSV 3 (INCEpTION)",
            (".zip", ".txt", ".tsv"),
            "uima:read",
            "uima:write_tsv",
            "sentences",
            recogniser="uima:is_tsv",
            takes=("name",),
            about="Tokens, trees and every layer, with a column for each feature.",
        ),
        Format(
            "xmi",
            "UIMA XMI (INCEpTION)",
            (".zip", ".xml", ".xmi"),
            "uima:read",
            "uima:write_xmi",
            "sentences",
            recogniser="uima:is_xmi",
            collection="uima:is_export",
            parts="uima:is_type_system",
            takes=("name",),
            about="Tokens, trees and every layer, with the type system that declares them.",
        ),
        Format(
            "folia",
            "FoLiA XML",
            (".zip", ".folia", ".xml"),
            "folia:read",
            "folia:write",
            "sentences",
            recogniser="folia:is_folia",
            takes=("name",),
            about="Tokens, trees and every layer, on whole words.",
        ),
        Format("mmax2", "MMAX2", (".mmax",), reader="mmax2:read", parts="mmax2:is_part"),
        Format(
            "rs3",
            "RST trees, rs3",
            (".zip", ".rs3", ".rs4"),
            "rs3:read",
            "rs3:write",
            "sentences",
            about="The discourse trees, a file for each text, for rstWeb and RSTTool.",
        ),
        Format("timbl", "TiMBL vectors, Tabbed", (".tab",), holds="vectors"),
        Format("timbl-c45", "TiMBL vectors, C4.5", (".data",), holds="vectors"),
        Format("timbl-columns", "TiMBL vectors, Columns", (".col",), holds="vectors"),
        Format("timbl-arff", "TiMBL vectors, ARFF", (".arff",), holds="vectors"),
    )
}


def export_formats() -> list[Format]:
    return [entry for entry in FORMATS.values() if entry.writer or entry.holds == "vectors"]


def get_format(name: str) -> Format:
    writable = [entry.name for entry in export_formats()]
    if name.lower() not in writable:
        raise AnnotatorError(f"There is no export format named {name!r}. Choose from: {', '.join(writable)}.")
    return FORMATS[name.lower()]
