"""Train a starter model for discourse: python recipes/discourse.py CORPORA en|nl

Both learn from the open part of GUM. The Dutch one sees only what English and Dutch parses share.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from discourse_data import Text, gum
from discourse_scores import report
from discourse_training import Course, Student
from signs_training import joined

from annotator.layers.discourse.predictor import Predictor
from annotator.learning.model import Arrays, Model

_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_GRAIN = 64
_MEMBERS = {"en": 2, "nl": 3}


def rounded(arrays: Arrays) -> Arrays:
    """Embeddings are most of a model, and compress to a third once they are coarse."""
    return {
        name: np.round(array * _GRAIN) / _GRAIN + 0 if name.endswith("embeddings") else array
        for name, array in arrays.items()
    }


def train(texts: Sequence[Text], lang: str) -> Model:
    """By turns on people's dependency trees and on the parser's, whose faults it must learn too."""
    parsed = [example for text in texts for example in text.examples(text.parses)]
    treebank = [example for text in texts for example in text.examples(text.treebank)]
    course = Course(parsed + treebank, is_lexical=lang == "en")
    ours, theirs = np.arange(len(parsed)), len(parsed) + np.arange(len(treebank))
    epochs = [theirs, ours] * 4 + [ours] * 3 if lang == "en" else [theirs, ours] * 5
    arrays = joined([Student(course, seed).learn(epochs) for seed in range(_MEMBERS[lang])])
    return Model(f"discourse-{lang}-1", {"pairs": course.pairs}, rounded(arrays))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds data/")
    parser.add_argument("lang", choices=["en", "nl"])
    parser.add_argument("--cache", type=Path, help="a folder to keep the parses in")
    parser.add_argument("--trial", action="store_true", help="score on a held-back quarter, and save nothing")
    arguments = parser.parse_args()
    texts = gum(arguments.corpora, "train-open", arguments.cache)
    if arguments.trial:
        trial = train([text for at, text in enumerate(texts) if at % 4], arguments.lang)
        report(Predictor("en", starter=trial), texts[::4])
    else:
        (_MODELS / f"discourse-{arguments.lang}.npz").write_bytes(train(texts, arguments.lang).to_bytes())
