"""Real running text of a given size, for the timings."""

import json
import lzma
import re
from itertools import cycle
from pathlib import Path


def paragraphs(corpora: Path, lang: str) -> list[str]:
    if lang == "en":
        lines = (corpora / "benchmarks" / "readability-en.train.jsonl").read_text("utf-8").splitlines()
        return [part for line in lines for part in json.loads(line)["text"].split("\n") if part.strip()]
    with lzma.open(corpora / "data" / "up-dutch" / "nl_alpino-up-train.conllup.xz", "rt") as rows:
        sentences = [row.removeprefix("# text = ").strip() for row in rows if row.startswith("# text = ")]
    return [" ".join(sentences[first : first + 5]) for first in range(0, len(sentences), 5)]


def running_text(corpora: Path, lang: str, tokens: int) -> str:
    return _filled(paragraphs(corpora, lang), tokens)


def _filled(parts: list[str], tokens: int) -> str:
    taken = []
    for paragraph in cycle(parts):
        taken.append(paragraph)
        tokens -= len(re.findall(r"\w+|[^\w\s]", paragraph))
        if tokens <= 0:
            break
    return "\n\n".join(taken)


def reviews(corpora: Path, tokens: int) -> str:
    """English hotel reviews, five sentences to a paragraph."""
    lines = (corpora / "benchmarks" / "aspects-en-hotel.train.jsonl").read_text("utf-8").splitlines()
    sentences = [json.loads(line)["text"] for line in lines]
    return _filled([" ".join(sentences[first : first + 5]) for first in range(0, len(lines), 5)], tokens)
