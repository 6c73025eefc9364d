"""The commands of readability."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from annotator.cli.options import (
    LANGUAGE,
    PATH,
    inputs_argument,
    json_option,
    lang_option,
    models_of,
    models_option,
    output_option,
    project_argument,
    read_inputs,
    report_written,
)
from annotator.cli.terminal import print_table, progress_bar
from annotator.jobs.naming import named_person
from annotator.store.project import Project

if TYPE_CHECKING:
    from annotator.analysis.readability.reports import Readability
    from annotator.analysis.readability.tables import Table

_DRIVERS, _SENTENCES, _QUOTED, _LISTED = 5, 3, 100, 20


@click.group()
def readability() -> None:
    """Score texts, write their features, and work with people's judgements of them."""


@readability.command()
@inputs_argument
@lang_option
@models_option
@json_option
def score(inputs: tuple[Path, ...], lang: str | None, project: Path | None, as_json: bool) -> None:
    """Score texts from 0 (easy) to 100 (hard), and say why."""
    from annotator.jobs.readability import measure_readability

    documents = read_inputs(inputs, lang)
    with models_of(project) as opened, progress_bar() as progress:
        texts = list(measure_readability(documents, project=opened, progress=progress))
    if as_json:
        from annotator.analysis.readability.tables import verdict

        click.echo(
            msgspec.json.encode(
                {"texts": [msgspec.to_builtins(each) | {"verdict": verdict(each)} for each in texts]}
            )
        )
        return
    for document, text in zip(documents, texts, strict=True):
        _print_text(text, document.text)


def _print_text(found: "Readability", text: str) -> None:
    from annotator.analysis.readability.formulas import TITLES
    from annotator.analysis.readability.tables import verdict

    click.echo(f"{found.name}: {verdict(found)}")
    for driver in found.drivers[:_DRIVERS]:
        click.echo(f"  {driver.points:+5.1f}  {driver.title}: {driver.reading}")
    if found.formulas:
        click.echo(
            "  " + "; ".join(f"{TITLES[name][0]} {value:.1f}" for name, value in found.formulas.items())
        )
    for (start, end), own in found.hardest(_SENTENCES) if len(found.sentences) > 1 else ():
        words = " ".join(text[start:end].split())
        click.echo(f"  {own:5.0f}  “{words[:_QUOTED]}{'…' * (len(words) > _QUOTED)}”")


def _print_tables(tables: list["Table"]) -> None:
    for each in tables:
        click.echo(f"\n{each.title}")
        print_table([each.header, *each.rows])


@readability.command()
@project_argument
@output_option
@click.option("--format", type=click.Choice(["csv", "timbl"], False), default="csv", show_default=True)
@click.option("--annotator", default="", help="Whose corrections count. By default, everyone's.")
def table(project: Path, output: Path, format: Any, annotator: str) -> None:
    """Write every text's score, formulas and 87 features."""
    from annotator.jobs.readability import export_readability

    with Project(project) as opened, progress_bar() as progress:
        notes = export_readability(opened, output, format, named_person(opened, annotator), progress)
    report_written(output, notes)


@readability.command()
@project_argument
@click.option("-o", "--output", type=PATH, help="Write every judged text's score to a CSV file instead.")
@json_option
def judgements(project: Path, output: Path | None, as_json: bool) -> None:
    """Turn people's judgements into scores, and say how far they agree."""
    from annotator.analysis.readability.tables import Table, assessment_tables
    from annotator.jobs.assessing import assess_readability, export_judgements

    with Project(project) as opened, progress_bar() as progress:
        if output:
            report_written(output, export_judgements(opened, output, progress))
            return
        found = assess_readability(opened, progress)
    if as_json:
        click.echo(msgspec.json.encode(found))
    elif found.texts:
        rows = [
            [each.name, f"{each.score:.1f}", f"{each.placements:,}", f"{each.comparisons:,}"]
            for each in found.texts[:_LISTED]
        ]
        click.echo(f"Judged texts: {len(found.texts):,}.")
        _print_tables(
            [Table("The hardest", ["Text", "Score", "Placed", "Pairs"], rows), *assessment_tables(found)]
        )
    else:
        click.echo("No text is judged yet. Place or compare some in the Readability workspace.")


@readability.command()
@project_argument
@click.option("--task", type=click.Choice(["binary", "five-way"], False), help="By default, binary.")
@click.option(
    "--split",
    type=click.Choice(["text", "pair"], False),
    help="By default, text. Splitting by pair flatters.",
)
@click.option(
    "--search",
    type=click.Choice(["none", "groups", "features"], False),
    help="Add a genetic search over these.",
)
@click.option(
    "--automatic", "is_automatic", is_flag=True, help="Leave out corrections of roles and coreference."
)
@click.option("--lang", type=LANGUAGE, help="By default, the most judged.")
@click.option("--folds", type=int, help="By default, 5.")
@click.option("--seed", type=int, help="Of the splits, the intervals and the search.")
@click.option("--population", type=int, help="Search: setups in a generation; by default, 20.")
@click.option("--generations", type=int, help="Search: at most this many; by default, 10.")
@json_option
def experiment(project: Path, as_json: bool, **settings: Any) -> None:
    """Learn which of two texts is the easier, with and without coreference and roles."""
    from annotator.analysis.readability.reports import PairPlan
    from annotator.analysis.readability.tables import experiment_tables, experiment_title
    from annotator.jobs.pair_experiments import run_pair_experiment

    plan = PairPlan(**{name: value for name, value in settings.items() if value is not None})
    with Project(project) as opened, progress_bar() as progress:
        found = run_pair_experiment(opened, plan, progress)
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    click.echo(experiment_title(found))
    _print_tables(experiment_tables(found))
    click.echo("\n".join(["", *found.notes]))


@readability.command("word-list")
@click.argument("file", type=PATH, required=False)
@click.option("--lang", type=LANGUAGE, required=True)
@click.option("--easy", is_flag=True, help="It is a list of easy words, for the Dale-Chall formula.")
@click.option("--remove", is_flag=True, help="Go back to the built-in list.")
def word_list(file: Path | None, lang: str, easy: bool, remove: bool) -> None:
    """Use your own word frequencies, or easy words, for the formulas and features."""
    from annotator.jobs.readability import install_word_list

    if bool(file) == remove:
        raise click.UsageError("Give either a file or --remove.")
    click.echo(install_word_list(file, lang, "easy" if easy else "frequencies"))


COMMANDS = (readability,)
