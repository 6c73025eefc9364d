"""The starter lexicons: published polarities, evened out and extended by a network over word vectors."""

import csv
import json
from pathlib import Path
from statistics import fmean

import aspects_data
import numpy as np
import rtoml
from sklearn.neural_network import MLPRegressor

from annotator.analysis.sentiment.words import STEPS
from annotator.core.languages import LANGUAGES
from annotator.core.opinions import POLARITIES
from annotator.core.words import spelling
from annotator.formats.lexicons import read_lexicon
from annotator.layers import load_starter
from annotator.learning.codes import code
from annotator.learning.model import Arrays
from annotator.syntax.installer import pipeline_path
from annotator.syntax.parser import word_vectors

_OWN = rtoml.load(Path(__file__).with_suffix(".toml"))
_PUBLISHED = {
    "en": {"pattern-en-*": 1, "vader_lexicon*": 1.2, "hu-liu-*": 0.5},
    "nl": {"pattern-nl-*": 1},
}
"""With what brings each to a common scale."""
_PIPELINE_WIDTH = 300
_FAINTEST, _FAINTEST_GUESS, _TRUST = 0.15, 0.28, 0.65


def _own(lang: str) -> dict[str, float]:
    return {
        word.replace("_", " "): float(score) for score, words in _OWN[lang].items() for word in words.split()
    }


def _expressions(lang: str) -> dict[str, float]:
    """Single words that the written reviews mark as an opinion, in most of their uses."""
    found: dict[str, list[float]] = {}
    uses: dict[str, int] = {}
    for path in sorted(aspects_data.REVIEWS.glob(f"{lang}-*.txt")):
        for line in (line for text in aspects_data.written(path) for line in text):
            for word in spelling(line.text).split():
                uses[word.strip(".,!?")] = uses.get(word.strip(".,!?"), 0) + 1
            for item in line.items:
                if item.parent and (word := spelling(item.quote(line.text))).isalpha():
                    found.setdefault(word, []).append((POLARITIES.index(item.label) - 2) * 0.4)
    return {word: fmean(scores) for word, scores in found.items() if len(scores) * 3 >= uses.get(word, 0)}


def _listed(data: Path, lang: str) -> dict[str, float]:
    found = {word: [score] for word, score in _expressions(lang).items()}
    for pattern, scale in _PUBLISHED[lang].items():
        for path in sorted(data.glob(f"sentiment-lexicons/{pattern}")):
            lexicon = read_lexicon(path)
            for word in lexicon.scores:
                if word.replace("-", "").isalpha():
                    found.setdefault(word, []).append(scale * lexicon.score(word))
    return {word: fmean(scores) for word, scores in found.items()} | _own(lang)


def _emoji(data: Path) -> dict[str, float]:
    """Tweets with any emoji lean positive, so that much is taken off."""
    with (data / "sentiment-lexicons/Emoji_Sentiment_Data_v1.0.csv").open(encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream) if int(row["Occurrences"]) >= 20]
    leaning = {
        row["Emoji"]: (int(row["Positive"]) - int(row["Negative"])) / int(row["Occurrences"]) for row in rows
    }
    found = {each: 1.0 if lean > 0 else -1.0 for each, lean in leaning.items() if lean > 0.6 or lean < -0.1}
    found = {each: score / 2 for each, score in found.items()}
    return found | {each: float(score) for score, symbols in _OWN["emoji"].items() for each in symbols}


def _vectors(lang: str, listed: dict[str, float]) -> tuple[list[str], np.ndarray]:
    """The aspects models hold vectors that both languages share, by hash. Each language adds its own."""
    arrays = load_starter("aspects", lang).arrays
    rows = {each: row for row, each in enumerate(arrays["words.hashes"].tolist())}
    known = set(json.loads((pipeline_path(lang) / "vocab" / "strings.json").read_bytes()))
    common = (word for word in known | listed.keys() if word.islower() and word.replace("-", "").isalpha())
    words = sorted(word for word in common if code(word) in rows)
    own = word_vectors(words, lang)
    own *= 4 / (np.linalg.norm(own, axis=1, keepdims=True) + 1e-6)
    shared = arrays["words.vectors"][[rows[code(word)] for word in words]] / STEPS
    return words, np.hstack([shared, *(own * (each == lang) for each in LANGUAGES)], dtype=np.float32)


def _shared_only(rows: np.ndarray) -> np.ndarray:
    return rows * (np.arange(rows.shape[1]) < rows.shape[1] - _PIPELINE_WIDTH * len(LANGUAGES))


def _evidence(lang: str, hashes: np.ndarray) -> np.ndarray:
    """How much each word tells of a review, as the aspects models have learnt it."""
    arrays = load_starter("aspects", lang).arrays
    known = dict(zip(arrays["words.hashes"].tolist(), arrays["words.evidence"].tolist(), strict=True))
    return np.array([known.get(each, 0) if each else 0 for each in hashes.tolist()], np.float16)


def lexicons(data: Path) -> dict[str, Arrays]:
    listed = {lang: _listed(data, lang) for lang in LANGUAGES}
    vectors = {lang: _vectors(lang, listed[lang]) for lang in LANGUAGES}
    random, inputs, targets = np.random.default_rng(0), [], []
    for lang, (words, rows) in vectors.items():
        # An unlisted word is mostly neutral; less surely so in Dutch, whose list has little but adjectives.
        share = 0.4 if lang == "en" else 0.1
        chosen = [at for at, word in enumerate(words) if word in listed[lang] or random.random() < share]
        inputs.append(rows[chosen])
        targets += [listed[lang].get(words[at], 0) for at in chosen]
        if lang == "en":  # Once more by the shared vectors alone, which is how Dutch gains from English.
            inputs.append(_shared_only(rows[chosen]))
            targets *= 2
    network = MLPRegressor(
        hidden_layer_sizes=(96,), alpha=0.1, early_stopping=True, n_iter_no_change=3, random_state=0
    )
    network.fit(np.concatenate(inputs), np.array(targets, np.float32))
    found = {}
    for lang, (words, rows) in vectors.items():
        guessed = network.predict(rows)
        if lang != "en":
            guessed = 0.5 * (guessed + network.predict(_shared_only(rows)))
        guesses = dict(zip(words, guessed.tolist(), strict=True))
        scores = {word: guess * (abs(guess) >= _FAINTEST_GUESS) for word, guess in guesses.items()}
        for word, score in listed[lang].items():
            blend = _TRUST * score + (1 - _TRUST) * guesses.get(word, score)
            scores[word] = blend * (abs(blend) >= _FAINTEST)
        table = {code(word): score for word, score in (scores | _own(lang) | _emoji(data)).items()} | {0: 0}
        hashes = np.array(sorted(table), np.int32)
        polarity = np.clip([table[each] for each in hashes.tolist()], -1, 1) * STEPS
        found[lang] = {"words.hashes": hashes, "words.polarity": polarity.round().astype(np.int8)}
        found[lang]["words.evidence"] = _evidence(lang, hashes)
    return found
