"""The ways to write a pattern, a number or a box on the command line of `fastcore life`."""

import os
import re
from fractions import Fraction
from typing import Any, TypeAlias

import click

from fastcore import life
from fastcore.cli.streams import InputPath
from fastcore.runtime.checks import integer

Bounds: TypeAlias = tuple[int, int, int, int]

_UNITS = {"": 0, "k": 10, "m": 20, "g": 30, "t": 40}


class PatternSource(InputPath):
    """A file's path or, if no file is so called, the pattern with that name or apgcode."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_file = os.path.lexists(value) and not os.path.isdir(value)  # noqa: PTH112 (no OSError)
        if is_file or not re.fullmatch(r"\w[^./\\]*", value):
            return super().convert(value, param, ctx)
        if re.match("x[spq][0-9]+_", value, re.IGNORECASE):
            return life.Pattern.from_apgcode(value)
        try:
            return life.named(value)
        except ValueError as error:
            if os.path.lexists(value):
                return super().convert(value, param, ctx)
            raise ValueError(f"{value}: No such file, and {error}") from None


def generations(text: str) -> int:
    """
    >>> [generations(text) for text in ("1,103", "2^10", "2**10", "5e3", "1.5e6")]
    [1103, 1024, 1024, 5000, 1500000]
    """
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3}){1,99}|[0-9]{1,999}(_[0-9]{3}){0,99}", text):
        return int(text.replace(",", ""))
    if power := re.fullmatch(r"([0-9]{1,9})(?:\^|\*\*)([0-9]{1,4})", text):
        return int(int(power[1]) ** int(power[2]))
    scientific = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,99})?[eE]\+?[0-9]{1,4}", text)
    if scientific and (count := Fraction(text)).denominator == 1:
        return count.numerator
    raise click.BadParameter(f"{text!r} is no count of generations; write 1000, 1e6 or 2^30")


def memory(text: str) -> int:
    """
    >>> memory("64MB"), memory("1.5g")
    (67108864, 1610612736)
    """
    size = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?(?:([kmgt])i?)?b?", text.lower())
    if not size:
        raise click.BadParameter(f"{text!r} is no amount of memory; write 64MB or 2GB")
    return int(float(size[1]) * 2 ** _UNITS[size[2] or ""])


def bounds(text: str) -> Bounds:
    numbers = text.strip("()").split(",")
    if len(numbers) != 4 or not all(re.fullmatch(r" *-?[0-9]+ *", number) for number in numbers):
        raise click.BadParameter(
            f"{text!r} is no box; write x,y,width,height, such as -20,-10,40,20"
        )
    try:
        x, y, width, height = map(int, numbers)
        return x, y, integer("the width", width, low=1), integer("the height", height, low=1)
    except ValueError as error:  # Click would show the value, and drop the reason.
        raise click.BadParameter(str(error)) from None
