"""One call of `draw_map`, for a canvas or for every frame of a batch.

Each run of merged layers becomes one command a frame. It points to a table of the flattened cells
that the frame sees, so a later change to the map does not show in it. A layer of sprites
becomes a command for each tile that the frame sees.
"""

cimport cython
from libc.math cimport INFINITY, isfinite
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from fastcore.raster._input.arguments cimport (
    BLUE,
    FIELDS,
    GREEN,
    RED,
    as_number,
    read_style,
    read_tint,
)
from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View
from fastcore.raster._maps.cache cimport CellCache, Extent, TileSet
from fastcore.raster._maps.compositing cimport Size
from fastcore.raster._maps.merging cimport OPAQUE, TOO_MANY_COMPOSITES, MergedLayers, area_of, join
from fastcore.raster._maps.point_sampling cimport sample_viewport
from fastcore.raster._maps.sprite_layers cimport SpriteLayer
from fastcore.raster._maps.viewports cimport Viewport, find_viewport
from fastcore.raster._maps.visible cimport VisibleSprites
from fastcore.raster._paint.operations cimport convert_grid
from fastcore.raster._scene.scene cimport Scene, Style, pack_color
from fastcore.raster._scene.types cimport (
    BLEND_COPY,
    BLEND_OVER,
    FILTER_NEAREST,
    KIND_GRID_BLIT,
    WHITE,
    Box,
    Command,
    is_empty,
)
from fastcore.raster._tilegrid.tilegrid cimport GRID_MAX_SIDE, GRID_MAX_TEXELS, TileGrid
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena

import numpy as np

from fastcore.raster._maps.contents import Contents
from fastcore.runtime.checks import brief


cdef enum:
    X, Y, TIME, ALPHA, NUMBERS

cdef enum:
    MAX_WINDOW = 1 << 27  # Cells.
    MAX_CONVERTED = 1 << 20  # Texels. A larger picture would not stay in the cache, as tiles do.


# The cells that one frame sees, or that all do.
cdef struct Shown:
    TileGrid grid
    Extent window
    Size size
    bint opaque
    bint sampled  # Whether it has no grid, and each frame finds its own pixels.


# What it takes to turn the viewports of some merged layers into commands.
cdef struct Job:
    const View* cameras
    Py_ssize_t camera_step
    Viewport* viewports
    Command* commands  # Theirs, in the first frame.
    const uint32_t** tables  # Room for the grids' cells.
    Budget budget


