"""Train a starter model for signs: python recipes/signs.py CORPORA en|nl"""

import argparse
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import signs_data as corpus
import torch
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from signs_data import LABELS, targets
from signs_training import Course, Lesson, Student, Verdict, joined, reworded, scores
from signs_variants import grafted, requoted

from annotator.core.documents import Example
from annotator.layers.signs.finder import find_signs
from annotator.layers.signs.outline import Outline
from annotator.layers.signs.rules import classify
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores
from annotator.learning.model import Arrays, Model

_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_HOLD_BACK_ONE_IN = 5
_MEMBERS, _EPOCHS = 2, 9

Taught = dict[str, tuple[list[Example], list[Verdict]]]
"""By corpus, its sentences and what the teacher makes of them."""


def english(data: Path) -> Arrays:
    labelled = corpus.gold(data / "evans-signs/train.jsonl")
    # The development set is read only to keep its sentences out of the other corpora.
    reserved = labelled + corpus.gold(data / "evans-signs/dev.jsonl")
    gold = [example for example in corpus.parsed(labelled, "en") if example.items]
    silver = corpus.apart_from(reserved, corpus.silver(data / "evans-spans"))
    sources = {
        "silver": requoted(silver),
        "check": requoted(corpus.apart_from(reserved + silver, corpus.silver(data / "evans-spans", "dev"))),
        "plain": requoted(corpus.apart_from(reserved, corpus.plain(data))),
        "gum": corpus.treebank(data / "gum/gum-train-open.tar.xz", "en"),
        "ewt": corpus.treebank(data / "propbank-ewt/ewt-train.heads.conllu.xz", "en"),
    }
    parsed = {"gold": gold} | {name: corpus.parsed(sentences, "en") for name, sentences in sources.items()}
    parsed["grafted"] = corpus.parsed(grafted(gold, 4) + grafted(parsed["silver"], 4), "en")
    return distil(*_teach(parsed, corpus.parsed(silver, "en")))


def _teach(parsed: dict[str, list[Example]], silver: list[Example]) -> tuple[Taught, float]:
    """The teacher is the mean of two, of which one can be scored on gold that it has not seen.

    The number scales its scores to honest confidences.
    """
    from signs_teacher import Teacher

    gold, trees = parsed["gold"], parsed["gum"][::2] + parsed["ewt"][::3]
    held, typical = gold[::_HOLD_BACK_ONE_IN], gold[::8]
    torch.manual_seed(0)
    trial = Teacher(sources=3)
    trial.learn([(1, each) for each in silver] + [(2, each) for each in trees], 1, 6e-5)
    teacher = deepcopy(trial)
    trial.learn([(0, each) for place, each in enumerate(gold) if place % _HOLD_BACK_ONE_IN], 4, 4e-5)
    found = _stacked(trial.label(held, typical))
    report("Teacher, held back", found, held, "en")
    torch.manual_seed(1)
    teacher.learn([(0, each) for each in gold], 4, 4e-5)
    other = trial.state_dict()
    teacher.load_state_dict({name: (own + other[name]) / 2 for name, own in teacher.state_dict().items()})
    taught = {name: (examples, teacher.label(examples, typical)) for name, examples in parsed.items()}
    return taught, _best_scale(found, _wanted(held, "en"))


def _stacked(verdicts: Sequence[Verdict]) -> Scores:
    return np.concatenate([verdict.scores for verdict in verdicts])


def distil(taught: Taught, caution: float) -> Arrays:
    check, verdicts = taught.pop("check")
    held = taught["gold"][0][::_HOLD_BACK_ONE_IN]
    course, rows = _course(taught)
    students = (Student(course, seed) for seed in range(_MEMBERS))
    trials, members = zip(*(_study(student, rows) for student in students), strict=True)
    trial = scores(joined(trials), held, "en")
    report("Model, held back from it but not from the teacher", trial, held, "en")
    found, wanted = scores(joined(members), check, "en"), softmax(caution * _stacked(verdicts), axis=1)
    agrees = found.argmax(axis=1) == wanted.argmax(axis=1)
    print(f"Agreement with the teacher on unseen text: {agrees.mean():.1%} of {len(agrees)} signs")
    return calibrated(joined(members), found, wanted)


