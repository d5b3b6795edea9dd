"""Calls the functions of fastcore's `capi.pxd` files from numba code, without the GIL."""

import ctypes
from typing import Any

import numba
import numpy as np
from numba.extending import get_cython_function_address

LOMONT = 1  # The place of "lomont" in vecmath.METHODS.
LIFE_BIRTH, LIFE_SURVIVAL = 1 << 3, 1 << 2 | 1 << 3

pointer, c_int, c_uint = ctypes.c_void_p, ctypes.c_int, ctypes.c_uint


def c_function(family: str, name: str, result: type, *arguments: type) -> Any:
    address = get_cython_function_address(f"fastcore.{family}.capi", name)
    return ctypes.CFUNCTYPE(result, *arguments)(address)


rsqrt32 = c_function("vecmath", "rsqrt32", c_int, pointer, pointer, ctypes.c_size_t, c_int, c_int)
step = c_function(
    "life", "step", c_int,
    pointer, pointer, ctypes.c_ssize_t, ctypes.c_ssize_t, ctypes.c_int64, c_uint, c_uint, c_int,
)  # fmt: skip


@numba.njit("void(float32[::1])", nogil=True)
def inverse_roots(values: np.ndarray) -> None:
    rsqrt32(values.ctypes.data, values.ctypes.data, values.size, LOMONT, 1)


@numba.njit("int64(uint8[:, ::1], int64)", nogil=True)
def generations_until_empty(cells: np.ndarray, limit: int) -> int:
    """Steps a torus in place, for at most `limit` generations."""
    height, width = cells.shape
    data = cells.ctypes.data
    for generation in range(limit):
        if not cells.any():
            return generation
        if step(data, data, height, width, 1, LIFE_BIRTH, LIFE_SURVIVAL, 1) != 0:
            raise MemoryError
    return limit


if __name__ == "__main__":
    diehard = np.zeros((64, 64), np.uint8)
    diehard[[30, 31, 31, 32, 32, 32, 32], [36, 30, 31, 31, 35, 36, 37]] = 1
    print(f"Diehard vanishes after {generations_until_empty(diehard, 1000)} generations")
