"""The tiles of a `SpriteLayer` that each frame of one call sees, and their commands."""
# fastcore: hot loops

cimport cython
from libc.math cimport fabs, floor
from libc.stdint cimport uint32_t

from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View, view_point
from fastcore.raster._maps.compositing cimport INDEX_MASK
from fastcore.raster._maps.sprite_layers cimport Bounds, Found, SpriteLayer
from fastcore.raster._scene.scene cimport Pose, Scene, add_sprite
from fastcore.raster._scene.types cimport FILTER_NEAREST, Box, Image
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class VisibleSprites(Source):
    """Before `look`, set the style's clip and filter, and the search's `shown` and `budget`."""

    def __cinit__(self, SpriteLayer layer, Py_ssize_t frames):
        self.layer, self.arena = layer, Arena()
        self.sights = <Sight*>self.arena.zeros(frames, sizeof(Sight))
        self.search.found, self.search.scratch = self.arena.buffer(), self.arena.buffer()
        self.style.anchor_x = self.style.anchor_y = 0.5

    cdef int look(
        self, Py_ssize_t frame, const View* camera, double x, double y, uint32_t tint, bint alike
    ) except -1 nogil:
        """The layer's origin is at (x, y). `alike` says that the frame before sees the same."""
        cdef Sight* sight = &self.sights[frame]
        if alike:
            sight[0] = self.sights[frame - 1]
        else:
            view_point(camera, &x, &y)
            sight.x, sight.y, sight.first = x, y, self.search.found.size // sizeof(Found)
            self.search.window, self.search.frame = _window(camera, x, y, self.style.clip), frame
            self.layer.find(&self.search)
            sight.count = self.search.found.size // sizeof(Found) - sight.first
            self.count = max(self.count, sight.count)
        sight.tint = tint
        return 0

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef const Sight* sight = &self.sights[frame]
        cdef const Image* image
        cdef Pose pose, seen
        cdef Py_ssize_t i
        for i in range(first, min(last, sight.count)):
            image = _read(self, sight.first + i, &pose)
            seen = _in_frame(pose, sight, view)
            if self.style.filter == FILTER_NEAREST and seen.angle == 0:
                seen.x += _past_half(self.layer.x + pose.x, image.width * pose.scale_x)
                seen.y += _past_half(self.layer.y + pose.y, image.height * pose.scale_y)
            add_sprite(scene, image, &seen, &self.style)

    cdef double lowest(self, Py_ssize_t frame, const View* view, Py_ssize_t i) noexcept nogil:
        cdef Pose pose
        cdef const Image* image = _read(self, self.sights[frame].first + i, &pose)
        pose = _in_frame(pose, &self.sights[frame], view)
        return lowest_corner(image, &pose, 0.5, 0.5)


cdef inline const Image* _read(VisibleSprites self, Py_ssize_t place, Pose* pose) noexcept nogil:
    cdef Found found = (<const Found*>self.search.found.data)[place]
    pose[0] = self.layer.pose(found)
    return self.layer.tileset.tiles[found.tile & INDEX_MASK].image


cdef inline Pose _in_frame(Pose pose, const Sight* sight, const View* view) noexcept nogil:
    """Within a map y points down, whichever way it points in the world."""
    return Pose(
        sight.x + (pose.x * view.cosine - pose.y * view.sine) * view.zoom,
        sight.y + (pose.x * view.sine + pose.y * view.cosine) * view.zoom,
        pose.angle - view.angle, pose.scale_x * view.zoom, pose.scale_y * view.zoom, sight.tint,
    )


cdef inline double _past_half(double centre, double length) noexcept nogil:
    """A sprite's half pixel rounds down. As in Tiled, a tile's rounds up unless it is flipped."""
    cdef double edge = centre - length / 2
    return 1.0 / 256 if length > 0 and edge - floor(edge) == 0.5 else 0


cdef inline Bounds _window(const View* view, double x, double y, Box clip) noexcept nogil:
    """The bounds of the clip and a pixel around it, in a layer whose origin is at (x, y)."""
    cdef double across = (clip.left + clip.right) / 2.0 - x
    cdef double down = (clip.top + clip.bottom) / 2.0 - y
    cdef double width = (clip.right - clip.left) / 2.0 + 1
    cdef double height = (clip.bottom - clip.top) / 2.0 + 1
    cdef double u = across * view.cosine + down * view.sine
    cdef double v = down * view.cosine - across * view.sine
    cdef double u_reach = width * fabs(view.cosine) + height * fabs(view.sine)
    cdef double v_reach = width * fabs(view.sine) + height * fabs(view.cosine)
    return Bounds(
        (u - u_reach) / view.zoom, (v - v_reach) / view.zoom,
        (u + u_reach) / view.zoom, (v + v_reach) / view.zoom,
    )
