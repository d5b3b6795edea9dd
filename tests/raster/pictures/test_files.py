"""TGA and BMP files that Pillow, left to itself, reads wrongly."""

import io
import struct

import pytest
from numpy.testing import assert_array_equal
from PIL import Image, __version__

from fastcore.raster import Sprite

RED, GREEN, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 0, 0)
RED_555, GREEN_555, TOP_BIT = 0x7C00, 0x03E0, 0x8000
RGB_555 = (RED_555, GREEN_555, 0x1F)


def words(*values):
    return struct.pack(f"<{len(values)}H", *values)


def tga(width, depth, alpha_bits, data, *, kind=2, palette=b""):
    """One row. A palette has 16-bit entries."""
    colors = (bool(palette), kind, 0, len(palette) // 2, 16 * bool(palette))
    header = struct.pack("<xBBHHB4xHHBB", *colors, width, 1, depth, 0x20 | alpha_bits)
    return header + palette + data


def bmp(width, height, depth, data, masks=()):
    kind, length = (3, 108) if masks else (0, 40)
    fields = (length, width, height, 1, depth, kind, *masks)
    header = struct.pack(f"<IiiHHI20x{len(masks)}I", *fields).ljust(length, b"\0")
    return struct.pack("<2sI4xI", b"BM", 14 + length + len(data), 14 + length) + header + data


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "picture").write_bytes(content)
        return tmp_path / "picture"

    return save


TGAS = {
    "shorter than a footer": (tga(1, 32, 8, b"\0\0\xff\xff"), [RED]),
    "16 bits, top bit set": (tga(4, 16, 0, words(RED_555 | TOP_BIT) * 4), [RED] * 4),
    "16 bits, top bit unused": (tga(2, 16, 0, words(RED_555 | TOP_BIT, GREEN_555)), [RED, GREEN]),
    "16 bits, alpha all ones": (tga(1, 16, 1, words(RED_555 | TOP_BIT)), [RED]),
    "16 bits, alpha all zeros": (tga(1, 16, 1, words(RED_555)), [RED]),
    "16 bits, packed": (tga(9, 16, 1, b"\x88" + words(RED_555 | TOP_BIT), kind=10), [RED] * 9),
    "16-bit palette": (
        tga(2, 8, 0, b"\1\0", kind=1, palette=words(GREEN_555 | TOP_BIT, RED_555 | TOP_BIT)),
        [RED, GREEN],
    ),
    "grey and alpha": (tga(2, 16, 8, b"\x09\0\x09\xff", kind=3), [CLEAR, (9, 9, 9, 255)]),
}


@pytest.mark.parametrize("kind", TGAS)
def test_tga(saved, kind):
    content, row = TGAS[kind]
    assert_array_equal(Sprite.load(saved(content)).to_array(), [row])
    for source in (saved(content), io.BytesIO(content)):
        with Image.open(source) as image:
            for _ in range(2):
                assert_array_equal(Sprite(image).to_array(), [row])


def test_15_bit_tga(saved):
    direct = tga(2, 15, 0, words(RED_555, GREEN_555 | TOP_BIT))
    indexed = bytearray(TGAS["16-bit palette"][0])
    indexed[7] = 15
    for content in (direct, indexed):
        assert_array_equal(Sprite.load(saved(content)).to_array(), [[RED, GREEN]])


def test_a_tga_that_starts_as_a_pcx_does(saved):
    named = b"\x0a" + tga(1, 24, 0, b"ten letter" + b"\0\0\xff")[1:] + bytes(128)
    assert_array_equal(Sprite.load(saved(named)).to_array(), [[RED]])


@pytest.mark.skipif(__version__.startswith("10.3"), reason="this Pillow reads it as opaque")
def test_a_16_bit_tga_that_uses_its_alpha_is_refused(saved):
    with pytest.raises(ValueError, match=r"picture: .*16-bit TGA"):
        Sprite.load(saved(tga(2, 16, 1, words(RED_555 | TOP_BIT, GREEN_555))))


ONE_BIT_OF_ALPHA = words(RED_555 | TOP_BIT, GREEN_555), (*RGB_555, TOP_BIT)
BMPS = {
    "1555": (bmp(2, 1, 16, *ONE_BIT_OF_ALPHA), [[RED, CLEAR]]),
    "1555, bottom up": (
        bmp(1, 2, 16, words(RED_555 | TOP_BIT, 0, GREEN_555, 0), (*RGB_555, TOP_BIT)),
        [[CLEAR], [RED]],
    ),
    "1555, top down": (
        bmp(1, -2, 16, words(RED_555 | TOP_BIT, 0, GREEN_555, 0), (*RGB_555, TOP_BIT)),
        [[RED], [CLEAR]],
    ),
    "555": (bmp(2, 1, 16, words(RED_555 | TOP_BIT, GREEN_555), (*RGB_555, 0)), [[RED, GREEN]]),
    "565": (bmp(2, 1, 16, words(0xF800, 0x7E0), (0xF800, 0x7E0, 0x1F, 0)), [[RED, GREEN]]),
    "fourth byte as alpha": (bmp(2, 1, 32, b"\0\0\xff\xff\0\xff\0\0"), [[RED, CLEAR]]),
    "fourth byte as padding": (bmp(2, 1, 32, b"\0\0\xff\0\0\xff\0\0"), [[RED, GREEN]]),
}


@pytest.mark.parametrize("kind", BMPS)
def test_bmp(saved, kind):
    content, rows = BMPS[kind]
    assert_array_equal(Sprite.load(saved(content)).to_array(), rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bmp(2, 1, 16, words(1, 2), (0xF00, 0xF0, 0xF, 0xF000)), "16-bit BMP"),
        (bmp(2, 9, 16, *ONE_BIT_OF_ALPHA), "not enough image data"),
    ],
    ids=["4444", "cut short"],
)
def test_refused_bmp(saved, content, message):
    with pytest.raises(ValueError, match=f"picture: .*{message}"):
        Sprite.load(saved(content))


def test_an_image_that_has_lost_its_alpha_is_refused(saved):
    with (
        Image.open(saved(bmp(2, 1, 16, *ONE_BIT_OF_ALPHA))) as image,
        pytest.raises(ValueError, match=r"16-bit BMP; use Sprite\.load"),
    ):
        Sprite(image)
