"""The table of words in an aspects model: vectors that English and Dutch share, polarity and termhood."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import spacy
import torch
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoTokenizer

from annotator.core.words import spelling
from annotator.formats.lexicons import read_lexicon
from annotator.layers.aspects.vocabulary import STEPS, Vocabulary
from annotator.learning.codes import code
from annotator.learning.model import Arrays
from annotator.syntax.installer import pipeline_path

_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENGLISH_WORDS = "sentence-transformers/all-MiniLM-L6-v2"
_DUTCH_WORDS = 38_000
WIDTH = 144
_RUNS, _RUN = 8_000, (1, 1, 1, 2, 4, 8)
_LEXICONS = {
    "en": ("pattern-en-sentiment.xml.xz", "vader_lexicon.txt.xz", "hu-liu-*-words.txt"),
    "nl": ("pattern-nl-sentiment.xml.xz",),
}
_WORD = re.compile(r"[^\W\d]+(?:['-][^\W\d]+)*")

Forms = list[list[str]]
"""The words of each sentence of a text."""
Corpus = dict[str, list[Forms]]
"""By language."""


def polarities(data: Path, lang: str) -> dict[str, float]:
    found: dict[str, list[float]] = {}
    for path in (
        path for name in _LEXICONS[lang] for path in sorted(data.glob(f"sentiment-lexicons/{name}"))
    ):
        lexicon = read_lexicon(path)
        for word in lexicon.scores:
            found.setdefault(word, []).append(lexicon.score(word) * (0.6 if "hu-liu" in path.name else 1))
    return {word: float(np.mean(scores)) for word, scores in found.items() if " " not in word}


def common_words(lang: str) -> list[str]:
    """Only the Dutch pipeline lists its words by frequency."""
    if lang == "en":
        return sorted(filter(_WORD.fullmatch, AutoTokenizer.from_pretrained(_ENGLISH_WORDS).get_vocab()))
    vocab = spacy.load(pipeline_path(lang)).vocab
    words = (vocab.strings[key] for key in vocab.vectors.key2row)
    return [word for word in words if word.islower() and _WORD.fullmatch(word)][:_DUTCH_WORDS]


def encode(words: Sequence[str], cache: Path) -> np.ndarray:
    """What a multilingual sentence encoder makes of each word alone."""
    known = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["words"].tolist(), stored["vectors"], strict=True))
    if missing := sorted(set(words) - known.keys()):
        encoder = AutoModel.from_pretrained(_ENCODER).eval()
        pieces = AutoTokenizer.from_pretrained(_ENCODER)(missing)["input_ids"]
        lengths = np.array([len(each) for each in pieces])
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, 1 + len(alike) * length // 1000):
                with torch.no_grad():
                    states = encoder(torch.tensor([pieces[row] for row in rows])).last_hidden_state
                known.update(zip((missing[row] for row in rows), states.mean(1).half().numpy(), strict=True))
        np.savez(cache, words=np.array(list(known)), vectors=np.array(list(known.values())))
    return np.array([known[word] for word in words], np.float32)


def _counts(texts: Iterable[Forms]) -> Counter[str]:
    return Counter(spelling(form) for text in texts for forms in text for form in forms)


def tables(data: Path, cache: Path, reviews: Corpus, others: Corpus) -> dict[str, Arrays]:
    """By language. Termhood sets the words of `reviews` against those of `others`."""
    chosen, counts, scores = {}, {}, {lang: polarities(data, lang) for lang in reviews}
    for lang in reviews:
        inside, outside = counts[lang] = _counts(reviews[lang]), _counts(others[lang])
        words = {*common_words(lang), *scores[lang], *inside}
        chosen[lang] = sorted({code(word): word for word in sorted(words)}.values())
    encoded = {lang: encode(words, cache) for lang, words in chosen.items()}
    found = {}
    for (lang, words), vectors in zip(chosen.items(), _reduced(list(encoded.values())), strict=True):
        inside, outside = counts[lang]
        seen = np.array([[inside[word], outside[word]] for word in words])
        # Rare words tell nothing, and would tell too much about the training sentences that hold them.
        ratios = np.log((seen[:, 0] + 1) / inside.total() * outside.total() / (seen[:, 1] + 1))
        columns = {
            "hashes": np.array([code(word) for word in words], np.int32),
            "vectors": (vectors * STEPS).round().clip(-STEPS, STEPS).astype(np.int8),
            "polarity": np.array([scores[lang].get(word, 0) * STEPS for word in words]).astype(np.int8),
            "termhood": (ratios.round().clip(-3, 4) * (seen.sum(axis=1) > 5)).astype(np.int8),
            "evidence": np.zeros(len(words), np.float16),
        }
        found[lang] = {f"words.{name}": np.insert(own, 0, 0, axis=0) for name, own in columns.items()}
    _add_evidence(found, reviews, others)
    return found


def _reduced(encoded: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The main components, half whitened, and scaled to lie between -1 and 1."""
    everything = np.concatenate(encoded)
    variances, axes = np.linalg.eigh(np.cov(everything.T))
    view = axes[:, -WIDTH:] / variances[-WIDTH:] ** 0.35
    reduced = [(each - everything.mean(axis=0)) @ view for each in encoded]
    return [each / np.linalg.norm(each, axis=1, keepdims=True) * WIDTH**0.5 / 3.5 for each in reduced]


def _add_evidence(found: dict[str, Arrays], reviews: Corpus, others: Corpus) -> None:
    """One logistic regression for both languages tells reviews from other texts, by runs of sentences.

    It reads a word's vector and strength of polarity. Weights for single words did worse on real reviews.
    """
    random, bags, answers, traits = np.random.default_rng(0), [], [], []
    for lang, arrays in found.items():
        row_of = lru_cache(None)(Vocabulary(arrays).row)
        runs = []
        for answer, texts in enumerate((others[lang], reviews[lang])):
            sizes = np.array([len(text) for text in texts])
            for text in (texts[each] for each in random.choice(len(texts), _RUNS, p=sizes / sizes.sum())):
                first = random.integers(len(text))
                runs.append(
                    [row_of(form) for forms in text[first : first + random.choice(_RUN)] for form in forms]
                )
                answers.append(answer)
        lengths = np.array([len(run) for run in runs])
        places = np.repeat(np.arange(len(runs)), lengths), np.concatenate(runs)
        shape = len(runs), len(arrays["words.hashes"])
        bags.append(csr_matrix((np.repeat(lengths**-0.5, lengths), places), shape=shape))
        polarity = arrays["words.polarity"] / STEPS
        traits.append(
            np.column_stack([arrays["words.vectors"] / STEPS, 3 * abs(polarity), np.ones(shape[1])])
        )
    shared = np.concatenate([bag @ own for bag, own in zip(bags, traits, strict=True)])
    model = LogisticRegression(C=0.1, fit_intercept=False, max_iter=500)
    weights = model.fit(shared, answers).coef_[0]
    for arrays, own in zip(found.values(), traits, strict=True):
        arrays["words.evidence"] = (own @ weights).astype(np.float16)
