from collections.abc import Callable
from typing import final

from typing_extensions import disjoint_base

from fastcore.board._batch.arrays import Bytes
from fastcore.board._position.geometry import Geometry

@disjoint_base
class Engine:
    def __init__(self, geometry: Geometry, max_memory: int) -> None: ...
    @property
    def nodes(self) -> int: ...
    def solve(
        self,
        cells: Bytes,
        timeout: float,
        moves: bool,
        nodes: int | None = None,
        listener: Callable[[], object] | None = None,
    ) -> tuple[int, int, list[tuple[int, int]]]: ...

@final
class LineSolver(Engine):
    def __init__(self, geometry: Geometry, max_memory: int | None) -> None: ...
