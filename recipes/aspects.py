"""Train the starter models for aspects, both languages at once: python recipes/aspects.py CORPORA"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from tempfile import gettempdir

import aspects_data as corpus
import numpy as np
from aspects_data import Text
from aspects_training import LABELS, NO_REVIEW, Course, Lesson, lessons, train
from aspects_words import Forms, tables

from annotator.core.languages import LANGUAGES
from annotator.layers.aspects.network import MENTIONS, PRODUCTS, SCHEME
from annotator.layers.aspects.vocabulary import Vocabulary
from annotator.learning.model import Arrays, Model
from annotator.syntax.parser import tokenise

_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_EPOCHS = 12
_OTHER_SENTENCES = 1_000
"""Of each kind of text that is no review."""
_SHARES = {NO_REVIEW: 0.2, PRODUCTS: 0.3, SCHEME: 1.0, MENTIONS: 1.0}
"""How much of each corpus an epoch holds."""


def written(lang: str) -> list[Text]:
    return [text for path in sorted(corpus.REVIEWS.glob(f"{lang}-*.txt")) for text in corpus.written(path)]


def word_tables(data: Path, cache: Path) -> dict[str, Arrays]:
    def forms(texts: Sequence[Text], lang: str) -> list[Forms]:
        return [[[token.form for token in tokenise(line.text, 0, lang)] for line in text] for text in texts]

    reviews = {lang: written(lang) for lang in LANGUAGES}
    reviews["en"] += [
        *corpus.mams(data),
        *(text[:250] for text in corpus.hu_liu(data)),
        corpus.web_reviews(data),
    ]
    others = {
        lang: [text for texts in corpus.other_texts(data, lang).values() for text in texts]
        for lang in LANGUAGES
    }
    inside, outside = (
        {lang: forms(texts, lang) for lang, texts in each.items()} for each in (reviews, others)
    )
    return tables(data, cache, inside, outside)


def sources(data: Path, lang: str) -> dict[int, list[Text]]:
    """By convention."""
    random, others = np.random.default_rng(0), []
    for texts in corpus.other_texts(data, lang).values():
        lines = [line for text in texts for line in text if 15 < len(line.text) < 220]
        others += [[lines[each]] for each in random.choice(len(lines), _OTHER_SENTENCES, replace=False)]
    found = {SCHEME: written(lang), NO_REVIEW: others}
    if lang == "en":
        found[MENTIONS] = corpus.mams(data)
        found[PRODUCTS] = [[line] for text in corpus.hu_liu(data) for line in text if line.items]
    return found


def prepared(texts: Sequence[Text], convention: int, lang: str, words: Vocabulary) -> list[Lesson]:
    return lessons([each for text in corpus.parsed(texts, lang) for each in text], convention, lang, words)


def models(course: Course, words: dict[str, Arrays], epochs: int = _EPOCHS) -> dict[str, Model]:
    random = np.random.default_rng(0)
    plan = [
        {
            lang: [lesson for lesson in own if random.random() < _SHARES[lesson.convention]]
            for lang, own in course.items()
        }
        for _ in range(epochs)
    ]
    weights = train(plan, {lang: Vocabulary(arrays) for lang, arrays in words.items()})
    return {
        lang: Model(f"aspects-{lang}-1", {"labels": LABELS}, weights[lang] | words[lang]) for lang in words
    }


def main(data: Path, cache: Path) -> None:
    words = word_tables(data, cache)
    course = {
        lang: [
            lesson
            for convention, texts in sources(data, lang).items()
            for lesson in prepared(texts, convention, lang, Vocabulary(words[lang]))
        ]
        for lang in LANGUAGES
    }
    for lang, model in models(course, words).items():
        (_MODELS / f"aspects-{lang}.npz").write_bytes(model.to_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds data/")
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(gettempdir(), "aspects-vectors.npz"),
        help="keeps the encoded words",
    )
    arguments = parser.parse_args()
    main(arguments.corpora / "data", arguments.cache)
