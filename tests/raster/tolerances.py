"""How far the kernels may be from pyref's real numbers, in levels out of 255.

Only samples and coverage are approximate. The classes here hold ours to these tolerances, and then
hand them to pyref, so that outlines, tints, blends and order can still be compared exactly.
"""

import itertools
from dataclasses import replace

from fastcore.raster import Canvas, Sprite
from pyref import raster as pyref
from pyref.areas import sides
from tests.raster.helpers import drawn, picture

FILTERED = 4  # A sample by the bilinear filter, or by either filter of a map.
POLYGON, STROKE, CIRCLE, RING, QUADRILATERAL = 2, 12, 12, 24, 28  # Coverage.
NEAR_A_BOUNDARY = 2**-15  # In texels. So near, a turned sprite's pixel may take either side.


def with_our_samples(commands):
    """pyref's commands, with those that sample approximately replaced."""
    return [
        OurSamples(command)
        if isinstance(command, pyref.Draw) and (command.filter == "bilinear" or command.angle % 90)
        else command
        for command in commands
    ]


class OurSamples(pyref.Source):
    def __init__(self, draw):
        self.draw, self.blend = draw, draw.blend

    def fragments(self, width, height):
        plain = replace(self.draw, tint=(255, 255, 255), alpha=255, blend="copy")
        options = dict(vars(plain))
        ours = picture(drawn((width, height), Sprite(options.pop("sprite")), **options))
        texels = [list(map(pyref.premultiply, row)) for row in plain.sprite]
        tint = pyref.premultiply((*self.draw.tint, self.draw.alpha))
        points = pyref.sample_points(plain, width, height)
        for (x, y, exact, _), (*_, u, v) in zip(
            pyref.fragments(plain, width, height), points, strict=True
        ):
            sample = pyref.premultiply(ours[y][x])
            if plain.filter == "bilinear":
                assert max(abs(a - b) for a, b in zip(sample, exact, strict=True)) <= FILTERED
            elif sample != exact:
                shifts = itertools.product((0, NEAR_A_BOUNDARY), repeat=2)
                assert sample in [pyref.nearest(texels, u - i, v - j) for i, j in shifts]
            yield x, y, pyref.tinted(sample, tint), 255


def is_small_and_convex(points):
    """Whether a polygon is one of the quadrilaterals whose coverage may be estimated."""
    steps = [end - start for start, end in sides([complex(*point) for point in points])]
    turns = {(one.conjugate() * other).imag > 0 for one, other in sides(steps)}
    return len(points) == 4 and len(turns) == 1 and max(map(abs, steps)) < 70


class OurCoverage(pyref.Source):
    """`queue` draws the shape on a canvas, in the colour that it is given."""

    def __init__(self, shape, queue):
        self.shape, self.blend, self.queue = shape, shape.blend, queue

    def fragments(self, width, height):
        shape, canvas = self.shape, Canvas(width, height)
        self.queue(canvas, "white")
        ours, color = canvas.to_array()[..., 0].tolist(), pyref.premultiply(shape.color)
        if isinstance(shape, pyref.Circle):
            tolerance = CIRCLE
        else:
            tolerance = QUADRILATERAL if is_small_and_convex(shape.points) else POLYGON
        for x, y, _, exact in pyref.fragments(shape, width, height):
            assert abs(ours[y][x] - exact) <= (tolerance if shape.smooth else 0)
            yield x, y, pyref.tinted(color, (ours[y][x],) * 4), ours[y][x]
