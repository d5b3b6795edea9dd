"""Reads picture files and Pillow's images, and puts right what Pillow takes wrongly from a file."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._pictures.sizes import check_size
from fastcore.runtime.files import StrPath

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows more formats, but hands some of them to other programs. TGA comes before PCX, as a
# TGA with a name of ten letters starts as a PCX does.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "QOI", "PPM", "ICO", "TGA", "PCX")
# Pillow cannot turn the first into RGBA, and leaves the second's alpha at 0.
_DETOURS = {"La": "LA", "LAB": "RGB"}

_HEADER_BYTES = 70  # As far as a BMP's alpha mask.
_TGA_FOOTER_BYTES = 26
_BMP_PLAIN, _BMP_MASKS, _BMP_ALPHA_MASKS = 0, 3, 6  # Values of a BMP's "compression".
_ARGB_1555 = (0x7C00, 0x3E0, 0x1F, 0x8000)


def load_pixels(path: StrPath, *, heed_exif: bool = True) -> NDArray[np.uint8]:
    """The first frame of a picture file. With `heed_exif`, it is turned as its EXIF data says."""
    from PIL import UnidentifiedImageError

    with Path(path).open("rb") as file:
        try:
            seekable = file if file.seekable() else io.BytesIO(file.read())
            return _file_pixels(seekable, heed_exif)
        except UnidentifiedImageError:
            raise ValueError(f"{path}: is not a picture that can be read; save it as PNG") from None
        except MemoryError:
            raise
        except Exception as error:  # Pillow's decoders raise a dozen kinds on a damaged file.
            raise ValueError(f"{path}: cannot be used as a sprite: {error}") from None


def image_pixels(image: "Image") -> NDArray[np.uint8]:
    """Straight RGBA."""
    header = _header_of(image)
    if _bmp_16_bit_alpha_masks(header):
        raise ValueError("Pillow drops the alpha of a 16-bit BMP; use Sprite.load(path)")
    if image.format == "TGA" and getattr(image, "tile", None):
        image = _loadable_tga(image, header)
    return _converted(image, header)


def _file_pixels(file: BinaryIO, heed_exif: bool) -> NDArray[np.uint8]:
    from PIL import Image, ImageOps

    header = file.read(_HEADER_BYTES)
    if _bmp_16_bit_alpha_masks(header) not in (None, _ARGB_1555):
        raise ValueError("a 16-bit BMP can have only one bit of alpha; save it as PNG")
    if (at := _tga_color_depth_offset(header)) and _field(header, at) == 15:
        # These colours take two bytes too, but Pillow knows them only as 16 bits.
        header = header[:at] + bytes([16]) + header[at + 1 :]
        file = io.BytesIO(header + file.read())
    with Image.open(file, formats=_FORMATS) as opened:
        check_size(*opened.size)
        if opened.format == "BMP" and (raw_mode := _bmp_alpha_mode(header)):
            return _bmp_pixels(opened, file, raw_mode)
        image = _loadable_tga(opened, header) if opened.format == "TGA" else opened
        if heed_exif:
            ImageOps.exif_transpose(image, in_place=True)
        return _converted(image, header)


def _header_of(image: Any) -> bytes:
    """The start of the file that an image was opened from, or nothing if that is out of reach.

    Pillow lets go of the file as it loads the pixels, so the header is kept with the image.
    """
    if image.format not in ("PNG", "TGA", "BMP"):
        return b""
    if not hasattr(image, "_fastcore_header"):
        stream, name, header = getattr(image, "fp", None), getattr(image, "filename", ""), b""
        if stream is not None and not getattr(stream, "closed", False):
            position = stream.tell()
            stream.seek(0)
            header = stream.read(_HEADER_BYTES)
            stream.seek(position)
        elif isinstance(name, str | Path) and Path(name).is_file():
            with Path(name).open("rb") as file:
                header = file.read(_HEADER_BYTES)
        image._fastcore_header = header
    return bytes(image._fastcore_header)


def _field(header: bytes, offset: int, size: int = 1) -> int:
    """A little-endian number, which is 0 beyond the header's end."""
    return int.from_bytes(header[offset : offset + size], "little")


def _converted(image: "Image", header: bytes) -> NDArray[np.uint8]:
    if image.mode == "F":
        raise ValueError("floating-point pixels have no fixed range; convert the image to 8 bits")
    if image.mode.startswith("I"):
        return _deep_grey_pixels(image)
    if image.format == "TGA" and _is_16_bit_tga(header):
        return _tga_16_bit_pixels(image, header)
    key = _color_key(image, header)
    if image.mode in _DETOURS:
        image = image.convert(_DETOURS[image.mode])
    if key != image.info.get("transparency"):
        image = image.copy()
        image.info["transparency"] = key
    return np.asarray(image.convert("RGBA"))


