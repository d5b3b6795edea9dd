"""Proves that a pattern is a gun. docs/internals/life-objects.md gives the argument.

The generators yield now and then, so that a caller can share its time with other work.
"""

import math
from collections.abc import Generator, Iterable, Iterator
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple, cast

from fastcore.life._analysis import shapes, survey
from fastcore.life._lists.cell_list import CellList
from fastcore.life._lists.stepping import Stepper
from fastcore.life._quadtree.tree import Bounds
from fastcore.life._rules.rule import Rule

_SHIP_GENERATIONS = 256
_MAX_CONVOY_PERIOD = 4096


class _Box(NamedTuple):
    """Its edges are inside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, bounds: Iterable[Bounds | None], margin: int) -> "_Box":
        edges = [(x, y, x + w - 1, y + h - 1) for x, y, w, h in filter(None, bounds)]
        left, top, right, bottom = zip(*edges, strict=True)
        return cls(min(left) - margin, min(top) - margin, max(right) + margin, max(bottom) + margin)


class _Ship(NamedTuple):
    """After t generations it lies within its box, moved by t times its velocity."""

    box: _Box
    period: int
    dx: int
    dy: int


def is_gun(cells: CellList, rule: Rule, period: int, box: Bounds) -> Generator[None, None, bool]:
    """Whether cells, whose part within a box has just repeated, are proved to be a gun."""
    stepper = Stepper(rule)
    inside = cells.cropped(box)
    if stepper.advance(inside, period) == inside:  # Nothing leaves the box.
        return False
    for core in _cores(cells, box):
        if (yield from _fires_for_ever(core, cells - core, rule, period)):
            return True
    return False


def _cores(cells: CellList, box: Bounds) -> Iterator[CellList]:
    """Guesses at the cells that come back in every period. The others must be ships."""
    yield cells
    parts = cast(list[CellList], shapes.components(cells, 2))
    near = [part for part in parts if part.cropped(box)]
    if 0 < len(near) < len(parts):
        yield reduce(or_, near)


def _fires_for_ever(
    core: CellList, strays: CellList, rule: Rule, period: int
) -> Generator[None, None, bool]:
    stepper, later, reach = Stepper(rule), core, [core.bounds()]
    for _ in range(period):
        later = stepper.advance(later, 1)
        reach.append(later.bounds())
        yield
    salvo = later - core
    if core - later or not (new := _ships(salvo, rule)):
        return False
    if (old := _ships(stepper.advance(strays, period), rule)) is None:
        return False
    ships = old + new
    if any(_may_cross(*pair) for pair in product(ships, new)):
        return False

    size = max(max(box.right - box.left, box.bottom - box.top) for box, *_ in ships)
    surroundings = _Box.around(reach, size + 4)
    leaving = max(_time_to_leave(ship, surroundings) for ship in ships)
    convoy_period = math.lcm(*(ship.period for ship in ships))
    if leaving > 8 * period + 32 * size or convoy_period > _MAX_CONVOY_PERIOD:
        return False
    # In this span, every way in which the parts will ever lie side by side comes up.
    whole, parts = core | strays, [core, strays]
    for age in range(1, 2 * leaving + 3 * period + convoy_period + 1):
        whole = stepper.advance(whole, 1)
        parts = [stepper.advance(part, 1) for part in parts]
        if age % period == 0:
            parts[0] = core
            parts.append(salvo)
        if whole != reduce(or_, reversed(parts)):
            return False
        yield
    return True


def _ships(cells: CellList, rule: Rule) -> list[_Ship] | None:
    """None unless the cells are just ships that never meet."""
    objects = survey.settled_objects(cells, rule, _SHIP_GENERATIONS)
    if objects is None or not all(any(displacement) for *_, displacement in objects):
        return None
    stepper, ships = Stepper(rule), []
    for phase, _, period, (dx, dy) in objects:
        bounds = []
        for _ in range(period):
            bounds.append(phase.bounds())
            phase = stepper.advance(phase, 1)
        ships.append(_Ship(_Box.around(bounds, max(abs(dx), abs(dy))), period, dx, dy))
    return ships


def _may_cross(ship: _Ship, other: _Ship) -> bool:
    """Whether a ship may come near another of a different velocity, that starts now or later.

    Seen from the other, it moves by its own velocity until the other starts, and then by their
    difference. So it stays in a cone, and they miss if some line parts that from the other's box.
    """
    own = ship.dx * other.period, ship.dy * other.period
    relative = own[0] - other.dx * ship.period, own[1] - other.dy * ship.period
    if not any(relative):
        return False
    a, b = ship.box, other.box
    xs = b.left - a.right - 2, b.right - a.left + 2
    ys = b.top - a.bottom - 2, b.bottom - a.top + 2
    axes = (1, 0), (0, 1), (own[1], -own[0]), (relative[1], -relative[0])
    return not any(
        all(u * x + v * y <= 0 for x, y in (own, relative))
        and all(u * x + v * y > 0 for x, y in product(xs, ys))
        for u, v in [*axes, *((-u, -v) for u, v in axes)]
    )


def _time_to_leave(ship: _Ship, box: _Box) -> int:
    """The generations after which it is outside the box for good."""
    times = []
    for axis, step in enumerate((ship.dx, ship.dy)):
        forward, backward = box[axis + 2] - ship.box[axis], ship.box[axis + 2] - box[axis]
        if step:
            times.append(((forward if step > 0 else backward) + 1) * ship.period // abs(step) + 1)
        elif min(forward, backward) < 0:
            return 0
    return max(min(times), 0)
