"""The inner loops of the rsqrt ufuncs, for any strides."""

cimport cython
cimport numpy as cnp
from cython cimport floating
from libc.stdint cimport int16_t, uint16_t, uintptr_t

from fastcore.vecmath._roots.kernels cimport Method, Recipe, take_roots

cnp.import_array()
cnp.import_ufunc()


cdef extern from "<fenv.h>" nogil:
    const int FE_ALL_EXCEPT
    int feclearexcept(int)


ctypedef fused element:
    int16_t
    uint16_t
    float
    double


cdef enum:
    LOOPS = 4
    BUFFER = 512


cdef inline void apply(
    const element* source, floating* out, Py_ssize_t count, const cnp.npy_intp* strides, void* data
) noexcept nogil:
    cdef Recipe recipe = (<Recipe*>data)[0]
    cdef floating[BUFFER] buffer
    cdef Py_ssize_t start = 0, size, i
    if element is floating:
        if strides[0] == strides[1] == sizeof(floating) and same_or_apart(
            source, out, count * sizeof(floating)
        ):
            take_roots(source, out, count, recipe)
            start = count
    while start < count:
        size = min(BUFFER, count - start)
        for i in range(size):
            buffer[i] = (<const element*>(<const char*>source + (start + i) * strides[0]))[0]
        take_roots(&buffer[0], &buffer[0], size, recipe)
        for i in range(size):
            (<floating*>(<char*>out + (start + i) * strides[1]))[0] = buffer[i]
        start += size
    # The lanes that are thrown away raise flags, which NumPy would turn into false warnings.
    feclearexcept(FE_ALL_EXCEPT)


cdef inline bint same_or_apart(const void* a, const void* b, size_t size) noexcept nogil:
    """NumPy lets an output trail its input, which suits only a loop that runs in order."""
    return a == b or min(<uintptr_t>a - <uintptr_t>b, <uintptr_t>b - <uintptr_t>a) >= size


cdef void int16_loop(char** at, cnp.npy_intp* n, cnp.npy_intp* strides, void* data) noexcept nogil:
    apply(<int16_t*>at[0], <double*>at[1], n[0], strides, data)


cdef void uint16_loop(char** at, cnp.npy_intp* n, cnp.npy_intp* strides, void* data) noexcept nogil:
    apply(<uint16_t*>at[0], <double*>at[1], n[0], strides, data)


cdef void float_loop(char** at, cnp.npy_intp* n, cnp.npy_intp* strides, void* data) noexcept nogil:
    apply(<float*>at[0], <float*>at[1], n[0], strides, data)


cdef void double_loop(char** at, cnp.npy_intp* n, cnp.npy_intp* strides, void* data) noexcept nogil:
    apply(<double*>at[0], <double*>at[1], n[0], strides, data)


# NumPy takes the first loop that fits. The first two keep small integers from becoming float32.
cdef cnp.PyUFuncGenericFunction[LOOPS] loops = [
    <cnp.PyUFuncGenericFunction>int16_loop,
    <cnp.PyUFuncGenericFunction>uint16_loop,
    <cnp.PyUFuncGenericFunction>float_loop,
    <cnp.PyUFuncGenericFunction>double_loop,
]
cdef char[2 * LOOPS] types = [
    cnp.NPY_INT16, cnp.NPY_FLOAT64,
    cnp.NPY_UINT16, cnp.NPY_FLOAT64,
    cnp.NPY_FLOAT32, cnp.NPY_FLOAT32,
    cnp.NPY_FLOAT64, cnp.NPY_FLOAT64,
]


@cython.internal
cdef class LoopData:
    """What a ufunc points to without owning it."""

    cdef Recipe recipe
    cdef void* pointers[LOOPS]
    cdef bytes name


cdef list loop_data = []


def make_ufunc(str name, int method, int steps):
    cdef LoopData data = LoopData()
    data.name = name.encode()
    data.recipe = Recipe(<Method>method, steps)
    for i in range(LOOPS):
        data.pointers[i] = &data.recipe
    loop_data.append(data)
    return cnp.PyUFunc_FromFuncAndData(
        loops, data.pointers, types, LOOPS, 1, 1, cnp.PyUFunc_None, data.name, "1 / sqrt(x)", 0
    )
