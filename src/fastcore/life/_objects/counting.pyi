from collections.abc import Callable
from typing import Final, final

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.rule import Rule

SAMPLES: Final[int]

@final
class ObjectCounter:
    def __new__(cls, rule: Rule, deadline: float) -> ObjectCounter: ...
    def listen(self, listener: Callable[[], object] | None) -> None: ...
    def cancel(self) -> None: ...
    def add_soups(
        self,
        soups: NDArray[np.uint8],
        images: NDArray[np.int32],
        first_number: int,
        cache_bytes: int,
    ) -> int: ...
    def take_counts(self) -> list[tuple[str, int, list[int]]]: ...
    def clear_cache(self) -> None: ...