def _course(taught: Taught) -> tuple[Course, dict[str, Codes]]:
    """With the rows of each of its parts."""
    parts = {"patterns": _lessons(_patterns("en", 25), "en")}
    for name, (examples, verdicts) in taught.items():
        parts[name] = [
            lesson._replace(verdict=verdict) if name == "gold" else _advised(lesson, verdict)
            for lesson, verdict in zip(_lessons(examples, "en"), verdicts, strict=True)
        ]
    parts["held"] = parts["gold"][::_HOLD_BACK_ONE_IN]
    del parts["gold"][::_HOLD_BACK_ONE_IN]
    parts["reworded gold"] = reworded(parts["gold"] * 4, "en", parts["silver"])
    parts["reworded"] = reworded(parts["silver"] + parts["patterns"], "en")
    course = Course([lesson for lessons in parts.values() for lesson in lessons], "en")
    bounds = np.cumsum([len(lessons) for lessons in parts.values()])
    return course, dict(zip(parts, np.split(np.arange(bounds[-1]), bounds[:-1]), strict=True))


def _advised(lesson: Lesson, verdict: Verdict) -> Lesson:
    """Where the teacher wavers, the corpus's own label tips the scale."""
    return Lesson(lesson.sentence, softmax(verdict.scores + lesson.wanted, axis=1), lesson.wanted, verdict)


def _study(student: Student, rows: dict[str, Codes]) -> tuple[Arrays, Arrays]:
    """A network that has not seen the held-back sentences, to be scored, and one that learnt them too."""
    student.learn([np.concatenate([part for name, part in rows.items() if name != "held"])] * _EPOCHS, 0.005)
    general, draw = student.arrays(), student.random.choice

    def finish(*gold: Codes) -> Arrays:
        student.start_from(general)
        mix = {"reworded gold": 400, "silver": 600, "grafted": 600, "plain": 300, "patterns": 300}
        epochs = [
            np.concatenate([*gold, *(draw(rows[name], size) for name, size in mix.items())]) for _ in range(3)
        ]
        student.learn(epochs, 0.0004)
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
    return calibrated(arrays, scores(arrays, held["alpino"], "nl"), _wanted(held["alpino"], "nl"))


def _patterns(lang: str, each: int) -> list[Example]:
    return corpus.parsed(corpus.patterns(lang, each), lang)


def _lessons(examples: Sequence[Example], lang: str) -> list[Lesson]:
    labels = [targets(example, lang) for example in examples]
    return [Lesson(example.sentence, own, 0 * own) for example, own in zip(examples, labels, strict=True)]


def _by_rule(examples: Sequence[Example], lang: str) -> Scores:
    columns = [
        LABELS.index(classify(Outline(each.sentence.tokens), sign, lang))
        for each in examples
        for sign in find_signs(each.sentence.tokens, lang)
    ]
    return np.eye(len(LABELS), dtype=np.float32)[columns]


def _wanted(examples: Sequence[Example], lang: str) -> Scores:
    return np.concatenate([targets(example, lang) for example in examples])


def _best_scale(found: Scores, wanted: Scores) -> float:
    fit = minimize_scalar(lambda scale: -(wanted * log_softmax(scale * found, axis=1)).sum(), bounds=(0.2, 2))
    return float(fit.x)


def report(title: str, found: Scores, examples: Sequence[Example], lang: str) -> None:
    wanted = _wanted(examples, lang)
    right = wanted[np.arange(len(found)), found.argmax(axis=1)].sum()
    print(f"{title}: {100 * right / wanted.sum():.1f}% of {wanted.sum():.0f} signs", flush=True)


def calibrated(arrays: Arrays, found: Scores, wanted: Scores) -> Arrays:
    """Scale the scores so that confidences fit sentences that were not learnt."""
    scale = _best_scale(found, wanted)
    return arrays | {name: arrays[name] * scale for name in arrays if "/labels." in name}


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
