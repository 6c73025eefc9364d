"""The commands of sentiment: verdicts, ranking, wordnets and lexicons."""

from pathlib import Path

import click
import msgspec

from annotator.analysis.sentiment.results import TOO_SHORT, WAYS, Sentiment
from annotator.analysis.sentiment.schemes import SCOPES, USUAL, WEIGHTINGS, Scope
from annotator.cli.options import (
    LANGUAGE,
    PATH,
    inputs_argument,
    json_option,
    output_option,
    project_argument,
)
from annotator.cli.terminal import print_table, progress_bar
from annotator.core.wording import counted
from annotator.jobs.naming import named_person
from annotator.store.project import Project

_annotator_option = click.option("--annotator", default="", help="Whose corrections. By default, everyone's.")


def _cells(found: Sentiment) -> list[str]:
    if not found.verdicts:
        return [TOO_SHORT, "", "", ""]
    first, *others = (f"{each.label} {each.score:+.2f}" for each in found.verdicts.values())
    return [first, str(found.verdicts["learned"].stars), *others]


@click.command()
@project_argument
@click.option("--document", default="", help="Explain the document with this id or name.")
@_annotator_option
@click.option(
    "--weighting", type=click.Choice(list(WEIGHTINGS), False), default=USUAL, help="Of the weighted lexicon."
)
@click.option(
    "--emoticons", type=click.Choice(SCOPES), default=SCOPES[0], help="How far they overrule the words."
)
@json_option
def sentiment(
    project: Path, document: str, annotator: str, weighting: str, emoticons: Scope, as_json: bool
) -> None:
    """Give each document's sentiment by three methods, or the reasons for one document's."""
    from annotator.jobs.sentiment import measure_sentiment

    with Project(project) as opened, progress_bar() as progress:
        found = measure_sentiment(
            opened, document, named_person(opened, annotator), weighting, emoticons, progress
        )
    if as_json:
        click.echo(msgspec.json.encode({"documents": found}))
        return
    first, *others = WAYS.values()
    print_table([["Document", first, "Stars", *others], *([each.id, *_cells(each)] for each in found)])
    for way, reasons in found[0].reasons.items() if document else ():
        if reasons:
            click.echo()
            rows = ([each.words, str(each.uses), f"{each.share:+.3f}"] for each in reasons)
            print_table([[WAYS[way], "Uses", "Share"], *rows])


@click.command()
@project_argument
@click.argument("query")
@click.option(
    "--polarity", type=click.Choice(["positive", "negative"]), default="positive", help="The kind of opinion."
)
@_annotator_option
@json_option
def opinions(project: Path, query: str, polarity: str, annotator: str, as_json: bool) -> None:
    """Rank the documents by how plainly they are for, or against, what QUERY names."""
    from annotator.jobs.sentiment import rank_by_polarity

    with Project(project) as opened, progress_bar() as progress:
        hits = rank_by_polarity(opened, query, polarity, named_person(opened, annotator), progress)
    if as_json:
        click.echo(msgspec.json.encode({"hits": hits}))
        return
    for hit in hits:
        click.echo(f"{hit.score:6.3f}  {hit.id}  {hit.sentence}")
    if not hits:
        click.echo(f"No sentence has both a word of the query and a {polarity} one.", err=True)


@click.command()
@inputs_argument
def wordnet(inputs: tuple[Path, ...]) -> None:
    """Install wordnets (WN-LMF) and polarities of synsets, for word senses and for building lexicons."""
    from annotator.formats.wordnets import install_wordnet

    for path in inputs:
        click.echo(install_wordnet(path))


@click.command()
@click.argument("method", type=click.Choice(["smap", "sprop"], False))
@output_option
@click.option("--lang", type=LANGUAGE, default="nl", help="Of the wordnet.")
@click.option("--seeds", type=PATH, help="For sprop: a table of seed words and scores.")
@click.option(
    "--decay", type=click.FloatRange(0, 1, min_open=True), default=0.9, help="For sprop: at each link."
)
@click.option(
    "--steps", type=click.IntRange(1, 100), default=8, help="For sprop: one more than the most links."
)
def lexicon(method: str, output: Path, lang: str, seeds: Path | None, decay: float, steps: int) -> None:
    """Build a sentiment lexicon from a wordnet, by mapping (smap) or from seed words (sprop)."""
    from annotator.jobs.sentiment import build_lexicon

    if seeds and method == "smap":
        raise click.UsageError("Only sprop starts from seeds. Leave --seeds out.")
    size = build_lexicon(output, method, lang, seeds, decay, steps)
    use = f"annotator setup --lexicon {output} --lang {lang}"
    click.echo(f"Wrote {counted(size, 'word')} to {output}. To use it: {use}", err=True)


COMMANDS = (sentiment, opinions, wordnet, lexicon)
