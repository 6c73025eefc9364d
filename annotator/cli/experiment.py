"""The command that runs experiments, and shows earlier ones."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from annotator.cli.options import LANGUAGE, PATH, json_option, project_argument, report_written
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.schema import builtin_layers
from annotator.core.wording import when
from annotator.jobs.experiments import contrasts, report
from annotator.jobs.experiments.runs import Run, delete_run, saved_run, saved_runs
from annotator.learning.experiments import plans
from annotator.learning.experiments.plans import LEARNERS, PROTOCOLS, Plan
from annotator.learning.memory_options import LARGEST_K, MemoryOptions, Metric, Voting, Weighting
from annotator.store.project import Project

_USUAL = Plan("")
_LISTED = 20


def _setting(name: str, kind: Any, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    field = name.removeprefix("--")
    default = getattr(_USUAL.memory if field in MemoryOptions.__struct_fields__ else _USUAL, field)
    return click.option(name, type=kind, default=default, show_default=True, help=help)


@click.command()
@project_argument
@click.option("--layer", help=f"One of: {', '.join(builtin_layers())}; or one of the project's own.")
@_setting("--protocol", click.Choice(list(PROTOCOLS), False), "What to find out.")
@click.option(
    "--learner", "learners", type=click.Choice(list(LEARNERS), False), multiple=True, help="May be repeated."
)
@click.option("--lang", type=LANGUAGE, help="By default, the most reviewed.")
@_setting("--folds", click.IntRange(2, plans.MOST_FOLDS), "Of cross-validation.")
@_setting("--seed", click.IntRange(0, plans.LARGEST_SEED), "Of splits, bootstrap samples and the search.")
@_setting("--k", click.IntRange(1, LARGEST_K), "IB1: how many nearest distances vote.")
@_setting("--metric", click.Choice(get_args(Metric), False), "IB1: the distance between two values.")
@_setting("--weighting", click.Choice(get_args(Weighting), False), "IB1: the weights of features.")
@_setting("--voting", click.Choice(get_args(Voting), False), "IB1: the weights of neighbours.")
@_setting("--penalty", click.FloatRange(0, 1e6, min_open=True), "Linear model: on its weights.")
@_setting("--instances", click.IntRange(100), "IB1 and linear model: sample this many if there are more.")
@click.option("--each-feature", is_flag=True, help="Ablation and search: switch single features, not groups.")
@_setting("--population", click.IntRange(4, plans.MOST_SEARCHED), "Search: setups in a generation.")
@_setting("--generations", click.IntRange(1, plans.MOST_SEARCHED), "Search: at most this many.")
@click.option("--list", "lists", is_flag=True, help="List the project's earlier runs.")
@click.option("--show", type=int, metavar="RUN", help="Show an earlier run.")
@click.option("--repeat", type=int, metavar="RUN", help="Run again with an earlier run's settings.")
@click.option("--delete", type=int, metavar="RUN", help="Delete an earlier run.")
@click.option("-o", "--output", type=PATH, help="Also write the results to a .csv or .json file.")
@json_option
def experiment(
    project: Path,
    lists: bool,
    show: int | None,
    repeat: int | None,
    delete: int | None,
    output: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Compare learners, genres, features, amounts of data or simplified text on the reviewed work."""
    source = click.get_current_context().get_parameter_source
    is_new = any(source(name) != ParameterSource.DEFAULT for name in settings)
    if is_new + lists + sum(each is not None for each in (show, repeat, delete)) != 1 or (
        is_new and not settings["layer"]
    ):
        raise click.UsageError(
            "Give either --layer, with any settings, or one of --list, --show, --repeat and --delete."
        )
    if output and (lists or delete is not None):
        raise click.UsageError("--output writes one run. Choose it with --show.")
    if output:
        report.check_destination(output)
    with Project(project) as opened:
        if lists:
            _print_runs(saved_runs(opened), as_json)
            return
        if delete is not None:
            delete_run(opened, delete)
            click.echo(f"Deleted run {delete}.", err=True)
            return
        if show is not None:
            run = saved_run(opened, show)
        else:
            plan = _plan(settings) if repeat is None else saved_run(opened, repeat).plan
            from annotator.jobs.experiments.running import run_experiment

            with progress_bar() as progress:
                run = run_experiment(opened, plan, progress)
    if as_json:
        click.echo(report.as_json(run))
    else:
        _print_run(run)
    if output:
        report.write_run(run, output)
        report_written(output, [])


def _plan(settings: dict[str, Any]) -> Plan:
    memory = MemoryOptions(*(settings.pop(name) for name in MemoryOptions.__struct_fields__))
    return Plan(lang=settings.pop("lang") or "", memory=memory, **settings)


def _print_runs(runs: list[Run], as_json: bool) -> None:
    if as_json:
        click.echo(b'{"runs":[%b]}' % b",".join(map(report.as_json, runs)))
        return
    for run in runs:
        click.echo(f"{run.number:>3}  {when(run.time)}  {report.title(run)} ({', '.join(run.plan.learners)})")
    if not runs:
        click.echo("No experiments yet. Start one with --layer.")


def _print_run(run: Run) -> None:
    click.echo(f"Run {run.number}. {report.title(run)}\n{report.settings(run)}")
    for table in report.tables(run):
        click.echo(f"\n{table.title}")
        print_table([table.header, *table.rows])
    if run.contrast and (cases := run.contrast.cases):
        click.echo("\nWhere they differ")
        for case in cases[:_LISTED]:
            click.echo(f"{case.name}, {case.place[1][0][0]}: “{case.words}” {contrasts.caption(case)}")
        if len(cases) > _LISTED:
            click.echo(f"And {len(cases) - _LISTED:,} more, which --json or -o FILE.csv gives.")
    click.echo("\n".join(["", report.verdict(run), "", *report.remarks(run)]))


COMMANDS = (experiment,)
