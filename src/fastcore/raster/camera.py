"""The part of a world that a frame shows."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastcore.raster.options import Pair
from fastcore.runtime.checks import brief, flag

_FIELDS = ("x", "y", "zoom", "angle")
_MAX_ZOOM = 1e9
_RULES = dict.fromkeys(_FIELDS, "finite") | {"zoom": f"above 0 and at most {_MAX_ZOOM:,.0f}"}


@dataclass(frozen=True, eq=False)
class Camera:
    """Where a frame looks. Assign one to `Canvas.camera` or `Batch.camera`.

    A camera never changes, so assign a new one to move. For a `Batch` of B frames, any field may
    be an array of shape (B,).

    Attributes:
        x: Across the world, the point that appears at the centre of the frame.
        y: Likewise, down the world.
        zoom: How many pixels of the frame one unit of the world takes. It must be above 0.
        angle: Degrees, counter-clockwise. A sprite at this angle appears upright.
        y_up: Whether the world's y points up. Sprites, maps and text stay upright.

    >>> from fastcore.raster import Camera
    >>> Camera(100, 50, zoom=2).to_frame(110, 50, size=(640, 480))
    (340.0, 240.0)
    """

    x: Any = 0
    y: Any = 0
    _: KW_ONLY
    zoom: Any = 1
    angle: Any = 0
    y_up: bool = False

    def __post_init__(self) -> None:
        fields, lengths = vars(self), set()
        for name in _FIELDS:
            value = fields[name] = _checked(name, fields[name])
            if type(value) is not float and len(value) != 1:
                lengths.add(len(value))
        if len(lengths) > 1:
            raise ValueError(f"a camera's arrays must have one length, not {sorted(lengths)}")
        fields["y_up"] = flag("y_up", self.y_up)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Camera) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def to_frame(self, x: ArrayLike, y: ArrayLike, *, size: Pair) -> tuple[Any, Any]:
        """Where a point of the world appears in a frame of `size`, which is (width, height)."""
        down = np.subtract(self.y, y) if self.y_up else np.subtract(y, self.y)
        across, down = _turned(np.subtract(x, self.x), down, self.angle)
        return _plain(across * self.zoom + size[0] / 2), _plain(down * self.zoom + size[1] / 2)

    def to_world(self, x: ArrayLike, y: ArrayLike, *, size: Pair) -> tuple[Any, Any]:
        """The point of the world that appears at (x, y) in a frame, such as under the mouse."""
        across, down = np.subtract(x, size[0] / 2), np.subtract(y, size[1] / 2)
        across, down = _turned(across / self.zoom, down / self.zoom, -self.angle)
        return _plain(across + self.x), _plain(self.y - down if self.y_up else self.y + down)

    def _key(self) -> tuple[tuple[float, ...], ...]:
        return tuple(tuple(np.ravel(getattr(self, name)).tolist()) for name in (*_FIELDS, "y_up"))


def _checked(name: str, value: Any) -> Any:
    """A float, or a read-only array of our own."""
    low, high = (0, _MAX_ZOOM) if name == "zoom" else (-1e308, 1e308)
    if isinstance(value, float) or (isinstance(value, int) and not isinstance(value, bool)):
        if not low < value <= high:
            raise ValueError(f"a camera's {name} must be {_RULES[name]}, not {brief(value)}")
        return float(value)
    array = np.asarray(value)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"a camera's {name} must be a number or an array, not {brief(value)}")
    if array.ndim > 1:
        raise ValueError(f"a camera's {name} must be a number or (B,), not of shape {array.shape}")
    array = array.astype(np.float64)
    allowed = (array > low) & (array <= high)
    if not allowed.all():
        raise ValueError(f"a camera's {name} must be {_RULES[name]}, not {array[~allowed][0]}")
    array.flags.writeable = False
    return _plain(array)


def _turned(across: Any, down: Any, degrees: Any) -> tuple[Any, Any]:
    """Clockwise, as y points down."""
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return across * cosine - down * sine, across * sine + down * cosine


def _plain(value: Any) -> Any:
    return value if value.ndim else float(value)
