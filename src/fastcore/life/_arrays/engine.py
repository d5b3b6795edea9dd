"""What `step` and `World` ask of an engine."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Engine(Protocol):
    """Holds a batch of worlds, (N, H, W). An interrupted step ends at a whole generation."""

    @property
    def generation(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    def population(self) -> int: ...
    def read(self, out: NDArray[np.uint8]) -> None: ...
    def step(self, generations: int) -> None: ...
