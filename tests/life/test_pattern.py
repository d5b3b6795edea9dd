import copy
import io
import operator
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fastcore import life
from fastcore.life import Pattern
from fastcore.life._quadtree.algebra import shape_hash
from tests.life.samples import (
    BLOCK,
    EMPTY,
    GLIDER,
    GUN,
    cells_of,
    filled_macrocell,
    soup,
    soups,
)

RULES = st.sampled_from(["B3/S23", "345/2/4", "2/13/256"])
ANY_SOUP = RULES.flatmap(soups)


@given(seed=st.integers(0, 99), height=st.integers(1, 70), width=st.integers(1, 70))
def test_arrays_go_in_and_out(seed, height, width):
    cells = np.random.default_rng(seed).integers(0, 256, (height, width), dtype=np.uint8)
    cells[cells % 3 > 0] = 0
    box = (2**70, -5, width, height)
    assert (Pattern.from_array(cells, rule="/2/256", origin=box[:2]).to_array(box) == cells).all()
    assert (Pattern.from_array(cells, origin=box[:2]).to_array(box) == (cells != 0)).all()


@pytest.mark.parametrize("reach", [2**30 - 1, 2**30, 3**20, 3**40])
def test_a_huge_population_is_exact(reach):
    square, side = life.loads("o!").grow(reach), 2 * reach + 1
    assert (square.population, square.bounds) == (side**2, (-reach, -reach, side, side))


def test_any_kind_of_array():
    cells = np.array([[0, 256, 0], [0, 0, -1], [7, 7, 7]])
    for given_as in cells.tolist(), cells.astype(">i4"), cells / 512, cells.T.copy().T, cells != 0:
        assert Pattern.from_array(given_as) == GLIDER
    assert Pattern.from_array(np.zeros((0, 4))) == EMPTY
    assert EMPTY.to_array().shape == (0, 0)


@given(pattern=ANY_SOUP, box=st.tuples(*[st.integers(-80, 80)] * 2, *[st.integers(0, 90)] * 2))
def test_a_window(pattern, box):
    x, y, width, height = box
    inside = {
        (cx, cy): state
        for (cx, cy), state in cells_of(pattern).items()
        if 0 <= cx - x < width and 0 <= cy - y < height
    }
    window = Pattern.from_array(pattern.to_array(box), rule=pattern.rule, origin=(x, y))
    assert cells_of(window) == inside


@given(pattern=ANY_SOUP)
def test_population_and_bounds(pattern):
    cells = pattern.to_array((-200, -200, 400, 400))
    ys, xs = np.nonzero(cells)
    assert pattern.population == len(xs)
    expected = len(xs) and (xs.min() - 200, ys.min() - 200, np.ptp(xs) + 1, np.ptp(ys) + 1)
    assert pattern.bounds == (expected or None)


@given(pattern=ANY_SOUP)
def test_transforms(pattern):
    def moved(to):
        return {to(x, y): state for (x, y), state in cells_of(pattern).items()}

    assert cells_of(pattern.shift(-3, 2**80)) == moved(lambda x, y: (x - 3, y + 2**80))
    assert cells_of(pattern.flip("x")) == cells_of(pattern.flip(1)) == moved(lambda x, y: (-x, y))
    assert cells_of(pattern.flip("y")) == cells_of(pattern.flip(0)) == moved(lambda x, y: (x, -y))
    assert cells_of(pattern.rotate(1)) == moved(lambda x, y: (y, -x))
    for turns in range(-1, 5):
        assert np.array_equal(pattern.rotate(turns).to_array(), np.rot90(pattern.to_array(), turns))
        assert pattern.rotate(turns).rotate(-turns) == pattern


@given(data=st.data(), rule=RULES)
def test_set_operations(data, rule):
    first, second = (data.draw(soups(rule, reach=25)) for _ in range(2))
    ours, theirs = cells_of(first), cells_of(second)
    for combine in operator.or_, operator.and_, operator.sub, operator.xor:
        expected = {place: (theirs | ours)[place] for place in combine(ours.keys(), theirs.keys())}
        result = combine(first, second)
        assert (cells_of(result), result.population) == (expected, len(expected))
    assert (first == second) == (ours == theirs)
    rebuilt = (first - second) | (first & second)
    assert rebuilt == first
    assert hash(rebuilt) == hash(first)


def test_equality():
    assert GLIDER.advance(4).shift(-1, -1) == GLIDER
    for other in GLIDER.shift(1, 0), GLIDER.with_rule("B36/S23"), life.loads("bo$o$3o!"), "glider":
        assert other != GLIDER
    assert len({GLIDER, GLIDER.rotate(4), BLOCK}) == 2
    assert GLIDER
    assert not EMPTY


def test_huge_patterns_stay_small():
    blocks = life.loads(filled_macrocell(100))
    assert (blocks & blocks.shift(1, 1)).population == blocks.population // 4
    assert (blocks ^ blocks.shift(8, 0)).population == 2 * 4 * 2**97
    assert (blocks.rotate(1) | blocks.rotate(1)).population == blocks.population
    far = GLIDER.shift(2**200, -(2**199))
    assert (far | BLOCK) - BLOCK == far


def test_with_rule():
    assert cells_of(GLIDER.with_rule("2/13/256").with_rule("b36s23")) == cells_of(GLIDER)
    dying = life.loads("x = 2, y = 1, rule = /2/9\nAE!")
    assert cells_of(dying.with_rule("/2/6")) == {(0, 0): 1, (1, 0): 5}
    with pytest.raises(ValueError, match="/2/5 has no state 5"):
        dying.with_rule("/2/5")


