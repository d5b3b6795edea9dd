"""The frame that commands are queued for and drawn on."""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uint32_t
from libc.string cimport memset

from fastcore.raster._input.arguments cimport (
    ALPHA,
    ANGLE,
    BLUE,
    FIELDS,
    GREEN,
    RED,
    SCALE_X,
    SCALE_Y,
    X,
    Y,
    read_color,
    read_number,
    read_scale,
    read_style,
    read_tint,
)
from fastcore.raster._input.columns cimport ONE_CANVAS, Columns
from fastcore.raster._input.source cimport Source
from fastcore.raster._input.table cimport CommandTable
from fastcore.raster._input.view cimport View, no_view, read_views, view_pose
from fastcore.raster._render.renderer cimport Renderer
from fastcore.raster._scene.scene cimport Pose, Scene, Style, add_fill, add_sprite, pack_color
from fastcore.raster._scene.types cimport MAX_FRAME_SIDE, Command, Quad
from fastcore.raster._targets.target cimport (
    Target,
    lock_target,
    own_target,
    straight_copy,
    target_size,
)
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.buffer cimport Arena, Buffer, discard, reserve
from fastcore.runtime._native.guard cimport Guard, claim, release
from fastcore.runtime._native.hints cimport CACHE_LINE

from fastcore.runtime.checks import choice, integer
from fastcore.runtime.pictures import save_picture


cdef enum:
    HELD_PER_COMMAND = 4  # A list with no more sprites than this a command is held whole.
    KEPT_BYTES = 4 << 20  # A queue that has grown past this is freed once a frame needs far less.


