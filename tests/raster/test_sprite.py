"""Making, cutting and loading sprites."""

import io
import pickle
import pickletools
import struct
import zlib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from fastcore.raster import Canvas, Sprite, render_batch, sprite_from_rgba
from pyref import raster as pyref
from tests.raster.helpers import BLENDS, FILTERS, expected, noise, picture

OPAQUE = noise(1, 12, 6, alphas=(255,))


@pytest.mark.parametrize(
    "source",
    [
        OPAQUE,
        OPAQUE.tolist(),
        OPAQUE[..., :3],
        OPAQUE[..., :3].copy(),
        OPAQUE[..., 2::-1].copy()[..., ::-1],
        OPAQUE.astype(">u2"),
        np.asfortranarray(OPAQUE),
        np.frombuffer(OPAQUE.tobytes(), np.uint8).reshape(OPAQUE.shape),
        Image.fromarray(OPAQUE),
    ],
)
def test_sources(isa, source):
    sprite = Sprite(source)
    assert (sprite.width, sprite.height, sprite.size) == (12, 6, (12, 6))
    assert_array_equal(sprite.to_array(), OPAQUE)


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        (OPAQUE / 255, TypeError, "integers from 0 to 255"),
        ([[256]], ValueError, "from 0 to 255"),
        ([[1, 2], [3]], ValueError, "equal length"),
        (OPAQUE[..., :2], ValueError, "shape"),
        (np.empty((0, 40_000)), ValueError, "at most 32,000"),
        (np.broadcast_to(np.int64(0), (10**6, 10**6)), ValueError, "at most 32,000"),
        ("ship.png", TypeError, r"Sprite\.load"),
        (None, TypeError, "an array, a Pillow image or a pygame Surface"),
        (Image.new("F", (1, 1)), ValueError, "floating-point"),
        (Image.new("I", (1, 1), 70_000), ValueError, "32-bit"),
    ],
)
def test_refused_sources(source, error, message):
    with pytest.raises(error, match=message):
        Sprite(source)


def test_region_and_split():
    sheet = Sprite(noise(2, 12, 6))
    whole = sheet.to_array()
    assert_array_equal(sheet.region(2, 1, 9, 5).region(1, 0, 3, 2).to_array(), whole[1:3, 3:6])
    cells = [cell.to_array() for cell in sheet.split(4, 3)]
    assert_array_equal(np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])]), whole)
    with pytest.raises(ValueError, match="must lie inside"):
        sheet.region(10, 0, 3, 1)
    with pytest.raises(ValueError, match="x must be at least 0"):
        sheet.region(-1, 0, 3, 1)
    with pytest.raises(ValueError, match="do not divide a sheet of 12 by 6"):
        sheet.split(5, 3)


@pytest.mark.parametrize("size", [(0, 0), (0, 5), (5, 0)])
def test_empty_sources(size):
    sheet = Sprite(OPAQUE)
    for sprite in (Sprite(np.empty(size[::-1])), Sprite(Image.new("P", size))):
        assert sprite.size == pickle.loads(pickle.dumps(sprite)).size == size
        assert sprite.to_array().shape == (*size[::-1], 4)
        assert sprite.split(1, 1) == []
    assert sheet.region(2, 1, *size).size == size


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("size", [(0, 0), (0, 9), (9, 0)])
def test_an_empty_sprite_draws_nothing(isa, size, filter):
    pixels = np.empty((*size[::-1], 4), np.uint8)
    empty, frame = Sprite(pixels), OPAQUE.copy()
    canvas = Canvas.wrap(frame)
    for blend in BLENDS:
        for pose in ({}, {"angle": 45}, {"scale": 1e9, "anchor": (0.5, 0.5)}):
            options = {"blend": blend, "filter": filter, **pose}
            for x in (1, 1.5):
                canvas.draw(empty, x, 1, **options)
                canvas.draw_many([empty], [0, 0], x, 1, **options)
                command = pyref.Draw(picture(pixels), x, 1, **options)
                assert_array_equal(expected(OPAQUE, [command]), OPAQUE)
                batch = render_batch(
                    [empty], [[0], [0]], x, 1, size=(4, 4), background=(7, 7, 7), **options
                )
                assert (batch == 7).all()
    canvas.render()
    assert_array_equal(frame, OPAQUE)
    out = np.ones((1, 4, 4, 3), np.uint8)
    assert not render_batch([], [[]], 0, 0, size=(4, 4), background=empty, out=out).any()


def test_pickle():
    sprite = Sprite(noise(3, 9, 4))
    assert_array_equal(pickle.loads(pickle.dumps(sprite)).to_array(), sprite.to_array())


def test_a_pickle_names_only_the_package():
    steps = pickletools.genops(pickle.dumps(Sprite(OPAQUE), protocol=3))
    names = [name for opcode, name, _ in steps if opcode.name == "GLOBAL"]
    assert names == ["fastcore.raster sprite_from_rgba"]


def test_raw_bytes_must_fit_the_size():
    assert_array_equal(sprite_from_rgba(12, 6, OPAQUE.tobytes()).to_array(), OPAQUE)
    with pytest.raises(ValueError, match="must have 8 bytes for 2 by 1, not 6"):
        sprite_from_rgba(2, 1, bytes(6))
    with pytest.raises(ValueError, match="width"):
        sprite_from_rgba(-1, 1, bytes(4))


