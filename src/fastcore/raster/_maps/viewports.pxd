"""What one frame sees of merged layers: which cells, at which size, and with which kernel."""

from libc.math cimport ceil, fabs, floor
from libc.stdint cimport int32_t, int64_t

from fastcore.raster._input.view cimport View, view_point
from fastcore.raster._maps.cache cimport Extent
from fastcore.raster._maps.compositing cimport Size
from fastcore.raster._maps.merging cimport MergedLayers, area_of, cells_under, meet
from fastcore.raster._scene.scene cimport _subpixels
from fastcore.raster._scene.types cimport (
    FILTER_BILINEAR,
    FILTER_NEAREST,
    KIND_GRID_AVERAGE,
    KIND_GRID_BLIT,
    KIND_GRID_NEAREST,
    Box,
)
from fastcore.raster._tilegrid.tilegrid cimport GRID_MAX_SPAN, GridAxis, GridView


cdef struct Viewport:
    GridView view
    Extent window  # In the layers' cells.
    Size size  # Of a cell, in the texels that are sampled.
    Box bounds
    int kind
    bint filled  # Whether every sample for the bounds lies in the window.


cdef struct Span:
    double low, high


cdef inline bint find_viewport(
    Viewport* viewport,
    MergedLayers merged,
    const View* camera,
    double x,
    double y,
    Box clip,
    int filter,
) noexcept nogil:
    """Fill in all but the grid, for layers whose origin is at (x, y). Returns if any shows."""
    cdef Size cell = merged.tileset.cell
    cdef GridView* view = &viewport.view
    cdef double step = 1 / camera.zoom
    view_point(camera, &x, &y)
    view.x, view.y = _subpixels(x) / 256, _subpixels(y) / 256
    if filter == FILTER_NEAREST and camera.cosine == 1:
        view.x, view.y = _past_half(view.x, x, merged.x), _past_half(view.y, y, merged.y)
    # From further away than this, no map reaches the frame, and coordinates would overflow.
    if not (fabs(view.x) + fabs(view.y) + 2 * 65536) * max(step, 1.0) < 1e14:
        return False
    viewport.size = cell
    if step == 1 and camera.sine == 0 and camera.cosine == 1:
        if filter == FILTER_NEAREST or (view.x == floor(view.x) and view.y == floor(view.y)):
            return _find_blit(viewport, merged, clip)  # 2.5x on a scrolling map.
    viewport.kind = KIND_GRID_NEAREST
    if filter != FILTER_NEAREST:
        viewport.kind = KIND_GRID_AVERAGE
        viewport.size = Size(_shrunk_side(cell.width, step), _shrunk_side(cell.height, step))
    view.u = _axis(camera.cosine, camera.sine, camera.zoom, viewport.size.width, cell.width, filter)
    view.v = _axis(
        -camera.sine, camera.cosine, camera.zoom, viewport.size.height, cell.height, filter
    )
    return _find_window(viewport, merged, clip)


cdef inline double _past_half(double snapped, double exact, double offset) noexcept nogil:
    """A sprite on a half pixel goes down, but a layer whose offset puts it there goes up."""
    if offset != floor(offset) and snapped - floor(snapped) == 0.5 and exact >= snapped:
        return snapped + 1.0 / 256
    return snapped


cdef inline bint _find_blit(Viewport* viewport, MergedLayers merged, Box clip) noexcept nogil:
    # As for a sprite, the origin goes to the first pixel whose centre is on or past it.
    viewport.view.x, viewport.view.y = ceil(viewport.view.x - 0.5), ceil(viewport.view.y - 0.5)
    cdef int64_t x = <int64_t>viewport.view.x, y = <int64_t>viewport.view.y
    cdef Extent texels = Extent(clip.left - x, clip.top - y, clip.right - x, clip.bottom - y)
    cdef Size cell = viewport.size
    cdef Extent window = meet(cells_under(texels, cell), merged.extent)
    viewport.kind, viewport.filled, viewport.window = KIND_GRID_BLIT, True, window
    if not area_of(window):
        return False
    viewport.bounds = Box(
        <int>max(window.left * cell.width + x, <int64_t>clip.left),
        <int>max(window.top * cell.height + y, <int64_t>clip.top),
        <int>min(window.right * cell.width + x, <int64_t>clip.right),
        <int>min(window.bottom * cell.height + y, <int64_t>clip.bottom),
    )
    return True


cdef inline int _shrunk_side(int side, double step) noexcept nogil:
    """Choose the mipmap where a pixel covers under three texels. That earns 2.1x at zoom 0.2."""
    cdef int shrunk = side
    while shrunk > 1 and step * shrunk >= 3 * side:
        shrunk = (shrunk + 1) // 2
    return shrunk


cdef inline GridAxis _axis(
    double by_x, double by_y, double zoom, int shrunk, int side, int filter
) noexcept nogil:
    """Bilinear filtering is the mean of a box of one texel."""
    cdef double rate = 65536 / zoom * (<double>shrunk / side), span = 0
    if filter == FILTER_BILINEAR:
        span = 65536
    elif filter != FILTER_NEAREST:
        span = max(min(rate, <double>GRID_MAX_SPAN), 1.0)
    return GridAxis(rate * by_x, rate * by_y, 0, <int32_t>span)


cdef inline bint _find_window(Viewport* viewport, MergedLayers merged, Box clip) noexcept nogil:
    cdef const GridView* view = &viewport.view
    cdef Span us = _sampled(view, &view.u, clip), vs = _sampled(view, &view.v, clip)
    cdef Extent texels = Extent(
        <int64_t>floor(us.low), <int64_t>floor(vs.low),
        <int64_t>floor(us.high) + 1, <int64_t>floor(vs.high) + 1,
    )
    cdef Extent wanted = cells_under(texels, viewport.size)
    viewport.window, viewport.bounds = meet(wanted, merged.extent), clip
    viewport.filled = (
        wanted.left == viewport.window.left and wanted.right == viewport.window.right
        and wanted.top == viewport.window.top and wanted.bottom == viewport.window.bottom
    )
    return area_of(viewport.window) > 0


cdef inline Span _sampled(const GridView* view, const GridAxis* axis, Box box) noexcept nogil:
    """The coordinates that a box's pixels sample, in texels. It errs on the wide side."""
    cdef double centre = (
        ((box.left + box.right) / 2.0 - view.x) * axis.by_x
        + ((box.top + box.bottom) / 2.0 - view.y) * axis.by_y
    )
    cdef double across = box.right - box.left - 0.999, down = box.bottom - box.top - 0.999
    cdef double reach = (across * fabs(axis.by_x) + down * fabs(axis.by_y) + axis.span) / 2
    reach += 4 + fabs(centre) * 1e-14
    return Span((centre - reach) / 65536, (centre + reach) / 65536)
