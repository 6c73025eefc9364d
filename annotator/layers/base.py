"""What a layer's class must do. Storage, drawing, scoring and export need nothing else from it."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from annotator.core.documents import Example, Excerpt
from annotator.core.items import Item
from annotator.core.progress import Progress
from annotator.core.sentences import Sentence
from annotator.core.vectors import Vector
from annotator.learning.model import Model


class Predictor(Protocol):
    feature_names: Sequence[str]
    """Of the values in `vectors`. If some are hashed, add `hashed_words`, as the aspects layer does."""

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        """The language's starter model, adapted by a result of `adapt`."""

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        """Suggestions for each sentence, parents before their parts.

        An example's items are predicates that people marked. Each gets a ranking and parts,
        as a `prompted` suggestion if the model would not have found it. A model may read an example's
        `before` and `after`, but never the other examples, so that batching changes nothing.
        """

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        """What to add to the starter model so that it fits these reviewed sentences."""

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        """The symbolic instances of these sentences, for TiMBL."""


class Resolver(Protocol):
    """The class of a layer of chains, which takes a whole document at a time."""

    feature_names: Sequence[str]

    def __init__(self, lang: str, adaptation: Model | None = None) -> None: ...

    def resolve(self, sentences: Sequence[Sentence]) -> list[Item]:
        """Each suggested chain followed by its mentions, whose rankings name chains by their ids."""

    def adapt(self, documents: Sequence[Excerpt], name: str, progress: Progress) -> Model: ...

    def vectors(self, document: Excerpt) -> Iterator[Vector]:
        """Pairs of mentions, each with the earlier one as its `parent`."""
