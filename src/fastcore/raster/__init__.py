"""A software sprite renderer, for games and for batches of small frames."""

from fastcore.raster.batch import Batch, render_batch
from fastcore.raster.camera import Camera
from fastcore.raster.canvas import Canvas
from fastcore.raster.font import Font
from fastcore.raster.layers import ImageLayer, MapLayer, MapObject, TileLayer
from fastcore.raster.sprite import Sprite, sprite_from_rgba
from fastcore.raster.tilemap import TileMap
from fastcore.runtime.pickling import name_by_package

__all__ = [
    "Batch",
    "Camera",
    "Canvas",
    "Font",
    "ImageLayer",
    "MapLayer",
    "MapObject",
    "Sprite",
    "TileLayer",
    "TileMap",
    "render_batch",
    "sprite_from_rgba",
]
name_by_package(globals())
