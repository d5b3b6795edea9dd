from cython cimport floating
from libc.stdint cimport uint32_t


cdef extern from "fastcore/vecmath/_roots/kernels.h" nogil:
    ctypedef enum Method:
        pass

    ctypedef struct Recipe:
        Method method
        int steps

    ctypedef struct VecmathKernels:
        void (*rsqrt32)(const float*, float*, size_t, Recipe) noexcept nogil
        void (*rsqrt64)(const double*, double*, size_t, Recipe) noexcept nogil
        void (*normalize32)(const float*, float*, size_t, size_t, Recipe) noexcept nogil
        void (*normalize64)(const double*, double*, size_t, size_t, Recipe) noexcept nogil
        double (*worst_error)(uint32_t, int, uint32_t, uint32_t) noexcept nogil

    const VecmathKernels* vecmath_kernels(int isa)


cdef const VecmathKernels* kernels() noexcept nogil


cdef inline void take_roots(
    const floating* source, floating* out, Py_ssize_t count, Recipe recipe
) noexcept nogil:
    if floating is float:
        kernels().rsqrt32(source, out, count, recipe)
    else:
        kernels().rsqrt64(source, out, count, recipe)
