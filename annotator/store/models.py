"""The project's retrained models, as opaque files with their reports."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from annotator.core.errors import AnnotatorError
from annotator.core.items import Place
from annotator.core.languages import LANGUAGES
from annotator.core.schema import Layer, builtin_layers
from annotator.core.wording import coefficient, counted, percent
from annotator.store import cache
from annotator.store.project import Project
from annotator.store.revisions import ORIGINAL, as_json
from annotator.store.verdicts import judged_layers

MODEL_SUFFIX = ".model"
KEPT_FROM_THE_BACKGROUND = 12
"""For a layer and language. Older ones go, unless in use; what people asked for always stays."""


class Yardstick(NamedTuple):
    """How a layer's models are scored, and what they learn from."""

    measure: str = "F1"
    unit: str = "sentence"
    is_share: bool = True

    def shown(self, score: float | None) -> str:
        return (percent if self.is_share else coefficient)(score)


def yardstick(layer: str) -> Yardstick:
    if not (judged := judged_layers().get(layer)):
        return Yardstick()
    return Yardstick("Accuracy", "text") if judged.labels else Yardstick("Pearson's r", "text", False)


def has_starter(layer: str) -> bool:
    """A layer of a project's own has none."""
    return layer in builtin_layers() or layer in judged_layers()


def trainable(project: Project, name: str) -> Layer:
    return judged_layers().get(name.lower()) or project.layer(name)


class Training(Struct, frozen=True):
    """The report of one retraining. Scores are on held-back work that none of the three has learnt."""

    id: str
    layer: str
    lang: str
    time: str
    sentences: int
    """Or texts, like `held_back`, if that is the unit of its `yardstick`."""
    held_back: int = 0
    starter: float | None = None
    """None, like the other scores, if there were too few sentences to hold any back."""
    before: float | None = None
    """Of the model that was in use."""
    after: float | None = None
    rival: str = ""
    """The id of the model that was in use; "" is the starter model."""
    origin: Literal["asked", "background", "imported"] = "asked"
    adopted: bool = False
    """Whether it was put to use at the time."""

    @property
    def is_worse(self) -> bool:
        return self.before is not None and self.after is not None and self.after < self.before

    def summary(self) -> str:
        by, verb = yardstick(self.layer), "Retrained" if has_starter(self.layer) or self.rival else "Trained"
        name, size = f"{LANGUAGES[self.lang]} {self.layer}", counted(self.sentences, by.unit)
        if self.origin == "imported":
            return f"Imported a model of {name}, retrained on {size}. It is in use."
        outcome = (
            "The new model is in use."
            if self.adopted
            else "That is worse, so the model in use stays."
            if self.is_worse
            else "Another model was chosen meanwhile, and stays in use."
        )
        if not self.held_back:
            return f"{verb} {name} on {size}, too few to hold any back for a score. {outcome}"
        scores = by.shown(self.after)
        if verb == "Retrained":
            rival = "earlier" if self.rival else "starter"
            scores = f"{by.shown(self.before)} before ({rival} model), {scores} after"
        return f"{verb} {name} on {size}. {by.measure} on {self.held_back:,} held back: {scores}. {outcome}"


class LabelScore(Struct, frozen=True, array_like=True):
    label: str
    gold: int
    precision: float | None
    recall: float | None
    f1: float | None
    starter: float | None
    """The starter model's F1."""


class Case(Struct, frozen=True, array_like=True):
    document: str
    place: Place
    wanted: str
    offered: str
    revision: int = ORIGINAL


class Confusion(Struct, frozen=True, array_like=True):
    wanted: str
    offered: str
    count: int
    cases: list[Case]
    """The first of them."""


class Question(Struct, frozen=True):
    """One thing that a model decides, such as the roles of arguments."""

    title: str
    labels: list[LabelScore]
    confusions: list[Confusion]


class Band(Struct, frozen=True, array_like=True):
    """The suggestions with one confidence."""

    percent: int
    """Rounded up."""
    count: int
    wrong: int


class Details(Struct, frozen=True):
    """How a retrained model did on the held-back work."""

    questions: list[Question] = []
    outcomes: list[Band] = []
    starter_outcomes: list[Band] = []
    curve: list[tuple[int, float]] = []
    """F1 by the number of sentences learnt. It is measured when first wanted."""
    curve_held_back: int = 0


def _with_cases(details: Details, move: Callable[[Case], Case]) -> Details:
    def moved(question: Question) -> Question:
        confusions = [replace(each, cases=list(map(move, each.cases))) for each in question.confusions]
        return replace(question, confusions=confusions)

    return replace(details, questions=list(map(moved, details.questions)))


