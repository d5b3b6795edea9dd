"""A census's finds as people read them: with names and speeds, and in a notebook with pictures."""

import re
from contextlib import suppress
from html import escape
from math import gcd
from typing import TypedDict

from fastcore.life._objects.names import common_name
from fastcore.life._pictures.inline import image_tag
from fastcore.life.drawing import draw
from fastcore.life.pattern import Pattern
from fastcore.runtime.pictures import png_bytes

_SHIP = re.compile("xq([0-9]{1,4})_")
_AT_EACH_END = 12
_SIDE, _LARGEST_ZOOM, _LONGEST_CODE = 64, 5, 30


class Find(TypedDict):
    apgcode: str
    name: str | None
    speed: str | None
    count: int
    sample: str


def find(code: str, rule: str, count: int, sample: str) -> Find:
    name, speed = common_name(code, rule), None
    if ship := _SHIP.match(code):
        with suppress(ValueError):  # A loaded census may lack the file of its rule.
            start = Pattern.from_apgcode(code, rule=rule)
            before, after = start.bounds, start.advance(int(ship[1])).bounds
            if before and after and before != after:
                speed = speed_text(after[0] - before[0], after[1] - before[1], int(ship[1]))
    return Find(apgcode=code, name=name, speed=speed, count=count, sample=sample)


def speed_text(dx: int, dy: int, period: int) -> str:
    """In lowest terms, where c is a cell a generation.

    >>> speed_text(1, -1, 4), speed_text(0, 2, 4), speed_text(2, 0, 5), speed_text(-1, 2, 6)
    ('c/4 diagonal', 'c/2 orthogonal', '2c/5 orthogonal', '(2,1)c/6 oblique')
    """
    common = gcd(dx, dy, period)
    short, long = sorted((abs(dx) // common, abs(dy) // common))
    speed = "c" if period == common else f"c/{period // common}"
    if 0 < short < long:
        return f"({long},{short}){speed} oblique"
    return f"{long if long > 1 else ''}{speed} {'diagonal' if short else 'orthogonal'}"


def as_html(caption: str, finds: list[Find]) -> str:
    """The commonest finds, the rarest, and as many of the ships between them."""
    middle = range(_AT_EACH_END, len(finds) - _AT_EACH_END)
    ships = [place for place in middle if finds[place]["speed"]][-_AT_EACH_END:]
    shown = [*finds[:_AT_EACH_END], *map(finds.__getitem__, ships)]
    shown += finds[max(middle.stop, _AT_EACH_END) :]
    if len(shown) < len(finds):
        caption += f". {len(shown)} are shown, and table() lists them all."
    headings = "", "Object", "Name", "Speed", "First soup", "Count"
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    return (
        f"<p>{escape(caption)}</p><table><thead><tr>{head}</tr></thead>"
        f"<tbody>{''.join(map(_row, shown))}</tbody></table>"
    )


def _row(found: Find) -> str:
    code, picture = found["apgcode"], ""
    with suppress(ValueError):  # Some codes spell no cells.
        pattern = Pattern.from_apgcode(code)
        _, _, width, height = pattern.bounds or (0, 0, 0, 0)
        zoom = min(_SIDE // (max(width, height) + 2), _LARGEST_ZOOM)
        if zoom:
            pixels = draw(pattern.to_array((-1, -1, width + 2, height + 2)), zoom=zoom)
        else:
            pixels = pattern.thumbnail(_SIDE)
        picture = image_tag(png_bytes(pixels), "png", code)
    code = code if len(code) <= _LONGEST_CODE else code[:_LONGEST_CODE] + "…"
    texts = code, found["name"], found["speed"], found["sample"], f"{found['count']:,}"
    cells = picture, *(escape(text or "") for text in texts)
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
