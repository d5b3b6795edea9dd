"""Runs a pattern until it dies or repeats."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from fastcore.life._objects.apgcodes import MAX_CODED_AREA, least_code, precedence
from fastcore.life._quadtree.algebra import same_cells, shape_hash
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.background import strobes
from fastcore.life._rules.rule import Rule
from fastcore.life._runs.simulation import Simulation


class Classification(NamedTuple):
    """What `Pattern.classify` found. Fields that do not apply to its kind are None.

    Attributes:
        kind: "dies", "still life", "oscillator", "spaceship" or "unknown".
        period: The generations after which it repeats.
        displacement: How far it moves in one period, as (dx, dy).
        apgcode: The name that Catagolue gives it.
        transient: The generations before it has died or entered its cycle. This is 0 if it is
            periodic as it stands.
    """

    kind: Literal["dies", "still life", "oscillator", "spaceship", "unknown"]
    period: int | None = None
    displacement: tuple[int, int] | None = None
    apgcode: str | None = None
    transient: int | None = None


def classify(tree: Tree, rule: Rule, generation: int, max_generations: int) -> Classification:
    backgrounds = 2 if strobes(rule) else 1
    seen: dict[object, list[int]] = {}
    for age, now in enumerate(_history(tree, rule, generation, max_generations + 1)):
        if not (bounds := now.bounds()):
            return Classification("dies", apgcode="xs0_0", transient=age)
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
    first: Tree, period: int, displacement: tuple[int, int], code: str | None, transient: int
) -> Classification:
    kind: Literal["still life", "oscillator", "spaceship"]
    if any(displacement):
        kind, prefix = "spaceship", f"xq{period}"
    elif period > 1:
        kind, prefix = "oscillator", f"xp{period}"
    else:
        kind, prefix = "still life", f"xs{first.population()}"
    return Classification(kind, period, displacement, code and f"{prefix}_{code}", transient)


def _code_of_cycle(first: Tree, rule: Rule, generation: int, period: int) -> str | None:
    """The least code of any phase. Where the background alternates, only even generations count."""
    if rule.states > 2:
        return None
    codes = []
    for now, tree in enumerate(_history(first, rule, generation, period), generation):
        _, _, width, height = bounds = tree.bounds() or (0, 0, 0, 0)
        if width * height > MAX_CODED_AREA:
            return None
        if not (strobes(rule) and now % 2):
            codes.append(least_code(tree.to_cells(bounds), rule))
    return min(codes, key=precedence)
