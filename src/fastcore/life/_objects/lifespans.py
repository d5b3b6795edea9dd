"""Settles one pattern, and gives its lifespan and its objects."""

from collections import Counter
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.life._objects.counting import ObjectCounter
from fastcore.life._quadtree.listing import to_list
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import Rule
from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime._system.memory import default_max_memory
from fastcore.runtime.checks import brief

MAX_GENERATIONS = 10**8
MAX_SIDE = 1 << 29
"""With `MAX_GENERATIONS`, this keeps every coordinate below 2**30."""
MAX_CELLS = 1 << 23
MAX_GROWTH = 1 << 20

_BYTES_A_BLOCK = 1024  # At worst a block of 16×16 cells has four tiles to itself.


class Settlement(NamedTuple):
    """What `Pattern.settle` found.

    Attributes:
        lifespan: The generations after which the pattern holds only periodic objects that never
            meet, or None if that did not come in time.
        objects: How many there are of each, by apgcode, commonest first. It is empty if the pattern
            has died or has not settled.
    """

    lifespan: int | None
    objects: dict[str, int]


def check_rule(rule: Rule, job: str) -> None:
    if rule.states > 2:
        fault = f"has {rule.states} states"
    elif not isinstance(rule.form, TruthTable):
        fault = "is one of Larger than Life"
    elif rule.b0:
        fault = "has B0"
    elif not rule.isotropic:
        fault = "differs when it is turned or mirrored"
    elif rule.topology:
        fault = "has a bounded grid"
    else:
        return
    raise ValueError(
        f"{job} takes B/S and Hensel rules without B0, on the unbounded plane; "
        f"{brief(str(rule))} {fault}"
    )


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def settle(
    tree: Tree,
    rule: Rule,
    max_generations: int,
    progress: Callable[[int], object] | None,
    seconds: float,
) -> Settlement:
    check_rule(rule, "settle")
    counter, furthest = ObjectCounter(rule, perf_counter() + seconds), 0
    xy = _live_cells(tree)

    def report() -> None:
        nonlocal furthest
        if progress is not None:
            furthest = max(furthest, counter.generation)  # The lifespan takes a second run.
            progress(min(furthest, max_generations))

    counter.listen(report)
    try:
        settlement = _settlement(xy, counter, max_generations)
    except OutOfTime:
        raise TimeoutError(
            f"the timeout of {seconds:g} s ran out before the pattern was seen to settle"
        ) from None
    finally:
        counter.listen(None)  # It would keep the counter's memory in a cycle.
    report()
    return settlement


def _settlement(xy: NDArray[np.int32], counter: ObjectCounter, max_generations: int) -> Settlement:
    # The proof that a pattern has settled comes some time after it has.
    horizon = max_generations + min(max_generations, 1 << 15) + 1024
    lifespan = counter.add_pattern(xy, horizon, 2 * len(xy) + MAX_GROWTH)
    if lifespan is None or lifespan > max_generations:
        return Settlement(None, {})
    counts: Counter[str] = Counter()
    for name, count, _ in counter.take_counts():
        counts[name] += count
    return Settlement(lifespan, commonest_first(counts))


def _live_cells(tree: Tree) -> NDArray[np.int32]:
    """Their (x, y), from the corner of the box around them."""
    left, top, width, height = tree.bounds() or (0, 0, 0, 0)
    if max(width, height) > MAX_SIDE or (population := tree.population()) > MAX_CELLS:
        raise ValueError(
            f"settle takes a pattern of at most {MAX_CELLS:,} cells, and {MAX_SIDE:,} a side"
        )
    if tree.block_count() * _BYTES_A_BLOCK > default_max_memory():
        raise MemoryError("settling so many scattered cells could take over half of the memory")
    xy, _ = to_list(tree.shifted(-left, -top), population)
    return xy.astype(np.int32)
