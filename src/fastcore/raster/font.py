"""A typeface at one size."""

import io
from functools import cache
from pathlib import Path
from typing import Any, final

from fastcore.raster._text.glyphs import GlyphCache
from fastcore.raster._text.typeface import Typeface
from fastcore.runtime.checks import number
from fastcore.runtime.files import StrPath, read_bytes

_MAX_SIZE = 2048
_MAX_BYTES = 256 << 20


@final
class Font:
    """A typeface at one size, for `Canvas.text` and `Batch.text`.

    It keeps each glyph that it has drawn, so make it once, and not for every frame.

    Args:
        path: A TrueType or OpenType file. By default, the font is Pillow's own.
        size: The font's em in pixels, from 1 to 2,048.

    >>> from fastcore.raster import Font
    >>> Font(size=24)
    <Font 'Aileron Regular' of size 24>
    """

    __slots__ = ("__weakref__", "_content", "_glyphs", "_name", "_size")

    def __init__(self, path: StrPath | None = None, *, size: float = 16) -> None:
        size = number("size", size, low=1, high=_MAX_SIZE)
        content = None if path is None else read_bytes(path, limit=_MAX_BYTES)
        self.__setstate__((content, size, "Pillow's font" if path is None else str(Path(path))))

    def __getstate__(self) -> tuple[bytes | None, float, str]:
        """The file's content goes along, since another machine may not have the file."""
        return self._content, self._size, self._name

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._content: bytes | None = state[0]
        self._size: float = state[1]
        file = None if self._content is None else io.BytesIO(self._content)
        typeface = Typeface(file, self._size, state[2])
        self._name: str = typeface.name
        self._glyphs = GlyphCache(typeface)

    def __repr__(self) -> str:
        return f"<Font {self._name!r} of size {self._size:g}>"

    @property
    def size(self) -> float:
        """The font's em in pixels."""
        return self._size


@cache
def default_font() -> Font:
    return Font()
