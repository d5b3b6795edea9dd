"""Grids, word lists and an independent check, for the filler's tests."""

import random
import re
import time
from functools import cache, partial
from itertools import combinations, count

from hypothesis import strategies as st

from fastcore.words import Dictionary, Grid
from fastcore.words._filler.model import allowance
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.options import Options
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import Strategy
from fastcore.words._filler.solver import Solver

AMERICAN = Grid.parse("""
    ....#.....#....
    ....#.....#....
    ....#.....#....
    .........#.....
    ###....#.......
    ......#.....###
    ....#.....#....
    ...#.......#...
    ....#.....#....
    ###.....#......
    .......#....###
    .....#.........
    ....#.....#....
    ....#.....#....
    ....#.....#....
""")
RING = Grid(["...", ".#.", "..."])


def problem_of(grid, words, **rules):
    return Problem(grid, words, Options(**rules), Allowance())


def solver_of(grid, words, seed=0, team=1, observer=None, rules=None, **strategy):
    problem = problem_of(grid, words, **rules or {})
    return Solver(problem, seed, team, observer, Strategy(**strategy))


def every_fill(solver):
    return [solver.problem.filled(words) for words in solver.every_fill()]


def entries(rows):
    columns = map("".join, zip(*rows, strict=True))
    return re.findall(r"[^#]{2,}", "#".join([*rows, *columns]))


def assert_fills(filled, grid, words):
    assert (filled.width, filled.height) == (grid.width, grid.height)
    for before, after in zip("".join(grid.rows), "".join(filled.rows), strict=True):
        assert after.isalnum() if before == "." else after == before
    found = entries(filled.rows)
    assert len(set(found)) == len(found)
    assert [word for word in found if word not in words and word not in entries(grid.rows)] == []


def clashing_pairs(grid, clash):
    return [pair for pair in combinations(entries(grid.rows), 2) if clash(*pair)]


def tiled(grid, times):
    rows = ["#".join([row] * times) for row in grid.rows]
    return Grid([*rows, "#" * len(rows[0])] * times)


@cache
def invented(per_length, longest=11):
    """Scored words of skewed random letters, which are the same with every Python."""
    rng = random.Random(per_length)
    return Dictionary(
        {
            "".join(chr(97 + int(20 * rng.random() * rng.random())) for _ in range(length)): 1
            + int(99 * rng.random())
            for length in range(2, longest + 1)
            for _ in range(per_length)
        }
    )


@st.composite
def small_problems(draw):
    """Rows and scored words that the reference can enumerate."""
    width, height = draw(st.integers(2, 4)), draw(st.integers(1, 3))
    rng = random.Random(draw(st.integers(0, 1 << 30)))
    cells = rng.choice([".", ".....#", "......#es"])
    letters = rng.choice(["es", "esd"])
    board = [[rng.choice(cells) for _ in range(width)] for _ in range(height)]
    for y, row in enumerate(board):
        for x in range(width):
            around = [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
            if all(board[v][u] == "#" for v, u in around if 0 <= v < height and 0 <= u < width):
                row[x] = "#"
    words = {
        "".join(rng.choices(letters, k=length)): rng.randint(1, 9)
        for length in (2, 3, 4)
        for _ in range(rng.randint(0, 7 * length))
    }
    return ["".join(row) for row in board], words


@st.composite
def problems_with_rules(draw):
    """A small problem, and options that the reference takes too."""
    rows, words = draw(small_problems())
    rng = random.Random(draw(st.integers(0, 1 << 30)))
    rules = {
        "allow_repeats": rng.random() < 0.3,
        "allow_related": rng.random() < 0.2,
        "max_shared": rng.choice([None, None, None, 1, 2, 2, 3]),
        "exclude": rng.sample(sorted(words), rng.choice([0, len(words) // 5])),
    }
    return rows, words, rules


def hurry_clock(monkeypatch, tick=1 / 8):
    """Each time that the filler reads the clock, `tick` seconds have passed, on any machine."""
    start = time.perf_counter() + 10**5  # Compiled loops read the real clock, which is far behind.
    monkeypatch.setattr(allowance, "perf_counter", partial(next, count(start, tick)))