@cython.final
cdef class Canvas:
    """Canvas(width, height, *, color=(0, 0, 0, 255))\n--\n
    A frame of pixels with a queue of commands, which `render` draws in order.

    To draw on pixels that you already have, use `Canvas.wrap`.

    Args:
        width: In pixels, from 1 to 65,535.
        height: Likewise.
        color: What the frame starts as: a colour's name, RGB, or RGBA with straight alpha.

    >>> from fastcore.raster import Canvas, Sprite
    >>> canvas = Canvas(3, 1, color=(0, 0, 255))
    >>> canvas.draw(Sprite([[(255, 0, 0, 128)]]), 1, 0)
    >>> canvas.to_array().tolist()
    [[[0, 0, 255, 255], [128, 0, 127, 255], [0, 0, 255, 255]]]
    """

    cdef object wrapped  # An array or a Surface, or None if the pixels are our own.
    cdef Arena arena
    cdef Target own
    cdef Scene scene
    cdef Buffer* commands
    cdef Buffer* quads
    cdef list held  # Keeps the queued sprites and sources alive.
    cdef Renderer renderer
    cdef object assigned_camera
    cdef View view
    cdef Guard guard
    cdef object __weakref__

    def __cinit__(self):
        self.held, self.renderer, self.arena = [], Renderer(), Arena()
        self.commands, self.quads = self.arena.buffer(), self.arena.buffer()
        self.view = no_view()

    def __init__(self, width, height, *, color=(0, 0, 0, 255)):
        cdef int columns = integer("width", width, low=1, high=MAX_FRAME_SIDE)
        cdef int rows = integer("height", height, low=1, high=MAX_FRAME_SIDE)
        cdef size_t pitch = (4 * columns + CACHE_LINE - 1) & -CACHE_LINE
        if pitch % 2048 == 0:  # A column of pixels would crowd into few cache sets.
            pitch += CACHE_LINE
        if self.own.pixels or self.wrapped is not None:
            raise TypeError("a Canvas cannot be resized; make a new one")
        self.own = own_target(self.arena.aligned_zeros(rows, pitch), pitch, columns, rows)
        self.clear(color)

    def __reduce__(self):
        raise TypeError("a Canvas cannot be pickled or copied; use its to_array()")

    def __repr__(self):
        return "<Canvas {}x{}>".format(*self.size)

    @staticmethod
    def wrap(target):
        """A canvas that draws in place, on a pygame Surface or an (H, W, 3 or 4) uint8 array.

        A fourth channel is straight alpha. A Surface is locked only while `render` runs, and the
        clip that it has then limits every command.

        >>> import numpy as np
        >>> from fastcore.raster import Canvas, Sprite
        >>> frame = np.zeros((1, 2, 3), np.uint8)
        >>> canvas = Canvas.wrap(frame)
        >>> canvas.draw(Sprite([[(9, 8, 7)]]), 1, 0)
        >>> canvas.render()
        >>> frame.tolist()
        [[[0, 0, 0], [9, 8, 7]]]
        """
        cdef Canvas canvas = Canvas.__new__(Canvas)
        cdef Py_buffer view
        cdef Target checked
        lock_target(target, &view, &checked)
        PyBuffer_Release(&view)
        canvas.wrapped = target
        return canvas

    @property
    def size(self):
        """The (width, height) in pixels. It follows a wrapped display that is resized."""
        cdef Py_buffer view
        cdef Target target = self._lock(&view)
        PyBuffer_Release(&view)
        return target.width, target.height

    @property
    def width(self):
        """The width in pixels."""
        return self.size[0]

    @property
    def height(self):
        """The height in pixels."""
        return self.size[1]

    @property
    def camera(self):
        """The `Camera` for the commands that are queued from here on, or None for plain pixels."""
        return self.assigned_camera

    @camera.setter
    def camera(self, camera):
        claim(&self.guard, "Canvas")
        try:
            read_views(camera, self.own.width, self.own.height, &self.view, 1)
            self.assigned_camera = camera
        finally:
            release(&self.guard)

    def clear(self, color=(0, 0, 0, 255)):
        """Queue setting every pixel to `color`, which is a name, RGB or straight RGBA."""
        cdef uint32_t pixel
        read_color("color", color, &pixel)
        claim(&self.guard, "Canvas")
        try:
            self._reserve(1, 0)
            self._forget()
            add_fill(&self.scene, pixel)
        finally:
            release(&self.guard)

    def draw(
        self, sprite, x, y, *, angle=0, scale=1, anchor=(0, 0), tint=(255, 255, 255), alpha=255,
        blend="over", filter="nearest", clip=None,
    ):
        """Queue one sprite.

        Args:
            sprite: What to draw.
            x: Where the anchor lands, in pixels from the left. Fractions count.
            y: Likewise, from the top.
            angle: Degrees, counter-clockwise.
            scale: A number or (sx, sy). A negative one flips.
            anchor: The point that the sprite turns and scales about, in fractions of its size.
            tint: A name or (red, green, blue) from 0 to 255, which multiplies the sprite's colours.
            alpha: From 0 to 255, which multiplies its opacity.
            blend: "over", "add", "multiply" or "copy".
            filter: "nearest" or "bilinear".
            clip: (x, y, width, height) in the canvas's pixels. Nothing is drawn outside it.

        >>> from fastcore.raster import Canvas, Sprite
        >>> canvas = Canvas(1, 2)
        >>> canvas.draw(Sprite([[10, 20]]), 0.5, 1, angle=90, anchor=(0.5, 0.5))
        >>> canvas.to_array()[..., 0].tolist()
        [[20], [10]]
        """
        cdef double[<int>FIELDS] numbers
        cdef Style style
        if type(sprite) is not Sprite:
            raise TypeError(
                f"sprite must be a Sprite, not {type(sprite).__name__}; use Sprite(...)"
            )
        read_number(X, x, 0, numbers)
        read_number(Y, y, 0, numbers)
        read_number(ANGLE, angle, 0, numbers)
        read_number(ALPHA, alpha, 0, numbers)
        read_scale(scale, 0, numbers)
        read_tint(tint, 0, numbers)
        read_style(anchor, blend, filter, clip, &style)
        cdef Pose pose = Pose(
            numbers[X], numbers[Y], numbers[ANGLE], numbers[SCALE_X], numbers[SCALE_Y],
            pack_color(numbers[RED], numbers[GREEN], numbers[BLUE], numbers[ALPHA]),
        )
        claim(&self.guard, "Canvas")
        try:
            self._reserve(1, 1)
            self.held.append(sprite)
            pose = view_pose(self._view(), pose)
            add_sprite(&self.scene, &(<Sprite>sprite).image, &pose, &style)
        finally:
            release(&self.guard)

    def draw_many(
        self, sprites, index, x, y, *, angle=0, scale=1, anchor=(0, 0), tint=(255, 255, 255),
        alpha=255, blend="over", filter="nearest", clip=None,
    ):
        """Queue N commands at once, with the options of `draw`. `index` picks from `sprites`.

        `index`, `x`, `y`, `angle` and `alpha` each take one value or N. `scale` takes (N,) or
        (N, 2), and there a tuple is one value. `anchor` takes (N, 2), and `tint` (N, 3) or N names.
        An index of -1 draws nothing.

        >>> from fastcore.raster import Canvas, Sprite
        >>> canvas = Canvas(4, 1)
        >>> canvas.draw_many([Sprite([[10]]), Sprite([[20]])], [1, 0, 1], [0, 1, 3], 0)
        >>> canvas.to_array()[..., 0].tolist()
        [[20, 10, 0, 20]]
        """
        cdef Scene grown
        cdef CommandTable table = CommandTable(
            Columns(ONE_CANVAS, False), sprites, index, x, y, angle, scale, anchor, tint, alpha,
            blend, filter, clip,
        )
        claim(&self.guard, "Canvas")
        try:
            self._reserve(table.count, table.count if table.has_quads(&self.view) else 0)
            grown = self.scene
            table.add_frame_to(&grown, 0, self._view())
            self._hold(table.sprites, self.scene.count, grown.count)
            self.scene = grown
        finally:
            release(&self.guard)

    def render(self, *, threads=None, partition="bands"):
        """Draw the queued commands in order, and empty the queue.

        Args:
            threads: How many threads to use. By default, this follows the amount of work.
            partition: What the threads share out: "bands" of 32 rows, or the four "quadrants".
                The pixels are the same either way.
        """
        cdef bint quadrants = choice("partition", partition, ("bands", "quadrants")) == "quadrants"
        self._render(threads, quadrants, False)

    def to_array(self):
        """Render, and return a copy of the frame: (H, W, 4) uint8 RGBA, with straight alpha."""
        return self._render(None, False, True)

    def save(self, path):
        """Render, and save the frame in the format that the suffix of `path` names."""
        save_picture(self.to_array(), path)

    cdef int _queue(self, Source source) except -1:
        """Add the commands of a call, and keep their source alive for as long as they wait."""
        cdef View view = self._view()[0]
        claim(&self.guard, "Canvas")
        try:
            self._reserve(source.count, source.count if source.has_quads(&view) else 0)
            self.held.append(source)
            source.add_frame_to(&self.scene, 0, &view)
        finally:
            release(&self.guard)
        return 0

    cdef object _render(self, threads, bint quadrants, bint copy):
        cdef Py_buffer view
        cdef Target target
        memset(&view, 0, sizeof(Py_buffer))
        claim(&self.guard, "Canvas")
        try:
            target = self._lock(&view)
            try:
                self.renderer.render(&self.scene, &target, quadrants, threads)
            except BaseException:
                # After Ctrl-C, drawing the same commands again would blend some of them twice.
                if self.renderer.has_drawn:
                    self._forget()
                raise
            self._trim()
            self._forget()
            return straight_copy(&target) if copy else None
        finally:
            PyBuffer_Release(&view)
            release(&self.guard)

    cdef Target _lock(self, Py_buffer* view) except *:
        cdef Target target = self.own
        memset(view, 0, sizeof(Py_buffer))
        if not self.own.pixels:
            lock_target(self.wrapped, view, &target)
        return target

    cdef inline const View* _view(self) except NULL:
        """A wrapped display may have been resized since the camera was assigned."""
        if self.view.active and self.wrapped is not None:
            width, height = target_size(self.wrapped)
            self.view.centre_x, self.view.centre_y = width / 2.0, height / 2.0
        return &self.view

    cdef inline int _reserve(self, Py_ssize_t commands, Py_ssize_t quads) except -1:
        cdef Scene* scene = &self.scene
        commands, quads = commands + scene.count, quads + scene.quad_count
        if <size_t>commands > self.commands.capacity // sizeof(Command):
            scene.commands = <Command*>reserve(self.commands, commands, sizeof(Command))
        if <size_t>quads > self.quads.capacity // sizeof(Quad):
            scene.quads = <Quad*>reserve(self.quads, quads, sizeof(Quad))
        return 0

    cdef int _hold(self, tuple sprites, Py_ssize_t first, Py_ssize_t last) except -1:
        """Keep the sprites of some commands alive, in memory that is in proportion to those."""
        cdef Py_ssize_t i
        if len(sprites) <= HELD_PER_COMMAND * (last - first):
            self.held.append(sprites)
        else:
            for i in range(first, last):
                self.held.append(<object>self.scene.commands[i].image.owner)
        return 0

    cdef void _trim(self) noexcept:
        cdef size_t used = self.scene.count * (sizeof(Command) + sizeof(Quad))
        if self.commands.capacity + self.quads.capacity > max(<size_t>KEPT_BYTES, 4 * used):
            discard(self.commands)
            discard(self.quads)
            self.scene = Scene(NULL, NULL, 0, 0)
            self.renderer.free_memory()

    cdef int _forget(self) except -1:
        self.scene.count = self.scene.quad_count = 0
        self.held.clear()
        return 0
