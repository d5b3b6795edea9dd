from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.words._trie.trie import Trie

def from_arcs(
    letters: NDArray[np.uint32],
    arcs: NDArray[np.unsignedinteger[Any]],
    has_empty_word: bool,
    scores: NDArray[np.signedinteger[Any]],
) -> Trie: ...
def to_arcs(trie: Trie) -> NDArray[np.uint64]: ...
