import numpy as np
from numpy.typing import NDArray

from fastcore.life._quadtree.fields import Leaves, Levels

def list_blocks(nodes: Levels, count: int) -> NDArray[np.int64]: ...
def paint(
    leaves: Leaves, nodes: Levels, root: int, x: int, y: int, cells: NDArray[np.uint8]
) -> None: ...
def count_blocks(leaves: int, nodes: Levels) -> float: ...
def margin(leaves: Leaves, nodes: Levels, vertical: bool, far: bool) -> int: ...
def list_cells(
    leaves: Leaves, blocks: NDArray[np.int64], count: int
) -> tuple[NDArray[np.int64], NDArray[np.uint8]]: ...
def find_matches(
    leaves: Leaves,
    blocks: NDArray[np.int64],
    strips: NDArray[np.int64],
    wanted: NDArray[np.uint16],
    bordered: bool,
) -> NDArray[np.int64]: ...