def save_model(project: Project, training: Training, details: Details, body: bytes) -> Training:
    """It is put to use unless it is worse, or someone has chosen another model since it was compared."""
    layer, lang = training.layer, training.lang
    with project.db.transaction():
        is_current = training.origin == "imported" or active_model(project, layer, lang) == training.rival
        training = replace(training, adopted=is_current and not training.is_worse)
        report = as_json(asdict(training) | {"details": _with_cases(details, project.editions.anchored)})
        project.db.query(
            "INSERT INTO models VALUES (?, ?, ?, 0, ?, ?)", training.id, layer, lang, report, body
        )
        if training.adopted:
            activate(project, layer, lang, training.id, keeps_imported=training.origin == "background")
        project.db.query(
            """DELETE FROM models WHERE NOT active AND id IN (SELECT id FROM models WHERE layer = ?
            AND lang = ? AND json_extract(report, '$.origin') = 'background'
            ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
            *(layer, lang, KEPT_FROM_THE_BACKGROUND),
        )
    return training


def activate(project: Project, layer: str, lang: str, model: str, *, keeps_imported: bool = False) -> None:
    """Use this model from now on; "" is the starter model. Imported suggestions give way to it."""
    with project.db.transaction():
        if model:
            _stored(project, "1", model)
        project.db.query(
            "UPDATE models SET active = (id = ?1) WHERE layer = ?2 AND lang = ?3 AND active != (id = ?1)",
            *(model, layer, lang),
        )
        if not keeps_imported:
            project.db.query(
                """UPDATE suggestions SET stamp = ? WHERE layer = ? AND stamp = ? AND document IN
                (SELECT id FROM records WHERE kind = 'document' AND json_extract(body, '$.lang') = ?)""",
                *(cache.stamp(lang, cache.IMPORTED), layer, cache.IMPORTED, lang),
            )


def active_model(project: Project, layer: str, lang: str) -> str:
    return (
        project.db.value("SELECT id FROM models WHERE layer = ? AND lang = ? AND active", layer, lang) or ""
    )


def _stored(project: Project, column: str, model: str) -> str | bytes:
    found: str | bytes | None = project.db.value(f"SELECT {column} FROM models WHERE id = ?", model)
    if found is None:
        raise AnnotatorError(f"{project.path} no longer holds the model {model[:6]}. Choose another.")
    return found


def model_file(project: Project, model: str) -> bytes:
    body = _stored(project, "body", model)
    if not isinstance(body, bytes):
        raise project.db.damaged()
    return body


def trainings(
    project: Project, layer: str | None = None, lang: str | None = None, most: int = -1
) -> list[Training]:
    """Newest first."""
    rows = project.db.query(
        """SELECT report FROM models WHERE layer = coalesce(?, layer) AND lang = coalesce(?, lang)
        ORDER BY rowid DESC LIMIT ?""",
        *(layer, lang, most),
    )
    return [project.decode(report, Training) for (report,) in rows]


def details_of(project: Project, model: str) -> Details:
    """Its cases lie in the texts as they now read."""
    stored = project.decode(_stored(project, "json_extract(report, '$.details')", model), Details)
    return _with_cases(stored, project.editions.followed) if project.editions.revisions() else stored


def outcomes_in_use(project: Project, layer: str, lang: str) -> list[Band]:
    """How the model in use did when it was last tried on this project's held-back work, if it ever was."""
    active = active_model(project, layer, lang)
    for training in trainings(project, layer, lang):
        if training.held_back and training.origin != "imported" and active in ("", training.id):
            details = details_of(project, training.id)
            return details.outcomes if active else details.starter_outcomes
    return []


def save_details(project: Project, model: str, details: Details) -> None:
    project.db.query(
        "UPDATE models SET report = json_set(report, '$.details', json(?)) WHERE id = ?",
        as_json(_with_cases(details, project.editions.anchored)),
        model,
    )


def decisions_since(project: Project, layer: str, lang: str, time: str, about: int) -> int:
    """Everyone's. Only the latest commands are read: enough to find `about` that many among other work."""
    query = """SELECT count(*) FROM commands JOIN records ON records.id = json_extract(command, '$.document')
    WHERE commands.id > (SELECT max(id) FROM commands) - ? AND time > ? AND NOT undone
    AND json_extract(command, '$.layer') = ? AND json_extract(body, '$.lang') = ?"""
    return int(project.db.value(query, 3 * about, time, layer, lang))
