"""Draws many small frames into one array, a frame to a thread, each on its background.

A call stays as its arguments until the frame's thread makes commands of it, which it then paints
while they are in its cache. A frame that is too much work for one task is drawn as a canvas is.
"""

cimport cython
from cpython.buffer cimport PyBUF_STRIDED, PyBUF_STRIDED_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from fastcore.raster._input.columns cimport ONE_CANVAS, Columns, Field, color_at
from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._input.view cimport View
from fastcore.raster._paint.operations cimport operations_table
from fastcore.raster._paint.state cimport Operations
from fastcore.raster._paint.painter cimport Bin, paint_region, paint_without_strips, workspace_size
from fastcore.raster._render.renderer cimport Renderer
from fastcore.raster._render.work cimport (
    SCAN_COST,
    WORK_PER_NANOSECOND,
    command_work,
    most_strips,
    pass_limit,
    team_for,
)
from fastcore.raster._scene.scene cimport Pose, Scene, Style, add_fill, add_sprite
from fastcore.raster._scene.types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    FILTER_NEAREST,
    GROUP,
    MAX_FRAME_SIDE,
    STRIP_HEIGHT,
    WHITE,
    Box,
    Command,
    Image,
    Quad,
    enlarged,
    is_empty,
    overlap,
    round_down,
)
from fastcore.raster._targets.target cimport Target, array_target, grey_target, stage
from fastcore.raster.sprite cimport Sprite, as_sprite
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, reserve
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, Task, TaskStatus, parallel_for

import numpy as np

from fastcore.raster._pictures.sizes import check_size


cdef enum:
    COMMAND_COST = 1024  # The work of making a command, and of setting it up to be painted.
    RUN = 4  # The frames in a task, but for the last few.

cdef enum:
    WAITING, PAINTED, TOO_HEAVY


@cython.final
cdef class FrameRenderer:
    """A queue of calls, of which the first is a background."""

    def __cinit__(self, Py_ssize_t frames):
        self.frames, self.held, self.renderer, self.arena = frames, [], Renderer(), Arena()
        self.call_buffer, self.scenes = self.arena.buffer(), self.arena.buffer()

    cdef int start(self, Source background, Views views) except -1:
        """Drop the calls so far, which the background hides."""
        self.call_count = self.room = 0
        self.held.clear()
        return self.add(background, views)

    cdef int add(self, Source source, Views views) except -1:
        self.calls = <Call*>reserve(self.call_buffer, self.call_count + 1, sizeof(Call))
        self.held.append((source, views))
        self.calls[self.call_count] = Call(<void*>source, views.views, views.step)
        self.call_count += 1
        self.room += source.count
        return 0

    cdef int render(self, object frames, object threads) except -1:
        """Fill an array of shape (B, H, W, 3), or (B, H, W) for grey."""
        cdef Py_buffer view
        PyObject_GetBuffer(frames, &view, PyBUF_STRIDED)
        try:
            self.first_frame = grey_target(&view) if view.ndim == 3 else array_target(&view)
            self.frame_step = view.strides[0]
            _render_frames(self, threads)
        finally:
            PyBuffer_Release(&view)
        return 0


