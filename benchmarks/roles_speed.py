"""The roles models' cost in CPU time, and their confidence: python benchmarks/roles_speed.py CORPORA"""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from threadpoolctl import threadpool_limits

from annotator.core.documents import Example, by_sentence
from annotator.core.items import Item, places
from annotator.formats import jsonl
from annotator.layers import load_predictor
from annotator.syntax.parser import parse


def calibration(examples: Sequence[Example], found: Sequence[list[Item]]) -> None:
    """For the arguments of predicates that the gold has too: how many are exactly right, by confidence."""
    bands = defaultdict(list)
    for example, items in zip(examples, found, strict=True):
        gold = {(parent[:1], own, item.label) for (parent, own), item in places(example.items)}
        verbs = {parent for parent, _, _ in gold}
        for (parent, own), item in places(items):
            if parent and parent[:1] in verbs and item.label[1] != "-" and item.suggestion:
                confidence = item.suggestion.confidence or 0
                bands[min(int(confidence * 5), 4)].append((confidence, (parent[:1], own, item.label) in gold))
    for _, band in sorted(bands.items()):
        confidence, right = map(mean, zip(*band, strict=True))
        print(f"  confidence {confidence:.2f}: {right:.2f} of {len(band)} right")


def main(corpora: Path) -> None:
    for lang in ("en", "nl"):
        documents = list(jsonl.read(corpora / "benchmarks" / f"roles-{lang}.jsonl"))
        parses = parse(((document.text, 0) for document in documents), lang)
        examples = [
            example
            for document, sentences in zip(documents, parses, strict=True)
            for example in by_sentence(sentences, document.layers.get("roles", []))
        ]
        bare, predictor = [Example(each.sentence, []) for each in examples], load_predictor("roles", lang)
        predictor.suggest(bare[:50])
        start = time.process_time()
        found = predictor.suggest(bare)
        spent = 1e6 * (time.process_time() - start) / sum(len(each.sentence.tokens) for each in bare)
        print(f"{lang}: {spent:.0f} µs a word")
        if lang == "en":
            calibration(examples, found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    with threadpool_limits(1):
        main(parser.parse_args().corpora)