def test_a_stored_pickle_still_opens():
    stored = b"cfastcore.raster.pickles\nsprite_from_rgba\n(K\x01K\x01C\x04\x01\x02\x03\xfftR."
    assert pickle.loads(stored).to_array().tolist() == [[[1, 2, 3, 255]]]


def png(depth, color_type, width, row, **chunks):
    """A one-row PNG, since Pillow cannot write every kind."""
    header = struct.pack(">IIBBBBB", width, 1, depth, color_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + row), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(f">I4s{len(data)}sI", len(data), tag, data, zlib.crc32(tag + data))
        for tag, data in ((name.encode(), data) for name, data in parts.items())
    )


def words(*values):
    return struct.pack(f">{len(values)}H", *values)


CLEAR, GREY = (0, 0, 0, 0), (128, 128, 128, 255)
PALETTE = bytes([9, 9, 9, 255, 0, 0, 128, 128, 128])
PNGS = {
    "palette": (
        png(8, 3, 3, b"\0\1\2", PLTE=PALETTE, tRNS=b"\0\x80"),
        [CLEAR, (255, 0, 0, 128), GREY],
    ),
    "2-bit palette": (png(2, 3, 2, b"\x20", PLTE=PALETTE, tRNS=b"\0"), [CLEAR, GREY]),
    "grey": (png(8, 0, 2, b"\x07\x80", tRNS=words(7)), [CLEAR, GREY]),
    "1-bit grey": (png(1, 0, 2, b"\x80", tRNS=words(1)), [CLEAR, (0, 0, 0, 255)]),
    "2-bit grey": (png(2, 0, 2, b"\x60", tRNS=words(1)), [CLEAR, (170, 170, 170, 255)]),
    "4-bit grey": (png(4, 0, 2, b"\xf1", tRNS=words(15)), [CLEAR, (17, 17, 17, 255)]),
    "16-bit grey": (png(16, 0, 2, words(32897, 32896), tRNS=words(32897)), [CLEAR, GREY]),
    "grey and alpha": (png(8, 4, 2, b"\x09\0\x80\xff"), [CLEAR, GREY]),
    "16-bit grey and alpha": (png(16, 4, 2, words(9, 0, 32896, 65535)), [CLEAR, GREY]),
    "keyed RGB": (png(8, 2, 2, b"\1\2\3\x80\x80\x80", tRNS=words(1, 2, 3)), [CLEAR, GREY]),
    "16-bit keyed RGB": (
        png(
            16,
            2,
            2,
            words(0x1280, 0x3480, 0x5680, *[32896] * 3),
            tRNS=words(0x1280, 0x3480, 0x5680),
        ),
        [CLEAR, GREY],
    ),
    "16-bit RGBA": (png(16, 6, 1, words(*[32896] * 3, 65535)), [GREY]),
}


@pytest.mark.parametrize("kind", PNGS)
def test_every_kind_of_png(tmp_path, kind):
    content, row = PNGS[kind]
    (tmp_path / "a.png").write_bytes(content)
    assert_array_equal(Sprite.load(tmp_path / "a.png").to_array(), [row])
    for source in (tmp_path / "a.png", io.BytesIO(content)):
        with Image.open(source) as image:
            info = dict(image.info)
            for _ in range(2):
                assert_array_equal(Sprite(image).to_array(), [row])
            assert image.info == info
    with Image.open(tmp_path / "a.png") as image:
        image.load()
    assert_array_equal(Sprite(image).to_array(), [row])


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        *(("jpg", mode) for mode in ("RGB", "L", "CMYK")),
        *((suffix, "RGB") for suffix in ("gif", "bmp", "webp", "tga", "tif", "ppm", "pcx")),
        *((suffix, "I;16") for suffix in ("png", "tif")),
        ("pgm", "I"),
    ],
)
def test_other_formats(tmp_path, suffix, mode):
    grey = Image.new(mode, (8, 8), 32896) if mode[0] == "I" else Image.new("L", (8, 8), 128)
    grey.convert(mode).save(tmp_path / f"a.{suffix}")
    assert_allclose(Sprite.load(str(tmp_path / f"a.{suffix}")).to_array()[3, 3], GREY, atol=1)


def test_a_lab_picture_is_opaque(tmp_path):
    Image.new("LAB", (2, 1), (255, 128, 128)).save(tmp_path / "white.tif")
    assert Sprite.load(tmp_path / "white.tif").to_array().min() > 250


def test_a_photograph_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (16, 8)).save(tmp_path / "a.jpg", exif=exif)
    assert Sprite.load(tmp_path / "a.jpg").size == (8, 16)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a picture"),
        (b"<svg></svg>", "not a picture"),
        (png(8, 0, 999, bytes(range(250)) * 4)[:70], "truncated"),
        (png(8, 0, 40_000, b""), "at most 32,000"),
        (b"P5 30000 30000 255 ", "pixels"),
        (b"P5 10000 10000 255 ", "pixels"),
    ],
)
def test_bad_files_are_named(tmp_path, content, message):
    (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.png: .*{message}"):
        Sprite.load(tmp_path / "bad.png")


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        Sprite.load(tmp_path / "missing.png")
