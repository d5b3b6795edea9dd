import numpy as np
from numpy.typing import NDArray

def paint(
    cells: NDArray[np.uint8], colors: NDArray[np.uint8], zoom: int, out: NDArray[np.uint8]
) -> None: ...
