"""The arguments of `draw_many` and `render_batch`, checked, for a canvas or a batch."""
# fastcore: hot loops

cimport cython
from libc.float cimport DBL_MAX

from fastcore.raster._input.arguments cimport (
    ALPHA,
    ANGLE,
    BLUE,
    FIELDS,
    GREEN,
    INDEX,
    RED,
    SCALE_X,
    SCALE_Y,
    X,
    Y,
    field_name,
    limits,
    read_style,
)
from fastcore.raster._input.columns cimport (
    Columns,
    Field,
    any_varies,
    is_always,
    is_single,
    value_at,
)
from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View, only_shifts, view_pose
from fastcore.raster._scene.scene cimport Pose, Scene, Style, add_sprite, pack_color
from fastcore.raster._scene.types cimport Command, Image
from fastcore.raster.sprite cimport Sprite, as_sprite
from fastcore.runtime._native.buffer cimport Arena

from fastcore.runtime.checks import brief


cdef enum:
    HELD_PER_COMMAND = 4  # A list with no more sprites than this a command is held whole.


@cython.final
cdef class Sprites(Source):
    """An index of -1 draws nothing."""

    def __cinit__(
        self, Columns columns, sprites, index, x, y, angle, scale, anchor, tint, alpha, blend,
        filter, clip,
    ):
        self.columns, self.arena = columns, Arena()
        _read_sprites(self, sprites)
        read_style((0, 0), blend, filter, clip, &self.style)
        columns.integers("index", index, &self.fields[INDEX])
        columns.numbers("x", x, &self.fields[X])
        columns.numbers("y", y, &self.fields[Y])
        columns.numbers("angle", angle, &self.fields[ANGLE])
        columns.scales("scale", scale, &self.fields[SCALE_X])
        columns.pairs("anchor", anchor, self.anchors)
        columns.colors("tint", tint, &self.fields[RED])
        cdef Field tint_alpha = self.fields[ALPHA]  # `alpha` takes its place.
        if is_single(&self.fields[ALPHA]):
            tint_alpha.data = <char*>&tint_alpha.single
        columns.numbers("alpha", alpha, &self.fields[ALPHA])
        columns.finish()
        if columns.find_outside(&tint_alpha, 255, 255) >= 0:
            raise ValueError(f"tint must be opaque, not {brief(tint)}; fade a sprite with alpha=")
        self.count = columns.count
        _check(self)

    cdef bint has_quads(self, const View* view) noexcept:
        """Whether any command may be more than a blit."""
        return self.style.filter or not (
            only_shifts(view)
            and is_always(&self.fields[ANGLE], 0)
            and is_always(&self.fields[SCALE_X], 1)
            and is_always(&self.fields[SCALE_Y], 1)
        )

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef const Field* fields = self.fields
        cdef bint turns = any_varies(&fields[ANGLE], 3), tints = any_varies(&fields[RED], 4)
        cdef bint anchors = any_varies(self.anchors, 2)
        cdef Style style = self.style
        cdef const Image* image
        cdef Py_ssize_t i
        cdef Pose pose, seen
        if first == last:
            return
        _read_turn(fields, frame, first, &pose)
        _read_anchor(self, frame, first, &style)
        _read_tint(fields, frame, first, &pose)
        for i in range(first, last):
            image = _image(self, value_at(&fields[INDEX], frame, i))
            if not image:
                continue
            if turns:
                _read_turn(fields, frame, i, &pose)
            if tints:
                _read_tint(fields, frame, i, &pose)
            if anchors:
                _read_anchor(self, frame, i, &style)
            pose.x, pose.y = value_at(&fields[X], frame, i), value_at(&fields[Y], frame, i)
            pose.y *= view.y_sign
            seen = view_pose(view, pose)
            add_sprite(scene, image, &seen, &style)

    cdef int keep_alive(self, list held, const Command* commands, Py_ssize_t count) except -1:
        """Only the sprites are held, in memory that is in proportion to the commands."""
        cdef Py_ssize_t i
        if len(self.sprites) <= HELD_PER_COMMAND * count:
            held.append(self.sprites)
        else:
            for i in range(count):
                held.append(<object>commands[i].image.owner)
        return 0


cdef inline void _read_turn(
    const Field* fields, Py_ssize_t frame, Py_ssize_t i, Pose* pose
) noexcept nogil:
    pose.angle = value_at(&fields[ANGLE], frame, i)
    pose.scale_x = value_at(&fields[SCALE_X], frame, i)
    pose.scale_y = value_at(&fields[SCALE_Y], frame, i)


cdef inline void _read_tint(
    const Field* fields, Py_ssize_t frame, Py_ssize_t i, Pose* pose
) noexcept nogil:
    pose.tint = pack_color(
        value_at(&fields[RED], frame, i),
        value_at(&fields[GREEN], frame, i),
        value_at(&fields[BLUE], frame, i),
        min(max(value_at(&fields[ALPHA], frame, i), 0.0), 255.0),
    )


cdef inline void _read_anchor(
    Sprites self, Py_ssize_t frame, Py_ssize_t i, Style* style
) noexcept nogil:
    style.anchor_x = value_at(&self.anchors[0], frame, i)
    style.anchor_y = value_at(&self.anchors[1], frame, i)


cdef inline const Image* _image(Sprites self, double index) noexcept nogil:
    # The upper bound was checked before, but another thread may have written to the array since.
    if 0 <= index < self.image_count:
        return self.images[<Py_ssize_t>index]
    return NULL


cdef int _read_sprites(Sprites self, sprites) except -1:
    cdef Py_ssize_t i
    if isinstance(sprites, (str, dict, set)) or not hasattr(sprites, "__len__"):
        raise TypeError(f"sprites must be a list of Sprite, not {brief(sprites)}")
    listed = list(sprites)
    self.image_count = len(listed)
    self.images = <const Image**>self.arena.unset(self.image_count, sizeof(void*))
    for i, sprite in enumerate(listed):
        if type(sprite) is not Sprite:
            sprite = listed[i] = as_sprite(f"sprites[{i}]", sprite)
        self.images[i] = &(<Sprite>sprite).image
    self.sprites = tuple(listed)
    return 0


cdef int _check(Sprites self) except -1:
    cdef Columns columns = self.columns
    cdef Py_ssize_t frame, i, place
    cdef int field
    place = columns.find_outside(&self.fields[INDEX], -1, self.image_count - 1)
    if place >= 0:
        frame, i = place // self.count, place % self.count
        index = value_at(&self.fields[INDEX], frame, i)
        raise ValueError(
            f"command {columns.label(frame, i)}: index {index:.0f} "
            f"is out of range for {self.image_count} sprites"
        )
    for field in range(X, FIELDS):
        columns.check(field_name(field), &self.fields[field], limits(field).low, limits(field).high)
    for field in range(2):
        columns.check("anchor", &self.anchors[field], -DBL_MAX, DBL_MAX)
    return 0
