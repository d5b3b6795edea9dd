import numpy as np
from numpy.typing import NDArray

from fastcore.board._batch.arrays import Bytes

def solve(
    cells: Bytes, mover: int, lines: NDArray[np.int16], targets: NDArray[np.int16], timeout: float
) -> tuple[int, list[int]]: ...
