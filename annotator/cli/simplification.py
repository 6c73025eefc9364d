"""The command that measures the simplified text, and takes in other systems' output."""

from pathlib import Path

import click
import msgspec

from annotator.cli.options import PATH, json_option, project_argument, report_written
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.people import person_name
from annotator.jobs.naming import named_person
from annotator.store.project import Project


@click.command()
@project_argument
@click.option("--document", default="", help="Only the document with this id or name.")
@click.option(
    "--annotator", default="", help="Whose decisions. By default, whoever reviewed most of a document."
)
@click.option("--sentences", type=PATH, help="Write the sentences, a line each, for another system.")
@click.option("--add-system", type=(str, PATH), metavar="NAME FILE", help="Import another system's output.")
@json_option
def simplification(
    project: Path,
    document: str,
    annotator: str,
    sentences: Path | None,
    add_system: tuple[str, Path] | None,
    as_json: bool,
) -> None:
    """Measure the simplified text: readability, SARI, accuracy by rule, errors and ratings."""
    from annotator.analysis.rewrites.tables import overview, tables
    from annotator.jobs import rewrites
    from annotator.jobs.intake import login_name

    if bool(sentences) + bool(add_system) + as_json > 1:
        raise click.UsageError("Give only one of --sentences, --add-system and --json.")
    with Project(project) as opened, progress_bar() as progress:
        if sentences:
            rewrites.write_sentences(opened, str(sentences), document, progress)
            report_written(sentences, [])
            return
        if add_system:
            (name, path), owner = add_system, opened.spelling_of(person_name(annotator or login_name()))
            click.echo(rewrites.import_system(opened, str(path), name, owner, document, progress), err=True)
            return
        annotator = named_person(opened, annotator)
        figures = rewrites.measure_simplification(opened, document, annotator, progress)
    if as_json:
        click.echo(msgspec.json.encode(figures))
        return
    click.echo(overview(figures))
    for table in tables(figures):
        click.echo(f"\n{table.title}")
        print_table([table.header, *table.rows])
        click.echo(table.note, nl=bool(table.note))


COMMANDS = (simplification,)
