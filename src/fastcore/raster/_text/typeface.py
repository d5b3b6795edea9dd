"""Asks Pillow for a font's glyphs and their spacing, in its basic layout."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

_MAX_GLYPH = 8192  # Pixels each way, and from the pen. No sound font comes near it.


class Typeface:
    """`file` is None for Pillow's own font. Errors name the `source`."""

    def __init__(self, file: BinaryIO | None, size: float, source: str) -> None:
        from PIL import ImageFont

        self._source = source
        self._font: Any
        with self._explaining(f"is not a TrueType or OpenType font that has the size {size:g}"):
            self._font = (
                ImageFont.load_default(size)
                if file is None
                else ImageFont.FreeTypeFont(file, size, layout_engine=ImageFont.Layout.BASIC)
            )
            self.name = " ".join(filter(None, self._font.getname()))
            self.height: int = sum(self._font.getmetrics())

    def length(self, text: str) -> int:
        """How far the text moves the pen, in 64ths of a pixel."""
        with self._explaining(f"cannot draw {text!r}"):
            length: int = round(64 * self._font.getlength(text))
            if abs(length) > 64 * _MAX_GLYPH * len(text):
                raise ValueError("a glyph is too wide")
            return length

    def glyph(self, character: str) -> tuple[NDArray[np.uint8], int, int]:
        """The coverage, with no empty margin, and its corner's x and y from the box's top left."""
        from PIL import Image, ImageDraw

        with self._explaining(f"cannot draw {character!r}"):
            left, top, right, bottom = box = self._font.getbbox(character)
            if max(*map(abs, box), right - left, bottom - top) > _MAX_GLYPH:
                raise ValueError("the glyph is too large")
            image = Image.new("L", (right - left, bottom - top))
            ImageDraw.Draw(image).text((-left, -top), character, 255, self._font)
        ink = image.getbbox()
        if ink is None:
            return np.zeros((0, 0), np.uint8), 0, 0
        return np.asarray(image)[ink[1] : ink[3], ink[0] : ink[2]], left + ink[0], top + ink[1]

    @contextmanager
    def _explaining(self, fault: str) -> Iterator[None]:
        """FreeType finds a damaged glyph only when it is first used."""
        try:
            yield
        except (OSError, ValueError) as error:
            if isinstance(error, TimeoutError):  # From a user's signal handler.
                raise
            raise ValueError(f"{self._source}: {fault} ({error})") from None
