"""In a batch, B entries could be one for each frame, or B commands in every frame."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fastcore.raster import Batch, Canvas, render_batch
from tests.raster.helpers import solid

SIZE = (9, 7)
SPRITES = [solid((250, 200, 150, 200), 2, 2), solid((9, 99, 199), 3, 1)]
TRIANGLE = np.array([(0, 0), (5, 1), (1, 4)])
PLACE, TURN = {"x": 3, "y": 3}, {"angle": 0, "anchor": (0, 0)}
LOOK = PLACE | TURN | {"scale": 1, "tint": "white", "alpha": 255}
COMMANDS = {
    "draw": LOOK | {"sprite": SPRITES[0]},
    "draw_many": LOOK | {"sprites": SPRITES, "index": 0},
    "rects": PLACE | TURN | {"width": 3, "height": 2, "color": "tan"},
    "circles": PLACE | {"radius": 2, "color": "tan"},
    "lines": {"x0": 1, "y0": 1, "x1": 6, "y1": 5, "width": 1, "color": "tan"},
    "polygons": {"points": TRIANGLE, "color": "tan"},
}
NUMBERS = [[1, 2, 4]]
COLORS = [["red", "tan", "navy"], [(9, 0, 0), (0, 99, 0), (0, 0, 199)], [(50, 0, 0, 255)] * 3]
VALUES = {
    "index": [[1, -1, 0]],
    "angle": [[0, 45, 90]],
    "alpha": [[255, 99, 30]],
    "anchor": [[(0, 0), (1, 0), (1, 1)]],
    "tint": COLORS,
    "color": COLORS,
    "points": [[(TRIANGLE + shift).tolist() for shift in range(3)]],
}
CASES = [
    (command, name, values)
    for command, arguments in COMMANDS.items()
    for name in arguments
    if not name.startswith("sprite")
    for values in VALUES.get(name, NUMBERS)
]


def on_canvas(command, changes):
    canvas = Canvas(*SIZE)
    for change in changes:
        getattr(canvas, command)(**COMMANDS[command] | change)
    return canvas.to_array()[..., :3]


def in_batch(command, change, frames=3):
    batch = Batch(frames, *SIZE)
    getattr(batch, command)(**COMMANDS[command] | change)
    return batch.render()


def in_one_call(command, change):
    framing = "x" if "y" in change else "y"
    return render_batch(**COMMANDS[command] | {framing: [[3]] * 3} | change, size=SIZE)


@pytest.mark.parametrize(("command", "name", "values"), CASES)
def test_it_is_refused_and_each_spelling_in_the_message_works(command, name, values):
    changes = [{name: value} for value in values]
    by_frame = [on_canvas(command, [change]) for change in changes]
    by_command = [on_canvas(command, changes)] * 3
    for draw in [in_batch, in_one_call] if command == "draw_many" else [in_batch]:
        for given, spellings in [
            (np.array(values), [f"{name}[:, None]", f"{name}[None]"]),
            (values, [f"[[v] for v in {name}]", f"[{name}]"]),
        ]:
            with pytest.raises(ValueError, match=".*".join(map(re.escape, spellings))):
                draw(command, {name: given})
            for spelling, wanted in zip(spellings, [by_frame, by_command], strict=True):
                assert_array_equal(draw(command, {name: eval(spelling, {name: given})}), wanted)


@pytest.mark.parametrize("x", [(0, 2, 4), range(3)])
@pytest.mark.parametrize("shape", [(), (1,), (3, 1), (1, 3), (3, 3)])
def test_no_other_argument_shows_that_it_is_for_the_commands(x, shape):
    with pytest.raises(ValueError, match=r"x\[:, None\].*x\[None\]"):
        in_batch("draw", {"x": x, "y": np.zeros(shape)})


@pytest.mark.parametrize("shape", [(5,), (1, 5), (3, 5)])
@pytest.mark.parametrize("draw", [in_batch, in_one_call])
def test_beside_another_count_only_one_spelling_is_offered(draw, shape):
    with pytest.raises(ValueError, match=r"alpha makes 5 commands.*x\[:, None\]") as caught:
        draw("draw_many", {"x": [0, 2, 4], "alpha": np.zeros(shape)})
    assert "x[None]" not in str(caught.value)


@pytest.mark.parametrize(
    ("frames", "command", "change"),
    [
        (3, "rects", {"color": np.array([9, 99, 199])}),
        (4, "rects", {"color": [9, 99, 199, 99], "clip": [0, 0, 5, 4]}),
        (2, "draw", {"anchor": [1, 1], "scale": (2, 3)}),
        (3, "polygons", {"points": TRIANGLE}),
        (2, "circles", {"x": [0, 3, 6]}),
        (3, "circles", {"x": [4]}),
        (1, "circles", {"x": [4], "color": ["red"]}),
    ],
)
def test_what_has_one_reading_is_drawn(frames, command, change):
    assert_array_equal(in_batch(command, change, frames), [on_canvas(command, [change])] * frames)


@pytest.mark.parametrize(
    ("scale", "spelling"),
    [
        ([1, 2], "tuple(scale)"),
        (np.array([(1, 2)]), "scale[:, None]"),
        (np.array([(1, 2), (2, 1), (3, 1)]), "scale[:, None]"),
    ],
)
def test_two_scales_need_another_argument_to_make_two_commands(scale, spelling):
    each = np.broadcast_to(scale, (3, 2))
    for draw in in_batch, in_one_call:
        with pytest.raises(ValueError, match=f"{re.escape(spelling)}.*give x two entries"):
            draw("draw_many", {"scale": scale})
    as_pairs = [on_canvas("draw", [{"scale": tuple(two)}]) for two in each]
    as_commands = [on_canvas("draw", [{"scale": one} for one in two]) for two in each]
    assert_array_equal(in_batch("draw", {"scale": eval(spelling, {"scale": scale})}), as_pairs)
    assert_array_equal(in_batch("draw", {"scale": scale, "x": [3, 3]}), as_commands)


def test_a_translucent_tint_is_found_among_many():
    with pytest.raises(ValueError, match="tint must be opaque"):
        in_batch("draw", {"tint": ["red", "#ff000080"]})
