"""The versions of a sentence by several systems, in an order that does not tell whose they are."""

from typing import NamedTuple

from annotator.analysis.rewrites.pairs import Pair
from annotator.analysis.rewrites.wordings import on_one_line
from annotator.core.spans import gaps, overlaps
from annotator.store.rewrites import OUTPUTS, digest, judge, judgement, listed, ratings_in
from annotator.store.sheet import Sheet

OURS, REVIEWED = "Annotator", "Reviewed text"
"""They stand where a system's name would."""


class Version(NamedTuple):
    sentences: list[str]
    systems: list[str]
    """All that gave this wording."""


def systems_in(sheet: Sheet) -> list[str]:
    marks = [] if sheet.is_blind else sheet.project.items(sheet.entry.uid, OUTPUTS, None, (0, 1))
    return sorted({item.target for item in marks if not item.fragments})


def wordings_by_system(pair: Pair) -> dict[str, list[str]]:
    """What a system left out stays as it is. One that rewrote more than this pair at once has no version."""
    sheet, (start, end) = pair.sheet, pair.span
    wordings = {OURS: pair.proposed}
    systems = systems_in(sheet)
    reach = sheet.reach(max(0, pair.index - 1))[0], end
    near = sheet.project.items(sheet.entry.uid, OUTPUTS, None, reach) if systems else []
    for system in systems:
        own = {
            item.span: listed(item, "sentences")
            for item in sorted(near, key=lambda item: item.decided)
            if item.target == system and overlaps(item.span, pair.span)
        }
        if all(start <= first and last <= end for first, last in own):
            own |= {rest: [sheet.text[rest[0] : rest[1]]] for rest in gaps(pair.span, sorted(own))}
            lines = (on_one_line(line) for span in sorted(own) for line in own[span])
            wordings[system] = list(filter(None, lines))
    return wordings


def versions(pair: Pair) -> list[Version]:
    """Equal wordings are one version. The order is drawn for each person and sentence, and then stays."""
    found: dict[str, Version] = {}
    for system, sentences in wordings_by_system(pair).items():
        found.setdefault(digest(sentences), Version(sentences, [])).systems.append(system)
    seed = [pair.sheet.annotator, pair.sheet.entry.uid, str(pair.span[0])]
    return [found[key] for key in sorted(found, key=lambda key: digest([*seed, key]))]


def shown_version(pair: Pair) -> Version:
    is_ours = pair.sentences == pair.proposed and not pair.sheet.is_blind
    return Version(pair.sentences, [OURS if is_ours else REVIEWED])


def ratings_of(pair: Pair, version: Version) -> dict[str, float]:
    return ratings_in(judgement(pair.sheet, pair.span, version.sentences))


def rate(pair: Pair, version: Version, statement: str, score: int) -> None:
    """0 takes the rating back."""
    before = ratings_of(pair, version)
    after = {name: value for name, value in (before | {statement: score}).items() if value}
    if after != before:
        judge(pair.sheet, pair.span, "Rate", [{**version._asdict(), "ratings": after}])


def preference(pair: Pair, version: Version) -> str:
    """ "yes", "no" or "tie"; empty until the person has chosen."""
    return "".join(listed(judgement(pair.sheet, pair.span, version.sentences), "preferred"))


def prefer(pair: Pair, among: list[Version], best: Version | None) -> None:
    verdicts = [
        {**each._asdict(), "preferred": "tie" if best is None else "yes" if each == best else "no"}
        for each in among
    ]
    judge(pair.sheet, pair.span, "Compare the versions of", verdicts)
