from typing import Any

import numpy as np
from numpy.typing import NDArray

def set_fields(
    sources: NDArray[Any],
    source_count: int,
    targets: NDArray[Any] | None,
    field: NDArray[np.float64],
    softening: float,
    tolerance: float,
    threads: int | None,
) -> None: ...
