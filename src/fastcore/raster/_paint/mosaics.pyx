# distutils: sources = src/fastcore/raster/_paint/mosaic.c
"""The operations of the three kinds of command that draw a mosaic."""

from libc.stdint cimport uint8_t

from fastcore.raster._paint.layers cimport Painter, aligned, free_scratch
from fastcore.raster._paint.mosaic cimport Mosaic, MosaicView, mosaic_kernels
from fastcore.raster._scene.types cimport Box, Command
from fastcore.raster._targets.convert cimport PixelFormat
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef void draw_mosaic_blit(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    mosaic_kernels(isa_in_use()).blit(&painter.strip, box, command)


cdef void draw_mosaic_nearest(
    Painter* painter, const Command* command, const Box* box
) noexcept nogil:
    cdef void* scratch = aligned(free_scratch(painter))
    mosaic_kernels(isa_in_use()).nearest(&painter.strip, box, command, scratch)


cdef void draw_mosaic_average(
    Painter* painter, const Command* command, const Box* box
) noexcept nogil:
    cdef void* scratch = aligned(free_scratch(painter))
    mosaic_kernels(isa_in_use()).average(&painter.strip, box, command, scratch)


cdef bint write_mosaic_blit(
    const Target* target, const Command* command, const Box* box
) noexcept nogil:
    """It serves targets of RGB or BGR with no gaps."""
    cdef const PixelFormat* format = &target.format
    cdef Box texels = Box(
        box.left - command.x, box.top - command.y, box.right - command.x, box.bottom - command.y
    )
    if format.has_alpha or format.step != 3 or format.green != 1 or format.red * format.blue:
        return False
    mosaic_kernels(isa_in_use()).copy24(
        &(<const MosaicView*>command.details).mosaic,
        &texels,
        target.pixels + box.top * target.pitch + 3 * box.left,
        target.pitch,
        format.red == 0,
    )
    return True


cdef void finish_mosaic(Mosaic* mosaic, uint8_t* rgb) noexcept nogil:
    """Give an opaque mosaic its `rgb` picture."""
    cdef Box whole = Box(0, 0, mosaic.columns * mosaic.width, mosaic.rows * mosaic.height)
    mosaic_kernels(isa_in_use()).copy24(mosaic, &whole, rgb, 3 * whole.right, True)
    mosaic.rgb = rgb