@cython.final
cdef class MapDrawing(Source):
    """`frames` is None for a canvas. Nothing is found until `look`."""

    def __cinit__(self, frames, tilemap, x, y, layers, cells, time, tint, alpha, filter, clip):
        cdef double[<int>FIELDS] fields
        cdef Style style
        cdef Py_ssize_t i
        contents = getattr(tilemap, "_contents", None)
        if not isinstance(contents, Contents):
            raise TypeError(f"tilemap must be a TileMap, not {brief(tilemap)}")
        self.arena, self.held, self.frames = Arena(), [], 1 if frames is None else frames
        cdef double* numbers = <double*>self.arena.unset(NUMBERS * self.frames, sizeof(double))
        _read_numbers("x", x, frames, numbers + X * self.frames)
        _read_numbers("y", y, frames, numbers + Y * self.frames)
        _read_numbers("time", time, frames, numbers + TIME * self.frames)
        _read_numbers("alpha", alpha, frames, numbers + ALPHA * self.frames)
        read_tint(tint, fields)
        read_style((0, 0), "over", filter, clip, &style)
        self.numbers, self.clip, self.filter = numbers, style.clip, style.filter
        self.tint = [fields[<int>RED], fields[<int>GREEN], fields[<int>BLUE]]
        self.origin_x, self.origin_y = contents.options.parallax_origin
        if cells is None:
            self.merges = contents.merged_layers(layers)
        elif layers is None:
            self.merges = contents.merged_cells(cells, frames)
        else:
            raise ValueError("cells stands in place of the map's layers; pass only one of the two")
        self.part_count = len(self.merges)
        self.commands = <Command*>self.arena.zeros(self.frames * self.part_count, sizeof(Command))
        self.parts = [None] * self.part_count
        self.sprites = <void**>self.arena.zeros(self.part_count, sizeof(void*))
        for i in range(self.part_count):
            if type(self.merges[i]) is MergedLayers:
                self.count += 1
            else:
                part = self.parts[i] = VisibleSprites(self.merges[i], self.frames)
                self.sprites[i] = <void*>part

    cdef int look(self, const View* cameras, Py_ssize_t step, int width, int height) except -1:
        """Make the commands, for frames of this size whose cameras are `step` apart."""
        cdef Job job
        cdef MergedLayers merged
        cdef CellCache cache
        cdef Py_ssize_t i
        self.clip.right = min(self.clip.right, width)
        self.clip.bottom = min(self.clip.bottom, height)
        job.cameras, job.camera_step, job.budget = cameras, step, start_budget()
        for i in range(0 if is_empty(&self.clip) else self.part_count):
            if self.sprites[i]:
                _find_sprites(self, self.parts[i], &job)
                continue
            merged = self.merges[i]
            if not merged.count:
                continue
            job.viewports = <Viewport*>self.arena.unset(self.frames, sizeof(Viewport))
            job.commands = self.commands + i
            cache = merged.tileset.borrow()
            self.held.append(cache)
            with nogil:
                _make_commands(self, merged, cache, &job)
            merged.tileset.give_back(cache)
        self.merges = None
        return 0

    cdef bint has_quads(self, const View* view) noexcept:
        cdef Py_ssize_t i
        for i in range(self.part_count):
            if self.sprites[i]:
                return True
        return False

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef const Command* command = self.commands + frame * self.part_count
        cdef Py_ssize_t i, start = 0
        for i in range(self.part_count):
            if self.sprites[i]:
                (<VisibleSprites>self.sprites[i]).add_to(
                    scene, frame, view, max(first - start, 0), last - start
                )
                start += (<VisibleSprites>self.sprites[i]).count
                continue
            if first <= start < last:
                scene.commands[scene.count] = command[i]
                scene.count += command[i].right > command[i].left
            start += 1


cdef int _read_numbers(str name, value, frames, double* numbers) except -1:
    """One number for all frames, or in a batch one for each."""
    cdef Py_ssize_t i, count = 1 if frames is None else frames
    cdef const double[:] each
    cdef double single
    if frames is None or type(value) is int or type(value) is float or not np.ndim(value):
        single = _checked(name, as_number(name, value))
        for i in range(count):
            numbers[i] = single
        return 0
    array = np.asarray(value)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.shape not in ((1,), (count,), (1, 1), (count, 1)):
        raise ValueError(f"{name} must be one value, or have shape ({count},), not {array.shape}")
    each = np.full(count, array.ravel(), np.float64)
    for i in range(count):
        numbers[i] = _checked(name, each[i])
    return 0


cdef inline double _checked(str name, double value) except? -1:
    if not isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    if not 0 <= value <= 255 and name == "alpha":
        return 0 if value < 0 else 255
    return value


