"""The commands of readability."""

import click

COMMANDS: tuple[click.Command, ...] = ()