cdef int _render_frames(FrameRenderer self, threads) except -1:
    cdef Budget budget = start_budget()
    cdef Py_ssize_t frame
    cdef Target target
    cdef Scene scene
    if self.states == NULL:
        self.states = <uint8_t*>self.arena.unset(self.frames, 1)
    memset(self.states, WAITING, self.frames)
    reserve(self.scenes, 1, _scene_size(self))
    if self.frames > 1 and self.room < pass_limit() // COMMAND_COST:
        _paint_light_frames(self, threads, &budget)
    for frame in range(self.frames):
        if self.states[frame] != PAINTED:
            target, scene = _frame(self, frame), _interruptible_scene(self, frame)
            self.renderer.render(&scene, &target, False, threads)
            spend(&budget, pass_limit() // WORK_PER_NANOSECOND)
    return 0


cdef int _paint_light_frames(FrameRenderer self, threads, Budget* budget) except -1:
    """Give each thread whole frames, unless a frame's bands would keep more threads busy."""
    cdef Scene first = _scene(self, 0, 0)
    cdef Py_ssize_t tasks
    cdef int team = team_for(threads, self.frames * _work(self, &first))
    cdef Box frame = enlarged(self.first_frame.clip, self.renderer.samples)
    if self.frames >= min(team, most_strips(frame.right, frame.bottom)):
        team = <int>min(team, self.frames)
        self.runs = max(self.frames // RUN - team, 0)
        tasks = self.frames - (RUN - 1) * self.runs
        self.renderer.reserve_workspaces(team)
        reserve(self.scenes, team, _scene_size(self))
        with nogil:
            parallel_for(_paint_frames, <void*>self, tasks, team, budget)
    return 0


cdef TaskStatus _paint_frames(void* job, Task* task) noexcept nogil:
    """The last tasks are single frames, so that the threads end together."""
    cdef Py_ssize_t runs = (<FrameRenderer>job).runs, frame
    cdef Py_ssize_t first = task.index + (RUN - 1) * min(task.index, runs)
    cdef Scene scene
    cdef double work
    for frame in range(first, first + (RUN if task.index < runs else 1)):
        if (<FrameRenderer>job).states[frame] != WAITING:
            continue
        if task.allowance <= 0:
            return UNFINISHED
        scene = _scene(<FrameRenderer>job, frame, task.worker)
        work = _work(<FrameRenderer>job, &scene)
        if work <= pass_limit():
            _paint_scene(<FrameRenderer>job, frame, task.worker, &scene)
        (<FrameRenderer>job).states[frame] = PAINTED if work <= pass_limit() else TOO_HEAVY
        task.allowance -= <int64_t>min(work, <double>pass_limit()) // WORK_PER_NANOSECOND
    return FINISHED


cdef inline void _paint_scene(
    FrameRenderer self, Py_ssize_t frame, int worker, const Scene* scene
) noexcept nogil:
    """One bin is refilled for each band. That earns 1.3x on 512x512 frames of 1,000 sprites."""
    cdef void* workspace = self.renderer.workspaces.data + worker * workspace_size()
    cdef Target target = _frame(self, frame)
    cdef Bin bin = Bin(<const Command**>(scene.quads + self.room), 0, scene.quads)
    cdef const Command* command
    cdef Py_ssize_t i, count
    cdef int top = 0, bottom, n = self.renderer.samples
    if n == 1 and paint_without_strips(workspace, &target, scene):
        return
    while top < n * target.height:
        bottom, count = min(top + round_down(STRIP_HEIGHT, n), n * target.height), 0
        for i in range(scene.count):
            command = bin.commands[count] = &scene.commands[i]
            count += (command.top < bottom) & (command.bottom > top)
        bin.count = count
        paint_region(workspace, &target, n, Box(0, top, n * target.width, bottom), &bin)
        top = bottom


cdef double _work(FrameRenderer self, const Scene* scene) noexcept nogil:
    cdef const Operations* kinds = operations_table()
    cdef Box box, frame = enlarged(self.first_frame.clip, self.renderer.samples)
    cdef double scans = <double>scene.count * most_strips(frame.right, frame.bottom)
    cdef double work = <double>self.room * COMMAND_COST + scans * SCAN_COST
    cdef Py_ssize_t i
    for i in range(scene.count):
        box = overlap(&scene.commands[i], &frame)
        if not is_empty(&box):
            work += command_work(kinds, &scene.commands[i], scene.quads, box)
    return work


cdef Scene _scene(FrameRenderer self, Py_ssize_t frame, int worker) noexcept nogil:
    """A frame's commands, in that worker's memory."""
    cdef Scene scene = _empty_scene(self, worker)
    cdef const Call* call
    cdef Py_ssize_t i, count
    for i in range(self.call_count):
        call = &self.calls[i]
        count = (<Source>call.source).count
        (<Source>call.source).add_to(&scene, frame, _view(call, frame), 0, count)
    return scene


cdef Scene _interruptible_scene(FrameRenderer self, Py_ssize_t frame) except *:
    cdef Scene scene = _empty_scene(self, 0)
    cdef Py_ssize_t i
    for i in range(self.call_count):
        (<Source>self.calls[i].source).add_frame_to(&scene, frame, _view(&self.calls[i], frame))
    return scene


cdef inline const View* _view(const Call* call, Py_ssize_t frame) noexcept nogil:
    return call.views + frame * call.view_step


cdef inline Py_ssize_t _scene_size(FrameRenderer self) noexcept nogil:
    """A spare command keeps two threads' scenes out of one cache line."""
    return (self.room + 1) * (sizeof(Command) + sizeof(Quad) + sizeof(void*))


cdef inline Scene _empty_scene(FrameRenderer self, int worker) noexcept nogil:
    cdef Command* commands = <Command*>(self.scenes.data + worker * _scene_size(self))
    return Scene(commands, <Quad*>(commands + self.room), 0, 0)


cdef inline Target _frame(FrameRenderer self, Py_ssize_t frame) noexcept nogil:
    cdef Target target = self.first_frame
    target.pixels += frame * self.frame_step
    return target


@cython.final
cdef class Background(Source):
    """A colour, a sprite or an array of pixels: one for all the frames, or one for each."""

    def __cinit__(self, str name, value, Py_ssize_t frames, tuple size):
        self.arena, self.count = Arena(), 1
        if _is_picture(value):
            given = _read_sprites(self, name, (as_sprite(name, value),), size)
        elif isinstance(value, (list, tuple)) and value and _is_picture(value[0]):
            sprites = [as_sprite(f"{name}[{i}]", item) for i, item in enumerate(value)]
            given = _read_sprites(self, name, tuple(sprites), size)
        elif getattr(value, "ndim", 0) > 2:
            given = _read_pixels(self, name, np.asarray(value), size)
        elif getattr(value, "ndim", 0) == 2 and value.shape[1] not in (3, 4):
            raise _wrong_shape(name, value, size)
        else:
            given = _read_colors(self, name, value)
        if given not in (1, frames):
            raise ValueError(f"{name} is for {given:,} frames, but there are {frames:,}")
        self.shared = given == 1

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef Py_ssize_t entry = 0 if self.shared else frame
        cdef Pose pose = Pose(0, 0, 0, view.samples, view.samples, WHITE)
        cdef Style style = Style(
            0, 0, Box(0, 0, MAX_FRAME_SIDE, MAX_FRAME_SIDE), BLEND_COPY, FILTER_NEAREST
        )
        if self.colors:
            add_fill(scene, self.colors[entry])
        elif self.images[entry].width and self.images[entry].height:
            add_sprite(scene, &self.images[entry], &pose, &style)
        else:
            add_fill(scene, ALPHA_BITS)


cdef bint _is_picture(value) except -1:
    """This takes in Surfaces and Pillow's images, so that their error can say what to do."""
    return type(value) is Sprite or hasattr(value, "width")


cdef object _wrong_shape(str name, array, tuple size):
    return ValueError(
        f"{name} must have shape (B, 3) for colours or (B, {size[1]}, {size[0]}, 3) for pictures, "
        f"with or without the B, not {array.shape}"
    )


cdef Py_ssize_t _read_colors(Background self, str name, value) except -1:
    cdef Columns columns = Columns(ONE_CANVAS, False)
    cdef Field[4] channels
    cdef Py_ssize_t i
    columns.colors(name, value, channels)
    for i in range(4):
        if columns.find_outside(&channels[i], 0, 255) >= 0:
            raise ValueError(f"{name} must have channels from 0 to 255")
    self.colors = <uint32_t*>self.arena.unset(columns.count, sizeof(uint32_t))
    for i in range(columns.count):
        self.colors[i] = color_at(channels, 0, i)
    return columns.count


cdef Py_ssize_t _read_sprites(Background self, str name, tuple sprites, tuple size) except -1:
    cdef Py_ssize_t i
    cdef Image image
    self.sprites, self.images = sprites, <Image*>self.arena.unset(len(sprites), sizeof(Image))
    for i, sprite in enumerate(sprites):
        image = self.images[i] = (<Sprite>sprite).image
        if image.width and image.height and (image.width, image.height) != size:
            raise ValueError(f"{name} must have the frames' size, {size}, not {sprite.size}")
    return len(sprites)


cdef Py_ssize_t _read_pixels(Background self, str name, array, tuple size) except -1:
    """The pictures are only ever copied whole, so they need no masks."""
    cdef int y, width = size[0], height = size[1]
    cdef Py_ssize_t i, count
    cdef Budget budget = start_budget()
    cdef Py_buffer view
    cdef Target source
    cdef Box row
    pictures = np.expand_dims(array, 0) if array.ndim == 3 else array
    if pictures.shape[1:] not in ((height, width, 3), (height, width, 4)):
        raise _wrong_shape(name, array, size)
    if array.dtype != np.uint8:
        raise TypeError(f"{name} must have dtype uint8, not {array.dtype}")
    check_size(width, height)
    count = len(pictures)
    # A kernel may read a group before the texels, and one after.
    cdef uint32_t* texels = <uint32_t*>self.arena.unset(count * width * height + 2 * GROUP, 4)
    self.images = <Image*>self.arena.zeros(count, sizeof(Image))
    PyObject_GetBuffer(pictures, &view, PyBUF_STRIDED_RO)
    try:
        with nogil:
            source, texels = array_target(&view), texels + GROUP
            for i in range(count):
                self.images[i].texels, self.images[i].height = texels, height
                self.images[i].width = self.images[i].pitch = width
                for y in range(height):
                    row = Box(0, y, width, y + 1)
                    stage(&source, &row, <uint8_t*>texels, 0)
                    texels += width
                    spend(&budget, width)
                source.pixels += view.strides[0]
    finally:
        PyBuffer_Release(&view)
    return count
