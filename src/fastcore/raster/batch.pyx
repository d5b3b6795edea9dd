"""Draws many small frames into one array, a frame to a thread."""

cimport cython
from cpython.buffer cimport PyBUF_STRIDED, PyBuffer_Release, PyObject_GetBuffer
from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t, uint8_t, uint32_t

from fastcore.raster._input.arguments cimport read_color
from fastcore.raster._input.columns cimport UNKNOWN_FRAMES, Columns
from fastcore.raster._input.table cimport CommandTable
from fastcore.raster._input.view cimport View, no_view
from fastcore.raster._paint.painter cimport Bin, paint_region, workspace_size
from fastcore.raster._render.renderer cimport (
    LOOK_COST,
    SHARE,
    WORK_PER_NANOSECOND,
    Renderer,
    most_strips,
    pass_limit,
)
from fastcore.raster._scene.scene cimport Pose, Scene, Style, add_fill, add_sprite
from fastcore.raster._scene.types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    FILTER_NEAREST,
    MAX_FRAME_SIDE,
    STRIP_HEIGHT,
    WHITE,
    Box,
    Command,
    Quad,
)
from fastcore.raster._targets.target cimport Target, array_target
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, reserve
from fastcore.runtime._system.threads cimport team_size

import numpy as np

from fastcore.runtime.checks import brief, integer, output


def render_batch(
    sprites, index, x, y, *, size, background=(0, 0, 0), angle=0, scale=1, anchor=(0, 0),
    tint=(255, 255, 255), alpha=255, blend="over", filter="nearest", clip=None, out=None,
    threads=None,
):
    """Draw B frames of N commands each, as a (B, H, W, 3) uint8 array.

    Any argument that is not listed here is that of `Canvas.draw_many`, and arrays broadcast
    against (B, N) as in NumPy. At least one of them must have the axis of frames.

    Args:
        sprites: The sprites that `index` picks from.
        index: Shape (B, N). An index of -1 draws nothing.
        size: Each frame's (width, height).
        background: A colour, or a `Sprite` of that size.
        out: An array to fill and return, in place of a new one. It may have any strides.
        threads: How many threads to use. By default, this follows the amount of work.

    >>> from fastcore.raster import Sprite, render_batch
    >>> frames = render_batch([Sprite([[255]])], [[0], [0], [-1]], [[0], [1], [0]], 0, size=(2, 1))
    >>> frames[:, 0, :, 0].tolist()
    [[255, 0], [0, 255], [0, 0]]
    """
    cdef Py_buffer view
    cdef Columns columns = Columns(UNKNOWN_FRAMES, False)
    cdef CommandTable table = CommandTable(
        columns, sprites, index, x, y, angle, scale, anchor, tint, alpha, blend, filter, clip
    )
    if columns.framed_by is None:
        raise ValueError("one of index, x and y must be an array of shape (B, N)")
    width, height = _read_size(size)
    cdef BatchRenderer batch = BatchRenderer(table, background, width, height)
    shape = (columns.frames, height, width, 3)
    frames = np.empty(shape, np.uint8) if out is None else output(out, shape, np.uint8)
    if out is not None and any([np.may_share_memory(out, array) for array in columns.arrays]):
        raise ValueError("out shares memory with another argument; pass a copy of that one")
    PyObject_GetBuffer(frames, &view, PyBUF_STRIDED)
    try:
        batch.first_frame, batch.frame_step = array_target(&view), view.strides[0]
        batch.render(threads)
    finally:
        PyBuffer_Release(&view)
    return frames


cdef tuple _read_size(size):
    try:
        width, height = size
    except (TypeError, ValueError) as error:
        raise type(error)(f"size must be (width, height), not {brief(size)}") from None
    return (
        integer("size's width", width, low=1, high=MAX_FRAME_SIDE),
        integer("size's height", height, low=1, high=MAX_FRAME_SIDE),
    )


