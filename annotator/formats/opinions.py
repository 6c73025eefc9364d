"""What the formats of aspects share."""

from collections.abc import Iterable

from annotator.core.opinions import POLARITIES, merged
from annotator.core.schema import Layer, builtin_layers

CONFLICT = "conflict"


def opinion_layer() -> Layer:
    return next(layer for layer in builtin_layers().values() if layer.shape == "opinion")


def known_polarity(given: str) -> str | None:
    """Our spelling; "" if none is given, and None if it is no polarity."""
    name = opinion_layer().canonical(given.lower().replace("-", "_"))
    return name if name in (*POLARITIES, CONFLICT, "") else None


def net_polarity(polarities: Iterable[str], opposed: str = "neutral") -> str:
    """Of several sentiments on one target."""
    given = set(polarities) - {""}
    if len(given) < 2:
        return next(iter(given), "")
    sides = {merged(name) for name in given} - {"neutral"}
    return sides.pop() if len(sides) == 1 and CONFLICT not in given else opposed
