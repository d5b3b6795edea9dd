from collections.abc import Sequence

from typing_extensions import disjoint_base

@disjoint_base
class Attempt:
    @staticmethod
    def advance(searches: Sequence[Attempt], work: int, team: int) -> None: ...
