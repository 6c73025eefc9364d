"""The command that installs pipelines and other resources."""

from pathlib import Path

import click

import annotator as api
from annotator.cli.options import PATH
from annotator.cli.terminal import progress_bar
from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted


@click.command()
@click.option(
    "--from", "source", type=PATH, help="A folder that holds the pipelines, for a machine without a network."
)
@click.option("--frames", is_flag=True, help="Also download the PropBank frame files.")
@click.option(
    "--frames-from", type=PATH, help="Also install the PropBank frame files, from this archive or folder."
)
def setup(source: Path | None, frames: bool, frames_from: Path | None) -> None:
    """Install the language pipelines ahead of first use."""
    with progress_bar(delay=0) as progress:
        installed = [LANGUAGES[lang] for lang in api.setup(source, progress)]
    click.echo(
        f"Installed the pipelines for {' and '.join(installed)}."
        if installed
        else "The pipelines are installed."
    )
    if frames or frames_from:
        with progress_bar() as progress:
            count = api.install_frames(frames_from, progress)
        click.echo(f"Installed {counted(count, 'roleset')}.")


COMMANDS = (setup,)
