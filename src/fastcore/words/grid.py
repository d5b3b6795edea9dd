"""A crossword grid: blocks, letters, numbered slots and clues."""

import dataclasses
import inspect
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.caching import lazy
from fastcore.runtime.checks import brief, choice, flag, integer
from fastcore.runtime.files import StrPath, format_suffix, read_bytes, write_file
from fastcore.runtime.pickling import attributes_of, set_attributes
from fastcore.runtime.pictures import save_picture
from fastcore.words._grids.answers import find_answers
from fastcore.words._grids.cells import (
    BLOCK,
    EMPTY,
    MAX_SIDE,
    TEXT_FIELDS,
    Bar,
    Cells,
    Place,
    Slot,
    cells_of,
    check_rows,
    find_slots,
    grouped_like,
    join_row,
    marks_in,
    split_cells,
)
from fastcore.words._grids.edits import Edit, find_shift, moved_bars, same_blocks
from fastcore.words._grids.marks import CHECKS, NO_MARKS, check_circles
from fastcore.words._printing import picture
from fastcore.words._printing.pdf import write_pdf, write_submission
from fastcore.words._printing.web import write_html, write_svg
from fastcore.words._printing.wording import wording_of
from fastcore.words._puzzle_files.formats import PICTURES, format_to_save, read_grid, read_source
from fastcore.words._puzzle_files.ipuz_reading import Document
from fastcore.words._puzzle_files.ipuz_writing import write_ipuz
from fastcore.words._puzzle_files.losses import describe_losses
from fastcore.words._puzzle_files.outdated import clues_after, outdated_clues, quoted
from fastcore.words._puzzle_files.puz import write_puz
from fastcore.words._puzzle_files.text import read_text, write_text
from fastcore.words._text.languages import check_language, has_dotless_i, printed

Content = TypeVar("Content", str, bytes)

MAX_FILE_BYTES = 4 << 20

