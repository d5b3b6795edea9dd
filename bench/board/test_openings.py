"""5×5, k=4: the position after each of the 25 first moves, solved afresh with all best replies."""

import numpy as np

from fastcore.board import Game


def test_every_opening(clock, report):
    game, openings = Game(5, 5, 4), 2 * np.eye(25, dtype=np.uint8).reshape(25, 5, 5)
    ours = clock("fastcore", lambda: [game.solve(cells) for cells in openings], rounds=1)
    assert max(-solution.value for solution in ours.result) == 0
    report.figure("Solve all 25 openings of 5×5, k=4", ours.seconds, "s", at_most=10)
