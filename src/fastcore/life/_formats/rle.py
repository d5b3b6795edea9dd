"""Run-length encoded files, with Golly's `#CXRLE` line, and MCell's, which have the same runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastcore.life._formats import carried, rule_lines, source
from fastcore.life._formats.notes import NoteReader, lettered_lines
from fastcore.life._formats.runs import RunDecoder, encode
from fastcore.life._formats.source import FREE_BLOCKS, LIFE, Contents, LineError
from fastcore.life._quadtree.algebra import trimmed
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.files.library import RuleFinder
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief

MAX_SIDE = 1 << 59
_GATHER = 1 << 16  # Blocks that are put in order between two looks for Ctrl-C.
MAX_WRITTEN_BLOCKS = 1 << 22

_TWO_STATE_LETTERS = str.maketrans("BOxyz", "boooo")
_STATE_LETTER = re.compile("[ac-np-x]")
_PREAMBLE = re.compile(r"(?:\s*+#.*+)*+\s*+")
_HEADER_LINE = re.compile(r"x[ \t]*+=.*", re.IGNORECASE)
_RUNS_BELOW = re.compile(r".*+\s++[bo.A-X]*+[0-9$][0-9bo.A-X$\s]*+!")
_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
_CORNER_BEFORE_WORDS = re.compile(rf"(?=#P){source.CORNER.pattern}(?=\s)")
_MCELL_NOTE = re.compile(r"#(?:[CDNO]?(?!\S)|D(?![a-z]))", re.IGNORECASE)
_MCELL_GAMES = "life", "generations", "larger than life"
_MCELL_FIELDS = "#MCELL", "#GAME", "#RULE", "#GOLLY", "#BOARD", "#WRAP"
_MCELL_AGE = re.compile("[B-Xa-j]")
_OTHER_KEYWORD = re.compile(r"\b(?!(?:pos|gen|rulelength)\b)[a-z]\S*+", re.IGNORECASE)
_KEYWORD = re.compile(r"\b(pos|gen)\s*+=\s*+([^\s,]*+(?:,\s*+[-+0-9]\S*+)?)", re.IGNORECASE)
_RULE_KEY = re.compile(r"\br(?:ules?)?\s*+=\s*+", re.IGNORECASE)
_KEY = re.compile(r"(?<=[\s,;])[a-z]\w*+\s*+=", re.IGNORECASE)
_KEYS = re.compile(r"(?:[\s,;]*+[a-z]\w*+\s*+=\s*+[^\s,;]++)*+[\s,;]*+", re.IGNORECASE)
_WORD = re.compile(r"(?<=\s)\S++")
_WORD_OF_RUNS = re.compile(r"(?:[0-9]*+(?:[bo.]|[p-y]?[A-X]))*+!?")
_COUNT_OR_END = re.compile("[0-9!]")


class _Header(NamedTuple):
    """The line `x = 3, y = 3, rule = B3/S23`, with whatever people add to it."""

    width: int = 0
    height: int = 0
    rule: Rule | None = None
    remark: str = ""
    """Further keys, and words after the rule."""
    length: int = 0
    """How much of the line it takes. In a paste the cells may follow on the same line."""


def read(text: str, finder: RuleFinder, marks: bool) -> Contents:
    start = _end_of_preamble(text)
    first_line, header = source.line_at(text, start), _Header()
    if line := _HEADER_LINE.match(text, start):
        header = _read_header(first_line, line[0], finder)
    start += header.length
    end = _end_of_runs(text, start)
    if line and end < line.end() and _RUNS_BELOW.match(text, end):
        raise LineError(first_line, "the '!' on this line ends the pattern, but more cells follow")

    comments = list(_comments(text, end))
    position, generation = _place_and_time(comments)
    rule, remarks = _rule_and_remarks(comments, header.rule, finder)
    notes = NoteReader(labels=False)
    for remark in remarks:
        notes.add(remark)
    notes.add_remark(header.remark)
    notes.add_remark(text[end + 1 :])
    for extension in (comment for _, comment in comments if _is_extension(comment)):
        for keyword in _OTHER_KEYWORD.findall(extension, len("#CXRLE")):
            notes.drop(brief(keyword))

    written = _COMMENT.sub("", text[start:end])
    if rule.states == 2 and (used := "".join(mark for mark in "xyz" if mark in written)):
        notes.drop(f"the marks {used!r} on live cells")
    runs = _standard_letters(written, rule)
    decoder = RunDecoder(rule, source.state_map(rule, marks), FREE_BLOCKS + len(text))
    decoder.line = first_line
    decoder.draw((runs.rstrip() + text[end : end + 1]).encode(errors="replace"), 0, 0)
    # Without its "!" a file is known to be whole only if it ends in its last cell.
    if not decoder.ended and (decoder.x, decoder.y + 1) != (header.width, header.height):
        raise LineError(
            decoder.line, "the cells do not end with '!'; add it, unless the file was cut short"
        )

    tree = Tree(*decoder.finish())
    tree = tree.shifted(*position or _corner(tree, rule, header))
    source.check_grid(first_line, tree, rule)
    return Contents(tree, rule, generation, notes.finish())


def _read_header(number: int, line: str, finder: RuleFinder) -> _Header:
    if size := source.SIZE.match(line):
        length = _start_of_runs(line, size.end())
        keys, *stated = _RULE_KEY.split(line[size.end() : length], maxsplit=1)
        if _KEYS.fullmatch(keys) and not rule_lines.NOTATION.search(keys):
            rule, remarks = None, [keys]
            if stated:
                end = key.start() if (key := _KEY.search(stated[0])) else len(stated[0])
                rule, words = rule_lines.stated(number, stated[0][:end].rstrip(",; \t"), finder)
                remarks += words, stated[0][end:]
            remark = ", ".join(filter(None, (part.strip(",; \t") for part in remarks)))
            return _Header(int(size[1]), int(size[2]), rule, remark, length)
    raise LineError(number, f"expected 'x = 3, y = 3, rule = B3/S23', not {brief(line)}")


def _start_of_runs(line: str, start: int) -> int:
    """Words such as `bob` are runs only if they lead up to a count, a `$` or a `!`."""
    first, previous = None, ""
    for match in _WORD.finditer(line, start):
        word = match[0]
        is_value = previous.endswith("=") or "=" in word  # A rule's name may hold a `$`.
        if not is_value and ("$" in word or _WORD_OF_RUNS.fullmatch(word)):
            first = first or match.start()
            if "$" in word or _COUNT_OR_END.search(word):
                return first
        else:
            first = None
        previous = word
    return len(line)


def _end_of_runs(text: str, start: int) -> int:
    """Where the first `!` outside a comment is, or else the end of the text."""
    while (end := text.find("!", start)) >= 0:
        comment = _COMMENT.match(text, text.rfind("\n", 0, end) + 1)
        if not comment:
            return end
        start = comment.end()
    return len(text)


def _comments(text: str, end: int) -> Iterator[tuple[int, str]]:
    """The `#` lines before `end`, with their numbers. Words after `#P x y` count as a line."""
    number, position = 1, 0
    for comment in _COMMENT.finditer(text, 0, end):
        number += text.count("\n", position, comment.start())
        position = comment.start()
        line = comment[0].strip()
        if pair := _CORNER_BEFORE_WORDS.match(line):
            yield number, pair[0]
            line = f"#{line[pair.end() :]}"
        yield number, line


def _is_extension(comment: str) -> bool:
    return comment[:6].upper() == "#CXRLE"


def _place_and_time(comments: list[tuple[int, str]]) -> tuple[tuple[int, int] | None, int]:
    """The top left corner and the generation. Golly's `Pos` counts for more than `#P x y`."""
    position, corner, generation = None, None, 0
    for number, comment in comments:
        if pair := source.CORNER.fullmatch(comment):
            if corner not in (None, stated := source.read_pair(number, pair)):
                raise LineError(number, "this is a second position, and RLE has only one block")
            corner = stated
        elif _is_extension(comment):
            for keyword, value in _KEYWORD.findall(comment):
                if keyword.lower() == "gen":
                    generation = source.read_generation(number, value)
                else:
                    x, y = (
                        source.read_integer(number, part.strip(), "Pos")
                        for part in value.partition(",")[::2]
                    )
                    position = x, y
    return position or corner, generation


