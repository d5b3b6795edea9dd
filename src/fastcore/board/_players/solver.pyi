from typing import final

from fastcore.board._players.engine import Engine
from fastcore.board._position.geometry import Geometry

@final
class LineSolver(Engine):
    def __init__(self, geometry: Geometry, max_memory: int | None) -> None: ...
