"""Texts with their polarity, on this project's own parse. Parses are kept in a folder."""

import ast
import html
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import aspects_data
import msgspec
from coreference_data import unpacked
from lxml import etree
from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.opinions import merged, polarity
from annotator.jobs.predicting import analysed

_SIGNS = {"positive": 1, "neutral": 0, "negative": -1}
_CLEAR_TWEET = 0.5
"""Of ratings from -4 to 4."""


def _document(name: str, text: str, lang: str, sign: float, **meta: object) -> Document:
    """`sign` is above 0 for positive, below for negative, and 0 for neither."""
    return Document(id=name, text=text, lang=lang, meta={"sign": sign, **meta})


def films(data: Path, split: str = "train") -> Iterator[Document]:
    for path in unpacked(data / f"movie-reviews/{split}.tar.xz", "*/cv*.txt"):
        sign, text = 1 if path.parent.name == "pos" else -1, path.read_text("utf-8")
        yield _document(f"{path.parent.name}/{path.name}", text, "en", sign, fold=int(path.name[2]))


def tweets(data: Path, split: str = "train") -> Iterator[Document]:
    for line in (data / f"vader-tweets/{split}.tsv").read_text("utf-8").splitlines():
        name, mean, text = line.split("\t", 2)
        sign = float(mean) / 4 if abs(float(mean)) >= _CLEAR_TWEET else 0
        yield _document(name, html.unescape(text), "en", sign, rating=float(mean))


def _sign(line: aspects_data.Line) -> float:
    signs = [_SIGNS[merged(polarity(item))] for item in line.items if not item.parent]
    return fmean(signs) if signs else 0


def products(data: Path) -> Iterator[Document]:
    """Hu and Liu's sentences that speak of a feature. The others are not always neutral."""
    for product, text in enumerate(aspects_data.hu_liu(data)):
        for number, line in enumerate(text):
            if sign := _sign(line):
                yield _document(f"{product}-{number}", line.text.strip(), "en", sign, fold=product)


def written(lang: str) -> Iterator[Document]:
    """The sentences of this project's model-written, model-labelled reviews."""
    for path in sorted(aspects_data.REVIEWS.glob(f"{lang}-*.txt")):
        for review, text in enumerate(aspects_data.written(path)):
            for number, line in enumerate(text):
                yield _document(f"{path.stem}-{review}-{number}", line.text, lang, _sign(line), fold=review)


def oats(data: Path, domain: str, most: int = 80) -> Iterator[Document]:
    """Whole reviews, as many of each kind, by the balance of their opinions. For scoring only."""
    root = etree.fromstring(lzma.decompress((data / f"oats/{domain}-train.xml.xz").read_bytes()))
    room = {True: most, False: most}
    for review in root:
        signs = [_SIGNS.get(each.get("polarity", "").lower(), 0) for each in review.iter("Opinion")]
        if signs and abs(sign := fmean(signs)) > 0.3 and room[sign > 0]:
            room[sign > 0] -= 1
            text = " ".join(each.text or "" for each in review.iter("text"))
            yield _document(review.get("rid"), text, "en", sign)


def translated(data: Path, domain: str, most: int = 150) -> Iterator[Document]:
    """M-ABSA's machine-translated Dutch sentences, as many of each kind. For scoring only."""
    room = {True: most, False: most}
    for number, line in enumerate((data / f"m-absa/nl/{domain}-train.txt").read_text("utf-8").splitlines()):
        text, _, triplets = line.partition("####")
        try:
            signs = {_SIGNS.get(each[-1], 0) for each in ast.literal_eval(triplets)}
        except (SyntaxError, ValueError):
            continue
        if signs in ({1}, {-1}) and room[(sign := signs.pop()) > 0]:
            room[sign > 0] -= 1
            yield _document(str(number), text, "nl", sign)


def corpora(data: Path) -> dict[str, Callable[[], Iterator[Document]]]:
    return {
        "films": lambda: films(data),
        "tweets": lambda: tweets(data),
        "products": lambda: products(data),
        "written-en": lambda: written("en"),
        "written-nl": lambda: written("nl"),
        "hotels-en": lambda: oats(data, "hotels"),
        "food-en": lambda: oats(data, "amazon_ff"),
        "hotels-nl": lambda: translated(data, "hotel"),
        "food-nl": lambda: translated(data, "food"),
        "phones-nl": lambda: translated(data, "phone"),
        "tweets-dev": lambda: tweets(data, "dev"),
        "films-dev": lambda: films(data, "dev"),
    }


def _cached(path: Path, make: Callable[[], list[Document]]) -> list[Document]:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(make()))
    return msgspec.json.decode(path.read_bytes(), type=list[Document])


def parsed(name: str, data: Path, cache: Path) -> list[Document]:
    """With their discourse trees."""

    def with_sentences() -> list[Document]:
        return [
            replace(each, sentences=found.sentences) for each, found in analysed(corpora(data)[name](), [])
        ]

    def with_trees() -> list[Document]:
        documents = _cached(cache / f"{name}.json", with_sentences)
        return [replace(each, layers=found.suggestions) for each, found in analysed(documents, ["discourse"])]

    return _cached(cache / f"{name}-discourse.json", with_trees)
