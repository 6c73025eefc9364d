"""Categories that a file gives for a whole sentence, without saying whether any words name their target.

They tell nothing of implicit targets and, in a sentence without marked terms, nothing of terms.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from annotator.core.items import Item
from annotator.core.opinions import SENTENCE_LEVEL, is_implicit
from annotator.core.spans import Span, union


def is_sentence_level(item: Item) -> bool:
    return is_implicit(item) and item.values.get(SENTENCE_LEVEL) is True


class Unsaid:
    """What some reviewed items leave open."""

    def __init__(self, gold: Sequence[Item]) -> None:
        self._sentences = union(item.span for item in gold if is_sentence_level(item))
        self._marked = {
            (self.sentence_at(item.start), is_implicit(item))
            for item in gold
            if self._sentences and not item.parent and not is_sentence_level(item)
        }

    def sentence_at(self, position: int) -> Span | None:
        """If it has such categories."""
        index = bisect_right(self._sentences, position, key=lambda span: span[0]) - 1
        return self._sentences[index] if index >= 0 and position < self._sentences[index][1] else None

    def is_open(self, position: int, implicit: bool) -> bool:
        """Whether there may be unmarked targets of this kind here."""
        sentence = self.sentence_at(position)
        return sentence is not None and (sentence, implicit) not in self._marked

    def answerable(self, items: Iterable[Item]) -> list[Item]:
        """The targets, with their parts, that can be called right or wrong by their place."""
        by_id = {item.id: item for item in items}
        return [
            item
            for item in by_id.values()
            if not is_sentence_level(target := by_id.get(item.parent, item))
            and not self.is_open(target.start, is_implicit(target))
        ]
