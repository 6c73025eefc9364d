"""What is most worth a person's review."""

from collections.abc import Iterable

from annotator.core.items import Item


def expected_errors(items: Iterable[Item]) -> float:
    """Among the open suggestions. The review queue goes by this: a model learns most where it is wrong."""
    opinions = (item.suggestion for item in items if item.status == "suggested" and item.suggestion)
    return sum(1 - each.confidence for each in opinions if each.confidence is not None)
