"""Text with its accents composed, so that `café` finds either way of writing it."""

import unicodedata
from bisect import bisect_right


class Composed:
    def __init__(self, text: str, offset: int) -> None:
        self.text = text
        self._ends, self._shifts = [0], [offset]
        """From each of these positions on, how much further it lies in the document."""
        if not unicodedata.is_normalized("NFC", text):
            import regex

            letters, length = [], 0
            for letter in regex.findall(r"\X", text):
                letters.append(composed := unicodedata.normalize("NFC", letter))
                length += len(composed)
                if len(composed) != len(letter):
                    self._ends.append(length)
                    self._shifts.append(self._shifts[-1] + len(letter) - len(composed))
            self.text = "".join(letters)

    def in_document(self, position: int) -> int:
        return position + self._shifts[bisect_right(self._ends, position) - 1]
