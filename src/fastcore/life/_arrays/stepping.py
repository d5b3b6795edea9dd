"""Takes an array in memory through an engine and back."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._arrays.cells import as_cells, as_numbers, copy_into
from fastcore.life._arrays.choosing import Options, start
from fastcore.runtime.checks import output


def step_array(
    cells: ArrayLike, generations: int, options: Options, out: NDArray[np.uint8] | None = None
) -> NDArray[np.uint8]:
    array = as_numbers(cells)
    options.check_shape(array.shape)
    out = np.empty(array.shape, np.uint8) if out is None else output(out, array.shape, np.uint8)
    if array.size:
        batch = (-1, *array.shape[-2:])
        engine = start(as_cells(array, options.rule, options.ages).reshape(batch), options)
        engine.step(generations)
        result = np.asarray(out) if out.flags.c_contiguous else np.empty(out.shape, np.uint8)
        engine.read(result.reshape(batch))
        if not out.flags.c_contiguous:
            copy_into(out, result)
    return out
