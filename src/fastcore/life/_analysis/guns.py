"""Proves that a pattern is a gun. docs/internals/life-objects.md gives the argument.

The generators yield now and then, so that a caller can share its time with other work.
"""

import hashlib
import math
from collections.abc import Generator, Iterable, Iterator
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple, cast

from fastcore.life._analysis import shapes, survey
from fastcore.life._lists.cell_list import CellList, Merge
from fastcore.life._lists.stepping import Stepper
from fastcore.life._quadtree.tree import Bounds
from fastcore.life._rules.rule import Rule

_SHIP_GENERATIONS = 256
_SQUARE = 16
_MAX_CONVOY_PERIOD = 4096
_PAUSE_CELL_STEPS = 20_000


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


def period_of_gun(
    cells: CellList, rule: Rule, period: int, box: Bounds
) -> Generator[None, None, int | None]:
    """The least period, if cells that seem to repeat with this one are proved to be a gun."""
    inside = cells.cropped(box)
    if period == 1 or Stepper(rule).advance(inside, period) == inside:  # Nothing leaves the box.
        return None
    for core in _cores(cells, box):
        if least := (yield from _proved_period(core, cells - core, rule, period)):
            return least
    return None


def _cores(cells: CellList, box: Bounds) -> Iterator[CellList]:
    """Guesses at the cells that come back in every period. The others must be ships."""
    yield cells
    parts = cast(list[CellList], shapes.components(cells, 2))
    near = [part for part in parts if part.cropped(box)]
    if 0 < len(near) < len(parts):
        yield reduce(or_, near)


def _proved_period(
    core: CellList, strays: CellList, rule: Rule, period: int
) -> Generator[None, None, int | None]:
    stepper, later, envelope = Stepper(rule), core, core
    pause = 1 + _PAUSE_CELL_STEPS // core.population()
    for age in range(1, period + 1):
        later = stepper.advance(later, 1)
        envelope |= later
        if age % pause == 0:
            yield
    salvo = later - core
    if core - later or not (new := _ships(salvo, rule)):
        return None
    if (old := _ships(stepper.advance(strays, period), rule)) is None:
        return None
    ships = old + new
    if any(_may_cross(*pair) for pair in product(ships, new)):
        return None

    size = max(max(box.right - box.left, box.bottom - box.top) for box, *_ in ships)
    leaving = max(_time_to_leave(*pair) for pair in product(ships, _squares(envelope, size + 4)))
    convoy_period = math.lcm(*(ship.period for ship in ships))
    if leaving > 8 * period + 32 * (size + _SQUARE) or convoy_period > _MAX_CONVOY_PERIOD:
        return None
    # In this span, every way in which the parts will ever lie side by side comes up.
    span = 2 * leaving + 3 * period + convoy_period
    whole, parts, phases = core | strays, [core, strays], []
    for age in range(1, span + 1):
        whole = stepper.advance(whole, 1)
        parts = [stepper.advance(part, 1) for part in parts]
        if age % period == 0:
            parts[0] = core
            parts.append(salvo)
        if whole != reduce(or_, reversed(parts)):
            return None
        if age > span - period:
            phase = whole.merged(envelope, Merge.BOTH)
            phases.append((phase.bounds(), hashlib.blake2b(phase.shape()).digest()))
        if age % pause == 0:
            yield
    return next(n for n in range(1, period + 1) if phases[n:] + phases[:n] == phases)


def _squares(cells: CellList, margin: int) -> list[_Box]:
    """The squares of a coarse grid that hold cells, each with a margin."""
    left, top, _, _ = cells.bounds() or (0, 0, 0, 0)
    corners = {(x, y) for x, y in (cells.places() // _SQUARE * _SQUARE).tolist()}
    return [_Box.around([(left + x, top + y, _SQUARE, _SQUARE)], margin) for x, y in corners]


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
    first, last = 0.0, math.inf
    for axis, step in enumerate((ship.dx, ship.dy)):
        # Along this axis they overlap while the ship's travel is between these two.
        ends = box[axis] - ship.box[axis + 2] - 1, box[axis + 2] - ship.box[axis] + 1
        if step:
            enter, leave = sorted(end * ship.period / step for end in ends)
            first, last = max(first, enter), min(last, leave)
        elif ends[0] > 0 or ends[1] < 0:
            return 0
    return math.ceil(last) if first <= last else 0
