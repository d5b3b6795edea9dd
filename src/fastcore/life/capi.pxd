"""Life for other Cython modules, without the GIL: `from fastcore.life cimport capi`."""

from libc.stdint cimport int64_t, uint8_t


cdef enum:
    # B3/S23. Bit n of a mask stands for n live neighbours.
    LIFE_BIRTH = 1 << 3
    LIFE_SURVIVAL = 1 << 2 | 1 << 3

    # What `step` returns. After a failure, `out` is as it was.
    OK = 0
    BAD_ARGUMENT = -1
    NO_MEMORY = -2


# Write the world `cells`, after `generations`, to `out` as zeros and ones. Both are `height` rows
# of `width` bytes with no gaps, and they may be the same memory. Any non-zero cell is alive.
# Without `torus`, all is dead beyond the edges. It runs on the calling thread, and any number of
# threads may call it at once. It does not look for Ctrl-C.
cdef int step(
    const uint8_t* cells,
    uint8_t* out,
    Py_ssize_t height,
    Py_ssize_t width,
    int64_t generations,
    unsigned birth,
    unsigned survival,
    bint torus,
) noexcept nogil