@cython.final
@cython.internal
cdef class BatchRenderer:
    cdef CommandTable table
    cdef View view
    cdef Sprite backdrop
    cdef Command background
    cdef Target first_frame
    cdef Py_ssize_t frame_step
    cdef Renderer renderer
    cdef Arena arena
    cdef Buffer* scenes  # For each thread: a frame's commands, its quads and its bin.
    cdef Py_ssize_t scene_size

    def __cinit__(self, CommandTable table, background, int width, int height):
        cdef Scene scene = Scene(&self.background, NULL, 0, 0)
        cdef Pose pose = Pose(0, 0, 0, 1, 1, WHITE)
        cdef Style style = Style(0, 0, Box(0, 0, width, height), BLEND_COPY, FILTER_NEAREST)
        cdef uint32_t color
        self.table, self.renderer, self.arena = table, Renderer(), Arena()
        self.scenes, self.view = self.arena.buffer(), no_view()
        # A spare command keeps two threads' scenes out of one cache line.
        self.scene_size = (table.count + 2) * (sizeof(Command) + sizeof(Quad) + sizeof(void*))
        if type(background) is not Sprite:
            if getattr(background, "ndim", 0) > 1 or hasattr(background, "width"):
                raise TypeError(
                    f"background must be a colour or a Sprite, not {type(background).__name__}; "
                    "use Sprite(...)"
                )
            read_color("background", background, &color)
            add_fill(&scene, color)
        elif background.size == (width, height):
            self.backdrop = background
            add_sprite(&scene, &self.backdrop.image, &pose, &style)
        elif 0 in background.size:
            add_fill(&scene, ALPHA_BITS)
        else:
            raise ValueError(
                f"background must have the frames' size, {(width, height)}, not {background.size}"
            )

    cdef int render(self, threads) except -1:
        """Go through the frames in runs that are short enough for Ctrl-C."""
        cdef Budget budget = start_budget()
        cdef Py_ssize_t first = 0, last
        cdef double work = 0
        cdef int team = team_size(threads, 0)
        while first < self.table.columns.frames:
            last = self._end_of_run(first, &work)
            if last - first > 1:
                team = min(team_size(threads, work / SHARE), last - first)
                self._render_run(first, last, team)
                spend(&budget, <int64_t>work // WORK_PER_NANOSECOND)
            else:
                self._render_alone(first, threads)
                spend(&budget, pass_limit() // WORK_PER_NANOSECOND)
            first = max(last, first + 1)
        return 0

    cdef Py_ssize_t _end_of_run(self, Py_ssize_t first, double* total) noexcept:
        cdef int width = self.first_frame.width, height = self.first_frame.height
        cdef double strips = most_strips(width, height)
        cdef double work, looks = LOOK_COST * strips * (self.table.count + 64)
        cdef Py_ssize_t frame
        total[0] = 0
        for frame in range(first, self.table.columns.frames):
            work = looks + self.table.work(frame, &self.view, <double>width * height)
            if total[0] + work > pass_limit():
                return frame
            total[0] += work
        return self.table.columns.frames

    cdef int _render_alone(self, Py_ssize_t frame, threads) except -1:
        """A heavy frame is shared among the threads, as a canvas is."""
        cdef Target target = self._frame(frame)
        reserve(self.scenes, 1, self.scene_size)
        cdef Scene scene = self._start_scene(0)
        self.table.add_frame_to(&scene, frame, &self.view)
        return self.renderer.render(&scene, &target, False, threads)

    cdef int _render_run(self, Py_ssize_t first, Py_ssize_t last, int team) except -1:
        cdef uint8_t* workspaces = self.renderer.reserve_workspaces(team)
        cdef Py_ssize_t frame
        reserve(self.scenes, team, self.scene_size)
        for frame in prange(first, last, nogil=True, schedule="guided", num_threads=team):
            self._render_frame(frame, threadid(), workspaces + threadid() * workspace_size())
        return 0

    cdef void _render_frame(self, Py_ssize_t frame, int thread, void* workspace) noexcept nogil:
        cdef Target target = self._frame(frame)
        cdef Scene scene = self._start_scene(thread)
        cdef Quad* quads = scene.quads
        cdef Bin bin = Bin(<const Command**>(quads + self.table.count), 0, quads)
        cdef const Command* command
        cdef Py_ssize_t i, count
        cdef int top = 0, bottom
        self.table.add_to(&scene, frame, &self.view, 0, self.table.count)
        while top < target.height:
            bottom, count = min(top + STRIP_HEIGHT, target.height), 0
            for i in range(scene.count):
                command = bin.commands[count] = &scene.commands[i]
                count += (command.top < bottom) & (command.bottom > top)
            bin.count = count
            paint_region(workspace, &target, Box(0, top, target.width, bottom), &bin)
            top = bottom

    cdef Scene _start_scene(self, int thread) noexcept nogil:
        cdef Command* commands = <Command*>(<char*>self.scenes.data + thread * self.scene_size)
        commands[0] = self.background
        return Scene(commands, <Quad*>(commands + self.table.count + 1), 1, 0)

    cdef Target _frame(self, Py_ssize_t frame) noexcept nogil:
        cdef Target target = self.first_frame
        target.pixels += frame * self.frame_step
        return target
