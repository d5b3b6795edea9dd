"""One dictionary for every word game."""

from fastcore.words.dictionary import Dictionary

__all__ = ["Dictionary"]
