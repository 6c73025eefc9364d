"""The `annotator` command."""

import sys
import warnings
from pathlib import Path

import click

from annotator.core.errors import AnnotatorError
from annotator.core.version import VERSION


class _Front(click.Group):
    """Opens the window unless a command is named, and turns failures into one line."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        first = arguments[0] if arguments else ""
        # The commands load only when they may be needed, to keep the window's start short.
        if first.startswith("-") or (first and not Path(first).suffix):
            from annotator.cli.commands import commands

            self.commands.update(commands.commands)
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
    subcommand_metavar="[PROJECT | FILE... | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="annotator")
def front() -> None:
    """A workbench for annotating English and Dutch. Without a command it opens the window."""


@front.command("open", hidden=True)
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
def open_window(paths: tuple[Path, ...]) -> None:
    for path in paths:
        if not path.exists():
            raise AnnotatorError(f"There is no file or command named {path}. See `annotator --help`.")
    from annotator.gui.application import run

    sys.exit(run(paths))


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    front(prog_name="annotator")
