from typing import Any

import numpy as np
from numpy.typing import NDArray

def list_overlaps(
    boxes: NDArray[Any],
    others: NDArray[Any] | None,
    threads: int | None,
    most_pairs: int,
) -> tuple[NDArray[np.intp], NDArray[np.intp]]: ...
