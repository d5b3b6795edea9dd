from libc.stdint cimport uint8_t

from fastcore.raster._paint.state cimport Operations, Painter
from fastcore.raster._tilegrid.tilegrid cimport TileGrid


cdef const Operations* operations_table() noexcept nogil
cdef void choose_kernels(Painter* painter) noexcept nogil
cdef void convert_grid(TileGrid* grid, uint8_t* rgb) noexcept nogil
