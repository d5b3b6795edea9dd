from fastcore.vecmath.kernels cimport VecmathKernels


cdef const VecmathKernels* kernels() noexcept nogil
