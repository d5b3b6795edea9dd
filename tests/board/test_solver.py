import copy
import pickle
import threading
from contextlib import suppress
from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore.board import Game, Solver
from fastcore.board._solvers.exact import solver_for
from fastcore.board._solvers.solver import LineSolver
from pyref import board as ref
from tests import support
from tests.board.connect4 import CONNECT_FOUR, cases
from tests.board.positions import parse, unfinished

# Columns of a byte, columns of other heights, boards too large for a word, and other values of k.
BITBOARDS = [(6, 7), (7, 8), (4, 4), (5, 5), (3, 6), (8, 7), (6, 9), (1, 19), (19, 3), (15, 4)]
RULES = [(*shape, 4) for shape in BITBOARDS]
RULES += [(7, 9, 4), (3, 3, 3), (4, 5, 3), (6, 7, 5), (2, 6, 2), (2, 2, 1), (9, 2, 3)]
MIDDLE = [0, 0, 3, 2, 3, 6, 5, 4, 1, 4, 4, 4, 1, 5, 4]  # It takes tens of thousands of nodes.
IMPORTS = f"""
from fastcore.board import *
game = Game(6, 7, 4, gravity=True)
middle = game.from_actions({MIDDLE})
"""


def falling(*rules):
    return Game(*rules, gravity=True)


@given(st.sampled_from(RULES), st.integers(0, 2**32), st.integers(1, 7))
def test_endgames_match_the_reference(rules, seed, empties):
    game = falling(*rules)
    position = unfinished(seed, game, game.rows * game.cols - empties)
    if len(ref.empty_cells(position)) < 10 or game.k < 3:
        assert game.solve(position) == ref.solve(position, game.k, gravity=True)


def test_every_position_of_a_small_game():
    solver = Solver(falling(3, 3, 3))
    for position in ref.reachable(3, 3, 3, gravity=True):
        assert solver.solve(position) == ref.solve(position, 3, gravity=True)


def quiet(rng, game, empties):
    """A random position in which neither side can win at once, or as near to it as play comes."""
    actions, engine = [], LineSolver(game._geometry, None)
    for _ in range(6 * game.rows * game.cols):
        tried = [*actions, int(rng.integers(game.cols))]
        with suppress(ValueError):
            cells = game.from_actions(tried).ravel()
            try:
                engine.solve(cells, np.inf, False, nodes=1)
            except TimeoutError:
                actions = tried
        if len(actions) >= game.rows * game.cols - empties:
            break
    return game.from_actions(actions)


@pytest.mark.native
@pytest.mark.parametrize("shape", BITBOARDS, ids=str)
def test_the_two_engines_agree(isa, shape):
    """They share no rule of pruning, and this is far deeper than the reference can go."""
    game, rng, compared = falling(*shape, 4), np.random.default_rng(0), 0
    solver, general = Solver(game), LineSolver(game._geometry, None)
    for empties in [*range(10, 20)] * 2:
        board = quiet(rng, game, empties)
        with suppress(TimeoutError):
            expected = general.solve(board.ravel(), np.inf, True, nodes=50_000)
            assert solver.solve(board) == expected
            compared += 1
    assert compared >= 8


@pytest.mark.parametrize("name", ["endgames", "short middle games", "short openings"])
def test_short_games_get_bitbullys_scores(isa, name):
    solver = Solver(CONNECT_FOUR)
    for case in cases(name):
        assert solver.solve(case.board, moves=False) == (case.value, case.plies, [])


@pytest.mark.native
def test_long_games_get_bitbullys_scores_in_a_crowded_table(threads):
    solver = Solver(CONNECT_FOUR, max_memory=4 << 20, threads=threads)
    for case in cases("long middle games") + cases("medium openings")[:3]:
        assert solver.solve(case.board, moves=False)[:2] == (case.value, case.plies)


@pytest.mark.system
@pytest.mark.parametrize("name", ["medium openings", "long openings"])
def test_openings_get_bitbullys_scores(name):
    solver = Solver(CONNECT_FOUR)
    for case in cases(name):
        assert solver.solve(case.board, moves=False)[:2] == (case.value, case.plies)


@pytest.mark.parametrize(
    ("rows", "cols", "value", "plies"),
    [
        *[(4, 4, 0, 16), (4, 5, 0, 20), (4, 6, -1, 24), (5, 4, 0, 20), (6, 4, 0, 24)],
        *(
            pytest.param(*known, marks=pytest.mark.native)
            for known in [(4, 7, 0, 28), (5, 5, 0, 25), (6, 5, 0, 30), (8, 4, 0, 32)]
        ),
        *(
            pytest.param(*known, marks=pytest.mark.system)
            for known in [(4, 8, -1, 32), (4, 9, -1, 36), (5, 7, 0, 35), (6, 6, -1, 36)]
        ),
    ],
)
def test_known_results_of_empty_boards(rows, cols, value, plies):
    assert Solver(falling(rows, cols, 4)).solve(moves=False) == (value, plies, [])


@pytest.mark.system
def test_the_general_solver_knows_zugzwang():
    """The second player wins this with the last stone, which takes waiting moves."""
    engine = LineSolver(falling(4, 6, 4)._geometry, None)
    assert engine.solve(np.zeros(24, np.uint8), np.inf, False) == (-1, 24, [])


