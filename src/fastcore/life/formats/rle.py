"""Run-length encoded files, with Golly's `#CXRLE` line, and MCell's, which have the same runs."""

import re
from collections.abc import Iterator
from itertools import starmap

import numpy as np

from fastcore.life.formats import _runs, source
from fastcore.life.formats.source import FREE_BLOCKS, LIFE, Contents, LineError
from fastcore.life.quadtree.algebra import trimmed
from fastcore.life.quadtree.tree import Tree
from fastcore.life.rules import Rule
from fastcore.runtime.checks import brief

MAX_SIDE = 1 << 59
_GATHER = 1 << 16  # Blocks that are put in order between two looks for Ctrl-C.
MAX_WRITTEN_BLOCKS = 1 << 22

_TWO_STATE_LETTERS = str.maketrans("BOxyz", "boooo")
_STATE_LETTER = re.compile("[ac-np-x]")
_PREAMBLE = re.compile(r"(?:\s*+#.*+)*+\s*+")
_HEADER = re.compile(
    r"x\s*+=\s*+([0-9]{1,20})[\s,]*+y\s*+=\s*+([0-9]{1,20})[\s,]*+(?:rule\s*+=(.+))?", re.IGNORECASE
)
_HEADER_LINE = re.compile(r"x[ \t]*+=.*", re.IGNORECASE)
_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
_END = re.compile(r"^[^#!\n]*+!", re.MULTILINE)
_KEYWORD = re.compile(r"\b(pos|gen)\s*+=\s*+([^\s,]*+(?:,\s*+[-+0-9]\S*+)?)", re.IGNORECASE)


