import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from fastcore.raster import Batch, Canvas, Font
from tests.raster.helpers import assert_close, noise

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif-Italic.ttf")
LINES = ["Score: 1,234", "", " jiffy WAVY fj_ ", "To" * 30, "é\u0338e\u0301 Ж 漢😀\t\0!", "//\\\\"]


def written(text, x=0, y=0, color="white", **options):
    canvas = Canvas(90, 40)
    canvas.text(text, x, y, color, **options)
    return canvas.to_array()[..., :3]


@pytest.mark.parametrize("size", [7, 16.5, 45])
@pytest.mark.parametrize("path", [None, DEJAVU])
def test_the_pixels_are_pillows(isa, path, size):
    if path and not path.exists():
        pytest.skip("DejaVu is not installed")
    basic = ImageFont.Layout.BASIC
    theirs = (
        ImageFont.truetype(path, size, layout_engine=basic)
        if path
        else ImageFont.load_default(size)
    )
    pixels = noise(1, 301, 150)[..., :3].copy()
    image, canvas = Image.fromarray(pixels.copy()), Canvas.wrap(pixels)
    x, y = [-3, 0, 5, -20, 9, 280], [-4, 0, 25, 50, 90, 135]
    for line, place in zip(LINES, zip(x, y, strict=True), strict=True):
        ImageDraw.Draw(image).text(place, line, (250, 128, 3), theirs)
    canvas.text(LINES, x, y, (250, 128, 3), font=Font(path, size=size))
    canvas.render()
    assert_close(pixels, np.asarray(image), 2)


def test_the_anchor_is_in_fractions_of_the_box():
    font = ImageFont.load_default(16)
    width, height = font.getlength("Hi "), sum(font.getmetrics())
    assert np.array_equal(
        written("Hi ", 50.4, 29.6, anchor=(1, 1)), written("Hi ", 50 - width, 30 - height)
    )


def test_strings_broadcast_as_numbers_do():
    batch = Batch(2, 90, 40)
    for texts in ([["a"], ["bc"]], np.array([["a"], ["bc"]])):
        batch.text(texts, [0, 30, 60], 0, ["red", "white", "blue"])
        wanted = [written(text, [0, 30, 60], 0, ["red", "white", "blue"]) for text in ("a", "bc")]
        assert np.array_equal(batch.render(), wanted)
    with pytest.raises(ValueError, match=r"text\[:, None\]"):
        batch.text(["a", "b"], 0, 0, "red")
    assert np.array_equal(written(("a", "a"), (0, 20)), written("a", [0, 20]))
    assert not written([], []).any()


def test_far_away_text_draws_nothing():
    assert not written("far", [1e308, -1e308, 3e9, 0], 0, anchor=[(-1e308, 0)] * 4).any()


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        ("a\nb", {}, ValueError, "one line"),
        (7, {}, TypeError, "text must be a string"),
        (b"a", {}, TypeError, "text must be a string"),
        (["a", None], {}, TypeError, "text must be a string"),
        pytest.param("a" * 65536, {}, ValueError, "at most 65,535", id="long"),
        (["a", "b"], {"x": [1, 2, 3]}, ValueError, "text has shape"),
        ("a", {"y": np.nan}, ValueError, "y must be finite"),
        ("a", {"font": "arial"}, TypeError, "font must be"),
    ],
)
def test_bad_arguments(text, options, error, message):
    with pytest.raises(error, match=message):
        written(text, **options)


def test_a_font_pickles_without_its_file(tmp_path):
    path = tmp_path / "é.ttf"
    path.write_bytes(ImageFont.load_default(9).font_bytes)
    fonts = [Font(path, size=21), Font(size=21)]
    path.unlink()
    for font in pickle.loads(pickle.dumps(fonts)):
        assert font.size == 21
        assert np.array_equal(written("Ag", font=font), written("Ag", font=fonts[1]))


def test_bad_fonts(tmp_path):
    path = tmp_path / "font.ttf"
    with pytest.raises(FileNotFoundError):
        Font(path)
    for content in (b"", b"<html>"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"font\.ttf: is not a TrueType"):
            Font(path)
    for size in (0, 5000, np.nan):
        with pytest.raises(ValueError, match="size"):
            Font(size=size)


def test_threads_share_a_font_and_a_queue_keeps_it_alive():
    font, lines = Font(size=12), [f"{n}: {chr(65 + n)}x" for n in range(20)]
    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(lambda line: written(line, font=font), lines))
    canvas = Canvas(90, 40)
    canvas.text(lines[-1], 0, 0, "white", font=Font(size=12))
    assert np.array_equal(frames, [written(line, font=font) for line in lines])
    assert np.array_equal(canvas.to_array()[..., :3], frames[-1])