def test_the_same_moves_on_every_machine(isa):
    solver = Solver(CONNECT_FOUR)
    solutions = [solver.solve(case.board) for case in cases("long middle games")[:20]]
    assert support.digest(repr(solutions)) == "2ef5ec1bf85c64ca"


def test_a_short_win_is_found_on_the_largest_board():
    game = falling(19, 19, 5)
    assert game.solve(game.from_actions([8, 8, 9, 9, 10, 10])) == (1, 3, [(18, 7), (18, 11)])


@pytest.mark.parametrize(
    ("game", "actions"),
    [(CONNECT_FOUR, MIDDLE), (Game(4, 5, 4), [0, 7])],
    ids=["bitboards", "lines"],
)
class TestASolver:
    def test_keeps_its_table(self, game, actions):
        solver, board = Solver(game, threads=1), game.from_actions(actions)
        solution, nodes = solver.solve(board), solver.nodes
        assert solver.solve(board) == solution == game.solve(board)
        assert solver.nodes < nodes / 10

    def test_goes_on_after_a_timeout(self, game, actions):
        solver, board = Solver(game), game.from_actions(actions)
        with pytest.raises(TimeoutError, match="within 0 s"):
            solver.solve(board, timeout=0)
        assert solver.solve(board) == game.solve(board)

    def test_stops_at_a_limit_on_nodes_and_goes_on(self, game, actions):
        engine, board = solver_for(game._geometry, threads=1), game.from_actions(actions)
        with pytest.raises(TimeoutError):
            engine.solve(board.ravel(), np.inf, True, nodes=300)
        assert 300 < engine.nodes < 600
        assert engine.solve(board.ravel(), np.inf, True) == game.solve(board)

    def test_is_copied_without_its_table(self, game, actions):
        solver, board = Solver(game, max_memory=4 << 20, threads=1), game.from_actions(actions)
        solution = solver.solve(board)
        assert b"fastcore.board._" not in pickle.dumps(solver)
        for other in (pickle.loads(pickle.dumps(solver)), copy.copy(solver)):
            assert (other.game, other.solve(board), other.nodes) == (game, solution, solver.nodes)


@pytest.mark.native
def test_a_second_thread_is_turned_away():
    solver, refused = Solver(CONNECT_FOUR, threads=1), []

    def work():
        while not refused:
            try:
                solver.solve(timeout=0.02)
            except TimeoutError:
                pass
            except RuntimeError as error:
                refused.append(str(error))

    other = threading.Thread(target=work)
    other.start()
    work()
    other.join()
    assert "this Solver is in use by another thread" in refused[0]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Solver((6, 7, 4)), TypeError, "game must be a Game"),
        (lambda: Solver(Game(), max_memory=1000), ValueError, "max_memory must be at least 4,194"),
        (lambda: Solver(Game(), threads=0), ValueError, "threads must be at least 1"),
        (lambda: Solver(Game()).solve(timeout="1"), TypeError, "a number of seconds"),
        (lambda: Solver(falling(2, 2, 2)).solve(parse("O./..")), ValueError, "floats"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_cap_beyond_all_memory_is_harmless():
    assert Solver(falling(4, 4, 4), max_memory=10**30).solve().value == 0
    assert Solver(Game(), max_memory=10**30).solve().plies == 5


@pytest.mark.native
class TestInANewProcess:
    @pytest.mark.parametrize("threads", [1, 3])
    def test_ctrl_c(self, threads):
        setup = IMPORTS + f"solver = Solver(game, threads={threads})"
        after = "assert solver.solve(middle) == game.solve(middle)"
        support.assert_interruptible(setup, "solver.solve()", after)

    def test_fork(self):
        support.assert_survives_fork(IMPORTS, "Solver(game, threads=2).solve(middle)")

    def test_python_may_end_during_a_search(self):
        script = """
        import threading, time
        threading.Thread(target=Solver(game, threads=2).solve, daemon=True).start()
        time.sleep(0.1)
        print("done")
        """
        assert support.run_python(IMPORTS, script) == "done\n"

    def test_memory_error(self):
        setup = IMPORTS + "solver, expected = Solver(game, threads=1), game.solve(middle)"
        after = "assert solver.solve(middle) == expected"
        support.assert_memory_error(setup, "solver.solve()", after, headroom=8 << 20)

    @pytest.mark.parametrize("rules", ["game", "Game(7, 7, 5)"])
    def test_max_memory(self, rules):
        """The search fits in the headroom, and so it is the last allocation that fails."""
        setup = f"""
        def search():
            try:
                Solver({rules}, max_memory=4 << 20, threads=1).solve(timeout=0.2)
            except (TimeoutError, MemoryError) as error:
                assert isinstance(error, TimeoutError), "the table outgrew max_memory"
        """
        call = "search(), bytes(1 << 30)"
        support.assert_memory_error(IMPORTS + dedent(setup), call, headroom=7 << 20)

    def test_no_leak(self):
        call = "Solver(game).solve(game.from_actions([3, 3, 2, 2]))"
        support.assert_no_leak(IMPORTS, call, calls=2000)
