"""The picture of a census's rarest finds."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fastcore import life

_COLUMNS, _ROWS = 6, 3
_SIDE, _GAP, _LINE, _HEADING = 180, 16, 18, 52
_LARGEST_CELL = 16
_PAGE, _TEXT, _FAINT = (32, 35, 44), (236, 238, 244), (156, 163, 180)
_SOUP_AGE = 2000
"""A find that has no code is shown as its first soup, after this many generations."""


def gallery(found: life.Census) -> NDArray[np.uint8]:
    """A card for each find, the rarest first."""
    codes = chosen(found)
    rows = {row["apgcode"]: row for row in found.table()}
    across, down = _SIDE + _GAP, _SIDE + 3 * _LINE + _GAP + 6
    size = _GAP + _COLUMNS * across, _HEADING + -(-len(codes) // _COLUMNS) * down
    page = Image.new("RGB", size, _PAGE)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(14)
    heading = "The rarest finds" if codes else "Nothing was left"
    heading += f" in {found.soups:,} soups of {found.rule}, symmetry {found.symmetry}"
    pen.text((_GAP, _GAP), heading, _TEXT, ImageFont.load_default(20))
    for index, code in enumerate(codes):
        left, top = _GAP + index % _COLUMNS * across, _HEADING + index // _COLUMNS * down
        page.paste(_card(found, code), (left, top))
        if speed := rows[code]["speed"]:
            pen.text((left + 6, top + 4), speed, _FAINT, font)
        count = f"seen {found.counts[code]:,} times" if found.counts[code] > 1 else "seen once"
        lines = [
            (code, _TEXT),
            (", ".join(filter(None, [rows[code]["name"], count])), _FAINT),
            (f"soup {rows[code]['sample']!a}", _FAINT),
        ]
        for row, (text, color) in enumerate(lines):
            pen.text((left, top + _SIDE + 4 + row * _LINE), _fitted(text, font), color, font)
    return np.asarray(page)


def chosen(found: life.Census) -> list[str]:
    """The rarest finds, but that a ship takes the place of a still life."""
    ranked = sorted(found.counts, key=lambda code: rarity(found, code))
    codes, others = ranked[: _COLUMNS * _ROWS], ranked[_COLUMNS * _ROWS :]
    ships = [code for code in others if code.startswith(("xq", "ov_q"))]
    still = [code for code in reversed(codes) if code.startswith(("xs", "ov_s"))]
    return [code for code in codes if code not in still[: len(ships)]] + ships[: len(still)]


def rarity(found: life.Census, code: str) -> tuple[int, bool, int]:
    """Of finds that are equally rare, still lifes come last, and large ones before small."""
    return found.counts[code], code.startswith("xs"), -len(code)


def _card(found: life.Census, code: str) -> Image.Image:
    if code.startswith("x"):
        pattern = life.Pattern.from_apgcode(code)
    else:
        soup = life.soup(found.samples[code][0], symmetry=found.symmetry, rule=found.rule)
        pattern = soup.advance(_SOUP_AGE)
    background = life.draw([[0]])[0, 0]
    _, _, width, height = pattern.bounds or (0, 0, 1, 1)
    zoom = min(_SIDE // (max(width, height) + 2), _LARGEST_CELL)
    if zoom >= 4:
        pixels = life.draw(pattern.to_array(), zoom=zoom)
        pixels[::zoom] = pixels[:, ::zoom] = background  # Gaps, so that cells can be counted.
    else:
        pixels = pattern.thumbnail(_SIDE)
    card = Image.new("RGB", (_SIDE, _SIDE), tuple(background.tolist()))
    card.paste(
        Image.fromarray(pixels), ((_SIDE - pixels.shape[1]) // 2, (_SIDE - len(pixels)) // 2)
    )
    return card


def _fitted(text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont) -> str:
    """The text, less as much of its middle as is too wide for a card."""
    shown, half = text, 30
    while len(shown) > 64 or font.getlength(shown) > _SIDE:
        shown, half = f"{text[:half]}...{text[-half:]}", half - 1
    return shown
