import numpy as np
from numpy.typing import NDArray

def replay(
    board: NDArray[np.uint8], k: int, gravity: bool, actions: list[int]
) -> tuple[int, int]: ...
def is_in_play(board: NDArray[np.uint8], k: int, gravity: bool) -> bool: ...
