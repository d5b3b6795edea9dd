"""A target, and the commands that wait to be drawn on it. The canvas guards every call."""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uint32_t
from libc.string cimport memmove, memset

from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View
from fastcore.raster._paint.operations cimport operations_table
from fastcore.raster._paint.state cimport Operations
from fastcore.raster._render.renderer cimport Renderer
from fastcore.raster._scene.scene cimport Scene, add_fill
from fastcore.raster._scene.types cimport (
    Box,
    Command,
    Quad,
    area,
    is_empty,
    overlap,
)
from fastcore.raster._targets.target cimport (
    Target,
    lock_target,
    straight_copy,
    target_size,
)
from fastcore.raster.sprite cimport Sprite, sprite_of
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, discard, reserve
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for
from fastcore.runtime._system.threads cimport team_size


cdef enum:
    KEPT_BYTES = 4 << 20  # A queue that has grown past this is freed once a frame needs far less.
    PIECE = 512  # The commands that one task makes.
    PIECE_NANOSECONDS = 50 * PIECE
    # The fewest commands that repay a thread for making them.
    LEAST_QUADS = 600
    LEAST_BLITS = 2000


# A call's commands, which are made a piece at a time, each as if none before it were culled.
cdef struct Pieces:
    void* source
    const View* view
    Scene* scene
    Scene* made  # For each piece, the scene as it ends.


@cython.final
cdef class Queue:
    def __cinit__(self):
        self.held, self.renderer, self.arena = [], Renderer(), Arena()
        self.commands, self.quads = self.arena.buffer(), self.arena.buffer()
        self.clipped, self.postponed = self.arena.buffer(), []

    cdef tuple size(self):
        if self.wrapped is None:
            return self.own.width, self.own.height
        return target_size(self.wrapped)

    cdef int add(self, Source source, const View* view) except -1:
        """Add all the commands of a call or, after an exception, none."""
        cdef bint has_quads = source.has_quads(view)
        self.make_room(source.count, source.count if has_quads else 0)
        self.note_clip()
        cdef Scene grown = self.scene
        cdef View seen = view[0]
        seen.may_grow = view.active and self.get_clip is not None
        # A call names no threads, so it keeps within what the last render had.
        cdef double shares = source.count // (LEAST_QUADS if has_quads else LEAST_BLITS)
        cdef int team = min(self.renderer.team, team_size(None, shares)) if shares > 2 else 1
        if team > 1:
            _add_in_team(&grown, source, &seen, team)
        else:
            source.add_frame_to(&grown, 0, &seen)
        cdef Py_ssize_t first = self.scene.count
        source.keep_alive(self.held, grown.commands + first, grown.count - first)
        self.scene = grown
        return 0

    cdef int make_room(self, Py_ssize_t commands, Py_ssize_t quads) except -1:
        cdef Scene* scene = &self.scene
        commands, quads = commands + scene.count, quads + scene.quad_count
        if <size_t>commands > self.commands.capacity // sizeof(Command):
            scene.commands = <Command*>reserve(self.commands, commands, sizeof(Command))
        if <size_t>quads > self.quads.capacity // sizeof(Quad):
            scene.quads = <Quad*>reserve(self.quads, quads, sizeof(Quad))
        return 0

    cdef int reserve_clipped(self) except -1:
        """Make room for one command that has been clipped already, for `mark_clipped` to mark."""
        if self.run_count * sizeof(Run) + sizeof(Run) > self.clipped.capacity:
            reserve(self.clipped, self.run_count + 1, sizeof(Run))
        return self.make_room(1, 0)

    cdef void mark_clipped(self) noexcept:
        cdef Run* runs = <Run*>self.clipped.data
        cdef Py_ssize_t count = self.scene.count
        if self.run_count and runs[self.run_count - 1].last >= count - 1:
            runs[self.run_count - 1].last = count
        elif count:
            runs[self.run_count] = Run(count - 1, count)
            self.run_count += 1

    cdef int note_clip(self) except -1:
        if self.get_clip is not None:
            self.last_clip = self.get_clip()
        return 0

    cdef bint awaits_clip(self) noexcept:
        """Whether the target's clip at `render` will limit any command."""
        cdef const Run* run = <Run*>self.clipped.data
        return self.scene.count > (run.last - run.first if self.run_count else 0)

    cdef int truncate(self, Py_ssize_t count) except -1:
        """Drop all but the first `count` commands."""
        cdef Run* runs = <Run*>self.clipped.data
        self.scene.count = count
        while self.run_count and runs[self.run_count - 1].first >= count:
            self.run_count -= 1
        if self.run_count:
            runs[self.run_count - 1].last = min(runs[self.run_count - 1].last, count)
        self.postponed = [entry for entry in self.postponed if entry[0] < count]
        return 0

    cdef int clear(self, uint32_t pixel) except -1:
        """This hides what was queued, unless a Surface's clip may yet limit the fill alone."""
        self.make_room(1, 0)
        self.note_clip()
        if not self.run_count or self.get_clip is None:
            _forget(self)
        add_fill(&self.scene, pixel)
        return 0

    cdef int render(self, object threads, bint quadrants) except -1:
        cdef Py_ssize_t first = 0
        self.renderer.has_drawn = False
        try:
            for index, call in self.postponed:
                _draw(self, first, index, threads, quadrants)
                first = index + 1
                call()
            _draw(self, first, self.scene.count, threads, quadrants)
        except BaseException:
            # After Ctrl-C, drawing the same commands again would blend some of them twice.
            if first or self.renderer.has_drawn:
                self.renders += 1
                _forget(self)
            raise
        self.renders += 1
        _trim(self)
        return _forget(self)

    cdef object copy_as_array(self, Box part):
        """Straight RGBA. `part` may reach past the right and the bottom."""
        cdef Py_buffer view
        cdef Target target = _lock(self, &view)
        try:
            target.pixels += part.top * target.pitch + part.left * target.format.step
            target.width = max(min(part.right, target.width) - part.left, 0)
            target.height = max(min(part.bottom, target.height) - part.top, 0)
            return straight_copy(&target)
        finally:
            PyBuffer_Release(&view)

    cdef Sprite copy_as_sprite(self):
        cdef Py_buffer view
        cdef Target target = _lock(self, &view)
        try:
            return sprite_of(&target)
        finally:
            PyBuffer_Release(&view)


