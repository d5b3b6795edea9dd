from typing import final

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.allowance import Allowance
from fastcore.words._filler.search.ledger import Rulebook

MAX_LETTERS: int

@final
class RectangleCount:
    def __new__(
        cls,
        across: NDArray[np.uint16],
        down: NDArray[np.uint16],
        rulebook: Rulebook,
        shares: int,
        allowance: Allowance,
    ) -> RectangleCount: ...
    def advance(self, steps: int, team: int) -> tuple[int, bool]: ...
