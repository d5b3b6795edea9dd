"""Seeds, flags, `progress` and `timeout`."""

import signal
import time
from functools import partial

import numpy as np
import pytest

from fastcore.board import Environments, Game, Search, Solver
from fastcore.board._players import best_move

GOMOKU, CONNECT_FOUR = Game(15, 15, 5), Game(7, 8, 4, gravity=True)
ENDLESS = {
    "solve": GOMOKU.solve,
    "Connect Four": CONNECT_FOUR.solve,
    "Solver": lambda **options: Solver(CONNECT_FOUR, threads=1).solve(**options),
    "mcts": partial(GOMOKU.mcts, iterations=2**31 - 1),
}
endless = pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)


def best_move_by(share, timeout):
    """With no share of the time for the solver, or all of it."""
    best_move.choose(GOMOKU.from_actions([]), GOMOKU._geometry, timeout, None, 0, share=share)


def noisy_visits(seed):
    boards = Environments(Game(), 2).packed
    search = Search(Game(), boards, lambda _, x: (x, np.zeros(len(x))), noise=1, seed=seed)
    search.run(8)
    return search.visits.tobytes()


@pytest.mark.parametrize(
    "call",
    [partial(Game(4, 4, 4).mcts, iterations=1), partial(Game().best_move, nodes=1), noisy_visits],
    ids=["mcts", "best_move", "Search"],
)
def test_a_seed_is_any_integer_or_none(call):
    for seed in -1, 2**64, -(10**30), np.int8(-3):
        assert call(seed=seed) == call(seed=int(seed))
    assert len({call(seed=-seed) for seed in range(1, 30)}) > 1
    assert len({call(seed=None) for _ in range(30)}) > 1


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("gravity", lambda value: repr(Game(gravity=value))),
        ("inverse", lambda value: Game().map_move((0, 1), 6, inverse=value)),
        ("moves", lambda value: Solver(Game(3, 3)).solve(moves=value)),
    ],
)
def test_flags(name, call):
    assert call(True) == call(1) == call(np.True_) != call(False) == call(0) == call(np.False_)
    with pytest.raises(TypeError, match=f"{name} must be True or False"):
        call("no")


@endless
def test_progress_rises_and_its_own_timeout_ends_the_call(call):
    counts = []

    def progress(count):
        counts.append(count)
        if len(set(counts)) == 3:  # A count repeats if the table takes long to grow.
            raise TimeoutError("enough")

    with pytest.raises(TimeoutError, match="enough"):
        call(progress=progress)
    assert counts[0] > 0
    assert counts == sorted(counts)
    with pytest.raises(TypeError, match="progress must be a function"):
        call(progress=1)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize(
    "call",
    [*ENDLESS.values(), partial(best_move_by, 0), partial(best_move_by, 1)],
    ids=[*ENDLESS, "best_move's threat search", "best_move's solver"],
)
def test_a_timeout_from_a_signal_handler_comes_out(call):
    def ring(*_):
        raise TimeoutError("the alarm")

    before = signal.signal(signal.SIGPROF, ring)
    try:
        signal.setitimer(signal.ITIMER_PROF, 0.03)
        with pytest.raises(TimeoutError, match="the alarm"):
            call(timeout=600)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def test_a_users_timeout_comes_out_even_past_the_deadline():
    def progress(count):
        time.sleep(timeout)
        raise TimeoutError("late")

    for timeout in 0.1, 1, 10:  # A busy machine may reach the deadline before any `progress`.
        with pytest.raises(TimeoutError) as caught:
            GOMOKU.solve(timeout=timeout, progress=progress)
        if str(caught.value) == "late":
            break
    assert str(caught.value) == "late"


@pytest.mark.parametrize("timeout", [0, 0.02])
def test_when_the_time_is_up(timeout):
    for name in "solve", "Connect Four", "Solver":
        with pytest.raises(TimeoutError, match="not solved within") as caught:
            ENDLESS[name](timeout=timeout)
        assert caught.type is TimeoutError
    assert ENDLESS["mcts"](timeout=timeout) in set(np.ndindex(GOMOKU.shape))


def test_limits_that_are_not_reached_change_no_move():
    mcts = partial(Game(6, 6, 4).mcts, iterations=2000)
    assert mcts(timeout=600, progress=print) == mcts()
