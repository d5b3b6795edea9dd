"""Unpacks a layer of a Tiled map. A gid is a tile's number from 1, below four bits of flips."""

import binascii
import re
import sys
import zlib
from array import array
from importlib import import_module
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._map_input.cells import FLIP_DIAGONAL, FLIP_X, FLIP_Y, INDEX_MASK
from fastcore.raster._tiled.documents import Node
from fastcore.runtime.checks import brief

HEXAGON_TURNS = 3 << 28  # In a hexagonal map, these bits of a gid turn by 120 and by 60 degrees.

_FLIPS = FLIP_X | FLIP_Y | FLIP_DIAGONAL
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_CSV_CHUNK = re.compile(r".{1,100000}[^,]*,?", re.DOTALL)  # Whole numbers, a few at a time.


def read_gids(layer: Node, data: object, width: int, height: int) -> NDArray[np.uint32]:
    """The `data` of a layer or of one of its chunks."""
    encoding = layer.text("encoding", "") or "csv"
    if encoding == "base64" and isinstance(data, str):
        gids = _from_base64(data, layer.text("compression", ""), width * height)
    elif encoding == "csv":
        if isinstance(data, str) and (commas := data.count(",")) > width * height:
            _refuse_count(commas + (not data.rstrip().endswith(",")), width, height)
        gids = _from_numbers(data)
    else:
        raise ValueError(f"data in the encoding {brief(encoding)} cannot be {brief(data)}")
    if gids.size != width * height:
        _refuse_count(gids.size, width, height)
    return gids.reshape(height, width)


def cells_of(gids: NDArray[np.uint32]) -> NDArray[np.int32]:
    """Tile 1 has index 0."""
    cells = (gids & INDEX_MASK).view(np.int32) - 1
    # Tiled's flips are one bit higher than ours. An empty cell has every bit set already.
    cells |= (gids >> 1 & _FLIPS).view(np.int32)
    return cells


def cell_of(gid: int, index: int) -> int:
    """An index, with the flips of a gid."""
    return index | gid >> 1 & _FLIPS


def _refuse_count(count: int, width: int, height: int) -> NoReturn:
    raise ValueError(f"holds {count:,} cells, but its size is {width:,} by {height:,}")


def _from_numbers(data: object) -> NDArray[np.uint32]:
    gids = array("I")
    try:
        if isinstance(data, str):
            for chunk in _CSV_CHUNK.finditer(data.strip()):
                gids.extend(map(int, chunk[0].removesuffix(",").split(",")))
        else:
            gids.fromlist(data)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        raise ValueError(
            f"its data must be tile numbers from 0 to {2**32 - 1:,}, with commas between them"
        ) from None
    return np.array(gids, np.uint32)


def _from_base64(text: str, compression: str, count: int) -> NDArray[np.uint32]:
    if compression not in ("", "zlib", "gzip", "zstd"):
        raise ValueError(
            f"{brief(compression)} compression is not supported; in Tiled's map properties, "
            "set the tile layer format to CSV or zlib"
        )
    try:
        content = binascii.a2b_base64(text.encode().translate(None, b" \t\r\n"), strict_mode=True)
    except ValueError as error:
        raise ValueError(f"its base64 data is damaged ({error})") from None
    if compression:
        stream, damaged = _decompressor(compression)
        try:
            content = stream.decompress(content, 4 * count + 1)
        except damaged as error:
            raise ValueError(f"its {compression} data is damaged ({error})") from None
        if len(content) > 4 * count:
            raise ValueError(f"unpacks to more than its own {count:,} cells")
        if not stream.eof:
            raise ValueError(f"its {compression} data is cut short")
    if len(content) % 4:
        raise ValueError(f"holds {len(content):,} bytes, but a cell takes 4")
    return np.frombuffer(content, "<u4")


def _decompressor(compression: str) -> tuple[Any, type[Exception]]:
    """A stream whose output can be bounded, and the error that it raises."""
    if compression != "zstd":
        return zlib.decompressobj(_ZLIB_OR_GZIP), zlib.error
    try:
        zstd = import_module(
            "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
        )
    except ImportError:
        raise ValueError(
            "'zstd' compression needs the compression.zstd of Python 3.14, or before that: "
            "pip install 'fastcore-kernels[zstd]'"
        ) from None
    return zstd.ZstdDecompressor(), zstd.ZstdError
