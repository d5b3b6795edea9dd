import numpy as np
from numpy.typing import NDArray

def spread(
    bitboards: NDArray[np.uint64], table: NDArray[np.uint8], out: NDArray[np.uint8]
) -> None: ...
