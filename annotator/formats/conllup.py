"""CoNLL-U Plus, with roles in the columns of Universal Propositions. `conllu.read` reads it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from annotator.core.documents import Document
from annotator.formats.columns.blocks import write_lines
from annotator.formats.columns.propositions import ROLES
from annotator.formats.columns.universal import KEPT_COLUMNS, STANDARD
from annotator.formats.columns.universal_roles import COLUMNS
from annotator.formats.columns.universal_writer import document_lines
from annotator.formats.mentions import COREFERENCE


def write(documents: Iterable[Document], path: Path) -> list[str]:
    documents = list(documents)  # The first line names the columns of them all.
    losses: set[str] = set()
    write_lines(document_lines(documents, _columns(documents), losses), path)
    return sorted(losses)


def _columns(documents: Sequence[Document]) -> list[str]:
    """Those that were imported, if they have room for everything."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    declared = list(dict.fromkeys(sentence.original.get(KEPT_COLUMNS, "") for sentence in sentences))
    imported = [name for columns in declared for name in columns.split()]
    as_they_came = len(declared) == 1 and all(each.source in ("imported", "tokens") for each in sentences)
    has_roles = any(document.layers.get(ROLES) for document in documents)
    has_chains = any(document.layers.get(COREFERENCE) for document in documents)
    has_room = (COLUMNS[0] in imported or not has_roles) and ("MISC" in imported or not has_chains)
    if as_they_came and imported and has_room:
        return imported
    return list(dict.fromkeys([*STANDARD, *imported, *COLUMNS]))
