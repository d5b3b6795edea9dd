"""Makes the pictures of the manual's pages on sprites. Run it from the repository's root."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from fastcore.cli.sprites.scenes import galaxy
from fastcore.raster import Canvas, Sprite

FOLDER = Path("docs/img")
COLORS = {".": (0, 0, 0, 0), "o": (255, 150, 40, 255), "w": (255,) * 4, "k": (20, 20, 30, 255)}
FISH = """
    ......oo....
    o...oowooo..
    oo.ooowoooo.
    ooooowwookoo
    ooooowwooooo
    oo.ooowoooo.
    o...oowooo..
    ......o.....
"""
OPTIONS: dict[str, dict[str, Any]] = {
    "plain": {},
    "angle": {"angle": 30},
    "scale": {"scale": 1.5},
    "bilinear": {"angle": 30, "scale": 1.5, "filter": "bilinear"},
    "flip": {"scale": (-1, 1)},
    "tint": {"tint": (120, 255, 120)},
    "alpha": {"alpha": 110},
    "add": {"blend": "add"},
    "multiply": {"blend": "multiply"},
    "clip": {"clip": (0, 0, 36, 48)},
}


def main() -> None:
    texels = np.array([[COLORS[letter] for letter in row] for row in FISH.split()])
    fish = Sprite(np.pad(texels.repeat(3, axis=0).repeat(3, axis=1), ((1, 1), (1, 1), (0, 0))))
    water = Sprite([[(30, 80, 140), (90, 160, 200)], [(90, 160, 200), (30, 80, 140)]])
    canvas = Canvas(64, 48)
    for name, options in OPTIONS.items():
        canvas.draw(water, 0, 0, scale=(32, 24))
        canvas.draw(fish, 32, 24, anchor=(0.5, 0.5), **options)
        canvas.save(FOLDER / f"raster-{name}.png")

    canvas = Canvas(800, 450)
    galaxy(canvas.size, 5000, [])(canvas, 0)
    Image.fromarray(canvas.to_array()[..., :3]).save(FOLDER / "raster-galaxy.jpg", quality=88)

    game, batch = FOLDER / "raster-game.png", FOLDER / "raster-batch.png"
    for arguments in (["pygame_game.py", "70", game], ["batched_environment.py", batch]):
        command = [sys.executable, f"examples/{arguments[0]}", *arguments[1:]]
        subprocess.run(command, check=True, env=os.environ | {"SDL_VIDEODRIVER": "dummy"})
    with Image.open(game) as screenshot:
        screenshot.quantize(method=Image.Quantize.FASTOCTREE).save(game, optimize=True)


if __name__ == "__main__":
    main()
