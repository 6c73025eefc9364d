"""Measuring the readability of texts, writing the table of it, and installing word lists."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec.structs import replace

from annotator.analysis.readability.catalogue import FEATURES, FEWEST_WORDS, TOO_SHORT, band
from annotator.analysis.readability.deriving import Deriver
from annotator.analysis.readability.description import describe
from annotator.analysis.readability.features import Profile
from annotator.analysis.readability.formulas import TITLES
from annotator.analysis.readability.frequencies import ListKind, list_file, spelling, user_reference
from annotator.analysis.readability.judgements import consensus, gather
from annotator.analysis.readability.reports import Readability
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import with_status
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, silent
from annotator.core.wording import counted
from annotator.formats import word_lists
from annotator.formats.files import Location, destination, writing
from annotator.formats.spreadsheets import in_columns, write_spreadsheet
from annotator.formats.timbl import side_file
from annotator.jobs.blindness import refuse_if_blind
from annotator.jobs.predicting import analysed
from annotator.jobs.reading import checked
from annotator.jobs.standing import standing_texts
from annotator.store.project import Project

TableFormat = Literal["csv", "timbl"]


def _measured(deriver: Deriver, uid: str, text: Document, explains: bool) -> Readability:
    profile = Profile(text, text.sentences, text.layers)
    found = Readability(uid, text.id, text.name or text.id, text.lang, profile.size)
    if profile.size < FEWEST_WORDS:
        return found
    learner, reference = deriver.learner(text.lang), user_reference(text.lang)
    description, counts = describe(profile)
    (found.score,) = learner.scores([description])
    found.model, found.centre, found.formulas = learner.name, learner.centre, profile.formulas(reference)
    found.features = dict(zip(FEATURES, profile.features(reference), strict=True))
    if explains:
        found.drivers, scores = learner.drivers(description), learner.sentence_scores(counts, found.score)
        found.sentences = [
            (each.span, round(own, 1)) for each, own in zip(profile.sentences, scores, strict=True)
        ]
    return found


def measure_readability(
    documents: Iterable[Document | str], *, project: Project | None = None, progress: Progress = silent
) -> Iterator[Readability]:
    """With `project`'s models, if it has any. A document's own roles and chains are taken as given."""
    deriver, given = Deriver(project), [checked(each, number) for number, each in enumerate(documents, 1)]
    size = sum(len(each.text) for each in given)
    for text, result in analysed(given, deriver.sources, project, progress=progress, size=size):
        own = {
            name: with_status(text.layers[name], "accepted", "suggested")
            for name in deriver.sources
            if text.layers.get(name)
        }
        yield _measured(
            deriver, "", replace(text, sentences=result.sentences, layers=result.suggestions | own), True
        )


def project_readability(
    project: Project,
    uids: Sequence[str] | None = None,
    annotator: str = "",
    explains: bool = False,
    progress: Progress = silent,
) -> list[Readability]:
    """Of these documents or all, with one person's corrections or everyone's."""
    refuse_if_blind(project, annotator)
    wanted, deriver = None if uids is None else set(uids), Deriver(project)
    entries = [entry for entry in project.entries() if wanted is None or entry.uid in wanted]
    texts = standing_texts(project, entries, deriver.sources, annotator, progress)
    return [_measured(deriver, entry.uid, text, explains) for entry, text in texts]


def export_readability(
    project: Project,
    path: Location,
    format: TableFormat = "csv",
    annotator: str = "",
    progress: Progress = silent,
) -> list[str]:
    """A row for each text. Returns what the user should know about the file."""
    if format not in get_args(TableFormat):
        raise AnnotatorError(f"The table has no format {format!r}. Choose csv or timbl.")
    file = destination(path)
    rows, judged = project_readability(project, None, annotator, False, progress), consensus(gather(project))
    if format == "timbl":
        return _write_instances(file, rows, judged)
    formulas = [name for name in TITLES if any(name in row.formulas for row in rows)]
    cells = (
        {"id": row.id, "name": row.name, "lang": row.lang, "words": row.words, "score": row.score}
        | {"judged": judged.get(row.uid), "remark": TOO_SHORT if row.score is None else ""}
        | row.formulas
        | row.features
        for row in rows
    )
    columns = ["id", "name", "lang", "words", "score", "judged", "remark", *formulas, *FEATURES]
    write_spreadsheet(in_columns(columns, cells), file)
    return []


def _write_instances(file: Path, rows: Sequence[Readability], judged: dict[str, float]) -> list[str]:
    """The class is the band of what people judged. Only if they judged nothing is it the model's."""
    scored = {row.uid: row.score for row in rows if row.score is not None}
    classes = {uid: judged[uid] for uid in scored if uid in judged}
    source = "people's judgements" if classes else "the model's score, since no text is judged"
    if not (classes := classes or scored):
        raise AnnotatorError(f"There is no row to write: every text is {TOO_SHORT}. Add longer texts.")
    kept = [row for row in rows if row.uid in classes]
    about = {
        "command": shlex.join(["timbl", "-F", "Tabbed", "-m", "N", "-f", file.name, "-t", "leave_one_out"]),
        "features": list(FEATURES),
        "class": f"The band of {source}.",
        "rows": [
            {"row": at, "document": row.id, "score": classes[row.uid]} for at, row in enumerate(kept, 1)
        ],
    }
    with writing(file) as instances, writing(side_file(file)) as side:
        side.write(msgspec.json.encode(about) + b"\n")
        for row in kept:
            label = band(classes[row.uid]).lower().replace(" ", "-")
            instances.write(
                "\t".join([*(f"{value:.6f}" for value in row.features.values()), f"{label}\n"]).encode()
            )
    left = [f"Left out: {counted(len(rows) - len(kept), 'text')}, not judged or {TOO_SHORT}."]
    return [
        f"The class is the band of {source}. {side_file(file).name} names the features and rows.",
        *left[: len(kept) < len(rows)],
    ]


def install_word_list(path: Location | None, lang: str, kind: ListKind = "frequencies") -> str:
    """Use a list for the formulas and features, in every project. None goes back to the built-in one."""
    if lang not in LANGUAGES or kind not in get_args(ListKind):
        raise AnnotatorError("A word list is of 'frequencies' or of 'easy' words, for 'en' or 'nl'.")
    target, name = (
        list_file(lang, kind),
        f"{LANGUAGES[lang]} {'easy words' if kind == 'easy' else 'word frequencies'}",
    )
    if path is None:
        target.unlink(missing_ok=True)
        return f"The built-in {name} are in use."
    listed = (
        dict.fromkeys(word_lists.read_words(Path(path)), 1.0)
        if kind == "easy"
        else word_lists.read_frequencies(Path(path))
    )
    shares, total = defaultdict[str, float](float), sum(listed.values())
    for word, count in listed.items():
        shares[spelling(word)] += count / total
    if not shares:
        raise AnnotatorError(f"{path} has no word with a count above 0. Give another list.")
    with writing(target) as stream:
        stream.write(msgspec.json.encode(shares))
    return f"Installed {len(shares):,} {name}. The formulas and features use them; the score does not."


def install_list(
    project: Project, path: str | None, lang: str, kind: ListKind, progress: Progress = silent
) -> str:
    """As a job of the window."""
    return install_word_list(path, lang, kind)
