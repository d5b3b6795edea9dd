"""Enlarged pixel art and light maps, which have loops of their own, against `pyref`."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Canvas, Sprite
from pyref import raster as pyref
from tests.raster.helpers import BLENDS, expected, noise, picture, queue


def assert_as_defined(start, commands):
    canvas = Canvas.wrap(pixels := start.copy())
    queue(canvas, commands)
    canvas.render()
    assert_array_equal(pixels, expected(start, commands))


@pytest.mark.parametrize("scale", [(4, 4), (-1, 1), (1.01, -2.5), (-3.3, 0.4)])
@pytest.mark.parametrize("blend", BLENDS)
def test_an_upright_enlarged_sprite(isa, blend, scale):
    art = picture(noise(1, 13, 11, (0, 255) if scale == (4, 4) else (0, 255, None)))
    x, y = (-2.3 if scale[0] > 0 else 36.5), (27.5 if scale[1] > 0 else 40)
    assert_as_defined(noise(2, 37, 41)[..., :3], [pyref.Draw(art, x, y, scale=scale, blend=blend)])


def test_pixel_art_that_is_wider_than_a_strip(isa):
    art, canvas = noise(1, 701, 12, (255,)), Canvas(2103, 36)
    canvas.draw(Canvas.wrap(art[..., :3]), 0, 0, scale=3)
    assert_array_equal(canvas.to_array(), art.repeat(3, 0).repeat(3, 1))


def test_pixel_art_at_each_place_in_a_cache_line(isa):
    art = noise(1, 61, 3, (255,))
    for x in range(16):
        canvas = Canvas(199, 9)
        wanted = canvas.to_array().copy()
        wanted[:, x : x + 183] = art.repeat(3, 0).repeat(3, 1)
        canvas.draw(Sprite(art), x, 0, scale=3)
        assert_array_equal(canvas.to_array(), wanted)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("width", [5, 32, 43])
def test_an_opaque_light_map(isa, width, channels):
    light = pyref.Draw(picture(noise(1, width, 4, (255,))), 1, 1, blend="multiply")
    assert_as_defined(noise(2, 44, 5)[..., :channels], [light])


@pytest.mark.parametrize("hole", [(0, 0), (5, 33), (8, 42), None])
def test_a_sprite_that_is_opaque_but_for_one_texel_hides_all_the_rest(isa, hole):
    pixels, canvas = noise(1, 43, 9, (255,)), Canvas(43, 9)
    wanted = pixels.copy()
    if hole:
        pixels[hole], wanted[hole] = 0, (255, 0, 0, 255)
    for layer in np.full((9, 43, 4), (255, 0, 0, 255), np.uint8), pixels, pixels:
        canvas.draw(Sprite(layer), 0, 0)
    assert_array_equal(canvas.to_array(), wanted)
