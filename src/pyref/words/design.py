"""What `design` promises of a grid, as a check on rows of text."""

import re
from collections.abc import Container, Sequence


def design_faults(
    rows: Sequence[str],
    theme: Sequence[str],
    words: Container[str],
    max_words: int,
    *,
    start: Sequence[str] | None = None,
    symmetry: str = "half",
    max_blocks: int | None = None,
    long_entries: int = 0,
) -> list[str]:
    """The rules that a filled grid breaks. Each character is one cell.

    >>> design_faults(["bat", "ago", "den"], ["ago"], {"bat", "den", "bad", "age", "ton"}, 6)
    []
    >>> design_faults(["bat", "ago", "den"], ["bat"], {"ago", "den", "bad", "age", "ton"}, 5)
    ['few entries', 'theme entries opposite each other']
    """
    text, entries = "#".join(rows), _entries(rows)
    cells, blocks = _cells(rows), _cells(rows, blocks=True)
    height, width = len(rows), len(rows[0])

    def opposite(y: int, x: int) -> tuple[int, int]:
        turned, mirrored = (height - 1 - y, width - 1 - x), (y, width - 1 - x)
        return {"half": turned, "mirror": mirrored, "none": (y, x)}[symmetry]

    given = list(theme)
    if start is not None:
        shut = _cells(start, blocks=True)
        closed = [
            "".join("#" if opposite(y, x) in shut else c for x, c in enumerate(row))
            for y, row in enumerate(start)
        ]
        given = [entry for entry in _entries(closed) if "." not in entry]
    added = [entry for entry in entries if entry not in given]
    most_blocks = height * width // 5 if max_blocks is None else max_blocks
    kept = {
        "symmetric": cells == {opposite(y, x) for y, x in cells},
        "connected": len(_parts(cells)) == 1,
        "three letters or more, both ways": all(len(entry) >= 3 for entry in entries),
        "few entries": len(entries) <= max_words,
        "few blocks": len(blocks) <= most_blocks,
        "enough long entries": sum(len(entry) >= 9 for entry in added) >= long_entries,
        "listed words": all(entry in words for entry in added),
        "no repeats": len(set(entries)) == len(entries),
    }
    if start is None:
        themed = {run.span() for run in re.finditer("[^#]+", text) if run[0] in theme}
        facing = {(len(text) - stop, len(text) - first) for first, stop in themed}
        kept["theme entries across"] = len(themed) == len(theme)
        kept["theme entries opposite each other"] = themed == facing
    else:
        pairs = zip("#".join(start), text, strict=True)
        kept["the start stays"] = all(before in (".", after) for before, after in pairs)
    return [rule for rule, holds in kept.items() if not holds]


def cheaters(rows: Sequence[str]) -> int:
    """How many blocks lie between two open cells neither across nor down.

    >>> cheaters(["#....", "..#..", "....#"])
    2
    """
    cells = _cells(rows)
    return sum(
        not ({(y, x - 1), (y, x + 1)} <= cells or {(y - 1, x), (y + 1, x)} <= cells)
        for y, x in _cells(rows, blocks=True)
    )


def clumps(rows: Sequence[str]) -> int:
    """How many groups of seven or more blocks are joined side to side.

    >>> clumps(["####.###", "###..###"])
    1
    """
    return sum(len(part) >= 7 for part in _parts(_cells(rows, blocks=True)))


def _entries(rows: Sequence[str]) -> list[str]:
    return re.findall("[^#]+", "#".join([*rows, *map("".join, zip(*rows, strict=True))]))


def _cells(rows: Sequence[str], *, blocks: bool = False) -> set[tuple[int, int]]:
    return {(y, x) for y, row in enumerate(rows) for x, c in enumerate(row) if (c == "#") == blocks}


def _parts(cells: set[tuple[int, int]]) -> list[set[tuple[int, int]]]:
    if not cells:
        return []
    reached: set[tuple[int, int]] = set()
    edge = {min(cells)}
    while edge:
        reached |= edge
        steps = {(y + dy, x + dx) for y, x in edge for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0))}
        edge = steps & cells - reached
    return [reached, *_parts(cells - reached)]
