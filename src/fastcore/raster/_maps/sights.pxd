"""What one frame sees of a plane: which cells, at which size, and with which kernel."""

from libc.math cimport ceil, fabs, floor
from libc.stdint cimport int32_t, int64_t

from fastcore.raster._input.view cimport View, view_point
from fastcore.raster._maps.pieces cimport Size
from fastcore.raster._maps.planes cimport Plane, area_of, cells_under, meet
from fastcore.raster._maps.stacks cimport Extent
from fastcore.raster._paint.mosaic cimport MOSAIC_MAX_SPAN, MosaicAxis, MosaicView
from fastcore.raster._scene.scene cimport _subpixels
from fastcore.raster._scene.types cimport (
    FILTER_BILINEAR,
    FILTER_NEAREST,
    KIND_MOSAIC_AVERAGE,
    KIND_MOSAIC_BLIT,
    KIND_MOSAIC_NEAREST,
    Box,
)


cdef struct Sight:
    MosaicView view
    Extent window  # In the plane's cells.
    Size size  # Of a cell, in the texels that are sampled.
    Box bounds
    int kind
    bint filled  # Whether every sample for the bounds lies in the window.


cdef struct Span:
    double low, high


cdef inline bint find_sight(
    Sight* sight, Plane plane, const View* camera, double x, double y, Box clip, int filter
) noexcept nogil:
    """Fill in all but the mosaic, for a plane whose origin is at (x, y). Returns if any shows."""
    cdef Size cell = plane.tileset.cell
    cdef MosaicView* view = &sight.view
    cdef double step = 1 / camera.zoom
    view_point(camera, &x, &y)
    view.x, view.y = _subpixels(x) / 256, _subpixels(y) / 256
    if filter == FILTER_NEAREST and camera.cosine == 1:
        view.x, view.y = _past_half(view.x, x, plane.x), _past_half(view.y, y, plane.y)
    # From further away than this, no map reaches the frame, and coordinates would overflow.
    if not (fabs(view.x) + fabs(view.y) + 2 * 65536) * max(step, 1.0) < 1e14:
        return False
    sight.size = cell
    if step == 1 and camera.sine == 0 and camera.cosine == 1:
        if filter == FILTER_NEAREST or (view.x == floor(view.x) and view.y == floor(view.y)):
            return _find_blit(sight, plane, clip)
    sight.kind = KIND_MOSAIC_NEAREST
    if filter != FILTER_NEAREST:
        sight.kind = KIND_MOSAIC_AVERAGE
        sight.size = Size(_shrunk_side(cell.width, step), _shrunk_side(cell.height, step))
    view.u = _axis(camera.cosine, camera.sine, camera.zoom, sight.size.width, cell.width, filter)
    view.v = _axis(-camera.sine, camera.cosine, camera.zoom, sight.size.height, cell.height, filter)
    return _find_window(sight, plane, clip)


cdef inline double _past_half(double snapped, double exact, double offset) noexcept nogil:
    """A sprite on a half pixel goes down, but a layer whose offset puts it there goes up."""
    if offset != floor(offset) and snapped - floor(snapped) == 0.5 and exact >= snapped:
        return snapped + 1.0 / 256
    return snapped


cdef inline bint _find_blit(Sight* sight, Plane plane, Box clip) noexcept nogil:
    # As for a sprite, the origin goes to the first pixel whose centre is on or past it.
    sight.view.x, sight.view.y = ceil(sight.view.x - 0.5), ceil(sight.view.y - 0.5)
    cdef int64_t x = <int64_t>sight.view.x, y = <int64_t>sight.view.y
    cdef Extent texels = Extent(clip.left - x, clip.top - y, clip.right - x, clip.bottom - y)
    cdef Size cell = sight.size
    cdef Extent window = meet(cells_under(texels, cell), plane.extent)
    sight.kind, sight.filled, sight.window = KIND_MOSAIC_BLIT, True, window
    if not area_of(window):
        return False
    sight.bounds = Box(
        <int>max(window.left * cell.width + x, <int64_t>clip.left),
        <int>max(window.top * cell.height + y, <int64_t>clip.top),
        <int>min(window.right * cell.width + x, <int64_t>clip.right),
        <int>min(window.bottom * cell.height + y, <int64_t>clip.bottom),
    )
    return True


cdef inline int _shrunk_side(int side, double step) noexcept nogil:
    """Halve a cell until a pixel covers fewer than three of its texels."""
    cdef int shrunk = side
    while shrunk > 1 and step * shrunk >= 3 * side:
        shrunk = (shrunk + 1) // 2
    return shrunk


cdef inline MosaicAxis _axis(
    double by_x, double by_y, double zoom, int shrunk, int side, int filter
) noexcept nogil:
    """Bilinear filtering is the mean of a box of one texel."""
    cdef double rate = 65536 / zoom * (<double>shrunk / side), span = 0
    if filter == FILTER_BILINEAR:
        span = 65536
    elif filter != FILTER_NEAREST:
        span = max(min(rate, <double>MOSAIC_MAX_SPAN), 1.0)
    return MosaicAxis(rate * by_x, rate * by_y, 0, <int32_t>span)


cdef inline bint _find_window(Sight* sight, Plane plane, Box clip) noexcept nogil:
    cdef const MosaicView* view = &sight.view
    cdef Span us = _sampled(view, &view.u, clip), vs = _sampled(view, &view.v, clip)
    cdef Extent texels = Extent(
        <int64_t>floor(us.low), <int64_t>floor(vs.low),
        <int64_t>floor(us.high) + 1, <int64_t>floor(vs.high) + 1,
    )
    cdef Extent wanted = cells_under(texels, sight.size)
    sight.window, sight.bounds = meet(wanted, plane.extent), clip
    sight.filled = (
        wanted.left == sight.window.left and wanted.right == sight.window.right
        and wanted.top == sight.window.top and wanted.bottom == sight.window.bottom
    )
    return area_of(sight.window) > 0


cdef inline Span _sampled(const MosaicView* view, const MosaicAxis* axis, Box box) noexcept nogil:
    """The coordinates that a box's pixels sample, in texels. It errs on the wide side."""
    cdef double centre = (
        ((box.left + box.right) / 2.0 - view.x) * axis.by_x
        + ((box.top + box.bottom) / 2.0 - view.y) * axis.by_y
    )
    cdef double across = box.right - box.left - 0.999, down = box.bottom - box.top - 0.999
    cdef double reach = (across * fabs(axis.by_x) + down * fabs(axis.by_y) + axis.span) / 2
    reach += 4 + fabs(centre) * 1e-14
    return Span((centre - reach) / 65536, (centre + reach) / 65536)
