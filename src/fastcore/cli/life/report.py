"""What `fastcore life` says of its result: in rows for people, or as JSON."""

import json

import click

from fastcore import life
from fastcore.cli.console import duration, printable

_SPARE_CELLS = 20_000
"""Beyond twice its own. By default `settle` would follow a rake for many seconds."""


def print_rows(
    pattern: life.Pattern, seconds: float | None, written: list[str], classify: bool
) -> None:
    _print_row("rule", pattern.rule)
    _print_row("generation", f"{pattern.generation:,}")
    _print_row("population", f"{pattern.population:,}")
    if pattern.bounds:
        x, y, width, height = pattern.bounds
        _print_row("bounds", f"{width:,} wide, {height:,} high, from ({x}, {y})")
    if seconds is not None:
        _print_row("time", duration(seconds))
    for name in written:
        _print_row("wrote", name)
    if classify:
        for name, value in pattern.classify()._asdict().items():
            if value is not None:
                _print_row(name, str(value))
        settlement = _settlement(pattern)
        if settlement and settlement.lifespan is not None:
            _print_row("lifespan", f"{settlement.lifespan:,}")
            for row, (code, count) in enumerate(settlement.objects.items()):
                found = f"{count:,} {_described(code, pattern.rule)}"
                _print_row("" if row else "leaves", found)


def print_json(
    pattern: life.Pattern, seconds: float | None, written: list[str], classify: bool
) -> None:
    fields = ("rule", "generation", "population", "bounds", "name", "author", "comments")
    report = {field: getattr(pattern, field) for field in fields}
    found = pattern.classify()._asdict() if classify else None
    settlement = _settlement(pattern) if classify else None
    report |= {"seconds": seconds, "wrote": written, "classification": found}
    click.echo(json.dumps(report | {"settlement": settlement and settlement._asdict()}))


def _settlement(pattern: life.Pattern) -> life.Settlement | None:
    """None if `settle` refuses the rule, or so large a pattern."""
    try:
        return pattern.settle(max_population=2 * pattern.population + _SPARE_CELLS)
    except ValueError:
        return None


def _described(code: str, rule: str) -> str:
    """An apgcode, after the object's common name if it has one."""
    if code.startswith("ov_"):
        return code
    # If `objects` misses a long period, the first part is only a piece of the object.
    part = life.Pattern.from_apgcode(code, rule=rule).objects()[0]
    return f"{part.name} ({code})" if part.name and part.apgcode == code else code


def _print_row(name: str, value: str) -> None:
    click.echo(f"{name:<14}{printable(value)}")
