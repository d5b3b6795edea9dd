"""Text: the cache of a font's glyphs, and the layout of lines."""
