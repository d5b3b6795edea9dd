# distutils: sources = src/fastcore/raster/_paint/blit.c src/fastcore/raster/_paint/quad.c
"""The table of operations for each kind of command, which layers.pxd describes."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastcore.raster._paint.antialiased cimport (
    SHAPE_PIXEL_COST,
    draw_circle,
    draw_plank,
    draw_polygon,
    draw_smooth,
    edge_work,
    texel_work,
)
from fastcore.raster._paint.blit cimport blit_kernels
from fastcore.raster._paint.layers cimport (
    SLICE_WIDTH,
    Layer,
    Operations,
    Painter,
    aligned,
    free_scratch,
)
from fastcore.raster._paint.mosaics cimport (
    draw_mosaic_average,
    draw_mosaic_blit,
    draw_mosaic_nearest,
    write_mosaic_blit,
)
from fastcore.raster._paint.quad cimport Groups, quad_kernels
from fastcore.raster._scene.types cimport (
    GROUP,
    KIND_BILINEAR,
    KIND_BLIT,
    KIND_CIRCLE,
    KIND_FILL,
    KIND_MOSAIC_AVERAGE,
    KIND_MOSAIC_BLIT,
    KIND_MOSAIC_NEAREST,
    KIND_NEAREST,
    KIND_PLANK,
    KIND_POLYGON,
    KIND_SMOOTH,
    KINDS,
    STRIP_HEIGHT,
    Box,
    Command,
    Quad,
)
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef enum:
    NARROW = 32  # Pixels. A quad no wider than this starts its groups at its own left edge.

cdef Operations[<int>KINDS] kinds
# The columns are draw, stack, paint, pixel_cost, fills_bounds, has_quad, more_work and write.
kinds[<int>KIND_FILL] = Operations(
    _draw_fill, _stack_whole, _paint_whole, 1, True, False, NULL, NULL
)
kinds[<int>KIND_BLIT] = Operations(_draw_blit, _stack_blit, _paint_blit, 1, True, False, NULL, NULL)
kinds[<int>KIND_NEAREST] = Operations(
    _draw_quad, _stack_quad, _paint_quad, 3, False, True, NULL, NULL
)
kinds[<int>KIND_BILINEAR] = Operations(
    _draw_quad, _stack_quad, _paint_quad, 5, False, True, NULL, NULL
)
kinds[<int>KIND_SMOOTH] = Operations(
    draw_smooth, _stack_whole, _paint_whole, 30, False, True, texel_work, NULL
)
kinds[<int>KIND_CIRCLE] = Operations(
    draw_circle, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, NULL, NULL
)
kinds[<int>KIND_PLANK] = Operations(
    draw_plank, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, NULL, NULL
)
kinds[<int>KIND_POLYGON] = Operations(
    draw_polygon, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, edge_work, NULL
)
kinds[<int>KIND_MOSAIC_BLIT] = Operations(
    draw_mosaic_blit, _stack_whole, _paint_whole, 1, True, False, NULL, write_mosaic_blit
)
kinds[<int>KIND_MOSAIC_NEAREST] = Operations(
    draw_mosaic_nearest, _stack_whole, _paint_whole, 5, True, False, NULL, NULL
)
kinds[<int>KIND_MOSAIC_AVERAGE] = Operations(
    draw_mosaic_average, _stack_whole, _paint_whole, 30, True, False, NULL, NULL
)


cdef const Operations* all_kinds() noexcept nogil:
    """The table, which a command's `kind` indexes."""
    return kinds


cdef void choose_kernels(Painter* painter) noexcept nogil:
    painter.kinds = kinds
    painter.blit, painter.quad = blit_kernels(isa_in_use()), quad_kernels(isa_in_use())


cdef void _stack_whole(
    Painter* painter, const Command* command, const Box* box, bint hides
) noexcept nogil:
    """For a kind that neither heeds the cover nor adds to it: its layer is drawn in its turn."""
    cdef Layer* layer = &painter.layers[painter.layer_count]
    layer.command, layer.box = command, box[0]
    painter.layer_count += 1


cdef void _paint_whole(Painter* painter, const Layer* layer) noexcept nogil:
    cdef Box box = layer.box  # `draw` may use the layer's place, which has been popped.
    kinds[layer.command.kind].draw(painter, layer.command, &box)


cdef void _draw_fill(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    painter.blit.fill(&painter.strip, box, command.tint)


cdef void _draw_blit(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    cdef uint64_t one = 1
    cdef uint32_t rows = <uint32_t>((one << box.bottom) - (one << box.top))
    painter.blit.paint(&painter.strip, box, command, rows)


cdef void _stack_blit(
    Painter* painter, const Command* command, const Box* box, bint hides
) noexcept nogil:
    cdef Layer* layer
    cdef int left = box.left
    while left < box.right:
        layer = &painter.layers[painter.layer_count]
        layer.command = command
        layer.box = Box(left, box.top, min(left + SLICE_WIDTH, box.right), box.bottom)
        layer.rows = painter.blit.expose(&painter.strip, &layer.box, command, hides)
        painter.layer_count += layer.rows != 0
        left += SLICE_WIDTH


cdef void _paint_blit(Painter* painter, const Layer* layer) noexcept nogil:
    painter.blit.paint(&painter.strip, &layer.box, layer.command, layer.rows)


cdef void _draw_quad(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    """With no cover to line up with, groups can start at the quad's left, and fewer are needed."""
    cdef int shift = box.left if box.right - box.left <= NARROW else 0
    cdef Box shifted = Box(box.left - shift, box.top, box.right - shift, box.bottom)
    cdef Groups groups
    _shift_strip(painter, shift)
    if _sample_quad(painter, command, &shifted, &groups):
        painter.quad.paint(&painter.strip, command, &groups)
    _shift_strip(painter, -shift)


cdef inline void _shift_strip(Painter* painter, int pixels) noexcept nogil:
    painter.strip.pixels += 4 * pixels
    painter.strip.left += pixels
    painter.strip.room -= pixels


cdef void _stack_quad(
    Painter* painter, const Command* command, const Box* box, bint hides
) noexcept nogil:
    cdef Layer* layer = &painter.layers[painter.layer_count]
    cdef Groups* groups = &layer.groups
    if not _sample_quad(painter, command, box, groups):
        return
    if hides:
        painter.quad.hide(&painter.strip, command, groups)
    layer.command = command
    painter.layer_count += 1
    painter.scratch_used = <uint8_t*>(groups.samples + groups.count * GROUP) - painter.scratch


cdef inline bint _sample_quad(
    Painter* painter, const Command* command, const Box* box, Groups* groups
) noexcept nogil:
    """Put masks, places and samples in the free scratch. Returns whether any group shows."""
    cdef const Quad* quad = &painter.quads[command.quad]
    cdef int columns = (box.right - 1) // GROUP - box.left // GROUP + 1
    groups.masks = free_scratch(painter)
    groups.places = <uint16_t*>(groups.masks + columns * STRIP_HEIGHT)
    painter.quad.expose(&painter.strip, box, command, quad, groups)
    if groups.count == 0:
        return False
    groups.samples = <uint32_t*>aligned(<uint8_t*>(groups.places + groups.count))
    painter.quad.sample(&painter.strip, box, command, quad, groups)
    return True


cdef void _paint_quad(Painter* painter, const Layer* layer) noexcept nogil:
    painter.quad.paint(&painter.strip, layer.command, &layer.groups)
