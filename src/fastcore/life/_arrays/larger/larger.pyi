from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.driver.driver import ByteDriver
from fastcore.life._arrays.larger.plans import Plan

@final
class Larger(ByteDriver):
    def __new__(
        cls,
        cells: NDArray[np.uint8],
        plan: Plan,
        states: int,
        torus: bool,
        ages: bool,
        threads: int | None,
        generations: int | None,
    ) -> Self: ...
