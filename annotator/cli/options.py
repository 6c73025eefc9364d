"""What the commands share: their options, reading inputs and reporting on outputs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import click

import annotator as api
from annotator.cli.terminal import progress_bar
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.schema import builtin_layers
from annotator.core.wording import counted
from annotator.formats import export_formats

# Not checked by click: our own messages also name the cure.
PATH = click.Path(path_type=Path, readable=False)
LANGUAGE = click.Choice(list(LANGUAGES), case_sensitive=False)
inputs_argument = click.argument("inputs", nargs=-1, required=True, type=PATH)
project_argument = click.argument("project", type=PATH)
output_option = click.option("-o", "--output", required=True, type=PATH, help="Where to write.")
lang_option = click.option("--lang", type=LANGUAGE, help="Instead of the stated or guessed language.")
column_option = click.option(
    "--column", help="The column of a table that holds the texts: its name or number."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Only list what the format cannot hold.")
format_option = click.option(
    "--format", required=True, help=f"One of: {', '.join(entry.name for entry in export_formats())}."
)
layer_option = click.option(
    "--layer",
    required=True,
    help=f"One of: {', '.join(builtin_layers())}, or a project's own; "
    "readability and sentiment too, where they apply.",
)
one_layer_option = click.option("--layer", help="Only this layer.")
models_option = click.option("--project", type=PATH, help="Use this project's retrained models.")
jobs_option = click.option("--jobs", type=click.IntRange(1, 256), default=1, help="The number of processes.")
undo_option = click.option(
    "--annotator", default="", help="Who can undo this in the window; by default, you."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def listed_names(given: str) -> list[str]:
    return [name.strip() for name in given.split(",") if name.strip()]


def models_of(project: Path | None) -> "AbstractContextManager[api.Project | None]":
    """What `models_option` names, opened."""
    return api.Project(project) if project else nullcontext()


def read_inputs(inputs: tuple[Path, ...], lang: str | None) -> list["api.Document"]:
    """For measuring, where a file left out would change the result."""
    with progress_bar() as progress:
        return api.read(*inputs, lang=lang, progress=progress)


@contextmanager
def readable_inputs(
    inputs: tuple[Path, ...], lang: str | None, output: Path | None, column: str | None
) -> Iterator[Iterator["api.Document"]]:
    """Bad files are named and left out. The command does the rest, if there is any, and then fails."""
    from annotator.jobs.reading import stream

    if output and output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise AnnotatorError(f"{output} is also an input, which would be overwritten. Choose another name.")
    errors: list[AnnotatorError] = []

    def failure(outcome: str) -> AnnotatorError:
        return AnnotatorError(f"{counted(len(errors), 'file')} could not be read, as listed above. {outcome}")

    def documents() -> Iterator["api.Document"]:
        count = 0
        with progress_bar() as progress:
            for document in stream(
                *inputs, lang=lang, column=column, on_error=errors.append, progress=progress
            ):
                count += 1
                yield document
        if len(errors) == 1 and not count:
            raise errors[0]
        for error in errors:
            click.echo(f"Left out: {error}", err=True)
        if errors and not count:
            raise failure("Nothing was done.")

    yield documents()
    if errors:
        raise failure("The rest came through.")


def report_written(output: Path, notes: Sequence[str] = ()) -> None:
    for line in (f"Wrote {output}.", *notes):
        click.echo(line, err=True)


@contextmanager
def notes_first(output: Path, dry_run: bool) -> Iterator[Callable[[list[str]], bool]]:
    """Gives a `confirm` that prints what the format cannot hold, before the output is touched."""

    def confirm(notes: list[str]) -> bool:
        for note in notes or ["Nothing would be left out."] * dry_run:
            click.echo(note, err=True)
        return not dry_run

    yield confirm
    click.echo(f"{output} was not written." if dry_run else f"Wrote {output}.", err=True)
