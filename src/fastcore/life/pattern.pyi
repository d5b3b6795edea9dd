from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

from fastcore.life._analysis.ash import Settlement
from fastcore.life._analysis.classifying import Classification
from fastcore.life._formats.source import Contents
from fastcore.life._quadtree.tree import Bounds, Tree
from fastcore.life._rules.files.library import Folders
from fastcore.life._rules.rule import Rule
from fastcore.life._runs.simulation import Simulation
from fastcore.runtime.files import StrPath

MAX_BITS: Final[int]

class Part(NamedTuple):
    """One of `Pattern.objects`. If its kind is "unknown", the later fields are None.

    Attributes:
        pattern: Its cells, where they stand.
        kind: "still life", "oscillator", "spaceship" or "unknown".
        period: The generations after which it repeats.
        displacement: How far it moves in one period, as (dx, dy).
        apgcode: The name that Catagolue gives it.
        name: What people call it, if it is a common object of B3/S23.
    """

    pattern: Pattern
    kind: Literal["still life", "oscillator", "spaceship", "unknown"]
    period: int | None
    displacement: tuple[int, int] | None
    apgcode: str | None
    name: str | None

@disjoint_base
class Pattern:
    """An immutable pattern. Make one with `load`, `loads`, `from_array` or `from_cells`.

    Under a B0 rule it holds the cells that differ from the background, as in Golly.

    Two patterns are equal if they have the same rule and the same cells in the same places. Their
    generations do not count, except that where the background alternates both must be odd or even.
    Nor do their notes count: the name, the author and the comments.

    >>> glider = loads("bo$2bo$3o!")
    >>> glider.advance(4) == glider.shift(1, 1)
    True
    >>> glider.advance(4 * 10**30).bounds
    (1000000000000000000000000000000, 1000000000000000000000000000000, 3, 3)
    """

    def __init__(self, contents: Contents, /) -> None: ...
    @classmethod
    def from_array(
        cls, cells: ArrayLike, *, rule: str | Rule = "B3/S23", origin: Sequence[int] | None = None
    ) -> Pattern:
        """The cells of a 2-D array, whose `[0, 0]` goes to the (x, y) of `origin`.

        That is (0, 0) by default, but on a bounded grid the array is centred. Under a B0 rule the
        array marks the cells that differ from the background of generation 0.

        >>> Pattern.from_array([[1, 1, 1]], origin=(10, -2)).bounds
        (10, -2, 3, 1)
        """

    @classmethod
    def from_apgcode(cls, code: str, *, rule: str | Rule = "B3/S23") -> Pattern:
        """The object that Catagolue names so, placed as `from_array` places it.

        >>> Pattern.from_apgcode("xq4_153").to_array().tolist()
        [[1, 1, 1], [0, 0, 1], [0, 1, 0]]
        """

    @classmethod
    def from_cells(
        cls,
        xy: ArrayLike | Iterable[Sequence[int]],
        *,
        states: ArrayLike | None = None,
        rule: str | Rule = "B3/S23",
    ) -> Pattern:
        """The cells at the places in `xy`, which has a row of x and y for each, in any order.

        `states` has a state for each of them, and by default all are 1. A place may be repeated,
        but not with two different states. State 0 adds nothing.

        >>> Pattern.from_cells([(0, 0), (10**9, -5)]).bounds
        (0, -5, 1000000001, 6)
        """

    @property
    def rule(self) -> str:
        """The rule's canonical name, with its grid if it has one."""

    @property
    def states(self) -> int:
        """The number of states, which is 2, or up to 256 under Generations or a rule table."""

    @property
    def generation(self) -> int:
        """The generation that its file gave it, or 0, and all that it has advanced since."""

    @property
    def population(self) -> int:
        """The number of cells in any state but 0."""

    @property
    def bounds(self) -> Bounds | None:
        """The (x, y, width, height) of the smallest box around the cells, or None without any."""

    @property
    def grid_bounds(self) -> Bounds | None:
        """The (x, y, width, height) of its bounded grid, or None. An infinite side has length 0."""

    @property
    def name(self) -> str:
        """The name that its file or `with_notes` gave it, or ""."""

    @property
    def author(self) -> str:
        """Who found it, or ""."""

    @property
    def comments(self) -> tuple[str, ...]:
        """The lines of comment, without their marks."""

    def advance(
        self,
        generations: int,
        *,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        max_memory: int | None = None,
        progress: Callable[[int], object] | None = None,
        timeout: float | None = None,
    ) -> Pattern:
        """The pattern so many generations later. Every engine gives the same.

        To take many steps, a `Universe` is faster.

        Args:
            generations: 0 or more, and as many as you like below 2**1000.
            engine: "tiles" suits chaos, and "hashlife" patterns that repeat. "auto" tries both.
            max_memory: A cap on the engine's tables, in bytes: by default half of the machine's.
            progress: Is given the generations done, several times a second and at the end. What
                it raises ends the run.
            timeout: Seconds, after which it raises TimeoutError.

        >>> loads("b2o$2o$bo!").advance(1103).population
        116
        """

    def classify(
        self, *, max_generations: int = 2048, max_population: int | None = None
    ) -> Classification:
        """What the pattern is or becomes, if that shows within `max_generations`.

        It "grows" if a generation has more than `max_population` cells before anything else is
        known. By default that is twice its own and 10,000 more, with no limit on a bounded grid.

        >>> found = loads("bo$2bo$3o!").classify()
        >>> found.kind, found.period, found.displacement, found.apgcode
        ('spaceship', 4, (1, 1), 'xq4_153')
        """

    def settle(
        self,
        *,
        max_generations: int = 100000,
        max_population: int | None = None,
        progress: Callable[[int], object] | None = None,
        timeout: float | None = None,
    ) -> Settlement:
        """When the pattern becomes periodic objects that never meet, and which those are.

        The rule must be a B/S or Hensel rule without B0, on the unbounded plane. The lifespan is
        None if it would be over `max_generations`, if the pattern is a gun, or if it first has more
        than `max_population` cells: by default twice its own and a million more. `progress` is
        given the furthest generation that it has looked at, and is otherwise as for `advance`. So
        is `timeout`.

        >>> loads("b2o$2o$bo!").settle()
        Settlement(lifespan=1103, objects={'xs4_33': 8, 'xq4_153': 6, 'xp2_7': 4, 'xs6_696': 4, ...
        """

    def objects(self) -> list[Part]:
        """The still lifes, oscillators and ships that it holds now, in place and in reading order.

        If it has settled, they are what `settle` counts. Otherwise each of `components(2)` is
        judged alone, and one that has not settled is "unknown". It takes the rules that `settle`
        does.

        >>> [(part.name, part.pattern.bounds) for part in loads("2ob2o5b3o$2ob2o!").objects()]
        [('block', (0, 0, 2, 2)), ('block', (3, 0, 2, 2)), ('blinker', (10, 0, 3, 1))]
        """

    def components(self, distance: int = 1) -> list[Pattern]:
        """The groups of cells that are joined by hops of at most `distance` across and down.

        They stand in place, in the reading order of their first cells.

        >>> [part.bounds for part in loads("2obo$2o!").components()]
        [(0, 0, 2, 2), (3, 0, 1, 1)]
        """

    def rule_range(self, generations: int) -> tuple[str, str]:
        """The least and the greatest Hensel rule in which it does the same for so many generations.

        It takes the rules that `settle` does.

        >>> loads("3o!").rule_range(2)[0]
        'B3i/S2i'
        """

    def to_array(self, bounds: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """The states within an (x, y, width, height), which by default is `self.bounds`.

        >>> loads("3o!").to_array((-1, 0, 5, 1))
        array([[0, 1, 1, 1, 0]], dtype=uint8)
        """

    def to_cells(self) -> tuple[NDArray[Any], NDArray[np.uint8]]:
        """The (N, 2) array of each cell's x and y, and the N states, in reading order.

        The places are `int64`, or Python integers if some are too large for that.

        >>> xy, states = loads("bo$2o!").to_cells()
        >>> xy.tolist(), states.tolist()
        ([[1, 0], [0, 1], [1, 1]], [1, 1, 1])
        """

    def find(self, small: Pattern, *, dead: Pattern | None = None) -> list[tuple[int, int]]:
        """Each (dx, dy) at which `small.shift(dx, dy)` stands in this pattern, in reading order.

        Within the bounds of `small` and a border of one cell, every cell must have the same state
        in both. With `dead`, only the cells of `small` must match, and the other cells of `dead`,
        shifted alike, must be empty. Other orientations and phases are not looked for, and the
        rules do not count.

        >>> loads("2o2b2o2b3o$2o2b2o2b2o!").find(loads("2o$2o!"))
        [(0, 0), (4, 0)]
        """

    def thumbnail(self, size: int = 512) -> NDArray[np.uint8]:
        """An RGB picture of all the cells, zoomed in or out to at most `size` pixels a side."""

    def dumps(self, format: Literal["rle", "plaintext", "macrocell"] = "rle") -> str:
        """The text of a file.

        >>> print(loads("3o!").advance(1).dumps(), end="")
        #CXRLE Pos=1,-1 Gen=1
        x = 1, y = 3, rule = B3/S23
        o$o$o!
        """

    def save(self, path: StrPath) -> None:
        """Write an `.rle`, `.cells` or `.mc` file. A further `.gz` compresses it.

        Other programs read no rule from a `.cells` file, so that is for B3/S23 alone. They
        read 32-bit coordinates from RLE, so cells further out need `.mc`.
        """

    def check_save(self, path: StrPath) -> None:
        """Raise ValueError if the suffix names no format, or one that cannot hold this rule.

        It writes nothing. Call it before a long run, to learn early what `save` would refuse.
        """

    def shift(self, dx: int, dy: int) -> Pattern:
        """Move every cell right by `dx` and down by `dy`."""

    def rotate(self, quarter_turns: int = 1) -> Pattern:
        """Turn counter-clockwise, as `np.rot90` does, about cell (0, 0) or a grid's centre.

        >>> loads("3o!").rotate(1).bounds
        (0, -2, 1, 3)
        """

    def flip(self, axis: Literal["x", "y", 0, 1]) -> Pattern:
        """Reverse "x" or "y", about cell (0, 0) or a grid's centre. 1 and 0 are as in `np.flip`."""

    def orientations(self) -> list[Pattern]:
        """The distinct turns and mirrorings that keep the rule, each with its corner at (0, 0).

        >>> [turned.bounds for turned in loads("3o!").orientations()]
        [(0, 0, 3, 1), (0, 0, 1, 3)]
        """

    def canonical(self) -> Pattern:
        """One of its `orientations`, and the same one for them all, wherever they lie.

        >>> glider = loads("bo$2bo$3o!")
        >>> glider.advance(2).canonical() == glider.canonical()
        True
        """

    def crop(self, bounds: Sequence[int]) -> Pattern:
        """The cells within an (x, y, width, height).

        >>> loads("5o!").crop((1, 0, 2, 9)).bounds
        (1, 0, 2, 1)
        """

    def grow(self, cells: int = 1) -> Pattern:
        """Add, in state 1, every empty cell that is at most so many across and down from a cell.

        >>> loads("o!").grow(2).bounds
        (-2, -2, 5, 5)
        """

    def with_rule(self, rule: str | Rule) -> Pattern:
        """The same cells under another rule, which must have their states and room for them.

        From a History rule to one of two states, it keeps the live cells: those of odd states.
        """

    def with_notes(
        self,
        *,
        name: str | None = None,
        author: str | None = None,
        comments: str | Iterable[str] | None = None,
    ) -> Pattern:
        """The same pattern with other notes. Those that are not given stay.

        >>> blinker = loads("#N Blinker\\n3o!").with_notes(comments="Period 2.\\nVery common.")
        >>> blinker.name, blinker.author, blinker.comments
        ('Blinker', '', ('Period 2.', 'Very common.'))
        """

    def __or__(self, other: Pattern, /) -> Pattern: ...
    def __and__(self, other: Pattern, /) -> Pattern: ...
    def __sub__(self, other: Pattern, /) -> Pattern: ...
    def __xor__(self, other: Pattern, /) -> Pattern: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self, /) -> int: ...
    def __bool__(self, /) -> bool: ...
    def _repr_png_(self) -> bytes: ...
    @property
    def _tree(self) -> Tree: ...
    @property
    def _rule(self) -> Rule: ...
    def _contents(self) -> Contents: ...
    def _simulation(self, engine: object, max_memory: object) -> Simulation: ...
    def _after(self, simulation: Simulation) -> Pattern: ...

def load(
    path: StrPath, *, rules: Folders = None, member: str | None = None, marks: bool = False
) -> Pattern:
    """Read an RLE, plaintext, Life 1.05, Life 1.06, macrocell or MCell file, gzipped or in a zip.

    Args:
        path: The file. Its content tells the format.
        rules: A folder of `.rule` files, one such file, or a list of those. A rule is looked for
            there, in the file itself, beside it, in FASTCORE_RULES, and in an installed Golly.
        member: Which pattern to read from a zip that holds several.
        marks: Whether a file of a History rule keeps its seven states. Otherwise it gives the live
            cells, under the plain rule.
    """

def loads(text: str, *, rules: Folders = None, marks: bool = False) -> Pattern:
    """Read the text of any file that `load` reads.

    >>> loads("x = 3, y = 1, rule = 23/36\\n3o!")
    <Pattern B36/S23, generation 0, population 3, bounds (0, 0, 3, 1)>
    """
