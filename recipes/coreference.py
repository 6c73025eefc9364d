"""Trains a starter model for coreference: python recipes/coreference.py CORPORA en|nl"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import coreference_data as data
from coreference_entities import dilemmas, entity_weights
from coreference_scores import calibration, evaluate, outcomes
from coreference_training import Lesson, as_model, borrowed, lessons, train

from annotator.layers.coreference.network import networks
from annotator.layers.coreference.resolver import Resolver
from annotator.learning.model import Model

MODELS = Path(__file__).parent.parent / "annotator" / "resources" / "models"
FOLDS = 3
SCHEDULES = {"en": (5, 1, 0.15), "nl": (5, 2, 0.35)}
"""Epochs without a fold, epochs with it, and dropout."""


def labelled_by_teacher(gold: Sequence[data.Text], others: Sequence[data.Text]) -> list[Lesson]:
    from coreference_teacher import enriched, judge, taught

    course = [lesson for text in gold for lesson in enriched(lessons(text, "en"), text.text)]
    teachers = networks(as_model("en", [train(course, 7, seed, 0.3) for seed in range(2)]).arrays)
    found: list[Lesson] = []
    for text in others:
        own = lessons(text, "en")
        found += taught(own, judge(teachers, enriched(own, text.text)))
    return found


def build(lang: str, gold: Sequence[data.Text], extra: Sequence[Lesson]) -> Model:
    """Each network first trains without a fold, on which entity weights and confidences are fitted."""
    first, second, dropout = SCHEDULES[lang]
    names = sorted({text.name for text in gold})
    folds = [[text for text in gold if names.index(text.name) % FOLDS == fold] for fold in range(FOLDS)]
    courses = [[lesson for text in fold for lesson in lessons(text, lang)] for fold in folds]
    members, resolvers = [], []
    for seed, fold in enumerate(folds):
        rest = [lesson for at, course in enumerate(courses) if at != seed for lesson in course]
        members.append(train([*rest, *extra], first, seed, dropout))
        resolvers.append(Resolver(lang, starter=as_model(lang, members[-1:])))
        print(
            f"fold {seed + 1}, one network without entity weights:", evaluate(resolvers[-1], fold), flush=True
        )
    unseen = [(resolver, text) for resolver, fold in zip(resolvers, folds, strict=True) for text in fold]
    weights = entity_weights([case for pair in unseen for case in dilemmas(*pair)])
    for resolver in resolvers:
        resolver.settings["entities"] = weights
    results = [each for resolver, text in unseen for each in outcomes(text, resolver.resolve(text.sentences))]
    whole = [*(lesson for course in courses for lesson in course), *extra]
    members = [train(whole, second, seed, dropout, start) for seed, start in enumerate(members)]
    return as_model(lang, members, entities=weights, calibration=calibration(results))


def main(corpora: Path, lang: str) -> None:
    if lang == "en":
        gold, novels = list(data.gum(corpora, "train-open")), list(data.litbank(corpora))
        extra = labelled_by_teacher(gold, [*data.transcripts(novels), *novels, *data.web_texts(corpora)])
    else:
        gold = [*data.openboek(corpora), *data.openboek(corpora, data.modern)]
        extra = [lesson for text in data.gum_for_dutch(corpora) for lesson in borrowed(text)]
    (MODELS / f"coreference-{lang}.npz").write_bytes(build(lang, gold, extra).to_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("lang", choices=SCHEDULES)
    main(**vars(parser.parse_args()))
