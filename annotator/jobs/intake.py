"""Documents and files into a project."""

import getpass
import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.people import GOLD, person_name
from annotator.core.progress import Progress, silent, stage
from annotator.formats.files import Location
from annotator.formats.tables import UnclearColumnError
from annotator.jobs.reading import checked, read, read_tables
from annotator.store.importing import Imported, store_documents
from annotator.store.project import Project


class Question(NamedTuple):
    """A table of which it is not clear which column holds the texts."""

    path: str
    """The file or, for one in an archive, the zip."""
    columns: dict[str, str]
    member: str = ""


Intake = tuple[Imported, list[str | Question]]
"""What came in, and a message or a question for each problem."""


def login_name() -> str:
    """Who is annotating, until they say."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "annotator"


def import_documents(
    project: Project,
    documents: Iterable[Document | str],
    annotator: str | None = None,
    progress: Progress = silent,
) -> Imported:
    """One undoable step. Annotations become `annotator`'s; without one, those of whom each document names."""
    ready = [checked(document, number) for number, document in enumerate(documents, 1)]
    name = (annotator or "").strip()
    if name != GOLD:  # A gold standard from elsewhere can come in as such.
        name = person_name(name)
    return store_documents(project, ready, name or login_name(), keep_owners=not name, progress=progress)


def take_in(
    project: Project,
    paths: Sequence[Location],
    annotator: str,
    column: str | None = None,
    members: Sequence[str] = (),
    progress: Progress = silent,
) -> Intake:
    """For the window, where one bad file must not keep the others out. A `column` answers questions."""
    problems: list[str | Question] = []

    def on_error(error: AnnotatorError) -> None:
        if isinstance(error, UnclearColumnError) and column is None:
            problems.append(Question(str(error.path), error.columns, error.member))
        else:
            problems.append(str(error))

    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always", UserWarning)
        if column is None:
            documents = read(*paths, on_error=on_error, progress=stage(progress, 0, 0.4))
        else:
            documents = read_tables(paths, members, column, on_error, stage(progress, 0, 0.4))
    report = store_documents(
        project, documents, annotator, keep_owners=True, progress=stage(progress, 0.4, 1)
    )
    problems += [str(remark.message) for remark in remarks if issubclass(remark.category, UserWarning)]
    return report, problems
