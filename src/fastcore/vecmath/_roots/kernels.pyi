from typing import Any

from numpy.typing import NDArray

def rsqrt(
    values: NDArray[Any], out: NDArray[Any], method: int, steps: int, threads: int | None
) -> None: ...
def normalize(
    vectors: NDArray[Any], out: NDArray[Any], method: int, steps: int, threads: int | None
) -> None: ...
