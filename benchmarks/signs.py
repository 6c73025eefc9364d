"""Speed, calibration and retraining of the English signs model: python benchmarks/signs.py CORPORA"""

import sys
import time
from pathlib import Path

from msgspec.structs import replace

from annotator.core.documents import Example, by_sentence
from annotator.core.progress import silent
from annotator.formats.jsonl import read
from annotator.layers import load_predictor
from annotator.layers.base import Predictor
from annotator.syntax.parser import parse


def load(path: Path) -> list[Example]:
    documents = list(read(path))
    parses = parse(((document.text, 0) for document in documents), "en")
    return [
        example
        for document, sentences in zip(documents, parses, strict=True)
        for example in by_sentence(sentences, document.layers["signs"])
    ]


def verdicts(predictor: Predictor, examples: list[Example]) -> list[tuple[bool, float]]:
    """For each suggestion, whether it is right, and its confidence."""
    return [
        (
            any((own.span, own.label) == (item.span, item.label) for own in example.items),
            item.suggestion.ranking[0][1],
        )
        for example, items in zip(examples, predictor.suggest(examples), strict=True)
        for item in items
        if item.suggestion
    ]


def share_right(found: list[tuple[bool, float]]) -> str:
    return f"{100 * sum(right for right, _ in found) / len(found):.1f}% of {len(found)} right"


def main(corpora: Path) -> None:
    starter = load_predictor("signs", "en")
    training, held = (
        load(corpora / "data/evans-signs/train.jsonl"),
        load(corpora / "benchmarks/signs-en.jsonl"),
    )
    start = time.process_time()
    starter.suggest(training)
    words = sum(len(each.sentence.tokens) for each in training)
    print(f"Suggesting: {(time.process_time() - start) / words * 1e6:.0f} microseconds a token")
    start = time.process_time()
    model = starter.adapt(training[:1000], "retrained", silent)
    print(f"Retraining on 1,000 sentences: {time.process_time() - start:.1f} s")
    found = verdicts(starter, held)
    print("Starter:", share_right(found))
    print("Retrained:", share_right(verdicts(load_predictor("signs", "en", model), held)))
    for low, high in ((0, 0.6), (0.6, 0.9), (0.9, 1.01)):
        print(f"Confidence from {low}:", share_right([each for each in found if low <= each[1] < high]))

    convention = {"CLN": "CMN1", "CMV1": "VP"}
    renamed = [
        Example(
            each.sentence,
            [replace(item, label=convention.get(item.label, item.label)) for item in each.items],
        )
        for each in held
    ]
    retrained = load_predictor("signs", "en", starter.adapt(renamed[:40], "retrained", silent))
    for name, predictor in (("starter", starter), ("after 40 sentences", retrained)):
        print(f"With {convention}, {name}:", share_right(verdicts(predictor, renamed[40:])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
