"""The command that installs pipelines and other resources."""

from pathlib import Path

import click

import annotator as api
from annotator.cli.options import LANGUAGE, PATH
from annotator.cli.terminal import progress_bar
from annotator.core.languages import LANGUAGES
from annotator.core.lexicons import lexicons_folder
from annotator.core.wording import counted
from annotator.formats.lexicons import install_lexicon


@click.command()
@click.option(
    "--from", "source", type=PATH, help="A folder that holds the pipelines, for a machine without a network."
)
@click.option("--frames", is_flag=True, help="Also download the PropBank frame files.")
@click.option(
    "--frames-from", type=PATH, help="Also install the PropBank frame files, from this archive or folder."
)
@click.option(
    "--lexicon",
    "lexicons",
    type=PATH,
    multiple=True,
    help="Install this sentiment lexicon instead. Repeatable.",
)
@click.option("--lang", type=LANGUAGE, help="The language of your own lexicon.")
def setup(
    source: Path | None, frames: bool, frames_from: Path | None, lexicons: tuple[Path, ...], lang: str | None
) -> None:
    """Install the language pipelines ahead of first use, or frame files or sentiment lexicons."""
    if lang and not lexicons:
        raise click.UsageError("--lang gives the language of a lexicon. Add --lexicon FILE, or leave it out.")
    for path in lexicons:
        code, size = install_lexicon(path, lang)
        click.echo(f"Installed {counted(size, f'{LANGUAGES[code]} word')} in {lexicons_folder(code)}.")
    if lexicons and not (source or frames or frames_from):
        return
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
