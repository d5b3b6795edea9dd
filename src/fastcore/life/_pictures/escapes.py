"""The part of a run that is worth looking at: all but the ships that are flying away.

The core is the box around whatever has not been a ship. Only the cells near its edge or beyond it
are split into clusters, and each shape of cluster is run alone, once, to see whether it travels.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from fastcore.life._quadtree.tree import Bounds
from fastcore.life._rules.rule import Rule

_GAP = 8
"""A ship stays in view until it is so far from the core."""
_RIM = 24
"""So much of the core is looked at again, as a ship that was cut in two would not seem one."""
_TOUCHING, _NEARBY = 2, 12
"""In ranges of the rule: cells so close affect each other, or may be pieces of one ship."""
_WIDEST_SPLIT, _MOST_CUTS = 1 << 56, 32
_DENSE = 64
"""The most area for each cell of a pattern that is handled as an array."""

_Motion: TypeAlias = tuple[int, int] | None


class _Effort(NamedTuple):
    cells: int
    """With more to split in one frame, all of them count as core."""
    shapes: int
    size: int
    """Of the largest ship, in cells and as a side."""
    period: int


_PLAIN_RULES = _Effort(cells=1 << 16, shapes=4096, size=400, period=100)
_OTHER_RULES = _Effort(cells=1 << 11, shapes=128, size=100, period=16)


def box_without_escapes(patterns: Iterable[Any]) -> Bounds | None:
    """The box around the cells of some `Pattern`s in turn, or None if they have none."""
    core = shown = None
    motions: dict[object, _Motion] = {}
    for pattern in patterns:
        if not (box := pattern.bounds) or _holds(core, box):
            continue
        rule: Rule = pattern._rule
        effort = (
            _PLAIN_RULES if (rule.states, rule.radius, rule.b0) == (2, 1, False) else _OTHER_RULES
        )
        outer, motion_of = pattern, partial(_motion, known=motions, effort=effort)
        if core and min(core[2:]) > 2 * _RIM:
            outer = _outside(pattern, widened(core, -_RIM))
        if rule.topology or outer.population > effort.cells:
            core = _around(core, box)
        elif not core and motion_of(pattern):  # Its sparks are not left behind.
            shown = _around(shown, box)
        else:
            ships = []
            for box, motion in _parts(outer, core, motion_of):
                if motion:
                    ships.append((box, motion))
                else:
                    core = _around(core, box)
            for box, motion in ships:
                if not (core and _leaves(core, box, motion)):
                    shown = _around(shown, box)
    return _around(shown, core) if core else shown


def widened(box: Bounds, cells: int) -> Bounds:
    x, y, width, height = box
    return x - cells, y - cells, width + 2 * cells, height + 2 * cells


def _outside(pattern: Any, box: Bounds) -> Any:
    """Its cells beyond the box. An array makes the GIF of a large soup 1.3x as fast."""
    left, top, width, height = pattern.bounds
    if pattern._rule.b0 or width * height > min(_DENSE * pattern.population, 1 << 24):
        return pattern - pattern.crop(box)
    cells, x, y = pattern.to_array(), box[0] - left, box[1] - top
    cells[max(y, 0) : max(y + box[3], 0), max(x, 0) : max(x + box[2], 0)] = 0
    return pattern.from_array(cells, rule=pattern._rule, origin=(left, top))


def _parts(
    pattern: Any, core: Bounds | None, motion_of: Callable[[Any], _Motion]
) -> Iterator[tuple[Bounds, _Motion]]:
    """Its clusters that reach beyond the core. Those that travel only together count as one."""
    radius = pattern._rule.radius
    for group in _clusters(pattern, _NEARBY * radius):
        if not _holds(core, group.bounds):
            parts = [
                (part.bounds, motion_of(part))
                for part in _clusters(group, _TOUCHING * radius)
                if not _holds(core, part.bounds)
            ]
            if not all(motion for _, motion in parts) and (together := motion_of(group)):
                parts = [(group.bounds, together)]
            yield from parts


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


def _motion(part: Any, known: dict[object, _Motion], effort: _Effort) -> _Motion:
    """How far it moves in a period, if it is a ship as it stands."""
    if max(part.population, *part.bounds[2:]) > effort.size:
        return None
    shape = part.shift(-part.bounds[0], -part.bounds[1])
    if shape not in known and len(known) < effort.shapes:
        found = shape.classify(max_generations=effort.period, max_population=2 * effort.size)
        is_ship = found.kind == "spaceship" and not found.transient
        known[shape] = found.displacement if is_ship else None
    return known.get(shape)


def _leaves(core: Bounds, ship: Bounds, motion: tuple[int, int]) -> bool:
    return any(
        (motion[axis] > 0 and ship[axis] >= core[axis] + core[axis + 2] + _GAP)
        or (motion[axis] < 0 and ship[axis] + ship[axis + 2] <= core[axis] - _GAP)
        for axis in (0, 1)
    )


def _holds(box: Bounds | None, inner: Bounds) -> bool:
    x, y, width, height = box or (0, 0, 0, 0)
    return 0 <= inner[0] - x <= width - inner[2] and 0 <= inner[1] - y <= height - inner[3]


def _around(box: Bounds | None, other: Bounds) -> Bounds:
    if not box:
        return other
    x, y = min(box[0], other[0]), min(box[1], other[1])
    right = max(box[0] + box[2], other[0] + other[2])
    return x, y, right - x, max(box[1] + box[3], other[1] + other[3]) - y
