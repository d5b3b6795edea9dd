from typing import final

from fastcore.words._filler.vocabulary import WordTable

@final
class Layout:
    def __new__(
        cls,
        spans: list[range],
        tables: list[WordTable],
        given: list[int],
        letters: int,
        allow_repeats: bool,
    ) -> Layout: ...
    @property
    def slots(self) -> int: ...
    @property
    def letters(self) -> int: ...
    @property
    def allow_repeats(self) -> bool: ...
