"""What the class `Learner` in `analysis/NAME/learner.py` must do, for a layer that judges whole texts.

Retraining, rollback, model files, `evaluate` and the Models workspace need nothing else from it.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from annotator.core.documents import Document
from annotator.core.items import Item
from annotator.core.progress import Progress
from annotator.core.sentences import Sentence
from annotator.learning.model import Model
from annotator.store.models import active_model, model_file
from annotator.store.project import Project


class Learner(Protocol):
    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        """The language's starter model, adapted by a result of `adapt`."""

    @staticmethod
    def verdicts(project: Project) -> dict[str, Item]:
        """By a document's uid, what people say of it as a whole; usually `store.verdicts.pooled_verdicts`."""

    def describe(
        self, document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]
    ) -> Any:
        """All that `judge` and `adapt` need of a text, whatever the adaptation. None if it is too short."""

    def judge(self, descriptions: Sequence[Any]) -> list[Item]:
        """A suggestion for each text: its label or, on a layer without labels, its `values["score"]`."""

    def adapt(
        self, descriptions: Sequence[Any], verdicts: Sequence[Item], name: str, progress: Progress
    ) -> Model:
        """What to add to the starter model so that it fits these verdicts."""


def load_learner(layer: str, lang: str, adaptation: Model | None = None) -> Learner:
    learner: Learner = import_module(f"annotator.analysis.{layer}.learner").Learner(lang, adaptation)
    return learner


def adaptation_in_use(project: Project | None, layer: str, lang: str) -> Model | None:
    """None for the starter model. It is shared, so do not change it."""
    model = active_model(project, layer, lang) if project else ""
    return _stored(project.path, model) if project and model else None


@lru_cache(maxsize=4)
def _stored(path: Path, model: str) -> Model:
    with Project(path, read_only=True) as project:
        return Model.from_bytes(model_file(project, model))
