"""`soup` and `census`: random patterns, and a count of what they leave.

`fastcore.life.census` is the function, which hides this module. The pickles of 0.1.0 look here for
`Classification`.
"""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fastcore.life._analysis.classifying import Classification as Classification
from fastcore.life._objects.counting import SAMPLES
from fastcore.life._objects.lifespans import check_rule, commonest_first
from fastcore.life._objects.searching import SoupSearch
from fastcore.life._objects.soups import SIDE, SYMMETRIES, images, soup_bits
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.life.pattern import Pattern
from fastcore.runtime._system.threads import team_size
from fastcore.runtime.checks import brief, callback, choice, integer, random_seed, time_limit

_LIFE_SOUPS_A_THREAD = 50
"""Fewer soups of B3/S23 do not repay a thread. In another rule, one soup may take seconds."""


@dataclass(frozen=True, repr=False)
class Census:
    """What `census` found. Those of one rule and symmetry add up, by `+` or `sum`.

    Attributes:
        rule: The rule's canonical name.
        symmetry: That of the soups.
        soups: How many were run.
        counts: How many were found of each object, by apgcode, commonest first. A soup that did not
            settle counts once, as `zz_GROWS` or `zz_UNSETTLED`, and adds nothing else.
        samples: For each of those names, the texts of the first three soups that gave it. `soup`
            makes a pattern of one.
    """

    rule: str
    symmetry: str
    soups: int
    counts: dict[str, int]
    samples: dict[str, tuple[str, ...]]

    def __add__(self, other: "Census") -> "Census":
        if not isinstance(other, Census):
            return NotImplemented
        if (self.rule, self.symmetry) != (other.rule, other.symmetry):
            raise ValueError(
                f"a census of {self.rule} with symmetry {self.symmetry} cannot be added to one of "
                f"{other.rule} with symmetry {other.symmetry}"
            )
        counts = commonest_first(Counter(self.counts) + Counter(other.counts))
        both = {name: self.samples.get(name, ()) + other.samples.get(name, ()) for name in counts}
        samples = {name: tuple(dict.fromkeys(texts))[:SAMPLES] for name, texts in both.items()}
        return replace(self, soups=self.soups + other.soups, counts=counts, samples=samples)

    def __radd__(self, other: Literal[0]) -> "Census":
        """`sum` starts from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __repr__(self) -> str:
        return (
            f"<Census {self.rule} {self.symmetry}, {self.soups:,} soups, "
            f"{sum(self.counts.values()):,} objects of {len(self.counts):,} kinds>"
        )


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

    >>> found = census(100, seed="tomato")
    >>> list(found.counts)[:4]
    ['xs4_33', 'xp2_7', 'xs6_696', 'xq4_153']
    """
    total = integer("soups", soups, low=0, high=sys.maxsize)
    prefix, first = _prefix("seed", seed), integer("start", start, low=0, high=10**100)
    check_rule(parsed := parse_rule(rule), "a census")
    choice("symmetry", symmetry, SYMMETRIES)
    shares = total / _LIFE_SOUPS_A_THREAD if parsed.label == "B3/S23" else total
    team = min(team_size(threads, shares), max(total, 1))
    seconds = time_limit(timeout)
    report = (lambda done: None) if progress is None else callback("progress", progress)

    search = SoupSearch(total, lambda number: f"{prefix}{first + number}", parsed, symmetry)
    try:
        search.run(team, report, seconds)
        found = Census(parsed.label, symmetry, *search.found())
        report(found.soups)
    except KeyboardInterrupt as stop:
        vars(stop)["census"] = Census(parsed.label, symmetry, *search.found())
        raise
    return found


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
