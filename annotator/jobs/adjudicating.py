"""Adjudication's work on many documents at once."""

from collections import Counter
from collections.abc import Iterator, Sequence

from annotator.analysis.adjudication.docket import Hearing
from annotator.analysis.adjudication.rulings import agreed_changes
from annotator.core.people import GOLD
from annotator.core.progress import Progress, silent
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.project import Entry, Project
from annotator.store.versions import reviewers_by_layer


def shared_documents(project: Project) -> dict[str, list[Entry]]:
    """By layer that several people review, those on which two or more have worked."""
    found: dict[str, list[Entry]] = {}
    entries = project.entries()
    for layer, reviewers in reviewers_by_layer(project).items():
        if len({*reviewers} - {GOLD}) > 1:
            workers = project.all_workers([entry.uid for entry in entries], layer)
            people = Counter(uid for uid, _, name in workers if name != GOLD)
            if shared := [entry for entry in entries if people[entry.uid] > 1]:
                found[layer] = shared
    return found


def take_agreed(
    project: Project, layer: str, documents: Sequence[str] = (), progress: Progress = silent
) -> int:
    """Put all that people agree on into the gold, in one step; by default in every document."""
    entries = [
        each for each in shared_documents(project).get(layer, []) if not documents or each.uid in documents
    ]
    counts = []

    def changes() -> Iterator[Change]:
        for number, entry in enumerate(entries):
            progress("Taking what is agreed", number / len(entries))
            count, found = agreed_changes(Hearing(project, entry, layer))
            counts.append(count)
            yield from found

    project.history.commit(GOLD, Command("Take what is agreed"), changes())
    return sum(counts)
