"""Checks a user's colours, and makes the default ones."""

from collections.abc import Sequence, Sized
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._arrays.cells import OLDEST
from fastcore.life._rules.forms.definition import Colors
from fastcore.runtime.checks import brief
from fastcore.runtime.colors import named_color

Palette: TypeAlias = ArrayLike | Sequence[str | Sequence[float]]

_BACKGROUND = (12, 14, 24)
# From birth to old age, like an ember that cools.
_EMBER = ((255, 250, 220), (255, 196, 64), (244, 104, 62), (196, 62, 140), (70, 110, 220))


def as_palette(
    palette: Palette | None, *, states: int = 2, colors: Colors = ()
) -> NDArray[np.uint8]:
    """`palette` as (N, 3) bytes. The default one runs its course over a Generations rule's
    `states`, or with two over the ages, and takes what `colors` the rule has."""
    if palette is None:
        default = _default_palette(states if states > 2 else OLDEST + 1).copy()
        for state, color in enumerate(colors):
            default[state] = color or default[state]
        return default
    return _checked(palette)


def _checked(palette: Any) -> NDArray[np.uint8]:
    if isinstance(palette, str) or not isinstance(palette, Sized):
        raise TypeError(f"palette must be a list of colours, not {brief(palette)}")
    if not 1 <= len(palette) <= 256:
        raise ValueError(f"palette must have 1 to 256 colours, not {len(palette):,}")
    listed: Any = np.asarray(palette).tolist() if hasattr(palette, "__array__") else palette
    colors = np.array([_channels(color) for color in listed])
    if colors.dtype.kind not in "iuf":
        raise TypeError(f"palette must hold colours' names or numbers, not {brief(palette)}")
    if not (colors.min() >= 0 and colors.max() <= 255):
        raise ValueError(f"palette must have channels from 0 to 255, not {brief(palette)}")
    if colors.dtype.kind == "f":
        if 0 < colors.max() <= 1:
            raise TypeError("palette's channels run from 0 to 1; scale them to integers up to 255")
        colors = colors + 0.5
    return colors.astype(np.uint8)


def _channels(color: Any) -> tuple[Any, ...]:
    """Red, green and blue, which are not yet checked."""
    channels = named_color("a colour of palette", color) if isinstance(color, str) else color
    if not hasattr(channels, "__len__") or len(channels) not in (3, 4):
        raise ValueError(f"a colour of palette must be a name or (r, g, b), not {brief(color)}")
    red, green, blue, *alpha = channels
    if alpha not in ([], [255]):
        raise ValueError(f"a colour of palette must be opaque, with alpha 255, not {brief(color)}")
    return red, green, blue


@cache
def _default_palette(states: int) -> NDArray[np.uint8]:
    # Most cells die young, so the colours change fastest at first.
    along = np.sqrt(np.arange(255) / max(states - 2, 1)) * (len(_EMBER) - 1)
    channels = [np.interp(along, range(len(_EMBER)), channel) for channel in np.transpose(_EMBER)]
    colors = np.vstack([_BACKGROUND, np.transpose(channels).round()]).astype(np.uint8)
    colors.flags.writeable = False
    return colors
