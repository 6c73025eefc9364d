"""Symbolic instances as small numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

Symbols = NDArray[np.int32]


class Alphabet:
    """Numbers strings in the order in which they come. Features share it, since each is compared apart."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def encode(self, values: Iterable[str]) -> Symbols:
        return np.fromiter(map(self._numbers.__getitem__, values), np.int32)

    def encode_rows(self, rows: Iterable[Sequence[str]], width: int) -> Symbols:
        return self.encode(chain.from_iterable(rows)).reshape(-1, width)

    def decode(self, symbols: Symbols) -> list[str]:
        names = list(self._numbers)
        return [names[symbol] for symbol in symbols.tolist()]
