"""Parsing and predicting passages. This is where spaCy and the models are loaded."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from threadpoolctl import ThreadpoolController

from annotator.core.documents import Example, by_sentence, unmarked
from annotator.core.items import Item, Suggestion
from annotator.core.schema import builtin_layers
from annotator.core.sentences import Sentence, Token, uncovered
from annotator.core.spans import touch
from annotator.jobs.tasks import Result, Task
from annotator.layers import load_own, load_predictor, load_resolver, resolved
from annotator.layers.base import Predictor, Resolver
from annotator.learning.model import Model
from annotator.store.models import model_file
from annotator.store.project import Project
from annotator.syntax.parser import parse_tokens, tokenise

# On matrices this small, the threads of a BLAS only get in each other's way.
_THREADS = ThreadpoolController()


def _adaptation(project: Path | None, model: str) -> Model | None:
    if not (project and model):
        return None
    with Project(project) as opened:
        return Model.from_bytes(model_file(opened, model))


@lru_cache(maxsize=8)
def predictor(layer: str, lang: str, project: Path | None = None, model: str = "") -> Predictor:
    return load_predictor(layer, lang, _adaptation(project, model))


@lru_cache(maxsize=4)
def resolver(layer: str, lang: str, project: Path | None = None, model: str = "") -> Resolver:
    return load_resolver(layer, lang, _adaptation(project, model))


@lru_cache(maxsize=8)
def _own(lang: str, project: Path | None, model: str) -> Any:
    return load_own("", lang, _adaptation(project, model))


def _learner(layer: str, lang: str, project: Path | None, model: str) -> Any:
    """None for a layer of a project's own that has yet to be learnt."""
    if known := builtin_layers().get(layer):
        return (resolver if known.is_whole else predictor)(layer, lang, project if model else None, model)
    return _own(lang, project, model) if project and model else None


def analyse(tasks: Sequence[Task], project: Path | None = None) -> list[Result]:
    with _THREADS.limit(limits=1):
        return _analyse(tasks, project)


def _analyse(tasks: Sequence[Task], project: Path | None) -> list[Result]:
    results = [Result([], {layer: [] for layer in task.models}) for task in tasks]
    for lang in sorted({task.lang for task in tasks}):
        pairs = [(task, result) for task, result in zip(tasks, results, strict=True) if task.lang == lang]
        _parse(pairs, lang)
        for layer, model in {entry for task, _ in pairs for entry in task.models.items()}:
            wanted = [
                (task, result)
                for task, result in pairs
                if task.models.get(layer) == model and result.sentences
            ]
            learner = _learner(layer, lang, project, model) if wanted else None
            if learner and hasattr(learner, "resolve"):
                for task, result in wanted:
                    result.suggestions[layer] = resolved(learner, result.sentences, task.text)
            elif learner:
                _suggest(learner, layer, wanted)
    return results


def _suggest(model: Predictor, layer: str, pairs: Sequence[tuple[Task, Result]]) -> None:
    examples = [
        each for task, result in pairs for each in by_sentence(result.sentences, task.prompts.get(layer, ()))
    ]
    # Suggestions are shared, so what one person marked may add to them, unseen, but never change them.
    suggested = model.suggest([unmarked(example) for example in examples])
    missed = [
        (items, Example(example.sentence, marked))
        for example, items in zip(examples, suggested, strict=True)
        if (marked := [each for each in example.items if not _is_found(each, items)])
    ]
    for (items, example), more in zip(
        missed, model.suggest([example for _, example in missed]) if missed else (), strict=True
    ):
        items += _prompted(more, example.items)
    remaining = iter(suggested)
    for _, result in pairs:
        result.suggestions[layer] = list(chain.from_iterable(islice(remaining, len(result.sentences))))


def _is_found(predicate: Item, among: Sequence[Item]) -> bool:
    return any(not item.parent and touch(item.fragments, predicate.fragments) for item in among)


def _prompted(items: Sequence[Item], marked: Sequence[Item]) -> list[Item]:
    predicates = {
        item.id: replace(item, suggestion=replace(item.suggestion or Suggestion(), prompted=True))
        for item in items
        if not item.parent and _is_found(item, marked)
    }
    return [*predicates.values(), *(item for item in items if item.parent in predicates)]


def _unparsed(task: Task) -> Iterator[tuple[Sequence[Token], Sentence | None]]:
    """Runs of tokens that need a tree, each with the sentence that gave them, if one did."""
    for sentence in task.sentences:
        if sentence.lacks_tree():
            yield sentence.tokens, sentence
    for text, start in uncovered(task.text, task.start, task.sentences):
        yield tokenise(text, start, task.lang), None


def _parse(pairs: Sequence[tuple[Task, Result]], lang: str) -> None:
    runs = [(result, tokens, given) for task, result in pairs for tokens, given in _unparsed(task)]
    # With nothing to parse, gold trees need no pipeline.
    parsed = parse_tokens(((tokens, given is not None) for _, tokens, given in runs), lang) if runs else ()
    for (result, _, given), sentences in zip(runs, parsed, strict=True):
        result.sentences += [Sentence(sentences[0].tokens, "tokens", given.original)] if given else sentences
    for task, result in pairs:
        result.sentences += [sentence for sentence in task.sentences if not sentence.lacks_tree()]
        result.sentences.sort(key=lambda sentence: sentence.start)
