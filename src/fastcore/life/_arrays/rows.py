"""A 1-D array under one of Wolfram's rules, which the engines take as a world of one row."""

from functools import lru_cache

from fastcore.life._arrays.choosing import Options, check_options
from fastcore.life._rules.notations.bits import parse_wolfram_row
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief


class RowOptions(Options):
    __slots__ = ()

    def check_shape(self, shape: tuple[int, ...]) -> None:
        if not shape[-1]:
            raise ValueError(f"a row must have at least one cell, and cells have shape {shape}")


def check_row(
    rule: object, boundary: object, ages: object, method: object, threads: object
) -> RowOptions:
    """`check_options`, for a row."""
    if isinstance(rule, Rule) and not rule.source:
        rule = str(rule)
    if not (parsed := _row_rule(rule.strip()) if isinstance(rule, str) else None):
        raise ValueError(
            f"a 1-D array takes a rule from W0 to W255, not {brief(rule)}; under any other, cells "
            "must have shape (H, W) or (N, H, W)"
        )
    options = RowOptions(*check_options(parsed, boundary, ages, method, threads))
    # Bit-slicing packs eight rows into a byte, so on a single row the halo engine is 6x as fast.
    return options._replace(method="halo") if options.method == "auto" else options


@lru_cache(maxsize=256)
def _row_rule(text: str) -> Rule | None:
    definition = parse_wolfram_row(text)
    return Rule(*definition) if definition else None
