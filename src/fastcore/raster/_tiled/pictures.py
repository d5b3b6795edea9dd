"""Finds the files that a Tiled map names, and loads its pictures."""

from pathlib import Path

import numpy as np

from fastcore.raster._pictures.pillow import load_pixels
from fastcore.raster._tiled.documents import Node
from fastcore.raster.sprite import Sprite

MAX_REPEATED_PIXELS = 1 << 24  # In pictures that are loaded again, with another transparent colour.
MAX_CUT_PIXELS = 1 << 29  # In the tiles that are cut from pictures.

NO_PICTURE = Sprite(np.zeros((0, 0, 4), np.uint8))


def find_file(folder: Path, name: str, kind: str) -> Path:
    """A backslash is a part of the name, or else divides folders as on Windows."""
    for path in (folder / name, folder / name.replace("\\", "/")):
        try:
            if path.is_file():
                return path
        except OSError as error:
            raise ValueError(
                f"the {kind} {str(path)[:1000]!r} cannot be read: {error.strerror}"
            ) from None
    raise ValueError(f"the {kind} {str(path)[:1000]!r} is missing")


def has_picture(node: Node) -> bool:
    return "embedded" in node or bool(node.text("image", ""))


class Pictures:
    """Loads each picture once, however often a map names it."""

    def __init__(self) -> None:
        self._loaded: dict[Path, dict[object, Sprite]] = {}  # By their transparent colours.
        self._failed: dict[Path, str] = {}
        self._repeated_pixels = self._cut_pixels = 0

    def of(self, node: Node, folder: Path) -> Sprite:
        if "embedded" in node:
            raise ValueError("embedded pictures are not supported; save each as a file")
        path, key = find_file(folder, node.text("image"), "picture"), node.color("transparentcolor")
        file = path.resolve()
        if file in self._failed:
            raise ValueError(self._failed[file])
        by_key = self._loaded.setdefault(file, {})
        if key not in by_key:
            if by_key:
                self._count_repeat(next(iter(by_key.values())))
            try:
                by_key[key] = _load(path, key)
            except ValueError as error:
                self._failed[file] = str(error)
                raise
        return by_key[key]

    def cut(self, picture: Sprite, x: int, y: int, width: int, height: int) -> Sprite:
        """A tile shares its picture's texels, but takes time and masks of its own."""
        if (x, y, width, height) == (0, 0, *picture.size):
            return picture
        if self._cut_pixels > MAX_CUT_PIXELS:
            raise ValueError(f"a map's tiles may have at most {MAX_CUT_PIXELS:,} pixels in all")
        tile = picture.region(x, y, width, height)
        self._cut_pixels += width * height
        return tile

    def _count_repeat(self, picture: Sprite) -> None:
        total = self._repeated_pixels + picture.width * picture.height
        if total > MAX_REPEATED_PIXELS:
            raise ValueError(
                f"a map may load at most {MAX_REPEATED_PIXELS:,} pixels again for other "
                "transparent colours; give each picture the same one wherever it is used"
            )
        self._repeated_pixels = total


def _load(path: Path, key: tuple[int, ...] | None) -> Sprite:
    """Like Tiled, it pays no heed to an EXIF tag that turns the picture."""
    pixels = load_pixels(path, heed_exif=False)
    if key:
        keyed = np.empty((*pixels.shape[:2], 4), np.uint8)
        keyed[..., 3] = 255
        keyed[..., : pixels.shape[2]] = pixels
        pixels, words = keyed, keyed.view(np.uint32)
        words[words == np.frombuffer(bytes(key), np.uint32)] = 0
    return Sprite(pixels)
