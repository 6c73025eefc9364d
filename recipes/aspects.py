"""Train the starter models for aspects, both languages at once: python recipes/aspects.py CORPORA"""

import argparse
import gc
from collections.abc import Sequence
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

import aspects_data as corpus
import numpy as np
from aspects_data import Text
from aspects_patterns import patterns
from aspects_training import LABELS, NO_REVIEW, Lesson, lessons, train
from aspects_words import Forms, tables

from annotator.core.languages import LANGUAGES
from annotator.layers.aspects.network import MENTIONS, PRODUCTS, SCHEME
from annotator.layers.aspects.vocabulary import Vocabulary
from annotator.learning.model import Arrays, Model
from annotator.syntax.parser import tokenise

_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_EPOCHS = 13
_OTHER_SENTENCES = 1_500
"""Of each kind of text that is no review."""
_PATTERNS = 2_500


class Source(NamedTuple):
    texts: list[Text]
    convention: int
    share: float
    """How much of it an epoch holds."""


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


def sources(data: Path, lang: str) -> list[Source]:
    random, others = np.random.default_rng(0), []
    for texts in corpus.other_texts(data, lang).values():
        # Long sentences seldom get as far as the network.
        lines = [line for text in texts for line in text if 4 < len(line.text) < 120]
        others += [[lines[each]] for each in random.choice(len(lines), _OTHER_SENTENCES)]
    found = [
        Source(written(lang), SCHEME, 1),
        Source(patterns(lang, _PATTERNS), SCHEME, 0.3),
        Source(others, NO_REVIEW, 0.2),
    ]
    if lang == "en":
        products = [[line] for text in corpus.hu_liu(data) for line in text if line.items]
        found += [Source(corpus.mams(data), MENTIONS, 1), Source(products, PRODUCTS, 0.3)]
    return found


def prepared(source: Source, lang: str, words: Vocabulary) -> list[tuple[Lesson, float]]:
    examples = [example for text in corpus.parsed(source.texts, lang) for example in text]
    return [(lesson, source.share) for lesson in lessons(examples, source.convention, lang, words)]


def main(data: Path, cache: Path) -> None:
    arrays = word_tables(data, cache)
    words = {lang: Vocabulary(arrays[lang]) for lang in LANGUAGES}
    course = {
        lang: [each for source in sources(data, lang) for each in prepared(source, lang, words[lang])]
        for lang in LANGUAGES
    }
    gc.freeze()  # Otherwise the collector keeps going over the parses.
    random = np.random.default_rng(0)
    epochs = [
        {lang: [lesson for lesson, share in own if random.random() < share] for lang, own in course.items()}
        for _ in range(_EPOCHS)
    ]
    for lang, weights in train(epochs, words).items():
        model = Model(f"aspects-{lang}-1", {"labels": LABELS}, weights | arrays[lang])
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
