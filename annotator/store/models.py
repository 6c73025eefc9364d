"""The project's retrained models, as opaque files with their reports."""

import msgspec
from msgspec import Struct

from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted, percent
from annotator.store.project import Project


class Training(Struct, frozen=True):
    """The report of one retraining."""

    id: str
    layer: str
    lang: str
    time: str
    sentences: int
    held_back: int
    before: float | None
    """The starter model's F1 on the held-back sentences; None if there were too few to hold any back."""
    after: float | None
    """The same for a model retrained without them."""

    @property
    def is_worse(self) -> bool:
        return self.before is not None and self.after is not None and self.after < self.before

    def summary(self) -> str:
        learnt = f"Retrained {LANGUAGES[self.lang]} {self.layer} on {counted(self.sentences, 'sentence')}"
        if self.before is None:
            return f"{learnt}, too few to hold any back for a score. The new model is in use."
        outcome = "That is worse, so the model in use stays." if self.is_worse else "The new model is in use."
        return (
            f"{learnt}. F1 on {self.held_back:,} held back: {percent(self.before)} before (starter model), "
            f"{percent(self.after)} after. {outcome}"
        )


def save_model(project: Project, training: Training, body: bytes) -> None:
    report = msgspec.json.encode(training).decode()
    with project.db.transaction():
        row = (training.id, training.layer, training.lang, report, body)
        project.db.query("INSERT INTO models VALUES (?, ?, ?, 0, ?, ?)", *row)
        if not training.is_worse:
            activate(project, training.layer, training.lang, training.id)


def activate(project: Project, layer: str, lang: str, model: str) -> None:
    """Use this model from now on; "" is the starter model."""
    with project.db.transaction():
        project.db.query(
            "UPDATE models SET active = (id = ?) WHERE layer = ? AND lang = ?", model, layer, lang
        )
        project.db.query(
            """UPDATE suggestions SET stamp = '' WHERE layer = ? AND stamp = 'imported' AND document IN
            (SELECT id FROM records WHERE kind = 'document' AND json_extract(body, '$.lang') = ?)""",
            *(layer, lang),
        )


def active_model(project: Project, layer: str, lang: str) -> str:
    return (
        project.db.value("SELECT id FROM models WHERE layer = ? AND lang = ? AND active", layer, lang) or ""
    )


def model_file(project: Project, model: str) -> bytes:
    return bytes(project.db.value("SELECT body FROM models WHERE id = ?", model))


def trainings(project: Project, layer: str) -> list[Training]:
    """Newest first."""
    rows = project.db.query("SELECT report FROM models WHERE layer = ? ORDER BY rowid DESC", layer)
    return [project.decode(report, Training) for (report,) in rows]
