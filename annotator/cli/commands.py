"""All commands. Each reads its arguments, calls the API once and prints the outcome."""

import gc

import click

from annotator.cli import agreement, experiment, files, installing, learning, teams

gc.set_threshold(50_000)  # Tokens and features come by the million, and form no cycles.

commands = click.Group(
    commands=[
        command
        for module in (agreement, experiment, files, installing, learning, teams)
        for command in module.COMMANDS
    ]
)
