"""Which cells and slots of an edited grid are those of the grid that it came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import TypeVar

from fastcore.runtime.caching import lazy
from fastcore.words._grids.cells import BLOCK, EMPTY, Bar, Cells, Place, Slot
from fastcore.words._grids.marks import inner
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._text.folding import Fold, fold_text
from fastcore.words._text.languages import small

Item = TypeVar("Item")


def find_shift(before: Cells, after: Cells) -> Place:
    """How far down and right the cells went, if all that changed is rows or columns at the edges.

    After any other change, cells are counted from the top left corner.
    """
    (old_height, old_width), (height, width) = size_of(before), size_of(after)
    if (old_height, old_width) == (height, width):
        return 0, 0
    common = min(old_width, width)
    for down, right in product(_steps(height - old_height), _steps(width - old_width)):
        rows = zip(before[max(-down, 0) :], after[max(down, 0) :], strict=False)
        if all(
            old[max(-right, 0) :][:common] == new[max(right, 0) :][:common] for old, new in rows
        ):
            return down, right
    return 0, 0


def moved_bars(bars: Iterable[Bar], shift: Place, cells: Cells) -> frozenset[Bar]:
    return inner(((y + shift[0], x + shift[1], side) for y, x, side in bars), cells)


def same_blocks(before: Cells, after: Cells) -> bool:
    old, new = ([cell == BLOCK for row in cells for cell in row] for cells in (before, after))
    return len(before) == len(after) and old == new


def size_of(cells: Cells) -> tuple[int, int]:
    return len(cells), len(cells[0]) if cells else 0


def _steps(growth: int) -> range:
    return range(growth + 1) if growth >= 0 else range(0, growth - 1, -1)


class Edit:
    """The way from the cells `before` to `grid`, in which they lie `shift` further down and right.

    A cell that became a block, or ceased to be one, counts as a new cell. Case does not count.
    """

    def __init__(self, before: Cells, grid: Puzzle, shift: Place) -> None:
        self.before, self.grid, self.shift = before, grid, shift
        self.resized = size_of(before) != size_of(grid.cells)

    def cells(self) -> Iterator[tuple[int, int, str]]:
        """The row, column and content of each cell of the edited grid."""
        return ((y, x, cell) for y, row in enumerate(self.grid.cells) for x, cell in enumerate(row))

    def moved(self, place: Place) -> Place:
        return place[0] + self.shift[0], place[1] + self.shift[1]

    def surviving(self, places: Iterable[Place]) -> frozenset[Place]:
        """Where these cells went, but for those that are gone."""
        return frozenset(place for place in map(self.moved, places) if self.origin(*place))

    def origin(self, y: int, x: int) -> Place | None:
        """Where a cell was, unless it is new."""
        place = y - self.shift[0], x - self.shift[1]
        old, new = _at(self.before, place), _at(self.grid.cells, (y, x))
        return place if old and new and (old == BLOCK) == (new == BLOCK) else None

    def changed(self, y: int, x: int) -> bool:
        """Whether a cell is new, or holds something else."""
        origin = self.origin(y, x)
        if not origin:
            return True
        old, new = _at(self.before, origin), self.grid.cells[y][x]
        return old != new and small(old, self.grid.language) != small(new, self.grid.language)

    def overwritten(self, place: Place) -> bool:
        """Whether an old cell is gone or lost its letter. Filling an empty one loses nothing."""
        moved = self.moved(place)
        return not self.origin(*moved) or (
            _at(self.before, place) != EMPTY and self.changed(*moved)
        )

    def is_folded(self, place: Place) -> bool:
        """Whether an old cell has only been folded, as a fill turns `é` into `e`."""
        old, new = _at(self.before, place), _at(self.grid.cells, self.moved(place))
        language = self.grid.language
        folds = Fold(True, language), Fold(False, language)
        return bool(new) and any(fold_text(old, fold) == small(new, language) for fold in folds)

    def follow(self, slot: Slot) -> Slot | None:
        """The slot that has the cells of an old one."""
        return self._slots.get((slot.direction, self.moved((slot.row, slot.col)), slot.length))

    def carry(
        self, table: Sequence[Sequence[Item]], new: Callable[[str], Item]
    ) -> list[list[Item]]:
        """An item for each cell: the one that it had in `table`, or else `new(cell)`."""
        rows: list[list[Item]] = [[] for _ in self.grid.cells]
        for y, x, cell in self.cells():
            origin = self.origin(y, x)
            rows[y].append(table[origin[0]][origin[1]] if origin else new(cell))
        return rows

    @lazy
    def same_blocks(self) -> bool:
        return self.shift == (0, 0) and same_blocks(self.before, self.grid.cells)

    @lazy
    def same_cells(self) -> bool:
        return self.same_blocks and not any(self.changed(y, x) for y, x, _ in self.cells())

    @lazy
    def _slots(self) -> dict[tuple[str, Place, int], Slot]:
        return {(s.direction, (s.row, s.col), s.length): s for s in self.grid.slots}


def _at(cells: Cells, place: Place) -> str:
    """The cell, or "" outside the grid."""
    y, x = place
    return cells[y][x] if 0 <= y < len(cells) and 0 <= x < len(cells[y]) else ""
