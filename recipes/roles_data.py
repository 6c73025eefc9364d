"""Predicates and their roles from the public corpora, on this project's own parse of the raw text."""

import lzma
import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from annotator.core.documents import Document, by_sentence
from annotator.core.sentences import ROOT, Sentence, Token, Tree
from annotator.core.spans import Span
from annotator.formats import Reader, conll2012, conllu
from annotator.formats.columns.propositions import Proposition, from_items
from annotator.layers.roles.marks import role_head
from annotator.syntax.parser import parse

_HEAD_COLUMN = re.compile(rb"^((?:[^\t\n]*\t){6})\d+", re.MULTILINE)
_NEAREST = {"ArgM-PRP": "ArgM-PNC", "ArgM-COM": "ArgM-MNR", "ArgM-ADJ": "ArgM-ADV", "ArgM-PRR": "Arg1"}
_MINOR = {"flat", "fixed", "appos", "case", "mark", "det", "amod", "nummod", "aux", "aux:pass", "cop"}
_STATIVE = {"zijn", "wezen", "staan", "liggen", "zitten", "bevinden", "vormen", "bedragen", "luiden", "be"}
_AUXILIARIES = {"be.03", "have.01", "do.01", "become.03"}


class Argument(NamedTuple):
    label: str
    head: int
    first: int
    last: int


class Frame(NamedTuple):
    word: int
    roleset: str
    nominal: bool
    arguments: list[Argument] | None
    """None if only the roleset is known."""


class Lesson(NamedTuple):
    sentence: Sentence
    frames: list[Frame]
    complete: bool
    """Whether every predicate of the sentence is among the frames."""
    treebank: Sequence[tuple[str, str, int] | None] = ()
    """For each word that the treebank has too, its tag, relation and head there; a root is its own head."""


class Annotated(NamedTuple):
    """A corpus sentence with its own tree, and its roles as people or a projection gave them."""

    document: str
    text: str
    sentence: Sentence
    propositions: list[Proposition]


def read_packed(path: Path, read: Reader, *, trees: bool = True) -> list[Document]:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The corpora's few broken roles are known, and skipped.
        plain = Path(folder) / path.stem
        data = lzma.decompress(path.read_bytes())
        plain.write_bytes(data if trees else _HEAD_COLUMN.sub(rb"\1_", data))
        return list(read(plain))


def annotated(documents: Sequence[Document]) -> list[Annotated]:
    return [
        Annotated(
            document.id,
            document.text[each.sentence.start : each.sentence.end],
            each.sentence,
            from_items(each.sentence, each.items, set()),
        )
        for document in documents
        for each in by_sentence(document.sentences, document.layers.get("roles", []))
    ]


def english(corpora: Path) -> list[Annotated]:
    """The Web Treebank's trees and its role spans come in two files, word for word alike."""
    folder = corpora / "data" / "propbank-ewt"
    trees = annotated(read_packed(folder / "ewt-train.heads.conllu.xz", conllu.read))
    spans = annotated(read_packed(folder / "ewt-train.gold_conll.xz", conll2012.read))
    return [tree._replace(propositions=own.propositions) for tree, own in zip(trees, spans, strict=True)]


def dutch(corpora: Path) -> list[Annotated]:
    """Without the trees: some follow older conventions, and some have cycles."""
    paths = sorted((corpora / "data" / "up-dutch").glob("*-train.conllup.xz"))
    return [each for path in paths for each in annotated(read_packed(path, conllu.read, trees=False))]


def reparse(corpus: Sequence[Annotated], lang: str) -> list[list[Sentence]]:
    return list(parse(((each.text, each.sentence.start) for each in corpus), lang))


def place(tree: Tree, label: str, words: Sequence[int], predicate: int) -> Argument | None:
    head = None if predicate in words else role_head(tree, words, predicate)
    return None if head is None else Argument(label, head, words[0], words[-1])


def _main_word(tree: Tree, word: int, predicate: int) -> int:
    """A projected role often lands on a name's part or a function word instead of the phrase's head."""
    above = {predicate, *tree.ancestors(predicate)}
    while (token := tree.tokens[word]).rel in _MINOR and token.head not in above:
        word = token.head
    return word


def lessons(source: Annotated, sentences: Sequence[Sentence], lang: str) -> Iterator[Lesson]:
    """The roles of `source`, carried over to another tokenisation and parse of its text."""
    tokens = source.sentence.tokens

    def extent(words: Sequence[int]) -> Span:
        return tokens[words[0]].start, tokens[words[-1]].end

    for sentence in sentences:
        tree, frames = Tree(sentence.tokens), {}
        for predicate, parts in source.propositions:
            found, token = sentence.indices((extent([predicate.head]),)), tokens[predicate.head]
            if not found or (
                lang == "en" and (predicate.label in _AUXILIARIES or token.rel.startswith("aux"))
            ):
                continue
            arguments = []
            for part in parts:
                # The Dutch roles were projected head by head; their spans are only a by-product.
                words = sentence.indices((extent(part.words if lang == "en" else [part.head]),))
                if words and lang == "nl":
                    words = [_main_word(tree, words[0], found[-1])]
                arguments.append(place(tree, part.label, words, found[-1]))
            nominal = token.upos not in ("VERB", "AUX")
            frames[found[-1]] = Frame(found[-1], predicate.label, nominal, list(filter(None, arguments)))
        yield Lesson(sentence, list(frames.values()), True, _aligned(source.sentence, sentence))


def _aligned(treebank: Sentence, sentence: Sentence) -> list[tuple[str, str, int] | None]:
    ours = {token.start: index for index, token in enumerate(sentence.tokens)}
    found: list[tuple[str, str, int] | None] = [None] * len(ours)
    for token in treebank.tokens:
        head = token if token.head == ROOT else treebank.tokens[token.head]
        if token.start in ours and head.start in ours:
            found[ours[token.start]] = token.xpos, token.rel.partition(":")[0], ours[head.start]
    return found


def verbal(corpus: Sequence[Annotated], parses: Sequence[list[Sentence]], lang: str) -> list[Lesson]:
    """Without the plainest errors of projection: predicates that are no verbs, and `be.01` on an action."""

    def is_sound(frame: Frame, token: Token) -> bool:
        return token.upos in ("VERB", "AUX") and (frame.roleset != "be.01" or token.lemma in _STATIVE)

    return [
        Lesson(
            sentence,
            [each._replace(nominal=False) for each in frames if is_sound(each, sentence.tokens[each.word])],
            True,
        )
        for source, parsed in zip(corpus, parses, strict=True)
        for sentence, frames, *_ in lessons(source, parsed, lang)
    ]


def dutch_role(label: str) -> str:
    """The nearest of the 18. A relative pronoun has none, since its antecedent takes the role."""
    return "" if label.startswith(("R-", "C-")) else _NEAREST.get(label, label)


def word_runs(text: str) -> set[tuple[str, ...]]:
    """What two copies of a sentence share, however each was tokenised or shortened."""
    words = re.findall(r"[a-z]+", text.lower())
    return {tuple(words[start : start + 7]) for start in range(max(1, len(words) - 6))}
