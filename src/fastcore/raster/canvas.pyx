"""The frame that commands are queued for and drawn on."""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uint32_t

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
    read_flag,
    read_number,
    read_scale,
    read_style,
    read_tint,
)
from fastcore.raster._input.columns cimport ONE_CANVAS, Columns
from fastcore.raster._input.shapes cimport Circles, Lines, Polygons, Rects
from fastcore.raster._input.table cimport CommandTable
from fastcore.raster._input.view cimport View, read_views, view_pose
from fastcore.raster._maps.drawing cimport MapDrawing
from fastcore.raster._pygame.rects cimport load_pygame
from fastcore.raster._pygame.screen cimport Screen
from fastcore.raster._scene.scene cimport Pose, Scene, Style, add_sprite, pack_color
from fastcore.raster._scene.types cimport MAX_FRAME_SIDE, Box
from fastcore.raster._targets.target cimport Target, lock_target, own_target
from fastcore.raster.sprite cimport Sprite, as_sprite
from fastcore.runtime._native.guard cimport claim, release
from fastcore.runtime._native.hints cimport CACHE_LINE

from fastcore.raster._targets.surfaces import is_surface
from fastcore.runtime.checks import choice, integer
from fastcore.runtime.pictures import save_picture


@cython.final
cdef class Canvas(Screen):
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

    cdef object assigned_camera
    cdef object __weakref__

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
        if is_surface(target):
            canvas.surface, canvas.owner = target, target.get_abs_parent()
        return canvas

    @property
    def size(self):
        """The (width, height) in pixels. It follows a wrapped display that is resized."""
        return self._size()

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
            self._clear(pixel)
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
            filter: "nearest", "bilinear", or "smooth", which averages what each pixel covers.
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
            sprite = as_sprite("sprite", sprite)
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
            if self.view.active:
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

    def rects(
        self, x, y, width, height, color, *, angle=0, anchor=(0, 0), blend="over", clip=None,
        smooth=True,
    ):
        """Queue N filled rectangles, which are placed and turned as `draw` does a sprite.

        Each argument before `blend` takes one value, or one for each rectangle.

        Args:
            x: Where the anchor lands, in pixels from the left. Fractions count.
            y: Likewise, from the top.
            width: In pixels. A negative one extends to the left.
            height: Likewise, upwards.
            color: A name, RGB, or RGBA with straight alpha.
            angle: Degrees, counter-clockwise.
            anchor: The point that the rectangle turns about, in fractions of its size.
            blend: "over", "add", "multiply" or "copy".
            clip: (x, y, width, height) in the canvas's pixels. Nothing is drawn outside it.
            smooth: Whether to antialias. If not, a pixel is filled when its centre is inside.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(4, 1)
        >>> canvas.rects(1, 0, 1.5, 1, "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[0, 255, 128, 0]]
        """
        self._queue(Rects(
            Columns(ONE_CANVAS, False), x, y, width, height, color, angle, anchor, blend, clip,
            smooth
        ))

    def circles(self, x, y, radius, color, *, blend="over", clip=None, smooth=True):
        """Queue N filled circles, centred on (x, y). The other arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(5, 1)
        >>> canvas.circles([1, 4], 0.5, [1, 0.6], ["white", "gray50"], smooth=False)
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 255, 0, 127, 127]]
        """
        self._queue(Circles(Columns(ONE_CANVAS, False), x, y, radius, color, blend, clip, smooth))

    def lines(self, x0, y0, x1, y1, color, *, width=1, blend="over", clip=None, smooth=True):
        """Queue N lines from (x0, y0) to (x1, y1), which end square at those points.

        A line lies half on each side of its points, so a crisp one of width 1 runs through the
        centres of pixels, at halves. The other arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(3, 2)
        >>> canvas.lines(0, 0.5, 2, 0.5, "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 255, 0], [0, 0, 0]]
        """
        self._queue(Lines(
            Columns(ONE_CANVAS, False), x0, y0, x1, y1, color, width, blend, clip, smooth
        ))

    def polygons(self, points, color, *, blend="over", clip=None, smooth=True):
        """Queue one filled polygon with `points` of shape (V, 2), or N with shape (N, V, 2).

        A polygon may be concave, and wound either way. The other arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(2, 2)
        >>> canvas.polygons([(0, 0), (2, 0), (0, 2)], "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 128], [128, 0]]
        """
        self._queue(Polygons(Columns(ONE_CANVAS, False), points, color, blend, clip, smooth))

    def draw_map(
        self, tilemap, x=0, y=0, *, layers=None, cells=None, time=0, tint=(255, 255, 255),
        alpha=255, filter="nearest", clip=None,
    ):
        """Queue a `TileMap`, as it is at this call. Only the part that shows costs any time.

        Args:
            tilemap: What to draw.
            x: Where the map's left edge is in the world.
            y: Likewise, its top edge.
            layers: The names or numbers of the layers to draw, from the bottom up, or the names of
                Tiled's groups. By default, all the visible layers are drawn.
            cells: Indexes of shape (H, W) or (L, H, W), to draw in place of the map's layers.
            time: In milliseconds. It picks the step of each animated tile.
            tint: As for `draw`, and so are `alpha`, `filter` and `clip`.
        """
        cdef MapDrawing drawing = MapDrawing(
            None, tilemap, x, y, layers, cells, time, tint, alpha, filter, clip
        )
        cdef View view = self._view()[0]
        width, height = self._size()
        drawing.look(&view, 0, width, height)
        self._queue(drawing)

    def render(self, *, threads=None, partition="bands"):
        """Draw the queued commands in order, and empty the queue.

        Args:
            threads: How many threads to use. By default, this follows the amount of work.
            partition: What the threads share out: "bands" of 32 rows, or the four "quadrants".
                The pixels are the same either way.
        """
        cdef bint quadrants = choice("partition", partition, ("bands", "quadrants")) == "quadrants"
        claim(&self.guard, "Canvas")
        try:
            self._draw_queue(threads, quadrants)
        finally:
            release(&self.guard)

    def to_array(self):
        """Render, and return a copy of the frame: (H, W, 4) uint8 RGBA, with straight alpha."""
        claim(&self.guard, "Canvas")
        try:
            self._draw_queue(None, False)
            return self._copy_as_array(Box(0, 0, MAX_FRAME_SIDE, MAX_FRAME_SIDE))
        finally:
            release(&self.guard)

    def to_sprite(self):
        """Render, and return a copy of the frame as a `Sprite`.

        Every call that takes a sprite also takes a canvas, and makes such a copy of it.
        """
        claim(&self.guard, "Canvas")
        try:
            self._draw_queue(None, False)
            return self._copy_as_sprite()
        finally:
            release(&self.guard)

    def save(self, path):
        """Render, and save the frame in the format that the suffix of `path` names."""
        save_picture(self.to_array(), path)

    def blit(self, source, dest=(0, 0), area=None, special_flags=0):
        """Queue what pygame's `Surface.blit` would draw, and return the same `Rect`.

        The source is drawn as it is at this call, within the clip of this moment, and with no
        camera.

        Args:
            source: A pygame Surface of any kind, a `Sprite` or a `Canvas`.
            dest: Where its top left corner goes: (x, y), or a rectangle.
            area: The rectangle of the source to draw. By default, all of it.
            special_flags: One of pygame's `BLEND_` constants, or 0.
        """
        return self._blit(source, dest, area, special_flags)

    def blits(self, blit_sequence, doreturn=True):
        """Queue a `blit` for each tuple of its arguments, and return their Rects if `doreturn`.

        A generator may change a source between its items. Each is drawn as it was when yielded.
        """
        return self._blits(blit_sequence, False, 0, read_flag("doreturn", doreturn))

    def fblits(self, blit_sequence, special_flags=0):
        """Queue a `blit` for each (source, dest), as `blits` does, and return nothing."""
        self._blits(blit_sequence, True, special_flags, False)

    def fill(self, color, rect=None, special_flags=0):
        """Do as pygame's `Surface.fill` does, in order with the queued commands."""
        return self._fill(color, rect, special_flags)

    def get_clip(self):
        """The `Rect` that limits pygame's calls. For a wrapped Surface, it is that Surface's."""
        return self._get_clip()

    def set_clip(self, rect=None, *rest):
        """Limit pygame's calls to a rectangle, four numbers or two pairs. None lifts the limit."""
        self._set_clip((rect, *rest) if rest else rect)

    def get_rect(self, **attributes):
        """The frame as a pygame `Rect`, moved by any attributes such as `center=(x, y)`."""
        rect = load_pygame().Rect((0, 0), self._size())
        for name, value in attributes.items():
            setattr(rect, name, value)
        return rect

    def get_size(self):
        """pygame's name for `size`."""
        return self._size()

    def get_width(self):
        """pygame's name for `width`."""
        return self._size()[0]

    def get_height(self):
        """pygame's name for `height`."""
        return self._size()[1]
