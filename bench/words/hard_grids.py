"""Makes the grids in `grids/hard` and `grids/exhaust`: `python -m bench.words.hard_grids`.

All are for blacksquare's list at `min_score=50`, and are chosen by counts of work, not by a clock.
"""

import math
import random
from itertools import count, islice
from pathlib import Path

from bench.words.fill_cases import constructors_dictionary
from bench.words.grid_generator import generate
from bench.words.word_search import WORDS_ALONE, solver_for
from fastcore.words import Grid
from fastcore.words._filler.model.settings import COMPLETE, SLICE
from fastcore.words._filler.splitting import SplitSearch

FOLDER = Path(__file__).parent / "grids"
MIN_SCORE = 50
_TRIES = 30
_SEED = -1  # No benchmark fills with this one.


def stored(kind):
    return {path.stem: Grid.load(path) for path in sorted((FOLDER / kind).glob("*.txt"))}


def _fill_within(grid, slices, strategy=None):
    solver = solver_for(grid, constructors_dictionary(), MIN_SCORE, _SEED, strategy=strategy)
    search = solver.fill_within(slices * SLICE)
    return search and solver.problem.filled(search.words)


def hard_grids():
    """Each with a fill: the filler finds one in about a second, and words alone not in half."""
    for seed in count():
        grid = Grid(generate(68 + 2 * (seed % 2), seed, long_entries=12))
        if (filled := _fill_within(grid, 150)) and not _fill_within(grid, 100, WORDS_ALONE):
            yield grid, filled


def _count_if_long(grid):
    """The number of fills, if counting them takes from 4 to 12 slices of work."""
    solver = solver_for(grid, constructors_dictionary(), MIN_SCORE)
    tree = SplitSearch(solver.problem, COMPLETE._replace(counting=True), 0, 1)
    solver.run(tree, work=12 * SLICE)
    return tree.count if tree.status == "exhausted" and tree.work > 4 * SLICE else None


def to_count(filled, rng):
    """The fill with most of a round patch cleared, which has up to 10,000 fills; or None."""

    def is_cleared(distance):
        return distance < 1 and rng.random() > 0.05  # A few letters stay.

    for _ in range(_TRIES):
        centre, radius = (rng.randrange(15), rng.randrange(15)), rng.uniform(6, 14)
        rows = [
            [
                "." if cell != "#" and is_cleared(math.dist((y, x), centre) / radius) else cell
                for x, cell in enumerate(row)
            ]
            for y, row in enumerate(filled.rows)
        ]
        if 0 < (_count_if_long(Grid(rows)) or 0) <= 10_000:
            return Grid(rows)
    return None


def impossible(grid, rng):
    """The grid, with two long entries that leave it no fill; or None."""
    words, long = constructors_dictionary(), [slot for slot in grid.slots if slot.length >= 8]
    for _ in range(_TRIES):
        themed = grid
        for slot in rng.sample(long, 2):
            fitting = words.match(themed.entry(slot).replace(".", "?"))
            themed = themed.with_entry(slot, rng.choice(fitting)) if fitting else themed
        if _count_if_long(themed) == 0:
            return themed
    return None


def main():
    rng, made = random.Random(0), {"count": 0, "impossible": 0}
    for number, (grid, filled) in enumerate(islice(hard_grids(), 8), 1):
        grid.save(FOLDER / "hard" / f"{number}_{len(grid.slots)}.txt")
        for kind, make, source in (("count", to_count, filled), ("impossible", impossible, grid)):
            if made[kind] < 3 and (case := make(source, rng)):
                made[kind] += 1
                case.save(FOLDER / "exhaust" / f"{kind}_{made[kind]}.txt")


if __name__ == "__main__":
    main()
