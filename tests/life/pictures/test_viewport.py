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
    with pytest.raises(TypeError, match="shows a Pattern"):
        life.Viewport((0, 0, 1, 1)).see([[1]])
    with pytest.raises(TypeError, match="shows a Pattern"):
        life.Viewport.box_around([[1]])


def test_the_default_colours_run_their_course_over_the_states():
    assert np.array_equal(life.draw([[0, 1, 3]], states=4), life.draw([[0, 1, 15]]))
    with pytest.raises(ValueError, match="states must be at least 2"):
        life.draw([[0]], states=1)
