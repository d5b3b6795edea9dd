"""What only the whole of a list file shows: a fence around it, or that it is in another format."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from fastcore.runtime.checks import brief

Line: TypeAlias = tuple[int, str]  # Its number and its text.
Lines: TypeAlias = Callable[[], Iterator[Line]]

_FENCE = re.compile(r"(?:`{3,}+|~{3,}+) ?[\w-]*|\[/?code\]", re.IGNORECASE)
_STRAY_FENCE = re.compile(r"```|\[code\]", re.IGNORECASE)
_COUNT = re.compile(r"([0-9]{1,9})(?:\s+[#/].*)?")
_AFFIX_FLAGS = re.compile(r"[^/]*[^\W\dA-Z]/[A-Z]+")
_SAMPLE_ROWS = 1000
_TELLING_ROWS = 10  # So many entries of one odd shape are no coincidence.

# Each may be an entry, as `catch 22` is, but not in every row: the shape, the rows that tell, why.
_ODD_SHAPES = [
    (
        re.compile(r'[^\t;,"]* [-+]?\d+'),
        _TELLING_ROWS,
        "ends in a number, as do all that follow; put a semicolon, comma or tab before a score",
    ),
    (
        re.compile(r"(?:[-*+•>|]|\d+[.)])\s.*"),
        3,
        "starts with a bullet, bar or number, as do all that follow; remove those",
    ),
]


class LineError(ValueError):
    """A fault at a line of a list, whose name the catcher adds."""

    def __init__(self, number: int, problem: object) -> None:
        super().__init__(f"line {number}: {problem}")


def unfenced(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines without the fence of a Markdown or forum code block, if they start with one."""
    lines = iter(lines)
    for first in lines:
        if _FENCE.fullmatch(first[1]):
            yield from _within_fences(lines)
            return
        for number, text in itertools.chain([first], lines):
            if text[0] in "`[" and _STRAY_FENCE.match(text):
                raise LineError(number, f"{brief(text)} is a code fence; keep only the list in it")
            yield number, text


def _within_fences(lines: Iterator[Line]) -> Iterator[Line]:
    is_inside = True
    for number, text in lines:
        if _FENCE.fullmatch(text):
            is_inside = not is_inside
        elif is_inside and not text.lower().endswith(("```", "[/code]")):
            yield number, text
        else:
            raise LineError(
                number, f"{brief(text)} is not within the code fence; move or remove it"
            )


def refuse_other_formats(lines: Lines, name: str) -> None:
    """Raise LineError for a file whose rows, read as entries, would be the wrong words."""
    head = list(itertools.islice(lines(), _SAMPLE_ROWS))
    if not head:
        return
    if _starts_with_its_count(head[0][1], lines, name):
        raise LineError(
            head[0][0],
            f"{brief(head[0][1])} counts the rows, as in a Hunspell dictionary, which holds stems"
            " and not words; expand it with Hunspell's unmunch or, if this is a plain list, remove"
            " the count or put double quotes around it",
        )
    flagged = [line for line in head if _AFFIX_FLAGS.fullmatch(line[1])]
    if len(flagged) >= max(_TELLING_ROWS, len(head) / 4):
        raise LineError(
            flagged[0][0],
            f"{brief(flagged[0][1])} has affix flags, as in a Hunspell dictionary, and so do many"
            " that follow; expand it with Hunspell's unmunch, or put double quotes around entries",
        )
    for shape, telling_rows, problem in _ODD_SHAPES:
        rest = itertools.islice(lines(), 1, None)  # The first row may be a header.
        if len(head) >= telling_rows and all(shape.fullmatch(text) for _, text in rest):
            number, text = head[1]
            raise LineError(
                number, f"{brief(text)} {problem}, or put double quotes around an entry"
            )


def _starts_with_its_count(first: str, lines: Lines, name: str) -> bool:
    """Hunspell's count is only approximate, and some languages need no `/flags` after a stem."""
    count = _COUNT.fullmatch(first)
    if count is None:
        return False
    words = flagged = 0
    for _, text in itertools.islice(lines(), 1, None):
        words += not text.isdigit()
        flagged += "/" in text
    is_named = name.lower().removesuffix(".gz").endswith(".dic")
    if flagged and (is_named or flagged >= max(_TELLING_ROWS, words / 4)):
        return True
    is_near = abs(int(count[1]) - words) <= words / 10
    return is_near and (is_named or flagged > 0 or words >= _TELLING_ROWS)
