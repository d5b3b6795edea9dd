"""What a pattern file would lose if `fastcore life` saved over it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fastcore import life
from fastcore.cli.outputs import rehearsal
from fastcore.runtime.checks import brief
from fastcore.runtime.files import read_bytes

_LIMIT = 1 << 30  # Over that of `life.load`, which has read the file already.
# A bare x, y or z is a marked cell in old RLE, and would be saved as a plain one.
_CELLS = re.compile(r"(?:[-+0-9.*$\sA-Zbo]++|[p-y][A-X])*+(!|$)")
_SETTING = re.compile(
    r"""x\s*+=[-0-9\s,]*+y\s*+=[-0-9\s,]*+(rule\s*+=\s*+\S++)? | \[m2\].*+ | \#life\s*+1\.0[56]
    | \#cxrle(\s*+(pos|gen)\s*+=[-+0-9\s,]*+)*+ | \#[pgr][-+0-9\s]*+ | \#r(ule)?\s*+\S++
    | !\s*+(rule:\s*+\S++ | (position|generation):[-+0-9\s,]*+)""",
    re.IGNORECASE | re.VERBOSE,
)
_MARK = re.compile(r"^(?:[#!]\s*+(?:name|author):|#[cdno])", re.IGNORECASE)
_WORD = re.compile(r"[0-9A-Za-z]+|[^!-~\s\x1a]")  # Or a character beyond ASCII, or a control.


def loss(pattern: life.Pattern, file: Path, output: Path) -> str | None:
    """`pattern` is from `file`. Its cells are always saved, so this compares the other text."""
    with rehearsal(pattern.save, output) as trial:
        before, after = (read_bytes(path, limit=_LIMIT) for path in (file, trial))
    kept = Counter(word for remark in _remarks(after) for word in _WORD.findall(remark))
    for remark in _remarks(before):
        words = _WORD.findall(remark)
        kept.subtract(words)
        if any(kept[word] < 0 for word in words):
            return "its LifeHistory marks" if remark == "LifeHistory" else brief(remark)
    return None


def _remarks(content: bytes) -> Iterator[str]:
    """What a file says beyond its cells, their place, their rule and their generation."""
    ended = False
    for line in map(str.strip, content.decode("utf-8-sig", "surrogateescape").splitlines()):
        if not ended and _SETTING.fullmatch(line):
            if "lifehistory" in line.lower():
                yield "LifeHistory"
        elif not ended and not line.startswith("!") and (cells := _CELLS.match(line)):
            ended = bool(cells[1])
            yield _MARK.sub("", line[cells.end() :].strip())
        else:
            yield _MARK.sub("", line)
