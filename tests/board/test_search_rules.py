"""`Search` under a user's own rules, and `restart` under either kind."""

import runpy
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from fastcore.board import Game, Packed, Search, pack
from pyref import board as ref
from tests import support
from tests.board.positions import random_actions
from tests.board.test_search import CONNECT_FOUR, EMPTY, arbitrary, constant

KALAH = runpy.run_path(str(support.ROOT / "examples/board_kalah.py"))


class Climb:
    """One player climbs to 30 by 1 to 20 steps, with a reward and a discount that vary."""

    def legal(self, heights):
        return heights[:, None] + np.arange(1, 21) <= 30

    def step(self, heights, actions):
        heights = heights + actions + 1
        return heights, heights * 7 % 11 / 5 - 1, heights % 4 / 3


class Leap(Climb):
    """The same, with each step as one of 101 actions, so that the nodes are sparse."""

    def legal(self, heights):
        mask = np.zeros((len(heights), 101), bool)
        mask[:, 5::5] = super().legal(heights)
        return mask

    def step(self, heights, actions):
        return super().step(heights, actions // 5 - 1)


class Wrapped:
    """Other rules, whose states are kept in another form."""

    def __init__(self, rules, wrap, unwrap):
        self.rules, self.wrap, self.unwrap = rules, wrap, unwrap

    def legal(self, states):
        return self.rules.legal(self.unwrap(states))

    def step(self, states, actions):
        states, *rest = self.rules.step(self.unwrap(states), actions)
        return self.wrap(states), *rest


class Height:
    def __init__(self, value):
        self.value = value


OBJECTS = Wrapped(
    Climb(),
    lambda heights: np.array([Height(each) for each in heights]),
    lambda states: np.array([each.value for each in states]),
)
RECORDS = Wrapped(
    Climb(),
    lambda heights: np.array([(str(h), h) for h in heights], [("name", object), ("height", "i2")]),
    lambda states: states["height"],
)


class Singly:
    """Batched rules, for the reference."""

    def __init__(self, rules):
        self.rules = rules

    def legal(self, state):
        return self.rules.legal(np.array([state]))[0].tolist()

    def step(self, state, action):
        states, *worth = self.rules.step(np.array([state]), np.array([action]))
        return states[0], *(float(np.ravel(each)[0]) for each in worth)


def singly(evaluate):
    def one(state, legal):
        priors, values = evaluate(np.array([state]), np.array([legal]))
        return priors[0].tolist(), float(values[0])

    return one


def assert_alike(search, other):
    assert np.array_equal(search.visits, other.visits)
    assert np.array_equal(search.values, other.values)


@pytest.mark.parametrize("options", [{}, {"noise": 0.3, "c_puct": 2.5, "seed": 5}])
@pytest.mark.parametrize(
    ("rules", "starts"),
    [
        (KALAH["Kalah"](), np.int8([[0, 0, 2, 1, 2, 1, 19, 0, 1, 0, 3, 0, 1, 18]] * 3)),
        (Climb(), np.array([0, 17, 30])),
        (Leap(), np.array([0, 17, 30])),
    ],
)
def test_games_that_restart_match_the_reference(rules, starts, options):
    search, rng = Search(rules, starts, arbitrary, **options), np.random.default_rng(0)
    trees = [
        ref.Search(Singly(rules), state, singly(arbitrary), index=index, **options)
        for index, state in enumerate(starts)
    ]
    for simulations in rng.choice([0, 2, 15], 16):
        for each in (search, *trees):
            each.run(simulations)
        assert search.visits.tolist() == [tree.visits for tree in trees]
        assert search.values.tolist() == [tree.value for tree in trees]
        search.advance(actions := random_actions(rng, rules.legal(search.packed)))
        search.restart(which := rng.random(3) < 0.2)
        for tree, action, restarts, start in zip(trees, actions, which, starts, strict=True):
            tree.restart(start) if restarts else tree.advance(action)
        assert np.array_equal(search.packed, [tree.state for tree in trees])


@pytest.mark.parametrize("c_puct", [0, 1e-15, 1.25, 1e6])
def test_scores_that_differ_in_their_last_bits_match_the_reference(c_puct):
    class Tolls:
        def legal(self, states):
            return np.repeat(states[:, None] < 2, 2, axis=1)

        def step(self, states, actions):
            return states + 1, -1, 1

    def gloomy(states, legal):
        return legal, -np.ones(len(legal))

    search = Search(Tolls(), [0], gloomy, c_puct=c_puct)
    tree = ref.Search(Singly(Tolls()), 0, singly(gloomy), c_puct=c_puct)
    search.run(200)
    tree.run(200)
    assert search.visits.tolist() == [tree.visits]


def test_a_game_and_its_rules_by_hand_search_alike():
    class ByHand:
        def legal(self, states):
            return game.legal(Packed(states))

        def step(self, states, actions):
            after = game.play(Packed(states), actions)
            return after, np.isin(game.winner(after), (1, 2)), -1

    def on_planes(states, legal):
        return arbitrary(game.planes(Packed(states)), legal)

    game, rng = Game(3, 4, 3), np.random.default_rng(0)
    empty = pack(np.zeros((5, 3, 4), int))
    pair = Search(game, empty, arbitrary, noise=0.2), Search(ByHand(), empty, on_planes, noise=0.2)
    for _ in range(12):
        actions = random_actions(rng, game.legal(pair[0].packed))
        for search in pair:
            search.run(12)
            search.advance(actions)
            search.restart(~game.legal(Packed(search.packed)).any(axis=1))
        assert_alike(*pair)


@pytest.mark.parametrize("rules", [OBJECTS, RECORDS])
def test_states_may_be_objects_or_records(rules):
    heights = np.array([0, 9])
    search = Search(rules, rules.wrap(heights), lambda s, legal: arbitrary(rules.unwrap(s), legal))
    plain = Search(Climb(), heights, arbitrary)
    for each, form in ((search, rules.wrap), (plain, np.array)):
        each.run(40)
        each.advance([1, 19])
        each.restart([False, True], form([3])[0])
        each.run(40)
    assert_alike(search, plain)
    assert rules.unwrap(search.packed).tolist() == [2, 3]


def test_objects_are_freed_with_the_search():
    seen = weakref.WeakSet()
    search = Search(OBJECTS, [Height(0)], lambda s, legal: seen.update(s) or constant(s, legal))
    search.run(20)
    assert len(seen) > 10
    del search
    assert not seen


def test_the_rules_may_reuse_buffers_and_are_never_asked_twice():
    class Thrifty:
        def legal(self, heights):
            mask[: len(heights)] = Climb().legal(heights)
            return mask[: len(heights)]

        def step(self, paths, actions):
            assert len(paths)
            assert Climb().legal(paths)[np.arange(len(paths)), actions].all()
            asked.append(len(paths))
            out[: len(paths)], *worth = Climb().step(paths, actions)
            paths[:] = actions[:] = -1
            return out[: len(paths)], *worth

    def keeps(states, legal):
        assert legal.any(axis=1).all()
        kept.append((states, legal, states.copy(), legal.copy()))
        out[:] = mask[:] = 0
        return arbitrary(states, legal)

    out, mask, asked, kept = np.zeros(2, int), np.zeros((2, 20), bool), [], []
    search, plain = Search(Thrifty(), [26, 27], keeps), Search(Climb(), [26, 27], arbitrary)
    for each in (search, plain):
        each.run(1500)
        each.advance(0)
    assert_alike(search, plain)
    assert sum(asked) == 15 + 7  # The moves in the whole trees of four steps, and of three.
    assert all(np.array_equal(a, c) and np.array_equal(b, d) for a, b, c, d in kept)


def test_only_memory_limits_depth_and_actions():
    class Line:
        def legal(self, states):
            return np.broadcast_to(np.arange(700) == 699, (len(states), 700))

        def step(self, states, actions):
            return states + 1, states == 599, 1

    search = Search(Line(), [0], constant, noise=0.5)
    search.run(1000)
    assert (search.visits[0, 699], search.values[0]) == (1000, 0.401)


@pytest.mark.parametrize(
    ("action", "prior", "message"), [(1, np.nan, "NaN among"), (100, -2, "the prior -2,")]
)
def test_a_sparse_node_checks_its_priors(action, prior, message):
    priors = np.where(Leap().legal(np.array([0])), 1.0, -9)  # An illegal action's may be negative.
    search = Search(Leap(), [0], lambda *_: (priors, [0]))
    search.run(1)
    priors[0, action] = prior
    search.restart([True])
    with pytest.raises(ValueError, match=message):
        search.run(1)


@pytest.mark.parametrize("actions", [32, 40])
@pytest.mark.parametrize("later", [[31], []])
def test_legal_may_change_its_answer_for_a_state_in_the_tree(actions, later):
    allowed = [3]
    rules = SimpleNamespace(
        legal=lambda states: np.tile(np.isin(range(actions), allowed), (len(states), 1)),
        step=lambda states, chosen: (states + chosen, 0, -1),
    )
    search = Search(rules, [0], constant)
    search.run(5)
    allowed = later
    search.advance(3)
    search.advance(31)
    assert (search.packed.tolist(), search.visits.sum()) == ([3 + sum(later)], 0)
    search.run(2)
    assert search.visits.sum() == search.visits[0, 31] == 2 * len(later)


def fail(*_):
    raise ZeroDivisionError("from the rules")


@pytest.mark.parametrize("good_calls", [0, 7])
@pytest.mark.parametrize(
    ("name", "spoil", "error", "message"),
    [
        ("step", fail, ZeroDivisionError, "from the rules"),
        ("step", lambda s, r, d: (s, r), TypeError, r"\(states, reward, discount\)"),
        ("step", lambda s, r, d: (s * 1.0, r, d), TypeError, "dtype int64, not float64"),
        ("step", lambda s, r, d: (s[1:], r, d), ValueError, r"shape \(2,\), not \(1,\)"),
        ("step", lambda s, r, d: (s, [0, np.nan], d), ValueError, "reward nan"),
        ("step", lambda s, r, d: (s, 2, d), ValueError, "reward 2, but"),
        ("step", lambda s, r, d: (s, r, -1.5), ValueError, "discount -1.5"),
        ("step", lambda s, r, d: (s, r, d > 0), TypeError, "`done`"),
        ("step", lambda s, r, d: (s, r[:1], d), ValueError, "rewards of shape"),
        ("step", lambda s, r, d: (s, None, d), TypeError, "rewards that are numbers"),
        ("legal", fail, ZeroDivisionError, "from the rules"),
        ("legal", lambda *rows: np.array(rows)[:, 1:], ValueError, r"shape \(2, 20\)"),
        ("legal", lambda *rows: np.array(rows) * 2, TypeError, "a boolean for each"),
    ],
)
def test_rules_that_fail_leave_no_trace(name, spoil, error, message, good_calls):
    def flaky(*arguments):
        answer = getattr(Climb(), name)(*arguments)
        return spoil(*answer) if next(calls) == good_calls else answer

    rules, calls = Climb(), iter(range(99))
    search, steady = (Search(each, [0, 1], constant, noise=0.2) for each in (rules, Climb()))
    setattr(rules, name, flaky)
    with pytest.raises(error, match=message):
        search.run(20)
    search.run(20 - good_calls)
    steady.run(20)
    assert_alike(search, steady)


def test_ctrl_c_leaves_whole_simulations():
    steady = Search(Climb(), [0, 25], arbitrary)
    steady.run(3)
    for instant in range(1, 150, 2):
        search = Search(Climb(), [0, 25], arbitrary)
        support.interrupted(instant, lambda search=search: search.run(3))
        search.run(3 - search.visits[0].sum())
        assert_alike(search, steady)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda s: s.restart([0, 1, 1]), TypeError, "a boolean for each"),
        (lambda s: s.restart([True]), ValueError, r"shape \(3,\)"),
        (lambda s: s.restart([True, False, False], [1, 2]), ValueError, "each of the 1 trees"),
        (lambda s: s.restart([True] * 3, np.zeros(3)), TypeError, "dtype int64"),
        (lambda s: s.restart([True] * 3, 0.5), ValueError, "cannot hold 0.5"),
        (lambda s: s.restart([True] * 3, [[0]] * 3), ValueError, "states of shape"),
        (lambda s: s.advance([0, 5, 99]), ValueError, "action 5 is illegal in tree 1"),
        (lambda s: s.advance([-1, 0, 0]), ValueError, "action -1 is illegal in tree 0"),
        (lambda s: s.advance([0.0] * 3), TypeError, "integers"),
        (lambda s: s.advance([0, 0]), ValueError, "one for each tree"),
        (lambda s: Search(Climb(), 0, constant), ValueError, "a row for each tree"),
    ],
)
def test_a_refused_call_changes_nothing(call, error, message):
    search = Search(Climb(), [0, 25, 30], constant)
    search.run(9)
    with pytest.raises(error, match=message):
        call(search)
    assert search.packed.tolist() == [0, 25, 30]
    assert search.visits.sum(axis=1).tolist() == [9, 9, 0]


