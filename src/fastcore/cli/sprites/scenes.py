"""The scenes of `fastcore sprites`. Each loops as its phase goes from 0 to 1."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.raster import Canvas, Sprite

Frame: TypeAlias = Callable[[Canvas, float], None]
"""Queues one frame, at a phase."""

_CENTRE = (0.5, 0.5)
_NIGHT = (16, 20, 32)


def galaxy(size: tuple[int, int], count: int, sprites: Sequence[Sprite]) -> Frame:
    """Additive, tinted stars in two spiral arms, inside a ring of ships."""
    rng = np.random.default_rng(7)
    width, height = size
    sky = Sprite(rng.integers((4, 4, 16), (26, 16, 52), (5, 8, 3)))
    glow, ships = [_glow()], sprites or [_ship()]
    radius = rng.random(count) ** 0.8
    bearing = 7 * radius + np.pi * rng.integers(0, 2, count) + rng.normal(0, 0.3, count)
    stray = rng.normal(0, 0.025, (2, count))
    tint = _blend_colors(radius, (255, 190, 110), (235, 90, 170), (60, 130, 255))
    scale = (0.08 + rng.random(count) ** 8) * height / 600
    alpha = np.clip(30 / (scale * 600 / height), 0, 255) * (0.35 + 0.65 * radius)
    ring = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ship_tint = _white_if(sprites, 175 + 80 * np.cos(ring[:, None] + [0, 2.1, 4.2]))

    def frame(canvas: Canvas, phase: float) -> None:
        canvas.draw(sky, 0, 0, scale=(width / sky.width, height / sky.height), filter="bilinear")
        turn = bearing - 2 * np.pi * phase
        x = width * (0.5 + 0.4 * (radius * np.cos(turn) + stray[0]))
        y = height * (0.5 + 0.36 * (radius * np.sin(turn) + stray[1]))
        look: dict[str, Any] = {"anchor": _CENTRE, "filter": "bilinear"}
        canvas.draw_many(glow, 0, x, y, scale=scale, tint=tint, alpha=alpha, blend="add", **look)
        turn = ring + 2 * np.pi * phase
        canvas.draw_many(
            ships,
            np.arange(len(ring)) % len(ships),
            width * (0.5 + 0.46 * np.cos(turn)),
            height * (0.5 + 0.44 * np.sin(turn)),
            angle=np.degrees(np.arctan2(-height * np.cos(turn), -width * np.sin(turn))),
            scale=height / 14 / max(ships[0].size),
            tint=ship_tint,
            **look,
        )

    return frame


def discs(size: tuple[int, int], count: int, sprites: Sequence[Sprite]) -> Frame:
    """Unturned sprites all over the frame."""
    return _wander(size, count, sprites or _balls())


def crowd(size: tuple[int, int], count: int, sprites: Sequence[Sprite]) -> Frame:
    """The same, all in one quadrant."""
    return _wander((size[0] // 2 - 40, size[1] // 2 - 40), count, sprites or _balls())


def rotated(size: tuple[int, int], count: int, sprites: Sequence[Sprite]) -> Frame:
    """Sprites that are turned, scaled and filtered."""
    rng = np.random.default_rng(7)
    ships = sprites or [_ship()]
    index, x, y = rng.integers(0, len(ships), count), *(rng.random((count, 2)) * size).T
    angle, spin = rng.uniform(0, 360, count), rng.choice([-360, 360], count)
    look: dict[str, Any] = {
        "scale": rng.uniform(0.3, 0.8, count),
        "tint": _white_if(sprites, rng.integers(70, 256, (count, 3))),
        "anchor": _CENTRE,
        "filter": "bilinear",
    }

    def frame(canvas: Canvas, phase: float) -> None:
        canvas.clear(_NIGHT)
        canvas.draw_many(ships, index, x, y, angle=angle + spin * phase, **look)

    return frame


SCENES = {scene.__name__: scene for scene in (galaxy, discs, crowd, rotated)}


def _wander(size: tuple[int, int], count: int, sprites: Sequence[Sprite]) -> Frame:
    rng = np.random.default_rng(7)
    index, (x, y) = rng.integers(0, len(sprites), count), (rng.random((count, 2)) * size).T
    across, down = rng.uniform(-16, 16, (2, count))

    def frame(canvas: Canvas, phase: float) -> None:
        sway = np.sin(2 * np.pi * phase)
        canvas.clear(_NIGHT)
        canvas.draw_many(sprites, index, x + sway * across, y + sway * down, anchor=_CENTRE)

    return frame


def _white_if(own_sprites: Sequence[Sprite], tint: NDArray[Any]) -> Any:
    """A user's sprites keep their colours."""
    return (255, 255, 255) if own_sprites else tint


def _blend_colors(position: NDArray[np.float64], *stops: tuple[int, int, int]) -> NDArray[Any]:
    places = np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(position, places, values) for values in np.transpose(stops)])


def _grid(side: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The x and y of each texel's centre, from -1 to 1."""
    y, x = (np.mgrid[:side, :side] + 0.5) * 2 / side - 1
    return x, y


def _sprite(color: Any, opacity: NDArray[np.float64]) -> Sprite:
    pixels = np.dstack([np.broadcast_to(color, (*opacity.shape, 3)), 255 * opacity])
    return Sprite(np.rint(pixels.clip(0, 255)).astype(np.uint8))


def _glow() -> Sprite:
    return _sprite(255, (1 - np.hypot(*_grid(48))).clip(0) ** 2)


def _ship() -> Sprite:
    """A grey arrowhead that points right."""
    x, y = _grid(64)
    depth = np.minimum(0.4 * (0.95 - x) - abs(y), x + 0.45 + 0.6 * abs(y))
    shade = np.where(y < 0, 255, 170) - 60 * abs(y)
    return _sprite(shade[..., None], 32 * depth)


def _balls() -> list[Sprite]:
    x, y = _grid(32)
    light = (1.25 - 0.6 * np.hypot(x + 0.35, y + 0.35))[..., None]
    colors = _blend_colors(np.linspace(0, 1, 8), (255, 190, 70), (235, 70, 130), (60, 140, 255))
    return [_sprite(color * light, 12 * (1 - np.hypot(x, y))) for color in colors]
