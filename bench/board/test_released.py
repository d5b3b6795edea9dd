"""`Search` under a `Game`, against the release whose trees served no other rules."""

import pytest

from bench.board.self_play import free_search


@pytest.mark.parametrize(
    ("name", "shape", "gravity"),
    [("Connect Four", (6, 7, 4), True), ("9×9 gomoku", (9, 9, 5), False)],
)
def test_search_with_a_free_evaluator(clock, report, name, shape, gravity):
    job = shape, gravity, 100
    ours = clock("fastcore", free_search(*job), rounds=5)
    work = f"Search: 6 moves of 256 games of {name}, 100 simulations, a free evaluator"
    report.versus_release(work, ours, free_search, *job, target=0.9)
