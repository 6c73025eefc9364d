"""The commands that train and score models."""

import json
from contextlib import nullcontext
from pathlib import Path

import click

import annotator as api
from annotator.cli.options import (
    inputs_argument,
    jobs_option,
    json_option,
    lang_option,
    layer_option,
    models_option,
    project_argument,
    read_inputs,
)
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.languages import LANGUAGES
from annotator.core.wording import percent


@click.command()
@project_argument
@layer_option
@click.option("--lang", type=click.Choice(list(LANGUAGES), False), help="Only this language's model.")
def train(project: Path, layer: str, lang: str | None) -> None:
    """Retrain a layer's models from the reviewed sentences."""
    with api.Project(project) as opened, progress_bar() as progress:
        trainings = api.train(opened, layer, lang, progress)
    for training in trainings:
        click.echo(training.summary())


@click.command()
@inputs_argument
@layer_option
@lang_option
@models_option
@jobs_option
@click.option("--singletons", is_flag=True, help="Also count chains of one mention.")
@json_option
def evaluate(
    inputs: tuple[Path, ...],
    layer: str,
    lang: str | None,
    project: Path | None,
    jobs: int,
    singletons: bool,
    as_json: bool,
) -> None:
    """Score a model against the annotations in files."""
    gold = read_inputs(inputs, lang)
    with api.Project(project) if project else nullcontext() as opened, progress_bar() as progress:
        scores = api.evaluate(
            gold, layer, project=opened, singletons=singletons, jobs=jobs, progress=progress
        )
    if as_json:
        click.echo(json.dumps(scores.as_json()))
        return
    if isinstance(scores, api.ChainScores):
        rows = [
            (name, *_shares(each.precision, each.recall, each.f1)) for name, each in scores.by_metric.items()
        ]
        print_table(
            [("metric", "precision", "recall", "F1"), *rows, ("conll", "", "", *_shares(scores.conll))]
        )
        return
    counts = [("all", scores.total), *scores.by_label.items()]
    rows = [
        (label, f"{each.gold:,}", *_shares(each.precision, each.recall, each.f1)) for label, each in counts
    ]
    print_table([("label", "gold", "precision", "recall", "F1"), *rows])


def _shares(*shares: float | None) -> list[str]:
    return ["-" if share is None else percent(share) for share in shares]


COMMANDS = (train, evaluate)
