"""Takes a pattern out of what a forum, a chat or a mail puts around it."""

import re

from fastcore.life._formats import source
from fastcore.life._formats.source import LineError

_CODE = r"(?P<tag>\[code(?:=[^\]\n]{0,40})?\])"
# A word after a fence names a language, unless it could be cells.
_FENCE = r"(?P<fence>`{3,}+|~{3,}+|\A\s*+`)(?:(?![bo]++$)[a-z][\w-]*+[ \t]*+$)?"
_SELECT_ALL = r"^[ \t]*+code:\s*+select all(?:[ \t]*+\[?show in viewer\]?)?"
_FLAGS = re.IGNORECASE | re.MULTILINE
_OPENING = re.compile(rf"{_CODE}|{_FENCE}|{_SELECT_ALL}|^(?=[ \t]*+>)", _FLAGS)
_ANOTHER_BLOCK = re.compile(rf"\[/?code[]=]|```|~~~|{_SELECT_ALL}", _FLAGS)
_LAST_RUN = re.compile(r"[0-9$][bo.A-X]++!")
_QUOTING = re.compile(r"^(?:[ \t]*+>)++ ?", _FLAGS)
_QUOTE_TAG = re.compile(r"\[/?quote(?:=[^\]\n]{0,200})?\]", _FLAGS)
_JOINED_LINE = re.compile(rf"(?<=\s)(?:#[CNOPR]\s|{source.SIZE.pattern})", re.IGNORECASE)


def unwrapped(text: str) -> tuple[str, str] | None:
    """What lies within the first wrapper and the prose outside it, or None without a wrapper.

    The lines within keep their numbers.
    """
    if not (opening := _OPENING.search(text)):
        return None
    inside, after = text[opening.end() :], ""
    if opening["tag"] or opening["fence"]:
        closer = r"\[/code\]" if opening["tag"] else opening["fence"].strip()
        if closing := re.compile(closer, re.IGNORECASE).search(inside):
            inside, after = inside[: closing.start()], inside[closing.end() :]
        another = _ANOTHER_BLOCK.search(text, len(text) - len(after))
    else:
        # These wrappers have no end, so a block lies within them unless cells have ended before it.
        another = _ANOTHER_BLOCK.search(text, opening.end())
        if another and not _LAST_RUN.search(text, opening.end(), another.start()):
            another = None
        if not opening[0]:
            inside = _QUOTING.sub("", inside)
    if another:
        line = source.line_at(text, another.start())
        raise LineError(line, "here is a second block of code; paste one pattern at a time")
    outside = (_QUOTE_TAG.sub("", part).strip() for part in (text[: opening.start()], after))
    return "\n" * text.count("\n", 0, opening.end()) + inside, "\n".join(outside).strip()


def unjoined(text: str) -> str:
    """Break up an RLE file whose comments, header and cells have become one line."""
    line = text.strip()
    if line.startswith("#") and line.endswith("!") and "\n" not in line:
        return _JOINED_LINE.sub(r"\n\g<0>", text)
    return text
