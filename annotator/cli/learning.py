"""The commands that train and score models."""

import json
from pathlib import Path

import click
from msgspec.structs import asdict

import annotator as api
from annotator.cli.options import (
    LANGUAGE,
    PATH,
    inputs_argument,
    jobs_option,
    json_option,
    lang_option,
    layer_option,
    models_of,
    models_option,
    one_layer_option,
    output_option,
    project_argument,
    read_inputs,
    report_written,
)
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.wording import coefficient, percent
from annotator.store.models import activate, active_model, has_starter, trainable, trainings, yardstick

model_lang_option = click.option("--lang", type=LANGUAGE, help="Only this language's model.")


@click.command()
@project_argument
@layer_option
@model_lang_option
def train(project: Path, layer: str, lang: str | None) -> None:
    """Retrain a layer's models from the reviewed sentences or the judged texts."""
    with api.Project(project) as opened, progress_bar() as progress:
        reports = api.train(opened, layer, lang, progress)
    for training in reports:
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
    with models_of(project) as opened, progress_bar() as progress:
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
    if not isinstance(scores, api.Scores):
        figures = [("texts", f"{scores.texts:,}"), ("too short to score", f"{scores.too_short:,}")]
        if scores.mean_error is None:
            figures.append(("accuracy", percent(scores.accuracy)))
        else:
            figures += [
                ("Pearson's r", coefficient(scores.pearson)),
                ("mean error", f"{scores.mean_error:.1f}"),
            ]
        print_table(figures)
        return
    counts = [("all", scores.total), *scores.by_label.items()]
    rows = [
        (label, f"{each.gold:,}", *_shares(each.precision, each.recall, each.f1)) for label, each in counts
    ]
    print_table([("label", "gold", "precision", "recall", "F1"), *rows])


def _shares(*shares: float | None, layer: str = "") -> list[str]:
    return ["-" if share is None else yardstick(layer).shown(share) for share in shares]


@click.group()
def model() -> None:
    """List a project's retrained models, roll back, or pass one on as a file."""


@model.command("list")
@project_argument
@one_layer_option
@json_option
def list_models(project: Path, layer: str | None, as_json: bool) -> None:
    """List the retrainings, newest first, with their scores on held-back work."""
    with api.Project(project) as opened:
        history = trainings(opened, layer and trainable(opened, layer).name)
        in_use = {active_model(opened, each.layer, each.lang) for each in history}
    if as_json:
        click.echo(json.dumps({"models": [asdict(each) | {"in_use": each.id in in_use} for each in history]}))
    elif history:
        rows = [
            (
                *(each.id[:6], each.layer, each.lang, each.time[:16].replace("T", " "), each.origin),
                *(f"{each.sentences:,}", *_shares(each.starter, each.before, each.after, layer=each.layer)),
                "in use" if each.id in in_use else "",
            )
            for each in history
        ]
        print_table(
            [("id", "layer", "lang", "UTC", "origin", "learnt", "starter", "before", "after", ""), *rows]
        )
    else:
        click.echo("Nothing has been retrained yet; the starter models are in use.")


@model.command("use")
@project_argument
@click.argument("name", metavar="ID|starter")
@one_layer_option
@model_lang_option
def use_model(project: Path, name: str, layer: str | None, lang: str | None) -> None:
    """Go back to an earlier model, or to the starter model of --layer."""
    with api.Project(project) as opened:
        layer = layer and trainable(opened, layer).name
        named = [each for each in trainings(opened, layer, lang) if each.id.startswith(name)]
        if name == "starter" and layer:
            for code in [lang] if lang else LANGUAGES:
                activate(opened, layer, code, "")
            click.echo(f"{'The starter' if has_starter(layer) else 'No'} model is in use for {layer}.")
        elif len(named) == 1:
            activate(opened, named[0].layer, named[0].lang, named[0].id)
            click.echo(
                f"The model {named[0].id[:6]} is in use for {LANGUAGES[named[0].lang]} {named[0].layer}."
            )
        else:
            raise AnnotatorError(
                f"{name!r} is not one model of {project}. Give an id from `annotator model list`, "
                "or `starter` with --layer."
            )


@model.command("export")
@project_argument
@layer_option
@model_lang_option
@output_option
def export_model(project: Path, layer: str, lang: str | None, output: Path) -> None:
    """Write the retrained model in use to a file."""
    from annotator.jobs import model_files

    with api.Project(project) as opened:
        model_files.export_model(opened, str(output), layer, lang)
    report_written(output, [])


@model.command("import")
@project_argument
@click.argument("file", type=PATH)
def import_model(project: Path, file: Path) -> None:
    """Put the model in a file to use."""
    from annotator.jobs import model_files

    with api.Project(project) as opened:
        click.echo(model_files.import_model(opened, str(file)).summary())


COMMANDS = (train, evaluate, model)
