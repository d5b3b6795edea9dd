"""The benchmark's scenes, on an opaque 1920x1080 frame."""

from dataclasses import dataclass

import numpy as np

WIDTH, HEIGHT = 1920, 1080
BACKGROUND = (20, 30, 40)


@dataclass
class Scene:
    sprites: list[np.ndarray]  # Straight-alpha RGBA.
    index: np.ndarray
    x: np.ndarray
    y: np.ndarray
    angle: np.ndarray | float = 0.0
    scale: np.ndarray | float = 1.0
    anchor: tuple[float, float] = (0.0, 0.0)
    filter: str = "nearest"

    @property
    def transformed(self):
        return np.ndim(self.angle) > 0

    @property
    def options(self):
        return {name: getattr(self, name) for name in ("angle", "scale", "anchor", "filter")}

    def commands(self, sprites):
        """(sprite, x, y, angle, scale) in Python numbers, with a tool's own form of the sprites."""
        columns = np.broadcast_arrays(self.index, self.x, self.y, self.angle, self.scale)
        rows = zip(*(column.ravel().tolist() for column in columns), strict=True)
        return [(sprites[index], *rest) for index, *rest in rows]


def disc(size, seed, peak_alpha=255):
    """A shaded disc with a soft edge."""
    y, x = np.mgrid[:size, :size] + 0.5
    edge = np.clip((size / 2 - np.hypot(x - size / 2, y - size / 2)) / (size / 8), 0, 1)
    color = np.random.default_rng(seed).integers(40, 200, 3) + np.dstack([x, y, x]) * 50 / size
    return np.dstack([color, np.rint(edge * peak_alpha)]).astype(np.uint8)


def scatter(count, share=1):
    """Discs of 32 pixels, in the top left `1 / share` of the frame's width and height."""
    rng = np.random.default_rng(1)
    return Scene(
        [disc(32, i) for i in range(8)],
        rng.integers(0, 8, count),
        rng.integers(0, WIDTH // share - 31, count),
        rng.integers(0, HEIGHT // share - 31, count),
    )


def sparse(count):
    """Discs of 32 pixels, each somewhere in a cell of its own, so that none touches another."""
    rng, cell = np.random.default_rng(1), 40
    cells = rng.choice((HEIGHT // cell) * (WIDTH // cell), count, replace=False)
    y, x = cell * np.array(divmod(cells, WIDTH // cell)) + rng.integers(0, cell - 31, (2, count))
    return Scene([disc(32, i) for i in range(8)], rng.integers(0, 8, count), x, y)


def spin(count, filter, peak_alpha=255):
    """Discs of 64 pixels, each turned and scaled."""
    rng = np.random.default_rng(1)
    return Scene(
        [disc(64, i, peak_alpha) for i in range(8)],
        rng.integers(0, 8, count),
        rng.uniform(0, WIDTH, count),
        rng.uniform(0, HEIGHT, count),
        angle=rng.uniform(0, 360, count),
        scale=rng.uniform(0.5, 2, count),
        anchor=(0.5, 0.5),
        filter=filter,
    )


def tile_map():
    """Opaque tiles of 16 pixels that cover the frame."""
    rng = np.random.default_rng(1)
    y, x = np.mgrid[0:HEIGHT:16, 0:WIDTH:16]
    tiles = rng.integers(0, 256, (8, 16, 16, 4), dtype=np.uint8)
    tiles[..., 3] = 255
    return Scene(list(tiles), rng.integers(0, 8, x.size), x.ravel(), y.ravel())


SCENES = {
    "sparse": sparse(500),  # A quarter of the frame is drawn on, and nothing is hidden.
    "discs": scatter(10_000),
    "crowd": scatter(10_000, share=2),
    "tiles": tile_map(),
    "rotated": spin(2_000, "nearest"),
    "smooth": spin(2_000, "bilinear"),
    "smoke": spin(2_000, "bilinear", peak_alpha=128),  # Nothing is opaque, so nothing is hidden.
}


def batch():
    """256 frames of 84x84 with 20 sprites each, 12 of them rotated, and their opaque background."""
    rng = np.random.default_rng(1)
    shape = (256, 20)
    angle = rng.uniform(0, 360, shape)
    angle[:, 12:] = 0
    background = rng.integers(0, 30, (84, 84, 4), dtype=np.uint8)
    background[..., 3] = 255
    sprites = [disc(12, i) for i in range(8)]
    x, y = rng.uniform(0, 84, (2, *shape))
    index = rng.integers(0, 8, shape)
    return Scene(sprites, index, x, y, angle=angle, anchor=(0.5, 0.5)), background
