"""`step` and `history`: from an array of cells to an array of cells."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
            non-zero cell is alive. A Dask array gives a Dask array.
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
    options = check_rules(rule, boundary, ages, method, threads)
    generations = integer("generations", generations, low=0, high=MAX_GENERATIONS)
    if _is_lazy(cells, out):
        lazy: NDArray[np.uint8] = step_chunks(cells, generations, options)
        return lazy
    return step_array(cells, generations, options, out)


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
        cells: One world, or a batch of them. A Dask array gives a Dask array.
        frames: How many, counting frame 0, which holds the cells as they were given.
        every: The generations from each frame to the next.

    >>> blinker = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    >>> history(blinker, 3, boundary="dead")[:, 1]
    array([[1, 1, 1],
           [0, 1, 0],
           [1, 1, 1]], dtype=uint8)
    """
    options = check_rules(rule, boundary, ages, method, threads)
    frames = integer("frames", frames, low=0, high=MAX_GENERATIONS)
    every = integer("every", every, low=1, high=MAX_GENERATIONS // max(frames - 1, 1))
    if _is_lazy(cells, out):
        lazy: NDArray[np.uint8] = record_chunks(cells, frames, every, options)
        return lazy
    return record_array(cells, frames, every, options, out)


def _is_lazy(cells: object, out: object) -> bool:
    if (lazy := is_chunked(cells)) and out is not None:
        raise TypeError("a Dask array's result is lazy, so leave out out= and store it")
    return lazy
