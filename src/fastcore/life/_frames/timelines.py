"""Which generations a GIF shows, so that what oscillates is seen to."""

import copy
import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count
from math import gcd, isqrt, prod
from typing import NamedTuple, TypeAlias

from fastcore.life._rules.rule import parse_rule
from fastcore.life.pattern import Pattern
from fastcore.life.universe import Universe
from fastcore.life.world import World

USUAL_FRAMES = 101
LONGEST_PERIOD = 2048

_LARGE = 1 << 20  # With more cells, a period is sought only as far as the frames could show it.
_GROWTH = 1 << 16  # So many cells more than four times the first: it is taken not to repeat.
_LEAST_STRIDE = 7  # The first prime that divides none of the common periods: 2, 3, 4, 8, 15, 30.

Launch: TypeAlias = Callable[[Pattern], Universe]


class Cycle(NamedTuple):
    period: int
    closed: bool
    """Whether the very start comes back, in its own place: an oscillator or a still life."""


def patterns_at(start: Pattern, times: Iterable[int], launch: Launch) -> Iterator[Pattern]:
    """The pattern at each of these rising numbers of generations from `start`."""
    universe, reached = launch(start), 0
    for time in times:
        if time > reached:
            universe.step(time - reached)
        reached = time
        yield universe.pattern


def worlds_at(start: World, times: Iterable[int]) -> Iterator[World]:
    """As `patterns_at`, but it is one copy of the world that moves on."""
    world, reached = copy.copy(start), 0
    for time in times:
        world.step(time - reached)
        reached = time
        yield world


def find_cycle(start: Pattern | World, reach: int, frames: int, launch: Launch) -> Cycle | None:
    """The cycle that `start` is in or about to enter, if its period is `reach` at most.

    By baby steps and giant steps: the first m generations are kept, and every mth is looked up.
    That makes the default GIF of a soup 1.8 times as fast as a look at every generation does.
    """
    cells = prod(start.shape) if isinstance(start, World) else start.population
    reach = min(reach, frames if cells > _LARGE else max(frames, LONGEST_PERIOD))
    kept = isqrt(reach) + 1
    times = [*range(kept), *range(2 * kept - 1, reach + kept, kept)]
    states: Iterator[Hashable]
    if isinstance(start, World):
        states = map(_fingerprint, worlds_at(start, times))
    else:
        states = _shapes(patterns_at(start, times, launch), 4 * cells + _GROWTH)
    seen: dict[Hashable, int] = {}
    try:
        for time, state in zip(times, states, strict=False):
            if state in seen:
                period = time - seen[state]
                return Cycle(period, _comes_back(start, period, launch))
            if time < kept:
                seen[state] = time
    except MemoryError:
        pass  # It has outgrown `max_memory`, perhaps only after the generations that are wanted.
    return None


def opening(cycle: Cycle | None, most: int | None) -> Sequence[int]:
    """The first generations, one a frame. An oscillator gets whole periods, and so loops."""
    frames = most or USUAL_FRAMES
    if cycle and cycle.closed and not (most and most < cycle.period):
        frames = max(frames // cycle.period, 1) * cycle.period
    return range(frames)


def spanning(generations: int, cycle: Cycle | None, most: int | None) -> Sequence[int]:
    """Generations whose frames lead from the start to the one that is `generations` later."""
    last = (most or USUAL_FRAMES) - 1
    if generations <= last:
        return range(generations + 1)
    if cycle and cycle.closed and not (most and most < cycle.period):
        # Leaving out whole periods changes no picture, so an oscillator plays phase by phase.
        period = cycle.period
        end = last - (last - generations) % period
        if end >= period - 1:
            return range(end + 1)
        phases = [time for time in range(period) if time < generations]
        return [*phases, generations][:most]
    strides = count(-(-generations // last))
    if cycle:
        stride = next(stride for stride in strides if gcd(stride, cycle.period) == 1)
    else:
        stride = next(filter(_suits_most_periods, strides))
    return [*range(0, generations, stride), generations]


def _suits_most_periods(stride: int) -> bool:
    """A stride meets every phase of each period with which it shares no factor."""
    factors = range(2, min(stride, USUAL_FRAMES + 1))
    return stride >= _LEAST_STRIDE and all(stride % factor for factor in factors)


def _comes_back(start: Pattern | World, period: int, launch: Launch) -> bool:
    if isinstance(start, World):
        first, later = map(_fingerprint, worlds_at(start, (0, period)))
        return first == later
    return next(patterns_at(start, [period], launch)) == start


def _fingerprint(world: World) -> Hashable:
    return hashlib.sha256((world.cells != 0 if world.ages else world.cells).tobytes()).digest()


def _shapes(patterns: Iterable[Pattern], most_cells: int) -> Iterator[Hashable]:
    """Each pattern, on the plane moved to the origin, so that a spaceship repeats too."""
    for pattern in patterns:
        if pattern.population > most_cells:
            return
        x, y, _, _ = pattern.bounds or (0, 0, 0, 0)
        yield pattern if parse_rule(pattern.rule).topology else pattern.shift(-x, -y)
