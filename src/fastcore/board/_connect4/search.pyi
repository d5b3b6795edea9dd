from typing import final

from fastcore.board._players.engine import Engine
from fastcore.board._position.geometry import Geometry

def suits(geometry: Geometry) -> bool: ...

@final
class Connect4Solver(Engine):
    def __init__(self, geometry: Geometry, max_memory: int | None, threads: int | None) -> None: ...
