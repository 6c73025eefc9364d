"""A batch of sentences as arrays with a row for each word."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotator.core.sentences import ROOT, Sentence
from annotator.core.spans import Fragments
from annotator.learning.codes import Codes, code, cross, runs, table
from annotator.syntax.parser import word_vectors

_CLAUSE_PARTS = ("nsubj", "obj", "iobj", "ccomp", "xcomp", "cop", "expl", "aux", "pass")
_BITS = {part: 1 << place for place, part in enumerate(_CLAUSE_PARTS)}
SUBJECT, OBJECT, PASSIVE = _BITS["nsubj"], _BITS["obj"], _BITS["pass"]
# The treebanks and the parsers differ in the other subtypes.
_SUBTYPES = {"nsubj:pass", "aux:pass", "acl:relcl", "nmod:poss", "compound:prt", "obl:agent", "expl:pv"}


@lru_cache(maxsize=2**16)
def _spelling(form: str) -> tuple[int, int, int]:
    shape = 1 + form[:1].isupper() + 2 * form.isupper() + 4 * form[:1].isdigit() + 8 * form.isalpha()
    return code(form.lower()), code(form[-3:].lower()), shape


@lru_cache(maxsize=2**14)
def _grammar(upos: str, xpos: str, feats: str, rel: str) -> tuple[int, ...]:
    features = dict(feature.partition("=")[::2] for feature in feats.split("|"))
    present = xpos == "VBG" or xpos.startswith("WW|od")
    inflection = "Ger" if present else features.get("VerbForm", "")
    base, _, subtype = rel.partition(":")
    bits = _BITS.get(base, 0) | _BITS.get(subtype, 0)
    tag = "|".join(xpos.split("|")[:3])
    relation = code(rel if rel in _SUBTYPES else base)
    return code(upos), code(tag), code(inflection), relation, bits, base in ("case", "mark")


class Words:
    """Words are numbered through the whole batch. A root is its own head."""

    def __init__(self, sentences: Sequence[Sentence], lang: str, glosses: Mapping[str, str]) -> None:
        """`glosses` gives English function words for another language's, so that both share weights."""
        self.sentences, self.lang = sentences, lang
        self.tokens = tokens = [token for sentence in sentences for token in sentence.tokens]
        self.lengths = np.array([len(sentence.tokens) for sentence in sentences])
        self.firsts = np.cumsum(self.lengths) - self.lengths
        self.sentence, self.index = runs(self.firsts, self.lengths)
        self.lemmas = [(token.lemma or token.form).lower().replace("_", "") for token in tokens]
        self.lemma = np.array([code(lemma) for lemma in self.lemmas])
        self.gloss = np.array([code(glosses.get(lemma, lemma)) for lemma in self.lemmas])
        self.form, self.suffix, self.shape = np.array([_spelling(token.form) for token in tokens]).T
        grammar = np.array([_grammar(token.upos, token.xpos, token.feats, token.rel) for token in tokens])
        self.upos, self.xpos, self.inflection, self.rel, bits, marks = grammar.T
        heads = np.array([token.head for token in tokens])
        self.head = np.where(heads == ROOT, self.index, heads + self.firsts[self.sentence])
        sources = np.array([sentence.source for sentence in sentences])
        self.corrected = (sources == "corrected")[self.sentence]
        self.trusted = (sources == "imported")[self.sentence] | self.corrected

        self.parts = np.zeros(len(tokens), np.int64)
        """Which parts of a clause a word has among its dependents, as bits."""
        np.bitwise_or.at(self.parts, self.head, bits)
        self.marker = np.zeros(len(tokens), np.int64)
        """The first preposition or subordinator among a word's dependents."""
        markers = np.flatnonzero(marks)
        marked, first = np.unique(self.head[markers], return_index=True)
        self.marker[marked] = self.gloss[markers[first]]
        self.depth, self.left, self.right = self._measure_tree()

    def _measure_tree(self) -> tuple[Codes, Codes, Codes]:
        """Each word's depth, and the first and last word of its subtree."""
        depth, left, right = np.zeros_like(self.index), self.index.copy(), self.index.copy()
        climbers = reached = self.index
        while (rising := self.head[reached] != reached).any():
            climbers, reached = climbers[rising], self.head[reached[rising]]
            depth[climbers] += 1
            np.minimum.at(left, reached, climbers)
            np.maximum.at(right, reached, climbers)
        return depth, left, right

    def beside(self, values: Codes, words: Codes, offset: int | Codes) -> Codes:
        """The values of the words at this distance; zero beyond the sentence."""
        others = np.clip(words + offset, 0, len(values) - 1)
        within = (others == words + offset) & (self.sentence[others] == self.sentence[words])
        return np.where(within, values[others], 0)

    def has(self, values: Codes, *names: str) -> NDArray[np.bool_]:
        return np.isin(values, [code(name) for name in names])

    def fragments(self, words: Sequence[int]) -> Fragments:
        """The place in the text of some words of one sentence, given in order."""
        if words[-1] - words[0] == len(words) - 1:
            return ((self.tokens[words[0]].start, self.tokens[words[-1]].end),)
        sentence = int(self.sentence[words[0]])
        return self.sentences[sentence].fragments(word - int(self.firsts[sentence]) for word in words)

    def vectors(self) -> tuple[NDArray[np.float32], Codes]:
        """The vector of each distinct word, and each word's row among them."""
        rows: dict[str, int] = {}
        places = np.array([rows.setdefault(token.form, len(rows)) for token in self.tokens])
        return unit_vectors(list(rows), self.lang), places

    def lexical_features(self) -> Codes:
        return table(
            cross(f"{self.lang} form", self.form),
            cross(f"{self.lang} suffix", self.suffix),
            cross("gloss", self.gloss),
            (self.marker > 0) * cross("governed", self.gloss[self.head], self.marker),
        )

    def syntactic_features(self) -> Codes:
        return table(
            cross("upos", self.upos, self.inflection),
            cross("xpos", self.xpos),
            cross("shape", self.shape),
            cross("rel", self.rel),
            cross("attached", self.rel, self.upos[self.head], np.sign(self.head - self.index)),
            cross("reach", bucket(self.head - self.index)),
            cross("parts", self.parts),
            cross("marker", self.marker),
            cross("extent", bucket(self.index - self.left, 3), bucket(self.right - self.index, 3)),
            cross("trusted", self.trusted),
        )


def bucket(distances: Codes, most: int = 8) -> Codes:
    """Coarser as distances grow, with their sign."""
    steps = np.searchsorted([1, 2, 3, 4, 6, 9, 14, 22], np.abs(distances), side="right")
    return np.asarray(np.sign(distances) * np.minimum(steps, most))


def unit_vectors(forms: Sequence[str], lang: str) -> NDArray[np.float32]:
    vectors = word_vectors(forms, lang)
    return np.asarray(vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-6)[:, None])
