from collections.abc import Iterable, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster.camera import Camera
from fastcore.raster.options import Blend, Color, Filter, Pair, Partition, Rectangle
from fastcore.raster.sprite import Sprite
from fastcore.raster.tilemap import TileMap
from fastcore.runtime.files import StrPath

@final
class Canvas:
    """A frame of pixels with a queue of commands, which `render` draws in order.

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
    def __init__(self, width: int, height: int, *, color: Color = (0, 0, 0, 255)) -> None: ...
    @staticmethod
    def wrap(target: Any) -> Canvas:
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
    @property
    def width(self) -> int:
        """The width in pixels."""
    @property
    def height(self) -> int:
        """The height in pixels."""
    @property
    def size(self) -> tuple[int, int]:
        """The (width, height) in pixels. It follows a wrapped display that is resized."""
    @property
    def camera(self) -> Camera | None:
        """The `Camera` for the commands that are queued from here on, or None for plain pixels."""
    @camera.setter
    def camera(self, camera: Camera | None) -> None: ...
    def clear(self, color: Color = (0, 0, 0, 255)) -> None:
        """Queue setting every pixel to `color`, which is a name, RGB or straight RGBA."""
    def draw(
        self,
        sprite: Sprite | Canvas,
        x: float,
        y: float,
        *,
        angle: float = 0,
        scale: float | Pair = 1,
        anchor: Pair = (0, 0),
        tint: Color = (255, 255, 255),
        alpha: float = 255,
        blend: Blend = "over",
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None:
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
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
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
    def circles(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        color: ArrayLike,
        *,
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
        """Queue N filled circles, centred on (x, y). The other arguments are those of `rects`.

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

        A polygon may be concave, and wound either way. The other arguments are those of `rects`.

        >>> from fastcore.raster import Canvas
        >>> canvas = Canvas(2, 2)
        >>> canvas.polygons([(0, 0), (2, 0), (0, 2)], "white")
        >>> canvas.to_array()[..., 0].tolist()
        [[255, 128], [128, 0]]
        """
    def draw_map(
        self,
        tilemap: TileMap,
        x: float = 0,
        y: float = 0,
        *,
        layers: Iterable[str | int] | str | int | None = None,
        cells: ArrayLike | None = None,
        time: float = 0,
        tint: Color = (255, 255, 255),
        alpha: float = 255,
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None:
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

    def render(self, *, threads: int | None = None, partition: Partition = "bands") -> None:
        """Draw the queued commands in order, and empty the queue.

        Args:
            threads: How many threads to use. By default, this follows the amount of work.
            partition: What the threads share out: "bands" of 32 rows, or the four "quadrants".
                The pixels are the same either way.
        """
    def to_array(self) -> NDArray[np.uint8]:
        """Render, and return a copy of the frame: (H, W, 4) uint8 RGBA, with straight alpha."""
    def to_sprite(self) -> Sprite:
        """Render, and return a copy of the frame as a `Sprite`.

        Every call that takes a sprite also takes a canvas, and makes such a copy of it.
        """
    def save(self, path: StrPath) -> None:
        """Render, and save the frame in the format that the suffix of `path` names."""
    def blit(
        self, source: Any, dest: Any = (0, 0), area: Any = None, special_flags: int = 0
    ) -> Any:
        """Queue what pygame's `Surface.blit` would draw, and return the same `Rect`.

        The source is drawn as it is at this call, within the clip of this moment, and with no
        camera.

        Args:
            source: A pygame Surface of any kind, a `Sprite` or a `Canvas`.
            dest: Where its top left corner goes: (x, y), or a rectangle.
            area: The rectangle of the source to draw. By default, all of it.
            special_flags: One of pygame's `BLEND_` constants, or 0.
        """
    def blits(self, blit_sequence: Iterable[Sequence[Any]], doreturn: bool = True) -> Any:
        """Queue a `blit` for each tuple of its arguments, and return their Rects if `doreturn`.

        A generator may change a source between its items. Each is drawn as it was when yielded.
        """
    def fblits(self, blit_sequence: Iterable[Sequence[Any]], special_flags: int = 0) -> None:
        """Queue a `blit` for each (source, dest), as `blits` does, and return nothing."""
    def fill(self, color: Color | int, rect: Any = None, special_flags: int = 0) -> Any:
        """Do as pygame's `Surface.fill` does, in order with the queued commands."""
    def get_clip(self) -> Any:
        """The `Rect` that limits pygame's calls. For a wrapped Surface, it is that Surface's."""
    def set_clip(self, rect: Any = None, *rest: Any) -> None:
        """Limit pygame's calls to a rectangle, four numbers or two pairs. None lifts the limit."""
    def get_rect(self, **attributes: Any) -> Any:
        """The frame as a pygame `Rect`, moved by any attributes such as `center=(x, y)`."""
    def get_size(self) -> tuple[int, int]:
        """pygame's name for `size`."""
    def get_width(self) -> int:
        """pygame's name for `width`."""
    def get_height(self) -> int:
        """pygame's name for `height`."""
