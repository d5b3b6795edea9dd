"""Chooses a reader by a file's content, and a writer by its name."""

import re
from pathlib import Path

from fastcore.life.formats import macrocell, plain, rle, source
from fastcore.life.formats.source import Contents, LineError
from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath

WRITERS = {"rle": rle.write, "plaintext": plain.write_plaintext, "macrocell": macrocell.write}
SUFFIXES = {".rle": "rle", ".cells": "plaintext", ".txt": "plaintext", ".mc": "macrocell"}

_SIGNATURE = re.compile(r"\s*+(\[m2\]|#mcell|#life\s*+(1\.0[56]))", re.IGNORECASE)
_LIFE_105_NOTE = re.compile(
    r"^[ \t]*+#(?:P[ \t]*+[-+0-9]|R(?![a-z]{2}))", re.IGNORECASE | re.MULTILINE
)
_CONTENT = re.compile(r"^[ \t]*+([^\s#!].*)", re.MULTILINE)
_RUNS = re.compile(r"[xX]\s*+=|(?![0-9\s]++$)[0-9boxyz.A-X$\s]++(?:!|$)")
_ROW_END = re.compile(r"^[ \t]*+[^#!\n$]*+\$", re.MULTILINE)


def read(text: str, name: str) -> Contents:
    """Read any format. An error starts with `name` and the line."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        return _read(text.replace("\xa0", " "))
    except LineError as error:
        raise ValueError(f"{name}, {error}") from None


def _read(text: str) -> Contents:
    if "\0" in text[:16]:
        raise LineError(1, "this is not UTF-8 text; unpack an archive, or save UTF-16 as UTF-8")
    if signature := _SIGNATURE.match(text):
        if signature[2]:
            return plain.read_life(text, signature[2])
        return macrocell.read(text) if signature[1][0] == "[" else rle.read_mcell(text)
    first = _CONTENT.search(text)
    if first is None:
        if text.lstrip().startswith("!"):
            return plain.read_plaintext(text)
        last = source.line_at(text, len(text.rstrip()))
        raise LineError(last, "there is no pattern here; the file may be cut short")
    row = first[1].rstrip()
    if text.lstrip().startswith("!"):
        return plain.read_plaintext(text)
    if not (row.strip(".Oo*") or _ROW_END.search(text)):
        # Search programs print the blocks of Life 1.05 without its first line.
        headless = _LIFE_105_NOTE.search(text)
        return plain.read_life(text, "1.05") if headless else plain.read_plaintext(text)
    if _RUNS.match(row):
        return rle.read(text)
    raise LineError(
        source.line_at(text, first.start()),
        f"{brief(row)} does not start an RLE, plaintext, Life 1.0x, macrocell or MCell pattern",
    )


def format_of(path: StrPath) -> tuple[str, bool]:
    """The format that a file's suffix names, and whether it is gzipped."""
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix not in SUFFIXES:
        raise ValueError(f"{path}: use the suffix .rle, .cells or .mc, with or without .gz")
    return SUFFIXES[suffix], name.endswith(".gz")


def check_rule(path: StrPath, rule: str) -> None:
    """Refuse to save a file that other programs would run under another rule."""
    if format_of(path)[0] == "plaintext" and rule != str(source.LIFE):
        raise ValueError(
            f"{path}: other programs would run plaintext as Life, not {rule}; use RLE (.rle), "
            "or set the rule to B3/S23 to save the cells alone"
        )
