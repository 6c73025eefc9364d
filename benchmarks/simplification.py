"""SARI, speed and a sample to judge: python benchmarks/simplification.py CORPORA [SEED [SIZE]]"""

import csv
import json
import lzma
import random
import re
import sys
import tarfile
import time
from collections.abc import Iterator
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


def held_out(data: Path, lang: str) -> list[str]:
    """Sentences and paragraphs of the development splits."""
    if lang == "en":
        trees = [
            text for part in ("open", "nc") for text in members(data / f"gum/gum-dev-{part}.tar.xz", "dep")
        ]
        plain = [
            line for text in members(data / "onestopenglish/dev.tar.xz", "Adv") for line in text.splitlines()
        ]
    else:
        trees = [
            lzma.decompress(path.read_bytes()).decode() for path in sorted(data.glob("up-dutch/*-dev.*"))
        ]
        with (data / "dutch-municipal-simplification/dev.csv").open(encoding="utf-8") as rows:
            plain = [row["Complex"] for row in csv.DictReader(rows)]
    return [*re.findall(r"^# text = (.*)", "\n".join(trees), re.MULTILINE), *filter(str.strip, plain)]


def analysed(texts: list[str], lang: str, *layers: str) -> list[tuple[str, Result]]:
    tasks = [Task(lang, 0, text, [], dict.fromkeys(layers, "")) for text in texts]
    return list(zip(texts, analyse(tasks), strict=True))


def results(text: str, found: Result, lang: str, options: Options):
    clauses = by_sentence(found.sentences, found.suggestions.get("clauses", ()))
    for (sentence, signs), (_, spans) in zip(
        by_sentence(found.sentences, found.suggestions["signs"]), clauses, strict=True
    ):
        yield sentence, simplify(text, sentence, signs, spans, lang, options)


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
