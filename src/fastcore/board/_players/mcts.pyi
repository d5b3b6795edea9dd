from collections.abc import Callable

from fastcore.board._players.threats import Threats

def choose(
    threats: Threats,
    moves: list[int],
    iterations: int,
    seed: int,
    deadline: float,
    progress: Callable[[int], object] | None,
) -> int: ...
