"""A spaCy pipeline made quicker, with the same analyses."""

from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import spacy
import srsly
from spacy.attrs import IS_SPACE, LOWER, NORM, PREFIX, SHAPE, SUFFIX  # type: ignore[import-not-found]
from spacy.language import Language
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler, TrainablePipe
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc
from thinc.api import NumpyOps

_READ = (LOWER, NORM, PREFIX, SUFFIX, SHAPE, IS_SPACE)
"""All that the models and the rules know of a word. spaCy would also test each for being a URL, and so on."""
_KEY: list[int | str] = ["LOWER", "TAG", "DEP", "IS_SPACE"]


def load_quickened(path: Path) -> Language:
    nlp = spacy.load(path, exclude=["ner", "senter", "strings"])
    _store_needed_strings(nlp, path)
    # NumPy's BLAS multiplies about three times as fast as the BLIS that spaCy brings.
    with_numpy = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        for node in component.model.walk() if isinstance(component, TrainablePipe) else ():
            node.ops = with_numpy
        if isinstance(component, AttributeRuler):
            vars(component)["matcher"] = _RememberingMatcher(component)
    if lookups := getattr(nlp.get_pipe("lemmatizer"), "lookups", None):
        # Each candidate lemma is otherwise sought in a list of thousands.
        index = lookups.get_table("lemma_index")
        index.update({tag: frozenset(lemmas) for tag, lemmas in index.items()})
    vocab: Any = nlp.vocab  # Its stubs lack the getters.
    vocab.lex_attr_getters = {attribute: vocab.lex_attr_getters[attribute] for attribute in _READ}
    return nlp


def _store_needed_strings(nlp: Language, path: Path) -> None:
    """Storing all takes a second, and texts bring their own. The labels and a lemmatiser's edits are left."""
    for label in chain.from_iterable(nlp.pipe_labels.values()):
        nlp.vocab.strings.add(str(label))
    if (trees := path / "lemmatizer" / "trees").exists():
        edits = {each.get(side) for each in srsly.read_msgpack(trees)["trees"] for side in ("orig", "subst")}
        for string in msgspec.json.decode((path / "vocab" / "strings.json").read_bytes()):
            if hash_string(string) in edits:
                nlp.vocab.strings.add(string)


class _RememberingMatcher:
    """Most rules look at one token's tag, relation and perhaps word, so each such case is matched once."""

    def __init__(self, ruler: AttributeRuler) -> None:
        self._simple, self._others = Matcher(ruler.vocab), Matcher(ruler.vocab)
        self._words: set[int] = set()
        self._matched: dict[tuple[int, ...], list[int]] = {}
        for number, rule in enumerate(ruler.patterns):
            patterns: Any = rule["patterns"]
            for pattern in patterns:
                word = pattern[0].get("LOWER", {"IN": []})
                words = [word] if isinstance(word, str) else word.get("IN")
                is_simple = len(pattern) == 1 and pattern[0].keys() <= {*_KEY} and words is not None
                (self._simple if is_simple else self._others).add(str(number), [pattern])
                self._words.update(map(ruler.vocab.strings.add, words or ()))

    def __call__(self, doc: Doc, **_: object) -> list[tuple[int, int, int]]:
        matches = list(self._others(doc, allow_missing=True)) if len(self._others) else []
        for at, (word, *rest) in enumerate(doc.to_array(_KEY).tolist()):
            key = (word if word in self._words else 0, *rest)
            if key not in self._matched:
                self._matched[key] = [each[0] for each in self._simple(doc[at : at + 1], allow_missing=True)]
            matches += [(rule, at, at + 1) for rule in self._matched[key]]
        return matches
