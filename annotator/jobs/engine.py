"""Parsing and predicting passages. This is where spaCy and the models are loaded."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from annotator.core.documents import by_sentence
from annotator.core.schema import has_chains
from annotator.core.sentences import Sentence, Token, uncovered
from annotator.jobs.tasks import Result, Task
from annotator.layers import load_predictor, load_resolver
from annotator.layers.base import Predictor, Resolver
from annotator.learning.model import Model
from annotator.store.models import model_file
from annotator.store.project import Project
from annotator.syntax.parser import parse_tokens, tokenise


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


def analyse(tasks: Sequence[Task], project: Path | None = None) -> list[Result]:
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
            source = (layer, lang, project if model else None, model)
            if has_chains(layer):
                for _, result in wanted:
                    result.suggestions[layer] = resolver(*source).resolve(result.sentences)
            elif wanted:
                _suggest(predictor(*source), layer, wanted)
    return results


def _suggest(model: Predictor, layer: str, pairs: Sequence[tuple[Task, Result]]) -> None:
    examples = [
        each for task, result in pairs for each in by_sentence(result.sentences, task.prompts.get(layer, ()))
    ]
    suggested = iter(model.suggest(examples))
    for _, result in pairs:
        result.suggestions[layer] = list(chain.from_iterable(islice(suggested, len(result.sentences))))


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
