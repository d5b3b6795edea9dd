"""The drawing verbs, which `Canvas` and `Batch` inherit.

Each verb checks its arguments into a `Source`, and submits that. After a change here, run
`tests/stub_docstrings.py` to carry the docstrings over to the stub.
"""

cimport cython

from fastcore.raster._input.arguments cimport read_flag, read_style
from fastcore.raster._input.columns cimport ONE_CANVAS, Columns
from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._maps.drawing cimport MapDrawing
from fastcore.raster._render.renderer cimport check_samples
from fastcore.raster._scene.scene cimport Style
from fastcore.raster._scene.types cimport MAX_SUPERSAMPLE, Box, enlarged
from fastcore.raster._verbs.shapes cimport Circles, Lines, Polygons, Polylines, Rects
from fastcore.raster._verbs.sprites cimport Sprites
from fastcore.raster._verbs.text cimport Labels
from fastcore.raster._verbs.y_sorted cimport SortedSprites
from fastcore.runtime._native.guard cimport claim, release

from fastcore.runtime.checks import integer


cdef class DrawingContext:
    """What a `Canvas` and a `Batch` share: a size, a camera, and the verbs that queue commands."""

    def __cinit__(self):
        self.views, self.samples = Views(None, 0, 0, 1), 1

    @property
    def size(self):
        """A frame's (width, height) in pixels. It follows a wrapped display that is resized."""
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
    def supersample(self):
        """How many samples a pixel has each way."""
        return self.samples

    @property
    def camera(self):
        """The `Camera` for the commands that are queued from here on, or None for plain pixels.

        In a `Batch` of B frames, its fields may have shape (B,).
        """
        return self.assigned_camera

    @camera.setter
    def camera(self, camera):
        width, height = self._size()
        frames = 1 if self.frame_count == ONE_CANVAS else self.frame_count
        cdef Views views = Views(camera, width, height, frames, self.samples)
        claim(&self.guard, self.class_name)
        try:
            self.views, self.assigned_camera = views, camera
        finally:
            release(&self.guard)

    def draw(
        self, sprite, x, y, *, angle=0, scale=1, anchor=(0, 0), tint=(255, 255, 255), alpha=255,
        blend="over", filter="nearest", clip=None,
    ):
        """Queue one sprite. In a `Batch`, this takes arrays as `draw_many` does.

        Args:
            sprite: What to draw.
            x: Where the anchor lands, in pixels from the left. Fractions count.
            y: Likewise, from the top.
            angle: Degrees, counter-clockwise.
            scale: A number or (sx, sy). A negative one flips.
            anchor: The point that the sprite turns and scales about, in fractions of its size.
            tint: A name or (red, green, blue) from 0 to 255, which multiplies the sprite's colours.
            alpha: From 0 to 255, which multiplies its opacity. Other values are clamped.
            blend: "over", "add", "multiply" or "copy".
            filter: "nearest", "bilinear", or "smooth", which averages what each pixel covers.
            clip: (x, y, width, height) in the frame's pixels. Nothing is drawn outside it.

        >>> from fastcore.raster import Canvas, Sprite
        >>> canvas = Canvas(1, 2)
        >>> canvas.draw(Sprite([[10, 20]]), 0.5, 1, angle=90, anchor=(0.5, 0.5))
        >>> canvas.to_array()[..., 0].tolist()
        [[20], [10]]
        """
        clip = _in_samples(self, clip)
        self._draw(sprite, x, y, angle, scale, anchor, tint, alpha, blend, filter, clip)

    def draw_many(
        self, sprites, index, x, y, *, angle=0, scale=1, anchor=(0, 0), tint=(255, 255, 255),
        alpha=255, blend="over", filter="nearest", clip=None,
    ):
        """Queue N commands at once, with the options of `draw`. `index` picks from `sprites`.

        `index`, `x`, `y`, `angle` and `alpha` each take one value or N. `scale` takes (N,) or
        (N, 2), and there a tuple is one value. `anchor` takes (N, 2), and `tint` (N, 3) or N names.
        An index of -1 draws nothing.

        In a `Batch`, arrays broadcast against (B, N), so scales in pairs need three axes, as in
        (B, N, 2).

        >>> from fastcore.raster import Canvas, Sprite
        >>> canvas = Canvas(4, 1)
        >>> canvas.draw_many([Sprite([[10]]), Sprite([[20]])], [1, 0, 1], [0, 1, 3], 0)
        >>> canvas.to_array()[..., 0].tolist()
        [[20, 10, 0, 20]]
        """
        self._submit(Sprites(
            self._columns(), sprites, index, x, y, angle, scale, anchor, tint, alpha, blend, filter,
            _in_samples(self, clip),
        ))

    def rects(
        self, x, y, width, height, color, *, angle=0, anchor=(0, 0), outline=0, blend="over",
        clip=None, smooth=True,
    ):
        """Queue N rectangles, which are placed and turned as `draw` does a sprite.

        Each argument before `blend` takes one value, or one for each rectangle.

        Args:
            x: Where the anchor lands, in pixels from the left. Fractions count.
            y: Likewise, from the top.
            width: In pixels. A negative one extends to the left.
            height: Likewise, upwards.
            color: A name, RGB, or RGBA with straight alpha.
            angle: Degrees, counter-clockwise.
            anchor: The point that the rectangle turns about, in fractions of its size.
            outline: If above 0, only a band of this width inside the edge is filled.
            blend: "over", "add", "multiply" or "copy".
            clip: (x, y, width, height) in the frame's pixels. Nothing is drawn outside it.
            smooth: Whether to antialias. If not, a pixel is filled when its centre is inside.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(4, 1)
        >>> canvas.rects(1, 0, 1.5, 1, "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[0, 255, 128, 0]]
        """
        self._submit(Rects(
            self._columns(), x, y, width, height, color, angle, anchor, outline, blend,
            _in_samples(self, clip), _is_smooth(self, smooth),
        ))

    def circles(self, x, y, radius, color, *, outline=0, blend="over", clip=None, smooth=True):
        """Queue N circles, centred on (x, y). The other arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(5, 1)
        >>> canvas.circles([1, 4], 0.5, [1, 0.6], ["white", "gray50"], smooth=False)
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 255, 0, 127, 127]]
        """
        self._submit(Circles(
            self._columns(), x, y, radius, color, outline, blend, _in_samples(self, clip),
            _is_smooth(self, smooth),
        ))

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
        self._submit(Lines(
            self._columns(), x0, y0, x1, y1, color, width, blend, _in_samples(self, clip),
            _is_smooth(self, smooth),
        ))

    def polygons(self, points, color, *, blend="over", clip=None, smooth=True):
        """Queue one filled polygon with `points` of shape (V, 2), or N with shape (N, V, 2).

        A `Batch` also takes (B, N, V, 2). A polygon may be concave, and wound either way. The other
        arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(2, 2)
        >>> canvas.polygons([(0, 0), (2, 0), (0, 2)], "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 128], [128, 0]]
        """
        self._submit(Polygons(
            self._columns(), points, color, blend, _in_samples(self, clip), _is_smooth(self, smooth)
        ))

    def polylines(self, points, color, *, width=1, blend="over", clip=None, smooth=True):
        """Queue one line through `points` of shape (V, 2), or N with shape (N, V, 2).

        It covers what lies within half its `width` of the path, so its joins and ends are round.
        To outline a polygon, repeat its first point. A `Batch` also takes (B, N, V, 2). The other
        arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(3, 2)
        >>> canvas.polylines([(0.5, 0.5), (2.5, 0.5), (2.5, 1.5)], "white", smooth=False)
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 255, 255], [0, 0, 255]]
        """
        self._submit(Polylines(
            self._columns(), points, color, width, blend, _in_samples(self, clip),
            _is_smooth(self, smooth),
        ))

    def text(self, text, x, y, color, *, font=None, anchor=(0, 0), blend="over", clip=None):
        """Queue N lines of text. A camera moves them, but neither turns nor scales them.

        `text`, `x`, `y`, `color` and `anchor` each take one value, or one for each line.

        Args:
            text: A string with no newline, or an array of such strings.
            x: Where the anchor lands, in pixels from the left. Text goes on whole pixels.
            y: Likewise, from the top.
            color: A name, RGB, or RGBA with straight alpha.
            font: A `Font`. By default, Pillow's own at size 16.
            anchor: A point of the line's box, in fractions of its size: (0.5, 0.5) centres it.
            blend: "over", "add", "multiply" or "copy".
            clip: (x, y, width, height) in the frame's pixels. Nothing is drawn outside it.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(100, 20)
        >>> canvas.text("Score: 7", 100, 0, "white", anchor=(1, 0))
        >>> inked = canvas.to_array()[..., 0].any(axis=0).tolist()
        >>> any(inked[:30]), any(inked[90:])
        (False, True)
        """
        self._submit(Labels(
            self._columns(), text, x, y, color, font, anchor, blend, _in_samples(self, clip)
        ))

    def draw_map(
        self, tilemap, x=0, y=0, *, layers=None, cells=None, time=0, tint=(255, 255, 255),
        alpha=255, filter="nearest", clip=None,
    ):
        """Queue a `TileMap`, as it is at this call. Only the part that shows costs any time.

        In a `Batch`, `x`, `y`, `time` and `alpha` each take one value or B, and `cells` gives each
        frame a grid of its own, with shape (B, H, W) or (B, L, H, W).

        Args:
            tilemap: What to draw.
            x: Where the map's left edge is in the world.
            y: Likewise, its top edge.
            layers: The names or numbers of the layers to draw, from the bottom up, or the names of
                Tiled's groups. By default, all the visible layers are drawn.
            cells: Indexes of shape (H, W) or (L, H, W), to draw in place of the map's layers.
            time: In milliseconds. It picks the step of each animated tile.
            tint: As for `draw`, and so are `alpha`, `filter` and `clip`.

        >>> from fastcore.raster import Batch, Sprite, TileMap
        >>> batch = Batch(2, 2, 1)
        >>> tilemap = TileMap([Sprite([[10]]), Sprite([[20]])])
        >>> batch.draw_map(tilemap, cells=[[[0, 1]], [[1, -1]]])
        >>> batch.render(grey=True).tolist()
        [[[10, 20]], [[20, 0]]]
        """
        frames = None if self.frame_count == ONE_CANVAS else self.frame_count
        clip = _in_samples(self, clip)
        cdef MapDrawing drawing = MapDrawing(
            frames, tilemap, x, y, layers, cells, time, tint, alpha, filter, clip
        )
        cdef Views views
        width, height = self._size()
        claim(&self.guard, self.class_name)
        try:
            views = self._views()
            drawing.look(views.views, views.step, width * self.samples, height * self.samples)
            _queue(self, drawing, views)
        finally:
            release(&self.guard)

    def y_sorted(self):
        """For a `with` block, whose sprites and tile objects are drawn from the top down.

        They are ordered by their lowest corners in the frame, and ties keep their order. The block
        takes `draw`, `draw_many`, and `draw_map` of object layers. Any other drawing, or rendering,
        inside it raises `RuntimeError`.

        >>> from fastcore.raster import Canvas, Sprite
        >>> canvas = Canvas(1, 3)
        >>> with canvas.y_sorted():
        ...     canvas.draw(Sprite([[10], [10]]), 0, 1)
        ...     canvas.draw(Sprite([[20], [20]]), 0, 0)
        >>> canvas.to_array()[..., 0].tolist()
        [[20], [10], [10]]
        """
        return _SortedBlock(self)

    cdef tuple _size(self):
        raise NotImplementedError

    cdef int _add(self, Source source, Views views) except -1:
        raise NotImplementedError

    cdef Views _views(self):
        return self.views

    cdef int _draw(
        self, sprite, x, y, angle, scale, anchor, tint, alpha, blend, filter, clip
    ) except -1:
        return self._submit(Sprites(
            self._columns(), [sprite], 0, x, y, angle, scale, anchor, tint, alpha, blend, filter,
            clip,
        ))

    cdef int _set_supersample(self, supersample, int width, int height) except -1:
        """For a constructor. Returns the factor."""
        cdef int samples = integer("supersample", supersample, low=1, high=MAX_SUPERSAMPLE)
        check_samples(width, height, samples)
        self.views, self.samples = Views(None, 0, 0, 1, samples), samples
        return samples

    cdef Columns _columns(self):
        """A reader for one call. A batch's copies arrays, as it makes commands of them later."""
        return Columns(self.frame_count, self.frame_count != ONE_CANVAS)

    cdef int _submit(self, Source source) except -1:
        claim(&self.guard, self.class_name)
        try:
            return _queue(self, source, self._views())
        finally:
            release(&self.guard)


