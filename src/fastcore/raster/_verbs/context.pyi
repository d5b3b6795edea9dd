from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Generic, TypeVar

from numpy.typing import ArrayLike
from typing_extensions import disjoint_base

from fastcore.raster.camera import Camera
from fastcore.raster.canvas import Canvas
from fastcore.raster.font import Font
from fastcore.raster.options import Blend, Color, Filter, Pair, Rectangle
from fastcore.raster.sprite import Sprite
from fastcore.raster.tilemap import TileMap

# What else an argument may be, where a canvas takes only one value.
_Arrays = TypeVar("_Arrays")

@disjoint_base
class DrawingContext(Generic[_Arrays]):
    """What a `Canvas` and a `Batch` share: a size, a camera, and the verbs that queue commands."""
    @property
    def width(self) -> int:
        """The width in pixels."""
    @property
    def height(self) -> int:
        """The height in pixels."""
    @property
    def size(self) -> tuple[int, int]:
        """A frame's (width, height) in pixels. It follows a wrapped display that is resized."""
    @property
    def supersample(self) -> int:
        """How many samples a pixel has each way."""
    @property
    def camera(self) -> Camera | None:
        """The `Camera` for the commands that are queued from here on, or None for plain pixels.

        In a `Batch` of B frames, its fields may have shape (B,).
        """
    @camera.setter
    def camera(self, camera: Camera | None) -> None: ...
    def draw(
        self,
        sprite: Sprite | Canvas,
        x: float | _Arrays,
        y: float | _Arrays,
        *,
        angle: float | _Arrays = 0,
        scale: float | Pair | _Arrays = 1,
        anchor: Pair | _Arrays = (0, 0),
        tint: Color | _Arrays = (255, 255, 255),
        alpha: float | _Arrays = 255,
        blend: Blend = "over",
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None:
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
    def draw_many(
        self,
        sprites: Sequence[Sprite | Canvas],
        index: ArrayLike,
        x: ArrayLike,
        y: ArrayLike,
        *,
        angle: ArrayLike = 0,
        scale: ArrayLike = 1,
        anchor: ArrayLike = (0, 0),
        tint: ArrayLike = (255, 255, 255),
        alpha: ArrayLike = 255,
        blend: Blend = "over",
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None:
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
    def rects(
        self,
        x: ArrayLike,
        y: ArrayLike,
        width: ArrayLike,
        height: ArrayLike,
        color: ArrayLike,
        *,
        angle: ArrayLike = 0,
        anchor: ArrayLike = (0, 0),
        outline: ArrayLike = 0,
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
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
    def circles(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        color: ArrayLike,
        *,
        outline: ArrayLike = 0,
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
        """Queue N circles, centred on (x, y). The other arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(5, 1)
        >>> canvas.circles([1, 4], 0.5, [1, 0.6], ["white", "gray50"], smooth=False)
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 255, 0, 127, 127]]
        """
    def lines(
        self,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        color: ArrayLike,
        *,
        width: ArrayLike = 1,
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
        """Queue N lines from (x0, y0) to (x1, y1), which end square at those points.

        A line lies half on each side of its points, so a crisp one of width 1 runs through the
        centres of pixels, at halves. The other arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(3, 2)
        >>> canvas.lines(0, 0.5, 2, 0.5, "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 255, 0], [0, 0, 0]]
        """
    def polygons(
        self,
        points: ArrayLike,
        color: ArrayLike,
        *,
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
        """Queue one filled polygon with `points` of shape (V, 2), or N with shape (N, V, 2).

        A `Batch` also takes (B, N, V, 2). A polygon may be concave, and wound either way. The other
        arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(2, 2)
        >>> canvas.polygons([(0, 0), (2, 0), (0, 2)], "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 128], [128, 0]]
        """
    def polylines(
        self,
        points: ArrayLike,
        color: ArrayLike,
        *,
        width: ArrayLike = 1,
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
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
    def text(
        self,
        text: ArrayLike,
        x: ArrayLike,
        y: ArrayLike,
        color: ArrayLike,
        *,
        font: Font | None = None,
        anchor: ArrayLike = (0, 0),
        blend: Blend = "over",
        clip: Rectangle | None = None,
    ) -> None:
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
    def draw_map(
        self,
        tilemap: TileMap,
        x: float | _Arrays = 0,
        y: float | _Arrays = 0,
        *,
        layers: Iterable[str | int] | str | int | None = None,
        cells: ArrayLike | None = None,
        time: float | _Arrays = 0,
        tint: Color = (255, 255, 255),
        alpha: float | _Arrays = 255,
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None:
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

    def y_sorted(self) -> AbstractContextManager[None]:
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
