"""A bounded grid in the form that `edges.pxd` takes: its box, and how its edges are joined.

Places count from the corner (x, y) of the tree that the tiles are given.
"""

from collections.abc import Iterator
from typing import TypeAlias

from fastcore.life._rules.topology import Topology

_Four: TypeAlias = tuple[int, int, int, int]
Seam: TypeAlias = tuple[_Four, _Four]
"""The box of some cells of the rim; and the first one's ghost, with the step to each next one."""

_ENDLESS = 1 << 61


def box_of(grid: Topology, x: int, y: int) -> _Four:
    """The first and last column, and then the first and last row."""

    def span(first: int, length: int) -> tuple[int, int]:
        return (first, first + length - 1) if length else (-_ENDLESS, _ENDLESS)

    return *span(grid.left - x, grid.width), *span(grid.top - y, grid.height)


def seams_of(grid: Topology, x: int, y: int) -> list[Seam]:
    if grid.kind == "P":
        return []
    left, right, top, bottom = box_of(grid, x, y)
    whole = grid._replace(width=right - left + 1, height=bottom - top + 1)
    width, height = whole.width, whole.height
    # The lines of ghosts, each as its first place, its direction and its length.
    rows = [(0, row, 1, 0, width) for row in (-1, height) if grid.height]
    columns = [(column, 0, 0, 1, height) for column in (-1, width) if grid.width]
    corners = [(column, row, 1, 0, 1) for column, *_ in columns for _, row, *_ in rows]
    return [
        ((x0 + left, x1 + left, y0 + top, y1 + top), (ghost_x + left, ghost_y + top, dx, dy))
        for line in rows + columns + corners
        for (x0, x1, y0, y1), (ghost_x, ghost_y, dx, dy) in _seams_along(whole, *line)
    ]


def _seams_along(grid: Topology, x: int, y: int, dx: int, dy: int, length: int) -> Iterator[Seam]:
    """A line of ghosts shows one edge, forwards or backwards. A shift makes it start again once."""
    backwards = grid.twist_x if dx else grid.twist_y
    across = bool(dx) != (grid.kind == "S")  # Whether that edge is a row.
    while length:
        seen_x, seen_y = grid.cell_at(x, y)
        place, side = (seen_x, grid.width) if across else (seen_y, grid.height)
        count = min(length, place + 1 if backwards else side - place)
        first = place - count + 1 if backwards else place
        span = first, first + count - 1
        box = (*span, seen_y, seen_y) if across else (seen_x, seen_x, *span)
        far_x, far_y = x + (count - 1) * dx, y + (count - 1) * dy
        yield box, (far_x, far_y, -dx, -dy) if backwards else (x, y, dx, dy)
        x, y, length = far_x + dx, far_y + dy, length - count