cdef inline object _in_samples(DrawingContext self, clip):
    cdef Style style
    if clip is None or self.samples == 1:
        return clip
    read_style((0, 0), "over", "nearest", clip, &style)
    cdef Box box = enlarged(style.clip, self.samples)
    return box.left, box.top, box.right - box.left, box.bottom - box.top


cdef inline bint _is_smooth(DrawingContext self, smooth) except -1:
    """A sample is inside a shape or outside, so that shapes that share an edge leave no seam."""
    return read_flag("smooth", smooth) and self.samples == 1


cdef inline int _queue(DrawingContext self, Source source, Views views) except -1:
    if self.sorting is None:
        return self._add(source, views)
    return self.sorting.add(source, views)


@cython.final
cdef class _SortedBlock:
    """What `y_sorted` returns. A block that an exception ends queues nothing."""

    cdef DrawingContext context

    def __cinit__(self, DrawingContext context not None):
        self.context = context

    def __enter__(self):
        cdef DrawingContext context = self.context
        sorting = SortedSprites(1 if context.frame_count == ONE_CANVAS else context.frame_count)
        claim_queue(context)
        context.sorting = sorting
        release(&context.guard)

    def __exit__(self, kind, error, traceback):
        cdef DrawingContext context = self.context
        claim(&context.guard, context.class_name)
        cdef SortedSprites sorting = context.sorting
        try:
            context.sorting = None
            if kind is None and sorting is not None:
                sorting.sort()
                context._add(sorting, context._views())
        finally:
            release(&context.guard)
