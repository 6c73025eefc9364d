"""What is said of a text's sentiment, as plain data that the window can read."""

from typing import Literal

from msgspec import Struct

from annotator.analysis.sentiment.schemes import SCOPES, USUAL, WEIGHTINGS, Scope
from annotator.core.errors import AnnotatorError

TOO_SHORT = "too short to score"
Way = Literal["learned", "structure", "lexicon"]
WAYS: dict[Way, str] = {"learned": "Learned", "structure": "Weighted lexicon", "lexicon": "Lexicon alone"}


class Options(Struct, frozen=True):
    """They bear on the two methods that go by the lexicon."""

    weighting: str = USUAL
    emoticons: Scope = "paragraph"

    def __post_init__(self) -> None:
        for given, choices in ((self.weighting, WEIGHTINGS), (self.emoticons, SCOPES)):
            if given not in choices:
                raise AnnotatorError(f"{given!r} is no choice here. Choose from: {', '.join(choices)}.")


class Verdict(Struct, frozen=True):
    label: str
    score: float
    """From -1 to 1."""
    stars: int


class Mark(Struct, array_like=True, frozen=True, gc=False):
    """A word or emoticon that bears on a verdict."""

    start: int
    end: int
    polarity: float
    """In the lexicon."""
    modifier: float
    """What negation and amplification multiply that by."""
    is_overruled: bool
    """By an emoticon or, for an emoticon, by switching them off."""
    learned: float
    """What it adds to the learned method's log odds."""


class Segment(Struct, array_like=True, frozen=True, gc=False):
    start: int
    end: int
    element: str
    weight: float
    """Under the weighting that was asked for."""


class Statement(Struct, array_like=True, frozen=True, gc=False):
    """A sentence, with what it adds to the verdict of each method in `WAYS`."""

    start: int
    end: int
    shares: tuple[float, float, float]
    segments: list[Segment]
    marks: list[Mark]


class Reason(Struct, array_like=True, frozen=True):
    words: str
    share: float
    """Summed over its uses."""
    uses: int
    start: int
    """Of its weightiest use."""


class Sentiment(Struct):
    id: str
    verdicts: dict[Way, Verdict]
    """Empty for a text that is too short to score."""
    reasons: dict[Way, list[Reason]] = {}
    """The weightiest words on either side, from the most positive down."""
    sentences: list[Statement] = []


class Hit(Struct, frozen=True):
    """A document in a ranking, with the sentence that earned it its place."""

    uid: str
    id: str
    name: str
    score: float
    start: int
    end: int
    sentence: str
