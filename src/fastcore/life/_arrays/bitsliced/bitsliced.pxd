from libc.stdint cimport int64_t, uint8_t

from fastcore.life._rules.native cimport NativeRule


cdef bint step_without_gil(
    const uint8_t* cells, uint8_t* out, Py_ssize_t height, Py_ssize_t width, int64_t generations,
    const NativeRule* rule, bint torus,
) noexcept nogil
