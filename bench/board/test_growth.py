"""Ten times the size. Memory is the rise in a new process's peak resident size."""

import pytest

from tests.support import run_python

SETUP = """
import numpy as np
from fastcore.board import Game, pack, unpack

def round_trip(cells, game=Game()):
    forms, _ = game.canonical(pack(cells))
    return game.winner(forms), unpack(forms, game.shape)

cells = np.random.default_rng(0).integers(0, 3, ({count}, 4, 4), np.uint8)
"""
PEAK = """
def peak():
    with open("/proc/self/status") as status:
        return 1024 * int(status.read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.parametrize(
    ("work", "call", "small"),
    [
        ("Pack, canonical, winner and unpack, a million boards", "round_trip(cells)", 1_000_000),
        ("MCTS, 50,000 simulations, 5×5, k=4", "Game(5, 5, 4).mcts(iterations=len(cells))", 50_000),
    ],
    ids=["batches", "mcts"],
)
def test_growth(clock, report, work, call, small):
    seconds, memory = [], []
    for count in (small, 10 * small):
        setup, names = SETUP.format(count=count), {}
        exec(setup, names)
        seconds.append(clock(str(count), eval(f"lambda: {call}", names), rounds=5).seconds)
        memory.append(
            int(run_python(setup, PEAK, f"before = peak(); {call}; print(peak() - before)"))
        )
    report.growth(work, seconds, memory)
