from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.driver.driver import ByteDriver
from fastcore.life._rules.rule import Rule

@final
class Plain(ByteDriver):
    def __new__(
        cls,
        cells: NDArray[np.uint8],
        rule: Rule,
        torus: bool,
        ages: bool,
        threads: int | None,
        generations: int | None,
    ) -> Self: ...
