"""Reads the `.ipuz` format. Only the fields that a grid needs are checked."""

import json
import re
from typing import Any, NamedTuple, TypeVar

from fastcore.runtime.checks import brief
from fastcore.words._grids.cells import (
    BLOCK,
    EMPTY,
    TEXT_FIELDS,
    Bar,
    Place,
    Slot,
    check_rows,
    check_size,
    find_slots,
)
from fastcore.words._grids.marks import bar_at, inner
from fastcore.words._puzzle_files.markup import from_html
from fastcore.words._text.languages import ALPHABETS, small

Value = TypeVar("Value")

DIRECTIONS = ("across", "down")
DIAGONALS = {
    "diagonal": (1, 1),
    "diagonal up": (-1, 1),
    "diagonal down left": (1, -1),
    "diagonal up left": (-1, -1),
}
"""The step down and right of each. Their clues are in no slot, and nor are those of zones."""
CLUE_ITEMS = ("number", "clue", "enumeration")
"""The keys that the items of a clue stand for, if it is a list."""
LANGUAGE_FIELD = "fastcore:language"
SIDES = {"T": "top", "R": "right", "B": "bottom", "L": "left"}

_KIND = re.compile(r"https?://(?:www\.)?ipuz\.org/crossword(/diagramless)?")
_ENUMERATED = re.compile(r"\([0-9][^()]*\)\s*$")
_LINKED_NUMBER = re.compile(r"[0-9]+(?=\s*[-,/&])")
_TYPE_NAMES: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}


class Clue(NamedTuple):
    heading: str
    written: Any
    """As the file has it: a string, a list or an object."""
    fields: dict[str, Any]
    """The same, as an object."""
    text: str
    slot: Slot | None
    """A clue without text may have none, and one for a zone or a diagonal never has one."""


def read_ipuz(text: str, language: str | None) -> dict[str, Any]:
    """The arguments of `Grid`."""
    document = Document(text, language)
    return {
        "rows": document.cells,
        "clues": {slot: clue.text for slot, clue in document.shown_clues.items()},
        "circles": document.circles,
        "shaded": document.shaded,
        "bars": document.bars,
        "language": document.language,
        **document.texts,
    }


