import numpy as np
import pytest
from PIL import Image

from fastcore import life
from fastcore.raster import Canvas

COLORS = ["navy", "green", "Light Grey", "#ffc040", "#102030ff", (1, 2, 3, 255), (9.5, 0.4, 200)]


def test_a_colour_has_the_value_that_it_has_for_sprites():
    expected = [Canvas(1, 1, color=color).to_array()[0, 0, :3].tolist() for color in COLORS]
    assert life.draw([range(len(COLORS))], palette=COLORS).tolist() == [expected]
    assert life.draw([[0, 1]], palette=np.array(COLORS[:2])).tolist() == [expected[:2]]


def test_pygames_colours():
    pygame = pytest.importorskip("pygame")
    assert life.draw([[0]], palette=[pygame.Color("navy")]).tolist() == [[[0, 0, 128]]]


def test_a_gif_takes_names(tmp_path):
    life.animate(life.loads("3o!"), tmp_path / "a.gif", frames=2, palette=["navy", "green"])
    with Image.open(tmp_path / "a.gif") as gif:
        assert {color for _, color in gif.convert("RGB").getcolors()} == {(0, 0, 128), (0, 255, 0)}


@pytest.mark.parametrize(
    ("palette", "error", "message"),
    [
        ("navy", TypeError, "a list of colours"),
        (["navvy"], ValueError, "not 'navvy'"),
        (["#10203040"], ValueError, "opaque"),
        ([(0, 0, float("nan"))], ValueError, "0 to 255"),
        ([("0", "0", "0")], TypeError, "names or numbers"),
        ([], ValueError, "1 to 256"),
    ],
)
def test_mistakes(palette, error, message):
    with pytest.raises(error, match=message):
        life.draw([[0]], palette=palette)
