from typing import final

from fastcore.board._position.geometry import Geometry
from fastcore.board._solvers.solver import Engine

def suits(geometry: Geometry) -> bool: ...

@final
class Connect4Solver(Engine):
    def __init__(self, geometry: Geometry, max_memory: int | None, threads: int | None) -> None: ...