class Document:
    """A file's JSON, in `fields`, and the crossword that it describes."""

    def __init__(self, text: str, language: str | None) -> None:
        self.fields = _parse(text)
        named = self.fields.get(LANGUAGE_FIELD)
        self.language = language or (named if str(named) in ALPHABETS else None)
        self.diagramless = _is_diagramless(self.fields)
        self.texts = {name: from_html(_optional(self.fields, name, str)) for name in TEXT_FIELDS}
        self.block, self.empty = self._symbol("block", BLOCK), self._symbol("empty", 0)
        self.width, self.height = _dimensions(self.fields)
        self.puzzle = self._table("puzzle")
        self.solution = self._table("solution") if _optional(self.fields, "solution", list) else []

        places = [(y, x) for y in range(self.height) for x in range(self.width)]
        styles = {(y, x): self.style(self.puzzle[y][x]) for y, x in places}
        self.circles = {place for place in places if styles[place].get("shapebg") == "circle"}

        labels = {(y, x): self._label(self.puzzle[y][x]) for y, x in places}
        self.shown_blocks = {place for place in places if labels[place] in (None, str(self.block))}
        if self.diagramless and not self.solution and not self.shown_blocks:
            raise ValueError("is diagramless and has no solution, so its blocks are unknown")
        numbers = [(y, x) for y, x in places if self.solution and _is_number(self.solution[y][x])]
        self.repeats_labels = all(str(self.solution[y][x]) == labels[y, x] for y, x in numbers)
        """Crossword Compiler puts an empty cell's number in the solution, where it is no answer."""
        self.has_second_answers = False
        self.cells = check_rows(
            [self._cell(y, x) for x in range(self.width)] for y in range(self.height)
        )
        bars = (bar for at in places for bar in bars_in(styles[at], at).values())
        self.bars = inner(bars, self.cells)
        self.slots = find_slots(self.cells, self.bars)
        blocks = {(y, x) for y, x in places if self.cells[y][x] == BLOCK}
        self.shaded = {place for place in places if _is_shaded(styles[place])} - blocks
        self.hides_blocks = blocks != self.shown_blocks or (self.diagramless and not blocks)

        unlabelled = (None, "", "0", str(self.empty), str(self.block))
        self.labels = {at: str(label) for at, label in labels.items() if label not in unlabelled}
        self.numbers = self._number_slots()
        self._by_number: dict[tuple[str, str], Slot] = {
            (number, slot.direction): slot for slot, number in self.numbers.items()
        }
        self.by_label = {label: place for place, label in self.labels.items()}
        self.by_start = {tuple(slot.cells[:2]): slot for slot in self.slots}
        self._read_clues()
        self.shown_clues = {clue.slot: clue for clue in self.clues if clue.slot}
        """Of several clues for one slot, the grid has the last with any text."""
        self.shown_clues |= {clue.slot: clue for clue in self.clues if clue.slot and clue.text}

    def enumerated(self, clue: Clue) -> str:
        """Its text, with the lengths of its answer's words if the file asks to show those."""
        lengths = ",".join(str(clue.fields.get("enumeration") or "").replace(",", " ").split())
        is_wanted = self.fields.get("showenumerations") is True
        if is_wanted and lengths and not _ENUMERATED.search(clue.text[-40:]):
            return f"{clue.text} ({lengths.strip('()')})"
        return clue.text

    def style(self, cell: Any) -> dict[str, Any]:
        style = cell.get("style") if isinstance(cell, dict) else None
        if isinstance(style, str):
            style = _optional(self.fields, "styles", dict).get(style)
        return {} if style is None else _typed("a cell's style", style, dict)

    def fits(self, table: Any) -> bool:
        """Whether this has an item for each cell."""
        return (
            isinstance(table, list)
            and len(table) == self.height
            and all(isinstance(row, list) and len(row) == self.width for row in table)
        )

    def numbered(self, number: Any, direction: str) -> Slot | None:
        """The slot that the file's clues call by this number."""
        return self._by_number.get((str(number), direction))

    def places(self, clue: dict[str, Any]) -> list[Place]:
        """The cells that a clue lists as its own."""
        return [(y - self.first, x - self.first) for x, y in clue.get("cells") or []]

    def _symbol(self, name: str, default: str | int) -> str | int:
        symbol = self.fields.get(name)
        return default if symbol is None else _scalar(name, symbol)

    def _table(self, name: str) -> list[list[Any]]:
        table = _typed(name, self.fields.get(name), list)
        if not self.fits(table):
            raise ValueError(
                f"its {name} is not {self.width} by {self.height}, as its dimensions say"
            )
        return table

    def _label(self, cell: Any) -> str | None:
        label = cell.get("cell", 0) if isinstance(cell, dict) else cell
        return None if label is None else str(_scalar("a cell's label", label))

    def _cell(self, y: int, x: int) -> str:
        """The solution's first answer, or else the letter that the solver is given."""
        if (y, x) in self.shown_blocks:
            return BLOCK
        shown, answer = self.puzzle[y][x], self.solution[y][x] if self.solution else 0
        if self.repeats_labels and _is_number(answer):
            answer = 0
        if answer is None and self.diagramless and not self.shown_blocks:
            return BLOCK
        for value in (answer, shown.get("value") if isinstance(shown, dict) else None):
            choices = _choices(value)
            if str(self.block) in choices:
                return BLOCK
            blanks = (None, 0, "", " ", "?", _digit(self.empty))
            letters = [small(each, self.language) for each in choices if each not in blanks]
            if len(set(letters)) > 1:
                if isinstance(value, dict) and value.get("value") is None:
                    raise ValueError(
                        f"row {y + 1}, column {x + 1} holds {brief('/'.join(sorted(letters)))}, "
                        "and a cell must read the same across and down"
                    )
                self.has_second_answers = True
            if letters:
                return str(letters[0])
        return EMPTY

    def _number_slots(self) -> dict[Slot, str]:
        """A slot goes by the label of its first cell, or by its usual number if that is free.

        The labels of a puzzle that hides its blocks are those of some other grid.
        """
        labels = {} if self.diagramless or self.hides_blocks else self.labels
        taken = set(labels.values())
        return {
            slot: labels.get((slot.row, slot.col), str(slot.number))
            for slot in self.slots
            if (slot.row, slot.col) in labels or str(slot.number) not in taken
        }

    def _read_clues(self) -> None:
        lists = {
            heading: [(clue, _clue_fields(clue)) for clue in _typed("a set of clues", clues, list)]
            for heading, clues in _optional(self.fields, "clues", dict).items()
        }
        listed = [f["cells"] for clues in lists.values() for _, f in clues if f.get("cells")]
        # Some programs count a clue's cells from 1, and others from 0.
        firsts = (0, 1) if any(0 in pair for cells in listed for pair in cells) else (1, 0)
        self.first = max(firsts, key=lambda first: sum(bool(self._led(c, first)) for c in listed))
        self.clues: list[Clue] = []
        in_order = {
            way: [slot for slot in self.slots if slot.direction == way] for way in DIRECTIONS
        }
        for heading, clues in lists.items():
            direction = direction_of(heading)
            slots = in_order.get(direction, [])
            for index, (written, fields) in enumerate(clues):
                text = from_html(_optional(fields, "clue", str))
                if direction == "zones" or direction in DIAGONALS:
                    self.clues.append(Clue(heading, written, fields, text, None))
                    continue
                slot = self._slot_of(
                    fields, direction, slots[index] if len(slots) == len(clues) else None
                )
                if text and not slot:
                    advice = (
                        "check its number or its cells"
                        if direction in DIRECTIONS
                        else "list its cells, or name its heading Across or Down"
                    )
                    raise ValueError(
                        f"the clue {brief(text)} under {brief(heading)} fits no slot; {advice}"
                    )
                self.clues.append(Clue(heading, written, fields, text, slot))

    def _slot_of(self, clue: dict[str, Any], direction: str, in_turn: Slot | None) -> Slot | None:
        """A clue over several slots belongs to the first."""
        if clue.get("cells"):
            slot = self._led(clue["cells"], self.first)
            agrees = slot and (direction == slot.direction or direction not in DIRECTIONS)
            return slot if agrees else None
        number = clue.get("number")
        if number is None:
            number = _optional(clue, "numbers", list)
        if number == []:
            return in_turn
        number = str(_scalar("a clue's number", number[0] if isinstance(number, list) else number))
        linked = _LINKED_NUMBER.match(number)
        return self.numbered(number, direction) or self.numbered(linked and linked[0], direction)

    def _led(self, cells: list[list[int]], first: int) -> Slot | None:
        """The slot whose cells lead these `[column, row]` pairs."""
        places = [(y - first, x - first) for x, y in cells]
        slot = self.by_start.get(tuple(places[:2]))
        return slot if slot and slot.cells == places[: slot.length] else None


