"""The commands that read and write files."""

from pathlib import Path

import click

import annotator as api
from annotator.cli.options import (
    column_option,
    dry_run_option,
    format_option,
    inputs_argument,
    jobs_option,
    lang_option,
    listed_names,
    models_of,
    models_option,
    notes_first,
    one_layer_option,
    output_option,
    project_argument,
    readable_inputs,
    report_written,
)
from annotator.cli.terminal import progress_bar
from annotator.core.errors import AnnotatorError
from annotator.core.schema import get_layer
from annotator.formats import export_formats, get_format


@click.command()
@inputs_argument
@output_option
@lang_option
@column_option
@click.option("--layers", help="Separated by commas; by default all.")
@models_option
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler, such as tcp://HOST:8786.")
def predict(
    inputs: tuple[Path, ...],
    output: Path,
    lang: str | None,
    column: str | None,
    layers: str | None,
    project: Path | None,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Write the texts with suggestions, as JSON Lines."""
    names = listed_names(layers or "")
    if not project:
        names = [get_layer(name, or_derived=True).name for name in names]
    if other := next((each for each in export_formats()[1:] if output.suffix.lower() in each.suffixes), None):
        raise AnnotatorError(
            f"predict writes JSON Lines. For {other.title}, use `annotator convert --suggestions`."
        )
    with readable_inputs(inputs, lang, output, column) as documents:
        with models_of(project) as opened, progress_bar() as progress:
            resumed = api.predict_to_file(
                documents, output, names, project=opened, jobs=jobs, scheduler=scheduler, progress=progress
            )
        report_written(output, [f"An interrupted run had done {resumed:.0%} of it."] if resumed else [])


@click.command()
@inputs_argument
@format_option
@output_option
@lang_option
@column_option
@one_layer_option
@dry_run_option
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
    column: str | None,
    layer: str | None,
    dry_run: bool,
    suggestions: bool | None,
) -> None:
    """Write files in another format."""
    get_format(format)
    with readable_inputs(inputs, lang, output, column) as found:
        documents = list(found)
        if layer and not any(layer.lower() in document.layers for document in documents):
            get_layer(layer, or_derived=True)
        with notes_first(output, dry_run) as confirm, progress_bar() as progress:
            api.write(
                documents,
                output,
                format,
                layer=layer,
                suggestions=suggestions or None,
                confirm=confirm,
                progress=progress,
            )


@click.command("import")
@project_argument
@inputs_argument
@click.option(
    "--annotator", help="Whose work the annotations become; by default, whom the file names, or you."
)
@lang_option
@column_option
def import_(
    project: Path, inputs: tuple[Path, ...], annotator: str | None, lang: str | None, column: str | None
) -> None:
    """Add files to a project, creating it if need be."""
    with readable_inputs(inputs, lang, None, column) as found:
        documents = list(found)
        with api.Project(project, create=True) as opened, progress_bar() as progress:
            report = api.import_documents(opened, documents, annotator, progress)
        click.echo(report.summary())


@click.command()
@project_argument
@format_option
@output_option
@one_layer_option
@dry_run_option
@click.option("--annotator", help="Only this person's work.")
@click.option("--suggestions", is_flag=True, help="Predict whatever is unreviewed, and write that too.")
def export(
    project: Path,
    format: str,
    output: Path,
    layer: str | None,
    dry_run: bool,
    annotator: str | None,
    suggestions: bool,
) -> None:
    """Write a project's documents and annotations."""
    with api.Project(project) as opened, notes_first(output, dry_run) as confirm, progress_bar() as progress:
        api.export(
            opened,
            output,
            format,
            layer=layer,
            annotator=annotator,
            suggestions=suggestions,
            confirm=confirm,
            progress=progress,
        )


COMMANDS = (predict, convert, import_, export)
