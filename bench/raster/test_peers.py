"""Sprite scenes against the fastest of pygame-ce, skia-python and blend2d-python.

Each tool draws a scene over and over on its own opaque 1920x1080 frame, whose clearing is not
timed. Our time includes queuing the commands. Each `with_*.py` says how its tool is driven. Where
it has several ways, each is timed, and the fastest counts.

The peers run on one thread in every row. blend2d-python cannot make Blend2D's threaded context, and
it and skia-python hold the GIL as they draw. pygame's `rotozoom` gains from a second Python thread,
but not enough to overtake Skia on one.

A canvas of ours is then compared with pygame's display as a target, and one `draw` with one `blit`.
"""

from functools import partial

import numpy as np
import pygame
import pytest
import skia

from bench.raster import scenes, with_pygame
from bench.raster.scenes import SCENES
from bench.raster.with_blend2d import Blend2d
from bench.raster.with_fastcore import Fastcore
from bench.raster.with_pygame import Pygame
from bench.raster.with_skia import Skia, SkiaAtlas
from fastcore.raster import Batch, Canvas, Sprite, render_batch

# On one thread and on two.
TARGETS = {
    "sparse": (1.2, 2),
    "discs": (1.8, 3.3),
    "crowd": (3, 5.5),
    "tiles": (1.5, 2.2),
    "rotated": (6, 11),
    "smooth": (4.5, 8.5),
    "smoke": (2.2, 4.2),
}
SCALING = {"discs": 1.8, "crowd": 1.8, "rotated": 1.8}


def first_frame(tool):
    tool.clear()
    tool.draw()
    return tool.pixels().astype(int)


def peers_for(scene):
    return {
        **{f"{Pygame.name} ({form})": peer for form, peer in Pygame.forms(scene).items()},
        Skia.name: Skia(scene),
        f"{Skia.name} (atlas)": SkiaAtlas(scene),
        Blend2d.name: Blend2d(scene),
    }


@pytest.mark.parametrize("name", SCENES)
def test_scene(clock, report, name):
    scene = SCENES[name]
    frame, peers = first_frame(Fastcore(scene)), []
    for form, peer in peers_for(scene).items():
        # pygame puts a turned sprite on whole pixels, and the tools round and filter differently.
        assert abs(first_frame(peer) - frame).mean() < (4 if scene.transformed else 0.5), form
        rounds = 3 if scene.transformed else 20
        peers.append(clock(f"{form}, 1 thread", peer.draw, rounds=rounds))

    ours = []
    for threads, target in enumerate(TARGETS[name], 1):
        tool = Fastcore(scene, threads)
        assert (first_frame(tool) == frame).all()
        ours.append(
            clock(f"fastcore, {threads} thread{'s' * (threads > 1)}", tool.draw, threads=threads)
        )
        work = f"Sprites `{name}`, {threads} thread{'s' * (threads > 1)}"
        report.versus(work, ours[-1], *peers, target=target)
    if name in SCALING:
        report.versus(
            f"Sprites `{name}`, 2 threads against 1", ours[1], ours[0], target=SCALING[name]
        )

    display = Fastcore(scene, target=with_pygame.display())
    assert (first_frame(display) == frame).all()
    slowdown = clock("display", display.draw).seconds / ours[0].seconds
    report.figure(f"Sprites `{name}`: on pygame's display", slowdown, "× our canvas", at_most=1.1)


@pytest.mark.parametrize("name", ["discs", "rotated", "smooth"])
def test_pixels_match_skia(report, name):
    theirs = first_frame(Skia(SCENES[name], skia.kRGBA_8888_ColorType))
    difference = abs(first_frame(Fastcore(SCENES[name])) - theirs)
    if name == "discs":
        assert not difference.any()
    else:
        share = 100 * (difference > 2).mean()
        assert share <= 0.2
        report.figure(f"Sprites `{name}`: values over 2 from Skia's", share, "%", at_most=0.2)


def test_batch(clock, report):
    scene, background = scenes.batch()
    theirs = clock("pygame-ce", with_pygame.batch_drawer(scene, background))
    commands = [Sprite(pixels) for pixels in scene.sprites], scene.index, scene.x, scene.y
    options = scene.options | {"size": (84, 84), "background": Sprite(background)}
    for threads, target in ((1, 3), (2, 5.5)):
        call = partial(render_batch, *commands, threads=threads, **options)
        ours = clock("fastcore", call, threads=threads)
        assert abs(ours.result.astype(int) - theirs.result).mean() < 4
        work = f"`render_batch`, 256 frames of 84×84, {threads} thread{'s' * (threads > 1)}"
        report.versus(work, ours, theirs, target=target)


def test_queuing_one_sprite(clock, report):
    """Against the cheapest blit there is: an opaque tile in the display's format."""
    pixels, screen = SCENES["tiles"].sprites[0], with_pygame.display()
    sprite, surface, canvas = Sprite(pixels), with_pygame.surface(pixels), Canvas(*screen.size)
    places = [(x, y) for y in range(0, 160, 16) for x in range(0, 1600, 16)]

    def draw():
        canvas.clear()
        for x, y in places:
            canvas.draw(sprite, x, y)

    def blit():
        for place in places:
            screen.blit(surface, place)

    cost = clock("fastcore", draw).seconds / clock("pygame-ce", blit).seconds
    drawn = pygame.surfarray.array3d(screen).swapaxes(0, 1)
    assert np.array_equal(canvas.to_array()[:160, :1600, :3], drawn[:160, :1600])
    report.figure("Sprites: queuing one `draw`", cost, "× a 16×16 blit", at_most=1.5)


def test_grey_batch(clock, report):
    scene, background = scenes.batch()
    theirs = clock("pygame-ce, in RGB", with_pygame.batch_drawer(scene, background))
    commands = [Sprite(pixels) for pixels in scene.sprites], scene.index, scene.x, scene.y
    batch, backdrop = Batch(256, 84, 84), Sprite(background)
    out = np.empty((256, 84, 84), np.uint8)

    def draw():
        batch.clear(backdrop)
        batch.draw_many(*commands, **scene.options)
        return batch.render(grey=True, out=out, threads=1)

    ours = clock("fastcore", draw)
    assert abs(ours.result - theirs.result @ (0.299, 0.587, 0.114)).mean() < 4
    report.versus("`Batch`, 256 grey frames of 84×84, 1 thread", ours, theirs)
