from collections.abc import Sequence
from typing import Self, TypeVar, final

from fastcore.words._tiles.anagrams import Anagrams

_Play = TypeVar("_Play")

@final
class Generator:
    def __new__(
        cls,
        anagrams: Anagrams,
        premiums: Sequence[str],
        letters: Sequence[tuple[str, str, int]],
        rack_size: int,
        bonus: int,
        leaves: dict[bytes, float],
    ) -> Self: ...
    def plays(
        self, board: bytes, tiles: bytes, only_best: bool, play_type: type[_Play]
    ) -> list[_Play]: ...
