# distutils:sources=[src/fastcore/raster/_paint/blit.c,src/fastcore/raster/_paint/quad.c,src/fastcore/raster/_paint/shape.c,src/fastcore/raster/_paint/smooth.c,src/fastcore/raster/_tilegrid/tilegrid.c]
"""The table of operations for each kind of command, which state.pxd describes."""

from libc.math cimport fabs
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastcore.raster._paint.blit cimport blit_kernels
from fastcore.raster._paint.quad cimport Groups, quad_kernels
from fastcore.raster._paint.shape cimport Mask, ShapeKernels, shape_kernels
from fastcore.raster._paint.smooth cimport SMOOTH_SCRATCH, smooth_kernels
from fastcore.raster._paint.state cimport (
    COMMAND_BYTES,
    SLICE_WIDTH,
    Layer,
    Operations,
    Painter,
    aligned,
    free_scratch,
)
from fastcore.raster._scene.types cimport (
    GROUP,
    KIND_BILINEAR,
    KIND_BLIT,
    KIND_CIRCLE,
    KIND_FILL,
    KIND_GRID_AVERAGE,
    KIND_GRID_BLIT,
    KIND_GRID_NEAREST,
    KIND_LABEL,
    KIND_NEAREST,
    KIND_ORIENTED_BOX,
    KIND_POLYGON,
    KIND_SMOOTH,
    KIND_STROKE,
    KINDS,
    STRIP_HEIGHT,
    Box,
    Command,
    Corner,
    Image,
    Outline,
    Quad,
    area,
    corner_of,
)
from fastcore.raster._targets.convert cimport PixelFormat
from fastcore.raster._targets.target cimport Target
from fastcore.raster._tilegrid.tilegrid cimport GRID_SCRATCH, GridView, TileGrid, tilegrid_kernels
from fastcore.runtime._native.hints cimport CACHE_LINE
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef enum:
    SHAPE_PIXEL_COST = 3
    CORNER_COST = 16  # The work of a polygon's edge in one row.
    SEGMENT_COST = 300  # The work of a stroke's segment in one row.
    SAMPLED_PIXEL_COST = 16  # The work of a pixel on a segment's edge.
    LETTER_COST = 16  # The work of passing over a letter in a strip.
    TEXEL_COST = 6  # The work of a texel under a smooth sprite.

assert max(sizeof(Mask), <size_t>SMOOTH_SCRATCH, <size_t>GRID_SCRATCH) + CACHE_LINE <= COMMAND_BYTES

cdef Operations[<int>KINDS] operations
# The columns are draw, stack, paint, pixel_cost, fills_bounds, has_quad, more_work and write.
operations[<int>KIND_FILL] = Operations(
    _draw_fill, _stack_whole, _paint_whole, 1, True, False, NULL, NULL
)
operations[<int>KIND_BLIT] = Operations(
    _draw_blit, _stack_blit, _paint_blit, 1, True, False, NULL, NULL
)
operations[<int>KIND_NEAREST] = Operations(
    _draw_quad, _stack_quad, _paint_quad, 3, False, True, NULL, NULL
)
operations[<int>KIND_BILINEAR] = Operations(
    _draw_quad, _stack_quad, _paint_quad, 5, False, True, NULL, NULL
)
operations[<int>KIND_SMOOTH] = Operations(
    _draw_smooth, _stack_whole, _paint_whole, 30, False, True, _texel_work, NULL
)
operations[<int>KIND_CIRCLE] = Operations(
    _draw_circle, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, NULL, NULL
)
operations[<int>KIND_ORIENTED_BOX] = Operations(
    _draw_oriented_box, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, NULL, NULL
)
operations[<int>KIND_POLYGON] = Operations(
    _draw_polygon, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, _edge_work, NULL
)
operations[<int>KIND_STROKE] = Operations(
    _draw_stroke, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, _segment_work, NULL
)
operations[<int>KIND_LABEL] = Operations(
    _draw_label, _stack_whole, _paint_whole, SHAPE_PIXEL_COST, False, True, _letter_work, NULL
)
operations[<int>KIND_GRID_BLIT] = Operations(
    _draw_grid_blit, _stack_whole, _paint_whole, 1, True, False, NULL, _write_grid_blit
)
operations[<int>KIND_GRID_NEAREST] = Operations(
    _draw_grid_nearest, _stack_whole, _paint_whole, 5, True, False, NULL, NULL
)
operations[<int>KIND_GRID_AVERAGE] = Operations(
    _draw_grid_average, _stack_whole, _paint_whole, 30, True, False, NULL, NULL
)


