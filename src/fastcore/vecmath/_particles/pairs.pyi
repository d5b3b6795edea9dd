from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

LIMIT: int

def list_pairs(
    points: NDArray[Any],
    others: NDArray[Any] | None,
    radius: float,
    box: Sequence[float] | None,
    threads: int | None,
    most_pairs: int,
) -> tuple[NDArray[np.intp], NDArray[np.intp]]: ...
