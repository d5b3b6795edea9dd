from collections.abc import Iterable, Sequence
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster.camera import Camera
from fastcore.raster.canvas import Canvas
from fastcore.raster.options import Blend, Color, Filter, Rectangle
from fastcore.raster.sprite import Sprite
from fastcore.raster.tilemap import TileMap

@final
class Batch:
    """B frames of one size, with a queue of calls that `render` draws into one array.

    It has the verbs of `Canvas`. Their arguments broadcast against (B, N) as in NumPy, for N
    commands in each frame: an array of shape (1, N) or (N,) is the same in every frame, and one of
    shape (B, 1) has a value for each frame. Shape (B,) could mean either, so it is refused.
    Colours, anchors and points have their own axes after those.

    Args:
        frames: How many frames there are.
        width: In pixels, from 1 to 65,535.
        height: Likewise.

    >>> from fastcore.raster import Batch, Sprite
    >>> batch = Batch(2, 3, 1)
    >>> batch.draw_many([Sprite([[200]])], 0, x=[[0], [2]], y=0)
    >>> batch.render(grey=True).tolist()
    [[[200, 0, 0]], [[0, 0, 200]]]
    """
    def __new__(cls, frames: int, width: int, height: int) -> Batch: ...
    @property
    def frames(self) -> int:
        """How many frames there are."""
    @property
    def size(self) -> tuple[int, int]:
        """Each frame's (width, height) in pixels."""
    @property
    def width(self) -> int:
        """The width in pixels."""
    @property
    def height(self) -> int:
        """The height in pixels."""
    @property
    def camera(self) -> Camera | None:
        """The `Camera` for the calls from here on, or None. Its fields may have shape (B,)."""
    @camera.setter
    def camera(self, camera: Camera | None) -> None: ...
    def clear(self, color: ArrayLike | Sprite | Sequence[Sprite] = (0, 0, 0)) -> None:
        """Queue a background, for all the frames or for each. Black is behind a translucent one.

        Args:
            color: A colour, a `Sprite` of the frames' size, or a uint8 array of shape (H, W, 3).
                Or else B of one of those, such as an array of shape (B, 3) or (B, H, W, 3).
        """
    def draw(
        self,
        sprite: Sprite | Canvas,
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
        """Queue one sprite. This is `draw_many` with no index, so arrays broadcast as there."""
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
        """Queue N commands in each frame, as `Canvas.draw_many` does in one.

        An index of -1 draws nothing. `scale` is a number, a tuple (sx, sy), or an array that
        broadcasts against (B, N). Only with three axes, as (B, N, 2), does an array hold pairs.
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
        """Queue N rectangles in each frame, as `Canvas.rects` does in one."""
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
        """Queue N circles in each frame, as `Canvas.circles` does in one."""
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
        """Queue N lines in each frame, as `Canvas.lines` does in one."""
    def polygons(
        self,
        points: ArrayLike,
        color: ArrayLike,
        *,
        blend: Blend = "over",
        clip: Rectangle | None = None,
        smooth: bool = True,
    ) -> None:
        """Queue N polygons in each frame, as `Canvas.polygons` does in one.

        `points` has shape (V, 2), (N, V, 2) or (B, N, V, 2).
        """
    def draw_map(
        self,
        tilemap: TileMap,
        x: ArrayLike = 0,
        y: ArrayLike = 0,
        *,
        layers: Iterable[str | int] | str | int | None = None,
        cells: ArrayLike | None = None,
        time: ArrayLike = 0,
        tint: Color = (255, 255, 255),
        alpha: ArrayLike = 255,
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None:
        """Queue a `TileMap` in every frame, as `Canvas.draw_map` does in one.

        `x`, `y`, `time` and `alpha` each take one value or B. `cells` gives each frame a grid of
        its own, of shape (B, H, W) or (B, L, H, W), which is drawn in place of the map's layers.

        >>> from fastcore.raster import Batch, Sprite, TileMap
        >>> batch = Batch(2, 2, 1)
        >>> tilemap = TileMap([Sprite([[10]]), Sprite([[20]])])
        >>> batch.draw_map(tilemap, cells=[[[0, 1]], [[1, -1]]])
        >>> batch.render(grey=True).tolist()
        [[[10, 20]], [[20, 0]]]
        """

    def render(
        self,
        *,
        grey: bool = False,
        out: NDArray[np.uint8] | None = None,
        threads: int | None = None,
    ) -> NDArray[np.uint8]:
        """Draw the queued calls on black frames, and empty the queue. The camera stays.

        Args:
            grey: Whether to give each pixel's brightness alone, as Pillow's mode "L" does.
            out: An array to fill and return, in place of a new one. It may have any strides.
            threads: How many threads to use. By default, this follows the amount of work.

        Returns:
            A uint8 array of shape (B, H, W, 3), or (B, H, W) if it is grey.
        """

def render_batch(
    sprites: Sequence[Sprite | Canvas],
    index: ArrayLike,
    x: ArrayLike,
    y: ArrayLike,
    *,
    size: tuple[int, int],
    background: ArrayLike | Sprite | Sequence[Sprite] = (0, 0, 0),
    angle: ArrayLike = 0,
    scale: ArrayLike = 1,
    anchor: ArrayLike = (0, 0),
    tint: ArrayLike = (255, 255, 255),
    alpha: ArrayLike = 255,
    blend: Blend = "over",
    filter: Filter = "nearest",
    clip: Rectangle | None = None,
    out: NDArray[np.uint8] | None = None,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Draw B frames of N commands each, as a (B, H, W, 3) uint8 array.

    Any argument that is not listed here is that of `Canvas.draw_many`, and arrays broadcast
    against (B, N) as for a `Batch`. At least one of them must have the axis of frames.

    Args:
        sprites: The sprites that `index` picks from.
        index: Shape (B, N). An index of -1 draws nothing.
        size: Each frame's (width, height).
        background: Whatever `Batch.clear` takes, such as a colour or a `Sprite` of that size.
        out: An array to fill and return, in place of a new one. It may have any strides.
        threads: How many threads to use. By default, this follows the amount of work.

    >>> from fastcore.raster import Sprite, render_batch
    >>> frames = render_batch([Sprite([[255]])], [[0], [0], [-1]], [[0], [1], [0]], 0, size=(2, 1))
    >>> frames[:, 0, :, 0].tolist()
    [[255, 0], [0, 255], [0, 0]]
    """
