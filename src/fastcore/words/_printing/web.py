"""A puzzle as SVG or as HTML. Both leave the choice of font to whatever shows them."""

import unicodedata
from collections.abc import Iterable, Sequence
from html import escape
from string import Template

from fastcore.words._grids.cells import Slot
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._printing.layout import Layout
from fastcore.words._printing.shapes import Box, Ring, Shape, Text, grid_shapes
from fastcore.words._printing.wording import Wording

_FONTS = "Helvetica, Arial, sans-serif"
_CELL = 36
# Widths in ems. They are those of a wide face, so that text fits in any usual one.
_WIDTHS = {
    **dict.fromkeys(" ,.:;'|ijlIJ", 0.33),
    **dict.fromkeys("!()-/[]frt", 0.42),
    **dict.fromkeys("0123456789abdeghnopqu", 0.64),
    **dict.fromkeys("cksvxyz", 0.6),
    **dict.fromkeys("ABCEFKLPRSTVXYZ", 0.69),
    **dict.fromkeys("#%+<=>@MW^mw~—…ÆæŒœЖжМмФфШшЩщЫыЮюΜ", 1.08),
}
_HTML = Template("""\
<!DOCTYPE html>
<html$language>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>$title</title>
<style>
body { font-family: $fonts; max-width: 60em; margin: 1em auto; padding: 0 1em; }
h1, p, li { white-space: pre-line; overflow-wrap: anywhere; }
h2 { font-size: 1.1em; margin: 0 0 0.4em; break-after: avoid; }
svg { display: block; max-width: 100%; height: auto; margin: 1em auto; }
main { columns: 14em; }
ul { list-style: none; margin: 0 0 1em; padding: 0; }
li { display: flex; gap: 0.5em; margin-bottom: 0.25em; break-inside: avoid; }
li b { flex: none; min-width: 1.8em; max-width: 40%; text-align: end; }
footer { font-size: 0.8em; }
@media print { body { font-size: 9pt; margin: 0; } svg { max-height: 11cm; } }
</style>
</head>
<body>
$body
</body>
</html>
""")


def write_svg(grid: Puzzle, wording: Wording, highlight: Sequence[Slot]) -> bytes:
    width, height, shapes = Layout(grid, wording, _estimate, highlight).puzzle()
    return f"{_svg(shapes, width, height, 'pt', wording.title)}\n".encode()


def write_html(grid: Puzzle, wording: Wording, highlight: Sequence[Slot]) -> bytes:
    """The browser breaks the lines, so that the page suits any screen."""

    def tagged(tag: str, text: str) -> list[str]:
        return [f'<{tag} dir="auto">{escape(text)}</{tag}>'] if text else []

    edge = 2
    shapes = grid_shapes(grid, edge, edge, _CELL, _estimate, letters=False, highlight=highlight)
    body = [*tagged("h1", wording.title), *tagged("p", wording.author), *tagged("p", wording.notes)]
    body += [_svg(shapes, grid.width * _CELL + 2 * edge, grid.height * _CELL + 2 * edge, "", "")]
    body.append("<main>")
    for heading, clues in wording.lists.items():
        items = (
            f'<li dir="auto"><b>{escape(number)}</b> <span>{escape(text)}</span></li>'
            for number, text in clues
        )
        body += [*tagged("h2", heading), "<ul>", *items, "</ul>"]
    body += ["</main>", *tagged("footer", wording.copyright)]
    return _HTML.substitute(
        language=f' lang="{grid.language}"' if grid.language else "",
        title=escape(wording.title or "Crossword"),
        fonts=_FONTS,
        body="\n".join(body),
    ).encode()


def _svg(shapes: Iterable[Shape], width: float, height: float, unit: str, title: str) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}{unit}"'
            f' height="{height:g}{unit}" viewBox="0 0 {width:g} {height:g}"'
            f' font-family="{_FONTS}">',
            *([f"<title>{escape(title)}</title>"] if title else []),
            '<rect width="100%" height="100%" fill="white"/>',
            *map(_element, shapes),
            "</svg>",
        ]
    )


def _element(shape: Shape) -> str:
    match shape:
        case Box(x, y, width, height, (red, green, blue)):
            place = f'x="{x:.2f}" y="{y:.2f}" width="{width:.2f}" height="{height:.2f}"'
            return f'<rect {place} fill="rgb({red},{green},{blue})"/>'
        case Ring(x, y, radius, weight):
            place = f'cx="{x:.2f}" cy="{y:.2f}" r="{radius:.2f}"'
            return f'<circle {place} fill="none" stroke="black" stroke-width="{weight:.2f}"/>'
        case Text(x, y, text, size, align, bold, right_to_left):
            left, right = ("end", "start") if right_to_left else ("start", "end")
            anchor = {"left": left, "centre": "middle", "right": right}[align]
            style = f'font-size="{size:.2f}" text-anchor="{anchor}"'
            style += ' font-weight="bold"' * bold + ' direction="rtl"' * right_to_left
            return f'<text x="{x:.2f}" y="{y:.2f}" {style}>{escape(text)}</text>'


def _estimate(text: str) -> float:
    return sum(map(_width, unicodedata.normalize("NFD", text)))


def _width(char: str) -> float:
    if unicodedata.category(char) in ("Mn", "Cf") or "\u1160" <= char <= "\u11ff":
        return 0  # These join the letter before. The range has the later parts of Korean syllables.
    if unicodedata.east_asian_width(char) in "WF" or not (char.isascii() or char.isalpha()):
        return _WIDTHS.get(char, 1.1)
    return _WIDTHS.get(char, 0.7 if char.islower() else 0.8)
