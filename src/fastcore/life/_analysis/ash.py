"""What a pattern settles into, and the objects that it holds as it stands."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from time import thread_time
from typing import NamedTuple

from fastcore.life._analysis import shapes, survey
from fastcore.life._analysis.classifying import MAX_LISTED, Classification, follow, kind_of
from fastcore.life._lists import forms
from fastcore.life._lists.cell_list import MAX_PLACE, MAX_SIDE, CellList, OutOfRange
from fastcore.life._lists.forms import Cells
from fastcore.life._lists.stepping import Stepper
from fastcore.life._objects.conventions import check_rule, commonest_first
from fastcore.life._objects.names import common_name
from fastcore.life._rules.rule import Rule
from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime._system.memory import default_max_memory

MAX_GENERATIONS = 10**8
"""With `MAX_SIDE`, this keeps every coordinate below 2**30."""
MAX_CELLS = 1 << 23
MAX_GROWTH = 1 << 20

_BYTES_A_BLOCK = 1024  # At worst a block of 16×16 cells has four tiles to itself.
_GUN_SHARE = 0.05
"""Of `settle`'s processor time, which no pause adds to, for seeing whether it has a gun."""
_WHOLE_GENERATIONS, _COMPONENT_GENERATIONS = 1024, 64
"""For so long `objects` seeks an ordinary proof, before it looks for long periods."""
_FAR_APART = 1 << 16
"""A pattern that is too wide to be run whole is cut at gaps of this size."""

Found = tuple[Cells, str, int | None, tuple[int, int] | None, str | None, str | None]
"""The fields of a `Part`, with cells in place of its pattern."""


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


class _IsGunError(Exception):
    pass


def settle(
    cells: Cells,
    rule: Rule,
    max_generations: int,
    max_population: int | None,
    progress: Callable[[int], object] | None,
    seconds: float,
) -> Settlement:
    check_rule(rule, "settle")
    start = _listed(cells, "settle")
    limit = 2 * start.population() + MAX_GROWTH if max_population is None else max_population
    search = follow(start, rule, Stepper(rule), max_generations, limit)
    started, searched, furthest = thread_time(), 0.0, 0

    def report(generation: int) -> None:
        nonlocal furthest
        if progress is not None:
            furthest = max(furthest, generation)  # The lifespan takes a second run.
            progress(min(furthest, max_generations))

    def listen(generation: int) -> None:
        nonlocal searched
        report(generation)
        if start.population() <= MAX_LISTED:
            now = thread_time()
            _look_for_gun(search, now + _GUN_SHARE * (now - started) - searched)
            searched += thread_time() - now

    try:
        lifespan, counts, end = survey.settle(
            start, rule, max_generations, limit, max_population is not None, seconds, listen
        )
    except OutOfTime:
        raise TimeoutError(
            f"the timeout of {seconds:g} s ran out before the pattern was seen to settle"
        ) from None
    except _IsGunError:
        lifespan, counts, end = None, {}, 0
    report(end)
    return Settlement(lifespan, commonest_first(counts))


def _look_for_gun(search: Iterator[Classification | None], deadline: float) -> None:
    """A gun never settles, so when this finds one has no bearing on the answer."""
    with suppress(OutOfRange, StopIteration):
        while thread_time() < deadline:
            if (found := next(search)) and found.kind == "gun":
                raise _IsGunError


def objects(cells: Cells, rule: Rule) -> list[Found]:
    check_rule(rule, "objects")
    if not (bounds := cells.bounds()):
        return []
    x, y, width, height = bounds
    if max(width, height) > MAX_SIDE:
        _check_population(cells.population(), "objects")
        return _distant_objects(shapes.components(cells, _FAR_APART), rule)
    if max(abs(x), abs(y)) > MAX_PLACE - MAX_SIDE:
        return _distant_objects([cells], rule)
    found = _objects(_listed(cells, "objects"), rule)
    found.sort(key=lambda part: part[0].first())  # type: ignore[union-attr]  # They are lists.
    return found


def _objects(cells: CellList, rule: Rule) -> list[Found]:
    if found := _if_settled(cells, rule, _WHOLE_GENERATIONS):
        return found
    judged: dict[bytes, list[Found]] = {}  # By shape, at (0, 0).
    for component in shapes.components(cells, 2):
        x, y, _, _ = component.bounds() or (0, 0, 0, 0)
        alone = _listed(component.shifted(-x, -y), "objects")
        if (shape := alone.shape()) not in judged:
            unknown: Found = alone, "unknown", None, None, None, None
            judged[shape] = _if_settled(alone, rule, _COMPONENT_GENERATIONS) or [unknown]
        found += [(forms.shifted(part[0], x, y), *part[1:]) for part in judged[shape]]
    return found


def _distant_objects(groups: list[Cells], rule: Rule) -> list[Found]:
    """Each group of cells is judged at (0, 0)."""
    placed = []
    for group in groups:
        x, y, _, _ = group.bounds() or (0, 0, 0, 0)
        for part in _objects(_listed(group.shifted(-x, -y), "objects"), rule):
            row, column = _listed(part[0], "objects").first()
            placed.append(((y + row, x + column), (forms.shifted(part[0], x, y), *part[1:])))
    return [part for _, part in sorted(placed, key=lambda pair: pair[0])]


def _if_settled(cells: CellList, rule: Rule, generations: int) -> list[Found]:
    return [
        (own, kind_of(period, shift), period, shift, code, common_name(code, rule.name))
        for own, code, period, shift in survey.settled_objects(cells, rule, generations) or ()
    ]


def _listed(cells: Cells, job: str) -> CellList:
    _check_population(cells.population(), job)
    if isinstance(cells, CellList):
        return cells
    if cells.block_count() * _BYTES_A_BLOCK > default_max_memory():
        raise MemoryError("running so many scattered cells could take over half of the memory")
    if (listed := forms.as_list(cells, MAX_CELLS, anywhere=True)) is None:
        raise ValueError(f"{job} takes a pattern of at most {MAX_SIDE:,} cells a side")
    return listed


def _check_population(population: int, job: str) -> None:
    if population > MAX_CELLS:
        raise ValueError(f"{job} takes a pattern of at most {MAX_CELLS:,} cells")
