"""Train the English roles model: python recipes/roles_en.py CORPORA"""

import argparse
import lzma
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import roles_data
import roles_frames
from roles_data import Annotated, Lesson
from roles_network import EnglishSteps
from roles_training import Course, linear_senses, train, vocabularies

from annotator.core.sentences import Sentence
from annotator.learning.model import Model

MODELS = Path(__file__).parent.parent / "annotator" / "resources" / "models"
NUMBERED = ["Arg0", "Arg1", "Arg2", "Arg3", "Arg4"]
_MODIFIERS = "ADJ ADV CAU COM DIR DIS EXT GOL LOC LVB MNR MOD NEG PRD PRP PRR REC TMP"
_POINTERS = ["R-Arg0", "R-Arg1", "R-Arg2", "R-ArgM-LOC", "R-ArgM-TMP", "R-ArgM-ADV", "C-Arg1", "C-Arg2"]
LABELS = [*NUMBERED, "", *(f"ArgM-{name}" for name in _MODIFIERS.split()), *_POINTERS]
EPOCHS = 30
_GOLD_TREES, _NOUNS, _EXAMPLES = 0.12, 0.3, 0.2
"""The share of each that an epoch draws."""


def course(
    corpus: Sequence[Annotated], parses: Sequence[list[Sentence]], examples: Sequence[Lesson], model: Model
) -> tuple[Course, list[Lesson]]:
    """The course, and all its lessons on the parser's trees."""
    parsed = [list(roles_data.lessons(each, parse, "en")) for each, parse in zip(corpus, parses, strict=True)]
    gold = [list(roles_data.lessons(each, [each.sentence], "en")) for each in corpus]

    def draw(random: np.random.Generator) -> list[Lesson]:
        drawn = []
        for versions in zip(gold, parsed, strict=True):
            for lesson in versions[random.random() > _GOLD_TREES]:
                frames = [frame for frame in lesson.frames if not frame.nominal or random.random() < _NOUNS]
                # Nouns that were not drawn still teach that they are no verbs.
                drawn.append(lesson._replace(frames=frames))
        return drawn + [example for example in examples if random.random() < _EXAMPLES]

    lessons = [lesson for sentence in parsed for lesson in sentence]
    entries = roles_frames.counted_entries(model, lessons, "en")
    settings = model.settings | {"labels": LABELS, "glosses": {}, "entries": entries}
    return Course("en", Model("roles-en", settings, model.arrays), draw, batch_words=750), [
        *lessons,
        *examples,
    ]


def build(english: Course, lessons: Sequence[Lesson], epochs: int) -> Model:
    steps = EnglishSteps(vocabularies(english, lessons), len(LABELS))
    arrays = train(steps, [english], epochs, 2.6e-3)
    return Model(
        english.model.name,
        english.model.settings,
        english.model.arrays | arrays | linear_senses(english, lessons),
    )


def main(corpora: Path) -> None:
    rolesets = roles_frames.read_rolesets(corpora)
    model = roles_frames.definitions(rolesets)
    model.settings["entries"] = roles_frames.listed_entries(rolesets)
    files = (corpora / "data" / "propbank-ewt").glob("*.heads.conllu.xz")
    lines = [line for path in files for line in lzma.decompress(path.read_bytes()).decode().splitlines()]
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    examples = list(roles_frames.example_lessons(rolesets, texts))
    corpus = roles_data.english(corpora)
    english, lessons = course(corpus, roles_data.reparse(corpus, "en"), examples, model)
    (MODELS / "roles-en.npz").write_bytes(build(english, lessons, EPOCHS).to_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    main(parser.parse_args().corpora)
