"""The commands: each reads its arguments, calls the API once and prints the outcome."""

import gc
import json
from contextlib import nullcontext
from pathlib import Path

import click

import annotator as api
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.schema import get_layer
from annotator.core.wording import coefficient, counted, percent
from annotator.formats import export_formats, get_format

gc.set_threshold(50_000)  # Tokens and features come by the million, and form no cycles.

commands = click.Group()
# Not checked by click: our own messages also name the cure.
_PATH = click.Path(path_type=Path, readable=False)
_inputs = click.argument("inputs", nargs=-1, required=True, type=_PATH)
_project = click.argument("project", type=_PATH)
_output = click.option("-o", "--output", required=True, type=_PATH, help="Where to write.")
_lang = click.option(
    "--lang", type=click.Choice(list(LANGUAGES), False), help="Instead of the stated or guessed language."
)
_format = click.option(
    "--format", required=True, help=f"One of: {', '.join(entry.name for entry in export_formats())}."
)
_layer = click.option("--layer", required=True, help="One of: signs, roles, coreference.")
_one_layer = click.option("--layer", help="Only this layer.")
_models = click.option("--project", type=_PATH, help="Use this project's retrained models.")
_jobs = click.option("--jobs", type=click.IntRange(1, 256), default=1, help="The number of processes.")
_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def _read(inputs: tuple[Path, ...], lang: str | None, output: Path | None = None) -> list["api.Document"]:
    if output and output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise AnnotatorError(f"{output} is also an input, which would be overwritten. Choose another name.")
    with progress_bar() as progress:
        return api.read(*inputs, lang=lang, progress=progress)


def _report(output: Path, notes: list[str]) -> None:
    for line in (f"Wrote {output}.", *notes):
        click.echo(line, err=True)


@commands.command()
@click.option(
    "--from", "source", type=_PATH, help="A folder that holds the pipelines, for a machine without a network."
)
@click.option("--frames", is_flag=True, help="Also download the PropBank frame files.")
@click.option(
    "--frames-from", type=_PATH, help="Also install the PropBank frame files, from this archive or folder."
)
def setup(source: Path | None, frames: bool, frames_from: Path | None) -> None:
    """Install the language pipelines ahead of first use."""
    with progress_bar(delay=0) as progress:
        installed = [LANGUAGES[lang] for lang in api.setup(source, progress)]
    click.echo(
        f"Installed the pipelines for {' and '.join(installed)}."
        if installed
        else "The pipelines are installed."
    )
    if frames or frames_from:
        with progress_bar() as progress:
            count = api.install_frames(frames_from, progress)
        click.echo(f"Installed {counted(count, 'roleset')}.")


@commands.command()
@_inputs
@_output
@_lang
@click.option("--layers", help="Separated by commas; by default all.")
@_models
@_jobs
def predict(
    inputs: tuple[Path, ...],
    output: Path,
    lang: str | None,
    layers: str | None,
    project: Path | None,
    jobs: int,
) -> None:
    """Write the texts with suggestions, as JSON Lines."""
    names = [get_layer(name.strip()).name for name in (layers or "").split(",") if name.strip()]
    if other := next((each for each in export_formats()[1:] if output.suffix.lower() in each.suffixes), None):
        raise AnnotatorError(
            f"predict writes JSON Lines. For {other.title}, use `annotator convert --suggestions`."
        )
    documents = _read(inputs, lang, output)
    with api.Project(project) if project else nullcontext() as opened, progress_bar() as progress:
        predicted = api.predict(documents, names, project=opened, jobs=jobs, progress=progress)
        notes = api.write(predicted, output)
    _report(output, notes)


@commands.command()
@_inputs
@_format
@_output
@_lang
@_one_layer
@click.option(
    "--suggestions",
    is_flag=True,
    default=None,
    help="Predict missing layers; give TiMBL unreviewed rows too.",
)
def convert(
    inputs: tuple[Path, ...],
    format: str,
    output: Path,
    lang: str | None,
    layer: str | None,
    suggestions: bool | None,
) -> None:
    """Write files in another format."""
    get_format(format)
    documents = _read(inputs, lang, output)
    if layer and not any(layer.lower() in document.layers for document in documents):
        get_layer(layer)
    with progress_bar() as progress:
        notes = api.write(
            documents, output, format, layer=layer, suggestions=suggestions or None, progress=progress
        )
    _report(output, notes)


