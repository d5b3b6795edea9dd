"""The references for `fastcore.words`."""

from pyref.words.dictionary import Dictionary

__all__ = ["Dictionary"]
