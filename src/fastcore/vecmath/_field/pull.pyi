from typing import Any

import numpy as np
from numpy.typing import NDArray

PADDING: int
GAINS: dict[int, int]

def add_fields(
    sources: NDArray[Any],
    targets: NDArray[Any] | None,
    field: NDArray[np.float64],
    softening: float,
    method: int,
    steps: int,
    threads: int | None,
) -> None: ...