def _rule_and_remarks(
    comments: list[tuple[int, str]], rule: Rule | None, finder: RuleFinder
) -> tuple[Rule, list[str]]:
    """The header's rule or else that of the last `#R`, and the lines that are left as notes."""
    remarks = []
    for number, comment in reversed(comments):
        if not rule and (found := rule_lines.marked(number, comment, finder)):
            rule, words = found
            remarks += [f"# {words}"] * bool(words)
        elif not (_is_extension(comment) or source.CORNER.fullmatch(comment)):
            remarks.append(comment)
    return rule or LIFE, remarks[::-1]


def _corner(tree: Tree, rule: Rule, header: _Header) -> tuple[int, int]:
    """Where Golly starts a file that has no position: it centres a header that fits the grid."""
    grid = rule.topology
    if not grid or (not header.length and source.on_grid(tree, rule)):
        return 0, 0
    x, y = -(header.width // 2), -(header.height // 2)
    if min(header.width, header.height) > 0 and grid.holds(x, y, header.width, header.height):
        return x, y
    return grid.left, grid.top


def _standard_letters(runs: str, rule: Rule) -> str:
    """Where the standard reading would fail, undo a change of case, and take x, y, z as alive."""
    if rule.states == 2:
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
    runs = encode(blocks, tree.leaves, *((0, 0) if tree.empty else (x - tree.x, y - tree.y)))
    if count > FREE_BLOCKS + len(runs):
        raise ValueError("these runs are too long to be read back; save as macrocell (.mc)")
    extra = f"#CXRLE Pos={x},{y}" + (f" Gen={generation}" if generation else "")
    extra += carried.length_field(rule)
    header = f"x = {width}, y = {height}, rule = {rule}"
    # Golly heeds #CXRLE only at the top of a file.
    return "\n".join([extra, *lettered_lines(contents.notes), header, runs, rule.source])


def read_mcell(text: str, finder: RuleFinder, marks: bool) -> Contents:
    fields: dict[str, tuple[int, str]] = {}
    runs, previous, notes = [], 1, NoteReader(labels=True)
    for number, line in source.numbered_lines(text):
        if not line.startswith("#"):
            raise LineError(number, "every line of an MCell file starts with #")
        keyword, *rest = line.replace("\xa0", " ").split(maxsplit=1)
        if keyword.upper() == "#L":
            runs += ["\n" * (number - previous), *rest]
            previous = number
        elif _MCELL_NOTE.match(line):
            notes.add(line)
        else:
            fields[keyword.upper()] = number, "".join(rest)
            if keyword.upper() not in _MCELL_FIELDS:
                notes.drop(f"MCell's {brief(keyword)}")
    if not runs:
        raise LineError(number, "no #L line holds cells; the file may be cut short")

    game_line, game = fields.get("#GAME", (1, "Life"))
    if "#GOLLY" not in fields and game.lower() not in _MCELL_GAMES:
        raise LineError(game_line, f"MCell's game {brief(game)} is not supported")
    rule = source.read_rule(*fields.get("#GOLLY", fields.get("#RULE", (1, "B3/S23"))), finder)
    board_line, board = fields.get("#BOARD", (1, ""))
    if on_board := bool(board and not rule.topology):
        if not (size := re.fullmatch(r"([0-9]+)\s*x\s*([0-9]+)", board, re.IGNORECASE)):
            raise LineError(board_line, f"expected '#BOARD 80x60', not {brief(board)}")
        kind = "T" if fields.get("#WRAP", (1, "0"))[1] == "1" else "P"
        try:
            rule = rule.on(f"{kind}{size[1]},{size[2]}")
        except ValueError as error:
            raise LineError(board_line, str(error)) from None

    states, letters = source.state_map(rule, marks), _uppercased("".join(runs), rule)
    if rule.states == 2:
        states[1:] = 1  # MCell colours live cells by their age.
        if _MCELL_AGE.search(letters):
            notes.drop("MCell's ages")
    decoder = RunDecoder(rule, states, FREE_BLOCKS + len(text))
    decoder.line = 1
    decoder.draw(letters.encode(errors="replace"), 0, 0, ord("a"))
    tree = Tree(*decoder.finish())
    placed = _on_board(tree, rule) if on_board else tree
    tree = placed if source.on_grid(placed, rule) else source.centred(tree, rule)
    source.check_grid(board_line, tree, rule)
    return Contents(tree, rule, 0, notes.finish())


def _on_board(tree: Tree, rule: Rule) -> Tree:
    """Golly moves the cells by the margin that would centre them, but keeps leading blanks."""
    if not (grid := rule.topology) or not (bounds := tree.bounds()):
        return tree
    return tree.shifted(
        grid.left + (grid.width + 1 - bounds[2]) // 2, grid.top + (grid.height + 1 - bounds[3]) // 2
    )
