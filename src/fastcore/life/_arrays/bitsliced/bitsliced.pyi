from typing import Self, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastcore.life._arrays.driver.driver import Driver
from fastcore.life._rules.rule import Rule

WORLDS_IN_A_GROUP: int

@disjoint_base
class Sliced(Driver): ...

@final
class BitSliced(Sliced):
    def __new__(
        cls,
        cells: NDArray[np.uint8],
        rule: Rule,
        torus: bool,
        ages: bool,
        threads: int | None,
        generations: int | None = None,
        few: bool = False,
    ) -> Self: ...
    def alternate_with(self, rule: Rule) -> None: ...

@final
class SlicedBatch(Sliced):
    def __new__(
        cls,
        cells: NDArray[np.uint8],
        rule: Rule,
        torus: bool,
        ages: bool,
        threads: int | None,
        generations: int | None,
        counts: NDArray[np.uint16] | None,
    ) -> Self: ...
