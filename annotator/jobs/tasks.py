"""A passage to parse and predict, as plain data that can go to another process."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec import Struct

from annotator.core.items import Item
from annotator.core.schema import builtin_layers
from annotator.core.sentences import Sentence, uncovered
from annotator.store import cache
from annotator.store.cache import stamp
from annotator.store.models import active_model
from annotator.store.project import Project
from annotator.store.sheet import Sheet

T = TypeVar("T")
BATCH = 30_000


class Task(Struct):
    lang: str
    start: int
    text: str
    sentences: list[Sentence]
    """Those that are given or known. The parser does the rest of the text."""
    models: dict[str, str]
    """The layers to predict, each with the id of the project's model, or "" for the starter."""
    prompts: dict[str, list[Item]] = {}
    """Predicates that people marked."""

    def is_parsed(self) -> bool:
        has_trees = not any(sentence.lacks_tree() for sentence in self.sentences)
        return has_trees and not uncovered(self.text, self.start, self.sentences)


class Result(Struct):
    sentences: list[Sentence]
    suggestions: dict[str, list[Item]]


def active_models(project: Project, lang: str, layers: Iterable[str]) -> dict[str, str]:
    return {layer: active_model(project, layer, lang) for layer in layers}


def _models(sheet: Sheet, layers: Iterable[str], *, are_whole: bool) -> dict[str, str]:
    known = sheet.layers()
    names = (name for name in layers if name in known and known[name].is_whole == are_whole)
    return active_models(sheet.project, sheet.entry.lang, names)


def _is_due(made_by: str | None, layer: str, lang: str, model: str) -> bool:
    """A layer of the project's own has nothing to suggest until it has been learnt."""
    if made_by is None:
        return bool(model) or layer in builtin_layers()
    return made_by not in (stamp(lang, model), cache.IMPORTED)


def due_passages(
    sheet: Sheet, layers: Iterable[str], among: range | None = None
) -> dict[int, dict[str, str]]:
    """The passages that lack a parse or fresh suggestions, with the layers due and their models."""
    project, entry = sheet.project, sheet.entry
    starts = {index: sheet.passages[index][0] for index in among or range(len(sheet.passages))}
    stretch = min(starts.values()), max(starts.values())
    parsed = cache.parsed_passages(project, entry, stretch)
    due: dict[int, dict[str, str]] = {index: {} for index, start in starts.items() if start not in parsed}
    for layer, model in _models(sheet, layers, are_whole=False).items():
        made_by = cache.stamps(project, entry.uid, layer, stretch)
        for index, start in starts.items():
            if _is_due(made_by.get(start), layer, entry.lang, model):
                due.setdefault(index, {})[layer] = model
    return dict(sorted(due.items()))


def due_chains(sheet: Sheet, layers: Iterable[str]) -> dict[str, str]:
    """The layers of chains or documents whose suggestions are missing or stale, with their models."""
    project, entry, whole = sheet.project, sheet.entry, cache.WHOLE
    return {
        layer: model
        for layer, model in _models(sheet, layers, are_whole=True).items()
        if _is_due(
            cache.stamps(project, entry.uid, layer, (whole, whole)).get(whole), layer, entry.lang, model
        )
    }


def is_suggested(sheet: Sheet, layer: str, index: int) -> bool:
    """Whether a passage, or the whole, has suggestions that lack nothing, except perhaps the latest model."""
    at = index if index == cache.WHOLE else sheet.passages[index][0]
    made_by = cache.stamps(sheet.project, sheet.entry.uid, layer, (at, at)).get(at, "")
    return made_by.startswith(stamp(sheet.entry.lang, ""))


def sheet_task(sheet: Sheet, index: int, models: dict[str, str]) -> Task:
    """For a passage, or for the whole document once all its passages are parsed."""
    if index == cache.WHOLE:
        return Task(sheet.entry.lang, 0, sheet.text, sheet.known_sentences(), models)
    start, end = sheet.passages[index]
    prompts = {
        layer: list(
            {
                item.start: Item(id=item.id, fragments=item.fragments, label=item.label)
                for item in sheet.project.items(sheet.entry.uid, layer, None, sheet.reach(index))
                if not item.parent and item.status == "accepted"
            }.values()
        )
        for layer in models
        if layer in builtin_layers() and sheet.shape(layer) == "predicate"
    }
    known = sheet.sentences(index) or sheet.given(index)
    return Task(sheet.entry.lang, start, sheet.text[start:end], known, models, prompts)


def save_result(sheet: Sheet, index: int, task: Task, result: Result) -> None:
    project, entry, at = sheet.project, sheet.entry, index if index == cache.WHOLE else task.start
    with project.db.transaction():
        if project.editions.revision(entry.uid) != entry.revision:
            return  # The text was mended meanwhile.
        # The parser's own version of a corrected sentence stays in the cache, for undo.
        if index != cache.WHOLE and not (
            sheet.sentences(index) and cache.parsed_passages(project, entry, (at, at))
        ):
            cache.save_parse(project, entry, at, result.sentences)
        for layer, items in result.suggestions.items():
            cache.save_suggestions(project, entry.uid, layer, at, stamp(task.lang, task.models[layer]), items)
    sheet.forget(None if index == cache.WHOLE else index)


def batches(entries: Iterable[tuple[T, Task]], size: int = BATCH) -> Iterator[list[tuple[T, Task]]]:
    """Runs of about `size` characters: enough for an efficient parse, few enough to keep memory flat."""
    batch, length = [], 0
    for entry in entries:
        batch.append(entry)
        length += len(entry[1].text) + 10
        if length >= size:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
