import pytest

from fastcore import life
from fastcore.life._rules.rule import parse_rule
from pyref import life as pyref
from tests.life.samples import GLIDER, R_PENTOMINO, cells_of, soup
from tests.life.soups import grids

GRIDS = [
    "P9,8",
    "T9,8",
    "T9+2,8",
    "K10*+1,8",
    "K9,8*",
    "C9,8",
    "S9",
    "T0,8",
    "T9,0",
    "P0,8",
    "P9,0",
]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12", "345/2/4"])
def test_grids_match_pyref(rule, grid):
    pattern = soup(1, 8, 9, f"{rule}:{grid}")
    assert cells_of(pattern.advance(21)) == pyref.advance(cells_of(pattern), pattern.rule, 21)


def test_an_infinite_side_keeps_up_with_the_speed_of_light():
    pattern = soup(2, 3, 5, "B1/S:T0,3")
    assert cells_of(pattern.advance(150)) == pyref.advance(cells_of(pattern), pattern.rule, 150)


def test_a_ship_in_a_tube_goes_any_distance():
    assert GLIDER.with_rule("B3/S23:T0,10").advance(40 * 10**30).bounds == (10**31, 0, 3, 3)


def test_a_torus_repeats():
    glider = GLIDER.with_rule("B3/S23:T10,10")
    assert glider.advance(40 * 10**30 + 4) == glider.shift(1, 1)


@pytest.mark.parametrize("grid", ["T2000000000", "S2000000000", "P0,2000000000"])
def test_a_huge_grid_is_a_plane_away_from_its_edges(grid):
    rule = f"B3/S23:{grid}"
    expected = R_PENTOMINO.advance(10**9).with_rule(rule)
    assert R_PENTOMINO.with_rule(rule).advance(10**9) == expected


def test_a_glider_meets_the_corner_of_a_huge_plane():
    small = GLIDER.with_rule("B3/S23:P20").advance(100)
    huge = GLIDER.with_rule("B3/S23:P2000000000").advance(10**20)
    assert cells_of(huge.shift(10 - 10**9, 10 - 10**9)) == cells_of(small)


@pytest.mark.parametrize("grid", ["T1100,1000", "T1100+7,1000", "K1100*,1000", "P1100,1000"])
def test_a_large_grid_changes_between_plane_and_array(grid):
    pattern = R_PENTOMINO.shift(400, 380).with_rule(f"B3/S23:{grid}")
    whole = (-550, -500, 1100, 1000)
    expected = life.step(pattern.to_array(whole), 1500, rule=pattern.rule)
    assert (pattern.advance(1500).to_array(whole) == expected).all()


def test_a_glider_circles_a_huge_torus():
    glider = GLIDER.with_rule("B3/S23:T2000000000")
    assert glider.advance(8 * 10**29 + 4) == glider.shift(1, 1)


def test_parts_that_run_apart_report_no_generation_before_all_have_reached_it():
    pair = (GLIDER.shift(999_990, 0) | GLIDER.rotate(2)).with_rule("B3/S23:P2000000")
    reports = []
    assert pair.advance(10**6, progress=reports.append).population == 9
    assert reports == sorted(reports)


def test_gliders_meet_different_walls_of_a_huge_plane():
    def corners(side, generations):
        pair = GLIDER.shift(20, 0) | GLIDER.rotate(2).shift(-20, 0)
        ashes = pair.with_rule(f"B3/S23:P{side}").advance(generations)
        assert ashes.population == 8
        return [ashes.to_array((at, at, 40, 40)).tolist() for at in (-side // 2, side // 2 - 40)]

    assert corners(2 * 10**9, 10**20) == corners(200, 1000)


@pytest.mark.parametrize("grid", grids(10**9, 10**9))
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
def test_the_edges_of_a_huge_grid_match_pyref(rule, grid):
    near, far = -(10**9) // 2, 10**9 // 2 - 5
    pattern, cells = GLIDER.with_rule(rule), cells_of(GLIDER)
    for seed, (x, y) in enumerate([(near, near), (far, near), (far, far), (near, 7), (-9, far)]):
        part = soup(seed, 5, 5, rule)
        part = part.shift(x - part.bounds[0], y - part.bounds[1])
        pattern, cells = pattern | part, cells | cells_of(part)
    later = pattern.with_rule(f"{rule}:{grid}").advance(9)
    expected = pyref.advance(cells, later.rule, 9)
    assert later.population == len(expected)
    assert {place: later.to_array((*place, 1, 1)).item() for place in expected} == expected


@pytest.mark.native
@pytest.mark.parametrize("grid", ["P1100", "T1100+700,1000", "K1100,1000*+1", "C1100", "S1100"])
def test_a_sparse_run_across_the_edges_matches_the_whole_grid(grid):
    pattern = (R_PENTOMINO.shift(500, 470) | GLIDER.shift(-540, -300)).with_rule(f"B3/S23:{grid}")
    shape = parse_rule(pattern.rule).topology
    whole = (shape.left, shape.top, shape.width, shape.height)
    expected = life.step(pattern.to_array(whole), 3000, rule=pattern.rule)
    assert (pattern.advance(3000, max_memory=4 << 20).to_array(whole) == expected).all()


def test_a_grid_too_large_for_max_memory_is_refused():
    with pytest.raises(MemoryError, match="of the grid :P1000,1000 need more"):
        soup(1, 1000, 1000, "B3/S23:P1000").advance(1, max_memory=1 << 17)


@pytest.mark.parametrize("grid", ["T8,8", "P7,7", "K8*,8"])
def test_transforms_keep_a_grid_in_place(grid):
    side = int(grid[-1])
    pattern = soup(3, side, side, f"B3/S23:{grid}")
    whole = (-(side // 2), -(side // 2), side, side)
    cells = pattern.to_array(whole)
    assert (pattern.flip("x").to_array(whole) == cells[:, ::-1]).all()
    assert (pattern.rotate(1).to_array(whole) == cells.T[::-1]).all()


def test_cells_cannot_leave_the_grid():
    with pytest.raises(ValueError, match=r"do not lie on the grid :T8,6, which starts at \(-4, -3"):
        GLIDER.with_rule("B3/S23:T8,6").shift(0, 1)


def test_larger_than_life_crosses_the_corner_of_a_huge_torus():
    rule, side = "R5,C0,M1,S34..58,B34..45,NM", 10**6

    def around_the_corner(pattern):
        xy = pattern.to_cells()[0] % side - side // 2
        return life.Pattern.from_cells(xy, rule=f"{rule}:T{side},{side}")

    start = soup(1, 20, 20, rule, (-10, -10))
    assert start.advance(15)
    assert around_the_corner(start).advance(15) == around_the_corner(start.advance(15))