def _color_key(image: "Image", header: bytes) -> Any:
    """The transparent colour, if any. Pillow scales a PNG's pixels to 8 bits, but not its key."""
    key = image.info.get("transparency")
    depth = _field(header, 24) if header.startswith(b"\x89PNG") else 8
    if isinstance(key, tuple) and (depth == 16 or max(key) > 255):
        return tuple(channel >> 8 for channel in key)
    if isinstance(key, int) and image.mode in ("1", "L") and depth in (1, 2, 4):
        white = (1 << depth) - 1
        # Newer versions of Pillow have scaled a one-bit key already.
        return key * 255 // white if key <= white else key
    return key


def _deep_grey_pixels(image: "Image") -> NDArray[np.uint8]:
    """Pillow's own conversion would clip 16-bit grey at 255, where it must be scaled."""
    deep = np.asarray(image).astype(np.int64)
    if deep.min() < 0 or deep.max() > 65535:
        raise ValueError("32-bit pixels have no fixed range; convert the image to 8 or 16 bits")
    pixels = np.empty((*deep.shape, 4), np.uint8)
    pixels[..., :3] = ((deep + 128) // 257)[..., None]
    pixels[..., 3] = np.where(deep == image.info.get("transparency", -1), 0, 255)
    return pixels


def _loadable_tga(image: "Image", header: bytes) -> "Image":
    """Pillow seeks to a footer even in a file too short for one, which only a BytesIO allows."""
    from PIL import Image

    if len(header) < _TGA_FOOTER_BYTES:
        return Image.open(io.BytesIO(header), formats=["TGA"])
    return image


def _is_16_bit_tga(header: bytes) -> bool:
    """Whether colours have five bits a channel, in the pixels or in the palette."""
    at = _tga_color_depth_offset(header)
    return at is not None and _field(header, at) == 16


def _tga_color_depth_offset(header: bytes) -> int | None:
    """Where a header gives the bits of a colour, if it is that of a TGA in colour."""
    has_palette, kind = _field(header, 1), _field(header, 2) & ~8  # The 8 marks run lengths.
    return {(1, 1): 7, (0, 2): 16, (1, 2): 16}.get((has_palette, kind))


def _tga_16_bit_pixels(image: "Image", header: bytes) -> NDArray[np.uint8]:
    """Programs disagree on which value of the 16th bit is clear, so it must not matter."""
    pixels = np.array(image.convert("RGBA"))
    alpha, alpha_bits = pixels[..., 3], _field(header, 17) & 15
    if alpha_bits and alpha.min() != alpha.max():
        raise ValueError("programs disagree on the alpha of a 16-bit TGA; save it as PNG")
    alpha[:] = 255
    return pixels


def _bmp_16_bit_alpha_masks(header: bytes) -> tuple[int, ...] | None:
    """The masks of red, green, blue and alpha, if this is a 16-bit BMP with alpha."""
    length, depth, kind = _field(header, 14, 4), _field(header, 28, 2), _field(header, 30, 4)
    masks = tuple(_field(header, offset, 4) for offset in (54, 58, 62, 66))
    has_four_masks = kind == _BMP_ALPHA_MASKS or (kind == _BMP_MASKS and length >= 56)
    return masks if header[:2] == b"BM" and depth == 16 and has_four_masks and masks[3] else None


def _bmp_alpha_mode(header: bytes) -> str | None:
    """Pillow's name for a BMP's pixels, if they may hold alpha that its BMP reader passes over."""
    length, depth, kind = _field(header, 14, 4), _field(header, 28, 2), _field(header, 30, 4)
    if length >= 40 and depth == 32 and kind == _BMP_PLAIN:
        return "BGRA"
    return "BGRA;15" if _bmp_16_bit_alpha_masks(header) else None


def _bmp_pixels(image: Any, file: BinaryIO, raw_mode: str) -> NDArray[np.uint8]:
    from PIL import Image

    _, _, offset, (_, pitch, direction) = image.tile[0]
    file.seek(offset)
    data = file.read(pitch * image.height)
    pixels = np.asarray(
        Image.frombytes("RGBA", image.size, data, "raw", raw_mode, pitch, direction)
    )
    # No header says whether a fourth byte is alpha. Where it is only padding, it is all zeros.
    return pixels[..., :3] if raw_mode == "BGRA" and not pixels[..., 3].any() else pixels
