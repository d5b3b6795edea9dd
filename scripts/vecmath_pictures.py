"""Draws the collisions that the guide to vectors finds. Run it from the repository's root."""

import doctest
from pathlib import Path
from typing import Any

import numpy as np

from fastcore.raster import Canvas


def main() -> None:
    guide: dict[str, Any] = {}
    exec(doctest.script_from_examples(Path("docs/vecmath.md").read_text("utf-8")), guide)
    x, y = guide["centres"].T
    colors = np.full((len(x), 4), (40, 105, 180, 200))
    colors[guide["hit"]] = 225, 105, 30, 200
    canvas = Canvas(640, 240, color="white")
    canvas.circles(x, y, guide["radii"], colors)
    canvas.save("docs/img/vecmath-collisions.png")


if __name__ == "__main__":
    main()
