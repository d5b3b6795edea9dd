"""One dictionary for every word game, and a crossword filler."""

from fastcore.runtime.pickling import name_by_package
from fastcore.words._filler.solver import FillEvent
from fastcore.words._grids.cells import Slot
from fastcore.words.designing import design
from fastcore.words.dictionary import Dictionary
from fastcore.words.filling import (
    FillResult,
    FillStats,
    VerifiedWords,
    candidates,
    count_fills,
    fill,
    fills,
)
from fastcore.words.grid import Grid
from fastcore.words.node import Node
from fastcore.words.reviewing import Review, ReviewProblem, review
from fastcore.words.tile_game import Play, TileGame

__all__ = [
    "Dictionary",
    "FillEvent",
    "FillResult",
    "FillStats",
    "Grid",
    "Node",
    "Play",
    "Review",
    "ReviewProblem",
    "Slot",
    "TileGame",
    "VerifiedWords",
    "candidates",
    "count_fills",
    "design",
    "fill",
    "fills",
    "review",
]
name_by_package(globals())