cdef int _add_in_team(Scene* scene, Source source, const View* view, int team) except -1:
    cdef Budget budget = start_budget()
    cdef Arena arena = Arena()
    cdef Py_ssize_t i, count = (source.count + PIECE - 1) // PIECE
    cdef Scene start = scene[0]
    cdef Pieces pieces = Pieces(<void*>source, view, &start, NULL)
    pieces.made = <Scene*>arena.unset(count, sizeof(Scene))
    with nogil:
        parallel_for(_add_piece, &pieces, count, team, &budget)
        for i in range(count):
            _close_gap(scene, _before_piece(&start, i), &pieces.made[i])
            spend(&budget, PIECE_NANOSECONDS)
    return 0


cdef inline Scene _before_piece(const Scene* start, Py_ssize_t piece) noexcept nogil:
    cdef Py_ssize_t skipped = piece * PIECE
    return Scene(start.commands, start.quads, start.count + skipped, start.quad_count + skipped)


cdef TaskStatus _add_piece(void* job, Task* task) noexcept nogil:
    cdef const Pieces* pieces = <Pieces*>job
    cdef Scene scene = _before_piece(pieces.scene, task.index)
    cdef Py_ssize_t first = task.index * PIECE, count = (<Source>pieces.source).count
    (<Source>pieces.source).add_to(&scene, 0, pieces.view, first, min(first + PIECE, count))
    pieces.made[task.index] = scene
    task.allowance -= PIECE_NANOSECONDS
    return FINISHED


cdef void _close_gap(Scene* scene, Scene before, const Scene* after) noexcept nogil:
    """Move a piece to the end of the scene. What was culled from earlier pieces left a gap."""
    cdef Py_ssize_t i, count = after.count - before.count
    cdef Py_ssize_t quads = after.quad_count - before.quad_count
    cdef Py_ssize_t gap = before.quad_count - scene.quad_count
    cdef const Operations* kinds = operations_table()
    cdef Command* commands = scene.commands + scene.count
    cdef const Quad* moved
    if before.count > scene.count:
        memmove(commands, scene.commands + before.count, count * sizeof(Command))
    if quads and gap:
        moved = scene.quads + before.quad_count
        memmove(scene.quads + scene.quad_count, moved, quads * sizeof(Quad))
        for i in range(count):
            if kinds[commands[i].kind].has_quad:
                commands[i].quad -= gap
    scene.count += count
    scene.quad_count += quads


cdef Target _lock(Queue self, Py_buffer* view) except *:
    cdef Target target = self.own
    memset(view, 0, sizeof(Py_buffer))
    if not self.own.pixels:
        lock_target(self.wrapped, view, &target)
    return target


cdef int _draw(Queue self, Py_ssize_t first, Py_ssize_t end, threads, bint quadrants) except -1:
    cdef Scene part = self.scene
    part.count = end - first
    if first:  # An empty queue's pointer may be NULL.
        part.commands += first
    cdef Py_buffer view
    cdef Target target = _lock(self, &view)
    try:
        if self.run_count:
            if first == 0:
                _clip_the_rest(self, &target)
            target.clip = Box(0, 0, target.width, target.height)
        return self.renderer.render(&part, &target, quadrants, threads)
    finally:
        PyBuffer_Release(&view)


cdef void _clip_the_rest(Queue self, const Target* target) noexcept:
    """Move the target's clip into the bounds of the commands that it limits."""
    cdef const Run* runs = <Run*>self.clipped.data
    cdef Box box, clip = target.clip
    cdef Command* command
    cdef Py_ssize_t run, i
    if not is_empty(&clip) and area(&clip) == <Py_ssize_t>target.width * target.height:
        return
    for run in range(self.run_count + 1):
        for i in range(
            runs[run - 1].last if run else 0,
            runs[run].first if run < self.run_count else self.scene.count,
        ):
            command = &self.scene.commands[i]
            box = overlap(command, &clip)
            if is_empty(&box):
                box = Box(0, 0, 0, 0)
            command.left, command.top = box.left, box.top
            command.right, command.bottom = box.right, box.bottom


cdef void _trim(Queue self) noexcept:
    cdef size_t used = self.scene.count * (sizeof(Command) + sizeof(Quad))
    if self.commands.capacity + self.quads.capacity > max(<size_t>KEPT_BYTES, 4 * used):
        discard(self.commands)
        discard(self.quads)
        discard(self.clipped)
        self.scene = Scene(NULL, NULL, 0, 0)
        self.renderer.free_memory()


cdef int _forget(Queue self) except -1:
    self.scene.count = self.scene.quad_count = self.run_count = 0
    self.held.clear()
    self.postponed.clear()
    return 0
