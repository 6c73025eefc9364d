"""Train the starter models for sentiment, both languages at once: python recipes/sentiment.py CORPORA"""

import argparse
import gc
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import gettempdir

import aspects_data
import msgspec
import numpy as np
from sentiment_data import parsed
from sentiment_words import lexicons

from annotator.analysis.sentiment.classifier import (
    Expert,
    fit_phrases,
    fit_structure,
    structure_contributions,
)
from annotator.analysis.sentiment.critiques import Critiques, sentence_density
from annotator.analysis.sentiment.fitting import tune
from annotator.analysis.sentiment.reading import Reading, read
from annotator.analysis.sentiment.schemes import Tuning
from annotator.analysis.sentiment.words import Polarities, starter_table
from annotator.core.documents import Document
from annotator.core.words import spelling
from annotator.learning.codes import code
from annotator.learning.model import Arrays, Model

CACHE = Path(gettempdir(), "sentiment-parses")
_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_SHORT = {"en": ("tweets", "products", "written-en"), "nl": ("written-nl",)}
_FILM_PENALTY = 0.002

Course = tuple[list[Reading], np.ndarray]
"""Texts, and the sign of each."""


def course(documents: Sequence[Document], words: Polarities) -> Course:
    readings = [
        read(each.text, each.sentences, each.layers.get("discourse", ()), words) for each in documents
    ]
    kept = [at for at, each in enumerate(readings) if not each.is_too_short]
    return [readings[at] for at in kept], np.sign([documents[at].meta["sign"] for at in kept]).astype(float)


def part(whole: Course, chosen: np.ndarray) -> Course:
    return [whole[0][at] for at in np.flatnonzero(chosen)], whole[1][chosen]


def tuning(texts: Course) -> Tuning:
    readings, signs = part(texts, texts[1] != 0)
    return tune(readings, (signs > 0).tolist(), Tuning())


def general_experts(courses: dict[str, Course]) -> dict[str, Expert]:
    """Structure is learnt from both languages together. Biases are dropped: they tell only of the corpora."""
    readings, signs = joined(list(courses.values()))
    structure, bias = fit_structure(readings, signs, np.zeros(len(signs)), penalty=1, least=0.03)
    experts = {}
    for lang, (readings, signs) in courses.items():
        start = bias + np.array([structure_contributions(each, structure).sum() for each in readings])
        flat = [np.ones(len(each.rows)) for each in readings]
        experts[lang] = Expert(structure, fit_phrases(readings, flat, signs, start, 0.4)[0])
    return experts


def joined(courses: Sequence[Course]) -> Course:
    return [each for readings, _ in courses for each in readings], np.concatenate(
        [signs for _, signs in courses]
    )


def other_words(data: Path) -> np.ndarray:
    """The codes of the words of all kinds of text but film reviews, each kind about as often."""
    kinds = [
        *aspects_data.other_texts(data, "en").values(),
        aspects_data.mams(data),
        [aspects_data.web_reviews(data)],
    ]
    kinds += [list(aspects_data.hu_liu(data))]
    kinds += [
        [
            text
            for path in sorted(aspects_data.REVIEWS.glob("en-*.txt"))
            for text in aspects_data.written(path)
        ]
    ]
    found = (
        re.findall(r"\w+", spelling(" ".join(line.text for text in kind for line in text))) for kind in kinds
    )
    return np.array([code(word) for words in found for word in words[:: 1 + len(words) // 100_000]])


def critiques_of(films: Sequence[Reading], others: np.ndarray) -> Critiques:
    """It needs no labels: a word that comes late more often than early is one of judging."""
    rows = np.concatenate([each.rows for each in films])
    place = np.concatenate([np.arange(len(each.rows)) / len(each.rows) for each in films])
    codes, counts = np.unique(np.concatenate([rows["code"], others]), return_counts=True)
    codes = np.append(0, codes[counts >= 5]).astype(np.int32)

    def uses(found: np.ndarray) -> np.ndarray:
        return np.bincount(np.searchsorted(codes, found[np.isin(found, codes)]), minlength=len(codes))

    def ratio(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        return np.log((uses(these) + 15) / (uses(those) * len(these) / len(those) + 15))

    evidence = np.clip(ratio(rows["code"][rows["is_word"]], others), -2, 2)
    # Marks and clitics were cut differently in the other texts, and tell nothing.
    evidence[(uses(others) == 0) & (uses(rows["code"]) > 400)] = 0
    judging = ratio(rows["code"][place > 0.6], rows["code"][(place > 0.12) & (place < 0.45)])
    by_code = dict(zip(codes.tolist(), judging.tolist(), strict=True))
    late, polar = (
        np.concatenate([sentence_density(each, values(each.rows)) for each in films])
        for values in (
            lambda own: [by_code.get(each, 0) for each in own["code"].tolist()],
            lambda own: abs(own["score"]),
        )
    )
    unit = (both := late / late.std() + 0.5 * polar / polar.std()).std()
    return Critiques(
        codes, evidence, judging / late.std() / unit, np.array([0.5 / polar.std(), both.mean()]) / unit
    )


def critic_of(films: Course, critiques: Critiques, folds: int = 5) -> Expert:
    """Structure is learnt on what the phrases make of texts that they have not seen."""
    readings, signs = films
    saliences, unseen = [critiques.salience(each) for each in readings], np.zeros(len(signs))

    def fitted(chosen: np.ndarray) -> tuple:
        own = [saliences[at] for at in np.flatnonzero(chosen)]
        return fit_phrases(part(films, chosen)[0], own, signs[chosen], np.zeros(len(own)), _FILM_PENALTY)

    for fold in range(folds):
        is_held = np.arange(len(signs)) % folds == fold
        phrases, bias = fitted(~is_held)
        unseen[is_held] = [
            bias + phrases.contributions(readings[at], saliences[at]).sum() for at in np.flatnonzero(is_held)
        ]
    structure, shift = fit_structure(readings, signs, unseen, penalty=10, least=0.1)
    phrases, bias = fitted(np.ones(len(signs), bool))
    return Expert(structure, phrases, bias + shift)


def main(data: Path, cache: Path, arrays: dict[str, Arrays]) -> None:
    words = {lang: Polarities(lang, starter_table(Model("", arrays=own))) for lang, own in arrays.items()}
    short = {
        lang: joined([course(parsed(name, data, cache), words[lang]) for name in names])
        for lang, names in _SHORT.items()
    }
    films = course(parsed("films", data, cache), words["en"])
    critiques = critiques_of(films[0], other_words(data))
    arrays["en"] |= critiques.to_arrays() | critic_of(films, critiques).to_arrays("critic")
    general = {"general": tuning(joined(list(short.values())))}
    for lang, expert in general_experts(short).items():
        tunings = general | ({"critic": tuning(films)} if lang == "en" else {})
        settings = {"tunings": msgspec.to_builtins(tunings)}
        model = Model(f"sentiment-{lang}-1", settings, arrays[lang] | expert.to_arrays("general"))
        (_MODELS / f"sentiment-{lang}.npz").write_bytes(model.to_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds data/")
    parser.add_argument("--cache", type=Path, default=CACHE, help="keeps the parses")
    arguments = parser.parse_args()
    gc.disable()  # Otherwise the collector keeps going over the parses.
    main(arguments.corpora / "data", arguments.cache, lexicons(arguments.corpora / "data"))
