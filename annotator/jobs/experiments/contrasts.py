"""The differences between original and simplified text, in words and rows."""

from collections.abc import Iterator, Sequence

from msgspec.structs import astuple

from annotator.core.wording import counted, percent
from annotator.jobs.experiments.runs import Contrast, Divergence, Side

SIDES: dict[Side, str] = {
    "original": "Original right",
    "simplified": "Simplified right",
    "neither": "Neither",
    "unreviewed": "Not reviewed",
}


def verdict(contrast: Contrast) -> str:
    total = contrast.total()
    if not (cases := total.same + total.differing):
        return "The model finds nothing that can be compared in these sentences."
    said = f"Of {counted(cases, 'case')}, {percent(total.same / cases)} come out the same on both texts."
    if judged := total.differing - total.unreviewed:
        return (
            f"{said} Of {counted(judged, 'difference')} in reviewed text, the simplified side is right in "
            f"{total.simplified:,}, the original in {total.original:,} and neither in {total.neither:,}."
        )
    return said + " Review the sentences that differ, and run again to see which side is right." * bool(
        total.differing
    )


def by_label(contrast: Contrast) -> tuple[list[str], list[list[str]]]:
    ranked = sorted(contrast.by_label.items(), key=lambda each: (-each[1].differing, -each[1].same, each[0]))
    return ["", "Same", *SIDES.values()], [
        [name, *map("{:,}".format, astuple(tallies))]
        for name, tallies in (("All", contrast.total()), *ranked)
    ]


def caption(case: Divergence) -> str:
    labels = f"{case.original or 'nothing'} → {case.simplified or 'nothing'}"
    judged = (
        f"reviewed as {case.reviewed or 'nothing'}" if case.right == "neither" else SIDES[case.right].lower()
    )
    return (f"of “{case.of}”: " if case.of else "") + f"{labels} · {judged}"


def rows(contrast: Contrast) -> Iterator[Sequence[object]]:
    fields = "words", "of", "original", "simplified", "reviewed", "right", "wording"
    yield ["document", "start", "end", *fields]
    for case in contrast.cases:
        yield [
            case.name,
            case.place[1][0][0],
            case.place[1][-1][1],
            *(getattr(case, name) for name in fields),
        ]
