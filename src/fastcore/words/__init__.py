"""One dictionary for every word game, and a crossword filler."""

import fastcore.runtime  # noqa: F401 (first: it must be what loads OpenMP)
from fastcore.words._filler.session import FillEvent
from fastcore.words._grids.cells import Slot
from fastcore.words.dictionary import Dictionary
from fastcore.words.filling import FillResult, FillStats, candidates, count_fills, fill, fills
from fastcore.words.grid import Grid

__all__ = [
    "Dictionary",
    "FillEvent",
    "FillResult",
    "FillStats",
    "Grid",
    "Slot",
    "candidates",
    "count_fills",
    "fill",
    "fills",
]
