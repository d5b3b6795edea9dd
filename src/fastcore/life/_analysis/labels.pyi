import numpy as np
from numpy.typing import NDArray

def first_cells(
    ys: NDArray[np.int64], columns: NDArray[np.int64], xs: NDArray[np.int64], distance: int
) -> NDArray[np.int64]: ...
