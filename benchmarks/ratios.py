"""Prints each ratio that Annotator is held to beside its target, from one run of about a quarter of an hour.

python benchmarks/ratios.py CORPORA [--only predict memory start keys workspaces]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from at_scale import keys, start, workspaces
from running import FOUR_LAYERS, Figure, command, scratch_folder, stock_spacy, write_texts

from annotator.core.languages import LANGUAGES


def predict(corpora: Path) -> Iterator[Figure]:
    for lang in LANGUAGES:
        write_texts(corpora, lang, 150_000)
        stock = stock_spacy(lang).seconds
        one = command(f"{lang}, four layers", FOUR_LAYERS).seconds
        two = command(f"{lang}, four layers, 2 jobs", f"{FOUR_LAYERS} --jobs 2").seconds
        yield f"{lang}: four layers / stock spaCy", one / stock, "at most 1.3"
        yield f"{lang}: one worker / two", one / two, "at least 1.7"


def memory(corpora: Path) -> Iterator[Figure]:
    peaks = []
    for tokens in (100_000, 1_000_000):
        write_texts(corpora, "en", tokens)
        peaks.append(command(f"{tokens:,} tokens, 2 jobs", f"{FOUR_LAYERS} --jobs 2").megabytes)
    yield "memory: 1,000,000 tokens / 100,000", peaks[1] / peaks[0], "about 1"
    yield "memory: GB a worker", peaks[1] / 1024, "under 1.5"


PARTS = {each.__name__: each for each in (predict, memory, start, keys, workspaces)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    corpora = arguments.corpora.resolve()
    with scratch_folder():
        figures = [figure for name in arguments.only for figure in PARTS[name](corpora)]
    print("\n| | Measured | Target |\n|---|---|---|")  # As in docs/benchmarks.md.
    for what, result, target in figures:
        print(f"| {what:68} | {result:7.{2 if result < 10 else 0}f} | {target:12} |")


if __name__ == "__main__":
    main()
