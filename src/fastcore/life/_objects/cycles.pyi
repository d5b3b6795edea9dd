from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

def wechsler_codes(
    xy: NDArray[np.int32], orientations: Iterable[tuple[bool, bool, bool]], max_area: float
) -> list[str] | None: ...
