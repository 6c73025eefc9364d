"""Measuring agreement in a project, and writing the report."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import isfinite

from annotator.analysis.agreement.report import Agreement
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.people import GOLD, MODELS, PROJECT_MODEL
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer, builtin_layers, derived_layers
from annotator.formats.files import Location, destination, writing
from annotator.formats.spreadsheets import in_columns, write_spreadsheet
from annotator.jobs.garbage import collecting_seldom
from annotator.store.assessments import PAIRS
from annotator.store.models import active_model
from annotator.store.project import Project
from annotator.store.sheet import Sheet
from annotator.store.versions import Parallel, Version, read_parallels, reviewers_by_layer

REPORT_SUFFIXES = (".html", ".htm", ".csv")


@collecting_seldom()  # Looking for cycles among the cases took a fifth of the time.
def measure_agreement(
    project: Project,
    layer: str,
    annotators: Sequence[str] = (),
    progress: Progress = silent,
    *,
    distances: Mapping[tuple[str, str], float] | None = None,
) -> Agreement:
    """Compare those named, or everyone who reviewed the layer if no person is named.

    "(gold)", "(starter model)" and "(project model)" take part only by name. `distances` says how far
    apart two labels are, where that is not 1.
    """
    from annotator.analysis.agreement.measuring import measure

    reviewers = reviewers_by_layer(project)
    schema = _layer(project, layer, list(reviewers))
    people = _people(project, schema.name, annotators, reviewers.get(schema.name, []))
    for (one, other), distance in (distances or {}).items():
        if one == other or distance < 0 or not isfinite(distance):
            raise AnnotatorError(
                f"{one} and {other} cannot be {distance} apart. Give two labels and 0 or more."
            )
    models = [name for name in people if name in MODELS]
    read = 0.05 if models else 0.3
    parallels = list(
        read_parallels(project, schema.name, people, 1 if models else 2, stage(progress, 0, read))
    )
    for step, model in enumerate(models):
        part = stage(stage(progress, read, 0.9), step / len(models), (step + 1) / len(models))
        _stand_in(project, schema, model, people.index(model), parallels, part)
    return measure(schema, people, parallels, distances, stage(progress, 0.9 if models else read, 1))


def _layer(project: Project, name: str, held: list[str]) -> Layer:
    if name.lower() in project.layers():
        return project.layer(name)
    if known := next((each for each in [name, *held] if each in held and each.lower() == name.lower()), None):
        noun = "pair" if known == PAIRS else "span"
        return derived_layers().get(known) or Layer(known, known.capitalize(), "span", noun)
    choices = ", ".join(dict.fromkeys([*project.layers(), *held]))
    raise AnnotatorError(f"{project.path} has no layer named {name!r}. Choose from: {choices}.")


def _people(project: Project, layer: str, named: Sequence[str], reviewers: list[str]) -> list[str]:
    spellings = {name.casefold(): name for name in (*reviewers, *MODELS)}
    if GOLD in reviewers:
        spellings.setdefault(GOLD.strip("()"), GOLD)
    people = list(dict.fromkeys(spellings.get(name.casefold(), name) for name in named))
    for name in people:
        if name not in spellings.values():
            project.require_annotator(name)
    everyone = [name for name in reviewers if name != GOLD]
    if len(people) < 2 and set(people) <= {GOLD, *MODELS}:
        people = everyone + people
    if len(people) > 1:
        return people
    if len(everyone) > 1:
        raise AnnotatorError(f"Name at least two different people to compare, from: {', '.join(reviewers)}.")
    who = f"only {everyone[0]} has" if everyone else "nobody has"
    raise AnnotatorError(
        f"Agreement takes two people, but in {project.path} {who} reviewed {layer}. Have a second person "
        "review the same text, import their work under their name, or let a model stand in."
    )


def _stand_in(
    project: Project, layer: Layer, model: str, seat: int, parallels: list[Parallel], progress: Progress
) -> None:
    """Predicted afresh: the stored suggestions may be imported, or follow what people marked."""
    from annotator.jobs.predicting import predict

    if layer.name not in (project.layers() if model == PROJECT_MODEL else builtin_layers()):
        raise AnnotatorError(f"There is no model for {layer.name}. Compare people only.")
    languages = {each.entry.lang for each in parallels}
    if model == PROJECT_MODEL and not any(active_model(project, layer.name, lang) for lang in languages):
        raise AnnotatorError(
            f"{project.path} uses no retrained model for {layer.name}. Retrain, or compare the starter model."
        )
    documents = [
        Document(
            id=entry.id, text=text, lang=entry.lang, sentences=Sheet(project, entry, "").known_sentences()
        )
        for entry, text, *_ in parallels
    ]
    source = project if model == PROJECT_MODEL else None
    predicted = predict(documents, [layer.name], project=source, progress=progress)
    for document, parallel in zip(predicted, parallels, strict=True):
        parallel.versions[seat] = Version(document.layers[layer.name], [(0, len(document.text))])


def write_agreement(project: Project, report: Agreement, path: Location) -> None:
    """As one self-contained page or as CSV, by the end of the name."""
    from annotator.analysis.agreement.page import as_html
    from annotator.analysis.agreement.spreadsheet import COLUMNS, as_rows

    @lru_cache(maxsize=1)
    def texts(uid: str) -> tuple[str, str]:
        entry = project.entry(uid)
        return (entry.name, project.text(entry)[0]) if entry else ("(removed)", "")

    if (path := destination(path, *REPORT_SUFFIXES)).suffix.lower() == ".csv":
        write_spreadsheet(in_columns(COLUMNS, as_rows(report)), path)
        return
    with writing(path) as stream:
        stream.write(as_html(report, project.path.stem, texts))


def save_agreement(
    project: Project, layer: str, annotators: list[str], path: Location, progress: Progress
) -> None:
    """Measure and write, as a job of the window."""
    destination(path, *REPORT_SUFFIXES)
    write_agreement(project, measure_agreement(project, layer, annotators, progress), path)
