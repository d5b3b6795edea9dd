"""Checks the options that `step` and `World` share, and starts the engine that suits them."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.bitsliced.bitsliced import WORLDS_IN_A_GROUP, BitSliced, SlicedBatch
from fastcore.life._arrays.cells import OLDEST, as_batch, as_cells, check_shape, contiguous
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
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.runtime.checks import choice, flag, thread_count

MAX_GENERATIONS = 2**62

_ABILITIES = {"halo": Abilities((TruthTable,), OLDEST + 1), "bitsliced": Abilities((TruthTable,))}
_LARGEST_IN_GROUPS = 128 * 128  # Cells. A group of larger worlds outgrows the cache.
_MOST_HALO = 16  # Under Larger than Life a halo may multiply a world's memory by this much.


class Options(NamedTuple):
    rule: Rule
    boundary: str
    ages: bool
    method: str
    threads: int | None

    @property
    def kinds(self) -> tuple["Options", ...]:
        """The options under each distinct rule, as a `Mixture` has them."""
        return (self,)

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
    # Under a rule table the halo engine holds any number of states.
    if method in _ABILITIES and not (method == "halo" and isinstance(rule.form, Diagram)):
        _ABILITIES[method].check(rule, "method", method)
    if rule.topology and rule.topology.kind == "P":
        boundary = "dead"
    elif rule.topology and boundary == "dead":
        raise ValueError(f"rule {rule} joins its edges, so leave out boundary='dead'")
    return Options(rule, boundary, ages, method, thread_count(threads))


def start(
    array: NDArray[Any],
    options: Options,
    counts: NDArray[np.uint16] | None = None,
    generations: int | None = None,
    few: bool = False,
) -> Engine:
    """An engine with a copy of a row, of one world, (H, W), or of a batch, (N, H, W).

    `counts` holds the `Rule.counts` of each world, for a batch that `suits_groups`. Those take the
    place of the rule's own. `generations` is how many will be run before each read, if that is
    known, and `few` says that few will be run in all. Neither changes a result.
    """
    cells = as_cells(as_batch(array), options.rule, options.ages)
    if options.rule.topology and options.joined:
        return Joined(cells, options.rule, partial(_choose, options, counts))
    return _choose(options, counts, contiguous(cells), generations, few)


def _choose(
    options: Options,
    counts: NDArray[np.uint16] | None,
    cells: NDArray[np.uint8],
    generations: int | None,
    few: bool = False,
) -> Engine:
    rule, ages, method, threads = options.rule, options.ages, options.method, options.threads
    worlds, height, width = cells.shape
    form, torus = rule.form, options.boundary == "torus"
    if isinstance(form, TruthTable) and method in ("auto", "bitsliced"):
        # Slicing across worlds is 18x as fast on worlds of 8x8, and 1.5x on worlds of 64x64.
        if counts is not None or (worlds > 1 and suits_groups(worlds, height, width)):
            return SlicedBatch(cells, rule, torus, ages, threads, generations, counts)
        return BitSliced(cells, rule, torus, ages, threads, generations, few)
    # These two are 19x as fast as the plain engine under WireWorld, and 17x at range 5.
    if method == "halo" or (method == "auto" and isinstance(form, Diagram)):
        return Halo(cells, rule, torus, ages, threads, generations)
    if method == "auto" and isinstance(form, Totals):
        padded = (height + 2 * rule.radius) * (width + 2 * rule.radius)
        if padded <= _MOST_HALO * height * width and (plan := plan_for(form)):
            return Larger(cells, plan, rule.states, torus, ages, threads, generations)
    return Plain(cells, rule, torus, ages, threads, generations)


def suits_groups(worlds: int, height: int, width: int) -> bool:
    """Whether a batch is stepped sooner by slicing across its worlds than within each."""
    across = -(-worlds // WORLDS_IN_A_GROUP) * WORLDS_IN_A_GROUP * (height + 1) * (width + 1)
    # A world's slab is padded, and takes a while to start on.
    within = worlds * ((height + 8) * (width + 24) + 1000)
    return height * width <= _LARGEST_IN_GROUPS and across < within
