"""What `step` and `World` ask of an engine."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

MID_STEP = (
    "this World is in the middle of a step, which a signal handler or a fork has cut into; use it, "
    "or fork, between steps"
)


class Engine(Protocol):
    """Holds a batch of worlds, (N, H, W). An interrupted step ends at a whole generation."""

    @property
    def generation(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    def read(self, out: NDArray[np.uint8]) -> None: ...
    def step(self, generations: int) -> None: ...
    def population(self, each: NDArray[np.int64] | None = None) -> int:
        """The cells that are not 0. Each world's count is added to `each`, if that is given."""
