"""Chooses a writer by a file's name, and refuses a file that other programs would misread."""

import warnings

from fastcore.life._formats import macrocell, plain, rle, source
from fastcore.life._quadtree.tree import Bounds
from fastcore.runtime.files import StrPath, format_suffix, write_file

WRITERS = {"rle": rle.write, "plaintext": plain.write_plaintext, "macrocell": macrocell.write}
SUFFIXES = {".rle": "rle", ".cells": "plaintext", ".txt": "plaintext", ".mc": "macrocell"}

_GOLLY_REACH = 1 << 31


def _format_of(path: StrPath) -> str:
    """The format that a file's suffix names."""
    if (suffix := format_suffix(path)) not in SUFFIXES:
        raise ValueError(f"{path}: use the suffix .rle, .cells or .mc, with or without .gz")
    return SUFFIXES[suffix]


def check_rule(path: StrPath, rule: str) -> None:
    """Refuse to save a file that other programs would run under another rule."""
    if _format_of(path) == "plaintext" and rule != str(source.LIFE):
        raise ValueError(
            f"{path}: other programs would run plaintext as Life, not {rule}; use RLE (.rle), "
            "or set the rule to B3/S23 to save the cells alone"
        )


def save(contents: source.Contents, path: StrPath) -> None:
    check_rule(path, contents.rule.label)
    _check_bounds(path, contents.tree.bounds())
    text = WRITERS[_format_of(path)](contents).encode(errors="surrogateescape")
    if len(text) > source.MAX_FILE_BYTES:
        raise ValueError(f"{path}: the text is over the limit of {source.MAX_FILE_BYTES:,} bytes")
    # Every format holds all of a pattern, but a pattern may not hold all of its file.
    if dropped := contents.notes.dropped:
        # `Pattern.save` is compiled, so the next frame is its caller's.
        warnings.warn(f"saving loses {', '.join(dropped)}", stacklevel=2)
    write_file(path, [text])


def _check_bounds(path: StrPath, bounds: Bounds | None) -> None:
    """Refuse to save a file whose cells Golly would put elsewhere."""
    x, y, width, height = bounds or (0, 0, 0, 0)
    # Golly negates y, so for it -2**31 is too far up.
    far = min(x, y - 1) < -_GOLLY_REACH or max(x + width, y + height) > _GOLLY_REACH
    if far and _format_of(path) == "rle":
        raise ValueError(
            f"{path}: other programs misread RLE with a coordinate beyond a signed 32-bit "
            "integer; save this pattern as macrocell (.mc)"
        )
