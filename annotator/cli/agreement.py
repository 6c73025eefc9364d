"""The command that measures agreement."""

import json
from pathlib import Path

import click

import annotator as api
from annotator.analysis.agreement.display import COLUMNS, row_texts, useful_columns
from annotator.analysis.agreement.report import TOPICS, Breakdown, Comparison
from annotator.cli.options import PATH, json_option, project_argument, report_written
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.people import PROJECT_MODEL, STARTER_MODEL
from annotator.formats.files import destination

_MODELS = {"starter": STARTER_MODEL, "project": PROJECT_MODEL}


@click.command()
@project_argument
@click.option("--layer", required=True, help="Any layer that the project holds.")
@click.option("--annotator", "people", multiple=True, help="Once for each, if not everyone. Also gold.")
@click.option("--model", "models", multiple=True, type=click.Choice(list(_MODELS)), help="Let it take part.")
@click.option(
    "--by",
    multiple=True,
    type=click.Choice(["label", "document", "genre", "pair"]),
    help="Print this breakdown.",
)
@click.option(
    "--distance",
    "distances",
    multiple=True,
    type=(str, str, float),
    metavar="LABEL LABEL D",
    help="How far apart two labels are, if not 1.",
)
@click.option(
    "-o", "--output", "outputs", multiple=True, type=PATH, help="Write the report, as .html or .csv."
)
@json_option
def agreement(
    project: Path,
    layer: str,
    people: tuple[str, ...],
    models: tuple[str, ...],
    by: tuple[Breakdown, ...],
    distances: tuple[tuple[str, str, float], ...],
    outputs: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Measure how far people agree on what they both reviewed."""
    from annotator.jobs.comparing import REPORT_SUFFIXES

    for output in outputs:
        destination(output, *REPORT_SUFFIXES)
    names = [*people, *(_MODELS[model] for model in models)]
    apart = {(one, other): distance for one, other, distance in distances}
    with api.Project(project) as opened:
        with progress_bar() as progress:
            report = api.measure_agreement(opened, layer, names, progress, distances=apart)
        for output in outputs:
            api.write_agreement(opened, report, output)
            report_written(output, [])
    if as_json:
        click.echo(json.dumps(report.as_json()))
        return
    click.echo(report.scope if report.comparisons else report.verdict())
    for comparison in report.comparisons:
        _print(comparison, by or (("pair",) if len(report.annotators) > 2 else ()))


def _print(comparison: Comparison, breakdowns: tuple[Breakdown, ...]) -> None:
    click.echo(f"\n{comparison.title}\n{'=' * len(comparison.title)}")
    width = max(len(figure.title) for figure in comparison.figures)
    for topic, figures in comparison.by_topic().items():
        click.echo(f"{TOPICS[topic]}: {comparison.counts.beside(topic)}")
        for figure in figures:
            click.echo(f"  {figure.title:{width}} {figure.shown:>9}  {figure.interval:16}  {figure.meaning}")
    if disputes := comparison.disputes()[:5]:
        labels = comparison.labels
        named = (f"{labels[cell.first]} / {labels[cell.second]} ({cell.count:,})" for cell in disputes)
        click.echo(f"Top disputes: {', '.join(named)}")
    click.echo(f"{comparison.verdict}\n{comparison.method}")
    for name in breakdowns:
        rows = comparison.breakdowns[name]
        lines = [(f"By {name}", COLUMNS), *((row.name, row_texts(row)) for row in rows)]
        columns = useful_columns(rows, finds=comparison.finds)
        click.echo()
        if rows:
            print_table([[first, *(texts[column] for column in columns)] for first, texts in lines])
        else:
            click.echo(f'No document has a "{name}" in its "meta".')


COMMANDS = (agreement,)
