"""`soup` and `census`: random patterns, and a count of what they leave.

`fastcore.life.census` is the function, which hides this module. The pickles of 0.1.0 look here for
`Classification`.
"""

import os
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from time import perf_counter
from typing import Literal

import numpy as np

from fastcore.life._analysis.classifying import Classification as Classification
from fastcore.life._censuses import files, records, tables
from fastcore.life._objects.conventions import check_rule, commonest_first
from fastcore.life._objects.counting import SAMPLES
from fastcore.life._objects.searching import SoupSearch
from fastcore.life._objects.soups import SIDE, SYMMETRIES, images, soup_bits
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.life.pattern import Pattern
from fastcore.runtime._system.threads import team_size
from fastcore.runtime.checks import brief, callback, choice, integer, random_seed, time_limit
from fastcore.runtime.files import StrPath, check_writable, is_stream

_LIFE_SOUPS_A_THREAD = 50
"""Fewer soups of B3/S23 do not repay a thread. In another rule, one soup may take seconds."""
_SAVE_SECONDS = 5.0


@dataclass(frozen=True, repr=False)
class Census:
    """What `census` found. Those of one rule and symmetry add up, by `+` or `sum`.

    The sum is the same in any order. Two that share a soup do not add, and raise ValueError.

    Attributes:
        rule: The rule's canonical name.
        symmetry: That of the soups.
        soups: How many were run.
        counts: How many were found of each object, by apgcode, commonest first. A soup that did not
            settle counts once, as `zz_GROWS` or `zz_UNSETTLED`, and adds nothing else.
        samples: For each of those names, the texts of the first three soups that gave it, by seed
            and then by number. `soup` makes a pattern of one.
        record: Which soups were run, as (seed, start, soups) for each unbroken run of them. It
            does not count in `==`.
    """

    rule: str
    symmetry: str
    soups: int
    counts: dict[str, int]
    samples: dict[str, tuple[str, ...]]
    record: tuple[tuple[str, int, int], ...] = field(default=(), compare=False)

    @classmethod
    def load(cls, path: StrPath) -> "Census":
        """Read what `save` wrote, or what `fastcore census --json` printed."""
        return cls(**files.read(path))

    def save(self, path: StrPath) -> None:
        """Write the census as JSON. A name that ends in `.gz` compresses it."""
        files.write(path, {each.name: getattr(self, each.name) for each in fields(Census)})

    def table(self) -> list[tables.Find]:
        """A dict for each kind of object, commonest first, as `pandas.DataFrame` takes them.

        `name` is None unless the object has a common one, and `speed` unless it is a ship.

        >>> census(100, seed="tomato").table()[3]
        {'apgcode': 'xq4_153', 'name': 'glider', 'speed': 'c/4 diagonal', 'count': ...}
        """
        return [
            tables.find(code, self.rule, count, self.samples[code][0])
            for code, count in self.counts.items()
        ]

    def __add__(self, other: "Census") -> "Census":
        if not isinstance(other, Census):
            return NotImplemented
        if (self.rule, self.symmetry) != (other.rule, other.symmetry):
            raise ValueError(
                f"a census of {self.rule} with symmetry {self.symmetry} cannot be added to one of "
                f"{other.rule} with symmetry {other.symmetry}"
            )
        record = records.joined(self.record, other.record)
        counts = commonest_first(Counter(self.counts) + Counter(other.counts))
        order, samples = partial(records.sample_order, record), {}
        for name in counts:
            ours, theirs = self.samples.get(name, ()), other.samples.get(name, ())
            texts = sorted({*ours, *theirs}, key=order) if ours and theirs else ours or theirs
            samples[name] = tuple(texts[:SAMPLES])
        soups = self.soups + other.soups
        return replace(self, soups=soups, counts=counts, samples=samples, record=record)

    def __radd__(self, other: Literal[0]) -> "Census":
        """`sum` starts from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __repr__(self) -> str:
        return (
            f"<Census {self.rule} {self.symmetry}, {self.soups:,} soups, "
            f"{sum(self.counts.values()):,} objects of {len(self.counts):,} kinds>"
        )

    def _repr_html_(self) -> str:
        return tables.as_html(repr(self)[1:-1], self.table())


def soup(text: str | int | None, *, symmetry: str = "C1", rule: str | Rule = "B3/S23") -> Pattern:
    """Catagolue's soup for a text: its SHA-256 as 16×16 cells, with a corner at (0, 0).

    Args:
        text: Any text. It is hashed as UTF-8. An integer or None is a seed, as for `census`, and
            gives that seed's soup number 0, with its text as the pattern's name.
        symmetry: "C1" for none. The others add turned or mirrored copies of the cells: "C2_1",
            "C2_4", "C4_1", "C4_4", "D2_+1", "D2_+2", "D2_x", "D4_+1", "D4_+2", "D4_+4", "D8_1"
            and "D8_4".
        rule: The pattern's rule.

    >>> soup("tomato", symmetry="C4_4").bounds
    (-16, -16, 32, 32)
    """
    if not isinstance(text, str):
        first = _prefix("text", text) + "0"
        return soup(first, symmetry=symmetry, rule=rule).with_notes(name=first)
    bits = soup_bits([_prefix("text", text)], choice("symmetry", symmetry, SYMMETRIES))
    x, y = images(symmetry)[np.unpackbits(bits) == 1].T + SIDE
    cells = np.zeros((2 * SIDE, 2 * SIDE), np.uint8)
    cells[y, x] = 1
    return Pattern.from_array(cells, rule=rule, origin=(-SIDE, -SIDE))


def census(
    soups: int,
    *,
    seed: str | int | None = "",
    start: int = 0,
    rule: str | Rule = "B3/S23",
    symmetry: str = "C1",
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
    timeout: float | None = None,
    resume: StrPath | None = None,
) -> Census:
    """Run soups until they settle, and count the objects that they leave.

    After Ctrl-C, the KeyboardInterrupt's attribute `census` is the census of the soups done.

    Args:
        soups: How many to run.
        seed: An integer, or None for a fresh one: soup number i is `soup(f"{seed}:{i}")`. Or any
            text, and then it is `soup(f"{seed}{i}")`.
        start: The number of the first soup.
        rule: Any B/S or Hensel rule without B0.
        symmetry: As for `soup`.
        threads: How many to use. The result is the same with any count.
        progress: Is given the soups done, up to ten times a second, and at the end. What it raises
            ends the search.
        timeout: Seconds, after which it returns the census of the first soups, as many as are done.
        resume: A file that keeps the census, and is made if need be. Only the soups that it lacks
            are run, and the result is all that it then holds. It is saved every five seconds, and
            however the search ends.

    >>> found = census(100, seed="tomato")
    >>> list(found.counts)[:4]
    ['xs4_33', 'xp2_7', 'xs6_696', 'xq4_153']
    """
    total = integer("soups", soups, low=0, high=sys.maxsize)
    prefix, first = _prefix("seed", seed), integer("start", start, low=0, high=records.MAX_START)
    check_rule(parsed := parse_rule(rule), "a census")
    choice("symmetry", symmetry, SYMMETRIES)
    shares = total / _LIFE_SOUPS_A_THREAD if parsed.label == "B3/S23" else total
    team = min(team_size(threads, shares), max(total, 1))
    seconds = time_limit(timeout)
    report = (lambda done: None) if progress is None else callback("progress", progress)

    held = Census(parsed.label, symmetry, 0, {}, {})
    if resume is not None:
        held = _resumed(resume, held)
    gaps = records.lacking(held.record, (prefix, first, total))
    # The search numbers its soups from 0, through one gap after another.
    *firsts, lacked = accumulate(map(len, gaps), initial=0)

    def text(number: int) -> str:
        gap = bisect_right(firsts, number) - 1
        return f"{prefix}{gaps[gap][number - firsts[gap]]}"

    search, saved = SoupSearch(lacked, text, parsed, symmetry), perf_counter()
    ours = [held.record]  # What the file may hold, as Ctrl-C can come before a save or after it.

    def so_far() -> Census:
        done, counts, samples = search.found()
        runs = [gap[: max(done - at, 0)] for gap, at in zip(gaps, firsts, strict=True)]
        record = tuple((prefix, run.start, len(run)) for run in runs if run)
        found = Census(parsed.label, symmetry, done, counts, samples, record)
        return held + found if held.soups else found

    def save(path: StrPath) -> None:
        _check_unchanged(path, ours)
        ours.append((found := so_far()).record)
        found.save(path)
        del ours[:-1]

    def tick(done: int) -> None:
        nonlocal saved
        if resume is not None and perf_counter() - saved >= _SAVE_SECONDS:
            save(resume)
            saved = perf_counter()
        report(total - lacked + done)

    try:
        try:
            search.run(team, tick, seconds)
        finally:
            if resume is not None and lacked:
                save(resume)
        found = so_far()
        report(total - lacked + found.soups - held.soups)
    except KeyboardInterrupt as stop:
        vars(stop)["census"] = so_far()
        raise
    return found


def _resumed(path: StrPath, empty: Census) -> Census:
    """The census in a file, which is made if it is missing or holds nothing."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"resume must be the path of a file, not {brief(path)}")
    check_writable(path)
    if is_stream(path):
        raise ValueError(f"{path}: is a pipe or a device, and a census resumes from a file")
    if not (Path(path).exists() and Path(path).stat().st_size):
        empty.save(path)
        return empty
    held = Census.load(path)
    if (held.rule, held.symmetry) != (empty.rule, empty.symmetry):
        raise ValueError(
            f"{path}: holds a census of the rule {brief(held.rule)} with symmetry {held.symmetry}, "
            f"not {brief(empty.rule)} with {empty.symmetry}; give those, or choose another file"
        )
    if held.soups != sum(soups for _, _, soups in held.record):
        raise ValueError(
            f"{path}: does not record all of its soups, so they could count twice; resume from "
            "another file, and add the two censuses"
        )
    return held


def _check_unchanged(path: StrPath, ours: list[records.Record]) -> None:
    """Refuse to replace soups that another search has saved."""
    record = ours[0]
    with suppress(OSError, ValueError):  # A file that is gone or damaged has nothing to lose.
        record = Census.load(path).record
    if record not in ours:
        raise ValueError(
            f"{path}: another search has saved to it meanwhile; give each search its own file, "
            "and add the censuses"
        )


def _prefix(name: str, value: object) -> str:
    """The text before a soup's number. An integer's colon keeps its digits from the number's."""
    if not isinstance(value, str):
        try:
            seed = random_seed(value)
        except TypeError:
            raise TypeError(
                f"{name} must be a string, an integer or None, not {brief(value)}"
            ) from None
        # Python refuses to write a very long integer in decimal.
        return f"{seed}:" if seed.bit_length() <= 2048 else f"{seed:#x}:"
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError(f"{name} must be text that UTF-8 can hold, not {brief(value)}") from None
    return value
