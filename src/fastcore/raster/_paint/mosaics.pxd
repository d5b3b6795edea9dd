from libc.stdint cimport uint8_t

from fastcore.raster._paint.layers cimport Painter
from fastcore.raster._paint.mosaic cimport Mosaic
from fastcore.raster._scene.types cimport Box, Command
from fastcore.raster._targets.target cimport Target


cdef void draw_mosaic_blit(Painter* painter, const Command* command, const Box* box) noexcept nogil
cdef void draw_mosaic_nearest(
    Painter* painter, const Command* command, const Box* box
) noexcept nogil
cdef void draw_mosaic_average(
    Painter* painter, const Command* command, const Box* box
) noexcept nogil
cdef bint write_mosaic_blit(
    const Target* target, const Command* command, const Box* box
) noexcept nogil
cdef void finish_mosaic(Mosaic* mosaic, uint8_t* rgb) noexcept nogil
