"""Chooses the reader for a file, and the format for a save, by the suffix."""

import os
from typing import Any

from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath, format_suffix
from fastcore.words._puzzle_files.ipuz_reading import read_ipuz
from fastcore.words._puzzle_files.other_formats import refuse_other_formats
from fastcore.words._puzzle_files.puz import read_puz
from fastcore.words._puzzle_files.text import read_text, without_end_mark

PICTURES = (".png", ".pdf", ".svg", ".html")
_OTHER_SUFFIXES = {"": ".txt", ".text": ".txt", ".grid": ".txt", ".htm": ".html"}


def read_grid(content: bytes, suffix: str, encoding: str, language: str | None) -> dict[str, Any]:
    """The arguments of `Grid`."""
    refuse_other_formats(suffix, content)
    if suffix == ".puz":
        return read_source(content, language)
    text = _decode(content, encoding)
    if suffix == ".ipuz":
        return read_source(without_end_mark(text.removeprefix("\ufeff")), language)
    return read_text(text) | {"language": language}


def read_source(source: str | bytes, language: str | None) -> dict[str, Any]:
    """The same, from the text of an `.ipuz` or the bytes of a `.puz`, which the grid keeps."""
    fields = read_ipuz(source, language) if isinstance(source, str) else read_puz(source, language)
    return fields | {"_source": (source, (0, 0))}


def format_to_save(path: StrPath) -> str:
    suffix = format_suffix(path)
    suffix = _OTHER_SUFFIXES.get(suffix, suffix)
    if suffix not in (".txt", ".ipuz", ".puz", *PICTURES):
        raise ValueError(
            "the suffix names no grid format; use .txt, .ipuz, .puz, .png, .pdf, .svg or .html"
        )
    if suffix in PICTURES and os.fspath(path).lower().endswith(".gz"):
        raise ValueError("only a .txt, .ipuz or .puz is gzipped; leave out the .gz")
    return suffix


def _decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except LookupError:
        raise ValueError(f"{brief(encoding)} is not a text encoding; try 'utf-8'") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"line {line} is not {encoding} text; give the file's `encoding`, "
            "such as cp1252 or utf-16"
        ) from None
