"""The types of a tree's parts, which the compiled modules take and give."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Leaves: TypeAlias = NDArray[np.uint16]
Levels: TypeAlias = tuple[NDArray[np.uint32], ...]
Fields: TypeAlias = tuple[int, int, Leaves, Levels]
