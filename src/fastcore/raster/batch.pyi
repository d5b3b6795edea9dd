from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster._verbs.context import DrawingContext
from fastcore.raster.canvas import Canvas
from fastcore.raster.options import Blend, Filter, Rectangle
from fastcore.raster.sprite import Sprite

@final
class Batch(DrawingContext[ArrayLike]):
    """B frames of one size, with a queue of calls that `render` draws into one array.

    It has the verbs of `Canvas`. Their arguments broadcast against (B, N) as in NumPy, for N
    commands in each frame: an array of shape (1, N) or (N,) is the same in every frame, and one of
    shape (B, 1) has a value for each frame. Shape (B,) could mean either, so it is refused.
    Colours, anchors and points have their own axes after those.

    Args:
        frames: How many frames there are.
        width: In pixels, from 1 to 65,535.
        height: Likewise.
        supersample: From 1 to 8. Frames are drawn this many times as large, and then averaged.

    >>> from fastcore.raster import Batch, Sprite
    >>> batch = Batch(2, 3, 1)
    >>> batch.draw_many([Sprite([[200]])], 0, x=[[0], [2]], y=0)
    >>> batch.render(grey=True).tolist()
    [[[200, 0, 0]], [[0, 0, 200]]]
    """
    def __new__(cls, frames: int, width: int, height: int, *, supersample: int = 1) -> Batch: ...
    @property
    def frames(self) -> int:
        """How many frames there are."""
    def clear(self, color: ArrayLike | Sprite | Sequence[Sprite] = (0, 0, 0)) -> None:
        """Queue a background, for all the frames or for each. Black is behind a translucent one.

        Args:
            color: A colour, a `Sprite` of the frames' size, or a uint8 array of shape (H, W, 3).
                Or else B of one of those, such as an array of shape (B, 3) or (B, H, W, 3).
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
