"""The commands of sentiment."""

import click

COMMANDS: tuple[click.Command, ...] = ()
