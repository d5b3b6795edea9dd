"""Gathers the commands that are made inside `y_sorted`, and puts each frame's in order."""

cimport cython

from fastcore.raster._input.arguments cimport ANGLE, INDEX, SCALE_X, SCALE_Y, X, Y
from fastcore.raster._input.columns cimport Field, value_at
from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._input.view cimport View, view_pose
from fastcore.raster._maps.drawing cimport MapDrawing
from fastcore.raster._maps.sorting cimport Keyed, merge_sort
from fastcore.raster._maps.sprite_layers cimport ObjectSprites
from fastcore.raster._maps.visible cimport VisibleSprites, lowest_corner
from fastcore.raster._paint.operations cimport operations_table
from fastcore.raster._paint.state cimport Operations
from fastcore.raster._scene.scene cimport Pose, Scene, Style, add_sprite
from fastcore.raster._scene.types cimport Command, Image, Quad
from fastcore.raster._verbs.sprites cimport Sprites
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, reserve


cdef struct Place:
    double lowest
    Py_ssize_t frame


@cython.final
cdef class SortedSprites(Source):
    """It has no commands to give until `sort`."""

    def __cinit__(self, Py_ssize_t frames):
        self.frames, self.held, self.arena = frames, [], Arena()
        self.commands, self.quads = self.arena.buffer(), self.arena.buffer()
        self.places = self.arena.buffer()

    cdef int add(self, Source source, Views views) except -1:
        """Add all the commands of a call or, after an exception, none."""
        cdef Py_ssize_t count = self.made.count
        cdef Source part
        parts = (<MapDrawing>source).parts if type(source) is MapDrawing else [source]
        if not all([_can_be_sorted(part) for part in parts]):
            refuse_unsorted()
        self.held.append(source)
        try:
            for part in parts:
                _add_part(self, part, views)
        except BaseException:
            self.made.count = count
            raise
        return 0

    cdef int add_one(self, Sprite sprite, const Pose* pose, const Style* style) except -1:
        """A canvas's sprite, whose pose is in the frame's pixels."""
        self.held.append(sprite)
        _make_room(self)[0] = Place(
            lowest_corner(&sprite.image, pose, style.anchor_x, style.anchor_y), 0
        )
        add_sprite(&self.made, &sprite.image, pose, style)
        return 0

    cdef int sort(self) except -1:
        cdef Py_ssize_t i, frame, count = self.made.count
        cdef const Place* places = <Place*>self.places.data
        cdef Keyed* order = <Keyed*>self.arena.unset(2 * count + 1, sizeof(Keyed))
        cdef Keyed* spare = order + count
        cdef Budget budget = start_budget()
        self.starts = <Py_ssize_t*>self.arena.zeros(self.frames + 2, sizeof(Py_ssize_t))
        with nogil:
            for i in range(count):
                order[i] = Keyed(places[i].lowest, i)
                self.starts[places[i].frame + 2] += 1
            if merge_sort(order, spare, count, &budget) == spare:
                order, spare = spare, order
            # A counting sort by frame. Each frame's cursor ends where the next frame starts.
            for frame in range(self.frames):
                self.count = max(self.count, self.starts[frame + 2])
                self.starts[frame + 2] += self.starts[frame + 1]
            for i in range(count):
                frame = places[order[i].number].frame
                spare[self.starts[frame + 1]] = order[i]
                self.starts[frame + 1] += 1
                spend(&budget, 20)
        self.order = spare
        return 0

    cdef bint has_quads(self, const View* view) noexcept:
        return self.made.quad_count > 0

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef const Operations* kinds = operations_table()
        cdef Py_ssize_t i, start = self.starts[frame]
        cdef Command* command
        for i in range(start + first, min(start + last, self.starts[frame + 1])):
            command = &scene.commands[scene.count]
            command[0] = self.made.commands[self.order[i].number]
            scene.count += 1
            if kinds[command.kind].has_quad:
                scene.quads[scene.quad_count] = self.made.quads[command.quad]
                command.quad = scene.quad_count
                scene.quad_count += 1


cdef int refuse_unsorted() except -1:
    raise RuntimeError(
        "y_sorted takes only draw, draw_many, and draw_map of object layers; "
        "do other drawing, and render, outside the with block"
    )


cdef bint _can_be_sorted(Source part) except -1:
    if type(part) is VisibleSprites:
        return type((<VisibleSprites>part).layer) is ObjectSprites
    return type(part) is Sprites


cdef int _add_part(SortedSprites self, Source part, Views views) except -1:
    """Commands are made one at a time, to learn which of them show."""
    cdef bint of_map = type(part) is VisibleSprites
    cdef Budget budget = start_budget()
    cdef Py_ssize_t frame, i, before
    cdef const View* view
    cdef Place* place
    with nogil:
        for frame in range(self.frames):
            view = views.views + frame * views.step
            for i in range(part.count):
                spend(&budget, 100)
                place, before = _make_room(self), self.made.count
                part.add_to(&self.made, frame, view, i, i + 1)
                if self.made.count == before:
                    continue
                place.frame = frame
                if of_map:
                    place.lowest = (<VisibleSprites>part).lowest(frame, view, i)
                else:
                    place.lowest = _lowest(<Sprites>part, frame, view, i)
    return 0


cdef inline Place* _make_room(SortedSprites self) except NULL nogil:
    """For one more command. Returns its place."""
    cdef Scene* made = &self.made
    made.commands = <Command*>reserve(self.commands, made.count + 1, sizeof(Command))
    made.quads = <Quad*>reserve(self.quads, made.quad_count + 1, sizeof(Quad))
    return <Place*>reserve(self.places, made.count + 1, sizeof(Place)) + made.count


cdef inline double _lowest(
    Sprites sprites, Py_ssize_t frame, const View* view, Py_ssize_t i
) noexcept nogil:
    cdef const Field* fields = sprites.fields
    cdef double index = value_at(&fields[INDEX], frame, i)
    if not 0 <= index < sprites.image_count:  # Another thread has written to the array.
        return 0
    cdef const Image* image = sprites.images[<Py_ssize_t>index]
    cdef Pose pose = view_pose(view, Pose(
        value_at(&fields[X], frame, i), value_at(&fields[Y], frame, i) * view.y_sign,
        value_at(&fields[ANGLE], frame, i),
        value_at(&fields[SCALE_X], frame, i), value_at(&fields[SCALE_Y], frame, i), 0,
    ))
    cdef double anchor_x = value_at(&sprites.anchors[0], frame, i)
    return lowest_corner(image, &pose, anchor_x, value_at(&sprites.anchors[1], frame, i))
