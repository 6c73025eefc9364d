"""The polarity of single words: the starter's, with what the installed lexicons and wordnets add."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from annotator.analysis.sentiment.senses import Senses, synset_scores
from annotator.core.lexicons import Lexicon, installed_files, installed_lexicons
from annotator.core.wordnets import (
    installed_sense_scores,
    installed_wordnet,
    sense_scores_file,
    wordnet_file,
)
from annotator.core.words import spelling
from annotator.learning.codes import code
from annotator.learning.model import Model, starter_file

STEPS = 127
"""Polarities are stored as bytes: this many steps to 1."""
CLOSED = frozenset(("ADP", "AUX", "CCONJ", "DET", "NUM", "PART", "PRON", "PUNCT", "SCONJ"))
_SHORTEST_HEAD, _LONGEST_WORD = 5, 40


class Word(NamedTuple):
    spelt: str
    lemma: str
    code: int
    """Zero if the user's lexicon contradicts the starter, which must then ignore what it has learnt."""
    score: float
    is_own: bool
    """Whether the score is from the user's own lexicon."""


class Polarities:
    def __init__(
        self,
        lang: str,
        starter: Mapping[int, float],
        lexicons: Sequence[Lexicon] = (),
        senses: Senses | None = None,
    ) -> None:
        """`starter` goes by the code of a word, and also holds common words that are neutral."""
        self.lang, self.senses, self._starter = lang, senses, starter
        self._published = [lexicon for lexicon in lexicons if lexicon.published]
        self._own = [lexicon for lexicon in reversed(lexicons) if not lexicon.published]
        self.word = lru_cache(maxsize=2**16)(self._word)
        self.expression = lru_cache(maxsize=2**16)(self._expression)

    def _learnt(self, spelt: str, lemma: str) -> float | None:
        found = [score for each in (spelt, lemma) if (score := self._starter.get(code(each))) is not None]
        if not found and self.lang == "nl":  # A compound goes by its head: ijzersterk, doodsaai.
            word = lemma[-_LONGEST_WORD:]
            heads = (self._starter.get(code(word[at:])) for at in range(3, len(word) - _SHORTEST_HEAD + 2))
            return next((score for score in heads if score is not None), None)
        return next(filter(None, found), 0.0) if found else None

    def _word(self, form: str, lemma: str, upos: str) -> Word:
        """Published lexicons are averaged with the starter. Of the user's own, the latest has its way."""
        spelt, lemma = spelling(form).lstrip("#") or form, spelling(lemma or form).replace("_", "")
        is_name = upos == "PROPN" and form.istitle()
        learnt = None if upos in CLOSED else self._learnt(spelt, lemma)
        if own := _listed(self._own, spelt, lemma, upos):
            return Word(spelt, lemma, code(spelt) * (own[0] * (learnt or 0) > 0), own[0], True)
        scores = [] if upos in CLOSED else _listed(self._published, spelt, lemma, upos)
        scores += [] if learnt is None or (scores and not learnt) else [learnt]
        # The tagger takes many a capitalised word of praise for a name, so names are only damped.
        return Word(spelt, lemma, code(spelt), fmean(scores or [0]) * (0.5 if is_name else 1), False)

    def _expression(self, first: str, second: str, is_particle: bool) -> float | None:
        """Of two words that go together, such as "let down". Dutch joins a particle to its verb."""
        is_joined = is_particle and self.lang == "nl"
        for words in (f"{first} {second}", *[second + first.removeprefix(second)] * is_joined):
            if listed := _listed(self._own, words, "", None) or _listed(self._published, words, "", None):
                return listed[0]
            if score := self._starter.get(code(words)):
                return score
        return None

    def symbol(self, written: str, usual: float | None = None) -> float:
        """Of an emoticon or emoji."""
        own = _listed(self._own, spelling(written), "", None)
        return own[0] if own else self._starter.get(code(written), 0) if usual is None else usual


def _listed(lexicons: Sequence[Lexicon], spelt: str, lemma: str, upos: str | None) -> list[float]:
    found = []
    for lexicon in lexicons:
        # Dutch adjectives serve as adverbs, and lexicons list them once.
        tries = ((word, kind) for word in (spelt, lemma) for kind in (upos, "ADJ" if upos == "ADV" else upos))
        found += [score for word, kind in tries if (score := lexicon.score(word, kind)) is not None][:1]
    return found


@lru_cache(maxsize=2)
def starter(lang: str) -> Model:
    return Model.from_bytes(starter_file("sentiment", lang).read_bytes())


def starter_table(model: Model) -> dict[int, float]:
    hashes, scores = model.arrays["words.hashes"], model.arrays["words.polarity"] / STEPS
    return dict(zip(hashes.tolist(), scores.tolist(), strict=True))


def polarities(lang: str) -> Polarities:
    """The same object, for as long as what is installed stays the same."""
    others = (path for path in (wordnet_file(lang), wordnet_file("en"), sense_scores_file()) if path.exists())
    return _polarities(lang, (*installed_files(lang), *((path, path.stat().st_mtime_ns) for path in others)))


@lru_cache(maxsize=2)
def _polarities(lang: str, _files: tuple[object, ...]) -> Polarities:
    senses = None
    if (scores := installed_sense_scores()) and (wordnet := installed_wordnet(lang)):
        english = installed_wordnet("en") if lang != "en" else None
        senses = Senses(wordnet, synset_scores(wordnet, scores, english))
    return Polarities(lang, starter_table(starter(lang)), installed_lexicons(lang), senses)
