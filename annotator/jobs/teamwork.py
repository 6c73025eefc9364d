"""Work out to people as files, and those files back into the project."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from annotator.core.errors import AnnotatorError
from annotator.core.people import person_name
from annotator.core.progress import Progress, silent, stage
from annotator.core.wording import counted
from annotator.formats.drafts import remove_scratch, scratch_name
from annotator.formats.files import Location
from annotator.jobs.intake import login_name
from annotator.store.database import SUFFIX
from annotator.store.exchange import read_copy
from annotator.store.handouts import fill_handout
from annotator.store.merging import Merged, merge_copies
from annotator.store.project import Assignment, Entry, Project


class Division(Struct, frozen=True):
    people: Sequence[str]
    documents: Sequence[str] = ()
    """By id or name; by default all."""
    layers: Sequence[str] = ()
    overlap: int = 0
    """The percentage of the documents that several people get."""
    readers: int = 2
    """How many people get each of those."""
    blind: bool = False
    guidelines: str | None = None
    """They become the project's; by default it keeps those that it has."""


class Handout(Struct):
    person: str
    path: str
    documents: int
    shared: int
    """How many of them someone else has too."""

    def summary(self) -> str:
        shared = f", {self.shared:,} of them shared" if self.shared else ""
        return f"{self.person}: {counted(self.documents, 'document')}{shared}"


def text_sizes(project: Project) -> dict[str, int]:
    return dict(project.db.query("SELECT document, max(length(text)) FROM texts GROUP BY 1"))


def deal(sizes: Mapping[str, int], plan: Division) -> list[list[str]]:
    """Each person's documents, in the project's order and about equal in length.

    The shared ones are spread evenly through the list, and over the pairs of people.
    """
    uids, people = list(sizes), range(len(plan.people))
    if not people:
        raise AnnotatorError("Name at least one person to hand work to.")
    if not uids:
        raise AnnotatorError("There are no documents to hand out. Choose or import some.")
    if not 0 <= plan.overlap <= 100 or plan.readers < 2:
        raise AnnotatorError(
            "An overlap is from 0 to 100 percent of the documents, each for two or more people."
        )
    if plan.overlap and plan.readers > len(people):
        raise AnnotatorError(f"This overlap needs {plan.readers} people. Name more, or make it 0.")
    count = -(-len(uids) * plan.overlap // 100)
    shared = {uids[number * len(uids) // count] for number in range(count)}
    loads, met = [0] * len(people), [[0] * len(people) for _ in people]
    readers: dict[str, list[int]] = {}
    for uid in sorted(uids, key=lambda uid: (uid not in shared, -sizes[uid])):
        chosen = readers[uid] = []
        for _ in range(plan.readers if uid in shared else 1):
            free = (one for one in people if one not in chosen)
            chosen.append(min(free, key=lambda one: (sum(met[one][other] for other in chosen), loads[one])))
        for one in chosen:
            loads[one] += sizes[uid] + 1
            for other in chosen:
                met[one][other] += 1
    shares = [[uid for uid in uids if one in readers[uid]] for one in people]
    if not all(shares):
        raise AnnotatorError(
            f"{plan.people[shares.index([])]} would get nothing. Choose more documents or a larger overlap."
        )
    return shares


def _chosen(project: Project, names: Sequence[str]) -> list[Entry]:
    entries, wanted = project.entries(), set(names)
    if unknown := wanted - {name for entry in entries for name in (entry.uid, entry.id, entry.name)}:
        raise AnnotatorError(f"{project.path} has no document {min(unknown)!r}. Give its id or its name.")
    return [entry for entry in entries if not wanted or wanted & {entry.uid, entry.id, entry.name}]


def _paths(project: Project, folder: Path, people: Sequence[str]) -> list[Path]:
    names = [re.sub(r"[^-\w]+", "_", name)[:60] for name in people]
    paths = [folder / f"{project.path.stem}-{name}{SUFFIX}" for name in names]
    for number, path in enumerate(paths):
        if path.name.casefold() in (other.name.casefold() for other in paths[:number]):
            raise AnnotatorError(
                f"“{people[number]}” is too like another of the names. Name each person once."
            )
        if path.exists():
            raise AnnotatorError(f"{path} exists already, and may hold work. Choose another folder.")
    return paths


def hand_out(
    project: Project, folder: Location, plan: Division, annotator: str = "", progress: Progress = silent
) -> list[Handout]:
    """Write a project for each person, or for nobody if anything is amiss."""
    people = [project.spelling_of(name) for name in map(person_name, plan.people)]
    if not all(people):
        raise AnnotatorError("One of the names is empty. Give each person a name.")
    layers = tuple(dict.fromkeys(project.layer(name).name for name in plan.layers or project.layers()))
    sizes, place, annotator = text_sizes(project), Path(folder), annotator or login_name()
    shares = deal({entry.uid: sizes[entry.uid] for entry in _chosen(project, plan.documents)}, plan)
    paths = _paths(project, place, people)
    drafts = scratch_name(place, "handout")
    try:
        drafts.mkdir(parents=True)
        with project.db.transaction():
            if plan.guidelines is not None:
                project.set_guidelines(plan.guidelines, annotator)
            for number, (person, uids, path) in enumerate(zip(people, shares, paths, strict=True)):
                progress(f"Writing the file for {person}", number / len(people))
                with Project(Path(drafts, path.name), create=True) as handout:
                    fill_handout(project, handout, uids, Assignment(person, layers, plan.blind, annotator))
            for path in paths:
                Path(drafts, path.name).rename(path)
    except OSError as error:
        raise AnnotatorError(
            f"{folder} cannot be written ({error.strerror}). Choose another folder."
        ) from error
    finally:
        remove_scratch(drafts)
    return [
        Handout(person, str(path), len(uids), shared)
        for person, path, uids, shared in zip(people, paths, shares, shared_counts(shares), strict=True)
    ]


def shared_counts(shares: Sequence[Sequence[str]]) -> list[int]:
    readers = Counter(uid for uids in shares for uid in uids)
    return [sum(readers[uid] > 1 for uid in uids) for uids in shares]


def merge(
    project: Project, paths: Sequence[Location], annotator: str = "", progress: Progress = silent
) -> Merged:
    """One step of `annotator`'s undo. A folder stands for the projects in it. One bad file stops all."""
    files: list[Path] = []
    for path in map(Path, paths):
        found = sorted(path.glob(f"*{SUFFIX}")) if path.is_dir() else [path]
        others = [each for each in found if not (each.exists() and each.samefile(project.path))]
        if not others:
            problem = "holds no other projects" if path.is_dir() else "is the project itself"
            raise AnnotatorError(f"{path} {problem}. Choose the files that came back.")
        files += others
    copies = []
    for number, path in enumerate(files):
        progress(f"Checking {path.name}", 0.3 * number / len(files))
        copies.append(read_copy(path))
    return merge_copies(project, copies, annotator or login_name(), stage(progress, 0.3, 1))
