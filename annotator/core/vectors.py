"""Instances for a memory-based learner."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments


class Vector(NamedTuple):
    values: Sequence[str]
    label: str
    sentence: Sentence
    fragments: Fragments
    """What is being classified."""
    parent: Fragments = ()
    """The predicate of a candidate argument, or the antecedent of a mention."""
