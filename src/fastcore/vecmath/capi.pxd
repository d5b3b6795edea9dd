"""rsqrt for other Cython modules. No function here needs the GIL, and each uses one thread."""

cdef enum Method:
    QUAKE, LOMONT, TUNED, HARDWARE, EXACT

# Write 1/sqrt of `count` values to `out`, which is `values` or does not overlap it.
# Raises ValueError unless `steps` is 0 to 3.
cdef int rsqrt32(
    const float* values, float* out, size_t count, Method method, int steps
) except -1 nogil
cdef int rsqrt64(
    const double* values, double* out, size_t count, Method method, int steps
) except -1 nogil
