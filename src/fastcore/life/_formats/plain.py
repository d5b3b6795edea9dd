"""The formats that spell out each cell: plaintext, Life 1.05 and Life 1.06."""

import re

from fastcore.life._formats import rule_lines, source
from fastcore.life._formats.notes import NoteReader, labelled_lines
from fastcore.life._formats.runs import RunDecoder
from fastcore.life._formats.source import FREE_BLOCKS, LIFE, Contents, LineError
from fastcore.life._quadtree.algebra import with_layers
from fastcore.life._quadtree.tree import Tree, layers_for
from fastcore.life._rules.files.library import RuleFinder
from fastcore.runtime.checks import brief

MAX_WRITTEN_CELLS = 1 << 27

_NOT_A_CELL = re.compile(r"[^.Oo*]")
_AS_RUNS = bytes.maketrans(b"O*", b"oo")
_INDENT = re.compile(r"^[ \t]*+(?=[^\s!#])", re.MULTILINE)
_SETTING = re.compile(r"!\s*+(rule|position|generation)\s*+:\s*+(.*)", re.IGNORECASE)
_VERSION = re.compile(r"#life\s*+1\.0[56]", re.IGNORECASE)
_PAIR = re.compile(r"([+-]?[0-9]+)[\s,]++([+-]?[0-9]+)")


def read_plaintext(text: str, finder: RuleFinder) -> Contents:
    """Of the settings `!Rule:`, `!Position:` and `!Generation:`, the first of each counts."""
    rule, rule_line, generation, position = None, 1, None, None
    notes = NoteReader(labels=True)
    decoder, y = _two_state_decoder(text), 0
    margin = min(map(len, _INDENT.findall(text)), default=0)  # Of the rows, not the comments.
    for number, indented in enumerate(text.split("\n"), 1):
        line = indented.strip()
        if not line.startswith(("!", "#")):
            _draw_row(decoder, number, indented[margin:].rstrip(), 0, y)
            y += bool(line or y)  # A blank line is an empty row, but only after the first.
            continue
        setting = _SETTING.fullmatch(line)
        name, value = (setting[1].lower(), setting[2]) if setting else ("", "")
        if name == "rule" and not rule and (found := rule_lines.offered(number, value, finder)):
            (rule, remark), rule_line = found, number
            notes.add_remark(remark)
        elif name == "generation" and generation is None and value.isdecimal():
            generation = source.read_generation(number, value)
        elif name == "position" and not position and _PAIR.fullmatch(value):
            position = _read_pair(number, value)
        else:
            notes.add(line)
    tree, rule = Tree(*decoder.finish()), rule or LIFE
    tree = tree.shifted(*position) if position else source.centred(tree, rule)
    return _checked(Contents(tree, rule, generation or 0, notes.finish()), rule_line)


def write_plaintext(contents: Contents) -> str:
    tree, rule, generation, notes = contents
    x, y, width, height = bounds = tree.bounds() or (0, 0, 0, 0)
    if tree.leaves[:, 1:].any():
        raise ValueError(f"plaintext cannot hold the further states of rule {rule}; use RLE (.rle)")
    if (width + 1) * height > MAX_WRITTEN_CELLS:
        raise ValueError(
            f"plaintext is limited to {MAX_WRITTEN_CELLS:,} cells, and this pattern is "
            f"{brief(width)} by {brief(height)}; use RLE (.rle) or macrocell (.mc)"
        )
    letters = tree.to_cells((*bounds[:2], width + 1, height))
    letters *= ord("O") - ord(".")
    letters += ord(".")
    letters[:, -1] = ord("\n")
    settings = f"Rule: {rule}", f"Position: {x},{y}", f"Generation: {generation}"
    return "\n".join([*labelled_lines(notes, "!", settings), letters.tobytes().decode("ascii")])


def read_life(text: str, version: str | None, finder: RuleFinder) -> Contents:
    """Life 1.05 has blocks of rows, each after `#P x y`. Life 1.06 has a line `x y` a cell.

    In Life 1.05 `#N` stands for the normal rule, but without a version `#N name` is only a name.
    """
    rule, rule_line, notes = LIFE, 1, NoteReader(labels=True)
    decoder, x, y = _two_state_decoder(text), 0, 0
    origin = None  # The decoder's coordinates are 64-bit, so they count from the first cell.
    for number, line in source.numbered_lines(text):
        if not line.startswith(("#", "!")):
            if version == "1.06":
                (x, y), line = _read_pair(number, line), "*"
            origin = origin or (x, y)
            _draw_row(decoder, number, line, x - origin[0], y - origin[1])
            y += 1
        elif found := rule_lines.marked(number, line, finder):
            (rule, remark), rule_line = found, number
            notes.add_remark(remark)
        elif source.CORNER.fullmatch(line) or (
            line[:2].upper() == "#P" and not line[2:3].isalpha()
        ):
            rest = line[2:].strip()
            x, y = _read_pair(number, rest) if rest else (0, 0)
        elif not _VERSION.fullmatch(line):
            mark = line.split(maxsplit=1)[0] if version else line
            if version != "1.06" and mark.upper() == "#N":
                rule = LIFE
            notes.add(line)
    tree = Tree(*decoder.finish()).shifted(*origin or (0, 0))
    return _checked(Contents(tree, rule, 0, notes.finish()), rule_line)


def _two_state_decoder(text: str) -> RunDecoder:
    return RunDecoder(LIFE, source.state_map(LIFE), FREE_BLOCKS + len(text))


def _draw_row(decoder: RunDecoder, line: int, row: str, x: int, y: int) -> None:
    if stray := _NOT_A_CELL.search(row):
        raise LineError(line, f"{stray[0]!r} is not a cell; use . for dead and O or * for alive")
    decoder.line = line
    decoder.draw(row.encode().translate(_AS_RUNS), x, y)


def _read_pair(line: int, text: str) -> tuple[int, int]:
    if not (pair := _PAIR.fullmatch(text)):
        raise LineError(line, f"expected two integers, x and y, not {brief(text)}")
    return source.read_pair(line, pair)


def _checked(contents: Contents, rule_line: int) -> Contents:
    """Give the live cells as many layers as the rule has, and see that they are on its grid."""
    tree = with_layers(contents.tree, layers_for(contents.rule.states))
    source.check_grid(rule_line, tree, contents.rule)
    return contents._replace(tree=tree)
