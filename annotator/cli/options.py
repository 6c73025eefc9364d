"""What the commands share: their options, reading inputs and reporting on outputs."""

from pathlib import Path

import click

import annotator as api
from annotator.cli.terminal import progress_bar
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.schema import builtin_layers
from annotator.formats import export_formats

# Not checked by click: our own messages also name the cure.
PATH = click.Path(path_type=Path, readable=False)
inputs_argument = click.argument("inputs", nargs=-1, required=True, type=PATH)
project_argument = click.argument("project", type=PATH)
output_option = click.option("-o", "--output", required=True, type=PATH, help="Where to write.")
lang_option = click.option(
    "--lang", type=click.Choice(list(LANGUAGES), False), help="Instead of the stated or guessed language."
)
format_option = click.option(
    "--format", required=True, help=f"One of: {', '.join(entry.name for entry in export_formats())}."
)
layer_option = click.option("--layer", required=True, help=f"One of: {', '.join(builtin_layers())}.")
one_layer_option = click.option("--layer", help="Only this layer.")
models_option = click.option("--project", type=PATH, help="Use this project's retrained models.")
jobs_option = click.option("--jobs", type=click.IntRange(1, 256), default=1, help="The number of processes.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def read_inputs(
    inputs: tuple[Path, ...], lang: str | None, output: Path | None = None
) -> list["api.Document"]:
    if output and output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise AnnotatorError(f"{output} is also an input, which would be overwritten. Choose another name.")
    with progress_bar() as progress:
        return api.read(*inputs, lang=lang, progress=progress)


def report_written(output: Path, notes: list[str]) -> None:
    for line in (f"Wrote {output}.", *notes):
        click.echo(line, err=True)
