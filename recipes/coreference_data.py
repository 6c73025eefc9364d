"""Chains from the public corpora, on this project's own parse of the raw text."""

import re
import tarfile
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from roles_data import read_packed

from annotator.core.chains import clusters, is_mention
from annotator.core.documents import Document
from annotator.core.passages import find_passages
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Fragments, Span
from annotator.formats import conll2012, conllu, jsonl
from annotator.layers.coreference.voices import Voices
from annotator.layers.coreference.words import Words
from annotator.syntax.parser import parse, word_vectors

Chains = list[list[tuple[int, int]]]
"""Each mention as the numbers of its first and last token."""
_SHORTEST_DIALOGUE, _SHORTEST_POST = 300, 150
_CLITIC = re.compile(r"[.,;:!?)\]”]+|['’](s|ll|d|m|re|ve)|n['’]t")
_RESPELLINGS = [
    (r"sch(e|en|t|te|er)?$", r"s\1"),
    (r"ee(?=[^aeiou][aeiou])", "e"),
    (r"oo(?=[^aeiou][aeiou]|$)", "o"),
    (r"^zoo", "zo"),
    ("ph", "f"),
]
_OLD_FORMS = {
    old: new
    for new, forms in {
        "de": "den",
        "een": "eene eenen",
        "zijn": "zijne zijnen",
        "mijn": "mijne mijnen",
        "haar": "hare haren",
        "hun": "hunne",
        "uw": "uwe",
        "u": "gij ge",
        "die": "dien",
        "deze": "dezen",
        "onze": "onzen",
        "zei": "zeide",
        "hij": "-ie",
        "het": "'t",
        "elkaar": "elkander",
        "meneer": "mijnheer",
        "zo'n": "zoo'n",
    }.items()
    for old in forms.split()
}


class Text(NamedTuple):
    name: str
    text: str
    sentences: list[Sentence]
    chains: list[list[Fragments]]
    """With the singletons, where the corpus has them."""
    partial: bool = False
    """Only some sorts of entity are annotated."""
    types: Mapping[Fragments, str] = {}
    """The entity type of each noun phrase, whether in a chain or not."""


def unpacked(archive: Path, pattern: str) -> Iterator[Path]:
    """The matching files, in a folder that lasts as long as the iterator."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
        yield from sorted(Path(folder).glob(pattern))


def read_chains(path: Path) -> tuple[list[Token], Chains, list[Sentence]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A few mentions stand in two chains.
        [document] = conll2012.read(path)
    tokens = _tokens(document)
    starts = {token.start: at for at, token in enumerate(tokens)}
    ends = {token.end: at for at, token in enumerate(tokens)}
    found = clusters(document.layers.get("coreference", []))
    return tokens, [[(starts[at[0][0]], ends[at[-1][1]]) for at in own] for own in found], document.sentences


def _tokens(document: Document) -> list[Token]:
    return [token for sentence in document.sentences for token in sentence.tokens]


def _parsed(name: str, text: str, spans: Sequence[Span], chains: Chains, lang: str) -> Text:
    passages = ((text[start:end], start) for start, end in find_passages(text))
    sentences = [sentence for own in parse(passages, lang) for sentence in own]
    return Text(name, text, sentences, [[((spans[a][0], spans[b][1]),) for a, b in own] for own in chains])


def _laid_out(
    forms: Sequence[str], breaks: Callable[[int], bool] = lambda _: False
) -> tuple[str, list[Span]]:
    parts, spans, position = [], [], 0
    for at, form in enumerate(forms):
        glued = not at or _CLITIC.fullmatch(form) or forms[at - 1] in "([“"
        parts.append(("" if glued else "\n\n" if breaks(at) else " ") + form)
        position += len(parts[-1])
        spans.append((position - len(form), position))
    return "".join(parts), spans


def gum(corpora: Path, part: str, *, ontonotes: bool = True) -> Iterator[Text]:
    """OntoGUM's chains, on the text and paragraphs of the treebank."""
    for path in unpacked(corpora / "data" / "gum" / f"gum-{part}.tar.xz", "ontogum/*"):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            [document] = conllu.read(path.parent.parent / "dep" / f"{path.stem}.conllu")
        tokens, chains, _ = read_chains(path)
        spans = [(ours.start, ours.end) for ours, _ in zip(_tokens(document), tokens, strict=True)]
        items = document.layers["coreference"]
        of_chain = {item.id: item.values["entity"]["etype"] for item in items if not item.parent}
        types = {item.fragments: of_chain[item.parent] for item in filter(is_mention, items)}
        text = _parsed(path.stem, document.text, spans, chains, "en")._replace(types=types)
        yield text if ontonotes else text._replace(chains=clusters(items))