cdef const Operations* operations_table() noexcept nogil:
    """The table, which a command's `kind` indexes."""
    return operations


cdef void choose_kernels(Painter* painter) noexcept nogil:
    painter.operations = operations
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
    operations[layer.command.kind].draw(painter, layer.command, &box)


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
    cdef const Quad* quad = &painter.quads[command.quad]
    cdef bint upright = quad.u_by_y == 0 and quad.v_by_x == 0
    cdef Groups groups
    if command.kind == KIND_NEAREST and upright and fabs(quad.u_by_x) <= 65536:
        painter.blit.stretch(&painter.strip, box, command, quad)  # 7x as fast on pixel art.
    elif _sample_quad(painter, command, box, &groups):
        painter.quad.paint(&painter.strip, command, &groups)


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
    """Put masks, ids and samples in the free scratch. Returns whether any group shows."""
    cdef const Quad* quad = &painter.quads[command.quad]
    cdef int columns = (box.right - 1) // GROUP - box.left // GROUP + 1
    groups.masks = free_scratch(painter)
    groups.ids = <uint16_t*>(groups.masks + columns * STRIP_HEIGHT)
    painter.quad.expose(&painter.strip, box, command, quad, groups)
    if groups.count == 0:
        return False
    groups.samples = <uint32_t*>aligned(<uint8_t*>(groups.ids + groups.count))
    painter.quad.sample(&painter.strip, box, command, quad, groups)
    return True


cdef void _paint_quad(Painter* painter, const Layer* layer) noexcept nogil:
    painter.quad.paint(&painter.strip, layer.command, &layer.groups)


