import numpy as np
from numpy.typing import NDArray

def narrow_cells(cells: NDArray[np.int64], copy: NDArray[np.int32], tile_count: int) -> bool: ...