def read(text: str) -> Contents:
    start = _end_of_preamble(text)
    rule, generation, position, notes = None, 0, None, []
    for number, comment in _comments(text):
        if comment.upper().startswith("#CXRLE"):
            for keyword, value in _KEYWORD.findall(comment):
                if keyword.lower() == "gen":
                    generation = source.read_generation(number, value)
                else:
                    x, _, y = value.partition(",")
                    position = [source.read_integer(number, v.strip(), "Pos") for v in (x, y)]
        elif comment[:2].upper() == "#R":
            notes.append((number, comment))

    first_line = source.line_at(text, start)
    width = height = 0
    if line := _HEADER_LINE.match(text, start):
        if not (header := _HEADER.fullmatch(line[0])):
            raise LineError(
                first_line, f"expected 'x = 3, y = 3, rule = B3/S23', not {brief(line[0])}"
            )
        width, height, start = int(header[1]), int(header[2]), line.end()
        rule = source.read_rule(first_line, header[3].rstrip(", \t")) if header[3] else None
    rule = rule or next(filter(None, starmap(source.noted_rule, reversed(notes))), LIFE)

    runs, end, _ = _COMMENT.sub("", text[start:]).partition("!")
    runs = _standard_letters(runs, rule)
    sheet = _runs.Sheet(rule, source.state_map(rule), FREE_BLOCKS + len(text))
    sheet.line = first_line
    sheet.draw((runs.rstrip() + end).encode(errors="replace"), 0, 0)
    # Without its "!" a file is known to be whole only if it ends in its last cell.
    if not sheet.ended and (sheet.x, sheet.y + 1) != (width, height):
        raise LineError(
            sheet.line, "the cells do not end with '!'; add it, unless the file was cut short"
        )

    tree = Tree(*sheet.finish())
    if position:
        tree = tree.shifted(*position)
    elif rule.topology and width and height:
        tree = tree.shifted(-(width // 2), -(height // 2))
    elif rule.topology:
        tree = tree.shifted(rule.topology.left, rule.topology.top)
    source.check_grid(first_line, tree, rule)
    return Contents(tree, rule, generation)


def _comments(text: str) -> Iterator[tuple[int, str]]:
    """The `#` lines before the `!` that ends the cells, with their numbers."""
    end = _END.search(text)
    number, position = 1, 0
    for comment in _COMMENT.finditer(text, 0, end.start() if end else len(text)):
        number += text.count("\n", position, comment.start())
        position = comment.start()
        yield number, comment[0].strip()


def _standard_letters(runs: str, rule: Rule) -> str:
    """Where the standard reading would fail, undo a change of case, and take x, y, z as alive."""
    if rule.states == 2 and not rule.history:
        lettered = "A" in runs or "." in runs
        return (
            runs.replace("a", "A")
            if lettered or "a" in runs
            else runs.translate(_TWO_STATE_LETTERS)
        )
    # b and o are also the dead and live cells of any rule, but a dead cell has only one spelling.
    lettered = bool(_STATE_LETTER.search(runs)) or ("." in runs and "b" in runs)
    return _uppercased(runs, rule) if lettered else runs


def _uppercased(runs: str, rule: Rule) -> str:
    """Lower-case runs in upper case, if the rule has so few states that none needs a prefix."""
    return runs.upper() if rule.states <= 25 and runs.islower() else runs


def _end_of_preamble(text: str) -> int:
    preamble = _PREAMBLE.match(text)
    return preamble.end() if preamble else 0


def write(contents: Contents) -> str:
    tree, rule, generation = trimmed(contents.tree), contents.rule, contents.generation
    x, y, width, height = tree.bounds() or (0, 0, 0, 0)
    count = tree.block_count()
    if max(width, height) > MAX_SIDE or count > MAX_WRITTEN_BLOCKS:
        raise ValueError(
            f"RLE is limited to a side of 2**59 cells and to {MAX_WRITTEN_BLOCKS:,} blocks of "
            "16×16; save this pattern as macrocell (.mc)"
        )
    walked = tree.blocks()
    # The walk meets each row of blocks from left to right, so a stable sort by row is enough.
    order, blocks = np.argsort(walked[:, 1], kind="stable"), np.empty_like(walked)
    for start in range(0, len(order), _GATHER):
        blocks[start : start + _GATHER] = walked[order[start : start + _GATHER]]
    runs = _runs.encode(blocks, tree.leaves, *((0, 0) if tree.empty else (x - tree.x, y - tree.y)))
    if count > FREE_BLOCKS + len(runs):
        raise ValueError("these runs are too long to be read back; save as macrocell (.mc)")
    extra = f"#CXRLE Pos={x},{y}" + (f" Gen={generation}" if generation else "")
    return f"{extra}\nx = {width}, y = {height}, rule = {rule}\n{runs}\n"


def read_mcell(text: str) -> Contents:
    fields: dict[str, tuple[int, str]] = {}
    runs, previous = [], 1
    for number, line in source.numbered_lines(text):
        if not line.startswith("#"):
            raise LineError(number, "every line of an MCell file starts with #")
        keyword, *rest = line.split(maxsplit=1)
        if keyword.upper() == "#L":
            runs += ["\n" * (number - previous), *rest]
            previous = number
        else:
            fields[keyword.upper()] = number, "".join(rest)
    if not runs:
        raise LineError(number, "no #L line holds cells; the file may be cut short")

    game_line, game = fields.get("#GAME", (1, "Life"))
    if "#GOLLY" not in fields and game.lower() not in ("life", "generations"):
        raise LineError(game_line, f"MCell's game {brief(game)} is not supported")
    rule = source.read_rule(*fields.get("#GOLLY", fields.get("#RULE", (1, "B3/S23"))))
    board_line, board = fields.get("#BOARD", (1, ""))
    if board and not rule.topology:
        if not (size := re.fullmatch(r"([0-9]+)\s*x\s*([0-9]+)", board, re.IGNORECASE)):
            raise LineError(board_line, f"expected '#BOARD 80x60', not {brief(board)}")
        kind = "T" if fields.get("#WRAP", (1, "0"))[1] == "1" else "P"
        rule = source.read_rule(board_line, f"{rule}:{kind}{size[1]},{size[2]}")

    states = source.state_map(rule)
    if rule.states == 2 and not rule.history:
        states[1:] = 1  # MCell colours live cells by their age.
    sheet = _runs.Sheet(rule, states, FREE_BLOCKS + len(text))
    sheet.line = 1
    sheet.draw(_uppercased("".join(runs), rule).encode(errors="replace"), 0, 0, ord("a"))
    tree = source.centred(Tree(*sheet.finish()), rule)
    source.check_grid(board_line, tree, rule)
    return Contents(tree, rule)
