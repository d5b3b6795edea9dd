"""Life on a Dask array.

In a generation, news travels as many cells as the rule's radius. So a chunk with a margin of its
neighbours' cells, n radii deep, can run n generations by itself.
"""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.cells import as_numbers
from fastcore.life._arrays.choosing import Options
from fastcore.life._arrays.mixed import Mixture
from fastcore.life._arrays.stepping import step_array

_DEEPEST = 256
_SHALLOWEST = 16
MAX_EXCHANGES = 10_000


def is_chunked(cells: object) -> bool:
    return hasattr(cells, "__dask_graph__") and hasattr(cells, "map_overlap")


def step_chunks(cells: Any, generations: int, options: Options | Mixture) -> Any:
    return _run(cells, [generations], options)[0]


def record_chunks(cells: Any, frames: int, every: int, options: Options | Mixture) -> Any:
    if frames > MAX_EXCHANGES:
        raise ValueError(
            f"one task graph holds at most {MAX_EXCHANGES:,} frames, not {frames:,}; "
            "persist() between shorter runs"
        )
    return np.stack(_run(cells, [0] + [every] * (frames - 1), options))[:frames]


def _run(cells: Any, steps: list[int], options: Options | Mixture) -> list[Any]:
    """The cells after each of these numbers of generations in turn."""
    if np.isnan(cells.shape).any():
        raise ValueError("the Dask array's size is unknown; call its compute_chunk_sizes() first")
    options.check_shape(cells.shape)
    as_numbers(np.empty(0, cells.dtype))
    if cells.ndim == 1:
        return [frame[0] for frame in _run(cells[None], steps, options)]
    chunks = cells.chunks
    if not cells.size:
        return [np.zeros_like(cells, np.uint8)] * len(steps)
    cells = cells.rechunk(tuple(tuple(filter(None, sizes)) for sizes in chunks))
    if isinstance(options, Options):
        frames = _run_worlds(cells, steps, options)
    else:  # So that a task carries only the rules of its own worlds.
        batches = (slice(*ends) for ends in pairwise(accumulate(cells.chunks[0], initial=0)))
        runs = [_run_worlds(cells[some], steps, options.select(some)) for some in batches]
        frames = [np.concatenate(frame) for frame in zip(*runs, strict=True)]
    return [frame.rechunk(chunks) for frame in frames]


def _run_worlds(cells: Any, steps: list[int], options: Options | Mixture) -> list[Any]:
    radius = max(kind.rule.radius for kind in options.kinds)
    # No margin can be deeper than the array is long.
    sides = cells.ndim - 2, cells.ndim - 1
    cells = cells.rechunk({axis: -1 for axis in sides if cells.shape[axis] < radius})
    split = [axis for axis in sides if cells.numblocks[axis] > 1]
    # Dask runs a task on every core already.
    kinds = [kind._replace(threads=kind.threads or 1) for kind in options.kinds]
    longest = max(*steps, 1)
    if split:
        _check_edges(kinds)
        longest = _longest_run(cells, split, radius, steps)
        # A chunk is run with the array's own kind of edge, which is right along an axis that is
        # not split, and along any other spoils only the margin.
        kinds = [kind._replace(rule=kind.rule.on(None)) for kind in kinds]
    options = kinds[0] if isinstance(options, Options) else options._replace(kinds=tuple(kinds))
    edges = dict.fromkeys(split, "periodic" if kinds[0].boundary == "torus" else "none")
    meta, frames = np.empty((0,) * cells.ndim, np.uint8), []
    for generations in steps:
        for done in range(0, max(generations, 1), longest):
            now = min(longest, generations - done)
            cells = cells.map_overlap(
                _step_chunk,
                depth=dict.fromkeys(split, now * radius),
                boundary=edges,
                meta=meta,
                generations=now,
                options=options,
            )
        frames.append(cells)
    return frames


def _check_edges(kinds: list[Options]) -> None:
    for kind in kinds:
        if kind.joined or kind.boundary != kinds[0].boundary:
            edges = "twists or shifts its edges" if kind.joined else "has edges unlike the others'"
            raise ValueError(
                f"rule {kind.rule} {edges}, so each grid must be one chunk; "
                "use rechunk({-2: -1, -1: -1})"
            )


def _longest_run(cells: Any, split: list[int], radius: int, steps: list[int]) -> int:
    """The generations between two exchanges of margins."""
    # A margin of an eighth of the chunk adds half as much work again. Dask merges smaller chunks.
    deepest = min(
        min(max(max(cells.chunks[axis]) // 8, _SHALLOWEST), _DEEPEST, cells.shape[axis])
        for axis in split
    )
    longest: int = max(1, deepest // radius)
    if sum(-(-generations // longest) for generations in steps) > MAX_EXCHANGES:
        raise ValueError(
            f"these chunks allow at most {longest * MAX_EXCHANGES:,} generations in one task "
            f"graph, in runs of {longest:,}; use larger chunks, or persist() between shorter runs"
        )
    return longest


def _step_chunk(
    chunk: NDArray[Any], generations: int, options: Options | Mixture
) -> NDArray[np.uint8]:
    return step_array(as_numbers(chunk), generations, options)
