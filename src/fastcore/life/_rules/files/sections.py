"""Cuts a `.rule` file into its sections, and reads its name and its colours."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from fastcore.life._rules.forms.definition import Colors
from fastcore.runtime.checks import brief

MAX_BYTES = 1 << 24
SUFFIXES = ".rule", ".table", ".tree"
"""The last two are older, and hold one section without its heading."""
NAME = re.compile(r"(?![.#])(?:(?![,;](?:$|\w*+=))[^\s/\\:\0-\x1f\x7f-\x9f\ud800-\udfff]){1,200}")
"""What a rule may be called. Nothing in it could make it a path, or end it in an RLE header."""

_HEADING = re.compile(r"^[ \t]*+@([A-Z]\w*+)(.*)", re.MULTILINE)
_ONE_WORD = re.compile(r"\s*+([^\s#]\S*+)\s*+(?:#.*)?")  # It may hold a #, as C# does.
_SIZE = re.compile("n(?:um)?_states", re.IGNORECASE)
_NUMBERS = re.compile(r"(?:[0-9]{1,9}+(?:[\s,]++|$)){4}(?:(?:[0-9]{1,9}+(?:[\s,]++|$)){2})?")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class RuleFileError(ValueError):
    """A fault in a `.rule` file."""


class Section(NamedTuple):
    origin: str
    """The file, for messages."""
    line: int
    """That of its heading."""
    kind: str
    body: str
    """From the end of the heading's line."""

    def lines(self) -> Iterator[tuple[int, str]]:
        """Those that hold more than a comment, with their numbers."""
        for number, line in enumerate(self.body.split("\n"), self.line):
            if content := line.partition("#")[0].strip():
                yield number, content

    def error(self, line: int, reason: str) -> RuleFileError:
        return RuleFileError(f"{self.origin}, line {max(line, 1)}: {reason}")

    def number(self, line: int, text: str, meaning: str, low: int, high: int) -> int:
        if not (
            text.isascii() and text.isdecimal() and len(text) < 10 and low <= int(text) <= high
        ):
            raise self.error(line, f"{meaning} must be from {low} to {high:,}, not {brief(text)}")
        return int(text)

    def __str__(self) -> str:
        return f"@{self.kind}{self.body.rstrip()}\n"


class RuleFile(NamedTuple):
    name: str
    about: Section
    transitions: Section | None
    """The @TABLE or @TREE."""
    colors: Section | None


def split_file(content: bytes, name: PurePath, origin: str) -> RuleFile:
    text = content.decode("utf-8-sig", errors="replace")
    if name.suffix.lower() not in SUFFIXES[1:]:
        return split(text, origin)
    return split(f"@RULE {name.stem}\n@{name.suffix[1:].upper()}\n{text}", origin, first_line=-1)


def split(text: str, origin: str, first_line: int = 1) -> RuleFile:
    if len(text) > MAX_BYTES:
        raise RuleFileError(f"{origin}: holds more than the limit of {MAX_BYTES:,} bytes")
    if "\0" in text[:16]:
        raise RuleFileError(f"{origin}, line 1: this is not UTF-8 text; save UTF-16 as UTF-8")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = _CONTROLS.sub(" ", text)  # The text is written again, into patterns' files.
    headings = list(_HEADING.finditer(text))
    if not headings or headings[0][1] != "RULE":
        raise RuleFileError(f"{origin}, line {first_line}: a rule file starts with '@RULE name'")
    ends = dict(zip(headings, [*(each.start() for each in headings[1:]), len(text)], strict=True))

    def section(heading: re.Match[str], end: int) -> Section:
        line = first_line + text.count("\n", 0, heading.start())
        return Section(origin, line, heading[1], text[heading.end() : end])

    def best(candidates: Iterable[re.Match[str]]) -> re.Match[str] | None:
        """Golly takes the first that is all of its line. Failing that, an untidy one will do."""
        return min(candidates, key=lambda h: (h[0] != f"@{h[1]}", _has_words(h)), default=None)

    chosen = (
        best(
            heading
            for heading, end in ends.items()
            if heading[1] in ("TABLE", "TREE")
            and (not _has_words(heading) or _SIZE.search(text, heading.end(), end))
        ),
        best(heading for heading in headings if heading[1] == "COLORS"),
    )
    transitions, colors = (section(each, ends[each]) if each else None for each in chosen)
    # A sentence that starts like a heading is part of the description. It gets a #, so that no
    # reader of a pattern that carries the rule can mistake it.
    after = (each.start() for each in headings[1:] if each in chosen or not _has_words(each))
    about = section(headings[0], next(after, len(text)))
    about = about._replace(body=_HEADING.sub(r"# \g<0>", about.body))
    word = _ONE_WORD.fullmatch(headings[0][2])
    name = word[1] if word else headings[0][2].partition("#")[0].strip()
    return RuleFile(name, about, transitions, colors)


def _has_words(heading: re.Match[str]) -> bool:
    return bool(heading[2].partition("#")[0].strip())


def read_colors(section: Section, states: int) -> Colors:
    """A line is `state r g b`, or two colours between which the live states fade."""
    colors: dict[int, tuple[int, int, int]] = {}
    fade: list[int] = []
    for number, line in section.lines():
        if not (match := _NUMBERS.match(line)):
            continue  # Golly passes over anything else, and files hold such lines.
        values = [int(value) for value in re.findall("[0-9]+", match[0])]
        if max(values[1:] if len(values) == 4 else values) > 255:
            raise section.error(number, "red, green and blue must be from 0 to 255")
        if len(values) == 6:
            fade, colors = values, {0: colors[0]} if 0 in colors else {}
        else:
            colors[values[0]] = values[1], values[2], values[3]
    for state in range(1, states if fade else 0):
        colors.setdefault(state, _between(fade, (state - 1) / max(states - 2, 1)))
    return tuple(map(colors.get, range(states)))


def _between(ends: list[int], share: float) -> tuple[int, int, int]:
    red, green, blue = (round(ends[i] + share * (ends[i + 3] - ends[i])) for i in range(3))
    return red, green, blue
