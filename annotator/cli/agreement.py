"""The command that measures agreement."""

import json
from pathlib import Path

import click

import annotator as api
from annotator.cli.options import json_option, layer_option, project_argument
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.wording import coefficient, counted, percent


@click.command()
@project_argument
@layer_option
@click.option("--annotator", "people", multiple=True, help="Give it twice to choose two of several people.")
@json_option
def agreement(project: Path, layer: str, people: tuple[str, ...], as_json: bool) -> None:
    """Measure how far two people agree on what both reviewed."""
    with api.Project(project) as opened, progress_bar() as progress:
        report = api.measure_agreement(opened, layer, people, progress)
    if as_json:
        click.echo(json.dumps(report.as_json()))
        return
    if report.cases:
        click.echo(
            f"{' and '.join(report.annotators)} on {report.layer}, in {counted(report.documents, 'document')}"
        )
        print_table(
            [
                ("Cohen's kappa", coefficient(report.cohen_kappa)),
                ("  where both marked something", coefficient(report.label_kappa)),
                ("F1", coefficient(report.f1)),
                ("Raw agreement", percent(report.observed)),
                ("Same label", f"{report.agreed:,}"),
                ("Different labels", f"{report.labelled_differently:,}"),
                ("Marked by one only", f"{report.marked_by_one:,}"),
            ]
        )
        disputes = [
            (labels, count) for labels, count in report.confusion.most_common() if labels[0] != labels[1]
        ]
        if disputes:
            click.echo("Top disputes: " + ", ".join(f"{a} / {b} ({count})" for (a, b), count in disputes[:5]))
    click.echo(report.verdict())


COMMANDS = (agreement,)
