"""The commands that hand out work and merge it."""

from pathlib import Path

import click

from annotator.cli.options import PATH, listed_names, project_argument, undo_option
from annotator.cli.terminal import progress_bar
from annotator.core.errors import AnnotatorError
from annotator.formats.files import read_text
from annotator.jobs import teamwork
from annotator.jobs.clash_reports import Reporter
from annotator.jobs.intake import login_name
from annotator.store.clashes import Clash, Side, find_clashes, settle
from annotator.store.merging import counted_clashes
from annotator.store.project import Project


@click.command()
@project_argument
@click.option("--to", "people", multiple=True, required=True, help="A person; give it once for each.")
@click.option("-o", "--output", required=True, type=PATH, help="The folder for the files.")
@click.option("--document", "documents", multiple=True, help="An id or a name; by default all.")
@click.option("--layers", default="", help="Separated by commas; by default all.")
@click.option("--overlap", type=click.IntRange(0, 100), default=0, help="The percentage of shared documents.")
@click.option("--readers", type=click.IntRange(2), default=2, help="How many people get each of those.")
@click.option("--blind", is_flag=True, help="Without suggestions and other people's work.")
@click.option("--guidelines", type=PATH, help="A text file, which becomes the project's guidelines.")
@undo_option
def handout(
    project: Path,
    people: tuple[str, ...],
    output: Path,
    documents: tuple[str, ...],
    layers: str,
    overlap: int,
    readers: int,
    blind: bool,
    guidelines: Path | None,
    annotator: str,
) -> None:
    """Write a file for each person to work in."""
    names = listed_names(layers)
    text = read_text(guidelines) if guidelines else None
    plan = teamwork.Division(people, documents, names, overlap, readers, blind, text)
    with Project(project) as opened, progress_bar() as progress:
        written = teamwork.hand_out(opened, str(output), plan, annotator, progress)
    for each in written:
        click.echo(f"{each.summary()}, in {each.path}")


@click.command()
@project_argument
@click.argument("files", nargs=-1, type=PATH)
@click.option(
    "--keep", multiple=True, metavar="CHOICE", help="Settle a clash: 1b, 2all, or latest for every one."
)
@undo_option
def merge(project: Path, files: tuple[Path, ...], keep: tuple[str, ...], annotator: str) -> None:
    """Merge files that came back; list and settle clashes."""
    if files and keep:
        raise AnnotatorError("Merge first, and use --keep once you have seen the clashes.")
    with Project(project) as opened:
        if files:
            with progress_bar() as progress:
                report = teamwork.merge(opened, list(map(str, files)), annotator, progress)
            click.echo(report.summary())
        if keep:
            choices = _choices(find_clashes(opened), keep)
            settle(opened, choices, annotator or login_name())
            click.echo(f"Settled {counted_clashes(len(choices))}.")
        clashes, reporter = find_clashes(opened), Reporter(opened)
        for number, clash in enumerate(clashes, 1):
            account = reporter.account(clash)
            click.echo(f"\n{number}. {account.title}: {account.problem}")
            if account.context:
                click.echo(f"   {account.context}")
            for rank, side in enumerate(account.sides):
                click.echo(f"   {_name(number, rank)}  {side}")
            if clash.is_of_texts:
                click.echo(f"   {number}all  Keep them as separate documents")
    if clashes:
        click.echo("\nThe first version of each stands for now. Choose with, for example, --keep 1b.")
    elif not files:
        click.echo("There are no clashes.")


def _name(number: int, rank: int) -> str:
    return f"{number}{chr(ord('a') + rank % 26) * (rank // 26 + 1)}"


def _choices(clashes: list[Clash], keep: tuple[str, ...]) -> list[tuple[Clash, Side | None]]:
    offered: dict[str, tuple[Clash, Side | None]] = {}
    for number, clash in enumerate(clashes, 1):
        offered |= {_name(number, rank): (clash, side) for rank, side in enumerate(clash.sides)}
        offered |= {f"{number}all": (clash, None)} if clash.is_of_texts else {}
    named = [name for name in map(str.lower, keep) if name != "latest"]
    if unknown := [name for name in named if name not in offered]:
        raise AnnotatorError(f"There is no choice {unknown[0]!r}. Leave out --keep to list the clashes.")
    chosen = {offered[name][0].key: offered[name] for name in named}
    if len(chosen) < len(set(named)):
        raise AnnotatorError("Two of these choices are of one clash. Keep one version of each.")
    rest = [(clash, None) for clash in clashes if clash.key not in chosen and len(named) < len(keep)]
    return [*chosen.values(), *rest]


COMMANDS = (handout, merge)
