"""A batch in which each world has a rule of its own.

The worlds of one rule share an engine. B/S rules that have only a few small worlds each are pooled
in one that slices across worlds, where each bit can follow another rule: 2.3x on worlds of 32x32.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Set
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.bitsliced.bitsliced import WORLDS_IN_A_GROUP
from fastcore.life._arrays.cells import blocks, check_shape
from fastcore.life._arrays.choosing import Options, check_options, start, suits_groups
from fastcore.life._arrays.engine import MID_STEP, Engine
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.runtime.checks import brief

_Worlds: TypeAlias = NDArray[np.intp]

_FIRST_TURN = 16  # The generations that one engine runs before the others follow it.
_SHORT_ROUND = 0.02  # Seconds. Rules differ too much in cost for a count of cells to tell.


class Mixture(NamedTuple):
    kinds: tuple[Options, ...]
    """The options under each distinct rule."""
    numbers: _Worlds
    """The kind of each world."""

    def check_shape(self, shape: tuple[int, ...]) -> None:
        check_shape(shape)
        if shape[:-2] != self.numbers.shape:
            raise ValueError(
                f"with a rule for each world, cells must have shape ({len(self.numbers)}, H, W), "
                f"not {shape}; np.broadcast_to repeats one world"
            )
        for kind in self.kinds:
            kind.check_shape(shape)

    def select(self, worlds: slice) -> "Mixture":
        used, numbers = np.unique(self.numbers[worlds], return_inverse=True)
        return Mixture(tuple(self.kinds[number] for number in used), numbers)


def check_mixture(
    rule: object, boundary: object, ages: object, method: object, threads: object
) -> Mixture:
    """`check_options`, for a list with a rule for each world."""
    given = rule.tolist() if isinstance(rule, np.ndarray) else rule
    if not isinstance(given, Collection) or isinstance(given, str | bytes | Mapping | Set):
        raise TypeError(
            "rule must be a string such as 'B3/S23', or a list of one for each world, "
            f"not {brief(rule)}"
        )
    check_options("B3/S23", boundary, ages, method, threads)  # These are no one rule's fault.
    kinds: dict[Options, int] = {}
    known: dict[str | Rule, int] = {}
    numbers = []
    for index, each in enumerate(given):
        try:
            # A subclass of str may carry a rule that its text does not tell.
            key = each if type(each) is str else parse_rule(each)
            if key not in known:
                options = check_options(key, boundary, ages, method, threads)
                known[key] = kinds.setdefault(options, len(kinds))
        except (TypeError, ValueError) as error:
            error.args = (f"rule[{index}]: {error}",)
            raise
        numbers.append(known[key])
    return Mixture(tuple(kinds), np.array(numbers, np.intp))


class Mixed:
    """The engines take turns. Those that Ctrl-C leaves behind catch up before the next use."""

    def __init__(self, array: NDArray[Any], mixture: Mixture) -> None:
        self._engines: list[tuple[_Worlds, Engine]] = []
        for worlds, options, counts in _assign(mixture, *array.shape[1:]):
            self._engines.append((worlds, start(_gather(array, worlds), options, counts)))
        self._turn = _FIRST_TURN
        self._catching_up = False
        self.generation = 0

    @property
    def nbytes(self) -> int:
        return sum(worlds.nbytes + engine.nbytes for worlds, engine in self._engines)

    def population(self, each: NDArray[np.int64] | None = None) -> int:
        self._catch_up()
        if each is None:
            return sum(engine.population() for _, engine in self._engines)
        total = 0
        for worlds, engine in self._engines:
            counts = np.zeros(len(worlds), np.int64)
            total += engine.population(counts)
            each[worlds] += counts
        return total

    def read(self, out: NDArray[np.uint8]) -> None:
        self._catch_up()
        for worlds, engine in self._engines:
            if run := _as_slice(worlds):
                engine.read(out[run])
                continue
            cells = np.empty((len(worlds), *out.shape[1:]), np.uint8)
            engine.read(cells)
            for some, rows, columns in blocks(cells.shape):
                out[worlds[some], rows, columns] = cells[some, rows, columns]

    def step(self, generations: int) -> None:
        """Turns grow only while they are quick, so that catching up never takes long."""
        while turn := min(self._turn, generations):
            began = perf_counter()
            self._catch_up(turn)
            generations -= turn
            if turn == self._turn and perf_counter() - began < _SHORT_ROUND:
                self._turn *= 2

    def _catch_up(self, further: int = 0) -> None:
        if self._catching_up:
            raise RuntimeError(MID_STEP)
        try:
            self._catching_up = True
            self.generation += further
            for _, engine in self._engines:
                engine.step(self.generation - engine.generation)
        finally:
            self._catching_up = False


def _assign(
    mixture: Mixture, height: int, width: int
) -> Iterator[tuple[_Worlds, Options, NDArray[np.uint16] | None]]:
    """The worlds for each engine, its options, and the worlds' own counts if they are pooled."""
    kinds, numbers = mixture
    sizes = np.bincount(numbers).tolist()
    order, ends = np.argsort(numbers, kind="stable"), np.cumsum(sizes).tolist()
    pools = defaultdict(list)
    alone = []
    for number, (rule, boundary, _, method, _) in enumerate(kinds):
        if rule.counts and method in ("auto", "bitsliced") and sizes[number] < WORLDS_IN_A_GROUP:
            pools[rule.states, rule.topology, boundary].append(number)
        else:
            alone.append(number)
    counts = np.array([kind.rule.counts or (0, 0) for kind in kinds], np.uint16)
    for pool in pools.values():
        if len(pool) > 1 and suits_groups(sum(sizes[number] for number in pool), height, width):
            worlds = np.flatnonzero(np.isin(numbers, pool))
            yield worlds, kinds[pool[0]], counts[numbers[worlds]]
        else:
            alone += pool
    for number in alone:
        yield order[ends[number] - sizes[number] : ends[number]], kinds[number], None


def _as_slice(worlds: _Worlds) -> slice | None:
    """These rising numbers as a slice, if they leave no gap."""
    first, last = int(worlds[0]), int(worlds[-1])
    return slice(first, last + 1) if last - first < len(worlds) else None


def _gather(array: NDArray[Any], worlds: _Worlds) -> NDArray[Any]:
    if run := _as_slice(worlds):
        return array[run]
    cells = np.empty((len(worlds), *array.shape[1:]), array.dtype)
    for some, rows, columns in blocks(cells.shape):
        cells[some, rows, columns] = array[worlds[some], rows, columns]
    return cells