def test_restart_does_not_cut_a_string_short():
    rules = SimpleNamespace(legal=lambda words: np.zeros((len(words), 1), bool), step=print)
    search = Search(rules, ["abc"], print)
    with pytest.raises(ValueError, match="cannot hold"):
        search.restart([True], "wxyz")
    search.restart([True], "xy")
    assert search.packed.tolist() == ["xy"]


def test_restart_takes_one_board_or_one_for_each():
    boards = pack([CONNECT_FOUR.from_actions([column]) for column in range(3)])
    search, which = Search(CONNECT_FOUR, EMPTY, constant), [True, False, True]
    for given, taken in ((boards[1], [1, 1]), (boards[:2], [0, 1]), (boards, [0, 2])):
        search.run(7)
        search.restart(which, given)
        assert np.array_equal(search.packed[::2], boards[taken])
    assert search.visits.sum(axis=1).tolist() == [0, 21, 0]
    with pytest.raises(ValueError, match="floats"):
        search.restart(which, pack(CONNECT_FOUR.from_actions([1])[::-1]))
    search.restart([False] * 3, boards[:0])
    search.restart(which)
    assert not search.packed.any()


@pytest.mark.parametrize("shape", [(), (0,), (2, 3)])
def test_restart_in_a_batch_of_any_shape(shape):
    search = Search(CONNECT_FOUR, np.zeros((*shape, 11), np.uint8), constant)
    search.advance(np.zeros(shape, int))
    search.restart(np.ones(shape, bool))
    assert not search.packed.any()