cdef int _make_commands(
    MapDrawing drawing, MergedLayers merged, CellCache cache, Job* job
) except -1 nogil:
    """Frames that see much the same cells share one table, which earns 1.3x on 1,024 views."""
    cdef const double* times = drawing.numbers + TIME * drawing.frames
    cdef bint animated = merged.tileset.animation_count != 0, alike = not merged.varies
    cdef bint blits = True
    cdef Py_ssize_t frame, first = -1
    cdef double seen = 0, pixels = 0
    cdef const View* camera
    cdef Viewport* viewport
    cdef Shown shown
    for frame in range(drawing.frames):
        viewport, camera = &job.viewports[frame], job.cameras + frame * job.camera_step
        spend(&job.budget, 50)
        if frame and _stands_still(drawing, job, frame):
            viewport[0] = job.viewports[frame - 1]
        elif not _find_frame_viewport(drawing, merged, camera, frame, viewport):
            viewport.window = Extent(0, 0, 0, 0)
        if not area_of(viewport.window):
            continue
        if not _fits(viewport.window, viewport.size):
            _refuse_window(viewport.window)
        if first < 0:
            first, shown.window, shown.size = frame, viewport.window, viewport.size
        shown.window, seen = join(shown.window, viewport.window), seen + area_of(viewport.window)
        alike &= viewport.size.width == shown.size.width
        alike &= viewport.size.height == shown.size.height
        alike &= not animated or times[frame] == times[first]
        blits &= viewport.kind == KIND_GRID_BLIT
        pixels += _pixels_to_sample(drawing, viewport)
    if first < 0:
        return 0
    alike &= area_of(shown.window) <= seen and _fits(shown.window, shown.size)
    job.tables = <const uint32_t**>drawing.arena.unset(
        <size_t>(area_of(shown.window) if alike else seen), sizeof(void*)
    )
    for frame in range(first, drawing.frames):
        viewport = &job.viewports[frame]
        if not area_of(viewport.window):
            continue
        if frame == first or (not alike and times[frame] != times[first]):
            cache.animate(merged.tileset.animations, merged.tileset.animation_count, times[frame])
            spend(&job.budget, 20 * merged.tileset.animation_count)
            first = frame
        if not alike:
            shown.window, shown.size = viewport.window, viewport.size
            _tabulate(merged, cache, frame, &shown, _pixels_to_sample(drawing, viewport), job)
        elif frame == first:
            _tabulate(merged, cache, frame, &shown, pixels, job)
            if blits and shown.opaque and seen >= 4 * area_of(shown.window):
                _convert_once(drawing.arena, &shown.grid)
        if shown.sampled:
            sample_viewport(viewport, cache, shown.window, drawing.arena, &job.budget)
        _set_command(
            job.commands + frame * drawing.part_count, viewport, &shown, _tint(drawing, frame)
        )
    return 0


cdef int _find_sprites(MapDrawing drawing, VisibleSprites part, Job* job) except -1:
    cdef SpriteLayer layer = part.layer
    cdef TileSet tileset = layer.tileset
    cdef CellCache cache = tileset.borrow()
    cdef const double* times = drawing.numbers + TIME * drawing.frames
    cdef const double* alphas = drawing.numbers + ALPHA * drawing.frames
    cdef const View* camera
    cdef Py_ssize_t frame
    cdef uint32_t tint
    cdef double x, y
    cdef bint alike
    part.style.clip, part.style.filter = drawing.clip, drawing.filter
    part.search.shown, part.search.budget = cache.shown, &job.budget
    with nogil:
        for frame in range(drawing.frames):
            spend(&job.budget, 50)
            alike = frame and not (tileset.animation_count and times[frame] != times[frame - 1])
            if not alike:
                cache.animate(tileset.animations, tileset.animation_count, times[frame])
                spend(&job.budget, 20 * tileset.animation_count)
            alike = alike and not layer.varies and _stands_still(drawing, job, frame)
            camera, x, y = job.cameras + frame * job.camera_step, layer.x, layer.y
            _place(drawing, camera, frame, layer.parallax_x, layer.parallax_y, &x, &y)
            tint = pack_color(
                drawing.tint[0] * layer.tint[0], drawing.tint[1] * layer.tint[1],
                drawing.tint[2] * layer.tint[2], alphas[frame] * layer.tint[3],
            )
            part.look(frame, camera, x, y, tint, alike)
    drawing.count += part.count
    return tileset.give_back(cache)


cdef inline bint _stands_still(MapDrawing drawing, const Job* job, Py_ssize_t frame) noexcept nogil:
    """Whether a frame has the camera and the position of the one before, as grid worlds do."""
    cdef const double* x = drawing.numbers + X * drawing.frames
    cdef const double* y = drawing.numbers + Y * drawing.frames
    return not job.camera_step and x[frame] == x[frame - 1] and y[frame] == y[frame - 1]


cdef inline double _pixels_to_sample(MapDrawing drawing, const Viewport* viewport) noexcept nogil:
    """The other filters need every texel, and keep their cells small by shrinking them."""
    if drawing.filter != FILTER_NEAREST:
        return INFINITY
    cdef Box box = viewport.bounds
    return <double>(box.right - box.left) * (box.bottom - box.top)


