from typing import Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
_Words: TypeAlias = NDArray[np.uint64]

@final
class BitboardRules:
    def __new__(
        cls, rows: int, cols: int, k: int, gravity: bool, starts: list[int], steps: list[int]
    ) -> Self: ...
    def load(self, packed: _Bytes, split: _Bytes, stones: _Words) -> None: ...
    def store(self, stones: _Words, join: _Bytes, packed: _Bytes) -> None: ...
    def legal(self, stones: _Words, outcomes: _Bytes, legal: _Words) -> None: ...
    def play(
        self,
        stones: _Words,
        outcomes: _Bytes,
        actions: NDArray[np.int64],
        next_stones: _Words,
        next_outcomes: _Bytes,
        keep_finished: bool,
        restart: bool,
    ) -> int: ...

def spread(bitboards: _Words, table: _Bytes, out: _Bytes) -> None: ...
