"""The path by which the pickles of 0.1.0 name a sprite's constructor."""

from fastcore.raster.sprite import sprite_from_rgba

__all__ = ["sprite_from_rgba"]
