"""Labelled signs from the public corpora, on this project's own parse of the raw text."""

import json
import lzma
import random
import re
import tarfile
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.core.documents import Example
from annotator.core.items import Item
from annotator.core.schema import get_layer
from annotator.core.sentences import Token
from annotator.layers.signs.finder import MARKS, find_signs
from annotator.layers.signs.outline import Outline
from annotator.layers.signs.rules import classify
from annotator.syntax.parser import parse

LABELS = list(get_layer("signs").labels)


class Labelled(NamedTuple):
    text: str
    labels: dict[int, str]
    """By the offset at which a sign ends."""


def gold(path: Path) -> list[Labelled]:
    documents = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    return [
        Labelled(document["text"], {sign["end"]: sign["label"] for sign in document["layers"]["signs"]})
        for document in documents
    ]


def silver(folder: Path, split: str = "train") -> list[Labelled]:
    """The output of Evans's tagger, less the classes that a person marked as wrong."""
    layer = get_layer("signs")
    sentences: dict[tuple[str, ...], list[str]] = {}
    for path in sorted(folder.glob(f"*.{split}.tsv.xz")):
        for block in lzma.decompress(path.read_bytes()).decode().strip().split("\n\n"):
            rows = [line.split("\t") for line in block.strip().splitlines()]
            forms = tuple(re.sub(r"^\[(.+)\]$", r"\1", row[1]) for row in rows)
            labels = sentences.setdefault(forms, [layer.canonical(row[2]) for row in rows])
            for index, row in enumerate(rows):
                if row[1] != forms[index] and row[-1] in ("NOT_CLAUSE_COORDINATOR", "ERROR"):
                    labels[index] = ""
    return [_detokenise(forms, labels) for forms, labels in sentences.items()]


def apart_from(others: Iterable[Labelled], sentences: Iterable[Labelled]) -> list[Labelled]:
    """Corpora cut their sentences differently, so one shared run of eight words counts as a match."""
    taken = {run for other in others for run in _runs(other.text)}
    return [sentence for sentence in sentences if taken.isdisjoint(_runs(sentence.text))]


def _runs(text: str) -> list[str]:
    words = re.findall(r"[a-z]+", text.lower().replace("’", "'").replace("n't", " n't"))
    return ["".join(words[first : first + 8]) for first in range(max(1, len(words) - 7))]


def _detokenise(forms: Iterable[str], labels: Iterable[str]) -> Labelled:
    known = get_layer("signs").labels
    text, found, glued, quoted = "", {}, True, False
    for form, label in zip(forms, labels, strict=True):
        is_quote = form in ("'", '"')
        closes = form in ("”", "’") or (is_quote and quoted and not text.endswith(":"))
        if not (glued or closes or re.match(r"[,;:.?!)%]|['’][a-z]{1,2}$|n['’]t$", form)):
            text += " "
        text += form.replace("_", " ") if form[:1] in MARKS else form
        if label in known:
            found[len(text)] = label
        quoted = not closes if is_quote else quoted
        glued = form in ("(", "£", "$", "“", "‘") or (is_quote and not closes)
    return Labelled(text, found)


def treebank(path: Path, lang: str) -> list[Labelled]:
    """Classes derived by rule from the trees of a CoNLL-U file, or of an archive of them."""
    if path.name.endswith(".tar.xz"):
        with tarfile.open(path) as archive:
            data = "\n".join(_members(archive, r"dep/.*conllu"))
    else:
        data = lzma.decompress(path.read_bytes()).decode()
    found = []
    for tokens in _trees(data):
        outline = Outline(tokens)
        labels = {tokens[sign.last].end: classify(outline, sign, lang) for sign in find_signs(tokens, lang)}
        if labels:
            found.append(Labelled(spelt(tokens), labels))
    return found


def spelt(tokens: Sequence[Token]) -> str:
    """The text, from the first token's offset on."""
    text = ""
    for token in tokens:
        text = text.ljust(token.start - tokens[0].start) + token.form
    return text


