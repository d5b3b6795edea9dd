"""Connect Four against BitBully, without its opening book, which is also an exact solver in C++.

Each side makes one new solver, untimed, and finds the value and the length of every position in
turn, on one thread. Each has its default table, and ours grows while the clock runs. BitBully is
called through its core, without its Python wrapper, and by MTD(f), its fastest search.
"""

import pytest
from bitbully import bitbully_core

from fastcore import runtime
from fastcore.board import Solver
from tests.board.connect4 import CONNECT_FOUR, SETS, Case, cases


def time_ours(clock, positions, *, rounds, threads=1):
    boards, solvers = [case.board for case in positions], []

    def start_afresh():
        solvers[:] = [Solver(CONNECT_FOUR, threads=threads)]

    def solve_all():
        return [solvers[0].solve(board, moves=False)[:2] for board in boards]

    ours = clock(f"fastcore, {threads} thread(s)", solve_all, setup=start_afresh, rounds=rounds)
    assert ours.result == [(case.value, case.plies) for case in positions]
    return ours


def time_bitbully(clock, positions, *, rounds):
    boards, solvers = [bitbully_core.BoardCore() for _ in positions], []
    for board, case in zip(boards, positions, strict=True):
        for column in case.columns:
            board.play(int(column))

    def start_afresh():
        solvers[:] = [bitbully_core.BitBullyCore()]
        assert not solvers[0].isBookLoaded()

    def solve_all():
        return [solvers[0].mtdf(board, 0) for board in boards]

    peer = clock("BitBully", solve_all, setup=start_afresh, rounds=rounds)
    assert peer.result == [case.score for case in positions]
    return peer


def test_sets_of_positions(clock, report):
    ratios = []
    for name in [name for name in SETS if name != "endgames"]:
        positions, rounds = cases(name), 5 if name.startswith("short") else 1
        ours = time_ours(clock, positions, rounds=rounds)
        peer = time_bitbully(clock, positions, rounds=rounds)
        ratios.append(report.versus(f"Connect Four, {len(positions)} {name}", ours, peer, target=2))
    report.mean("Connect Four, the five sets", "BitBully", ratios, target=4)


@pytest.mark.slow
def test_the_empty_board(clock, report):
    empty = [Case("", 1)]
    ours, peer = time_ours(clock, empty, rounds=1), time_bitbully(clock, empty, rounds=1)
    report.versus("Connect Four, the empty board", ours, peer, target=12)


@pytest.mark.slow
@pytest.mark.skipif(runtime.info().threads < 2, reason="needs two cores")
def test_the_empty_board_on_two_threads(clock, report):
    one, two = (time_ours(clock, [Case("", 1)], rounds=1, threads=count) for count in (1, 2))
    report.versus("Connect Four, the empty board on two threads", two, one, target=1.6)
