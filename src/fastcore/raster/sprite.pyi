from collections.abc import Sequence
from typing import Any, final

import numpy as np
from _typeshed import ReadableBuffer
from numpy.typing import NDArray

from fastcore.runtime.files import StrPath

@final
class Sprite:
    """A picture to draw. It keeps its own copy of the pixels, and never changes.

    `pixels` is a Pillow image, a pygame Surface, or a uint8 array of shape (H, W, 4) with straight
    alpha, (H, W, 3) or (H, W). A sprite with no width or no height draws nothing.

    >>> from fastcore.raster import Sprite
    >>> Sprite([[(255, 0, 0, 255), (0, 255, 0, 128)]])
    <Sprite 2x1>
    """
    def __new__(cls, pixels: Any) -> Sprite: ...
    @staticmethod
    def load(path: StrPath) -> Sprite:
        """Read a picture file: PNG, JPEG, GIF, BMP, WebP, TGA, TIFF, QOI, PCX, ICO or Netpbm."""
    @property
    def width(self) -> int:
        """The width in pixels."""
    @property
    def height(self) -> int:
        """The height in pixels."""
    @property
    def size(self) -> tuple[int, int]:
        """The (width, height) in pixels."""
    def to_array(self) -> NDArray[np.uint8]:
        """An (H, W, 4) copy with straight alpha. The fainter a pixel, the coarser its colour."""
    def region(
        self,
        x: int | Sequence[int],
        y: int | Sequence[int] | None = None,
        width: int | None = None,
        height: int | None = None,
    ) -> Sprite:
        """A rectangle of this sprite, as a sprite that no neighbouring texel can bleed into.

        In place of the four numbers, it takes two pairs, or one rectangle such as a pygame Rect.

        >>> import numpy as np
        >>> from fastcore.raster import Sprite
        >>> Sprite(np.zeros((32, 64, 4), np.uint8)).region(16, 0, 24, 8)
        <Sprite 24x8>
        """
    def split(self, cell_width: int, cell_height: int) -> list[Sprite]:
        """The cells of a sprite sheet, row by row.

        >>> import numpy as np
        >>> from fastcore.raster import Sprite
        >>> len(Sprite(np.zeros((32, 64, 4), np.uint8)).split(16, 16))
        8
        """

def sprite_from_rgba(width: int, height: int, pixels: ReadableBuffer) -> Sprite:
    """A sprite made from raw bytes: rows of red, green, blue and straight alpha, with no padding.

    >>> from fastcore.raster import sprite_from_rgba
    >>> sprite_from_rgba(2, 1, bytes([255, 0, 0, 255, 0, 0, 255, 255]))
    <Sprite 2x1>
    """
