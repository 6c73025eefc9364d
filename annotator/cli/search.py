"""The commands of search."""

import click

COMMANDS: tuple[click.Command, ...] = ()
