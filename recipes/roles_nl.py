"""Train the Dutch roles model, starting from the English one: python recipes/roles_nl.py CORPORA"""

import argparse
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import roles_data
import roles_frames
from roles_data import Annotated, Lesson
from roles_en import MODELS, NUMBERED
from roles_steps import TrainingSteps
from roles_training import Course, linear_senses, train, vocabularies
from scipy.linalg import orthogonal_procrustes

from annotator.core.schema import get_layer
from annotator.core.sentences import Sentence
from annotator.layers import load_starter
from annotator.layers.roles.pairs import Pairs
from annotator.layers.roles.words import SUBJECT, unit_vectors
from annotator.learning.model import Model

_DUTCH = [label.name for label in get_layer("roles").labels.values() if "nl" in label.languages]
LABELS = [*NUMBERED, "", *(name for name in _DUTCH if name not in NUMBERED)]
_CORE = ("nsubj", "nsubj:pass", "csubj", "obj", "iobj", "ccomp", "xcomp")
_SPAN_LAYERS = ("edge", "head", "inner", "outer", "boundary")
"""Dutch spans come from the tree."""
EPOCHS = 3
_ENGLISH = 0.35
"""The share of the English sentences that an epoch draws."""
_DOUBT = 0.3
"""The weight of a dependent or a shared subject having no role: the projection often lost it."""


def doubt(pairs: Pairs) -> np.ndarray:
    words = pairs.words
    phrasal = words.has(words.rel, *_CORE, "obl", "obl:agent", "advcl", "advmod")
    modal = words.has(words.rel, "aux") & words.has(words.gloss, "can", "may", "must", "will")
    relative = (
        words.has(words.rel, "acl:relcl")[pairs.verb]
        & words.has(words.gloss, "that", "which", "what", "who", "where")[pairs.word]
    )
    beside_copula = (
        words.has(words.rel, "cop")[pairs.verb] & (pairs.paths.ups == 1) & (pairs.paths.downs <= 1)
    )
    lost = (pairs.direct | beside_copula) & (phrasal | modal)[pairs.word] & ~relative
    subjectless = (words.parts[pairs.verb] & SUBJECT == 0) & (pairs.paths.ups > 0) & (pairs.paths.downs == 1)
    lost |= subjectless & words.has(words.rel, "nsubj", "nsubj:pass")[pairs.word]
    return np.where(lost, np.where(modal[pairs.word], 0, _DOUBT), 1).astype(np.float32)


def read_glosses() -> dict[str, str]:
    listed = tomllib.loads(Path(__file__).with_name("roles_glosses.toml").read_text("utf-8"))
    return {word: english for english, dutch in listed.items() for word in dutch.split()}


def rotation(model: Model, dutch: Sequence[Lesson], english: Sequence[Lesson]) -> np.ndarray:
    """Turns Dutch word vectors towards English ones: first by known pairs, then by mutual neighbours."""
    words = {}
    for lang, lessons in (("nl", dutch), ("en", english)):
        forms, counts = np.unique(
            [token.form for each in lessons for token in each.sentence.tokens], return_counts=True
        )
        words[lang] = forms[np.argsort(-counts, kind="stable")[:6000]].tolist()
    known = [
        *model.settings["glosses"].items(),
        *(
            (lemma, next(iter(counts)).split(".")[0])
            for lemma, counts in model.settings["entries"].items()
            if max(counts.values()) > 1
        ),
        *(
            (word, word)
            for word in sorted(set(words["nl"]) & set(words["en"]))
            if len(word) > 4 or not word.isalpha()
        ),
    ]
    sources, targets = (
        unit_vectors(side, lang) for side, lang in zip(zip(*known, strict=True), words, strict=True)
    )
    ours, theirs = (unit_vectors(forms, lang) for lang, forms in words.items())
    mutual = best = np.zeros(0, int)
    for _ in range(4):
        turn = orthogonal_procrustes(
            np.vstack([sources, ours[mutual]]), np.vstack([targets, theirs[best[mutual]]])
        )[0]
        likeness = ours @ turn @ theirs.T
        best = likeness.argmax(axis=1)
        mutual = np.flatnonzero(likeness.argmax(axis=0)[best] == np.arange(len(best)))
    return turn


def revision(treebank: Sequence[Annotated]) -> list[Lesson]:
    """English on the treebank's own trees, whose conventions the Dutch parser shares, taken as its output."""
    return roles_data.verbal(treebank, [[Sentence(each.sentence.tokens)] for each in treebank], "en")


def build(
    corpus: Sequence[Annotated],
    parses: Sequence[list[Sentence]],
    english: Sequence[Lesson],
    start: Model,
    epochs: int,
) -> Model:
    lessons = roles_data.verbal(corpus, parses, "nl")
    definitions = {name: array for name, array in start.arrays.items() if name.startswith("rolesets.")}
    model = Model(
        "roles-nl", start.settings | {"labels": LABELS, "glosses": read_glosses(), "entries": {}}, definitions
    )
    model.settings["entries"] = roles_frames.counted_entries(model, lessons, "nl")
    turn = rotation(model, lessons, english)
    lessons = [each for each in lessons if each.frames]
    dutch = Course("nl", model, lambda _: lessons, roles_data.dutch_role, turn, doubt)
    revised = Course(
        "en",
        start,
        lambda random: [each for each in english if each.frames and random.random() < _ENGLISH],
        roles_data.dutch_role,
        teaches_senses=False,
    )
    own = vocabularies(dutch, lessons)
    # Only the English sentences need some of these features; the finished model leaves them out.
    both = {name: np.union1d(own.get(name, [0]), start.arrays[f"{name}.codes"]) for name in [*own, "edge"]}
    steps = TrainingSteps(both, len(LABELS))
    columns = [start.settings["labels"].index(label.replace("PNC", "PRP")) for label in LABELS]
    steps.start_from(
        start.arrays | {name: start.arrays[name][..., columns] for name in ("labels.weights", "labels.bias")}
    )
    arrays = train(steps, [dutch, revised], epochs, 2e-3)

    arrays = {name: array for name, array in arrays.items() if name.split(".")[0] not in _SPAN_LAYERS}
    arrays["vectors.weights"] = (turn @ arrays["vectors.weights"].astype(np.float32)).astype(np.float16)
    met = vocabularies(dutch, lessons, rarest=1)
    for name in ("lexical", "pair"):
        kept = np.isin(arrays[f"{name}.codes"], met[name])
        arrays |= {part: arrays[part][kept] for part in (f"{name}.codes", f"{name}.embeddings")}
    return Model(model.name, model.settings, definitions | arrays | linear_senses(dutch, lessons))


def main(corpora: Path) -> None:
    treebank, corpus = roles_data.english(corpora), roles_data.dutch(corpora)
    english = revision(treebank)
    model = build(corpus, roles_data.reparse(corpus, "nl"), english, load_starter("roles", "en"), EPOCHS)
    (MODELS / "roles-nl.npz").write_bytes(model.to_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    main(parser.parse_args().corpora)
