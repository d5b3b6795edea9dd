from typing import TypeVar, final

import numpy as np
from numpy.typing import NDArray

from fastcore.life._quadtree.fields import Fields

_Item = TypeVar("_Item", bound=np.generic)

@final
class Builder: ...

def from_cells(cells: NDArray[np.uint8], layers: int) -> Fields: ...
def distinct(rows: NDArray[_Item]) -> tuple[NDArray[_Item], NDArray[np.uint32]]: ...
def gather_cells(xy: NDArray[np.int64], states: NDArray[np.uint8], layers: int) -> Fields | int: ...