@pytest.mark.parametrize(
    ("rules", "starts"), [(Climb(), [0] * 3), (Leap(), [0] * 3), (CONNECT_FOUR, EMPTY)]
)
def test_endless_self_play_needs_no_more_nodes_than_its_trees_hold(rules, starts):
    search, rng = Search(rules, starts, constant), np.random.default_rng(0)
    for _ in range(150):
        search.run(4)
        search.advance(random_actions(rng, rules.legal(search.packed)))
        search.restart(~rules.legal(search.packed).any(axis=1))
    assert search._trees.forest.node_count < 60


def test_the_kalah_example_plays_by_openspiels_rules():
    game = pytest.importorskip("pyspiel").load_game("mancala")
    rules, rng = KALAH["Kalah"](), np.random.default_rng(0)
    for _ in range(10):
        theirs, ours = game.new_initial_state(), KALAH["START"][None].copy()
        while not theirs.is_terminal():
            side, pits = theirs.current_player(), np.flatnonzero(rules.legal(ours))
            assert (pits + 1 + 7 * side).tolist() == sorted(theirs.legal_actions())
            theirs.apply_action((pit := rng.choice(pits)) + 1 + 7 * side)
            ours, reward, discount = rules.step(ours, np.array([pit]))
            assert reward == theirs.returns()[side]
            assert theirs.is_terminal() or (discount == 1) == (theirs.current_player() == side)
        assert not rules.legal(ours).any()


def test_the_manuals_rules_for_openspiel():
    pytest.importorskip("pyspiel")
    page = (support.ROOT / "docs/reference/board-self-play.md").read_text("utf-8")
    exec(page.split("```python")[1].split("```")[0], names := {})
    visits = names["search"].visits[0]
    assert visits.sum() == 100
    assert np.flatnonzero(visits).tolist() == names["game"].new_initial_state().legal_actions()


def test_the_kalah_example_beats_its_opponent(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["board_kalah", "--games", "20", "--simulations", "20"])
    KALAH["main"]()
    assert int(capsys.readouterr().out.split("won ")[1].split(",")[0]) >= 16