cdef void _draw_smooth(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    smooth_kernels(isa_in_use()).draw(
        &painter.strip, box, command, &painter.quads[command.quad].affine,
        aligned(free_scratch(painter)),
    )


cdef Py_ssize_t _texel_work(
    const Command* command, const Quad* quad, const Box* box
) noexcept nogil:
    """It follows the texels that are weighed. No scale is 0, as such a sprite is not queued."""
    cdef const Image* image = command.image
    cdef double across = fabs(quad.affine.scale_x), down = fabs(quad.affine.scale_y)
    cdef double extent = fabs(quad.affine.cosine) + fabs(quad.affine.sine)  # A pixel's: 1 to 1.42.
    return TEXEL_COST * <Py_ssize_t>(
        min((image.width * across + extent) * (image.height * down + extent), <double>area(box))
        * min(extent / across + 1, <double>image.width)
        * min(extent / down + 1, <double>image.height)
    )


cdef void _draw_circle(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    cdef const ShapeKernels* kernels = shape_kernels(isa_in_use())
    cdef Mask* mask = <Mask*>aligned(free_scratch(painter))
    kernels.cover_circle(&painter.strip, box, &painter.quads[command.quad].disc, mask)
    kernels.paint(&painter.strip, command, mask)


cdef void _draw_oriented_box(
    Painter* painter, const Command* command, const Box* box
) noexcept nogil:
    shape_kernels(isa_in_use()).draw_oriented_box(
        &painter.strip, box, command, &painter.quads[command.quad].oriented
    )


cdef void _draw_polygon(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    cdef const ShapeKernels* kernels = shape_kernels(isa_in_use())
    cdef Mask* mask = <Mask*>aligned(free_scratch(painter))
    cdef const Outline* outline = &painter.quads[command.quad].outline
    if outline.smooth or not kernels.draw_spans(&painter.strip, box, command, outline):
        kernels.cover_polygon(&painter.strip, box, outline, mask)
        kernels.paint(&painter.strip, command, mask)


cdef Py_ssize_t _edge_work(const Command* command, const Quad* quad, const Box* box) noexcept nogil:
    cdef Py_ssize_t longest = box.bottom - box.top + (box.right - box.left) // GROUP
    return quad.outline.count * longest * CORNER_COST


cdef void _draw_stroke(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    cdef const ShapeKernels* kernels = shape_kernels(isa_in_use())
    cdef Mask* mask = <Mask*>aligned(free_scratch(painter))
    kernels.cover_stroke(&painter.strip, box, &painter.quads[command.quad].stroke, mask)
    kernels.paint(&painter.strip, command, mask)


cdef Py_ssize_t _segment_work(
    const Command* command, const Quad* quad, const Box* box
) noexcept nogil:
    """Each strip passes over all the segments, but most segments reach few rows."""
    cdef const Outline* path = &quad.stroke.path
    cdef double reach = quad.stroke.radius + 1, width = box.right - box.left, work = 0
    cdef double rows, columns
    cdef Corner start = corner_of(path, 0), end
    cdef int i
    for i in range(1, path.count):
        end = corner_of(path, i)
        rows = _shared(start.y, end.y, reach, box.top, box.bottom)
        columns = _shared(start.x, end.x, reach, box.left, box.right)
        if rows > 0 and columns > 0:
            work += rows * (SEGMENT_COST + columns / 4) + 2 * columns * SAMPLED_PIXEL_COST
        start = end
    return <Py_ssize_t>(work + (1 + width / 128) * path.count * _strips(box) * CORNER_COST)


cdef inline double _shared(
    double a, double b, double reach, double low, double high
) noexcept nogil:
    """How much of the range from `low` to `high` is within reach of that from `a` to `b`."""
    return min(max(a, b) + reach, high) - max(min(a, b) - reach, low)


cdef void _draw_label(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    shape_kernels(isa_in_use()).draw_label(
        &painter.strip, box, command, &painter.quads[command.quad].label,
        <Mask*>aligned(free_scratch(painter)),
    )


cdef Py_ssize_t _letter_work(
    const Command* command, const Quad* quad, const Box* box
) noexcept nogil:
    return quad.label.count * _strips(box) * LETTER_COST


cdef inline Py_ssize_t _strips(const Box* box) noexcept nogil:
    return (box.bottom - box.top) // STRIP_HEIGHT + 1


cdef void _draw_grid_blit(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    tilegrid_kernels(isa_in_use()).blit(&painter.strip, box, command)


cdef void _draw_grid_nearest(
    Painter* painter, const Command* command, const Box* box
) noexcept nogil:
    cdef void* scratch = aligned(free_scratch(painter))
    tilegrid_kernels(isa_in_use()).nearest(&painter.strip, box, command, scratch)


cdef void _draw_grid_average(
    Painter* painter, const Command* command, const Box* box
) noexcept nogil:
    cdef void* scratch = aligned(free_scratch(painter))
    tilegrid_kernels(isa_in_use()).average(&painter.strip, box, command, scratch)


cdef bint _write_grid_blit(
    const Target* target, const Command* command, const Box* box
) noexcept nogil:
    """It serves targets of RGB or BGR with no gaps, 1.5x to 2x as fast as staging."""
    cdef const PixelFormat* format = &target.format
    cdef Box texels = Box(
        box.left - command.x, box.top - command.y, box.right - command.x, box.bottom - command.y
    )
    if format.has_alpha or format.step != 3 or format.green != 1 or format.red * format.blue:
        return False
    tilegrid_kernels(isa_in_use()).copy24(
        &(<const GridView*>command.details).grid,
        &texels,
        target.pixels + box.top * target.pitch + 3 * box.left,
        target.pitch,
        format.red == 0,
    )
    return True


cdef void convert_grid(TileGrid* grid, uint8_t* rgb) noexcept nogil:
    """Give an opaque grid its `rgb` picture."""
    cdef Box whole = Box(0, 0, grid.columns * grid.width, grid.rows * grid.height)
    tilegrid_kernels(isa_in_use()).copy24(grid, &whole, rgb, 3 * whole.right, True)
    grid.rgb = rgb
