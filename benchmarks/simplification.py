"""SARI, speed and a sample to judge: python benchmarks/simplification.py CORPORA [SEED [SIZE]]"""

import csv
import html
import json
import lzma
import random
import re
import sys
import tarfile
import time
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from annotator.analysis.readability.counts import Counts
from annotator.analysis.readability.formulas import grade_level, idea_density
from annotator.analysis.simplification import SOURCE_SCHEMES, Options, simplify
from annotator.analysis.simplification.measures import before_and_after, sari
from annotator.core.documents import by_sentence
from annotator.jobs.engine import analyse
from annotator.jobs.tasks import Result, Task

SETTINGS = {
    "No scheme": Options(frozenset()),
    "The source's schemes": Options(SOURCE_SCHEMES),
    "The source's schemes, spans from the clauses layer": Options(SOURCE_SCHEMES, "clauses"),
    "All schemes": Options(),
    "All schemes, spans from the clauses layer": Options(spans="clauses"),
}


def members(archive: Path, folder: str) -> Iterator[str]:
    with tarfile.open(archive) as files:
        for member in files:
            if member.isfile() and member.name.startswith(folder):
                yield files.extractfile(member).read().decode("utf-8-sig", "replace")


def untokenised(words: str) -> str:
    words = re.sub(r"''\s(.*?)\s''", r'"\1"', words)
    return re.sub(r" ([,.;:!?)%]|'s\b|n't)", r"\1", words).replace("( ", "(").replace(" - ", "-")


def news(data: Path, lang: str) -> Iterator[str]:
    for part in ("train", "dev"):
        for article in members(data / f"opener-news/{lang}-{part}.tar.xz", ""):
            words = re.findall(r'<wf [^>]*sent="(\d+)"[^>]*>(?:<!\[CDATA\[)?(.*?)(?:]]>)?</wf>', article)
            for _, sentence in groupby(words, itemgetter(0)):
                yield untokenised(html.unescape(" ".join(word for _, word in sentence)))


def held_out(data: Path, lang: str) -> list[str]:
    """News, encyclopedia and books, in sentences and paragraphs."""
    if lang == "en":
        with lzma.open(data / "wikisplit/validation.tsv.xz", "rt", encoding="utf-8") as pairs:
            halves = [half for pair in pairs for half in pair.strip().split("\t")[1].split(" <::::> ")]
        with lzma.open(data / "clear/dev.csv.xz", "rt", encoding="utf-8") as rows:
            books = [line for row in list(csv.DictReader(rows))[::8] for line in row["Excerpt"].splitlines()]
        other = [*map(untokenised, halves[::13]), *books]
    else:
        books = members(data / "openboek/openboek-dev.tar.xz", "tokenized")
        other = [untokenised(line.rpartition("|")[2]) for book in books for line in book.splitlines()]
        for article in members(data / "clin26/clin26-dev.tar.xz", "ne/"):
            sentences = [re.findall(r"^\S+\t\d+\t(\S+)", each, re.M) for each in article.split("\n\n")]
            other += [untokenised(" ".join(words)) for words in sentences]
    return list(dict.fromkeys(filter(str.strip, [*news(data, lang), *other])))


def analysed(texts: list[str], lang: str, *layers: str) -> list[tuple[str, Result]]:
    tasks = [Task(lang, 0, text, [], dict.fromkeys(layers, "")) for text in texts]
    return list(zip(texts, analyse(tasks), strict=True))


def results(text: str, found: Result, lang: str, options: Options):
    clauses = by_sentence(found.sentences, found.suggestions.get("clauses", ()))
    for signs, spans in zip(by_sentence(found.sentences, found.suggestions["signs"]), clauses, strict=True):
        yield signs.sentence, simplify(text, signs.sentence, signs.items, spans.items, lang, options)


def score(path: Path) -> None:
    documents = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    parsed = analysed([document["text"] for document in documents], "en", "signs", "clauses")
    for name, options in SETTINGS.items():
        outputs = [[result for _, result in results(*each, "en", options)] for each in parsed]
        cases = [
            (
                document["text"],
                " ".join(text for each in output for text in each.sentences),
                document["meta"]["references"],
            )
            for document, output in zip(documents, outputs, strict=True)
        ]
        changed = sum(any(each.step for each in output) for output in outputs) / len(outputs)
        print(f"{name}: SARI {sari(cases):.1f}, {changed:.0%} changed")


def sample(data: Path, lang: str, seed: int = 1, size: int = 100) -> None:
    parsed = analysed(held_out(data, lang), lang, "signs")
    start = time.process_time()
    done = [(text, *each) for text, found in parsed for each in results(text, found, lang, Options())]
    spent = time.process_time() - start
    changed = [entry for entry in done if entry[2].step]
    print(f"\n{lang}: {len(changed)} of {len(done)} sentences changed, {spent / len(done) * 1e3:.2f} ms each")
    for name, counts in zip(
        ("Before", "After"),
        zip(*(before_and_after(*entry[1:], lang) for entry in changed), strict=True),
        strict=True,
    ):
        total = sum(counts, Counts())
        print(f"{name}: grade {grade_level(total, lang):.1f}, idea density {idea_density(total):.3f}")
    for number, (text, sentence, result) in enumerate(
        random.Random(seed).sample(changed, min(size, len(changed))), 1
    ):
        print(f"{number}. {text[sentence.start : sentence.end]}\n   > {' | '.join(result.sentences)}")


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    score(corpora / "benchmarks/simplification-en.jsonl")
    for language in ("en", "nl"):
        sample(corpora / "data", language, *map(int, sys.argv[2:]))
