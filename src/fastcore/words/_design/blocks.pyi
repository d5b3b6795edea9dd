from collections.abc import Iterable, Sequence
from typing import Self, final

from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.vocabulary import WordTable

MAX_SIDE: int
MIN_ENTRY: int

@final
class Frame:
    def __new__(
        cls, width: int, height: int, max_words: int, max_blocks: int, tables: dict[int, WordTable]
    ) -> Self: ...

@final
class Annealer:
    def __new__(
        cls,
        frame: Frame,
        entries: Iterable[tuple[int, int, Sequence[int]]],
        price: int,
        moves: int,
        seed: int,
    ) -> Self: ...
    @property
    def running(self) -> bool: ...
    @property
    def best(self) -> tuple[int, tuple[int, ...]] | None: ...

def anneal(annealers: list[Annealer], team: int, allowance: Allowance) -> None: ...
