"""What is left to look at: documents, the review queue and the doubts."""

from msgspec import Struct

from annotator.core.items import Place
from annotator.core.spans import Span
from annotator.store.project import Project

LONGEST_QUEUE = 200


class Queued(Struct, frozen=True):
    """A sentence or, on a layer of chains, the first unreviewed one of a document."""

    document: str
    sentence: Span
    words: str
    errors: float
    """How many of its suggestions are likely to be wrong; for chains, in a sentence on average."""


class Doubt(Struct, frozen=True):
    document: str
    place: Place
    wanted: str
    offered: str
    margin: float
    """How much likelier the model finds its own answer."""

    @property
    def key(self) -> str:
        return f"{self.document} {self.place} {self.wanted}"


def has_reviewed(project: Project, uid: str, layer: str, annotator: str) -> bool:
    """Any of a document. One look in the index, since a key may ask it of a thousand."""
    query = """SELECT 1 FROM records INDEXED BY records_by_person WHERE document = ?
    AND kind = 'review' AND layer = ? AND annotator = ? AND body IS NOT NULL LIMIT 1"""
    return bool(project.db.value(query, uid, layer, annotator))


def settled_doubts(project: Project, layer: str, annotator: str) -> set[str]:
    """The keys of those that the person has decided on again."""
    return project.recall(f"settled {layer} {annotator}", set[str]) or set()


def settle_doubt(project: Project, layer: str, annotator: str, doubt: Doubt) -> None:
    project.remember(f"settled {layer} {annotator}", settled_doubts(project, layer, annotator) | {doubt.key})
