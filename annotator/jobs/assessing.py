"""People's judgements of readability as scores, with how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from annotator.analysis.readability.judgements import Judgements, consensus, gather, pooled_pairs, shares
from annotator.analysis.readability.reports import Assessment, Assessor, JudgedText
from annotator.core.errors import AnnotatorError
from annotator.core.people import GOLD
from annotator.core.progress import Progress, silent
from annotator.core.wording import counted
from annotator.formats.files import Location, destination
from annotator.formats.spreadsheets import in_columns, write_spreadsheet
from annotator.jobs.comparing import measure_agreement
from annotator.learning.correlation import correlation
from annotator.store.assessments import ANSWERS, PAIRS, SCALE
from annotator.store.project import Project


def _alike(these: Mapping[str, float], those: Mapping[str, float]) -> tuple[int, float | None]:
    shared = sorted(these.keys() & those.keys())
    return len(shared), correlation([these[uid] for uid in shared], [those[uid] for uid in shared])


def _alpha(project: Project, layer: str, people: set[str]) -> float | None:
    if len(people := people - {GOLD}) < 2:
        return None
    found = measure_agreement(project, layer, sorted(people)).comparisons
    return next((value for each in found if (value := each.value("alpha_interval")) is not None), None)


def assess_readability(project: Project, progress: Progress = silent) -> Assessment:
    """Everyone's judgements together."""
    progress("Gathering judgements", 0)
    judgements, names = gather(project), {entry.uid: entry.name for entry in project.entries()}
    placements, comparisons = judgements
    pairs, people = pooled_pairs(judgements), judgements.people
    own_shares, placed = shares(pairs), Counter(each.document for each in placements)
    compared = Counter(uid for each in comparisons for uid in (each.left, each.right))
    notes = defaultdict[str, list[str]](list)
    for each in placements:
        notes[each.document] += [f"{each.person}: {each.note}"] if each.note else []
    texts = [
        JudgedText(
            uid,
            names[uid],
            score,
            placed[uid],
            compared[uid],
            notes[uid],
            *own_shares.get(uid, ()),
        )
        for uid, score in sorted(consensus(judgements).items(), key=lambda each: -each[1])
    ]
    assessors = []
    for number, person in enumerate(people):
        progress("Comparing people", number / len(people))
        own, others = judgements.by([person]), judgements.by(set(people) - {person})
        shared, alike = _alike(consensus(own), consensus(others))
        assessors.append(Assessor(person, len(own.placements), len(own.comparisons), shared, alike))
    agreement = {
        "alpha_scale": _alpha(project, SCALE, {each.person for each in placements}),
        "alpha_pairs": _alpha(project, PAIRS, {each.person for each in comparisons}),
    }
    tools = [
        shares(pooled_pairs(each)) if comparisons else {}
        for each in (Judgements(placements, []), Judgements([], comparisons))
    ]
    for side in ("easier", "harder"):
        agreement[f"r_{side}"] = _alike(
            *({uid: getattr(own, side) for uid, own in tool.items()} for tool in tools)
        )[1]
    answers = Counter(pairs.values())
    return Assessment(texts, assessors, {each: answers[each] + answers[-each] for each in ANSWERS}, agreement)


def export_judgements(project: Project, path: Location, progress: Progress = silent) -> list[str]:
    """A CSV row for each judged text. Returns what the user should know about the file."""
    file, texts = destination(path), assess_readability(project, progress).texts
    if not texts:
        raise AnnotatorError(
            f"{project.path} has no judgements of readability. Place or compare some texts first."
        )
    ids = {entry.uid: entry.id for entry in project.entries()}
    columns = ("name", "score", "placements", "comparisons", "easier", "equal", "harder")
    rows = (
        {
            "id": ids[text.uid],
            **{name: getattr(text, name) for name in columns},
            "notes": "\n".join(text.notes),
        }
        for text in texts
    )
    write_spreadsheet(in_columns(["id", *columns, "notes"], rows), file)
    return [f"It holds {counted(len(texts), 'judged text')}."]
