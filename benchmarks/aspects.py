"""The aspects models on texts that people labelled, and their cost: python benchmarks/aspects.py CORPORA

None of these corpora goes into the starter models.
"""

import argparse
import json
import lzma
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

import numpy as np
from lxml import etree
from threadpoolctl import threadpool_limits

from annotator.core.documents import Example, by_sentence, unmarked
from annotator.core.items import Item
from annotator.core.opinions import is_implicit, merged, polarity
from annotator.core.progress import silent
from annotator.formats import jsonl
from annotator.layers import load_starter
from annotator.layers.aspects import reading
from annotator.layers.aspects.marks import Marks
from annotator.layers.aspects.network import AttentiveSteps
from annotator.layers.aspects.predictor import Predictor
from annotator.layers.aspects.vocabulary import Vocabulary
from annotator.syntax.parser import parse

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
from aspects_data import Line, Text, other_texts, parsed, placed

_MAIN = {"SERVICE": "Service", "LOCATION": "Location", "FOOD_DRINKS": "Food", "Drinks": "Food"}
_SENTENCES = 1_000


def flat(texts: Sequence[Text], lang: str) -> list[Example]:
    return [example for text in parsed(texts, lang) for example in text]


def gold(path: Path, lang: str) -> list[Example]:
    documents = list(jsonl.read(path))
    parses = parse(((document.text, 0) for document in documents), lang)
    return [
        example
        for document, sentences in zip(documents, parses, strict=True)
        for example in by_sentence(sentences, document.layers["aspects"])
    ]


def oats(path: Path) -> Iterator[Text]:
    """Hotel reviews, with the main categories that the restaurant scheme has too."""
    for review in etree.fromstring(lzma.decompress(path.read_bytes())):
        lines = []
        for sentence in review.iter("sentence"):
            text, items = sentence.findtext("text"), []
            for opinion in sentence.iter("Opinion"):
                label, term = _MAIN.get(opinion.get("category").partition("#")[0], ""), opinion.get("target")
                if term == "NULL":
                    items.append(placed(0, len(text), label, implicit=True))
                elif text.startswith(term, start := int(opinion.get("target_from"))):
                    items.append(placed(start, start + len(term), label))
            lines += [Line(text, items)] if text and text.strip() else []
        if any(line.items for line in lines):
            yield lines


def context(examples: Sequence[Example]) -> None:
    """Whether roles and coreference help to find the main category of given targets."""
    model = load_starter("aspects", "en")
    mains = [label.partition("-")[0] for label in model.settings["labels"]]
    mains = [
        _MAIN.get(main, main) if main in ("Service", "Location", "Food", "Drinks") else "" for main in mains
    ]
    read = reading.Reading(examples, "en", AttentiveSteps(model.arrays), Vocabulary(model.arrays))
    marks, usual = Marks(examples, read.batch), (reading.UNSURE, reading.CLOSE)
    targets, right = marks.targets(), {(aspect.owner, aspect.category) for aspect in marks.aspects}
    for title, limits in (("never", (0, 0)), ("always", (1.1, 0)), ("when unsure", usual)):
        reading.UNSURE, reading.CLOSE = limits
        best = read.about(targets).categories()[0].shares.argmax(axis=1)
        hits = np.array([(row, mains[column]) in right for row, column in enumerate(best)])
        terms, implicit = hits[~targets.implicit], hits[targets.implicit]
        print(
            f"Main category, with roles and coreference {title}: {terms.mean():.1%} of {len(terms)} terms, "
            f"{implicit.mean():.1%} of {len(implicit)} implicit targets"
        )


def implicit_targets(examples: Sequence[Example], predictor: Predictor) -> None:
    found = predictor.suggest([unmarked(example) for example in examples])
    counts = Counter(
        (any(map(is_implicit, example.items)), any(map(is_implicit, items)))
        for example, items in zip(examples, found, strict=True)
    )
    right, missed, extra = counts[True, True], counts[True, False], counts[False, True]
    print(f"Implicit targets: precision {right / (right + extra):.1%}, recall {right / (right + missed):.1%}")


def expressions(path: Path, predictor: Predictor) -> None:
    """On OpeNER, for the targets that both sides have."""
    sentences = [each for each in json.loads(path.read_text("utf-8")) if each["opinions"]][:_SENTENCES]
    counts = Counter[str]()

    def spans(part: list[list[str]]) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(map(int, span.split(":"))) for span in part[1])

    found = predictor.suggest(flat([[Line(each["text"])] for each in sentences], "en"))
    for sentence, items in zip(sentences, found, strict=True):
        for target in (item for item in items if not item.parent and not is_implicit(item)):
            wanted = [
                (spans(each["Polar_expression"]), each["Polarity"].lower())
                for each in sentence["opinions"]
                if any(start <= target.start and target.end <= end for start, end in spans(each["Target"]))
            ]
            counts["gold"] += len(wanted)
            for item in (item for item in items if item.parent == target.id and wanted):
                near = [sign for own, sign in wanted if any(a < item.end and item.start < b for a, b in own)]
                exact = any(own == item.fragments for own, _ in wanted)
                counts.update(offered=1, exact=exact, overlapping=bool(near), sign=merged(item.label) in near)
    exact, overlapping = (
        2 * counts[key] / (counts["gold"] + counts["offered"]) for key in ("exact", "overlapping")
    )
    print(
        f"{counts['gold']} expressions: F1 {exact:.1%} exact and {overlapping:.1%} overlapping, "
        f"with the right sign in {counts['sign'] / counts['overlapping']:.1%}"
    )