_SLOT_NAME = re.compile(r"([0-9]{1,5})[-\s]?(a|across|d|down)", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """An immutable grid. In `rows`, `#` is a block and `.` is empty.

    A rebus is a cell of several letters. Give its row as a list of cells, or put the letters in
    square brackets: `["s", "heart", "."]` and `"s[heart]."` are the same row.

    Attributes:
        rows: One str for each row, from the top.
        title: The puzzle's title.
        author: Who made the puzzle.
        copyright: Its copyright line.
        notes: Any text for the solver, beside the clues.
        clues: Each clue, by its slot's name, such as `"1-across"`.
        circles: The `(row, col)` of each circled cell.
        shaded: The `(row, col)` of each shaded cell.
        bars: The `(row, col, side)` of each bar, which ends a slot as a block does. The side is
            `"right"` or `"bottom"`. A bar given as `"left"` or `"top"` is listed with the cell on
            its other side, and one on the grid's edge is left out.
        language: A code as for `Dictionary`, which decides the capitals of its letters. A fill has
            its dictionary's, if that has one. It does not count when grids are compared.

    >>> grid = Grid.parse('''
    ...     cat
    ...     .#.
    ...     ...''')
    >>> grid.rows
    ('cat', '.#.', '...')
    >>> [(slot.name, grid.entry(slot)) for slot in grid.slots]
    [('1-across', 'cat'), ('3-across', '...'), ('1-down', 'c..'), ('2-down', 't..')]
    """

    rows: tuple[str, ...]
    _: KW_ONLY
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    clues: Mapping[str, str] = field(default_factory=dict, hash=False)
    circles: frozenset[tuple[int, int]] = NO_MARKS
    shaded: frozenset[tuple[int, int]] = NO_MARKS
    bars: frozenset[Bar] = NO_MARKS
    language: str | None = field(default=None, compare=False)
    # The text of the `.ipuz` or the bytes of the `.puz` that the grid came from, and how far its
    # cells have moved since. Pickles hold this name and form.
    _source: tuple[str | bytes, Place] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        set_field = partial(object.__setattr__, self)
        cells = check_rows(self.rows)
        set_field("cells", cells)
        set_field("rows", tuple(map(join_row, cells)))
        for name, check in CHECKS.items():
            if (marks := getattr(self, name)) is not NO_MARKS:
                set_field(name, check(marks, cells))
        set_field("language", check_language(self.language))
        for name in TEXT_FIELDS:
            _check_text(name, getattr(self, name))
        if not isinstance(self.clues, Mapping):
            raise TypeError(f"clues must map slots to text, not {brief(self.clues)}")
        clues = {self.slot(key).name: _check_text("a clue", self.clues[key]) for key in self.clues}
        set_field("clues", MappingProxyType({name: clue for name, clue in clues.items() if clue}))

    @classmethod
    def parse(cls, text: str) -> "Grid":
        """Read one row a line: `#` is a block, and `.`, `?`, `_` or `-` is empty.

        `[heart]` is a rebus. After a cell, `|` is a bar to its right, and `=` is one below it.
        """
        return cls(**read_text(_check_text("text", text)))

    @classmethod
    def empty(cls, width: int, height: int) -> "Grid":
        """An open rectangle, in which every row and every column is a word."""
        width = integer("width", width, low=1, high=MAX_SIDE)
        return cls((EMPTY * width,) * integer("height", height, low=1, high=MAX_SIDE))

    @classmethod
    def load(
        cls, path: StrPath, *, encoding: str = "utf-8-sig", language: str | None = None
    ) -> "Grid":
        """Read a `.ipuz` or `.puz` file, or text. Other puzzle formats are refused by name."""
        language, content = check_language(language), read_bytes(path, limit=MAX_FILE_BYTES)
        try:
            return cls(**read_grid(content, format_suffix(path), encoding, language))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def save(
        self,
        path: StrPath,
        *,
        layout: Literal["puzzle", "submission"] = "puzzle",
        font: StrPath | None = None,
        highlight: Iterable[Slot | str] = (),
    ) -> None:
        """Write the format that the suffix names.

        `.ipuz` and `.puz` are puzzle files. A grid that is saved in the format that it came from
        keeps that file's other fields. `.txt` has only the cells and bars. A warning names whatever
        one of these three leaves out, and `.gz` after the suffix gzips it.

        `.pdf` is a page with the empty grid and the clues, and then one with the solution. `.svg`
        and `.html` hold the first of those. `.png` is the picture that `draw` gives.

        With `layout="submission"`, a `.pdf` is for an editor. It has the filled grid, and then each
        clue beside its answer.

        `font` is for a `.pdf` or a `.png`, and `highlight` for any picture or page: see `draw`.
        """
        slots = self._highlighted(highlight)
        submits = choice("layout", layout, ("puzzle", "submission")) == "submission"
        try:
            suffix = format_to_save(path)
            if submits and suffix != ".pdf":
                raise ValueError("layout='submission' is for a .pdf")
            if slots and suffix not in PICTURES:
                raise ValueError("`highlight` is for a .png, .pdf, .svg or .html; leave it out")
            if font is not None and suffix not in (".png", ".pdf"):
                raise ValueError("`font` is for a .png or a .pdf; leave it out")
            content = None if suffix == ".png" else self._encode(suffix, font, slots, submits)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        if content is None:
            save_picture(self.draw(font=font, highlight=slots), path)
            return
        source = self._source[0] if self._source else None
        if suffix not in PICTURES and (losses := describe_losses(self, source, suffix)):
            warnings.warn(losses, stacklevel=2)
        write_file(path, [content])

    def draw(
        self,
        *,
        cell_size: int = 48,
        letters: bool = True,
        font: StrPath | None = None,
        highlight: Iterable[Slot | str] = (),
    ) -> NDArray[np.uint8]:
        """A numbered picture, as an (H, W, 3) array.

        `font` is a TrueType or OpenType file. Letters that it lacks come from the system's fonts.
        The slots in `highlight` are tinted red, and the first of them most.
        """
        slots = self._highlighted(highlight)
        size = integer("cell_size", cell_size, low=12, high=128)
        return picture.draw(self, size, flag("letters", letters), font, slots)

    @lazy
    def cells(self) -> Cells:
        """The rows, cell by cell. A letter with its combining marks is one cell, as is a rebus."""
        return tuple(map(cells_of, self.rows))

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.cells[0])

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.rows)

    @lazy
    def slots(self) -> tuple[Slot, ...]:
        """The places of the entries. Those across come first, each set by number."""
        return find_slots(self.cells, self.bars)

    def slot(self, slot: Slot | str) -> Slot:
        """The slot with a name such as `"17-across"` or `"17A"`."""
        if isinstance(slot, Slot):
            if self._slots_by_name.get(slot.name) == slot:
                return slot
        elif not isinstance(slot, str):
            raise TypeError(
                f"slot must be one of grid.slots or a name like '1A', not {brief(slot)}"
            )
        elif parts := _SLOT_NAME.fullmatch(slot.strip()):
            name = f"{int(parts[1])}-{'across' if parts[2][0] in 'aA' else 'down'}"
            if name in self._slots_by_name:
                return self._slots_by_name[name]
        raise ValueError(f"the grid has no slot {brief(slot)}; names are like '1-across' or '2D'")

    def entry(self, slot: Slot | str) -> str:
        """The letters in a slot, with `.` for each empty cell."""
        return "".join(self.cells[row][col] for row, col in self.slot(slot).cells)

    @staticmethod
    def split_cells(text: str) -> list[str]:
        """The cells that a word takes: one for each letter, with its combining marks.

        >>> Grid.split_cells("cat"), len(Grid.split_cells("किताब"))
        (['c', 'a', 't'], 3)
        """
        return split_cells(_check_text("text", text))

    def capitals(self, text: str) -> str:
        """Letters as a printed puzzle shows them, in the capitals of the grid's language.

        >>> Grid(["."]).capitals("maße"), Grid(["."], language="tr").capitals("ılık içim")
        ('MAßE', 'ILIK İÇİM')
        """
        return printed(_check_text("text", text), self.language)

    def with_entry(self, slot: Slot | str, letters: str | Sequence[str]) -> "Grid":
        """A copy with these letters in a slot, written like a row. A `.` empties its cell.

        A word also fits if it has the letters of the slot's rebus cells in their places.

        Each entry that loses a letter, crossing ones too, loses its clue, and a warning quotes it.

        >>> grid = Grid(["..."]).with_entry("1A", ".[ear].")
        >>> grid.with_entry("1A", "heart").cells
        (('h', 'ear', 't'),)
        """
        slot = self.slot(slot)
        if not isinstance(letters, Sequence) or not all(isinstance(c, str) for c in letters):
            raise TypeError(f"letters must be a str or a list of cells, not {brief(letters)}")
        rows = [list(row) for row in self.cells]
        cells = grouped_like(cells_of(letters), [rows[row][col] for row, col in slot.cells])
        if len(cells) != slot.length or BLOCK in cells or marks_in(cells[0][:1]):
            shape = join_row([rows[row][col] for row, col in slot.cells])
            takes = f"letters like {shape!r}" if "[" in shape else f"{slot.length} letters"
            raise ValueError(f"{slot.name} takes {takes}, not {brief(letters)}")
        for (row, col), letter in zip(slot.cells, cells, strict=True):
            rows[row][col] = letter
        grid, edit = self._replaced({"rows": rows})
        if edit:
            self._warn_of_changed_answers(edit, drop=True)
        return grid

    def with_clues(self, clues: Mapping[str, str]) -> "Grid":
        """A copy with a clue for each of these answers. The other clues stay.

        An answer matches whatever its case, spaces and punctuation. An empty clue removes one.

        >>> dict(Grid(["cashcow"]).with_clues({"Cash cow": "Steady earner"}).clues)
        {'1-across': 'Steady earner'}
        """
        if not isinstance(clues, Mapping):
            raise TypeError(f"clues must map answers to text, not {brief(clues)}")
        answers, new = [_check_text("an answer", answer) for answer in clues], dict[str, str]()
        for answer, slots in find_answers(self, "clues", answers).items():
            for slot in slots:
                if new.setdefault(slot.name, clues[answer]) != clues[answer]:
                    raise ValueError(f"clues: {slot.name}, {brief(answer)}, is given two clues")
        return self.replace(clues={**self.clues, **new})

    def replace(self, **changes: Any) -> "Grid":
        """A copy with other values for some fields, such as `title` or `clues`.

        With new `rows` or `bars`, the clues, circles, shading and bars follow their cells, unless
        they are given too. A clue whose cells are no longer a slot is a ValueError. One whose
        entry loses a letter stays, and a warning quotes it.

        >>> grid = Grid(["cat", "are", "tea"], clues={"4A": "Exist"})
        >>> dict(grid.replace(rows=["#at", "are", "tea"]).clues)
        {'3-across': 'Exist'}
        """
        grid, edit = self._replaced(dict(changes))
        if edit and "clues" not in changes and not changes.keys().isdisjoint(("rows", "bars")):
            self._warn_of_changed_answers(edit, drop=False)
        return grid

    __replace__ = replace

    def __str__(self) -> str:
        return write_text(self)

    def __repr__(self) -> str:
        title = f", title={self.title!r}" if self.title else ""
        bars = f", bars={sorted(self.bars)}" if self.bars else ""
        return f"Grid({self.rows!r}{title}{bars})"

    def __getstate__(self) -> dict[str, Any]:
        return attributes_of(self) | {"clues": dict(self.clues)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        later: dict[str, Any] = {"shaded": frozenset(), "bars": frozenset(), "language": None}
        set_attributes(self, later | state | {"clues": MappingProxyType(state["clues"])})
        text, shift = self._source_if(str)
        if text and "shaded" not in state:  # Such a pickle has the shading only in its file.
            document = Document(text, None)
            shaded = Edit(document.cells, self, shift).surviving(document.shaded)
            set_attributes(self, {"shaded": shaded})

    @lazy
    def _slots_by_name(self) -> dict[str, Slot]:
        return {slot.name: slot for slot in self.slots}

    def _with_cells(self, cells: Cells) -> "Grid":
        """A copy with valid cells, which the other fields must fit as they are."""
        if type(self) is not Grid:  # A subclass may derive attributes of its own from the rows.
            return dataclasses.replace(self, rows=tuple(map(join_row, cells)))
        grid = object.__new__(Grid)
        kept = {name: getattr(self, name) for name in self.__dataclass_fields__}
        vars(grid).update(kept, cells=cells, rows=tuple(map(join_row, cells)))
        return grid

    def _replaced(self, changes: dict[str, Any]) -> tuple["Grid", Edit | None]:
        """The copy, and the edit that led to it if anything had to follow its cells."""
        if "language" in changes and "rows" not in changes:
            changes["rows"] = self._reread(check_language(changes["language"]))
        follows = self.clues or self.circles or self.shaded or self.bars or self._source
        if changes.keys() == {"rows"}:
            changes["rows"] = cells = check_rows(changes["rows"])
            if not follows or same_blocks(self.cells, cells):
                grid = self._with_cells(cells)
                return grid, Edit(self.cells, grid, (0, 0)) if follows else None
        if not follows or changes.keys().isdisjoint(("rows", "bars")):
            return dataclasses.replace(self, **changes), None
        cells = check_rows(changes.pop("rows", self.cells))
        shift = find_shift(self.cells, cells)
        bars = moved_bars(self.bars, shift, cells)
        bare: dict[str, Any] = {
            "rows": cells,
            "bars": bars,
            "clues": {},
            "circles": (),
            "shaded": (),
        }
        grid = dataclasses.replace(self, **bare | changes)
        edit = Edit(self.cells, grid, shift)
        set_field = partial(object.__setattr__, grid)
        if "clues" not in changes:
            set_field("clues", MappingProxyType(clues_after(self, edit)))
        if "circles" not in changes:
            set_field("circles", check_circles(map(edit.moved, self.circles), cells))
        if "shaded" not in changes:
            set_field("shaded", edit.surviving(self.shaded))
        if self._source:
            set_field("_source", (self._source[0], edit.moved(self._source[1])))
        return grid, edit

    def _warn_of_changed_answers(self, edit: Edit, *, drop: bool) -> None:
        """With `drop`, their clues also leave the grid that the edit has just made."""
        source, shift = self._source_if(str)
        in_slots, outside = outdated_clues(self, edit, source, shift, folding_counts=drop)
        grid, parts = edit.grid, []
        if in_slots and drop:
            kept = {name: clue for name, clue in grid.clues.items() if name not in in_slots}
            set_attributes(grid, {"clues": MappingProxyType(kept)})
            parts.append(f"removed the clue of each changed answer: {quoted(in_slots.items())}")
        if stay := [*([] if drop else in_slots.items()), *outside]:
            parts.append(f"check the old clue that stays with each changed answer: {quoted(stay)}")
        if parts:
            warnings.warn("; ".join(parts), stacklevel=3)

    def _highlighted(self, highlight: Iterable[Slot | str]) -> list[Slot]:
        if isinstance(highlight, str | Slot) or not isinstance(highlight, Iterable):
            raise TypeError(f"highlight must be a list of slots, not {brief(highlight)}")
        return list(map(self.slot, highlight))

    def _encode(
        self, suffix: str, font: StrPath | None, highlight: Sequence[Slot], submits: bool
    ) -> bytes:
        match suffix:
            case ".puz":
                return write_puz(self, *self._source_if(bytes))
            case ".ipuz":
                return write_ipuz(self, *self._source_if(str))
            case ".pdf":
                write = write_submission if submits else write_pdf
                return write(self, wording_of(self, *self._source_if(str)), font, highlight)
            case ".svg":
                return write_svg(self, wording_of(self, *self._source_if(str)), highlight)
            case ".html":
                return write_html(self, wording_of(self, *self._source_if(str)), highlight)
        return f"{self}\n".encode()

    def _source_if(self, kind: type[Content]) -> tuple[Content | None, Place]:
        content, shift = self._source or (None, (0, 0))
        return (content, shift) if isinstance(content, kind) else (None, (0, 0))

    def _reread(self, language: str | None) -> Sequence[Sequence[str]]:
        """The cells in another language. A file has capitals, and its I may stand for i or ı."""
        if not self._source or has_dotless_i(language) == has_dotless_i(self.language):
            return self.cells
        content, shift = self._source
        before, after = (read_source(content, each)["rows"] for each in (self.language, language))
        edit = Edit(before, self, shift)
        rows = edit.carry(after, str)
        for y, x, cell in edit.cells():
            if edit.changed(y, x):
                rows[y][x] = cell
        return rows


# `_source` is a parameter so that `dataclasses.replace` carries it over, but help leaves it out.
_signature = inspect.signature(Grid.__init__)
vars(Grid.__init__)["__signature__"] = _signature.replace(
    parameters=[each for each in _signature.parameters.values() if each.name != "_source"]
)


def _check_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {brief(value)}")
    return value
