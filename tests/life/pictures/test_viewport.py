import numpy as np
import pytest

from fastcore import life
from tests.life.samples import GLIDER
from tests.life.soups import soup


@pytest.mark.parametrize(("rule", "ages"), [("B3/S23:T30,20", True), ("345/2/4:T30,20", False)])
def test_it_sees_ages_or_states(rule, ages):
    cells = soup(20, 30)
    pattern = life.Pattern.from_array(cells, rule=rule)
    view = life.Viewport(life.Viewport.box_around([pattern]))
    assert (view.bounds, view.zoom) == ((-15, -10, 30, 20), 21)
    for generation in range(20):
        seen = view.see(pattern.advance(generation))
        assert np.array_equal(seen, life.step(cells, generation, rule=rule, ages=ages))
        seen[...] = 9  # The caller's array is its own.


def test_the_box_holds_every_pattern():
    assert life.Viewport.box_around([GLIDER, GLIDER.shift(10, -5)]) == (-1, -6, 15, 10)


def test_mistakes():
    with pytest.raises(ValueError, match="less zoom"):
        life.Viewport((0, 0, 3000, 3000), zoom=2)
    with pytest.raises(ValueError, match="smaller bounds or a larger scale"):
        life.Viewport((0, 0, 5000, 5000))
    with pytest.raises(TypeError, match="shows a Pattern"):
        life.Viewport((0, 0, 1, 1)).see([[1]])
    with pytest.raises(TypeError, match="shows a Pattern"):
        life.Viewport.box_around([[1]])


def test_the_default_colours_run_their_course_over_the_states():
    assert np.array_equal(life.draw([[0, 1, 3]], states=4), life.draw([[0, 1, 15]]))
    with pytest.raises(ValueError, match="states must be at least 2"):
        life.draw([[0]], states=1)


@pytest.mark.parametrize("scale", [2, 8, 16, 64, 2**80])
def test_zooming_out(scale):
    """Each cell is in the middle of its square, so the tree's own squares cannot move it."""
    pixels = soup(30, 50) & soup(30, 50)[::-1]
    side = min(scale, 2**40)
    xy = np.argwhere(pixels)[:, ::-1] * side + side // 2 - 1
    pattern = life.Pattern.from_cells(xy).shift(10**40, -7)
    view = life.Viewport((10**40 + 3 * side, 2 * side - 7, 40 * side, 20 * side), scale=side)
    assert np.array_equal(view.see(pattern), pixels[2:22, 3:43])
    assert np.array_equal(view.see(pattern), 2 * pixels[2:22, 3:43])
    whole = life.Viewport((-scale, -scale, 3 * scale, 3 * scale), scale=scale)
    assert whole.see(life.loads("o!").shift(scale // 2, scale // 2)).tolist()[1] == [0, 1, 0]
    assert (whole.scale, whole.see(life.loads("b!")).any()) == (scale, False)


def test_a_scale_is_a_power_of_two():
    with pytest.raises(ValueError, match="power of two"):
        life.Viewport((0, 0, 9, 9), scale=3)
