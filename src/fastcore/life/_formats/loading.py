"""Reads a file or a text: unwraps it, tells its format by its content, and calls that reader."""

import os
import re
from pathlib import Path

from fastcore.life._formats import carried, macrocell, pastes, plain, rle, rule_lines, source
from fastcore.life._formats.notes import remark_lines
from fastcore.life._formats.source import Contents, LineError
from fastcore.life._quadtree.algebra import with_layers
from fastcore.life._rules.files import library
from fastcore.life._rules.files.library import Folder, Folders, Location, Locations, RuleFinder
from fastcore.runtime.checks import brief, flag
from fastcore.runtime.files import StrPath, read_bytes

_ZIP_MAGIC = b"PK\x03\x04", b"PK\x05\x06"
_SIGNATURE = re.compile(r"\s*+(\[m2\]|#mcell|#life\s*+(1\.0[56]))", re.IGNORECASE)
_BLOCK = re.compile(r"#P\s*+[-+0-9]", re.IGNORECASE)
_CONTENT = re.compile(r"^[ \t]*+([^\s#!].*)", re.MULTILINE)
_RUNS = re.compile(r"[xX]\s*+=|(?![0-9\s]++$)[0-9boxyz.A-X$\s]++(?:!|$)")
_ROW_END = re.compile(r"^[ \t]*+[^#!\n$]*+\$", re.MULTILINE)
_BEFORE_NOTE = re.compile(r"^[^#!\n]++", re.MULTILINE)
_MAX_WRAPPERS = 4


def read_file(path: StrPath, rules: Folders, member: str | None, marks: bool) -> Contents:
    if not isinstance(member, str | None):
        raise TypeError(f"member must be the name of a file in the zip, not {brief(member)}")
    given, name = library.given(rules), os.fspath(path)
    content = read_bytes(path, limit=source.MAX_FILE_BYTES)
    beside: list[Location] = [Folder(Path(os.fsdecode(path)).absolute().parent)]
    if content.startswith(_ZIP_MAGIC):
        from fastcore.life._formats.archives import Archive  # zipfile is slow to import.

        archive = Archive(content, name, source.MAX_FILE_BYTES)
        content, name = archive.pattern(member)
        beside.insert(0, archive)
    elif member is not None:
        raise ValueError(f"{name}: is not a zip, so it has no member {brief(member)}")
    return _read_any(content.decode(errors="surrogateescape"), name, marks, given, beside)


def read_text(text: str, rules: Folders, marks: bool) -> Contents:
    return _read_any(text, "the text", marks, library.given(rules))


def _read_any(
    text: str, name: str, marks: bool, given: Locations = (), beside: Locations = ()
) -> Contents:
    """Read any format, bare or as pasted from a forum. An error starts with `name` and the line.

    A rule's file is sought in the locations that were `given`, in the text, and then `beside` it.
    """
    marks = flag("marks", marks)
    try:
        text, around = _tidied(text), []
        for _ in range(_MAX_WRAPPERS):
            if _is_bare(text) or not (parts := pastes.unwrapped(text)):
                break
            text = parts[0]
            around += remark_lines(parts[1])
        text, rule_text, within = carried.taken_out(text, name)
        contents = _read_bare(pastes.unjoined(text), RuleFinder([*given, *within, *beside]), marks)
    except LineError as error:
        raise ValueError(f"{name}, {error}") from None
    notes, rule = contents.notes, contents.rule
    dropped = carried.left_out(rule_text, rule)
    if rule.history and not marks:  # The reader has given only states 0 and 1.
        contents = contents._replace(tree=with_layers(contents.tree, 1), rule=rule.without_marks())
        dropped.insert(0, f"the {rule.name} marks")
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


def _read_bare(text: str, finder: RuleFinder, marks: bool) -> Contents:
    if signature := _SIGNATURE.match(text):
        if signature[2]:
            return plain.read_life(text, signature[2], finder)
        return (macrocell.read if signature[1][0] == "[" else rle.read_mcell)(text, finder, marks)
    first = _CONTENT.search(text)
    if first is None:
        if text.lstrip().startswith("!"):
            return plain.read_plaintext(text, finder)
        last = source.line_at(text, len(text.rstrip()))
        raise LineError(last, "there is no pattern here; the file may be cut short")
    row = first[1].rstrip()
    if text.lstrip().startswith("!"):
        return plain.read_plaintext(text, finder)
    if _is_row(row) and not _ROW_END.search(text):
        return (
            plain.read_life(text, None, finder)
            if _has_blocks(text, finder)
            else plain.read_plaintext(text, finder)
        )
    if _RUNS.match(row):
        return rle.read(text, finder, marks)
    raise LineError(
        source.line_at(text, first.start()),
        f"{brief(row)} does not start an RLE, plaintext, Life 1.0x, macrocell or MCell pattern",
    )


def _has_blocks(text: str, finder: RuleFinder) -> bool:
    """Search programs print the `#P` and `#R` lines of Life 1.05 without its first line."""
    return any(
        _BLOCK.match(line)
        or source.CORNER.fullmatch(line)
        or rule_lines.marked(number, line, finder)
        for number, line in source.numbered_lines(text)
        if line.startswith("#")
    )
