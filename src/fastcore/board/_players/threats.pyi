from typing import final

import numpy as np
from numpy.typing import NDArray

from fastcore.board._batch.arrays import Bytes

@final
class Threats:
    def __new__(cls, board: Bytes, lines: NDArray[np.int16], gravity: bool) -> Threats: ...
    def sensible_moves(self) -> list[int]: ...
