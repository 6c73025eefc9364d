"""An MMAX2 project as a document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import union
from annotator.formats.columns.blocks import LONGEST_SENTENCE
from annotator.formats.files import warn
from annotator.formats.mentions import COREFERENCE, Runs, Words
from annotator.formats.mmax2.chains import Markable, as_chains, mention_levels
from annotator.formats.mmax2.files import File, open_project

_SENTENCES = ("sentence", "sentences")


def read(path: Path) -> Iterator[Document]:
    basedata, levels = open_project(path)
    tokens, numbers, starts = _words(basedata)
    document = Document(id=path.stem, text=" ".join(token.form for token in tokens))
    # Sentence levels have gaps and overlaps, so only their edges count.
    for name in levels.keys() & _SENTENCES:
        for markable in _markables(name, levels.pop(name), numbers):
            starts |= {markable.runs[0][0], markable.runs[-1][1]}
    for first, end in pairwise(sorted({0, *starts, len(tokens)})) if starts else ():
        if end - first <= LONGEST_SENTENCE:
            document.sentences.append(Sentence(tokens[first:end], "tokens"))
    wanted = mention_levels(levels)
    for name, file in levels.items():
        if name not in wanted and file.all("markable"):
            warn(file.error(file.root, f"the level {name} is left out: it holds no coreference."))
    if wanted:
        markables = [each for name in wanted for each in _markables(name, levels[name], numbers)]
        document.layers[COREFERENCE] = as_chains(markables, Words([Sentence(tokens)]))
        document.reviewed[COREFERENCE] = [(0, len(document.text))]
    yield document


def _words(file: File) -> tuple[list[Token], dict[str, range], set[int]]:
    """The tokens, those of each word's id, and those that the words themselves say start a sentence."""
    tokens: list[Token] = []
    numbers: dict[str, range] = {}
    starts = set()
    for word in file.all("word"):
        if (name := word.get("id", "")) in numbers or not name:
            raise file.error(word, f"the word's id {name!r} is empty or taken. Give each word its own.")
        first = len(tokens)
        if "0" in (word.get("alppos"), word.get("pos")):  # COREA counts the words of each sentence.
            starts.add(first)
        if form := " ".join("".join(map(str, word.itertext())).split()):
            start = tokens[-1].end + 1 if tokens else 0
            tokens.append(Token(start, start + len(form), form))
        numbers[name] = range(first, len(tokens))
    if not tokens:
        raise file.error(file.root, "there are no words here. Check that this is the right file.")
    return tokens, numbers, starts


def _markables(level: str, file: File, numbers: Mapping[str, range]) -> Iterator[Markable]:
    for element in file.all("markable"):
        span = element.get("span", "")
        if runs := _runs("".join(span.split()).split(","), numbers):
            yield Markable(level, file, element, runs)
        else:
            warn(file.error(element, f"this markable is left out: the text has no words {span!r}."))


def _runs(pieces: Sequence[str], numbers: Mapping[str, range]) -> Runs:
    """Nothing unless every piece, such as `word_3`, `word_3..word_5` or `word_3..5`, is in the text."""
    runs = []
    for first, _, last in (piece.partition("..") for piece in pieces):
        last = last if last in numbers else re.sub(r"[\d.]+$", "", first) + last if last else first
        if first not in numbers or last not in numbers or numbers[first].start > numbers[last].start:
            return ()
        runs.append((numbers[first].start, numbers[last].stop))
    return tuple(union((first, end) for first, end in runs if first < end))