def direction_of(heading: str) -> str:
    """A heading such as `Across:Horizontales` has its direction first."""
    return from_html(heading).partition(":")[0].strip().lower()


def bars_in(style: dict[str, Any], place: Place) -> dict[str, Bar]:
    """The bars that a cell's style draws, by the letter that it has for each."""
    letters = _optional(style, "barred", str).upper()
    return {letter: bar_at(*place, side) for letter, side in SIDES.items() if letter in letters}


def is_pair(value: Any) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [int, int]


def _parse(text: str) -> dict[str, Any]:
    """Version 1 wraps the JSON in `ipuz(...)`."""
    body = text.rstrip().removesuffix(";").rstrip()
    if body.lstrip().startswith("ipuz(") and body.endswith(")"):
        text = body[:-1].replace("ipuz(", "     ", 1)  # Errors give the column as in the file.
    try:
        return _typed("the JSON", json.loads(text, strict=False), dict)
    except (json.JSONDecodeError, RecursionError) as error:
        raise _invalid(str(error)) from None


def _is_number(value: Any) -> bool:
    return type(value) is int and value != 0


def _is_shaded(style: dict[str, Any]) -> bool:
    """A colour is six hexadecimal digits, or a number that leaves the choice to the program."""
    colour = style.get("color")
    is_white = str(colour).lower().lstrip("#") in ("", "fff", "ffffff", "white")
    return bool(style.get("highlight")) or not (colour is None or is_white)


def _is_diagramless(fields: dict[str, Any]) -> bool:
    kinds = [_typed("a kind", kind, str) for kind in _typed("kind", fields.get("kind"), list)]
    crosswords = [found for found in map(_KIND.match, kinds) if found]
    if not crosswords:
        raise ValueError(f"holds no crossword: its kind is {brief(kinds)}")
    return any(found[1] for found in crosswords)


def _dimensions(fields: dict[str, Any]) -> tuple[int, int]:
    dimensions = _typed("dimensions", fields.get("dimensions"), dict)
    sides = [str(dimensions.get(side)) for side in ("width", "height")]
    if not all(side.isdecimal() and int(side) for side in sides):
        raise _invalid(f"dimensions must be a width and a height, not {brief(dimensions)}")
    width, height = map(int, sides)
    check_size(width, height)
    return width, height


def _choices(value: Any) -> list[Any]:
    """A cell may hold a value, a list of values, or one for each direction."""
    values = [value]
    if isinstance(value, dict):
        directed = [each for key, each in value.items() if key.lower() in DIRECTIONS]
        values = directed if value.get("value") is None else [value["value"]]
    choices = [each for value in values for each in (value if isinstance(value, list) else [value])]
    return [None if each is None else _digit(_scalar("a cell's value", each)) for each in choices]


def _digit(value: str | int) -> str | int:
    """A number stands for its text, except that 0 is an empty cell."""
    return str(value) if value else value


def _clue_fields(clue: Any) -> dict[str, Any]:
    if isinstance(clue, str):
        return {"clue": clue}
    if isinstance(clue, list) and len(clue) > 1:
        return dict(zip(CLUE_ITEMS, clue, strict=False))
    if not isinstance(clue, dict):
        raise _invalid(f"a clue must be a string, [number, text] or an object, not {brief(clue)}")
    if not all(map(is_pair, _optional(clue, "cells", list))):
        raise _invalid(f"a clue's cells must be [column, row] pairs, not {brief(clue['cells'])}")
    return clue


def _optional(fields: dict[str, Any], name: str, kind: type[Value]) -> Value:
    """A field that is missing or null is empty."""
    return kind() if fields.get(name) is None else _typed(name, fields[name], kind)


def _typed(name: str, value: Any, kind: type[Value]) -> Value:
    if not isinstance(value, kind):
        raise _invalid(f"{name} must be {_TYPE_NAMES[kind]}, not {brief(value)}")
    return value


def _scalar(name: str, value: Any) -> str | int:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise _invalid(f"{name} must be a string or a whole number, not {brief(value)}")
    return value


def _invalid(cause: str) -> ValueError:
    return ValueError(f"not a valid ipuz file ({cause})")
