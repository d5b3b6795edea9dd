"""The way into the engines: checks the options, and takes an array there and back."""

from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.cells import as_batch, copy_into
from fastcore.life._arrays.choosing import Options, check_options, start
from fastcore.life._arrays.engine import Engine
from fastcore.life._arrays.mixed import Mixed, Mixture, check_mixture
from fastcore.life._arrays.rows import check_row
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import output

Rules: TypeAlias = str | Rule | Collection[str | Rule]

_FEW_GENERATIONS = 4  # Their layout makes one generation of 4096x4096 cells 1.3x as fast.


def check_rules(
    axes: int, rule: Rules, boundary: object, ages: object, method: object, threads: object
) -> Options | Mixture:
    """The options for cells with so many axes, under one rule or under a rule for each world."""
    if axes == 1:
        return check_row(rule, boundary, ages, method, threads)
    if isinstance(rule, (str, Rule)):
        return check_options(rule, boundary, ages, method, threads)
    return check_mixture(rule, boundary, ages, method, threads)


def start_worlds(
    array: NDArray[Any],
    options: Options | Mixture,
    generations: int | None = None,
    few: bool = False,
) -> Engine:
    if isinstance(options, Options):
        return start(array, options, None, generations, few)
    return Mixed(array, options)


def step_array(
    array: NDArray[Any],
    generations: int,
    options: Options | Mixture,
    out: NDArray[np.uint8] | None = None,
) -> NDArray[np.uint8]:
    options.check_shape(array.shape)
    out = np.empty(array.shape, np.uint8) if out is None else output(out, array.shape, np.uint8)
    if array.size:
        engine = start_worlds(array, options, generations, generations <= _FEW_GENERATIONS)
        engine.step(generations)
        read(engine, np.asarray(out))
    return out


def record_array(
    array: NDArray[Any],
    frames: int,
    every: int,
    options: Options | Mixture,
    out: NDArray[np.uint8] | None,
) -> NDArray[np.uint8]:
    options.check_shape(array.shape)
    shape = (frames, *array.shape)
    if frames * array.size > np.iinfo(np.intp).max:
        raise MemoryError(f"there is no memory for {frames:,} frames of {array.size:,} cells")
    out = np.empty(shape, np.uint8) if out is None else output(out, shape, np.uint8)
    if out.size:
        engine = start_worlds(array, options, every)
        for number, frame in enumerate(np.asarray(out)):
            engine.step(every if number else 0)
            read(engine, frame)
    return out


def read(engine: Engine, out: NDArray[np.uint8]) -> None:
    """Write the engine's cells to `out`, which has up to three axes and any strides."""
    batch = as_batch(out)
    if batch.flags.c_contiguous:
        engine.read(batch)
    else:
        engine.read(cells := np.empty(batch.shape, np.uint8))
        copy_into(batch, cells)
