"""Life by its definition. A world is a dict from (x, y) to the state of each cell that is not 0.

Rules are given by their canonical names: "B3/S23", "B2-a/S12", "345/2/4", "B3/S23:K8*,6".
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

Place = tuple[int, int]
Cells = dict[Place, int]

# The neighbours, clockwise from the north.
RING = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]

# Hensel's letters, as which of the ring are alive. From five neighbours up, which are dead.
LETTERS = """
    c.#......  e#.......
    a##......  c.#.#....  e#.#.....  i#...#...  k#..#....  n.#...#..
    a###.....  c.#.#.#..  e#.#.#...  i##.....#  j##....#.  k#.#..#..  n##.#....  q##...#..
    r##..#...  y#..#.#..
    a####....  c.#.#.#.#  e#.#.#.#.  i##.##...  j##..#.#.  k##.#..#.  n##.#...#  q###..#..
    r###.#...  t##..#..#  w##...##.  y##.#.#..  z##..##..
"""
LETTER_OF = {
    (ring * 2)[turn : turn + 8]: entry[0]
    for entry in LETTERS.split()
    for ring in (entry[1:], entry[1] + entry[:1:-1])  # As it is, and mirrored.
    for turn in (0, 2, 4, 6)
}


@cache
def satisfies(conditions: str, ring: str) -> bool:
    """Whether the neighbours meet one half of a rule, such as "2-a34"."""
    count = ring.count("#")
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", conditions):
        if int(digit) == count:
            shape = ring if count <= 4 else ring.translate(str.maketrans("#.", ".#"))
            return not letters or (LETTER_OF[shape] in letters) != bool(minus)
    return False


def next_state(rule: str, state: int, ring: str, ages: bool = False) -> int:
    if rule.startswith("B"):
        (birth, survival), states = rule[1:].split("/S"), "2"
    else:
        survival, birth, states = rule.split("/")
    if state == 0:
        return int(satisfies(birth, ring))
    if ages:
        return min(state + 1, 15) if satisfies(survival, ring) else 0
    if state == 1 and satisfies(survival, ring):
        return 1
    return (state + 1) % int(states)


class Grid:
    """A bounded grid, such as "T30+5,20". A side of 0 is infinite."""

    def __init__(self, suffix: str) -> None:
        sides = re.findall(r"(\d+)(\*?)([+-]\d+)?", suffix)
        self.kind = suffix[0]
        self.width, self.height = int(sides[0][0]), int(sides[-1][0])
        self.twist_x, self.twist_y = (bool(side[1]) or self.kind == "C" for side in (sides * 2)[:2])
        self.shift_x, self.shift_y = (int(side[2] or 0) for side in (sides * 2)[:2])
        self.left, self.top = -(self.width // 2), -(self.height // 2)

    def places(self) -> list[Place]:
        columns = range(self.left, self.left + self.width)
        return list(product(columns, range(self.top, self.top + self.height)))

    def locate(self, x: int, y: int) -> Place | None:
        """The cell that is seen at a place on the grid or just outside it, if any."""
        width, height = self.width, self.height
        x, y = x - self.left, y - self.top
        across, down = width and x // width, height and y // height  # -1, 0 or 1.
        if self.kind == "P" and (across or down):
            return None
        if self.kind == "S":  # The top edge meets the left one, and the bottom edge the right.
            x, y = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
            if bool(across) != bool(down):
                x, y = y, x
        else:
            if down:
                x = width - 1 - x - self.shift_x if self.twist_x else x + down * self.shift_x
            if across:
                y = height - 1 - y - self.shift_y if self.twist_y else y + across * self.shift_y
        return self.left + (x % width if width else x), self.top + (y % height if height else y)


def advance(
    cells: Cells,
    rule: str,
    generations: int,
    *,
    ages: bool = False,
    generation: int = 0,
    true_cells: bool = False,
) -> Cells:
    """The cells after some generations, on the plane or on the rule's grid.

    A B0 rule brings empty space alive, so `cells` and the result are those that differ from the
    background, which also lies beyond the edges of a :P grid. `generation` is the one that `cells`
    stand at. With `true_cells`, on a finite grid, they are the live ones and all beyond is dead.
    """
    rule, _, suffix = rule.partition(":")
    grid = Grid(suffix) if suffix else None
    locate: Callable[[int, int], Place | None] = grid.locate if grid else lambda x, y: (x, y)
    everywhere = grid.places() if grid and true_cells and rule.startswith("B0") else []

    def background(generation: int) -> int:
        if not rule.startswith("B0") or everywhere:
            return 0
        return 1 if satisfies(rule.split("/S")[1], "#" * 8) else generation % 2

    for now in range(generation, generation + generations):
        before, after = background(now), background(now + 1)
        alive = {place for place, state in cells.items() if state == 1 or ages}
        nearby = {locate(x + dx, y + dy) for x, y in cells for dx, dy in RING}
        following = {}
        for x, y in filter(None, {*cells, *nearby, *everywhere}):
            ring = "".join(".#"[(locate(x + dx, y + dy) in alive) ^ before] for dx, dy in RING)
            following[x, y] = next_state(rule, cells.get((x, y), 0) ^ before, ring, ages) ^ after
        cells = {place: state for place, state in following.items() if state}
    return cells


def step(
    rows: Sequence[Sequence[int]],
    generations: int = 1,
    *,
    rule: str = "B3/S23",
    boundary: str = "torus",
    ages: bool = False,
) -> list[list[int]]:
    """`advance` for the true cells of a whole grid, given as rows of states."""
    if ":" not in rule:
        rule += f":{'T' if boundary == 'torus' else 'P'}{len(rows[0])},{len(rows)}"
    grid = Grid(rule.partition(":")[2])
    cells = {(x, y): rows[y - grid.top][x - grid.left] for x, y in grid.places()}
    cells = {place: state for place, state in cells.items() if state}
    cells = advance(cells, rule, generations, ages=ages, true_cells=True)
    return [
        [cells.get((grid.left + x, grid.top + y), 0) for x in range(grid.width)]
        for y in range(grid.height)
    ]


def draw(
    rows: Sequence[Sequence[int]], palette: Sequence[list[int]], zoom: int = 1
) -> list[list[list[int]]]:
    return [
        [palette[state] for state in row for _ in range(zoom)] for row in rows for _ in range(zoom)
    ]
