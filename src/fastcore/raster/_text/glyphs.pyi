from typing import final

from fastcore.raster._text.typeface import Typeface

@final
class GlyphCache:
    """A typeface's glyphs and kerning, each fetched once. Threads may share it."""
    def __new__(cls, typeface: Typeface) -> GlyphCache: ...
