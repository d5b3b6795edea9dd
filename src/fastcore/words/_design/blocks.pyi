from typing import Self, final

from fastcore.words._design.outline import Limits, Outline
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.vocabulary import Vocabulary, WordTable
from fastcore.words._grids.cells import Slot

MAX_SIDE: int
MIN_ENTRY: int
LONG_ENTRY: int

@final
class Frame:
    def __new__(cls, limits: Limits, is_tidy: bool, tables: dict[int, WordTable]) -> Self: ...

@final
class Annealer:
    def __new__(
        cls, frame: Frame, outline: Outline, vocabulary: Vocabulary, price: int, seed: int
    ) -> Self: ...
    def forbid(self, slot: Slot) -> None: ...
    def blame(self, slot: Slot) -> None: ...
    def reheat(self, heat: int, moves: int) -> None: ...
    @property
    def is_legal(self) -> bool: ...
    @property
    def cost(self) -> int: ...
    @property
    def best(self) -> tuple[int, ...] | None: ...

def anneal(annealers: list[Annealer], team: int, allowance: Allowance) -> None: ...
