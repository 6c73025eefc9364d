"""Which reviewed work is held back to score a new model against the one in use.

A model learns all reviewed work in the end, so it cannot itself be scored on any. It carries a twin that
learnt all but the held-back part, with a digest of each sentence that the twin did learn. Only other
sentences are ever held back, so two twins meet on work that neither has seen.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from random import Random

import numpy as np
from msgspec.structs import replace

from annotator.jobs.courses import Course, Unit, size
from annotator.learning.model import Model

HOLD_BACK_ONE_IN = 5
_ENOUGH_DOCUMENTS = 20
_TWIN, _LEARNT = "twin/", "learnt"


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=7).digest())


def _digests(course: Course, unit: Unit) -> Iterator[int]:
    """Of the words, so that copies fall on one side. In a chain, a sentence is only the same in its text."""
    text = unit.document.text
    whole = digest(text) if course.by_document else 0
    for each in unit.sentences:
        yield whole ^ digest(str(each.start) if course.by_document else text[each.start : each.end])


def with_twin(course: Course, model: Model, twin: Model, learnt: Iterable[Unit]) -> Model:
    return twinned(model, twin, {each for unit in learnt for each in _digests(course, unit)})


def twinned(model: Model, twin: Model, learnt: Collection[int]) -> Model:
    digests = np.array(sorted(learnt), np.int64)
    arrays = {_TWIN + name: array for name, array in (twin.arrays | {_LEARNT: digests}).items()}
    return replace(model, settings=model.settings | {_TWIN: twin.settings}, arrays=model.arrays | arrays)


def twin_of(model: Model | None) -> tuple[Model | None, set[int]]:
    """With the digests of what it learnt. The starter model stands for itself."""
    if model is None:
        return None, set()
    arrays = {name.removeprefix(_TWIN): each for name, each in model.arrays.items() if name.startswith(_TWIN)}
    return Model(model.name, model.settings[_TWIN], arrays), set(arrays[_LEARNT].tolist())


def hold_back(
    course: Course, units: Sequence[Unit], seen: Collection[int] = ()
) -> tuple[list[Unit], list[Unit]]:
    """The work to learn, and about a fifth to hold back: the same each time, and none of it `seen`.

    Whole documents are held back if there are enough, since sentences of one text resemble each other.
    """
    documents = {id(unit.document): unit.document for unit in units}
    keys = {at: digest(document.text) for at, document in documents.items()}
    enough = HOLD_BACK_ONE_IN if course.by_document else _ENOUGH_DOCUMENTS
    wanted = size(units) // HOLD_BACK_ONE_IN
    cuts: dict[Unit, int] = {}
    for is_whole in (True, False) if len(set(keys.values())) >= enough else (False,):
        groups: dict[int, dict[Unit, int]] = defaultdict(dict)
        for unit in units:
            digests = list(_digests(course, unit))
            # Chains need running text, so a document gives up its end.
            cut = max((at + 1 for at, each in enumerate(digests) if each in seen), default=0)
            if course.by_document and not is_whole:
                cut = max(cut, len(digests) - len(digests) // HOLD_BACK_ONE_IN)
            if cut < len(digests):
                groups[keys[id(unit.document)] if is_whole else digests[0]][unit] = cut
        cuts, held = {}, 0
        for _, group in sorted(groups.items()):
            more = sum(len(unit.sentences) - cut for unit, cut in group.items())
            if held < wanted and held + more <= 1.6 * wanted:
                cuts |= group
                held += more
        if 2 * held >= wanted:
            break
    learnt = [unit.part(0, cuts[unit]) if unit in cuts else unit for unit in units if cuts.get(unit) != 0]
    return learnt, [unit.part(cuts[unit]) if cuts[unit] else unit for unit in units if unit in cuts]


def folds(course: Course, units: Sequence[Unit], count: int) -> list[list[Unit]]:
    """Up to so many parts, for each to be judged by a model that learnt the others."""
    if course.by_document and len(units) < count:
        steps = {unit: -(-len(unit.sentences) // count) for unit in units}
        units = [
            each.part(at, at + steps[each]) for each in units for at in range(0, size([each]), steps[each])
        ]
    keys = [next(_digests(course, unit)) for unit in units]
    fold_of = {key: rank % count for rank, key in enumerate(sorted(set(keys)))}
    parts = [
        [unit for unit, key in zip(units, keys, strict=True) if fold_of[key] == at] for at in range(count)
    ]
    return [part for part in parts if part]


def sample(units: Sequence[Unit], sentences: int, seed: int = 0) -> list[Unit]:
    """So many sentences, drawn at random. A larger sample holds each smaller one."""
    taken: list[Unit] = []
    for unit in Random(seed).sample(units, len(units)):
        if sentences > 0:
            taken.append(unit if len(unit.sentences) <= sentences else unit.part(0, sentences))
        sentences -= len(unit.sentences)
    return taken
