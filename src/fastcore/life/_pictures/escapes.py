"""The part of a run that is worth looking at: all but the ships that are flying away.

The core is the box around whatever is not a ship. Only the clusters of cells that reach well beyond
it are run alone, once for each shape, to see whether they travel. So the largest frames come first,
and in a frame the outermost clusters, as the core then soon holds the others.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fastcore.life._analysis.shapes import by_component
from fastcore.life._quadtree.tree import Bounds

_GAP = 8
"""A ship stays in view until it is so far from the core."""
_TOUCHING, _APART = 2, (4, 12, 32)
"""In ranges of the rule: cells so close affect each other, or may be pieces of one ship."""
_RIM = 8
"""So many of those distances into the core are split too, so as not to cut a ship in two."""
_LARGEST_SHIP = 1024
"""In cells, and as a side."""
_STREAM_CELLS, _STREAM_SHIPS = 1024, 32
"""From so many cells, and so many copies of one shape, ships are quicker to handle as arrays."""
_BATCH_FRAMES, _BATCH_CELLS = 128, 1 << 24
_WIDEST_SPLIT, _MOST_CUTS = 1 << 56, 32

_Motion: TypeAlias = tuple[int, int] | None


class _Effort(NamedTuple):
    cells: int
    """With more to split in one frame, all of them count as core."""
    period: int


_PLAIN_RULES, _OTHER_RULES = _Effort(cells=1 << 18, period=256), _Effort(cells=1 << 14, period=64)


def box_without_escapes(patterns: Iterable[Any]) -> Bounds | None:
    """The box around the cells of some `Pattern`s of a run on the plane, if they have any."""
    view = _View()
    for batch in _batches(patterns):
        view.add(batch)
    return _around(view.shown, view.core) if view.core else view.shown


def widened(box: Bounds, cells: int) -> Bounds:
    x, y, width, height = box
    return x - cells, y - cells, width + 2 * cells, height + 2 * cells


class _View:
    def __init__(self) -> None:
        self.core: Bounds | None = None
        self.shown: Bounds | None = None
        self.motion_of = cache(_motion)

    def add(self, frames: list[Any]) -> None:
        if not self.core and frames[0].population > _effort(frames[0]).cells:
            self.core = frames[0].bounds  # Of the later frames, only a rim is then split.
        ships = []
        for frame in sorted(frames, key=lambda frame: -prod(frame.bounds[2:])):
            if not self.shows_anyway(frame.bounds):
                ships += [ship for ship in self.ships_in(frame) if not _leaves(self.core, *ship)]
        for box, motion in ships:
            if not _leaves(self.core, box, motion):
                self.shown = _around(self.shown, box)

    def shows_anyway(self, box: Bounds) -> bool:
        """Whether the box is so near the core that it is in view, whatever it holds."""
        if near := _holds(self.core, box, _GAP):
            self.shown = _around(self.shown, box)
        return near

    def ships_in(self, frame: Any) -> list[tuple[Bounds, tuple[int, int]]]:
        """The ships beyond the core, which grows to hold all else."""
        core = self.core

        @cache
        def clusters(ranges: int) -> list[Any]:
            distance, outer = ranges * frame._rule.radius, frame
            if core and min((inner := widened(core, -_RIM * distance))[2:]) > 0:
                outer = frame - frame.crop(inner)
            if outer.population > _effort(frame).cells:
                return [outer]
            if core and ranges == _TOUCHING:
                outer = self.without_streams(outer, core)
            return [part for part in _clusters(outer, distance) if not _holds(core, part.bounds)]

        ships: list[tuple[Any, tuple[int, int]]] = []
        wholes: list[tuple[Any, tuple[int, int]]] = []  # These have several pieces.
        for part in _outermost_first(clusters(_TOUCHING), frame.bounds):
            if self.shows_anyway(part.bounds) or any(_has(whole, part) for whole, _ in wholes):
                continue
            groups = (group for apart in _APART for group in clusters(apart) if _has(group, part))
            for cells in chain([part], groups):
                x, y, _, _ = cells.bounds
                if _is_small(cells) and (motion := self.motion_of(cells.shift(-x, -y))):
                    (ships if cells is part else wholes).append((cells, motion))
                    break
            else:
                self.core = _around(self.core, part.bounds)
        for whole, _ in wholes:  # A glider within a ship may go another way.
            ships = [ship for ship in ships if not _has(whole, ship[0])]
        return [(ship.bounds, motion) for ship, motion in ships + wholes]

    def without_streams(self, frame: Any, core: Bounds) -> Any:
        """All but the ships of up to 8×8 cells that are leaving the core in great numbers."""
        if frame.population < _STREAM_CELLS or _effort(frame) is not _PLAIN_RULES:
            return frame
        left, top, *sides = frame.bounds
        if max(sides) > _WIDEST_SPLIT:
            return frame
        places, _ = frame.shift(-left, -top).to_cells()
        order, starts = by_component(places, _TOUCHING)
        places, sizes = places.take(order, axis=0), np.diff(starts, append=len(order))
        corners = np.minimum.reduceat(places, starts)
        x, y = (places - corners.repeat(sizes, axis=0)).T
        # A shape's code has a bit for each of its cells, and is 0 if they do not fit.
        codes = np.add.reduceat(1 << (8 * y + x & 63), starts)
        codes[np.maximum.reduceat(x | y, starts) >= 8] = 0
        core, gone = (core[0] - left, core[1] - top, *core[2:]), np.zeros(len(starts), bool)
        for code, copies in zip(*np.unique(codes, return_counts=True), strict=True):
            if code and copies >= _STREAM_SHIPS:
                cells = [(bit % 8, bit // 8) for bit in range(64) if code >> bit & 1]
                shape = frame.from_cells(cells, rule=frame._rule)
                if motion := self.motion_of(shape):
                    gone |= (codes == code) & _leaves(core, (*corners.T, *shape.bounds[2:]), motion)
        return frame.from_cells(places[~gone.repeat(sizes)], rule=frame._rule).shift(left, top)


def _motion(part: Any) -> _Motion:
    """How far it moves in a period, if it is a ship as it stands."""
    most = part.population + _LARGEST_SHIP // 2
    found = part.classify(max_generations=_effort(part).period, max_population=most)
    return found.displacement if found.kind == "spaceship" and not found.transient else None


def _is_small(part: Any) -> bool:
    return bool(max(part.population, *part.bounds[2:]) <= _LARGEST_SHIP)


def _effort(pattern: Any) -> _Effort:
    rule = pattern._rule
    return _PLAIN_RULES if (rule.states, rule.radius, rule.b0) == (2, 1, False) else _OTHER_RULES


def _batches(patterns: Iterable[Any]) -> Iterator[list[Any]]:
    batch, cells = [], 0
    for pattern in filter(None, patterns):
        batch.append(pattern)
        if (cells := cells + pattern.population) > _BATCH_CELLS or len(batch) == _BATCH_FRAMES:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch


def _outermost_first(parts: list[Any], box: Bounds) -> list[Any]:
    left, top, across, down = box

    def depth(part: Any) -> Any:
        x, y, width, height = part.bounds
        return min(x - left, y - top, left + across - x - width, top + down - y - height)

    return sorted(parts, key=depth)


def _clusters(pattern: Any, distance: int) -> list[Any]:
    """Its `components`. Cells that are too far apart for those are first cut into halves."""
    clusters, pieces, cuts = [], [pattern] * bool(pattern), 0
    for piece in pieces:
        x, y, width, height = piece.bounds
        if max(width, height) <= _WIDEST_SPLIT:
            clusters += piece.components(distance)
        elif (cuts := cuts + 1) > _MOST_CUTS:
            clusters.append(piece)
        elif width > height:
            half = width // 2
            pieces += piece.crop((x, y, half, height)), piece.crop((x + half, y, width, height))
        else:
            half = height // 2
            pieces += piece.crop((x, y, width, half)), piece.crop((x, y + half, width, height))
    return clusters


def _leaves(core: Bounds | None, ship: tuple[Any, ...], motion: tuple[int, int]) -> Any:
    """The corner of the ship's box may be two arrays, for an array of answers."""
    if not core:
        return False
    (x, y, width, height), (left, top, across, down), (dx, dy) = ship, widened(core, _GAP), motion
    return (
        (dx > 0 and x >= left + across)
        | (dx < 0 and x + width <= left)
        | (dy > 0 and y >= top + down)
        | (dy < 0 and y + height <= top)
    )


def _has(group: Any, part: Any) -> bool:
    """Whether a group is small enough to be a ship, and the part is one of its pieces."""
    return _holds(group.bounds, part.bounds) and _is_small(group) and bool(group & part)


def _holds(box: Bounds | None, inner: Bounds, margin: int = 0) -> bool:
    if not box:
        return False
    x, y, width, height = widened(box, margin)
    return 0 <= inner[0] - x <= width - inner[2] and 0 <= inner[1] - y <= height - inner[3]


def _around(box: Bounds | None, other: Bounds) -> Bounds:
    if not box:
        return other
    x, y = min(box[0], other[0]), min(box[1], other[1])
    right = max(box[0] + box[2], other[0] + other[2])
    return x, y, right - x, max(box[1] + box[3], other[1] + other[3]) - y
