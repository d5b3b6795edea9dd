"""Sprites against pyref and against filling the frame, and at ten times the commands.

Memory is the growth of a new process's resident set while it queues and draws one frame.
"""

import numpy as np
import pytest

from bench.raster.scenes import HEIGHT, SCENES, WIDTH, scatter, spin
from bench.raster.with_fastcore import Fastcore
from fastcore.raster import Canvas, Sprite
from pyref import raster as pyref
from tests.raster.helpers import picture
from tests.support import ROOT, run_python


def test_pyref(clock, report):
    scene, size = spin(8, "bilinear"), (192, 108)
    scene.x, scene.y = scene.x / 10, scene.y / 10
    commands = [
        pyref.Draw(*command, scene.anchor, filter=scene.filter)
        for command in scene.commands([picture(pixels) for pixels in scene.sprites])
    ]
    sprites = [Sprite(pixels) for pixels in scene.sprites]

    def draw():
        canvas = Canvas(*size)
        canvas.draw_many(sprites, scene.index, scene.x, scene.y, **scene.options)
        canvas.render(threads=1)
        return canvas

    ours = clock("fastcore", draw)
    theirs = clock("pyref", lambda: pyref.render(pyref.blank(*size), commands), rounds=1)
    assert abs(ours.result.to_array() - np.array(theirs.result)).max() <= 4
    report.reference("Sprites, 8 turned and filtered", ours, theirs)


def test_tiles_against_filling_the_frame(clock, report):
    frame = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    ours = clock("fastcore", Fastcore(SCENES["tiles"]).draw)
    report.limit("Sprites `tiles`", ours, clock("memset of the frame", lambda: frame.fill(1)))


def test_one_pixel_that_fills_the_frame(clock, report):
    canvas, dot = Canvas(WIDTH, HEIGHT), Sprite([[9]])

    def draw():
        canvas.draw(dot, 0, 0, scale=40_000, angle=10, anchor=(0.5, 0.5), filter="bilinear")
        canvas.render(threads=1)

    seconds = clock("fastcore", draw).seconds
    assert (canvas.to_array() == (9, 9, 9, 255)).all()
    report.figure("Sprites: one pixel at scale 40,000", 1e3 * seconds, "ms", at_most=16.7)


def memory_of(scene):
    return int(
        run_python(
            f"""
            import resource
            from bench.raster.scenes import scatter, spin
            from bench.raster.with_fastcore import Fastcore

            def resident():
                with open("/proc/self/statm") as statm:
                    return int(statm.read().split()[1]) * resource.getpagesize()

            tool = Fastcore({scene})
            tool.clear()
            before = resident()
            tool.draw()
            print(resident() - before)
            """,
            cwd=ROOT,
        )
    )


@pytest.mark.parametrize("name", ["discs", "rotated"])
def test_growth(clock, report, name):
    make, extra = (scatter, ()) if name == "discs" else (spin, ("nearest",))
    counts = 100_000, 1_000_000
    seconds = [clock(n, Fastcore(make(n, *extra)).draw, rounds=3).seconds for n in counts]
    memory = [memory_of(f"{make.__name__}({n}, *{extra})") for n in counts]
    report.growth(f"Sprites `{name}`, 100,000 commands and a million", seconds, memory)
