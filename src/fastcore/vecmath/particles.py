"""What points and boxes do to each other: fields, potentials, pairs and sums over neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.runtime import checks
from fastcore.runtime._system.memory import default_max_memory
from fastcore.vecmath._boxes.arguments import BOXES
from fastcore.vecmath._boxes.overlaps import list_overlaps
from fastcore.vecmath._field.field import Options, Sources, field_at
from fastcore.vecmath._particles import arguments
from fastcore.vecmath._particles.arguments import POINTS
from fastcore.vecmath._particles.pairs import list_pairs
from fastcore.vecmath._particles.sums import sum_into
from fastcore.vecmath._roots.methods import check_method, check_steps
from fastcore.vecmath._roots.reals import check_finite

_INDEX_BYTES = np.dtype(np.intp).itemsize
_PAIR_BYTES = 2 * _INDEX_BYTES


@dataclass(frozen=True, eq=False)
class Neighbours:
    """What `neighbours` gives. Row i of each array sums over the neighbours j of point i.

    Attributes:
        count: How many there are.
        offset: The sum of `p[j] - p[i]`. Divided by `count`, it leads to their centre.
        push: The sum of `(p[i] - p[j]) / |p[i] - p[j]|**2`, over those at another place.
        values: The sum of `values[j]`, or None if no values were given.
    """

    count: NDArray[np.intp]
    offset: NDArray[Any]
    push: NDArray[Any]
    values: NDArray[Any] | None


def inverse_square(
    points: ArrayLike,
    strengths: ArrayLike,
    *,
    targets: ArrayLike | None = None,
    softening: float = 0,
    tolerance: float = 0,
    method: str = "exact",
    steps: int = 1,
    threads: int | None = None,
) -> NDArray[Any]:
    """The gravitational or electric field at each point, or at each of `targets`.

    It is the sum of `strengths[j] * d / (|d|**2 + softening**2) ** 1.5`, where `d` leads to
    `points[j]`. So a positive strength attracts. A source at distance 0 adds nothing.

    A `tolerance` above 0, up to 0.1, lets a tree stand in for distant sources, so that the time
    grows as N and not as N². It bounds the typical error, relative to the lengths of the terms.

    Points are `(N, 2)` or `(N, 3)`, and the result has their type. `method` and `steps` are as for
    `rsqrt`. Raises ValueError for a NaN or an infinity, and for a field that the type cannot hold.

    >>> inverse_square([[0, 0], [2, 0]], [8, 1])
    array([[ 0.25,  0.  ],
           [-2.  ,  0.  ]])
    """
    root, tolerance = (check_method(method), check_steps(steps)), arguments.tolerance(tolerance)
    if tolerance and method != "exact":
        raise ValueError(
            f'tolerance needs method="exact", not {method!r}: the tree takes true roots'
        )
    options = Options("field", *root, tolerance, checks.thread_count(threads))
    return _sum(points, strengths, targets, softening, options)


def potential(
    points: ArrayLike,
    strengths: ArrayLike,
    *,
    targets: ArrayLike | None = None,
    softening: float = 0,
    tolerance: float = 0,
    threads: int | None = None,
) -> NDArray[Any]:
    """The potential of `inverse_square`'s field: a number for each point, or for each of `targets`.

    It is the sum of `-strengths[j] / sqrt(|d|**2 + softening**2)`. A source at distance 0 adds
    nothing, even with softening. The bodies' potential energy is `masses @ potential / 2`.

    The arguments, the result's type and the errors are as for `inverse_square`.

    >>> potential([[0, 0], [2, 0]], [8, 1])
    array([-0.5, -4. ])
    """
    tolerance, threads = arguments.tolerance(tolerance), checks.thread_count(threads)
    options = Options("potential", check_method("exact"), 0, tolerance, threads)
    return _sum(points, strengths, targets, softening, options).reshape(-1)


def _sum(
    points: ArrayLike,
    strengths: ArrayLike,
    targets: ArrayLike | None,
    softening: float,
    options: Options,
) -> NDArray[Any]:
    points, targets = arguments.two_sets(POINTS, points, "targets", targets)
    strengths = arguments.for_each_point("strengths", strengths, len(points), columns=False)
    sources = Sources(points, strengths, arguments.length("softening", softening))
    return field_at(targets, sources, options)


def pairs_within(
    points: ArrayLike,
    radius: float,
    *,
    others: ArrayLike | None = None,
    box: ArrayLike | None = None,
    threads: int | None = None,
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The indices `(i, j)` of every pair of points that are at most `radius` apart.

    `i` indexes `points`, and `j` indexes `others`. Without `others`, each pair of `points` comes
    once, with i < j. The pairs are not sorted, but their order is the same on every machine.

    `box` gives the sides of a world that wraps round, with `inf` for an axis that does not. Raises
    ValueError for a point that is not finite, and MemoryError if the pairs would fill half of the
    memory.

    >>> pairs_within([[0, 0], [9, 0], [3, 4]], 5)
    (array([0]), array([2]))
    """
    points, others = arguments.two_sets(POINTS, points, "others", others)
    radius, sides = arguments.length("radius", radius), arguments.box(box, points)
    checks.thread_count(threads)
    if not len(points) or (others is not None and not len(others)):
        check_finite("points", points)
        if others is not None:
            check_finite("others", others)
        return np.empty(0, np.intp), np.empty(0, np.intp)
    return list_pairs(points, others, radius, sides, threads, default_max_memory() // _PAIR_BYTES)


def overlapping(
    boxes: ArrayLike | Sequence[Any],
    *,
    others: ArrayLike | Sequence[Any] | None = None,
    threads: int | None = None,
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The indices `(i, j)` of every pair of boxes that overlap.

    Boxes are rows of `(x, y, w, h)` or `(x, y, z, w, h, d)`: an array, or a list of tuples or of
    pygame's Rects. As for `Rect.colliderect`, a shared edge does not count, a box with a side of 0
    meets nothing, and a negative side reaches backwards.

    The pairs, their order and the errors are as for `pairs_within`.

    >>> overlapping([(0, 0, 4, 4), (4, 0, 4, 4), (1, 3, 2, 9)])
    (array([0]), array([2]))
    """
    first, second = arguments.two_sets(BOXES, boxes, "others", others)
    most_pairs = default_max_memory() // _PAIR_BYTES
    return list_overlaps(first, second, checks.thread_count(threads), most_pairs)


def neighbours(
    points: ArrayLike,
    radius: float,
    *,
    values: ArrayLike | None = None,
    box: ArrayLike | None = None,
    threads: int | None = None,
) -> Neighbours:
    """For each point, sums over the other points that are at most `radius` away.

    The neighbours are those of `pairs_within`, but no list of pairs is made. `values` is `(N,)` or
    `(N, K)`, such as the points' velocities. The sums have the points' type.

    >>> near = neighbours([[0, 0], [2, 0], [9, 9]], 3, values=[10, 20, 30])
    >>> near.count, near.values
    (array([1, 1, 0]), array([20., 10.,  0.]))
    """
    points = arguments.rows(POINTS, "points", points)
    radius, sides = arguments.length("radius", radius), arguments.box(box, points)
    checks.thread_count(threads)
    size = len(points)
    rows = np.empty((size, 0)) if values is None else values
    rows = arguments.for_each_point("values", rows, size, columns=True)
    rows = arguments.narrowed("values", rows, points.dtype)
    # glibc keeps free memory up to twice the largest block that it has freed. Without this one, it
    # would give the results' pages back after every frame, and fault them in again for the next.
    np.empty(size * _INDEX_BYTES + 2 * points.nbytes + rows.nbytes, np.uint8)
    count, totals = np.empty(size, np.intp), np.empty(rows.shape, points.dtype)
    offset, push = np.empty_like(points), np.empty_like(points)
    if size:
        sum_into(points, radius, sides, threads, rows, count, offset, push, totals)
    return Neighbours(count, offset, push, None if values is None else totals)
