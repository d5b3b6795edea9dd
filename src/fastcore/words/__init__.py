"""One dictionary for every word game, and a crossword filler."""

import fastcore.runtime  # noqa: F401 (first: it must be what loads OpenMP)
from fastcore.words.dictionary import Dictionary
from fastcore.words.filling.cells import Slot
from fastcore.words.filling.grid import Grid
from fastcore.words.filling.session import FillEvent
from fastcore.words.filling.solve import FillResult, FillStats, candidates, count_fills, fill, fills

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
