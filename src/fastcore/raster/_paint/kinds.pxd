from fastcore.raster._paint.layers cimport Operations, Painter


cdef const Operations* all_kinds() noexcept nogil
cdef void choose_kernels(Painter* painter) noexcept nogil