@pytest.mark.parametrize(
    "pattern",
    [
        EMPTY,
        GLIDER.shift(2**999, -(2**999)),
        GUN.advance(2**70 + 1),
        soup(1, 40, 50, "2/13/256"),
        soup(2, 6, 8, "B03/S23:K8*,6").advance(3),
        life.loads(filled_macrocell(1000)),
    ],
    ids=range(6),
)
def test_pickle(pattern):
    for copied in pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern):
        assert (copied, copied.generation) == (pattern, pattern.generation)


def test_a_stored_pickle_opens():
    stored = (
        b"cfastcore.life.pattern\nloads\n"
        b"(V[M2] (fastcore)\\u000a#R B36/S23\\u000a#G 7\\u000a***$\\u000a4 0 0 0 1\\u000a\ntR."
    )
    pattern = pickle.loads(stored)
    assert (pattern.rule, pattern.generation, pattern.bounds) == ("B36/S23", 7, (0, 1, 3, 1))


@pytest.mark.parametrize(
    "shift",
    [
        b"c__builtin__\ngetattr\n(cfastcore.life.pattern\nPattern\nVshift\ntR",
        b"\x80\x04cfastcore.life.pattern\nPattern.shift\n",
    ],
    ids=["before protocol 4", "from protocol 4"],
)
def test_a_stored_pickle_of_a_moved_pattern_opens(shift):
    stored = shift + (
        b"(cfastcore.life.pattern\nloads\n"
        b"(V[M2] (fastcore)\\u000a#R B36/S23\\u000a#G 7\\u000a***$\\u000a4 0 0 0 1\\u000a\ntR"
        b"I5\nI-9\ntR."
    )
    pattern = pickle.loads(stored)
    assert (pattern.rule, pattern.generation, pattern.bounds) == ("B36/S23", 7, (5, -8, 3, 1))


@pytest.mark.parametrize("distance", [0, 700, 3000, 9000, 2**80])
def test_the_picture_shows_everything(distance):
    pattern = BLOCK.shift(-5, 3) | BLOCK.shift(distance + 9, distance // 2 + 7)
    picture = np.asarray(Image.open(io.BytesIO(pattern._repr_png_())))
    assert 250 < max(picture.shape) <= 512
    lit = (picture != picture[0, 0]).any(axis=2)
    height, width = lit.shape
    quarters = [
        half[:, side].any()
        for half in np.array_split(lit, 2)
        for side in np.array_split(range(width), 2)
    ]
    assert quarters == [True, False, False, True]
    assert height < width


def test_an_empty_pattern_has_a_picture():
    assert len(np.unique(EMPTY.thumbnail().reshape(-1, 3), axis=0)) == 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Pattern.from_array([1, 1]), ValueError, r"shape \(H, W\)"),
        (lambda: Pattern.from_array([[3]], rule="/2/3"), ValueError, "from 0 to 2"),
        (lambda: Pattern.from_array([[1]], origin=3), TypeError, r"origin must be \(x, y\)"),
        (lambda: Pattern.from_array([[1]], rule="NoSuchRule"), ValueError, "'NoSuchRule'"),
        (lambda: GLIDER.to_array((0, 0, -1, 1)), ValueError, "0 or more"),
        (lambda: GLIDER.to_array((0, 0, 0, 2**70)), ValueError, r"limit of 2\*\*32"),
        (lambda: GUN.advance(2**30).to_array(), ValueError, r"limit of 2\*\*32"),
        (lambda: GLIDER.shift(0.5, 0), TypeError, "dx must be an integer"),
        (lambda: GLIDER.flip("z"), ValueError, "'x', 'y'"),
        (lambda: GLIDER | GLIDER.with_rule("B2/S"), ValueError, "rules differ"),
        (lambda: GLIDER | 1, TypeError, "unsupported operand"),
        (lambda: GLIDER.dumps("png"), ValueError, "'rle', 'plaintext', 'macrocell'"),
        (lambda: life.loads(b"o!"), TypeError, "must be a str"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_grid_bounds():
    assert GLIDER.grid_bounds is None
    assert GLIDER.with_rule("B3/S23:K9*,8").grid_bounds == (-4, -4, 9, 8)
    assert GLIDER.with_rule("B3/S23:T0,8").grid_bounds == (0, -4, 0, 8)


def test_check_save_writes_nothing(tmp_path):
    GLIDER.check_save(tmp_path / "a.cells.gz")
    with pytest.raises(ValueError, match="use the suffix"):
        GLIDER.check_save(tmp_path / "a.zip")
    with pytest.raises(ValueError, match="use RLE"):
        GLIDER.with_rule("B36/S23").check_save(tmp_path / "a.cells")
    assert not list(tmp_path.iterdir())


def test_the_hash_of_a_shape_sees_each_state_and_not_the_place():
    cells = np.random.default_rng(0).integers(1, 4, (20, 35), dtype=np.uint8)

    def hash_of(array):
        pattern = Pattern.from_array(array, rule="345/2/4")
        return shape_hash(pattern._tree, pattern.bounds)

    assert len({hash_of(np.pad(cells, ((n, 0), (3 * n, 0)))) for n in range(50)}) == 1
    changes = np.eye(cells.size, dtype=np.uint8).reshape(-1, *cells.shape)
    assert len({hash_of((cells + change) % 4) for change in changes}) == cells.size
