"""Random commands of every kind, each as a call of ours and as pyref's command."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fastcore.raster import Camera, Sprite, TileMap
from pyref import raster as pyref
from tests.raster.helpers import BLENDS, noise, picture


def lettering(text, font=None):
    """The first two fields of pyref's `Text`."""
    font = font or ImageFont.load_default(16)
    width, height, margin = font.getlength(text), sum(font.getmetrics()), int(font.size)
    image = Image.new("L", (int(width) + 2 * margin, height + 2 * margin))
    ImageDraw.Draw(image).text((margin, margin), text, 255, font)
    return np.asarray(image).tolist(), (margin, margin, width, height)


def scene(seed, width, height, y_sign=1):
    """(verb, arguments, options, command) for each. Nothing in it is estimated, once it is hard."""
    rng = np.random.default_rng(seed)

    def points(count):
        return rng.uniform(-3, (width + 3, height + 3), (count, 2)).tolist()

    for verb in rng.permutation(["rects", "circles", "polygons", "polylines", "text", "draw"] * 2):
        color = (*rng.integers(0, 256, 3).tolist(), int(rng.choice([255, 140])))
        clip = (2, 1, width - 5, height - 3) if rng.random() < 0.3 else None
        style = {"blend": str(rng.choice(BLENDS)), "clip": clip}
        hard, (x, y) = style | {"smooth": False}, points(1)[0]
        outline = float(rng.choice([0, 1.3]))
        if verb == "rects":
            (w, h), angle = rng.uniform(-14, 14, 2).tolist(), rng.uniform(0, 90)
            corners = pyref.rect_points(x, y * y_sign, w, h * y_sign, angle, (0.2, 1))
            corners = [(x, y * y_sign) for x, y in corners]
            command = pyref.Polygon(corners, color, hole=pyref.rect_hole(corners, outline), **hard)
            own = {"angle": angle, "anchor": (0.2, 1), "outline": outline}
            yield verb, (x, y, w, h, color), hard | own, command
        elif verb == "circles":
            arguments, options = (x, y, rng.uniform(1, 6), color), hard | {"outline": outline}
            yield verb, arguments, options, pyref.Circle(*arguments, **options)
        elif verb == "polygons":
            arguments = points(rng.integers(3, 6)), color
            yield verb, arguments, hard, pyref.Polygon(*arguments, **hard)
        elif verb == "polylines":
            arguments, options = (points(3), color), hard | {"width": rng.uniform(0.5, 4)}
            yield verb, arguments, options, pyref.Polyline(*arguments, **options)
        elif verb == "text":
            # Where a colour replaces what it covers, an edge is rounded once and not twice.
            color, options = (*color[:3], 140), style | {"anchor": (0.5, 0.7), "blend": "over"}
            command = pyref.Text(*lettering("g4"), x, y, color, **options)
            yield verb, ("g4", x, y, color), options, command
        else:
            pixels, options = noise(seed, 5, 4), style | {"alpha": 200}
            command = pyref.Draw(picture(pixels), x, y, **options)
            yield verb, (Sprite(pixels), x, y), options, command


def queue(context, calls, **more):
    for verb, arguments, options, _ in calls:
        getattr(context, verb)(*arguments, **options | (more if "smooth" in options else {}))


def busy(context, n=1):
    """Shapes, sprites and a map, which are `n` times as large."""
    rng, tiles = np.random.default_rng(1), Sprite(noise(1, 16, 8)).split(8, 8)
    context.camera = Camera(60, 40, zoom=1.25 * n, angle=20)
    context.draw_map(TileMap(tiles, rng.integers(0, 2, (8, 12))), clip=(0, 5 * n, 90 * n, 60 * n))
    x, y = rng.uniform(0, 120, (2, 200))
    context.draw_many(tiles, 1, x, y, angle=x, filter="bilinear")
    context.circles(x, y, 4, (200, 30, 90, 99), outline=2, smooth=False)
    context.polygons(rng.uniform(0, 120, (9, 4, 2)), (0, 90, 0), blend="add", smooth=False)
