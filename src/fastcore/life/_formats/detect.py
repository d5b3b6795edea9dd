"""Chooses a reader by a file's content, and a writer by its name."""

import re
import warnings

from fastcore.life._formats import carried, macrocell, pastes, plain, rle, rule_lines, source
from fastcore.life._formats.notes import Notes, remark_lines
from fastcore.life._formats.source import Contents, LineError
from fastcore.life._quadtree.tree import Bounds
from fastcore.life._rules.files.library import Search, Shelves
from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath, format_suffix

WRITERS = {"rle": rle.write, "plaintext": plain.write_plaintext, "macrocell": macrocell.write}
SUFFIXES = {".rle": "rle", ".cells": "plaintext", ".txt": "plaintext", ".mc": "macrocell"}

_SIGNATURE = re.compile(r"\s*+(\[m2\]|#mcell|#life\s*+(1\.0[56]))", re.IGNORECASE)
_BLOCK = re.compile(r"#P\s*+[-+0-9]", re.IGNORECASE)
_CONTENT = re.compile(r"^[ \t]*+([^\s#!].*)", re.MULTILINE)
_RUNS = re.compile(r"[xX]\s*+=|(?![0-9\s]++$)[0-9boxyz.A-X$\s]++(?:!|$)")
_ROW_END = re.compile(r"^[ \t]*+[^#!\n$]*+\$", re.MULTILINE)
_BEFORE_NOTE = re.compile(r"^[^#!\n]++", re.MULTILINE)
_MAX_WRAPPERS = 4
_GOLLY_REACH = 1 << 31


def read(text: str, name: str, given: Shelves = (), beside: Shelves = ()) -> Contents:
    """Read any format, bare or as pasted from a forum. An error starts with `name` and the line.

    A rule's file is looked for on the shelves that were `given`, in the text, and then `beside` it.
    """
    try:
        text, around = _tidied(text), []
        for _ in range(_MAX_WRAPPERS):
            if _is_bare(text) or not (parts := pastes.unwrapped(text)):
                break
            text = parts[0]
            around += remark_lines(parts[1])
        text, rule_text, within = carried.taken_out(text, name)
        contents = _read(pastes.unjoined(text), Search([*given, *within, *beside]))
    except LineError as error:
        raise ValueError(f"{name}, {error}") from None
    notes, rule = contents.notes, contents.rule
    dropped = ["the LifeHistory marks"] * rule.history + carried.left_out(rule_text, rule)
    if not (around or dropped):
        return contents
    notes = notes._replace(comments=(*notes.comments, *around), dropped=(*dropped, *notes.dropped))
    return contents._replace(notes=notes)


def _tidied(text: str) -> str:
    """Plain line ends, no marks of a file's start and end, and plain spaces outside the notes."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1a" in text:  # DOS ends a file with it, and CP/M fills the last record.
        text = text.rstrip("\x1a\0 \t\n")
    if "\0" in text[:16]:
        raise LineError(1, "this is not UTF-8 text; unpack an archive, or save UTF-16 as UTF-8")
    if "\xa0" in text:
        text = _BEFORE_NOTE.sub(lambda part: part[0].replace("\xa0", " "), text)
    return text


def _is_bare(text: str) -> bool:
    """Whether only notes come before a pattern. Then a forum's marks can only be part of notes."""
    if _SIGNATURE.match(text) or not (first := _CONTENT.search(text)):
        return True
    line = first[1].rstrip()
    return _is_row(line) or bool(_RUNS.match(line))


def _is_row(line: str) -> bool:
    return not line.strip(".Oo*")


def _read(text: str, search: Search) -> Contents:
    if signature := _SIGNATURE.match(text):
        if signature[2]:
            return plain.read_life(text, signature[2], search)
        return (
            macrocell.read(text, search) if signature[1][0] == "[" else rle.read_mcell(text, search)
        )
    first = _CONTENT.search(text)
    if first is None:
        if text.lstrip().startswith("!"):
            return plain.read_plaintext(text, search)
        last = source.line_at(text, len(text.rstrip()))
        raise LineError(last, "there is no pattern here; the file may be cut short")
    row = first[1].rstrip()
    if text.lstrip().startswith("!"):
        return plain.read_plaintext(text, search)
    if _is_row(row) and not _ROW_END.search(text):
        return (
            plain.read_life(text, None, search)
            if _has_blocks(text, search)
            else plain.read_plaintext(text, search)
        )
    if _RUNS.match(row):
        return rle.read(text, search)
    raise LineError(
        source.line_at(text, first.start()),
        f"{brief(row)} does not start an RLE, plaintext, Life 1.0x, macrocell or MCell pattern",
    )


def _has_blocks(text: str, search: Search) -> bool:
    """Search programs print the `#P` and `#R` lines of Life 1.05 without its first line."""
    return any(
        _BLOCK.match(line)
        or source.CORNER.fullmatch(line)
        or rule_lines.marked(number, line, search)
        for number, line in source.numbered_lines(text)
        if line.startswith("#")
    )


def format_of(path: StrPath) -> str:
    """The format that a file's suffix names."""
    if (suffix := format_suffix(path)) not in SUFFIXES:
        raise ValueError(f"{path}: use the suffix .rle, .cells or .mc, with or without .gz")
    return SUFFIXES[suffix]


def check_rule(path: StrPath, rule: str) -> None:
    """Refuse to save a file that other programs would run under another rule."""
    if format_of(path) == "plaintext" and rule != str(source.LIFE):
        raise ValueError(
            f"{path}: other programs would run plaintext as Life, not {rule}; use RLE (.rle), "
            "or set the rule to B3/S23 to save the cells alone"
        )


def warn_of_losses(notes: Notes) -> None:
    """Every format holds all of a pattern, but a pattern may not hold all of its file."""
    if notes.dropped:
        warnings.warn(f"saving loses {', '.join(notes.dropped)}", stacklevel=3)


def check_bounds(path: StrPath, bounds: Bounds | None) -> None:
    """Refuse to save a file whose cells Golly would put elsewhere."""
    x, y, width, height = bounds or (0, 0, 0, 0)
    # Golly negates y, so for it -2**31 is too far up.
    far = min(x, y - 1) < -_GOLLY_REACH or max(x + width, y + height) > _GOLLY_REACH
    if far and format_of(path) == "rle":
        raise ValueError(
            f"{path}: other programs misread RLE with a coordinate beyond a signed 32-bit "
            "integer; save this pattern as macrocell (.mc)"
        )
