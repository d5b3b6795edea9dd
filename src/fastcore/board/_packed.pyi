import numpy as np
from numpy.typing import NDArray

from fastcore.board.arrays import Bytes

def outcomes(
    packed: Bytes, out: Bytes, size: int, starts: NDArray[np.uint64], shifts: Bytes
) -> None: ...
def canonical_4x4(packed: Bytes, least: Bytes, symmetries: Bytes) -> None: ...
def canonical_by_table(
    packed: Bytes, least: Bytes, symmetries: Bytes, table: NDArray[np.uint64]
) -> None: ...
def canonical_by_cells(
    packed: Bytes, least: Bytes, symmetries: Bytes, sources: NDArray[np.int16]
) -> None: ...
