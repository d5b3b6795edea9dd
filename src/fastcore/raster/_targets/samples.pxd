from libc.stdint cimport uint8_t

from fastcore.raster._scene.types cimport Box
from fastcore.raster._targets.target cimport Target


cdef void stage_samples(
    const Target* target, int n, const Box* box, uint8_t* samples, Py_ssize_t pitch
) noexcept nogil
cdef void unstage_samples(
    const Target* target, int n, const Box* box, uint8_t* samples, Py_ssize_t pitch
) noexcept nogil
