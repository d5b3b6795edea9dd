from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.rule import Rule

@final
class Cycles:
    def __new__(cls, rule: Rule) -> Cycles: ...

def wechsler_codes(
    xy: NDArray[np.int32], orientations: Iterable[tuple[bool, bool, bool]], max_area: float
) -> list[str] | None: ...
