from typing import final

import numpy as np
from numpy.typing import NDArray

from fastcore.words._trie.trie import Trie

@final
class LengthIndex:
    @property
    def nbytes(self) -> int: ...

def words_of_length(
    trie: Trie, length: int, deadline: float
) -> tuple[NDArray[np.uint32], NDArray[np.int64]]: ...
