"""The line `x = 3, y = 3, rule = B3/S23` of an RLE file, with whatever people add to it."""

import re
from typing import NamedTuple

from fastcore.life._formats import rule_lines
from fastcore.life._formats.source import LineError
from fastcore.life._rules.files.library import Search
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief

SIZE = re.compile(
    r"x\s*+=\s*+([+-]?[0-9]{1,20}+)[\s,]*+y\s*+=\s*+([+-]?[0-9]{1,20}+)(?![0-9])", re.IGNORECASE
)

_RULE_KEY = re.compile(r"\br(?:ules?)?\s*+=\s*+", re.IGNORECASE)
_KEY = re.compile(r"(?<=[\s,;])[a-z]\w*+\s*+=", re.IGNORECASE)
_KEYS = re.compile(r"(?:[\s,;]*+[a-z]\w*+\s*+=\s*+[^\s,;]++)*+[\s,;]*+", re.IGNORECASE)
_WORD = re.compile(r"(?<=\s)\S++")
_RUNS = re.compile(r"(?:[0-9]*+(?:[bo.]|[p-y]?[A-X]))*+!?")
_COUNT_OR_END = re.compile("[0-9!]")


class Header(NamedTuple):
    width: int = 0
    height: int = 0
    rule: Rule | None = None
    remark: str = ""
    """Further keys, and words after the rule."""
    length: int = 0
    """How much of the line it takes. In a paste the cells may follow on the same line."""


def read(number: int, line: str, search: Search) -> Header:
    if size := SIZE.match(line):
        length = _start_of_runs(line, size.end())
        keys, *stated = _RULE_KEY.split(line[size.end() : length], maxsplit=1)
        if _KEYS.fullmatch(keys) and not rule_lines.NOTATION.search(keys):
            rule, remarks = None, [keys]
            if stated:
                end = key.start() if (key := _KEY.search(stated[0])) else len(stated[0])
                rule, words = rule_lines.stated(number, stated[0][:end].rstrip(",; \t"), search)
                remarks += words, stated[0][end:]
            remark = ", ".join(filter(None, (part.strip(",; \t") for part in remarks)))
            return Header(int(size[1]), int(size[2]), rule, remark, length)
    raise LineError(number, f"expected 'x = 3, y = 3, rule = B3/S23', not {brief(line)}")


def _start_of_runs(line: str, start: int) -> int:
    """Words such as `bob` are runs only if they lead up to a count, a `$` or a `!`."""
    first, previous = None, ""
    for match in _WORD.finditer(line, start):
        word = match[0]
        is_value = previous.endswith("=") or "=" in word  # A rule's name may hold a `$`.
        if not is_value and ("$" in word or _RUNS.fullmatch(word)):
            first = first or match.start()
            if "$" in word or _COUNT_OR_END.search(word):
                return first
        else:
            first = None
        previous = word
    return len(line)
