"""Makes the pictures of the manual's pages on sprites. Run it from the repository's root."""

import contextlib
import doctest
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from fastcore.cli.sprites.scenes import galaxy
from fastcore.raster import Canvas, Sprite
from fastcore.raster.options import Filter

FOLDER = Path("docs/img").resolve()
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
FILTERS: tuple[Filter, ...] = ("nearest", "bilinear", "smooth")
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


def draw_shapes() -> Canvas:
    canvas, steps = Canvas(480, 120, color="white"), np.arange(12)
    colors = np.c_[20 * steps, 120 + 0 * steps, 240 - 20 * steps, 170 + 0 * steps]
    spokes = np.exp(2j * np.pi * steps / 12)
    canvas.rects(60, 60, 36, 9, colors, angle=30 * steps, anchor=(-0.4, 0.5))
    canvas.circles(180 + 38 * spokes.real, 60 + 38 * spokes.imag, 1 + 1.3 * steps, colors)
    ends = 300 + 60j + np.outer((12, 52), spokes)
    x, y = ends.real, ends.imag
    canvas.lines(x[0], y[0], x[1], y[1], "black", width=0.2 + 0.3 * steps)
    star = 420 + 60j + spokes * np.resize((52, 22), 12)
    canvas.polygons(np.c_[star.real, star.imag], "darkorange")
    return canvas


def draw_filters(fish: Sprite) -> Canvas:
    """The pixels are shown four times as large."""
    small, large = Canvas(120, 40, color=(30, 80, 140)), Canvas(480, 160)
    for i, filter in enumerate(FILTERS):
        small.draw(fish, 40 * i + 2, 12, angle=20, scale=0.8, filter=filter)
        small.draw(fish, 40 * i + 26, 30, scale=0.25, filter=filter)
    large.draw(Sprite(small.to_array()), 0, 0, scale=4)
    return large


def run_guide() -> None:
    """Keep the pictures that the guide's examples save."""
    examples = doctest.script_from_examples(Path("docs/raster.md").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(examples, {})
        for name in ("ships.png", "fleet.png", "cart.png"):
            shutil.copy(name, FOLDER / f"raster-{name}")


def main() -> None:
    run_guide()

    texels = np.array([[COLORS[letter] for letter in row] for row in FISH.split()])
    fish = Sprite(np.pad(texels.repeat(3, axis=0).repeat(3, axis=1), ((1, 1), (1, 1), (0, 0))))
    water = Sprite([[(30, 80, 140), (90, 160, 200)], [(90, 160, 200), (30, 80, 140)]])
    canvas = Canvas(64, 48)
    for name, options in OPTIONS.items():
        canvas.draw(water, 0, 0, scale=(32, 24))
        canvas.draw(fish, 32, 24, anchor=(0.5, 0.5), **options)
        canvas.save(FOLDER / f"raster-{name}.png")

    draw_shapes().save(FOLDER / "raster-shapes.png")
    draw_filters(fish).save(FOLDER / "raster-filters.png")

    canvas = Canvas(800, 450)
    galaxy(canvas.size, 5000, [])(canvas, 0)
    Image.fromarray(canvas.to_array()[..., :3]).save(FOLDER / "raster-galaxy.jpg", quality=88)

    game, batch = FOLDER / "raster-game.png", FOLDER / "raster-batch.png"
    for arguments in (["pygame_game.py", "70", str(game)], ["batched_environment.py", str(batch)]):
        command = [sys.executable, f"examples/{arguments[0]}", *arguments[1:]]
        subprocess.run(command, check=True, env=os.environ | {"SDL_VIDEODRIVER": "dummy"})
    with Image.open(game) as screenshot:
        screenshot.quantize(method=Image.Quantize.FASTOCTREE).save(game, optimize=True)


if __name__ == "__main__":
    main()
