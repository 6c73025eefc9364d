"""Work that differs from the gold, and that the adjudicator has not seen."""

from annotator.analysis.adjudication.docket import Docket, Hearing, is_accepted
from annotator.analysis.adjudication.points import Option, Point, claim
from annotator.core.spans import covers, touch
from annotator.store.arrivals import Arrivals


def is_taken(point: Point, option: Option) -> bool:
    gold = point.gold
    if not gold or gold.status != "accepted" or claim(gold, point.kind) != claim(option.item, point.kind):
        return False
    if point.kind != "mention":
        return True
    joined = [
        each
        for each in point.options
        if each.follows and each.follows.gold and each.follows.gold.parent == gold.parent
    ]
    return option in joined if joined else not option.follows or len(point.options) == 1


def latecomers(hearing: Hearing, docket: Docket, point: Point, arrivals: Arrivals) -> list[int]:
    """Those whose version came after a point was settled, or was passed over when its sentence was."""
    gold = point.gold
    if not gold or gold.status == "suggested":
        is_passed_over = not docket.is_open(point) and not docket.is_moot(point)
        return list(point.items) if is_passed_over else []
    if not gold.decided or not arrivals.any_after(gold.decided) or docket.is_moot(point):
        return []
    settled = arrivals.last(gold.id, gold.decided)
    versions = {
        person: [point.items[person].id]
        for option in point.options
        if not is_taken(point, option)
        for person in option.people
    }
    if is_accepted(point):
        versions |= {person: _omission(hearing, point, person) for person in point.absent}
    return sorted(
        person
        for person, records in versions.items()
        if any(arrivals.last(record, settled) > settled for record in records)
    )


def _omission(hearing: Hearing, point: Point, person: int) -> list[str]:
    """The records by which someone says that there is nothing here."""
    project, here = hearing.sheet.project, (point.position, point.position + 1)
    whose = hearing.sheet.entry.uid, hearing.layer, hearing.people[person]
    near = project.items(*whose, hearing.sheet.sentence_span(point.position))
    return [
        *(record for record, span in project.reviews(*whose).items() if covers([span], here)),
        *(item.id for item in near if item.status == "rejected" and touch(item.fragments, point.fragments)),
    ]
