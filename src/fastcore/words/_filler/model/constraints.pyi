from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar, final

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.model.options import Options
from fastcore.words._filler.model.vocabulary import WordTable

_T = TypeVar("_T")

LEAST_WEIGHT: float

class Kind(IntEnum):
    OPEN = 0
    GIVEN = 1
    LOOSE = 2
    THEME_WORD = 3

def small_codes(letters: list[str]) -> NDArray[np.uint16]: ...
def stems_of(letters: list[str]) -> set[str]: ...

@final
class PairRules:
    def __new__(
        cls,
        entries: list[tuple[Kind, NDArray[np.uint16], NDArray[np.uint64] | None, bytes | None]],
        small: NDArray[np.uint16],
        options: Options,
    ) -> PairRules: ...
    def admitted(self, slot: int, words: NDArray[np.uint32]) -> NDArray[np.uint32]: ...
    def compatible(self, words: list[int]) -> list[int]: ...

@final
class Layout:
    def __new__(
        cls,
        spans: list[Sequence[int]],
        tables: list[WordTable],
        given: list[int],
        letters: int,
        pair_rules: PairRules,
    ) -> Layout: ...
    def write(self, words: list[int], alphabet: list[_T], cells: list[_T]) -> None: ...
    @property
    def slots(self) -> int: ...
    @property
    def letters(self) -> int: ...
    @property
    def pair_rules(self) -> PairRules: ...
