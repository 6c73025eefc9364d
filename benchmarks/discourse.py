"""Scores and times the discourse layer: python benchmarks/discourse.py CORPORA [--cache FOLDER] [--large]"""

import argparse
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "recipes"))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from discourse_data import Text, gum
from discourse_samples import unmark
from discourse_scores import baseline, report, scores

import annotator
from annotator.core.documents import Document
from annotator.core.passages import find_passages
from annotator.core.progress import silent
from annotator.formats import FORMATS
from annotator.formats.rs3.nodes import Run
from annotator.layers import load_starter
from annotator.layers.discourse.predictor import Predictor
from annotator.syntax.parser import parse


def timed(title: str, tokens: int, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    print(
        f"{title:24} {tokens:>9,} tokens {seconds:7.2f} s {1e6 * seconds / tokens:6.1f} µs a token",
        flush=True,
    )


def speed(predictor: Predictor, texts: Sequence[Text], times: int) -> None:
    examples = [example for text in texts for example in text.examples(text.parses)] * times
    size = sum(len(each.sentence.tokens) for each in examples)
    timed("predicting", size, lambda: predictor.suggest(examples))
    documents = [
        Document(
            id=text.name,
            text=text.text,
            lang="en",
            layers={"discourse": [item for each in text.examples(text.parses) for item in each.items]},
            sentences=text.parses,
        )
        for text in texts
    ] * times
    with tempfile.TemporaryDirectory() as folder:
        timed("writing rs3", size, lambda: FORMATS["rs3"].write(documents, Path(folder)))
        timed("reading rs3", size, lambda: annotator.read(folder))
    if times == 1:
        passages = [
            (text.text[start:end], start) for text in texts for start, end in find_passages(text.text)
        ]
        list(parse(passages[:1], "en"))
        timed("parsing", size, lambda: list(parse(passages, "en")))
        timed("retraining", size, lambda: predictor.adapt(examples, "ours", silent))


def dutch() -> Iterator[Text]:
    """Sentences written and labelled by a language model for this project. No model was fitted to them."""
    for line in Path(__file__).with_name("discourse_nl.txt").read_text("utf-8").splitlines():
        text, items = unmark(line)
        starts, ends = (sorted({item[edge] for item in items}) for edge in ("start", "end"))
        runs = [
            Run(starts.index(each["start"]), ends.index(each["end"]) + 1, each["label"]) for each in items
        ]
        segments = list(zip(starts, ends, strict=True))
        yield Text(text, text, [(0, len(text))], segments, runs, next(parse([(text, 0)], "nl")), [])


def retraining(starter: Predictor, texts: Sequence[Text]) -> None:
    """On every other text of genres that the starter has not seen, scored on the rest."""
    examples = [example for text in texts[::2] for example in text.examples(text.parses)]
    retrained = Predictor("en", starter.adapt(examples, "ours", silent))
    for name, predictor in (("before", starter), (f"after {len(examples)}", retrained)):
        print(f"{name:16}", scores(predictor.suggest, texts[1::2]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds data/")
    parser.add_argument("--cache", type=Path, help="a folder to keep the parses in")
    parser.add_argument("--large", action="store_true", help="also time a million tokens")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    english = Predictor("en")
    parts = {part: gum(arguments.corpora, part, arguments.cache) for part in ("dev-open", "dev-nc")}
    for part, texts in (*parts.items(), ("both", parts["dev-open"] + parts["dev-nc"])):
        print(part)
        print(f"{'baseline':16}", scores(baseline, texts))
        report(english, texts)
    print("The Dutch model, on the English of both")
    report(Predictor("en", starter=load_starter("discourse", "nl")), texts)
    print("Dutch", f"{'baseline':16}", scores(baseline, sentences := list(dutch())))
    report(Predictor("nl"), sentences)
    retraining(english, parts["dev-nc"])
    for times in (1, 95) if arguments.large else (1,):
        speed(english, parts["dev-open"], times)
