"""The short tables that open docs/performance.md, and that the README repeats."""

import re
from typing import NamedTuple

from bench.results import times

# A row whose peer is not one of these sets us against ourselves, or against plain Python.
OUTSIDE = re.compile(
    r"golly|numba|numpy|np\.|einsum|scipy|vesin|pygame|pyscroll|skia|blend2d|blacksquare|dawg2|"
    r"rapidfuzz|symspellpy|bitbully|pgx|mctx|openspiel|shapely|pytreegrav",
    re.IGNORECASE,
)


class Job(NamedTuple):
    """The patterns are matched from the start of a row's "work: peer"."""

    timed: str
    row: str
    kin: str  # All the rows of that kind of work, against the best peer.


JOBS = [
    Job(
        "Life on a 1024×1024 array, for 1,000 generations",
        "Life, 1024×1024, 1000 generations: numba, bit-packed",
        "Life, .*: numba, bit-packed",
    ),
    Job(
        "The metacatacryst pattern to generation 2³⁰, without loading it",
        r"metacatacryst to 2³⁰: ",
        ".* to .*: Golly's (HashLife|QuickLife|RuleLoader|Generations)",
    ),
    Job(
        "The acorn, stepped and counted 5,206 times",
        "Acorn, 5,206 steps",
        ".*each counted: ",
    ),
    Job(
        "A census of 4,096 soups, where the peer only runs them",
        "Census of 4,096 soups: ",
        "Census of 4,096 soups: ",
    ),
    Job(
        "One step of gravity among 5,000 bodies",
        "`inverse_square`, 5,000 bodies: numba",
        "`inverse_square`.*: numba",
    ),
    Job(
        "The same among 200,000, by a tree, to within 1%",
        "`inverse_square`, 200,000 bodies at a tolerance of 0.01:",
        "`inverse_square`.*: pytreegrav",
    ),
    Job(
        "The neighbours of 100,000 boids",
        "`neighbours`, 100,000 boids: ",
        "`(neighbours|pairs_within)`.*: a numba grid",
    ),
    Job(
        "A 1920×1080 frame of 10,000 sprites, queued and drawn",
        "Sprites `discs`, 1 thread: ",
        r"Sprites `\w+`, 1 thread: ",
    ),
    Job(
        "pygame's `Group.draw` of 1,000 sprites",
        "`Group.draw`, 1,000 ",
        r"`\w+\.draw`",
    ),
    Job(
        "120 frames of a walk over a three-layer tile map",
        "A three-layer map at zoom 1,",
        "A three-layer map",
    ),
    Job(
        "20 frames of a game with a map, 40 sprites and text",
        "20 frames of a game by day, by our calls",
        "20 frames of a game .*by our calls",
    ),
    Job("Looking up 20,000 words", "`in`, 20,000 hits: ", "`in`, "),
    Job(
        "Filling a themed 15×15 crossword, with the list indexed",
        "first fill of 15_themed: ",
        "first fill of ",
    ),
    Job(
        "Solving 200 Connect Four middle games",
        "Connect Four, 200 long middle games",
        r"Connect Four, \d+ .*: BitBully",
    ),
    Job(
        "60 moves of self-play in 256 games of Connect Four, with a small network",
        "Self-play: .*Connect Four.*: mctx",
        "(Search|Self-play): .*: mctx",
    ),
]


def matching(rows, pattern):
    found = [row for row in rows if re.match(pattern, f"{row.work}: {row.against}")]
    if not found:
        raise SystemExit(f"no row matches {pattern!r}; mend bench/headlines.py")
    return found


def jobs(rows):
    """A header and the lines of a table."""
    yield "Job", "Ours", "Peer", "Ratio", "Like jobs"
    for job in JOBS:
        row = matching(rows, job.row)[0]
        ratios = sorted(each.ratio for each in matching(rows, job.kin))
        span = f"{times(ratios[0])} to {times(ratios[-1])}" if len(ratios) > 1 else ""
        yield job.timed, row.ours, row.against, times(row.ratio), span


def losses(rows):
    yield "Work", "Ours", "Peer", "Ratio"
    for row in rows:
        if row.ratio < 1 and OUTSIDE.search(row.against):
            yield row.work, row.ours, row.against, times(row.ratio)
