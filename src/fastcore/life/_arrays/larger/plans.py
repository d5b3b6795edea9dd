"""Works out how to count a wide neighbourhood in few additions.

A plan is a list of partial sums, which have a byte for each cell. Each adds up shifted copies of
the live cells and of partial sums. One that takes in its own last row is a running sum, and only
needs the cells that enter and leave its shape. Sums wrap round, which does no harm so long as the
final one fits.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.forms.totals import Spans, Totals

CELLS = -1
"""Stands for the live cells, where a partial sum's number could stand."""

_MOST_IN_A_BYTE = 254  # The length of a span of all such counts fits too.
_MOST_CHANGE = 127  # In a signed byte.
_ALIGNED = 16  # Cells are read fastest a multiple of this many columns across.
_MOST_TERMS = 1 << 14
_DIAMOND_TERMS = 8
_TERMS_A_RUN = 16  # What a run of equal weights costs the plain engine.


class Term(NamedTuple):
    """A partial sum, seen from `dy` rows down and `dx` columns right. Only cells are read ahead."""

    partial: int
    dy: int
    dx: int

    def west(self, columns: int) -> "Term":
        return self._replace(dx=self.dx - columns)


class Partial(NamedTuple):
    added: list[Term]
    taken: list[Term]


class Plan(NamedTuple):
    radius: int
    partials: list[Partial]
    totals: list[Term]
    """These add up to a count of one byte. For a wider count they are signed, and add up to how it
    differs from the count above it."""
    count_bytes: int
    spans: list[tuple[int, ...]]
    """The least count and the number of counts: for a birth, and then for survival."""


@lru_cache(maxsize=64)
def plan_for(form: Totals) -> Plan | None:
    """None if the weights are negative, or too uneven to be summed a unit at a time."""
    weights = form.weights.copy()
    # A live cell counts itself once, and the spans for survival make up for that.
    surplus, weights[form.radius, form.radius] = 1 - int(weights[form.radius, form.radius]), 1
    edges = -np.diff(weights, axis=0, prepend=0, append=0)
    affordable = min(_TERMS_A_RUN * (len(form.runs) + 4), _MOST_TERMS)
    if form.state_weights or weights.min() < 0 or abs(edges).sum() > affordable:
        return None
    most = int(weights.sum())
    planner, narrow = _Planner(), most <= _MOST_IN_A_BYTE
    if (weights == 1).all():
        totals = planner.square(form.radius, narrow)
    elif narrow and (corners := _corners(weights, form.radius)):
        totals = [planner.running(Counter([planner.running(corners, -1)]), 1)]
    else:
        totals = planner.any_shape(edges, form.radius, narrow)
    halves = _lengths(form.birth, 0, most), _lengths(form.survival, surplus, most)
    spans: list[tuple[int, ...]] = [
        birth + survival for birth, survival in zip_longest(*halves, fillvalue=(0, 0))
    ]
    if narrow and len(totals) > 1 and len(spans) > 1:  # Each span would add them up again.
        totals = [planner.add(Counter(totals))]
    count_bytes = 1 if narrow else 2 if most < 0xFFFF else 4
    return Plan(form.radius, planner.partials, totals, count_bytes, spans or [(0, 0, 0, 0)])


def _lengths(spans: Spans, surplus: int, most: int) -> list[tuple[int, int]]:
    within = ((max(low + surplus, 0), min(high + surplus, most)) for low, high in spans)
    return [(low, high - low + 1) for low, high in within if low <= high]


