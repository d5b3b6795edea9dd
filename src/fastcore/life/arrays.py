"""`step` and `history`: from an array of cells to an array of cells."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._arrays.cells import as_numbers
from fastcore.life._arrays.choosing import MAX_GENERATIONS
from fastcore.life._arrays.chunked import is_chunked, record_chunks, step_chunks
from fastcore.life._arrays.stepping import Rules, check_rules, record_array, step_array
from fastcore.runtime.checks import integer

Boundary: TypeAlias = Literal["torus", "dead"]
Method: TypeAlias = Literal["auto", "halo", "bitsliced", "plain"]


def step(
    cells: ArrayLike,
    generations: int = 1,
    *,
    rule: Rules = "B3/S23",
    boundary: Boundary = "torus",
    ages: bool = False,
    method: Method = "auto",
    out: NDArray[np.uint8] | None = None,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """The cells after some generations, as a uint8 array of the same shape.

    Args:
        cells: One world, (H, W), or a batch of them, (N, H, W). Under a two-state rule any
            non-zero cell is alive. A Dask array gives a Dask array. One row, (W,), takes Wolfram's
            rules "W0" to "W255", and no others.
        generations: 0 or more.
        rule: In any of Golly's notations, or a `Rule`. A bounded grid after a colon, as in
            "B3/S23:K40*,20", must be the size of the array, and takes the place of `boundary`.
            For a batch, it may be a list with a rule for each world.
        boundary: "torus" joins opposite edges. "dead" keeps everything outside them dead.
        ages: Whether a cell holds its age, on the way in and out: 1 at birth, and 15 at most.
        method: The engine: "halo" keeps a byte a cell, and "bitsliced" a bit. "plain" is
            slower, and runs every rule. They agree.
        out: A uint8 array for the result. It may be `cells`.
        threads: By default, as many of the usable cores as the job repays.

    >>> blinker = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    >>> step(blinker, boundary="dead")
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]], dtype=uint8)
    >>> step(blinker, 4, boundary="dead", ages=True)[1]
    array([1, 5, 1], dtype=uint8)
    """
    lazy = _is_lazy(cells, out)
    array: Any = cells if lazy else as_numbers(cells)
    options = check_rules(array.ndim, rule, boundary, ages, method, threads)
    generations = integer("generations", generations, low=0, high=MAX_GENERATIONS)
    if lazy:
        chunked: NDArray[np.uint8] = step_chunks(array, generations, options)
        return chunked
    return step_array(array, generations, options, out)


def history(
    cells: ArrayLike,
    frames: int,
    *,
    every: int = 1,
    rule: Rules = "B3/S23",
    boundary: Boundary = "torus",
    ages: bool = False,
    method: Method = "auto",
    out: NDArray[np.uint8] | None = None,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """A run as one uint8 array, `(frames, *cells.shape)`. Frame i is `step(cells, i * every)`.

    The other options are `step`'s. `out` has the result's shape, and may be a `np.memmap`.

    Args:
        cells: A row, one world, or a batch of worlds. A Dask array gives a Dask array.
        frames: How many, counting frame 0, which holds the cells as they were given.
        every: The generations from each frame to the next.

    >>> blinker = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    >>> history(blinker, 3, boundary="dead")[:, 1]
    array([[1, 1, 1],
           [0, 1, 0],
           [1, 1, 1]], dtype=uint8)
    >>> history([0, 0, 1, 0, 0], 3, rule="W30")
    array([[0, 0, 1, 0, 0],
           [0, 1, 1, 1, 0],
           [1, 1, 0, 0, 1]], dtype=uint8)
    """
    lazy = _is_lazy(cells, out)
    array: Any = cells if lazy else as_numbers(cells)
    options = check_rules(array.ndim, rule, boundary, ages, method, threads)
    frames = integer("frames", frames, low=0, high=MAX_GENERATIONS)
    every = integer("every", every, low=1, high=MAX_GENERATIONS // max(frames - 1, 1))
    if lazy:
        chunked: NDArray[np.uint8] = record_chunks(array, frames, every, options)
        return chunked
    return record_array(array, frames, every, options, out)


def _is_lazy(cells: object, out: object) -> bool:
    if (lazy := is_chunked(cells)) and out is not None:
        raise TypeError("a Dask array's result is lazy, so leave out out= and store it")
    return lazy
