"""The commands of layers."""

import click

COMMANDS: tuple[click.Command, ...] = ()
