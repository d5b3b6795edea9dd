"""Clears part of a fill, so that a search can redo that part alone."""

import random
from collections.abc import Sequence


class Regions:
    def __init__(self, spans: Sequence[Sequence[int]]) -> None:
        through: dict[int, list[int]] = {}
        for index, span in enumerate(spans):
            for cell in span:
                through.setdefault(cell, []).append(index)
        self.crossings = [
            [other for cell in span for other in through[cell] if other != index]
            for index, span in enumerate(spans)
        ]

    def clear(self, words: list[int], centre: int, size: int, rng: random.Random) -> list[int]:
        """The words, with -1 in up to `size` connected slots around `centre`."""
        if size >= len(words):
            return [-1] * len(words)
        # A slot is listed once for each crossing with the region, and drawn mostly from the front
        # of the list. Both keep the region compact.
        region, frontier = {centre}, list(self.crossings[centre])
        while frontier and len(region) < size:
            index = frontier.pop(int(len(frontier) * rng.random() * rng.random()))
            if index not in region:
                region.add(index)
                frontier += [other for other in self.crossings[index] if other not in region]
        return [-1 if index in region else word for index, word in enumerate(words)]
