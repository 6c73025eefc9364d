"""All commands. Each reads its arguments, calls the API once and prints the outcome."""

import sys
from pathlib import Path

import click

from annotator.cli import (
    agreement,
    experiment,
    files,
    installing,
    layers,
    learning,
    open_window,
    readability,
    search,
    sentiment,
    simplification,
    teams,
)
from annotator.core.errors import AnnotatorError
from annotator.core.version import VERSION
from annotator.jobs.garbage import collect_seldom

collect_seldom()

COMMANDS = [
    command
    for module in (
        agreement,
        experiment,
        files,
        installing,
        layers,
        learning,
        readability,
        search,
        sentiment,
        simplification,
        teams,
    )
    for command in module.COMMANDS
]


class _Front(click.Group):
    """Opens the window unless a command is named, and turns failures into one line."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        first = arguments[0] if arguments else ""
        if first not in self.commands and not first.startswith("-"):
            arguments = ["open", *arguments]
        return super().parse_args(context, arguments)

    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except AnnotatorError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Front,
    commands=COMMANDS,
    subcommand_metavar="[PROJECT | FILE... | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="annotator")
def front() -> None:
    """A workbench for annotating English and Dutch. Without a command it opens the window."""


@front.command("open", hidden=True)
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
def open_paths(paths: tuple[Path, ...]) -> None:
    for path in paths:
        if not path.exists():
            raise AnnotatorError(f"There is no file or command named {path}. See `annotator --help`.")
    sys.exit(open_window(list(paths)))