class _Planner:
    def __init__(self) -> None:
        self.partials: list[Partial] = []

    def add(self, terms: Counter[Term]) -> Term:
        """A new partial sum, with each term so many times. A live cell is stored as -1."""
        signed = Counter({term: -n if term.partial == CELLS else n for term, n in terms.items()})
        self.partials.append(Partial(list(signed.elements()), list((-signed).elements())))
        return Term(len(self.partials) - 1, 0, 0)

    def running(self, terms: Counter[Term], dx: int = 0) -> Term:
        """A new sum, which is `terms` more than itself one row up and `dx` columns across."""
        return self.add(Counter({Term(len(self.partials), -1, dx): 1, **terms}))

    def window_terms(self, source: Term, length: int) -> list[Term]:
        """Terms that add up to `source` over `length` columns, which end at the cell's own."""
        step = _best_split(length)[1]
        shorter, whole = self.window(source, step), length - length % step
        terms = [shorter.west(x) for x in range(0, whole, step)]
        return terms + [source.west(x) for x in range(whole, length)]

    def window(self, source: Term, length: int) -> Term:
        """The same as a single term."""
        return source if length == 1 else self.add(Counter(self.window_terms(source, length)))

    def square(self, radius: int, narrow: bool) -> list[Term]:
        side, lead = 2 * radius + 1, radius + -radius % _ALIGNED
        ends = Counter({Term(CELLS, radius, lead): 1, Term(CELLS, -radius - 1, lead): -1})
        column = (self.running(ends) if narrow else self.add(ends)).west(lead - radius)
        if narrow:
            return self.window_terms(column, side)
        windows = -(-side // _MOST_CHANGE)
        length, rest = divmod(side, windows)
        window = self.window(column, length)
        changes = [window.west(i * length) for i in range(windows)]
        return changes + ([self.window(column, rest).west(side - rest)] if rest else [])

    def any_shape(self, edges: NDArray[np.int32], radius: int, narrow: bool) -> list[Term]:
        """`edges` is what each cell adds to a count as the shape moves down a row."""
        terms = [
            (Term(CELLS, int(y) - radius - 1, int(x) - radius), 1 if edges[y, x] > 0 else -1)
            for x, y in np.argwhere(edges.T)
            for _ in range(abs(edges[y, x]))
        ]
        # A diamond's lower left and upper right edges slope one way, and the others the other way.
        sloping: dict[int, list[tuple[Term, int]]] = {-1: [], 1: []}
        for term, sign in terms:
            sloping[-1 if (term.dx < 0) == (term.dy >= 0) else 1].append((term, sign))
        slanted = [(_ends(group, dx), dx) for dx in sloping for group in _groups(sloping[dx])]
        if sum(len(ends) + 3 for ends, _ in slanted) < len(terms):
            changes = [self.running(ends, dx) for ends, dx in slanted]
        elif narrow:
            return [self.running(_total(terms))]
        else:
            changes = [self.add(group) for group in _groups(terms)]
        return [self.running(Counter(changes))] if narrow else changes


def _total(terms: list[tuple[Term, int]]) -> Counter[Term]:
    total: Counter[Term] = Counter()
    for term, sign in terms:
        total[term] += sign
    return total


def _groups(terms: list[tuple[Term, int]]) -> list[Counter[Term]]:
    """The terms in groups whose sums fit a signed byte."""
    added, taken = ([each for each in terms if each[1] == sign] for sign in (1, -1))
    return [
        _total(added[start : start + _MOST_CHANGE] + taken[start : start + _MOST_CHANGE])
        for start in range(0, max(len(added), len(taken)), _MOST_CHANGE)
    ]


def _ends(terms: Counter[Term], dx: int) -> Counter[Term]:
    """How a sum differs from itself one row up and `dx` across. Along that slope, terms cancel."""
    ends = terms.copy()
    ends.subtract({Term(CELLS, term.dy - 1, term.dx + dx): n for term, n in terms.items()})
    return Counter({term: n for term, n in ends.items() if n})


def _corners(weights: NDArray[np.int32], radius: int) -> Counter[Term] | None:
    """The few terms from which running sums along both diagonals in turn make a diamond."""
    places = np.argwhere(weights).tolist()
    cells = Counter({Term(CELLS, y - radius, x - radius): int(weights[y, x]) for y, x in places})
    corners = _ends(_ends(cells, -1), 1)
    return corners if sum(map(abs, corners.values())) <= _DIAMOND_TERMS else None


@cache
def _best_split(length: int) -> tuple[int, int]:
    """The fewest terms that make a window, and the length of the shorter windows that it takes."""
    if length == 1:
        return 0, 1
    costs = {n: _best_split(n)[0] + sum(divmod(length, n)) for n in range(length // 2, 0, -1)}
    return min(costs.values()), min(costs, key=costs.__getitem__)
