from collections.abc import Iterable
from typing import Self, final

SIDE_LIMIT: int
RACK_LIMIT: int
LETTER_LIMIT: int
BLANK_OFFSET: int

@final
class Anagrams:
    def __new__(cls, words: Iterable[str], longest: int) -> Self: ...
