"""Reports as tables of text, for the window and the terminal alike."""

from typing import NamedTuple

from annotator.analysis.readability.catalogue import ENOUGH_WORDS, TOO_SHORT, band
from annotator.analysis.readability.reports import AGREEMENT_TITLES, Assessment, PairFindings, Readability
from annotator.core.languages import LANGUAGES
from annotator.core.wording import coefficient, counted, percent
from annotator.store.assessments import ANSWERS


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def figure(value: float | None) -> str:
    """With about three digits that matter."""
    if value is None:
        return "–"
    return (
        f"{value:,.0f}"
        if abs(value) >= 100 or value == int(value)
        else f"{value:.{1 if abs(value) >= 10 else 2 if abs(value) >= 1 else 3}f}"
    )


def verdict(text: Readability) -> str:
    if text.score is None:
        return TOO_SHORT
    rough = ", a rough figure for so short a text" if text.words < ENOUGH_WORDS else ""
    return f"{text.score:.0f} of 100, {band(text.score).lower()}{rough}"


def assessment_tables(found: Assessment) -> list[Table]:
    people = [
        [
            each.name,
            f"{each.placements:,}",
            f"{each.comparisons:,}",
            f"{each.shared:,}",
            coefficient(each.correlation),
        ]
        for each in found.assessors
    ]
    return [
        Table(
            "Agreement",
            ["Measure", "Value"],
            [[AGREEMENT_TITLES[name], coefficient(value)] for name, value in found.agreement.items()],
        ),
        Table("People", ["Name", "Placed", "Pairs", "Shared", "r with the rest"], people),
        Table(
            "Pairs, in both directions",
            ["Answer", "Pairs"],
            [[ANSWERS[each], f"{count:,}"] for each, count in found.pairs.items()],
        ),
    ]


def experiment_title(found: PairFindings) -> str:
    plan = found.plan
    layers = "as predicted" if plan.is_automatic else "as corrected"
    return (
        f"The {plan.task} task, split by {plan.split}: {counted(found.tested, 'pair')} tested among "
        f"{counted(found.texts, f'{LANGUAGES[plan.lang]} text')}, with coreference and roles {layers}."
    )


def experiment_tables(found: PairFindings) -> list[Table]:
    rows = [
        [
            *(each.setup, percent(each.accuracy), f"{100 * each.low:.1f} to {percent(each.high)}"),
            f"{100 * gain.gain:+.1f}{' *' * gain.is_significant}" if (gain := each.difference) else "",
            f"{gain.p:.3f}" if gain else "",
        ]
        for each in found.outcomes
    ]
    tables = [Table("Accuracy", ["Setup", "Accuracy", "95% interval", "Gain over neither", "p"], rows)]
    if search := found.search:
        options = [
            [name, f"{value:g}" if isinstance(value, float) else str(value)]
            for name, value in search.options.items()
        ]
        switches = [
            [name, "on" if name in search.chosen else "off", percent(share)]
            for name, share in search.shares.items()
        ]
        tables.append(Table("Hyperparameters that the search chose", ["Name", "Value"], options))
        tables.append(
            Table("Features that the search chose", ["Name", "In the fittest", "On among the best"], switches)
        )
    return tables
