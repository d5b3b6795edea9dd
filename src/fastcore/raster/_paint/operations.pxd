from fastcore.raster._paint.state cimport Operations, Painter


cdef const Operations* operations_table() noexcept nogil
cdef void choose_kernels(Painter* painter) noexcept nogil
