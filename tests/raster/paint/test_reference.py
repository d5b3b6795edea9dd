"""Every option, on every kind of target, against pyref."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Canvas, Sprite, render_batch
from pyref import raster as pyref
from tests.raster.helpers import BLENDS, FILTERS, disc, expected, noise, picture, queue
from tests.raster.tolerances import with_our_samples


def pick(rng, *options):
    return options[rng.integers(len(options))]


def random_sprite(rng):
    width, height = pick(rng, 1, 3, 8, 9, 16, 21, 32), pick(rng, 1, 2, 7, 12, 35)
    alphas = pick(rng, (255,), (0, 255), (None,), (0, 255, 255, 255, None))
    pixels = noise(rng.integers(2**32), width, height, alphas)
    if rng.random() < 0.4:  # Transparent sides and corners, which the renderer cuts off.
        y, x = np.mgrid[:height, :width]
        distance = abs(x - rng.integers(width)) + abs(y - rng.integers(height))
        pixels[distance > rng.integers(12)] = 0
    return picture(pixels)


def random_position(rng, side):
    """Ties of the edge rule are as likely as anything else."""
    whole = int(rng.integers(-8, side + 2))
    return whole + pick(rng, 0, 0, 0.5, 0.25, int(rng.integers(512)) / 512, rng.random())


def random_style(rng, width, height):
    x, y, across, down = rng.integers(-3, [width, height, width + 9, height + 9]).tolist()
    return {
        "anchor": pick(rng, (0, 0), (0.5, 0.5), (rng.uniform(-1, 2), rng.uniform(-1, 2))),
        "blend": pick(rng, "over", "over", *BLENDS),
        "filter": pick(rng, *FILTERS),
        "clip": pick(rng, None, None, (x, y, abs(across), abs(down))),
    }


def random_pose(rng, width, height):
    pose = {
        "x": random_position(rng, width),
        "y": random_position(rng, height),
        "angle": 0,
        "scale": (1, 1),
        "tint": pick(rng, (255, 255, 255), tuple(rng.uniform(0, 255, 3).tolist())),
        "alpha": pick(rng, 255, 255, 255, 0, rng.uniform(0, 255)),
    }
    if rng.random() < 0.6:
        pose["angle"] = pick(
            rng, 0, 45, 90, 180, -90, 720, 0.01, *rng.uniform(-999, 999, 5).tolist()
        )
        scales = (1, 1, -1, 1.5, -3, 0.5, 0.02, 50, *rng.uniform(-2, 2, 4).tolist())
        pose["scale"] = (pick(rng, *scales), pick(rng, *scales))
    return pose


def random_scene(rng, most=8):
    width, height = pick(rng, 1, 7, 8, 19, 32, 45), pick(rng, 1, 5, 20, 33, 67)
    commands = [
        pyref.Draw(
            random_sprite(rng),
            **random_pose(rng, width, height),
            **random_style(rng, width, height),
        )
        for _ in range(rng.integers(1, most))
    ]
    if rng.random() < 0.2:
        commands.insert(rng.integers(len(commands)), pyref.Clear(rng.integers(0, 256, 4).tolist()))
    return width, height, commands


@pytest.mark.parametrize("seed", range(40))
def test_canvas(isa, seed):
    rng = np.random.default_rng(seed)
    width, height, commands = random_scene(rng)
    color = pick(rng, (9, 99, 199), (0, 0, 0, 0), (200, 100, 50, 77))
    reference = pyref.render(pyref.blank(width, height, color), with_our_samples(commands))
    for threads in (1, 2, 5):
        for partition in ("bands", "quadrants"):
            canvas = Canvas(width, height, color=color)
            queue(canvas, commands)
            canvas.render(threads=threads, partition=partition)
            assert_array_equal(canvas.to_array(), reference)


VIEWS = {
    "rgba": lambda memory: memory,
    "rgb in rgba": lambda memory: memory[..., :3],
    "abgr": lambda memory: memory[..., ::-1],
    "upside down": lambda memory: memory[::-1, ::-1],
    "transposed": lambda memory: memory.swapaxes(0, 1),
    "rgb": lambda memory: memory.reshape(72, 96, 3),
    "bgr": lambda memory: memory.reshape(72, 96, 3)[..., ::-1],
    "planar": lambda memory: memory.reshape(4, 72, 72).transpose(1, 2, 0),
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("seed", range(8))
def test_wrapped_array_and_the_bytes_around_it(isa, view, seed):
    rng = np.random.default_rng([seed, len(view)])
    width, height, commands = random_scene(rng)
    memory, reference = noise(seed, 72, 72), noise(seed, 72, 72)
    window = np.s_[2 : 2 + height, 3 : 3 + width]
    VIEWS[view](reference)[window] = expected(
        VIEWS[view](reference)[window], with_our_samples(commands)
    )

    canvas = Canvas.wrap(VIEWS[view](memory)[window])
    queue(canvas, commands)
    canvas.render(threads=pick(rng, 1, 2, 5), partition=pick(rng, "bands", "quadrants"))
    assert_array_equal(memory, reference)


@pytest.mark.parametrize("seed", range(20))
def test_draw_many_and_render_batch(isa, seed):
    rng = np.random.default_rng(seed)
    size = pick(rng, 5, 16, 27), pick(rng, 4, 37)
    frames, count = rng.integers(1, 4), rng.integers(1, 5)
    pictures = [random_sprite(rng) for _ in range(3)]
    sprites, style = list(map(Sprite, pictures)), random_style(rng, *size)
    index = rng.integers(-1, 3, (frames, count))
    poses = [[random_pose(rng, *size) for _ in range(count)] for _ in range(frames)]
    columns = {name: np.array([[p[name] for p in row] for row in poses]) for name in poses[0][0]}
    scenes = [
        [pyref.Draw(pictures[i], **pose, **style) for i, pose in zip(*row, strict=True) if i >= 0]
        for row in zip(index, poses, strict=True)
    ]
    scenes = list(map(with_our_samples, scenes))
    backdrop = noise(seed, *size)
    background, under = pick(
        rng, ((5, 60, 200), pyref.Clear((5, 60, 200))), (Sprite(backdrop), picture(backdrop))
    )

    reference = pyref.render_batch(scenes, size, under)
    for threads in (1, 2, 5):
        options = {"size": size, "background": background, "threads": threads}
        assert_array_equal(render_batch(sprites, index, **columns, **style, **options), reference)

    canvas, used = Canvas(*size), index[0] >= 0
    canvas.draw_many(
        sprites, index[0, used], **{k: v[0, used] for k, v in columns.items()}, **style
    )
    assert_array_equal(canvas.to_array(), pyref.render(pyref.blank(*size), scenes[0]))


@pytest.mark.parametrize("blend", BLENDS)
def test_blending_at_every_source_alpha(isa, blend):
    source, target = noise(1, 256, 16), noise(2, 256, 16)
    source[..., 3], target[..., 3] = np.arange(256), np.linspace(0, 255, 16)[:, None]
    commands = [pyref.Draw(picture(source), 0, 0, blend=blend)]
    reference = expected(target, commands)
    canvas = Canvas.wrap(target)
    queue(canvas, commands)
    canvas.render()
    assert_array_equal(target, reference)


def test_every_premultiplied_value_comes_back(isa):
    straight = np.zeros((256, 256, 4), np.uint8)
    straight[..., :3], straight[..., 3] = np.arange(256)[:, None], np.arange(256)[:, None]
    reference = [
        [pyref.unpremultiply(pyref.premultiply(p)) for p in row] for row in picture(straight)
    ]
    assert_array_equal(Sprite(straight).to_array(), reference)
    assert_array_equal(Sprite(reference).to_array(), reference)


def test_a_pile_in_which_most_pixels_are_hidden(isa):
    rng = np.random.default_rng(5)
    discs = [picture(disc(12, rng.integers(0, 256, 3))) for _ in range(5)]
    commands = [
        pyref.Draw(pick(rng, *discs), **random_pose(rng, 24, 36), **random_style(rng, 24, 36))
        for _ in range(150)
    ]
    canvas = Canvas(24, 36)
    queue(canvas, commands)
    assert_array_equal(
        canvas.to_array(), pyref.render(pyref.blank(24, 36), with_our_samples(commands))
    )


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("scale", [1e-9, 1e-3, 300, 40_000, 1e9])
def test_extreme_scales(isa, filter, scale):
    sprite = picture(noise(3, 4, 4, (255,)))
    commands = [
        pyref.Draw(sprite, 6.502, 6.502, angle, (scale, other), (0.5, 0.5), filter=filter)
        for angle, other in ((0, scale), (30, scale), (90, 2))
    ]
    for command in commands:
        canvas = Canvas(13, 13)
        queue(canvas, [command])
        assert_array_equal(
            canvas.to_array(), pyref.render(pyref.blank(13, 13), with_our_samples([command]))
        )
