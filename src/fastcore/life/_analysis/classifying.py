"""Runs a pattern until it dies, repeats, proves to be a gun or grows too large."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, cast

import numpy as np

from fastcore.life._analysis import guns
from fastcore.life._lists import forms
from fastcore.life._lists.cell_list import CellList, OutOfRange
from fastcore.life._lists.forms import Cells
from fastcore.life._lists.stepping import Event, Evolution, Stepper
from fastcore.life._objects.apgcodes import MAX_CODED_AREA, precedence
from fastcore.life._objects.cycles import wechsler_codes
from fastcore.life._quadtree.algebra import same_cells, shape_hash
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.background import strobes
from fastcore.life._rules.forms.symmetry import Symmetry
from fastcore.life._rules.rule import Rule
from fastcore.life._runs.simulation import Simulation

MAX_LISTED = 1 << 17
"""A larger pattern is run on the plane's engines, and is never seen to be a gun."""
SPARE_CELLS = 10_000
"""By default a pattern grows if it has twice its cells, and so many more."""

# In the order of `Event`, whose members are slow to look up.
_PAUSED, _DIED, _GREW, _SHAPE_REPEATED, _RECURRED = map(int, Event)
_NO_LIMIT = 1 << 62
_MAX_KEPT_CELLS = 64
_MAX_QUICK_LIST, _MAX_QUICK_DENSE_LIST = 1 << 13, 1 << 10
_LEAST_EVIDENCE = 16
"""The generations in which a population must rise evenly, if the period is shorter."""
_FIRST_WATCH = 32
"""The age from which a gun is looked for, afresh at each doubling."""


class Classification(NamedTuple):
    """What `Pattern.classify` found. Fields that do not apply to its kind are None.

    Attributes:
        kind: "dies", "still life", "oscillator", "spaceship", "gun", "grows" or "unknown".
        period: The generations after which it repeats. Of a gun, every cell does.
        displacement: How far it moves in one period, as (dx, dy).
        apgcode: The name that Catagolue gives it.
        transient: The generations before it has died or entered its cycle. This is 0 if it is
            periodic as it stands.
    """

    kind: Literal["dies", "still life", "oscillator", "spaceship", "gun", "grows", "unknown"]
    period: int | None = None
    displacement: tuple[int, int] | None = None
    apgcode: str | None = None
    transient: int | None = None


def classify(
    cells: Cells, rule: Rule, generation: int, max_generations: int, max_population: int | None
) -> Classification:
    if max_population is None and not rule.topology:
        max_population = 2 * cells.population() + SPARE_CELLS
    limits = max_generations, max_population
    stepper = Stepper.of(rule) if cells.population() <= MAX_LISTED else None
    if stepper and _is_quick_as_list(cells):
        if found := _classify_list(cells, rule, stepper, *limits):
            return found
        stepper = None
    populations: list[int] = []
    found = _classify_tree(forms.as_tree(cells), rule, generation, *limits, populations)
    if stepper and found.kind in ("grows", "unknown") and _rises_evenly(populations):
        return _classify_list(cells, rule, stepper, *limits) or found
    return found


