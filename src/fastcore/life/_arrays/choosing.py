"""Checks the options that `step` and `World` share, and starts the engine that suits them."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.bitsliced.bitsliced import WORLDS_IN_A_DECK, BitSliced, Stacked
from fastcore.life._arrays.cells import OLDEST, check_shape, contiguous, copy_into
from fastcore.life._arrays.engine import Engine
from fastcore.life._arrays.halo.halo import Halo
from fastcore.life._arrays.joined import Joined
from fastcore.life._arrays.larger.larger import Larger
from fastcore.life._arrays.larger.plans import plan_for
from fastcore.life._arrays.plain.plain import Plain
from fastcore.life._rules.abilities import Abilities
from fastcore.life._rules.forms.diagram import Diagram
from fastcore.life._rules.forms.totals import Totals
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule, parse_rule, transposed
from fastcore.runtime.checks import choice, flag, integer

MAX_GENERATIONS = 2**62

_ABILITIES = {"halo": Abilities((TruthTable,), OLDEST + 1), "bitsliced": Abilities((TruthTable,))}
_FEWEST_SLICED_CELLS = 64  # In a smaller world, vectors are mostly padding.
_MOST_STACKED_CELLS = 128 * 128  # A deck of larger worlds outgrows the cache.
_MOST_HALO = 16  # Under Larger than Life: times the world's own cells.
_NARROWEST_UPRIGHT = 256


class Options(NamedTuple):
    rule: Rule
    boundary: str
    ages: bool
    method: str
    threads: int | None

    def check_shape(self, shape: tuple[int, ...]) -> None:
        check_shape(shape)
        grid = self.rule.topology
        if grid and shape[-2:] != (grid.height, grid.width):
            raise ValueError(
                f"cells of height {shape[-2]} and width {shape[-1]} are not the whole grid of "
                f"rule {self.rule}; pass all of it, or use a Pattern"
            )

    @property
    def joined(self) -> bool:
        """Whether the edges are twisted or shifted, which no engine does by itself."""
        grid = self.rule.topology
        return bool(grid and (grid.kind not in "PT" or grid.shift_x or grid.shift_y))


def check_options(
    rule: str | Rule, boundary: object, ages: object, method: object, threads: object
) -> Options:
    rule = parse_rule(rule)
    boundary = choice("boundary", boundary, ("torus", "dead"))
    method = choice("method", method, ("auto", "halo", "bitsliced", "plain"))
    ages = flag("ages", ages)
    if ages and rule.states > 2:
        raise ValueError(
            f"ages need a two-state rule, and {rule} has {rule.states}; leave them out"
        )
    if method in _ABILITIES and not _in_halo_by_table(rule, method):
        _ABILITIES[method].check(rule, "method", method)
    if rule.topology and rule.topology.kind == "P":
        boundary = "dead"
    elif rule.topology and boundary == "dead":
        raise ValueError(f"rule {rule} joins its edges, so leave out boundary='dead'")
    count = None if threads is None else integer("threads", threads, low=1)
    return Options(rule, boundary, ages, method, count)


def start(
    cells: NDArray[np.uint8],
    options: Options,
    counts: NDArray[np.uint16] | None = None,
    few: bool = False,
) -> Engine:
    """An engine with a copy of these (N, H, W) cells.

    `counts` holds the `Rule.counts` of each world, for a batch that `suits_decks`. Those take the
    place of the rule's own. `few` says that few generations will be run, and changes no result.
    """
    if options.rule.topology and options.joined:
        return Joined(cells, options.rule, partial(_start_unjoined, options=options, counts=counts))
    return _start_unjoined(cells, options, counts, few)


def _start_unjoined(
    cells: NDArray[np.uint8],
    options: Options,
    counts: NDArray[np.uint16] | None = None,
    few: bool = False,
) -> Engine:
    rule, boundary, ages, method, threads = options
    worlds, height, width = cells.shape
    torus = boundary == "torus"
    if method in ("halo", "plain") or not isinstance(rule.form, TruthTable):
        return _start_in_bytes(contiguous(cells), options)
    if counts is not None or (worlds > 1 and suits_decks(worlds, height, width)):
        return Stacked(contiguous(cells), rule, torus, ages, threads, counts)
    if method == "auto" and height * width < _FEWEST_SLICED_CELLS and _ABILITIES["halo"].runs(rule):
        return Halo(contiguous(cells), rule, torus, ages, threads)
    if width < _NARROWEST_UPRIGHT and height > max(_NARROWEST_UPRIGHT, 16 * width):
        return _Transposed(_start_unjoined(cells.mT, options._replace(rule=transposed(rule))))
    return BitSliced(contiguous(cells), rule, torus, ages, threads, few)


def _start_in_bytes(cells: NDArray[np.uint8], options: Options) -> Engine:
    rule, boundary, ages, method, threads = options
    _, height, width = cells.shape
    if method == "halo" or _in_halo_by_table(rule, method):
        return Halo(cells, rule, boundary == "torus", ages, threads)
    if method == "auto" and isinstance(rule.form, Totals):
        padded = (height + 2 * rule.radius) * (width + 2 * rule.radius)
        if padded <= _MOST_HALO * height * width and (plan := plan_for(rule.form)):
            return Larger(cells, plan, rule.states, boundary == "torus", ages, threads)
    return Plain(cells, rule, boundary == "torus", ages, threads)


def suits_decks(worlds: int, height: int, width: int) -> bool:
    """Whether a batch is stepped sooner in whole decks than a world at a time."""
    in_decks = -(-worlds // WORLDS_IN_A_DECK) * WORLDS_IN_A_DECK * (height + 1) * (width + 1)
    # A world's slab is padded, and takes a while to start on.
    in_slabs = worlds * ((height + 8) * (width + 24) + 1000)
    return height * width <= _MOST_STACKED_CELLS and in_decks < in_slabs


def _in_halo_by_table(rule: Rule, method: str) -> bool:
    """Under a rule table the halo engine holds any number of states."""
    return isinstance(rule.form, Diagram) and method in ("auto", "halo")


class _Transposed:
    """Vectors run along the rows, so a tall, narrow world is laid on its side."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.nbytes = engine.nbytes

    @property
    def generation(self) -> int:
        return self._engine.generation

    def population(self, each: NDArray[np.int64] | None = None) -> int:
        return self._engine.population(each)

    def read(self, out: NDArray[np.uint8]) -> None:
        sideways = np.empty(out.mT.shape, np.uint8)
        self._engine.read(sideways)
        copy_into(out, sideways.mT)

    def step(self, generations: int) -> None:
        self._engine.step(generations)
