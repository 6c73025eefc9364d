"""The figures in words and tables: the same for the command and the window."""

from typing import NamedTuple

from annotator.analysis.rewrites.figures import Figures
from annotator.analysis.simplification import RULES
from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted, percent
from annotator.store.rewrites import ERRORS, STATEMENTS


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str


def overview(figures: Figures) -> str:
    return (
        f"{figures.changed:,} of {counted(figures.sentences, 'sentence')} changed. {figures.accepted:,} "
        f"accepted, {figures.edited:,} edited, {figures.rejected:,} rejected, {figures.open:,} open."
    )


def _number(value: float | None, decimals: int) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


def tables(figures: Figures) -> list[Table]:
    """Those that have any rows."""
    found = [
        Table(
            "Blind comparison",
            ["", "Preferred", "No preference", "Passed over", "Share preferred"],
            [
                [system, *map("{:,}".format, counts), percent(each.won / (sum(counts) or 1))]
                for system, each in figures.preferences.items()
                for counts in [(each.won, each.tied, each.lost)]
            ],
            "Everyone's choices. A wording that several systems gave counts for each.",
        ),
        Table(
            "Readability",
            ["", "Sentences", "Words a sentence", "Grade level", "Idea density"],
            [
                [
                    f"{LANGUAGES[lang]}, {side}",
                    f"{each.sentences:,}",
                    _number(each.words / each.sentences if each.sentences else None, 1),
                    *(_number(each.grade, 1), _number(each.idea_density, 3)),
                ]
                for lang, both in figures.readability.items()
                for side, each in (("original", both.before), ("simplified", both.after))
            ],
            "Lower is easier. Open suggestions count as accepted.",
        ),
        Table(
            "Against the reviewed text",
            ["", "Sentences", "SARI", "Precision", "Recall", "Levenshtein F1"],
            [
                [system, f"{each.sentences:,}", f"{each.sari:.1f}"]
                + [f"{share:.3f}" for share in (each.precision, each.recall, each.f1)]
                for system, each in figures.closeness.items()
            ],
            "Text that was made by correcting Annotator's output favours Annotator; blind work does not.",
        ),
        Table(
            "Accuracy by rule",
            ["", "Applied", "Right", "Accuracy"],
            [
                [
                    RULES.get(rule, rule),
                    f"{each.applied:,}",
                    f"{each.right:,}",
                    percent(each.right / each.applied),
                ]
                for rule, each in figures.rules.items()
            ],
            "A step is right if the reviewed text has both its sentences, as they are or split further.",
        ),
        Table(
            "Errors named",
            ["", "Count", "Share"],
            [
                [ERRORS.get(name, name), f"{times:,}", percent(times / sum(figures.errors.values()))]
                for name, times in figures.errors.items()
            ],
            "",
        ),
        Table(
            "Ratings",
            ["", *(name.capitalize() for name in STATEMENTS)],
            [
                [system]
                + [
                    f"{own[name].mean:.2f} ({own[name].count:,})" if name in own else "–"
                    for name in STATEMENTS
                ]
                for system, own in figures.ratings.items()
            ],
            "Everyone's mean from 1 (strongly disagree) to 5 (strongly agree), with the number of ratings.",
        ),
    ]
    return [table for table in found if table.rows]
