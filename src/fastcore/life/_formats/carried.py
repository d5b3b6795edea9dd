"""The text of a `.rule` file inside a pattern's file, so that the pattern opens anywhere.

RLE has it after the cells, where LifeViewer and Golly 5 read it. Macrocell has no such place, so
there each line is a comment with a mark of its own. A line that is too long for Golly goes on under
a second mark.

A table that is cut between two lines is still a table, so the file's first line states the rule's
length. Other programs write that line anew, so they never pass on the length without the rule.
"""

import re
from collections import Counter

from fastcore.life._formats.notes import MAX_LINE_BYTES
from fastcore.life._formats.source import LineError, line_at
from fastcore.life._rules.files import sections
from fastcore.life._rules.files.library import OneFile
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief

_MARK, _GOES_ON = "#|", "#+"
_WIDTH = MAX_LINE_BYTES // 4  # In characters of up to four bytes.
_AFTER_CELLS = re.compile(r"^[ \t]*+@RULE\b", re.MULTILINE)
_IN_COMMENTS = re.compile(r"^[ \t]*+#\|@RULE .*+(?:\n[ \t]*+#[|+].*+)*+", re.MULTILINE)
_MARKS = re.compile(r"\n[ \t]*+#\+|^[ \t]*+#\|", re.MULTILINE)
_LENGTH = re.compile(
    r"(?:\s*+#(?!CXRLE).*+)*+\s*+(?:#CXRLE|\[M2\]).*?\b(RuleLength=([0-9]{1,9}))", re.IGNORECASE
)
_UNCOUNTED = bytes(range(ord("!")))
_OPEN_VARIABLE = re.compile(r"var [^{]*+\{[^}]*+")
_LOOKS = re.compile("@COLORS|@ICONS|@NAMES")


def length_field(rule: Rule) -> str:
    """What ends the first line of a file that carries this rule."""
    return f" RuleLength={_length(rule.source)}" if rule.source else ""


def as_comments(rule: Rule) -> list[str]:
    return [
        (_GOES_ON if start else _MARK) + line[start : start + _WIDTH]
        for line in rule.source.split("\n")[:-1]
        for start in range(0, max(len(line), 1), _WIDTH)
    ]


def taken_out(text: str, name: str) -> tuple[str, str, list[OneFile]]:
    """The pattern alone, with its lines where they were; the rule's text; and a location for it."""
    pattern, rule, start = _parted(text)
    stated = _LENGTH.match(pattern)
    if stated and _length(rule) < int(stated[2]):
        raise LineError(
            line_at(pattern, stated.start(1)),
            "the rule that this file carries is cut short; get the whole file, or remove "
            f"'{stated[1]}' from this line if you shortened the rule on purpose",
        )
    if not rule:
        return pattern, "", []
    file = sections.split(rule, name, line_at(text, start))
    if not stated and _is_plainly_cut(text, rule, file):
        raise LineError(
            line_at(text, len(text.rstrip())),
            "the rule that this file carries is cut short; get the whole file",
        )
    return pattern, rule, [OneFile(file)]


def left_out(text: str, rule: Rule) -> list[str]:
    """What a file that carried `text` would lose by carrying `rule` in its place."""
    if text.strip() == rule.source.strip():
        return []
    words = Counter(text.split()) - Counter(rule.source.split())
    return [f"{brief(next(iter(words)))} from the carried rule"] if words else []


def _parted(text: str) -> tuple[str, str, int]:
    """The pattern, the rule, and where the rule starts."""
    if "@RULE" not in text:
        return text, "", 0
    if found := _IN_COMMENTS.search(text):
        rule = _MARKS.sub("", found[0])
        pattern = text[: found.start()] + "\n" * found[0].count("\n") + text[found.end() :]
    elif found := _AFTER_CELLS.search(text):
        pattern, rule = text[: found.start()], text[found.start() :]
        if not pattern.strip():
            reason = "this is a rule, not a pattern; life.load_rule reads it, as does --rule"
            raise LineError(line_at(text, found.start()), reason)
    else:
        return text, "", 0
    return pattern, rule, found.start()


def _length(rule: str) -> int:
    """Only visible ASCII counts, so that line ends, indentation and encodings do not."""
    return len(rule.encode("ascii", "ignore").translate(None, _UNCOUNTED))


def _is_plainly_cut(text: str, rule: str, file: sections.RuleFile) -> bool:
    """For a file that states no length, such as one of version 0.2.0."""
    unfinished = text[text.rfind("\n") + 1 :]
    if unfinished.startswith((_MARK, _GOES_ON)) or _OPEN_VARIABLE.fullmatch(unfinished):
        return True
    return " " not in file.name and not (file.transitions or _LOOKS.search(rule))
