"""Train a starter model for clauses: python recipes/clauses.py CORPORA en|nl

It reads the states of the signs model, so it must be trained anew whenever that one is.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import clauses_data as corpus
import numpy as np
from clauses_data import Lesson
from clauses_scores import report
from clauses_training import Course, Student
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from signs_training import Lesson as SignLesson
from signs_training import joined, reworded

from annotator.core.clauses import ADJECTIVAL, CLEFT, INTENSIFYING, NON_NOMINAL
from annotator.core.sentences import Token
from annotator.layers.clauses.network import mean_output
from annotator.layers.clauses.predictor import Predictor
from annotator.layers.signs.starter import sign_starter
from annotator.learning.codes import Codes, normalise_runs
from annotator.learning.model import Arrays, Model
from annotator.learning.recurrent import members_of

_MODELS = Path(__file__).parents[1] / "annotator" / "resources" / "models"
_HOLD_BACK_ONE_IN = 4
_RARE = (ADJECTIVAL, CLEFT, INTENSIFYING, NON_NOMINAL)
"""Evans's corpus has too few of these, so some from the treebanks stay in every epoch."""


def english(data: Path) -> Arrays:
    sequences = corpus.evans(data / "evans-spans", "train")
    gold = corpus.given(sequences, corpus.parse_whole(each.text for each in sequences))
    trees = corpus.trees(data / "gum/gum-train-open.tar.xz", "en")
    trees += corpus.trees(data / "propbank-ewt/ewt-train.heads.conllu.xz", "en")
    silver = corpus.derived(trees, corpus.reparsed(trees, "en"), "en")
    course = Course(gold + silver)
    general = Student(course, 0)
    general.learn([len(gold) + np.arange(len(silver))] * 3, 0.005)
    rare = len(gold) + np.flatnonzero([each.label in _RARE for each in silver])

    def members(rows: Codes) -> Arrays:
        """Two networks start from what the treebanks teach. The third does not, and so errs differently."""
        *prepared, plain = students = [Student(course, seed) for seed in range(3)]
        for student in prepared:
            student.start_from(general.arrays())
            student.learn([np.concatenate([rows, student.random.choice(rare, 100)]) for _ in range(9)], 0.003)
        plain.learn([rows] * 14, 0.004)
        return joined([student.arrays() for student in students])

    # By its opening, so that the copies of a sentence fall on one side.
    is_held = np.array([crc32(each.text[:40].encode()) % _HOLD_BACK_ONE_IN == 0 for each in sequences])
    trial, held = members(np.flatnonzero(~is_held)), np.flatnonzero(is_held)
    scales = best_scales(trial, [gold[row] for row in held])
    print("On a held-back quarter of the training set:")
    predictor = Predictor("en", starter=Model("trial", {}, scaled(trial, scales)))
    report(predictor, [sequences[row] for row in held], [gold[row] for row in held])
    return scaled(members(np.arange(len(gold))), scales)


def dutch(data: Path) -> Arrays:
    def read(name: str) -> list[list[Token]]:
        return corpus.trees(data / f"up-dutch/nl_{name}.conllup.xz", "nl")

    trees = read("alpino-up-train")
    parses = corpus.reparsed(trees, "nl")
    # The parser knows these trees. With other words it errs, and the network learns when to doubt it.
    copies = reworded([SignLesson(each, np.zeros(0), np.zeros(0)) for each in parses], "nl")
    course = Course(corpus.derived(trees * 2, parses + [each.sentence for each in copies], "nl"))
    student = Student(course, 0)
    student.learn([np.arange(len(course.kinds))] * 6, 0.005)
    arrays, held = joined([student.arrays()]), {}
    for name in ("alpino", "lassysmall"):
        trees = read(f"{name}-up-dev")
        held[name] = corpus.derived(trees, corpus.reparsed(trees, "nl"), "nl")
        _report_dutch(name, Predictor("nl", starter=Model("trial", {}, arrays)), held[name])
    return scaled(arrays, best_scales(arrays, held["alpino"]))


def _report_dutch(name: str, predictor: Predictor, lessons: Sequence[Lesson]) -> None:
    triggers = [each.trigger for each in lessons]
    answers = {
        "rules on the parse": [each.guess()[:3] for each in triggers],
        "model": [
            (each.ranking[0][0], *each.extents[0][1:]) if each else ("",)
            for each in predictor.judge(triggers)
        ],
    }
    for title, found in answers.items():
        right = sum(bool(each.label) and each[1:] == own for each, own in zip(lessons, found, strict=True))
        wanted, made = sum(bool(each.label) for each in lessons), sum(bool(each[0]) for each in found)
        print(f"{name}, {wanted} spans, {title}: exact F1 {2 * right / (wanted + made):.3f}", flush=True)


def best_scales(arrays: Arrays, lessons: Sequence[Lesson]) -> tuple[float, float]:
    """What makes the probabilities of the types, and of the edges, fit sentences that were not learnt."""
    held = Course(lessons)
    kinds, edges = mean_output(members_of(arrays), held.all, [each.trigger for each in lessons])
    known, lengths = np.flatnonzero(held.kinds >= 0), held.all.lengths
    sides = edges[np.arange(len(edges)), :, (held.kinds.clip(1) - 1).repeat(lengths)].T
    wanted = [(held.firsts + held.edges[:, side])[held.has_edges[:, side]] for side in (0, 1)]

    def type_loss(scale: float) -> float:
        return -log_softmax(scale * kinds, axis=1)[known, held.kinds[known]].sum()

    def edge_loss(scale: float) -> float:
        return -sum(
            normalise_runs(scale * side, lengths)[rows].sum()
            for side, rows in zip(sides, wanted, strict=True)
        )

    types, places = (float(minimize_scalar(loss, bounds=(0.2, 2)).x) for loss in (type_loss, edge_loss))
    return types, places


def scaled(arrays: Arrays, scales: tuple[float, float]) -> Arrays:
    by_layer = {"kinds": scales[0], "edges": scales[1], "any": scales[1]}
    return {name: array * by_layer.get(name.split("/")[1].split(".")[0], 1) for name, array in arrays.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds data/")
    parser.add_argument("lang", choices=["en", "nl"])
    arguments = parser.parse_args()
    lang = arguments.lang
    arrays = (english if lang == "en" else dutch)(arguments.corpora / "data")
    model = Model(f"clauses-{lang}-1", {"signs": sign_starter(lang).name}, arrays)
    (_MODELS / f"clauses-{lang}.npz").write_bytes(model.to_bytes())