def litbank(corpora: Path) -> Iterator[Text]:
    """Every second novel gets a paragraph for each turn of its dialogues; the corpus keeps no paragraphs."""
    archive = corpora / "data" / "litbank" / "litbank-train.tar.xz"
    for number, path in enumerate(unpacked(archive, "coref/conll/*")):
        tokens, chains, sentences = read_chains(path)
        forms = [token.form for token in tokens]
        openings = {each.start for each in sentences} if number % 2 else set()
        breaks = {
            at
            for at, token in enumerate(tokens)
            if token.start in openings and at and (token.form in '“"' or forms[at - 1] in '”"')
        }
        text, spans = _laid_out(forms, breaks.__contains__)
        yield _parsed(path.stem, text, spans, chains, "en")._replace(partial=True)


def gum_for_dutch(corpora: Path) -> Iterator[Text]:
    """GUM's own chains, which link predicates and appositions as OpenBoek does, for its modern genres."""
    for text in gum(corpora, "train-open", ontonotes=False):
        if text.name.split("_")[1] in ("news", "bio", "interview"):
            yield text


def transcripts(texts: Iterable[Text]) -> Iterator[Text]:
    """The dialogues of novels without their narration, a paragraph a turn, as conversations are written."""
    for text in texts:
        words = Words(text.sentences, "en")
        voices = Voices(words)
        kept = [at for at, form in enumerate(words.plain) if voices.quoted[at] and form not in '“”"']
        if len(kept) < _SHORTEST_DIALOGUE:
            continue
        number = {word: at for at, word in enumerate(kept)}
        extents = [[words.extent(place) for place in own] for own in text.chains]
        chains = [[(number[a], number[b]) for a, b in own if a in number and b in number] for own in extents]
        turns = {at for at in range(1, len(kept)) if voices.turn[kept[at]] != voices.turn[kept[at - 1]]}
        forms = [words.tokens[word].form for word in kept]
        forms = ["." if form == "," and at + 1 in turns else form for at, form in enumerate(forms)]
        yield _parsed(text.name, *_laid_out(forms, turns.__contains__), chains, "en")._replace(partial=True)


def web_texts(corpora: Path) -> Iterator[Text]:
    """The English Web Treebank's documents, which have no chains."""
    for document in read_packed(corpora / "data" / "propbank-ewt" / "ewt-train.heads.conllu.xz", conllu.read):
        if len(_tokens(document)) >= _SHORTEST_POST:
            yield _parsed(document.id, document.text, [], [], "en")._replace(partial=True)


def modern(form: str) -> str:
    """A Dutch word in today's spelling, if the word vectors know that."""
    word = lower = form.lower()
    for pattern, replacement in _RESPELLINGS:
        if not (pattern.startswith("sch") and re.search(r"[^aeiou]isch", word)):
            word = re.sub(pattern, replacement, word)
    if lower in _OLD_FORMS:
        word = _OLD_FORMS[lower]
    elif word == lower or not word_vectors([word], "nl").any():
        return form
    return word.capitalize() if form[0].isupper() else word


def openboek(corpora: Path, respell: Callable[[str], str] = str) -> Iterator[Text]:
    for path in unpacked(corpora / "data" / "openboek" / "openboek-train.tar.xz", "coref/*"):
        tokens, chains, _ = read_chains(path)
        yield _parsed(path.stem, *_laid_out([respell(token.form) for token in tokens]), chains, "nl")


def development_set(corpora: Path, lang: str) -> Iterator[Text]:
    for document in jsonl.read(corpora / "benchmarks" / f"coreference-{lang}.jsonl"):
        chains = clusters(document.layers["coreference"])
        yield _parsed(document.id, document.text, [], [], lang)._replace(chains=chains)


def clin26(corpora: Path) -> Iterator[Text]:
    """For checking only. Its headline and its date are paragraphs."""
    for path in unpacked(corpora / "data" / "clin26" / "clin26-dev.tar.xz", "coref_ne/*"):
        tokens, chains, sentences = read_chains(path)
        openings = {each.start for each in sentences[1:3]}
        breaks = {at for at, token in enumerate(tokens) if token.start in openings}
        yield _parsed(
            path.stem, *_laid_out([each.form for each in tokens], breaks.__contains__), chains, "nl"
        )
