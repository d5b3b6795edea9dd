"""The frames that come before the first of a GIF that loops.

An oscillator starts with the ages of its past, or its colours would jump as the GIF starts again.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.cells import OLDEST
from fastcore.life.pattern import Pattern
from fastcore.life.world import World

Views: TypeAlias = Iterator[NDArray[np.uint8]]

_MOST_RECORDED_CELLS = 1 << 29  # At a bit each.
# One more step is a small part of the work after so many frames, or if it is so short.
_MANY_FRAMES, _SHORT_STEP = 16, 64


def past_of_period(period: int) -> list[int]:
    """Generations that look like those before the first, as many as an age can count."""
    first = -OLDEST % period
    return list(range(first, first + OLDEST))


def worth_recording(frames: int, every: int) -> bool:
    return frames > 1 and (frames >= _MANY_FRAMES or every <= _SHORT_STEP)


def recorded(
    start: Pattern | World,
    run: Iterator[Pattern | World],
    frames: int,
    view_of: Callable[[Any], NDArray[np.uint8]],
) -> tuple[Views, Views]:
    """The past and the frames of a two-state `run`, which goes one step beyond its frames.

    The run is made once, and recorded. If the last step leads back to `start`, the last frames are
    the past. Otherwise there is none. With frames that are 1,000 generations apart, a GIF of a
    256×256 world is thus 1.4 times as fast as with a second run.
    """
    first = view_of(next(run))
    views = chain([first], map(view_of, islice(run, frames - 1)))
    if frames * first.size > _MOST_RECORDED_CELLS:
        return iter(()), views
    packed = [np.packbits(view) for view in views]

    def unpacked(frame: int) -> NDArray[np.uint8]:
        return np.unpackbits(packed[frame % frames], count=first.size).reshape(first.shape)

    loops = False
    with suppress(MemoryError):  # Only the step beyond the frames has outgrown `max_memory`.
        loops = _same(start, next(run))
    return map(unpacked, range(-OLDEST if loops else 0, 0)), map(unpacked, range(frames))


def _same(start: Pattern | World, end: Pattern | World) -> bool:
    if isinstance(start, World) and isinstance(end, World):
        return np.array_equal(start.cells, end.cells)
    return start == end
