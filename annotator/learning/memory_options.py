"""The hyperparameters of the memory-based learner, apart from it so that the window needs no NumPy."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Metric = Literal["overlap", "mvdm"]
Weighting = Literal["gain-ratio", "information-gain", "chi-square", "shared-variance", "none"]
Voting = Literal["majority", "inverse-distance", "inverse-linear", "exponential"]
LARGEST_K = 99


class MemoryOptions(Struct, frozen=True):
    """The defaults are TiMBL's."""

    k: Annotated[int, Meta(ge=1, le=LARGEST_K)] = 1
    metric: Metric = "overlap"
    weighting: Weighting = "gain-ratio"
    voting: Voting = "majority"