def calibration(title: str, examples: Sequence[Example], predictor: Predictor) -> None:
    bands = defaultdict(list)
    for example, items in zip(examples, predictor.suggest(list(map(unmarked, examples))), strict=True):
        wanted = {_verdict(item) for item in example.items}
        for item in (item for item in items if not item.parent and not is_implicit(item)):
            confidence = item.suggestion.confidence
            bands[(confidence > 0.5) + (confidence > 0.8)].append((confidence, _verdict(item) in wanted))
    means = [map(mean, zip(*band, strict=True)) for _, band in sorted(bands.items())]
    print(
        f"{title}, confidence and share right:", "; ".join(f"{sure:.2f} {right:.2f}" for sure, right in means)
    )


def polarity_change(examples: Sequence[Example], *predictors: Predictor) -> None:
    """Before and after retraining. The terms that only retraining finds are harder, so they stand apart."""
    wanted = {
        (at, item.span): polarity(item) for at, example in enumerate(examples) for item in example.items
    }
    before, after = (
        {
            (at, item.span): polarity(item) == wanted[at, item.span]
            for at, items in enumerate(predictor.suggest(list(map(unmarked, examples))))
            for item in items
            if (at, item.span) in wanted and not item.parent and not is_implicit(item)
        }
        for predictor in predictors
    )
    both, new = before.keys() & after.keys(), after.keys() - before.keys()
    print(
        f"Right polarity on the {len(both)} terms that both find: {sum(map(before.get, both))} before, "
        f"{sum(map(after.get, both))} after; on the {len(new)} new ones: {sum(map(after.get, new))}"
    )


def _verdict(item: Item) -> tuple[object, str]:
    return item.span, polarity(item)


def cost(title: str, texts: Sequence[Text], predictor: Predictor) -> list[list[Item]]:
    start = time.process_time()
    examples = [unmarked(example) for example in flat(texts, predictor.lang)]
    parsing = time.process_time() - start
    predictor.suggest(examples[:200])
    start = time.process_time()
    found = predictor.suggest(examples)
    seconds, words = time.process_time() - start, sum(len(example.sentence.tokens) for example in examples)
    print(f"{title}: {1e6 * seconds / words:.0f} µs a word, {seconds / parsing:.0%} of the parse")
    return found


def noise(data: Path, predictor: Predictor) -> None:
    for kind, texts in other_texts(data, predictor.lang, "dev").items():
        texts = [text[: _SENTENCES // len(texts)] for text in texts]
        found = cost(f"{predictor.lang} {kind}", texts, predictor)
        alone = predictor.suggest([Example(example.sentence, []) for example in flat(texts, predictor.lang)])
        rates = (
            1000 * sum(not item.parent for own in each for item in own) / len(each) for each in (found, alone)
        )
        print(
            "  {:.0f} targets in 1,000 sentences, or {:.0f} if each stands alone".format(*rates),
            f"({len(found)})",
        )


def main(corpora: Path) -> None:
    data, sets = corpora / "data", corpora / "benchmarks"
    english, reviews = Predictor("en"), list(oats(data / "oats/hotels-dev.xml.xz"))
    cost("Hotel reviews", reviews, english)
    context(hotels := flat(reviews, "en"))
    implicit_targets(hotels, english)
    expressions(data / "opener-hotel-en/dev.json", english)
    calibration("MAMS", gold(sets / "aspects-en.jsonl", "en"), english)
    for starter in (english, Predictor("nl")):
        lang = starter.lang
        noise(data, starter)
        learnt, held = (gold(sets / f"aspects-{lang}-hotel{part}.jsonl", lang) for part in (".train", ""))
        start = time.process_time()
        adaptation = starter.adapt(learnt, "discarded", silent)
        print(f"Retraining on {len(learnt):,} sentences: {time.process_time() - start:.1f} s")
        calibration(f"{lang} hotels, starter", held, starter)
        calibration(f"{lang} hotels, retrained", held, retrained := Predictor(lang, adaptation))
        polarity_change(held, starter, retrained)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    with threadpool_limits(1):
        main(parser.parse_args().corpora)