@commands.command("import")
@_project
@_inputs
@click.option(
    "--annotator", help="Whose work the annotations become; by default, whom the file names, or you."
)
@_lang
def import_(project: Path, inputs: tuple[Path, ...], annotator: str | None, lang: str | None) -> None:
    """Add files to a project, creating it if need be."""
    documents = _read(inputs, lang)
    with api.Project(project, create=True) as opened, progress_bar() as progress:
        report = api.import_documents(opened, documents, annotator, progress)
    click.echo(report.summary())


@commands.command()
@_project
@_format
@_output
@_one_layer
@click.option("--annotator", help="Only this person's work.")
@click.option("--suggestions", is_flag=True, help="Predict whatever is unreviewed, and write that too.")
def export(
    project: Path, format: str, output: Path, layer: str | None, annotator: str | None, suggestions: bool
) -> None:
    """Write a project's documents and annotations."""
    with api.Project(project) as opened, progress_bar() as progress:
        notes = api.export(
            opened,
            output,
            format,
            layer=layer,
            annotator=annotator,
            suggestions=suggestions,
            progress=progress,
        )
    _report(output, notes)


@commands.command()
@_project
@_layer
@click.option("--lang", type=click.Choice(list(LANGUAGES), False), help="Only this language's model.")
def train(project: Path, layer: str, lang: str | None) -> None:
    """Retrain a layer's models from the reviewed sentences."""
    with api.Project(project) as opened, progress_bar() as progress:
        trainings = api.train(opened, layer, lang, progress)
    for training in trainings:
        click.echo(training.summary())


@commands.command()
@_project
@_layer
@click.option("--annotator", "people", multiple=True, help="Give it twice to choose two of several people.")
@_json
def agreement(project: Path, layer: str, people: tuple[str, ...], as_json: bool) -> None:
    """Measure how far two people agree on what both reviewed."""
    with api.Project(project) as opened, progress_bar() as progress:
        report = api.measure_agreement(opened, layer, people, progress)
    if as_json:
        click.echo(json.dumps(report.as_json()))
        return
    if report.cases:
        click.echo(
            f"{' and '.join(report.annotators)} on {report.layer}, in {counted(report.documents, 'document')}"
        )
        print_table(
            [
                ("Cohen's kappa", coefficient(report.cohen_kappa)),
                ("  where both marked something", coefficient(report.label_kappa)),
                ("F1", coefficient(report.f1)),
                ("Raw agreement", percent(report.observed)),
                ("Same label", f"{report.agreed:,}"),
                ("Different labels", f"{report.labelled_differently:,}"),
                ("Marked by one only", f"{report.marked_by_one:,}"),
            ]
        )
        disputes = [
            (labels, count) for labels, count in report.confusion.most_common() if labels[0] != labels[1]
        ]
        if disputes:
            click.echo("Top disputes: " + ", ".join(f"{a} / {b} ({count})" for (a, b), count in disputes[:5]))
    click.echo(report.verdict())


@commands.command()
@_inputs
@_layer
@_lang
@_models
@_jobs
@click.option("--singletons", is_flag=True, help="Also count chains of one mention.")
@_json
def evaluate(
    inputs: tuple[Path, ...],
    layer: str,
    lang: str | None,
    project: Path | None,
    jobs: int,
    singletons: bool,
    as_json: bool,
) -> None:
    """Score a model against the annotations in files."""
    gold = _read(inputs, lang)
    with api.Project(project) if project else nullcontext() as opened, progress_bar() as progress:
        scores = api.evaluate(
            gold, layer, project=opened, singletons=singletons, jobs=jobs, progress=progress
        )
    if as_json:
        click.echo(json.dumps(scores.as_json()))
        return
    if isinstance(scores, api.ChainScores):
        rows = [
            (name, *_shares(each.precision, each.recall, each.f1)) for name, each in scores.by_metric.items()
        ]
        print_table(
            [("metric", "precision", "recall", "F1"), *rows, ("conll", "", "", *_shares(scores.conll))]
        )
        return
    counts = [("all", scores.total), *scores.by_label.items()]
    rows = [
        (label, f"{each.gold:,}", *_shares(each.precision, each.recall, each.f1)) for label, each in counts
    ]
    print_table([("label", "gold", "precision", "recall", "F1"), *rows])


def _shares(*shares: float | None) -> list[str]:
    return ["-" if share is None else percent(share) for share in shares]