cdef inline bint _find_frame_viewport(
    MapDrawing drawing,
    MergedLayers merged,
    const View* camera,
    Py_ssize_t frame,
    Viewport* viewport,
) noexcept nogil:
    cdef double x = merged.x, y = merged.y
    _place(drawing, camera, frame, merged.parallax_x, merged.parallax_y, &x, &y)
    return find_viewport(viewport, merged, camera, x, y, drawing.clip, drawing.filter)


cdef inline void _place(
    MapDrawing drawing,
    const View* camera,
    Py_ssize_t frame,
    double parallax_x,
    double parallax_y,
    double* layer_x,
    double* layer_y,
) noexcept nogil:
    """Turn a layer's offset into its origin in the world."""
    cdef double x = drawing.numbers[X * drawing.frames + frame], shift_x = 0
    cdef double y = drawing.numbers[Y * drawing.frames + frame] * camera.y_sign, shift_y = 0
    if camera.active:
        shift_x = (camera.x - (x + drawing.origin_x)) * (1 - parallax_x)
        shift_y = (camera.y - (y + drawing.origin_y)) * (1 - parallax_y)
    layer_x[0], layer_y[0] = x + layer_x[0] + shift_x, y + layer_y[0] + shift_y


cdef inline uint32_t _tint(MapDrawing drawing, Py_ssize_t frame) noexcept nogil:
    cdef double alpha = drawing.numbers[ALPHA * drawing.frames + frame]
    return pack_color(drawing.tint[0], drawing.tint[1], drawing.tint[2], alpha)


cdef inline bint _fits(Extent window, Size size) noexcept nogil:
    cdef int64_t columns = window.right - window.left, rows = window.bottom - window.top
    return (
        max(columns, rows) <= GRID_MAX_SIDE
        and max(columns * size.width, rows * size.height) <= GRID_MAX_TEXELS
        and columns * rows <= MAX_WINDOW
    )


cdef int _tabulate(
    MergedLayers merged, CellCache cache, Py_ssize_t frame, Shown* shown, double pixels, Job* job
) except -1 nogil:
    """Make the grid of a window, in the next of the job's tables."""
    cdef Extent window = shown.window
    cdef int columns = <int>(window.right - window.left), rows = <int>(window.bottom - window.top)
    cdef Size size = shown.size
    cdef int outcome = merged.fill(cache, window, size, frame, job.tables, pixels, &job.budget)
    shown.opaque, shown.sampled = outcome == OPAQUE, outcome == TOO_MANY_COMPOSITES
    shown.grid = TileGrid(job.tables, cache.blank, columns, rows, size.width, size.height, NULL)
    job.tables += columns * rows
    return 0


cdef int _convert_once(Arena arena, TileGrid* grid) except -1 nogil:
    """Frames that show parts of one small map are cut from its RGB, which earns 1.2x on them."""
    cdef int64_t texels = <int64_t>grid.columns * grid.width * grid.rows * grid.height
    if texels <= MAX_CONVERTED:
        convert_grid(grid, <uint8_t*>arena.unset(texels, 3))
    return 0


cdef int _refuse_window(Extent window) except -1 nogil:
    with gil:
        raise ValueError(
            f"a frame cannot show {window.right - window.left:,} by "
            f"{window.bottom - window.top:,} cells of a map at once; zoom in"
        )


cdef inline void _set_command(
    Command* command, Viewport* viewport, const Shown* shown, uint32_t tint
) noexcept nogil:
    cdef int64_t left = 0, top = 0
    if not shown.sampled:
        left, top = shown.window.left * shown.size.width, shown.window.top * shown.size.height
        viewport.view.grid = shown.grid
    viewport.view.u.first, viewport.view.v.first = left * 65536, top * 65536
    command.details, command.kind, command.tint = &viewport.view, viewport.kind, tint
    if viewport.kind == KIND_GRID_BLIT:
        command.x = <int32_t>(<int64_t>viewport.view.x + left)
        command.y = <int32_t>(<int64_t>viewport.view.y + top)
    command.left, command.right = viewport.bounds.left, viewport.bounds.right
    command.top, command.bottom = viewport.bounds.top, viewport.bounds.bottom
    command.blend = BLEND_COPY if shown.opaque and viewport.filled and tint == WHITE else BLEND_OVER