def _is_quick_as_list(cells: Cells) -> bool:
    """Others run faster on the plane's engines, so they are listed only if they may be a gun."""
    population = cells.population()
    if population <= _MAX_QUICK_DENSE_LIST:
        return True
    _, _, width, height = cells.bounds() or (0, 0, 0, 0)
    return population <= min(_MAX_QUICK_LIST, width * height // 4)


def _classify_list(
    cells: Cells, rule: Rule, stepper: Stepper, max_generations: int, max_population: int | None
) -> Classification | None:
    """None if the cells are, or come to be, too far apart for a list."""
    if (start := forms.as_list(cells, MAX_LISTED, anywhere=True)) is None:
        return None
    try:
        *_, found = filter(None, follow(start, rule, stepper, max_generations, max_population))
    except OutOfRange:
        return None
    return found


def _rises_evenly(populations: list[int]) -> bool:
    """Whether, as a gun's do, they end by rising the same amount in every span of some period."""
    back = populations[::-1]
    for period in range(1, min(len(back) // 2, len(back) - _LEAST_EVIDENCE) + 1):
        rise, ages = back[0] - back[period], range(max(period, _LEAST_EVIDENCE))
        if rise > 0 and all(back[age] - back[age + period] == rise for age in ages):
            return True
    return False


def follow(
    start: CellList, rule: Rule, stepper: Stepper, max_generations: int, max_population: int | None
) -> Iterator[Classification | None]:
    """Yields None after each short piece of work, and at last the answer."""
    last = min(max_generations, _NO_LIMIT)
    limit = _NO_LIMIT if max_population is None else min(max_population, _NO_LIMIT)
    evolution, watch_at = Evolution(stepper, start), _FIRST_WATCH
    x, y, width, height = box = start.bounds() or (0, 0, 0, 0)
    event = _GREW if start.population() > limit else _PAUSED if start else _DIED
    found = None
    while not found:
        age = evolution.age
        if event == _DIED:
            found = Classification("dies", None, None, "xs0_0", age)
        elif event == _GREW:
            found = Classification("grows")
        elif event == _SHAPE_REPEATED:
            found = _cycle_of_lists(start, rule, stepper, evolution.earlier, age, evolution.cells())
        elif event == _RECURRED and rule.isotropic:
            since = age - watch_at // 2
            if period := (yield from guns.period_of_gun(evolution.cells(), rule, since, box)):
                found = Classification("gun", period, (0, 0))
        if not found and age == last:
            found = Classification("unknown")
        yield found
        if not found:
            if age == watch_at:
                # The box widens more slowly than ships fly, so in the end it holds a gun's works.
                margin, watch_at = 8 + age // 32, 2 * age
                box = x - margin, y - margin, width + 2 * margin, height + 2 * margin
                evolution.watch(box)
            event = evolution.run(min(last, watch_at), limit)


def kind_of(
    period: int, displacement: tuple[int, int]
) -> Literal["still life", "oscillator", "spaceship"]:
    return "spaceship" if any(displacement) else "oscillator" if period > 1 else "still life"


def _cycle_of_lists(
    start: CellList, rule: Rule, stepper: Stepper, transient: int, age: int, now: CellList
) -> Classification | None:
    """None if only the hashes of the two ages agree."""
    phase = stepper.advance(start, transient)
    if not phase.same_shape(now):
        return None
    (top, left), (y, x) = phase.first(), now.first()
    codes = []
    for _ in range(age - transient):
        codes.append(_code_of_phase(phase, rule.symmetries))
        if not codes[-1]:
            break
        phase = stepper.advance(phase, 1)
    code = min(codes, key=precedence) or None
    return _describe(now, age - transient, (x - left, y - top), code, transient)


def _code_of_phase(phase: CellList, symmetries: frozenset[Symmetry]) -> str:
    """It is "" if the phase is too large to have one."""
    spell = _least_code if phase.population() > _MAX_KEPT_CELLS else _kept_least_code
    return spell(phase.shape(), symmetries)


def _least_code(shape: bytes, symmetries: frozenset[Symmetry]) -> str:
    xy = np.frombuffer(shape, np.int32).reshape(-1, 2)
    return min(wechsler_codes(xy, symmetries, MAX_CODED_AREA) or [""], key=precedence)


# A search meets the same few shapes again and again.
_kept_least_code = lru_cache(maxsize=1024)(_least_code)


def _classify_tree(
    tree: Tree,
    rule: Rule,
    generation: int,
    max_generations: int,
    max_population: int | None,
    populations: list[int],
) -> Classification:
    """It sees no guns. If there is a limit, each generation's count is added to `populations`."""
    backgrounds = 2 if strobes(rule) else 1
    seen: dict[object, list[int]] = {}
    for age, now in enumerate(_history(tree, rule, generation, max_generations + 1)):
        if not (bounds := now.bounds()):
            return Classification("dies", apgcode="xs0_0", transient=age)
        if max_population is not None:
            populations.append(now.population())
            if populations[-1] > max_population:
                return Classification("grows")
        # On a bounded grid a ship meets an edge, so only an exact repeat counts.
        place = bounds if rule.topology else None
        alike = seen.setdefault((shape_hash(now, bounds), place, age % backgrounds), [])
        for start in alike:
            then = _advance(tree, rule, generation, start)
            x, y, _, _ = then.bounds() or bounds
            moved = bounds[0] - x, bounds[1] - y
            if same_cells(then.shifted(*moved), now):
                code = _code_of_cycle(then, rule, generation + start, age - start)
                return _describe(then, age - start, moved, code, start)
        alike.append(age)
    return Classification("unknown")


def _advance(tree: Tree, rule: Rule, generation: int, generations: int) -> Tree:
    run = Simulation(tree, rule, generation)
    run.advance(generations)
    return run.tree()


def _history(tree: Tree, rule: Rule, generation: int, length: int) -> Iterator[Tree]:
    yield tree
    run = Simulation(tree, rule, generation)
    for _ in range(length - 1):
        run.advance(1)
        yield run.tree()


def _describe(
    first: Cells, period: int, displacement: tuple[int, int], code: str | None, transient: int
) -> Classification:
    kind = kind_of(period, displacement)
    letter = {"still life": "s", "oscillator": "p", "spaceship": "q"}[kind]
    prefix = f"x{letter}{first.population() if kind == 'still life' else period}"
    return Classification(kind, period, displacement, code and f"{prefix}_{code}", transient)


def _code_of_cycle(first: Tree, rule: Rule, generation: int, period: int) -> str | None:
    """The least code of any phase. Where the background alternates, only even generations count."""
    if rule.states > 2:
        return None
    codes = []
    for now, tree in enumerate(_history(first, rule, generation, period), generation):
        _, _, width, height = tree.bounds() or (0, 0, 0, 0)
        if width * height > MAX_CODED_AREA:
            return None
        if not (strobes(rule) and now % 2):
            phase = cast(CellList, forms.as_list(tree, MAX_CODED_AREA, anywhere=True))
            codes.append(_code_of_phase(phase, rule.symmetries))
    return min(codes, key=precedence)
