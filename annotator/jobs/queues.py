"""What to look at next: the sentences most worth reviewing, and the decisions that a model doubts."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from statistics import fmean

from threadpoolctl import threadpool_limits

from annotator.core.documents import by_sentence
from annotator.core.items import with_status
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer
from annotator.core.spans import covers
from annotator.jobs.blindness import refuse_if_blind
from annotator.jobs.courses import Course, Unit, reviewed_units
from annotator.jobs.holding import folds
from annotator.jobs.reports import verdicts_on
from annotator.learning.reuse import reusing
from annotator.learning.selection import expected_errors
from annotator.store.project import Project
from annotator.store.queues import LONGEST_QUEUE, Doubt, Queued, settled_doubts
from annotator.store.sheet import Sheet

_FOLDS = 4
_LEAST_MARGIN = 0.2
_QUOTED = 160


def review_queue(project: Project, layer: str, annotator: str, progress: Progress = silent) -> list[Queued]:
    """The person's unreviewed sentences with most errors to expect, going by the stored suggestions."""
    refuse_if_blind(project, annotator)
    schema, entries = project.layer(layer), project.entries()
    best: dict[object, Queued] = {}
    for number, entry in enumerate(entries):
        part = stage(progress, number / len(entries), (number + 1) / len(entries))
        found = list(_unreviewed(Sheet(project, entry, annotator), schema, part))
        if found and schema.shape == "document":
            best[entry.uid] = Queued(
                entry.uid, (0, len(project.text(entry)[0])), found[0].words, found[0].errors
            )
        elif found and schema.shape == "chain":  # Chains can only be checked in the order of the text.
            first = found[0]
            best[entry.uid] = Queued(
                entry.uid, first.sentence, first.words, fmean(each.errors for each in found)
            )
        else:  # A second copy of a sentence teaches nothing.
            best |= {each.words: each for each in found if each.words not in best}
    return nlargest(
        LONGEST_QUEUE, (each for each in best.values() if each.errors), key=lambda each: each.errors
    )


def _unreviewed(sheet: Sheet, layer: Layer, progress: Progress) -> Iterator[Queued]:
    reviewed = sheet.reviewed(layer.name)
    for index, passage in enumerate(sheet.passages):
        progress("Ranking sentences", index / len(sheet.passages))
        if covers(reviewed, passage):
            continue
        items = with_status(sheet.items(layer.name, index), "suggested", "accepted")
        for each in by_sentence(sheet.sentences(index) or [], items):
            if not covers(reviewed, (sentence := each.sentence).span):
                words = " ".join(sheet.text[sentence.start : sentence.end].split())[:_QUOTED]
                yield Queued(sheet.entry.uid, sentence.span, words, expected_errors(each.items))
        sheet.forget(index)


def doubted_decisions(
    project: Project, layer: str, annotator: str, progress: Progress = silent
) -> list[Doubt]:
    """Of the person's reviewed work, the most doubtful first, without those settled since."""
    refuse_if_blind(project, annotator)
    schema = project.layer(layer)
    material = reviewed_units(project, schema, None, stage(progress, 0, 0.1), annotator)
    settled, found, share = settled_doubts(project, layer, annotator), list[Doubt](), 0.9 / len(material)
    for number, (lang, units) in enumerate(material.items()):
        part = stage(progress, 0.1 + number * share, 0.1 + (number + 1) * share)
        found += [each for each in doubts_in(Course(schema, lang), units, part) if each.key not in settled]
    return nlargest(LONGEST_QUEUE, found, key=lambda each: each.margin)


def doubts_in(course: Course, units: Sequence[Unit], progress: Progress = silent) -> Iterator[Doubt]:
    """Each sentence is judged by a model that learnt the person's other work, but not this sentence."""
    parts = folds(course, units, _FOLDS)
    judged, suggested = [unit for part in parts for unit in part], []
    with threadpool_limits(1), reusing():
        for number, part in enumerate(parts):
            others = [unit for other in parts if other is not part for unit in other]
            steps = stage(progress, number / len(parts), (number + 1) / len(parts))
            model = course.adapt(others, progress=steps) if any(unit.items for unit in others) else None
            suggested += course.suggest(part, model)
    for unit, verdict in verdicts_on(course.layer, judged, suggested):
        answer = max(verdict.answers, key=lambda each: (each.wanted != each.offered, each.doubt))
        if not verdict.is_right and verdict.confidence is not None and answer.doubt > _LEAST_MARGIN:
            yield Doubt(unit.uid, verdict.place, answer.wanted, answer.offered, round(answer.doubt, 3))
