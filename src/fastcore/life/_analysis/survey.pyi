from collections.abc import Callable
from typing import final

from fastcore.life._lists.cell_list import CellList
from fastcore.life._rules.rule import Rule

@final
class Survey:
    def __new__(cls, rule: Rule) -> Survey: ...

def settle(
    cells: CellList,
    rule: Rule,
    max_generations: int,
    max_population: int,
    exact: bool,
    seconds: float,
    listener: Callable[[int], object],
) -> tuple[int | None, dict[str, int], int]: ...
def settled_objects(
    cells: CellList, rule: Rule, generations: int
) -> list[tuple[CellList, str, int, tuple[int, int]]] | None: ...
