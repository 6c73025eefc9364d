"""The commands that search and describe a project."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import msgspec

import annotator as api
from annotator.analysis.search.query import Facet, Hit, Order, Query, State
from annotator.cli.options import PATH, json_option, project_argument, report_written
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.errors import AnnotatorError
from annotator.core.people import person_name
from annotator.core.wording import counted
from annotator.formats.files import destination

if TYPE_CHECKING:
    from annotator.analysis.search.changing import Edit
    from annotator.analysis.search.concordance import Concordance

_CONTEXT, _PREVIEWED = 40, 20
no_parse_option = click.option(
    "--no-parse", is_flag=True, help="Leave out what is not parsed yet, and say so."
)


@click.command()
@project_argument
@click.argument("word", default="")
@click.option("--lemma", default="", help="One, or a run. As everywhere, * is a wildcard and | means or.")
@click.option("--tag", default="", help="NOUN, VBD, WW or Number=Plur; one, or a run.")
@click.option("--regex", default="", help="A regular expression over each paragraph.")
@click.option("--xpath", default="", help="XPath 2 over each sentence's Alpino tree.")
@click.option("--layer", default="", help="Find the items of this layer.")
@click.option("--label", default="", help="A label, roleset, category, polarity or entity's name.")
@click.option("--role", default="", help="The label of an argument; --label is then its predicate's.")
@click.option("--annotator", default="", help="Only this person's decisions and open suggestions.")
@click.option("--state", type=click.Choice(get_args(State)[1:]), help="Of the item, or of the text.")
@click.option("--genre", default="", help="Only documents of this genre.")
@click.option("--match-case", is_flag=True, help="For WORD.")
@click.option("--sort", "order", type=click.Choice(get_args(Order)), default="document")
@click.option(
    "--count", "facets", multiple=True, type=click.Choice(get_args(Facet)), help="Print counts only."
)
@click.option("--limit", type=click.IntRange(0), help="Print no more hits than this.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each hit, or the counts.")
@click.option("-o", "--output", type=PATH, help="Write the hits, as .csv, .tsv, .xlsx or .jsonl.")
@no_parse_option
@click.option("--predict", is_flag=True, help="First make the suggestions that are missing.")
@click.option("--relabel", metavar="LABEL", help="Preview giving the hits this label.")
@click.option("--annotate", type=(str, str), metavar="LAYER LABEL", help="Preview annotating the hits.")
@click.option("--as", "author", help="Whose decisions those are, if not --annotator's.")
@click.option("--apply", is_flag=True, help="Make the change, as one step of undo.")
def search(
    project: Path,
    order: Order,
    facets: tuple[Facet, ...],
    limit: int | None,
    as_json: bool,
    output: Path | None,
    no_parse: bool,
    predict: bool,
    relabel: str | None,
    annotate: tuple[str, str] | None,
    author: str | None,
    apply: bool,
    **conditions: Any,
) -> None:
    """Find words, trees and annotations in a project, or change many at once."""
    from annotator.analysis.search.changing import Edit
    from annotator.jobs.searching import HIT_SUFFIXES, hit_line

    query = Query(**{name: value for name, value in conditions.items() if value})
    edits = [] if relabel is None else [Edit("relabel", relabel)]
    edits += [Edit("annotate", annotate[1], annotate[0])] if annotate else []
    if len(edits) > 1 or (apply and not edits):
        raise AnnotatorError("Give either --relabel or --annotate to say what should change.")
    if edits and not (author or query.annotator):
        raise AnnotatorError("Say whose decisions these are, with --as NAME.")
    if output:
        destination(output, *HIT_SUFFIXES)
    with api.Project(project) as opened:
        with progress_bar() as progress:
            hits = api.search(opened, query, order, parse=not no_parse, predict=predict, progress=progress)
        if output:
            api.write_hits(hits, output)
            report_written(output, [])
        if edits:
            name = opened.spelling_of(person_name(author)) if author else hits.query.annotator
            _change(hits, name, edits[0], apply)
        elif facets:
            _print_counts(hits, facets, as_json)
        elif not output:
            for hit in hits if limit is None else hits[:limit]:
                click.echo(hit_line(hit) if as_json else _line(hit), nl=not as_json)
        click.echo(f"{counted(len(hits), 'hit')} in {counted(hits.documents, 'document')}.", err=True)
        _report_gaps(hits.gaps.messages())
        if hits.gaps.unsuggested:
            click.echo("Add --predict to have those suggestions made.", err=True)


def _line(hit: Hit) -> str:
    about = " ".join(filter(None, (hit.label, hit.detail, hit.state, hit.annotator)))
    place = f"{hit.document}:{hit.start}"
    left, rest = hit.left[-_CONTEXT:], f"[{hit.match}]{hit.right}"[: max(_CONTEXT, len(hit.match) + 12)]
    line = f"{place:24} {left:>{_CONTEXT}}{rest:{_CONTEXT}}  {about}"
    return "".join(each if each.isprintable() else " " for each in line).rstrip()


def _report_gaps(gaps: list[str]) -> None:
    for gap in gaps:
        click.echo(f"Incomplete. {gap}", err=True)


def _print_counts(hits: "Concordance", facets: tuple[Facet, ...], as_json: bool) -> None:
    counts = {facet: dict(hits.counts[facet].most_common()) for facet in facets}
    if as_json:
        click.echo(msgspec.json.encode(counts))
        return
    for facet, values in counts.items():
        print_table([[facet.title(), "Hits"], *([value, f"{count:,}"] for value, count in values.items())])


def _change(hits: "Concordance", annotator: str, edit: "Edit", apply: bool) -> None:
    with progress_bar() as progress:
        plan = api.ChangePlan(hits, annotator, edit, progress=progress)
    for step in [] if apply else plan.steps(0, _PREVIEWED):
        click.echo(f"{_line(step.hit)}  ({step.what})")
    skipped = ((f"Left alone: {reason}", count) for reason, count in plan.skipped.most_common())
    print_table([[what, f"{count:,}"] for what, count in (*plan.changed.most_common(), *skipped)])
    if apply:
        plan.apply()
    click.echo(f"{plan.title}: " + ("done." if apply else "nothing was changed yet. Add --apply to do it."))


@click.command()
@project_argument
@click.option("--layer", default="signs", show_default=True, help="Whose labels to count.")
@click.option("--annotator", default="", help="Only this person's work.")
@click.option(
    "--suggestions", is_flag=True, help="Count open suggestions too, and make those that are missing."
)
@no_parse_option
@click.option("-o", "--output", type=PATH, help="Write the figures as .csv.")
@json_option
def overview(
    project: Path,
    layer: str,
    annotator: str,
    suggestions: bool,
    no_parse: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """Describe a project by genre: its size, progress and labels."""
    from annotator.analysis.search.overview import density_table, label_table, size_table

    if output:
        destination(output, ".csv")
    with api.Project(project) as opened, progress_bar() as progress:
        figures = api.overview(
            opened, layer, annotator, suggestions=suggestions, parse=not no_parse, progress=progress
        )
    if output:
        api.write_overview(figures, output)
        report_written(output, [])
    if as_json:
        click.echo(msgspec.json.encode(figures))
    elif not output:
        title = figures.titles[figures.layer]
        for heading, table in (
            ("Size, and the share that is reviewed", size_table(figures)),
            (f"\n{title}: labels", label_table(figures)),
            (f"\n{title}: {figures.noun}s per sentence", density_table(figures)),
        ):
            click.echo(heading)
            print_table(table)
    _report_gaps(figures.gaps)


COMMANDS = (search, overview)
