"""Train a starter model for signs: python recipes/signs.py CORPORA en|nl"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import signs_data as corpus
import torch
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from signs_data import LABELS, targets
from signs_training import Course, Lesson, Student, joined, reworded, scores

from annotator.core.documents import Example
from annotator.layers.signs.finder import find_signs
from annotator.layers.signs.outline import Outline
from annotator.layers.signs.rules import classify
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores
from annotator.learning.model import Arrays, Model

_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_HOLD_BACK_ONE_IN = 5

Taught = dict[str, tuple[list[Example], list[Scores]]]
"""By corpus, its sentences and the teacher's scores for their signs."""


def english(data: Path) -> Arrays:
    from signs_teacher import Teacher

    labelled = corpus.gold(data / "evans-signs/train.jsonl")
    # The development set is read only to keep its sentences out of the other corpora.
    reserved = labelled + corpus.gold(data / "evans-signs/dev.jsonl")
    gold = [example for example in corpus.parsed(labelled, "en") if example.items]
    sources = {
        "silver": corpus.apart_from(reserved, corpus.silver(data / "evans-spans")),
        "plain": corpus.apart_from(reserved, corpus.plain(data)),
        "gum": corpus.treebank(data / "gum/gum-train-open.tar.xz", "en"),
        "ewt": corpus.treebank(data / "propbank-ewt/ewt-train.heads.conllu.xz", "en"),
    }
    parsed = {name: corpus.parsed(sentences, "en") for name, sentences in sources.items()}
    torch.manual_seed(0)
    teacher = Teacher(sources=3)
    trees = parsed["gum"][::2] + parsed["ewt"][::3]
    teacher.learn([(1, each) for each in parsed["silver"]] + [(2, each) for each in trees], 1, 6e-5)
    teacher.learn([(0, each) for place, each in enumerate(gold) if place % _HOLD_BACK_ONE_IN], 4, 4e-5)
    held = gold[::_HOLD_BACK_ONE_IN]
    report("Teacher, held back", np.concatenate(teacher.label(held)), held, "en")
    return distil(gold, {name: (examples, teacher.label(examples)) for name, examples in parsed.items()})


def distil(gold: list[Example], taught: Taught) -> Arrays:
    held = gold[::_HOLD_BACK_ONE_IN]
    parts = {
        "gold": _lessons([each for place, each in enumerate(gold) if place % _HOLD_BACK_ONE_IN], "en"),
        "patterns": _lessons(_patterns("en", 25), "en"),
    }
    for name, (examples, guesses) in taught.items():
        own = [targets(example, "en") for example in examples]
        # Where the teacher wavers, the corpus's own label tips the scale.
        parts[name] = [
            Lesson(example.sentence, softmax(guess + labels, axis=1), labels)
            for example, guess, labels in zip(examples, guesses, own, strict=True)
        ]
    parts["reworded gold"] = reworded(parts["gold"] * 4, "en", parts["silver"])
    parts["reworded"] = reworded(parts["silver"] + parts["patterns"], "en")
    parts["held"] = _lessons(held, "en")
    course = Course([lesson for lessons in parts.values() for lesson in lessons], "en")
    bounds = np.cumsum([len(lessons) for lessons in parts.values()])
    rows = dict(zip(parts, np.split(np.arange(bounds[-1]), bounds[:-1]), strict=True))
    trials, members = zip(*(_study(Student(course, seed), rows) for seed in (0, 1)), strict=True)
    trial = scores(joined(trials), held, "en")
    report("Model, held back", trial, held, "en")
    return calibrated(joined(members), trial, held, "en")


def _study(student: Student, rows: dict[str, Codes]) -> tuple[Arrays, Arrays]:
    """A network that has not seen the held-back sentences, to be scored, and one that learnt them too."""
    student.learn([np.concatenate([part for name, part in rows.items() if name != "held"])] * 7, 0.005)
    general, draw = student.arrays(), student.random.choice

    def finish(*gold: Codes) -> Arrays:
        student.start_from(general)
        mix = {"reworded gold": 400, "silver": 600, "plain": 300, "patterns": 300}
        epochs = [
            np.concatenate([*gold, *(draw(rows[name], size) for name, size in mix.items())]) for _ in range(4)
        ]
        student.learn(epochs, 0.0008)
        return student.arrays()

    return finish(rows["gold"]), finish(rows["gold"], rows["held"], rows["held"])


def dutch(data: Path) -> Arrays:
    def read(name: str) -> list[Example]:
        return corpus.parsed(corpus.treebank(data / f"up-dutch/nl_{name}.conllup.xz", "nl"), "nl")

    trees, patterns = _lessons(read("alpino-up-train"), "nl"), _lessons(_patterns("nl", 30), "nl")
    lessons = trees + patterns + reworded(trees * 2 + patterns, "nl")
    student = Student(Course(lessons, "nl"))
    student.learn([np.arange(len(lessons))] * 4, 0.004)
    arrays = joined([student.arrays()])
    held = {name: read(f"{name}-up-dev") for name in ("alpino", "lassysmall")}
    for name, examples in held.items():
        report(f"Rules on the parse, {name}", _by_rule(examples, "nl"), examples, "nl")
        report(f"Model, {name}", scores(arrays, examples, "nl"), examples, "nl")
    return calibrated(arrays, scores(arrays, held["alpino"], "nl"), held["alpino"], "nl")


def _patterns(lang: str, each: int) -> list[Example]:
    return corpus.parsed(corpus.patterns(lang, each), lang)


def _lessons(examples: Sequence[Example], lang: str) -> list[Lesson]:
    labels = [targets(example, lang) for example in examples]
    return [Lesson(example.sentence, own, 0 * own) for example, own in zip(examples, labels, strict=True)]


def _by_rule(examples: Sequence[Example], lang: str) -> Scores:
    columns = [
        LABELS.index(classify(Outline(sentence.tokens), sign, lang))
        for sentence, _ in examples
        for sign in find_signs(sentence.tokens, lang)
    ]
    return np.eye(len(LABELS), dtype=np.float32)[columns]


def report(title: str, found: Scores, examples: Sequence[Example], lang: str) -> None:
    wanted = np.concatenate([targets(example, lang) for example in examples])
    right = wanted[np.arange(len(found)), found.argmax(axis=1)].sum()
    print(f"{title}: {100 * right / wanted.sum():.1f}% of {wanted.sum():.0f} signs", flush=True)


def calibrated(arrays: Arrays, found: Scores, held: Sequence[Example], lang: str) -> Arrays:
    """Scale the scores so that confidences fit sentences that were not learnt."""
    wanted = np.concatenate([targets(example, lang) for example in held])
    fit = minimize_scalar(lambda scale: -(wanted * log_softmax(scale * found, axis=1)).sum(), bounds=(0.2, 2))
    return arrays | {name: arrays[name] * float(fit.x) for name in arrays if "/labels." in name}


def save(arrays: Arrays, lang: str) -> None:
    model = Model(f"signs-{lang}-1", {"labels": LABELS}, arrays)
    (_MODELS / f"signs-{lang}.npz").write_bytes(model.to_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds data/")
    parser.add_argument("lang", choices=["en", "nl"])
    arguments = parser.parse_args()
    train = english if arguments.lang == "en" else dutch
    save(train(arguments.corpora / "data"), arguments.lang)
