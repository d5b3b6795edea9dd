# distutils: sources = src/fastcore/raster/_paint/grey.c
"""Draws many small frames into one array, a frame to a thread.

A call stays as its arguments until the frame's thread makes commands of it, which it then paints
while they are in its cache.
"""

cimport cython
from cpython.buffer cimport PyBUF_STRIDED, PyBuffer_Release, PyObject_GetBuffer
from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t, uint8_t

from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View, Views
from fastcore.raster._paint.grey cimport GreyFrame, GreyTarget, grey_kernels
from fastcore.raster._paint.painter cimport (
    Bin,
    paint_region,
    paint_small_frame,
    workspace_size,
    write_frame,
)
from fastcore.raster._render.renderer cimport (
    LOOK_COST,
    SHARE,
    WORK_PER_NANOSECOND,
    Renderer,
    most_strips,
    pass_limit,
)
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport STRIP_HEIGHT, Box, Command, Quad
from fastcore.raster._targets.target cimport Target, array_target, grey_target
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, reserve
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.threads cimport team_size


@cython.final
cdef class FrameRenderer:
    """A queue of calls, of which the first is a background."""

    def __cinit__(self, Py_ssize_t frames):
        self.frames, self.held, self.renderer, self.arena = frames, [], Renderer(), Arena()
        self.call_buffer, self.scenes = self.arena.buffer(), self.arena.buffer()
        self.grey_frames = self.arena.buffer()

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
            self.grey = view.ndim == 3
            self.first_frame = grey_target(&view) if self.grey else array_target(&view)
            self.frame_step = view.strides[0]
            _render_runs(self, threads)
        finally:
            PyBuffer_Release(&view)
        return 0


cdef int _render_runs(FrameRenderer self, threads) except -1:
    """Go through the frames in runs that are short enough for Ctrl-C."""
    cdef Budget budget = start_budget()
    cdef Py_ssize_t first = 0, last
    cdef double work = 0
    while first < self.frames:
        last = _end_of_run(self, first, &work)
        if last - first > 1:
            _render_run(self, first, last, min(team_size(threads, work / SHARE), last - first))
            spend(&budget, <int64_t>work // WORK_PER_NANOSECOND)
        else:
            _render_alone(self, first, threads)
            spend(&budget, pass_limit() // WORK_PER_NANOSECOND)
        first = max(last, first + 1)
    return 0


cdef Py_ssize_t _end_of_run(FrameRenderer self, Py_ssize_t first, double* total) noexcept:
    cdef int width = self.first_frame.width, height = self.first_frame.height
    cdef double work, looks = <double>LOOK_COST * most_strips(width, height) * (self.room + 64)
    cdef const Call* call
    cdef Py_ssize_t frame, i
    total[0] = 0
    for frame in range(first, self.frames):
        work = looks
        for i in range(self.call_count):
            call = &self.calls[i]
            work += (<Source>call.source).work(frame, _view(call, frame), <double>width * height)
        if not total[0] + work <= pass_limit():
            return frame
        total[0] += work
    return self.frames


cdef int _render_alone(FrameRenderer self, Py_ssize_t frame, threads) except -1:
    """A heavy frame is shared among the threads, as a canvas is."""
    cdef Target target = _frame(self, frame)
    cdef Py_ssize_t i
    reserve(self.scenes, 1, _scene_size(self))
    cdef Scene scene = _empty_scene(self, 0)
    for i in range(self.call_count):
        (<Source>self.calls[i].source).add_frame_to(&scene, frame, _view(&self.calls[i], frame))
    _reserve_grey_frames(self, 1)
    if _paint_grey(self, 0, &target, &scene):
        return 0
    return self.renderer.render(&scene, &target, False, threads)


cdef int _render_run(FrameRenderer self, Py_ssize_t first, Py_ssize_t last, int team) except -1:
    cdef uint8_t* workspaces = self.renderer.reserve_workspaces(team)
    cdef Py_ssize_t frame
    reserve(self.scenes, team, _scene_size(self))
    _reserve_grey_frames(self, team)
    for frame in prange(first, last, nogil=True, schedule="guided", num_threads=team):
        _render_frame(self, frame, threadid(), workspaces + threadid() * workspace_size())
    return 0


cdef void _render_frame(
    FrameRenderer self, Py_ssize_t frame, int thread, void* workspace
) noexcept nogil:
    cdef Target target = _frame(self, frame)
    cdef Scene scene = _empty_scene(self, thread)
    cdef Bin bin = Bin(<const Command**>(scene.quads + self.room), 0, scene.quads)
    cdef const Command* command
    cdef const Call* call
    cdef Py_ssize_t i, count
    cdef int top = 0, bottom
    for i in range(self.call_count):
        call = &self.calls[i]
        count = (<Source>call.source).count
        (<Source>call.source).add_to(&scene, frame, _view(call, frame), 0, count)
    if _paint_grey(self, thread, &target, &scene):
        return
    if scene.count and write_frame(&target, &scene.commands[scene.count - 1]):
        return
    if paint_small_frame(workspace, &target, &scene):
        return
    while top < target.height:
        bottom, count = min(top + STRIP_HEIGHT, target.height), 0
        for i in range(scene.count):
            command = bin.commands[count] = &scene.commands[i]
            count += (command.top < bottom) & (command.bottom > top)
        bin.count = count
        paint_region(workspace, &target, Box(0, top, target.width, bottom), &bin)
        top = bottom


cdef int _reserve_grey_frames(FrameRenderer self, int team) except -1:
    cdef GreyFrame* frames
    cdef int thread
    if self.grey:
        frames = <GreyFrame*>reserve(self.grey_frames, team, sizeof(GreyFrame))
        for thread in range(team):
            frames[thread].background = NULL
    return 0


cdef inline bint _paint_grey(
    FrameRenderer self, int thread, const Target* target, const Scene* scene
) noexcept nogil:
    """Every frame tries this first, so that its pixels cannot depend on how work is shared."""
    cdef GreyTarget to = GreyTarget(
        target.pixels, target.pitch, target.format.step, target.width, target.height
    )
    return self.grey and grey_kernels(isa_in_use()).paint(
        <GreyFrame*>self.grey_frames.data + thread, &to, scene.commands, scene.count, scene.quads
    )


cdef inline const View* _view(const Call* call, Py_ssize_t frame) noexcept nogil:
    return call.views + frame * call.view_step


cdef inline Py_ssize_t _scene_size(FrameRenderer self) noexcept nogil:
    """A spare command keeps two threads' scenes out of one cache line."""
    return (self.room + 1) * (sizeof(Command) + sizeof(Quad) + sizeof(void*))


cdef inline Scene _empty_scene(FrameRenderer self, int thread) noexcept nogil:
    cdef Command* commands = <Command*>(self.scenes.data + thread * _scene_size(self))
    return Scene(commands, <Quad*>(commands + self.room), 0, 0)


cdef inline Target _frame(FrameRenderer self, Py_ssize_t frame) noexcept nogil:
    cdef Target target = self.first_frame
    target.pixels += frame * self.frame_step
    return target
