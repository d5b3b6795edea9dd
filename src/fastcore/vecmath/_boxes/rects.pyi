from typing import Any

import numpy as np
from numpy.typing import NDArray

def read_rows(name: str, rows: tuple[Any, ...]) -> NDArray[np.float64] | None: ...
