"""MCTS from the empty 4×4 board against OpenSpiel's C++ `MCTSBot` on its game `mnk`.

Both may run 50,000 simulations on one thread: UCT with the same exploration, a node expanded on its
second visit, and one uniformly random playout. OpenSpiel's solver is on, so both stop as soon as
they have proved a win, which they do with k=3. The ratio is of the time to a move, and both moves
must keep the game's value.
"""

import math

import numpy as np
import pyspiel
import pytest

from fastcore.board import Game

SIMULATIONS = 50_000


@pytest.mark.parametrize("k", [3, 4])
def test_mcts(clock, report, k):
    game, rival = Game(4, 4, k), pyspiel.load_game("mnk", {"m": 4, "n": 4, "k": k})
    bot = pyspiel.MCTSBot(
        game=rival,
        evaluator=pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=0),
        uct_c=math.sqrt(2),
        max_simulations=SIMULATIONS,
        max_memory_mb=1000,
        solve=True,
        seed=0,
        verbose=False,
    )
    ours = clock("fastcore", lambda: game.mcts(iterations=SIMULATIONS))
    peer = clock("OpenSpiel", lambda: bot.mcts_search(rival.new_initial_state()), rounds=3)
    for move in (ours.result, divmod(peer.result.best_child().action, 4)):
        cells = np.zeros((4, 4), np.uint8)
        cells[move] = 2
        assert game.solve(cells).value == -game.solve().value
    report.versus(f"MCTS, up to 50,000 simulations, 4×4, k={k}", ours, peer, target=40)
    report.figure(f"MCTS, 4×4, k={k}: OpenSpiel ran", peer.result.explore_count, "simulations")
    if k == 4:  # A draw, so every simulation runs.
        report.figure("MCTS, 4×4, k=4", SIMULATIONS / ours.seconds / 1e6, "million simulations/s")
