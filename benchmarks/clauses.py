"""Scores, speed and retraining of the English clauses model: python benchmarks/clauses.py CORPORA"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

sys.path.insert(0, str(Path(__file__).parents[1] / "recipes"))

import clauses_data as corpus
from clauses_scores import predicted_tags, report, token_f1

from annotator.core.documents import Example
from annotator.core.items import Item, new_id
from annotator.core.progress import silent
from annotator.core.schema import get_layer
from annotator.layers import load_predictor
from annotator.layers.clauses.predictor import Predictor
from annotator.learning.metrics import Scores
from annotator.syntax.parser import parse


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def f1(predictor: Predictor, examples: Sequence[Example]) -> str:
    scores = Scores(get_layer("clauses"))
    for example, items in zip(examples, predictor.suggest(examples), strict=True):
        scores.add(example.items, items)
    return f"{scores.total.f1:.3f}"


def speed(starter: Predictor, texts: Sequence[str]) -> None:
    """In batches of the size that prediction uses."""
    signs, spent, words = load_predictor("signs", "en"), defaultdict[str, float](float), 0
    for first in range(0, len(texts), 200):
        start = time.process_time()
        parses = parse(((text, 0) for text in texts[first : first + 200]), "en")
        examples = [Example(each, []) for sentences in parses for each in sentences]
        spent["parse"] += time.process_time() - start
        for name, predictor in (("signs", signs), ("clauses after signs", starter)):
            start = time.process_time()
            predictor.suggest(examples)
            spent[name] += time.process_time() - start
        words += sum(len(each.sentence.tokens) for each in examples)
    print("Microseconds a token:", {name: round(1e6 * own / words) for name, own in spent.items()})


def retraining(starter: Predictor, examples: list[Example]) -> None:
    """The starter's own spans stand in for a person's, who keeps two conventions of their own."""

    def own(item: Item, example: Example) -> Item:
        if item.label == "verbal":  # Without the verb.
            words = (token for token in example.sentence.tokens if token.start > item.start)
            start = next(
                (token.start for token in words if token.form == "that" and token.end < item.end), item.start
            )
            return replace(item, fragments=((start, item.end),))
        return replace(item, label="relative") if item.label in ("complex-NP", "restrictive") else item

    changed = [
        Example(example.sentence, [own(item, example) for item in items])
        for example, items in zip(examples, starter.suggest(examples), strict=True)
    ]
    learnt, held = changed[::2], changed[1::2]
    print("With other conventions, starter:", f1(starter, held))
    for size in (40, 200):
        retrained = Predictor("en", starter.adapt(learnt[:: len(learnt) // size][:size], "retrained", silent))
        print(f"  retrained on {size} sentences:", f1(retrained, held))
    print("With the corpus's spans, starter:", f1(starter, examples[1::2]))
    print(
        "  retrained on the other half:",
        f1(Predictor("en", starter.adapt(examples[::2], "", silent)), examples[1::2]),
    )
    print(
        f"Retraining on 1,000 sentences: {seconds(lambda: starter.adapt(changed[:1000], '', silent)):.1f} s"
    )


def out_of_reach(sequences: Sequence[corpus.Judged], lessons: Sequence[corpus.Lesson]) -> None:
    """The shares of the complex task's tokens for which the layer has no answer."""
    pairs = [(each, lesson) for each, lesson in zip(sequences, lessons, strict=True) if not each.coordinates]
    size = sum(len(each.tags) for each, _ in pairs)
    unknown = sum(len(each.tags) for each, _ in pairs if each.label == corpus.UNKNOWN)
    closed = sum(len(each.tags) for each, lesson in pairs if each.label and not lesson.label)
    print(f"Undecided: {unknown / size:.1%}; with a span that ends before its trigger: {closed / size:.1%}")


def main(corpora: Path) -> None:
    starter, folder = Predictor("en"), corpora / "data/evans-spans"
    sequences = corpus.evans(folder, "dev")
    parses = corpus.parse_whole(each.text for each in sequences)
    lessons = corpus.given(sequences, parses)
    report(starter, sequences, lessons)

    seen = {each.text for each in corpus.evans(folder, "train")}
    tagged = predicted_tags(starter, sequences, lessons)
    fresh = [(each, tags) for each, tags in zip(sequences, tagged, strict=True) if each.text not in seen]
    if fresh:
        scores = [round(token_f1(*zip(*fresh, strict=True), task), 3) for task in (True, False)]
        print(
            f"Token F1 on the {len(fresh)} of {len(sequences)} sequences whose sentence is not in train:",
            scores,
        )

    out_of_reach(sequences, lessons)
    speed(starter, list(parses))
    spans = defaultdict[str, dict](dict)
    for each in sequences:
        if each.span and each.label != corpus.UNKNOWN:
            spans[each.text][each.span] = Item(id=new_id(), fragments=(each.span,), label=each.label)
    retraining(starter, [Example(sentence, list(spans[text].values())) for text, sentence in parses.items()])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
