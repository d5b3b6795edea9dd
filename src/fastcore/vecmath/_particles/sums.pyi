from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

def sum_into(
    points: NDArray[Any],
    radius: float,
    box: Sequence[float] | None,
    threads: int | None,
    values: NDArray[Any],
    count: NDArray[np.intp],
    offset: NDArray[Any],
    push: NDArray[Any],
    totals: NDArray[Any],
) -> None: ...
