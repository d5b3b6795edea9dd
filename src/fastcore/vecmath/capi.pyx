"""The functions that capi.pxd offers to other Cython modules."""

from fastcore.vecmath._roots cimport kernels as native
from fastcore.vecmath._roots.kernels cimport kernels


cdef int rsqrt32(
    const float* values, float* out, size_t count, Method method, int steps
) except -1 nogil:
    cdef native.Recipe recipe
    check(&recipe, method, steps)
    kernels().rsqrt32(values, out, count, recipe)
    return 0


cdef int rsqrt64(
    const double* values, double* out, size_t count, Method method, int steps
) except -1 nogil:
    cdef native.Recipe recipe
    check(&recipe, method, steps)
    kernels().rsqrt64(values, out, count, recipe)
    return 0


cdef int check(native.Recipe* recipe, int method, int steps) except -1 nogil:
    if not QUAKE <= method <= EXACT:
        raise ValueError("method must be QUAKE, LOMONT, TUNED, HARDWARE or EXACT")
    if not 0 <= steps <= 3:
        raise ValueError("steps must be 0 to 3")
    recipe[0] = native.Recipe(<native.Method>method, steps)
    return 0
