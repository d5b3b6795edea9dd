from collections.abc import Iterable
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastcore.words._text.folding import Fold
from fastcore.words._trie.trie import Trie

@final
class PackedTrie:
    def __new__(cls, trie: Trie) -> Self: ...
    @property
    def nbytes(self) -> int: ...

def score_boards(
    packed: PackedTrie,
    fold: Fold | None,
    boards: list[Iterable[str | Iterable[str]]],
    min_score: int,
    threads: int | None,
) -> NDArray[np.int64]: ...
