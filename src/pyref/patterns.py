"""The parts, images and rules of a pattern, by their definitions."""

from collections.abc import Iterator
from itertools import product

from pyref import census
from pyref.census import Pattern, Place
from pyref.life import Cells, advance
from pyref.life_rules import RING, define

Part = tuple[Pattern, int | None, Place | None, str | None]
"""The cells, the period, the displacement and the apgcode."""


def near(place: Place, distance: int) -> Iterator[Place]:
    steps = range(-distance, distance + 1)
    return ((place[0] + dx, place[1] + dy) for dx, dy in product(steps, steps))


def first(cells: Pattern) -> Place:
    """The (y, x) of the first cell in reading order."""
    return min((y, x) for x, y in cells)


def crop(cells: Cells, left: int, top: int, width: int, height: int) -> Cells:
    return {
        (x, y): state
        for (x, y), state in cells.items()
        if left <= x < left + width and top <= y < top + height
    }


def grow(cells: Cells, distance: int) -> Cells:
    return {other: 1 for place in cells for other in near(place, distance)} | cells


def components(cells: Pattern, distance: int) -> list[Pattern]:
    return sorted(census.components(cells, lambda place: near(place, distance)), key=first)


def orientations(cells: Cells) -> list[Cells]:
    """Under a rule that is the same every way up. A canonical form is any fixed choice of these."""
    found = []
    for swap, a, b in product((False, True), (1, -1), (1, -1)):
        image = {(a * y, b * x) if swap else (a * x, b * y): s for (x, y), s in cells.items()}
        left, top = census.corner(frozenset(image))
        if (placed := {(x - left, y - top): s for (x, y), s in image.items()}) not in found:
            found.append(placed)
    return found


def find(cells: Cells, small: Cells, dead: Pattern) -> list[Place]:
    """The shifts at which the cells of `small` match, and the other cells of `dead` are empty."""
    top, left = first(frozenset(small))
    return [
        (dx, dy)
        for dy, dx in sorted((y - top, x - left) for x, y in cells)
        if all(cells.get((x + dx, y + dy)) == small.get((x, y)) for x, y in {*small, *dead})
    ]


def objects(cells: Pattern, rule: str, by: int, span: int) -> list[Part]:
    """For cells whose fate shows within `by` generations, and has periods of at most `span`."""
    parts = settled_objects(cells, rule, by, span)
    if parts is None:
        parts = []
        for alone in components(cells, 2):
            parts += settled_objects(alone, rule, by, span) or [(alone, None, None, None)]
    return sorted(parts, key=lambda part: first(part[0]))


def settled_objects(cells: Pattern, rule: str, by: int, span: int) -> list[Part] | None:
    """None unless the lifespan is 0."""
    if census.settle(cells, rule, by, span)[0]:
        return None
    later = frozenset(advance(dict.fromkeys(cells, 1), rule, by))
    parts: list[Part] = []
    for part in census.objects(later, rule, span):
        phases, (dx, dy) = census.cycle(part, rule)
        laps, phase = divmod(-by - span, len(phases))
        at_first = frozenset((x + laps * dx, y + laps * dy) for x, y in phases[phase])
        parts.append((at_first, len(phases), (dx, dy), census.apgcode(part, rule)))
    return parts


def rule_range(cells: Pattern, rule: str, generations: int) -> list[set[Pattern]]:
    """For the least rule and the greatest, the 3×3 squares around (0, 0) that give a live cell."""
    square = [(0, 0), *RING]
    met = {frozenset[Place]()}
    for _ in range(generations):
        for x, y in grow(dict.fromkeys(cells, 1), 1):
            seen = [(u, v) for u, v in square if (x + u, y + v) in cells]
            for swap, a, b in product((False, True), (1, -1), (1, -1)):
                met.add(frozenset((a * v, b * u) if swap else (a * u, b * v) for u, v in seen))
        cells = census.following(cells, rule)
    least = met & live_squares(rule)
    return [least, least | (set(all_squares()) - met)]


def all_squares() -> Iterator[Pattern]:
    for states in product((0, 1), repeat=9):
        yield frozenset(place for place, s in zip(near((0, 0), 1), states, strict=True) if s)


def live_squares(rule: str) -> set[Pattern]:
    """The 3×3 squares around (0, 0) that give a live cell under a rule."""
    neighbours, next_state, _ = define(rule)
    return {
        square
        for square in all_squares()
        if next_state(int((0, 0) in square), tuple(int(place in square) for place in neighbours))
    }
