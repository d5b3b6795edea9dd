"""Where the cells of each kind of map lie."""

from dataclasses import dataclass

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")
TURNED_HEXAGONS = "hexagons that are turned by 60 or 120 degrees are not supported"


@dataclass(frozen=True)
class Grid:
    """A map's cells as Tiled lays them out, with its rounding of odd sizes."""

    cell: tuple[int, int]
    orientation: str = "orthogonal"
    shape: tuple[int, int] = (0, 0)  # The map's rows and columns, if it is Tiled's.
    apex: int = 0  # If it is isometric, the x of the top corner of cell (0, 0).
    staggers_columns: bool = False  # Or else rows.
    staggers_even: bool = False  # Whether the even ones are shifted, or else the odd ones.
    side: int = 0  # Of a hexagon.

    @property
    def steps(self) -> tuple[float, float]:
        """How far a cell is from its diagonal neighbour, across and down."""
        width, height = self.cell
        if self.orientation == "orthogonal":
            return width, height
        if self.orientation == "isometric":
            return width / 2, height / 2
        if self.staggers_columns:
            return self._slant + self.side, height // 2
        return width // 2, self._slant + self.side

    @property
    def first_corner(self) -> tuple[int, int]:
        """The bottom left of the box around a cell that is no steps from the origin."""
        width, height = self.cell
        if self.orientation == "isometric":
            return self.apex - width // 2, height
        return 0, height & ~1

    def shift(self, columns: float, rows: float) -> tuple[float, float]:
        """How far a cell is from cell (0, 0). If cells are staggered, both numbers are even."""
        across, down = self.steps
        if self.orientation == "orthogonal":
            return columns * across, rows * down
        if self.orientation == "isometric":
            return (columns - rows) * across, (columns + rows) * down
        if self.staggers_columns:
            return columns * across, 2 * rows * down
        return 2 * columns * across, rows * down

    def project(self, x: float, y: float) -> tuple[float, float]:
        """Where an object's coordinates lie. Isometric ones both count in heights of a cell."""
        if self.orientation != "isometric":
            return x, y
        return self.apex + (x - y) * self.cell[0] / (2 * self.cell[1]), (x + y) / 2

    def size(self, rows: int, columns: int) -> tuple[int, int]:
        """The bounds of that many cells, in pixels."""
        width, height = self.shift(columns, rows)
        across, down = self.steps
        if self.orientation == "isometric":
            width = (columns + rows) * across
        elif self.orientation != "orthogonal" and self.staggers_columns:
            width, height = width + self._slant, height + down * (columns > 1)
        elif self.orientation != "orthogonal":
            width, height = width + across * (rows > 1), height + self._slant
        return int(width), int(height)

    @property
    def _slant(self) -> int:
        """How far a hexagon's point juts out past its side."""
        return int(((self.cell[not self.staggers_columns] & ~1) - self.side) / 2)
