"""The references for `fastcore.words`."""

from pyref.words.dictionary import Dictionary
from pyref.words.tile_game import TileGame

__all__ = ["Dictionary", "TileGame"]
