"""Colours, rectangles and broadcasting."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Batch, Canvas, Sprite, render_batch
from tests.raster.helpers import drawn, noise, solid

WHITE = solid((255, 255, 255))


def test_colour_names_have_pygames_values():
    pygame = pytest.importorskip("pygame")
    names = [*pygame.colordict.THECOLORS, "Light Sea Green", "#FF8001", "0x102030ff"]
    canvas = Canvas(len(names), 1)
    canvas.draw_many([WHITE], 0, range(len(names)), 0, tint=names)
    assert canvas.to_array()[0].tolist() == [list(pygame.Color(name)) for name in names]


def test_names_are_taken_wherever_colours_are():
    assert Canvas(1, 1, color="#ff000080").to_array().tolist() == [[[255, 0, 0, 128]]]
    assert drawn((1, 1), WHITE, 0, 0, tint="green").tolist() == [[[0, 255, 0, 255]]]
    tints = [["red", (1, 2, 3)], [(4, 5, 6, 255), "blue"]]
    frames = render_batch([WHITE], 0, [[0, 1]], 0, tint=tints, size=(3, 1), background="gray")
    assert frames[:, 0].tolist() == [
        [[255, 0, 0], [1, 2, 3], [190, 190, 190]],
        [[4, 5, 6], [0, 0, 255], [190, 190, 190]],
    ]


@pytest.mark.parametrize("make", [lambda: Canvas(1, 1), lambda: Batch(1, 1, 1)])
@pytest.mark.parametrize(
    "call",
    [
        lambda target, color: target.clear(color),
        lambda target, color: target.draw(WHITE, 0, 0, tint=color),
        lambda target, color: target.draw_many([WHITE], 0, 0, 0, tint=[np.zeros(3), color]),
        lambda target, color: target.rects(0, 0, 1, 1, color),
        lambda target, color: target.circles(0, 0, 9, (color,)),
        lambda target, color: target.lines(-9, 0, 9, 0, np.array([color]), width=9),
        lambda target, color: target.polygons([(-9, -9), (99, 0), (0, 99)], [color]),
    ],
)
def test_each_command_takes_a_name(make, call):
    call(target := make(), "tan")
    pixels = target.render() if isinstance(target, Batch) else target.to_array()
    assert pixels.ravel()[:3].tolist() == [210, 180, 140]


def hard_or_smooth(value):
    canvas = Canvas(1, 1)
    canvas.rects(0, 0, 0.75, 1, "white", smooth=value)
    return canvas.to_array().tolist()


def blits(value):
    pytest.importorskip("pygame")
    return Canvas(1, 1).blits([], doreturn=value)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("smooth", hard_or_smooth),
        ("grey", lambda value: Batch(1, 1, 1).render(grey=value).shape),
        ("doreturn", blits),
    ],
)
def test_flags(name, call):
    assert call(True) == call(1) == call(np.True_) != call(False) == call(0) == call(np.False_)
    for wrong in "no", "", None, 2, 1.0:
        with pytest.raises(TypeError, match=f"{name} must be True or False"):
            call(wrong)


def test_a_clip_or_region_is_any_of_pygames_rectangles():
    pygame, sprite = pytest.importorskip("pygame"), solid((9, 9, 9), 5, 5)
    sheet, wanted = Sprite(noise(1, 5, 5)), drawn((5, 5), sprite, 0, 0, clip=(1, 2, 3, 2))
    assert_array_equal(sheet.region((1, 2), (3, 2)).to_array(), sheet.to_array()[2:4, 1:4])
    actor = pygame.sprite.Sprite()
    actor.rect = pygame.Rect(1, 2, 3, 2)
    for clip in actor, actor.rect, pygame.FRect(1.5, 2.9, 3.2, 2), ((1, 2), (3, 2)):
        assert_array_equal(drawn((5, 5), sprite, 0, 0, clip=clip), wanted)
        assert_array_equal(sheet.region(clip).to_array(), sheet.to_array()[2:4, 1:4])


def test_a_list_of_two_numbers_is_one_anchor():
    canvas = Canvas(3, 1)
    canvas.draw_many([WHITE], 0, [1, 3], 0, anchor=[1, 0])
    assert canvas.to_array()[0, :, 0].tolist() == [255, 0, 255]


@pytest.mark.parametrize("shape", [(2,), (1,), (1, 2), (3, 1), (1, 1)])
@pytest.mark.parametrize(
    ("name", "high", "trailing"),
    [
        ("x", 9, ()),
        ("angle", 360, ()),
        ("scale", 3, ()),
        ("alpha", 255, ()),
        ("tint", 255, (3,)),
        ("anchor", 1, (2,)),
    ],
)
def test_a_batch_broadcasts(shape, name, high, trailing):
    rng, sprites = np.random.default_rng(1), [Sprite(noise(1, 5, 4))]
    values = rng.uniform(0, high, shape + trailing)
    others = {"index": [[0]], "x": 3, "y": rng.uniform(0, 9, (3, 2)), "size": (12, 12)}
    whole = np.broadcast_to(values, (3, 2, *trailing)).copy()
    assert_array_equal(
        render_batch(sprites, **others | {name: values}),
        render_batch(sprites, **others | {name: whole}),
    )