def _trees(conllu: str) -> Iterator[list[Token]]:
    for block in conllu.split("\n\n"):
        start, tokens, joined_until = 0, [], 0
        for row in (line.split("\t") for line in block.splitlines() if line[:1].isdigit()):
            if "-" in row[0]:
                joined_until = int(row[0].partition("-")[2])
            if row[0].isdigit():
                form, lemma, upos, xpos, feats, head, rel = row[1:8]
                tokens.append(
                    Token(start, start + len(form), form, lemma, upos, xpos, feats, int(head) - 1, rel)
                )
                start += len(form) + ("SpaceAfter=No" not in row[9] and int(row[0]) >= joined_until)
        if tokens:
            yield tokens


def parsed(sentences: list[Labelled], lang: str) -> list[Example]:
    """The sentences that hold a sign, with an item for each sign that the corpus labels."""
    examples = []
    for labelled, found in zip(sentences, parse(((text, 0) for text, _ in sentences), lang), strict=True):
        for sentence in found:
            spans = [sign.span(sentence.tokens) for sign in find_signs(sentence.tokens, lang)]
            items = [
                Item(id="", fragments=(span,), label=labelled.labels[span[1]])
                for span in spans
                if span[1] in labelled.labels
            ]
            if spans:
                examples.append(Example(sentence, items))
    return examples


def targets(example: Example, lang: str) -> NDArray[np.float32]:
    """A row for each sign, with a one for its label; a row of zeros teaches nothing."""
    tokens = example.sentence.tokens
    labels = {item.span: item.label for item in example.items}
    rows = [[label == labels.get(sign.span(tokens)) for label in LABELS] for sign in find_signs(tokens, lang)]
    return np.array(rows, np.float32)


def length_batches(lengths: NDArray[np.int_], size: int, draw: np.random.Generator) -> list[NDArray[np.int_]]:
    """Shuffled batches of sentences of like length, which waste less on padding."""
    order = np.argsort(lengths * draw.uniform(0.85, 1.15, len(lengths)))
    batches = np.array_split(order, max(1, len(order) // size))
    return [batches[index] for index in draw.permutation(len(batches))]


def plain(folder: Path) -> list[Labelled]:
    """Unlabelled fiction and news."""
    with tarfile.open(folder / "litbank/litbank-train.tar.xz") as archive:
        novels = _members(archive, r"entities/tsv/.*tsv")
    sentences = [
        [line.split("\t")[0] for line in block.strip().splitlines()]
        for novel in novels
        for block in novel.split("\n\n")
    ]
    found = [_detokenise(forms, [""] * len(forms)) for forms in sentences]
    with tarfile.open(folder / "onestopenglish/train.tar.xz") as archive:
        articles = _members(archive, r"(Adv|Ele)-Txt/.*txt")
    return found + [Labelled(line.strip(), {}) for article in articles for line in article.splitlines()]


def patterns(lang: str, each: int) -> list[Labelled]:
    """So many sentences for each pattern of signs_patterns.toml."""
    slots = tomllib.loads(Path(__file__).with_name("signs_patterns.toml").read_text("utf-8"))[lang]
    choose = random.Random(0).choice

    def fill(slot: re.Match[str]) -> str:
        text = re.sub(r"\{(\w+)\}", fill, choose(slots[slot[1].lower()].split("|")))
        return text[0].upper() + text[1:] if slot[1].istitle() else text

    found = []
    for pattern in slots["sentence"].splitlines() * each:
        text, *rest = re.split(r"<(\w+)>", re.sub(r"\{(\w+)\}", fill, pattern))
        labels = {}
        for label, following in zip(rest[::2], rest[1::2], strict=True):
            labels[len(text)] = label
            text += following
        found.append(Labelled(text[0].upper() + text[1:], labels))
    return found


def _members(archive: tarfile.TarFile, pattern: str) -> list[str]:
    streams = [archive.extractfile(member) for member in archive if re.fullmatch(pattern, member.name)]
    return [stream.read().decode("utf-8-sig") for stream in streams if stream]
