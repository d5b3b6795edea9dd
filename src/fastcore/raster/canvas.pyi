from collections.abc import Iterable, Sequence
from typing import Any, Never, final

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._verbs.context import DrawingContext
from fastcore.raster.options import Color, Partition
from fastcore.raster.sprite import Sprite
from fastcore.runtime.files import StrPath

@final
class Canvas(DrawingContext[Never]):
    """A frame of pixels with a queue of commands, which `render` draws in order.

    To draw on pixels that you already have, use `Canvas.wrap`.

    Args:
        width: In pixels, from 1 to 65,535.
        height: Likewise.
        color: What the frame starts as: a colour's name, RGB, or RGBA with straight alpha.
        supersample: From 1 to 8. The frame is drawn this many times as large, and then averaged.

    >>> from fastcore.raster import Canvas, Sprite
    >>> canvas = Canvas(3, 1, color=(0, 0, 255))
    >>> canvas.draw(Sprite([[(255, 0, 0, 128)]]), 1, 0)
    >>> canvas.to_array().tolist()
    [[[0, 0, 255, 255], [128, 0, 127, 255], [0, 0, 255, 255]]]
    """
    def __init__(
        self, width: int, height: int, *, color: Color = (0, 0, 0, 255), supersample: int = 1
    ) -> None: ...
    @staticmethod
    def wrap(target: Any, *, supersample: int = 1) -> Canvas:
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
    def clear(self, color: Color = (0, 0, 0, 255)) -> None:
        """Queue setting every pixel to `color`, which is a name, RGB or straight RGBA."""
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
    @property
    def surface(self) -> Any:
        """Render, and give the wrapped Surface, or None if the canvas wraps none.

        With it, pygame's functions draw in order with the canvas's commands, as in
        `pygame.draw.arc(canvas.surface, ...)`. Ask for it again after queuing more.
        """
    def blit(
        self, source: Any, dest: Any = (0, 0), area: Any = None, special_flags: int = 0
    ) -> Any:
        """Draw what pygame's `Surface.blit` would, in order with the queue, and return its `Rect`.

        The source is drawn as it is at this call, within the clip of this moment, and with no
        camera.

        Args:
            source: A pygame Surface of any kind, a `Sprite` or a `Canvas`.
            dest: Where its top left corner goes: (x, y), or a rectangle.
            area: The rectangle of the source to draw. By default, all of it.
            special_flags: One of pygame's `BLEND_` constants, or 0.
        """
    def blits(self, blit_sequence: Iterable[Sequence[Any]], doreturn: bool = True) -> Any:
        """Do a `blit` for each tuple of its arguments, and return their Rects if `doreturn`.

        A generator may change a source between its items. Each is drawn as it was when yielded.
        """
    def fblits(self, blit_sequence: Iterable[Sequence[Any]], special_flags: int = 0) -> None:
        """Do a `blit` for each (source, dest), as `blits` does, and return nothing."""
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
