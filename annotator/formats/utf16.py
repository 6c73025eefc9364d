"""Java and PDFium count UTF-16 units, in which a character beyond U+FFFF is two."""

import re
from bisect import bisect_left

_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Units:
    def __init__(self, text: str) -> None:
        self._points = [match.start() for match in _WIDE.finditer(text)]
        self._second_units = [point + count for count, point in enumerate(self._points, 1)]
        self.length = len(text) + len(self._points)

    def theirs(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def ours(self, unit: int) -> int:
        """An offset between the halves of a character counts as after it."""
        return unit - bisect_left(self._second_units, unit)
