"""Life for other Cython modules: see capi.pxd."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from fastcore.life._arrays.bitsliced.bitsliced cimport step_without_gil
from fastcore.life._rules.native cimport NativeRule


cdef int step(
    const uint8_t* cells,
    uint8_t* out,
    Py_ssize_t height,
    Py_ssize_t width,
    int64_t generations,
    unsigned birth,
    unsigned survival,
    bint torus,
) noexcept nogil:
    if not (cells and out) or min(height, width) < 1 or generations < 0 or (birth | survival) >> 9:
        return BAD_ARGUMENT
    cdef NativeRule rule
    memset(&rule, 0, sizeof(rule))
    rule.birth, rule.survival, rule.states = birth, survival, 2
    if not step_without_gil(cells, out, height, width, generations, &rule, torus):
        return NO_MEMORY
    return OK
