"""Reviews with their targets, and texts that are no reviews, on this project's own parse."""

import lzma
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from coreference_data import modern, unpacked
from lxml import etree
from msgspec.structs import replace

from annotator.core.documents import Example, by_sentence
from annotator.core.items import Item, new_id
from annotator.core.opinions import POLARITIES
from annotator.syntax.parser import parse_tokens, tokenise

REVIEWS = Path(__file__).with_name("reviews")
CATEGORIES = {
    "XX": "",
    "AG": "Ambience-General",
    "DP": "Drinks-Prices",
    "DS": "Drinks-Style&Options",
    "DQ": "Drinks-Quality",
    "FG": "Food-General",
    "FP": "Food-Prices",
    "FS": "Food-Style&Options",
    "FQ": "Food-Quality",
    "LG": "Location-General",
    "RG": "Restaurant-General",
    "RP": "Restaurant-Prices",
    "RM": "Restaurant-Miscellaneous",
    "SG": "Service-General",
}
_SIGNS = dict(zip(("--", "-", "0", "+", "++"), POLARITIES, strict=True))
_MARKUP = re.compile(r"\[(?P<term>[^]|]*)\|(?P<targets>[^]]*)]|\{(?P<words>[^}|]+)\|(?P<opinion>[^}]*)}")
_HU_LIU_FEATURE = re.compile(r"([^,\[\]]+)\[([+-])\d]")


class Line(NamedTuple):
    """A sentence, with offsets that count from its own start."""

    text: str
    items: Sequence[Item] = ()


Text = list[Line]


def placed(start: int, end: int, label: str = "", **values: object) -> Item:
    return Item(id=new_id(), fragments=((start, end),), label=label, values=values)


def read_markup(line: str) -> Line:
    """See reviews/README.md."""
    text = _MARKUP.sub(lambda found: found["term"] or found["words"] or "", line)
    targets, expressions, removed = {}, [], 0
    for found in _MARKUP.finditer(line):
        words, start = found["term"] or found["words"] or "", found.start() - removed
        span = start, start + len(words)
        removed += len(found[0]) - len(words)
        if found["opinion"] == "&":
            expressions[-1][0].append(span)
        elif found["opinion"]:
            expressions.append(([span], *found["opinion"].split()))
        else:
            place, extra = (span, {}) if words else ((0, len(text)), {"implicit": True})
            for letter, category, sign in map(str.split, found["targets"].split("|")):
                targets[letter] = placed(*place, CATEGORIES[category], polarity=_SIGNS[sign], **extra)
    parts = [
        Item(id=new_id(), fragments=tuple(spans), label=_SIGNS[sign], parent=targets[letter].id)
        for spans, letters, sign in expressions
        for letter in letters
    ]
    return Line(text, [*targets.values(), *parts])


def written(path: Path) -> list[Text]:
    """The model-written, model-labelled reviews of one file."""
    lines = [line.strip() for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return [[read_markup(line) for line in review] for filled, review in groupby(lines, bool) if filled]


def mams(data: Path) -> list[Text]:
    root = etree.fromstring(lzma.decompress((data / "mams/ATSA-train.xml.xz").read_bytes()))
    return [
        [
            Line(
                sentence.findtext("text"),
                [
                    placed(int(term.get("from")), int(term.get("to")), polarity=term.get("polarity"))
                    for term in sentence.iter("aspectTerm")
                ],
            )
        ]
        for sentence in root
    ]


def hu_liu(data: Path) -> Iterator[Text]:
    """A text for each product. Features have no offsets, and those that a sentence only implies are lost."""
    for path in unpacked(data / "hu-liu-reviews/train.tar.xz", "*.txt"):
        lines = []
        for features, _, text in (line.partition("##") for line in path.read_text("latin-1").splitlines()):
            items = [
                placed(*found.span(), polarity=_SIGNS[sign])
                for term, sign in _HU_LIU_FEATURE.findall(features)
                if (found := re.search(rf"\b{re.escape(term.strip())}s?\b", text, re.IGNORECASE))
            ]
            lines += [Line(text, items)] if text.strip() else []
        yield lines


def _treebank(conllu: str, having: str = "") -> Text:
    found = (
        re.search(r"^# text = (.+)", block, re.MULTILINE) for block in conllu.split("\n\n") if having in block
    )
    return [Line(each[1]) for each in found if each]


def _unpacked(path: Path) -> str:
    return lzma.decompress(path.read_bytes()).decode()


def web_reviews(data: Path) -> Text:
    """Reviews without labels."""
    return _treebank(_unpacked(data / "propbank-ewt/ewt-train.heads.conllu.xz"), "sent_id = reviews")


def other_texts(data: Path, lang: str, split: str = "train") -> dict[str, list[Text]]:
    """News, fiction and other prose, by kind."""
    if lang == "nl":
        novels = unpacked(data / f"openboek/openboek-{split}.tar.xz", "tokenized/*")
        return {
            "news": [_treebank(_unpacked(data / f"up-dutch/nl_alpino-up-{split}.conllup.xz"))],
            "encyclopedia": [_treebank(_unpacked(data / f"up-dutch/nl_lassysmall-up-{split}.conllup.xz"))],
            "fiction": [_novel(path.read_text("utf-8")) for path in novels],
        }
    gum = unpacked(data / f"gum/gum-{split}-open.tar.xz", "dep/*")
    news = unpacked(data / f"onestopenglish/{split}.tar.xz", "Adv-Txt/*")
    return {
        "news": [
            [
                Line(line)
                for line in re.split(r"(?<=\w\w\w[.?!])\s+|\n", path.read_text("utf-8-sig"))
                if line.strip()
            ]
            for path in news
        ],
        # Travel guides do pass judgement on places to eat and sleep.
        "mixed prose": [_treebank(path.read_text("utf-8")) for path in gum if "voyage" not in path.name],
        "fiction": [
            [Line(" ".join(re.findall(r"^\S+", block, re.MULTILINE))) for block in blocks if block.strip()]
            for path in unpacked(data / f"litbank/litbank-{split}.tar.xz", "entities/tsv/*")
            for blocks in [path.read_text("utf-8").split("\n\n")]
        ],
    }


def _novel(tokenised: str) -> Text:
    sentences = (line.rpartition("|")[2].split() for line in tokenised.splitlines())
    return [Line(" ".join(map(modern, forms))) for forms in sentences if forms]


def parsed(texts: Sequence[Text], lang: str) -> list[list[Example]]:
    """Each text's lines follow each other, with a space between."""
    runs, items = [], []
    for text in texts:
        offset = 0
        items.append([])
        for line in text:
            runs.append((tokenise(line.text, offset, lang), True))
            items[-1] += [
                replace(
                    item, fragments=tuple((start + offset, end + offset) for start, end in item.fragments)
                )
                for item in line.items
            ]
            offset += len(line.text) + 1
    sentences = parse_tokens(runs, lang)
    return [
        by_sentence([next(sentences)[0] for _ in text], own) for text, own in zip(texts, items, strict=True)
    ]
