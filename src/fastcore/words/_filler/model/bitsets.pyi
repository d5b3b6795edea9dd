from typing import final

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.model.allowance import Allowance

@final
class WordBits:
    def __new__(cls, rows: NDArray[np.uint16], letters: int, allowance: Allowance) -> WordBits: ...
    @property
    def domain_bytes(self) -> int: ...
