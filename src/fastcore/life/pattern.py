"""`Pattern`: cells, a rule and a generation, of any size."""

import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._analysis.classifying import Classification, classify
from fastcore.life._arrays.cells import as_cells, as_numbers
from fastcore.life._formats import loading, saving
from fastcore.life._formats.notes import Notes, legible
from fastcore.life._formats.source import Contents
from fastcore.life._objects import lifespans
from fastcore.life._objects.apgcodes import read_apgcode
from fastcore.life._objects.lifespans import Settlement
from fastcore.life._quadtree import algebra, listing
from fastcore.life._quadtree.overview import highest_shown, overview
from fastcore.life._quadtree.tree import MAX_BITS, Bounds, Tree, layers_for
from fastcore.life._rules.background import background
from fastcore.life._rules.files.library import Folders
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.life._runs.simulation import Simulation
from fastcore.life.drawing import draw
from fastcore.runtime.checks import brief, callback, choice, integer, time_limit
from fastcore.runtime.files import StrPath, write_file

MAX_FILE_BYTES = 1 << 28


@final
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

    __slots__ = ("__weakref__", "_bounds", "_generation", "_notes", "_population", "_rule", "_tree")

    def __init__(self, contents: Contents, /) -> None:
        if not isinstance(contents, Contents):
            raise TypeError("make a Pattern with Pattern.from_array, life.load or life.loads")
        self._tree, self._rule, self._generation, self._notes = contents
        # Found on first use. Threads that race to do so store equal values.
        self._bounds: Bounds | None = None
        self._population: int | None = None
        if not self._tree.within_limit():
            raise ValueError(f"a pattern's coordinates must stay within ±2**{MAX_BITS}")
        if self._rule.fills_space and not all((self.grid_bounds or (0, 0, 0, 0))[2:]):
            raise ValueError(
                f"under rule {self._rule} empty space does not stay empty, so a pattern needs a "
                f"finite grid, as in {self._rule.name}:T100,100"
            )

    @classmethod
    def from_array(
        cls, cells: ArrayLike, *, rule: str | Rule = "B3/S23", origin: Sequence[int] | None = None
    ) -> "Pattern":
        """The cells of a 2-D array, whose `[0, 0]` goes to the (x, y) of `origin`.

        That is (0, 0) by default, but on a bounded grid the array is centred. Under a B0 rule the
        array marks the cells that differ from the background of generation 0.

        >>> Pattern.from_array([[1, 1, 1]], origin=(10, -2)).bounds
        (10, -2, 3, 1)
        """
        parsed = parse_rule(rule)
        array = as_numbers(cells)
        if array.ndim != 2:
            raise ValueError(f"cells must have shape (H, W), not {array.shape}")
        states = as_cells(array, parsed, ages=False)
        if origin is None:
            height, width = states.shape
            origin = (-(width // 2), -(height // 2)) if parsed.topology else (0, 0)
        x, y = _integers("origin", origin, "x", "y")
        return _placed(Contents(Tree.from_cells(states, parsed.states, x, y), parsed))

    @classmethod
    def from_apgcode(cls, code: str, *, rule: str | Rule = "B3/S23") -> "Pattern":
        """The object that Catagolue names so, placed as `from_array` places it.

        >>> Pattern.from_apgcode("xq4_153").to_array().tolist()
        [[1, 1, 1], [0, 0, 1], [0, 1, 0]]
        """
        return cls.from_array(read_apgcode(code), rule=rule)

    @classmethod
    def from_cells(
        cls,
        xy: ArrayLike | Iterable[Sequence[int]],
        *,
        states: ArrayLike | None = None,
        rule: str | Rule = "B3/S23",
    ) -> "Pattern":
        """The cells at the places in `xy`, which has a row of x and y for each, in any order.

        `states` has a state for each of them, and by default all are 1. A place may be repeated,
        but not with two different states. State 0 adds nothing.

        >>> Pattern.from_cells([(0, 0), (10**9, -5)]).bounds
        (0, -5, 1000000001, 6)
        """
        parsed = parse_rule(rule)
        return _placed(Contents(listing.from_list(xy, states, parsed), parsed))

    @property
    def rule(self) -> str:
        """The rule's canonical name, with its grid if it has one."""
        return self._rule.label

    @property
    def states(self) -> int:
        """The number of states, which is 2, or up to 256 under Generations or a rule table."""
        return self._rule.states

    @property
    def generation(self) -> int:
        """The generation that its file gave it, or 0, and all that it has advanced since."""
        return self._generation

    @property
    def population(self) -> int:
        """The number of cells in any state but 0."""
        if self._population is None:
            self._population = self._tree.population()
        return self._population

    @property
    def bounds(self) -> Bounds | None:
        """The (x, y, width, height) of the smallest box around the cells, or None without any."""
        if self._bounds is None:
            self._bounds = self._tree.bounds()
        return self._bounds

    @property
    def grid_bounds(self) -> Bounds | None:
        """The (x, y, width, height) of its bounded grid, or None. An infinite side has length 0."""
        grid = self._rule.topology
        return grid.bounds if grid else None

    @property
    def name(self) -> str:
        """The name that its file or `with_notes` gave it, or ""."""
        return legible(self._notes.name)

    @property
    def author(self) -> str:
        """Who found it, or ""."""
        return legible(self._notes.author)

    @property
    def comments(self) -> tuple[str, ...]:
        """The lines of comment, without their marks."""
        return tuple(map(legible, self._notes.comments))

    def advance(
        self,
        generations: int,
        *,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        max_memory: int | None = None,
        progress: Callable[[int], object] | None = None,
        timeout: float | None = None,
    ) -> "Pattern":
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
        simulation = self._simulation(engine, max_memory)
        simulation.advance(generations, progress, timeout)
        return self._after(simulation)

    def classify(self, *, max_generations: int = 2048) -> Classification:
        """What the pattern is or settles into, if it repeats or dies within `max_generations`.

        >>> found = loads("bo$2bo$3o!").classify()
        >>> found.kind, found.period, found.displacement, found.apgcode
        ('spaceship', 4, (1, 1), 'xq4_153')
        """
        limit = integer("max_generations", max_generations, low=0)
        return classify(self._tree, self._rule, self._generation, limit)

    def settle(
        self,
        *,
        max_generations: int = 100_000,
        progress: Callable[[int], object] | None = None,
        timeout: float | None = None,
    ) -> Settlement:
        """When the pattern becomes periodic objects that never meet, and which those are.

        The rule must be a B/S or Hensel rule without B0, on the unbounded plane. The lifespan is
        None if it would be over `max_generations`, or if the pattern first grows to twice its
        population and a million cells more. `progress` is given the furthest generation that it has
        looked at, and is otherwise as for `advance`. So is `timeout`.

        >>> loads("b2o$2o$bo!").settle()
        Settlement(lifespan=1103, objects={'xs4_33': 8, 'xq4_153': 6, 'xp2_7': 4, 'xs6_696': 4, ...
        """
        limit = integer("max_generations", max_generations, low=0, high=lifespans.MAX_GENERATIONS)
        progress, seconds = callback("progress", progress), time_limit(timeout)
        return lifespans.settle(self._tree, self._rule, limit, progress, seconds)

    def to_array(self, bounds: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """The states within an (x, y, width, height), which by default is `self.bounds`.

        >>> loads("3o!").to_array((-1, 0, 5, 1))
        array([[0, 1, 1, 1, 0]], dtype=uint8)
        """
        box = self.bounds or (0, 0, 0, 0) if bounds is None else bounds
        return listing.to_array(self._tree, *_integers("bounds", box, "x", "y", "width", "height"))

    def to_cells(self) -> tuple[NDArray[Any], NDArray[np.uint8]]:
        """The (N, 2) array of each cell's x and y, and the N states, in reading order.

        The places are `int64`, or Python integers if some are too large for that.

        >>> xy, states = loads("bo$2o!").to_cells()
        >>> xy.tolist(), states.tolist()
        ([[1, 0], [0, 1], [1, 1]], [1, 1, 1])
        """
        return listing.to_list(self._tree, self.population)

    def find(self, small: "Pattern") -> list[tuple[int, int]]:
        """Each (dx, dy) at which `small.shift(dx, dy)` stands in this pattern, in reading order.

        Within the bounds of `small` and a border of one cell, every cell must have the same state
        in both. Other orientations and phases are not looked for, and the rules do not count.

        >>> loads("2o2b2o2b3o$2o2b2o2b2o!").find(loads("2o$2o!"))
        [(0, 0), (4, 0)]
        """
        if not isinstance(small, Pattern):
            raise TypeError(f"find takes a Pattern, not {brief(small)}; use life.loads for text")
        return listing.find(self._tree, small._tree)

    def thumbnail(self, size: int = 512) -> NDArray[np.uint8]:
        """An RGB picture of all the cells, zoomed in or out to at most `size` pixels a side."""
        size = integer("size", size, low=8, high=8192)
        cells = np.pad(overview(self._tree, size - 2, highest=highest_shown(self._rule)), 1)
        zoom = min(size // max(cells.shape), 16)
        return draw(cells, zoom=zoom, rule=self._rule)

    def dumps(self, format: Literal["rle", "plaintext", "macrocell"] = "rle") -> str:
        """The text of a file.

        >>> print(loads("3o!").advance(1).dumps(), end="")
        #CXRLE Pos=1,-1 Gen=1
        x = 1, y = 3, rule = B3/S23
        o$o$o!
        """
        return legible(saving.WRITERS[choice("format", format, saving.WRITERS)](self._contents()))

    def save(self, path: StrPath) -> None:
        """Write an `.rle`, `.cells` or `.mc` file. A further `.gz` compresses it.

        Other programs read no rule from a `.cells` file, so that is for B3/S23 alone. They
        read 32-bit coordinates from RLE, so cells further out need `.mc`.
        """
        kind = saving.format_of(path)
        self.check_save(path)
        saving.check_bounds(path, self.bounds)
        content = saving.WRITERS[kind](self._contents()).encode(errors="surrogateescape")
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"{path}: the text is over the limit of {MAX_FILE_BYTES:,} bytes")
        saving.warn_of_losses(self._notes)
        write_file(path, [content])

    def check_save(self, path: StrPath) -> None:
        """Raise ValueError if the suffix names no format, or one that cannot hold this rule.

        It writes nothing. Call it before a long run, to learn early what `save` would refuse.
        """
        saving.check_rule(path, self.rule)

    def shift(self, dx: int, dy: int) -> "Pattern":
        """Move every cell right by `dx` and down by `dy`."""
        return self._with(self._tree.shifted(integer("dx", dx), integer("dy", dy)))

    def rotate(self, quarter_turns: int = 1) -> "Pattern":
        """Turn counter-clockwise, as `np.rot90` does, about cell (0, 0) or a grid's centre.

        >>> loads("3o!").rotate(1).bounds
        (0, -2, 1, 3)
        """
        turns = integer("quarter_turns", quarter_turns) % 4
        tree = algebra.transposed(self._tree) if turns % 2 else self._tree
        return self._with(self._flipped(tree, x=turns in (2, 3), y=turns in (1, 2)))

    def flip(self, axis: Literal["x", "y", 0, 1]) -> "Pattern":
        """Reverse "x" or "y", about cell (0, 0) or a grid's centre. 1 and 0 are as in `np.flip`."""
        if isinstance(axis, str):
            across = choice("axis", axis, ("x", "y")) == "x"
        else:
            across = integer("axis", axis, low=0, high=1) == 1
        return self._with(self._flipped(self._tree, x=across, y=not across))

    def with_rule(self, rule: str | Rule) -> "Pattern":
        """The same cells under another rule, which must have their states and room for them.

        From a History rule to one of two states, it keeps the live cells: those of odd states.
        """
        parsed, tree = parse_rule(rule), self._tree
        if self._rule.history and parsed.states == 2:
            tree = algebra.assemble(tree.x, tree.y, tree.leaves[:, :1].copy(), tree.nodes)
        elif parsed.states < self.states and (top := tree.highest_state()) >= parsed.states:
            raise ValueError(f"rule {parsed} has no state {top}, which this pattern holds")
        tree = algebra.with_layers(tree, layers_for(parsed.states))
        return _placed(self._contents()._replace(tree=tree, rule=parsed))

    def with_notes(
        self,
        *,
        name: str | None = None,
        author: str | None = None,
        comments: str | Iterable[str] | None = None,
    ) -> "Pattern":
        """The same pattern with other notes. Those that are not given stay.

        >>> blinker = loads("#N Blinker\\n3o!").with_notes(comments="Period 2.\\nVery common.")
        >>> blinker.name, blinker.author, blinker.comments
        ('Blinker', '', ('Period 2.', 'Very common.'))
        """
        return Pattern(self._contents()._replace(notes=self._notes.changed(name, author, comments)))

    def __or__(self, other: "Pattern") -> "Pattern":
        """The cells of either. Where both have one, this pattern gives its state."""
        return self._merged(other, algebra.either)

    def __and__(self, other: "Pattern") -> "Pattern":
        """The cells of this pattern that the other has too."""
        return self._merged(other, algebra.both)

    def __sub__(self, other: "Pattern") -> "Pattern":
        """The cells of this pattern that the other lacks."""
        return self._merged(other, algebra.without)

    def __xor__(self, other: "Pattern") -> "Pattern":
        """The cells that only one of the two has."""
        return self._merged(other, algebra.only_one)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._outline() == other._outline() and algebra.same_cells(self._tree, other._tree)

    def __hash__(self) -> int:
        return hash(self._outline())

    def __bool__(self) -> bool:
        return not self._tree.empty

    def __repr__(self) -> str:
        return (
            f"<Pattern {self.rule}, generation {self._generation:,}, "
            f"population {self.population:,}, bounds {self.bounds}>"
        )

    def _repr_png_(self) -> bytes:
        from PIL import Image

        file = io.BytesIO()
        Image.fromarray(self.thumbnail()).save(file, "PNG")
        return file.getvalue()

    def __reduce__(self) -> tuple[Callable[[str], "Pattern"], tuple[str], dict[str, Any]]:
        """Macrocell text. The tree is moved to where that format puts it, and so keeps its size."""
        half = 1 << self._tree.level - 1
        dx, dy = self._tree.x + half, self._tree.y + half - 1
        if self._rule.topology or not self or self._tree.level > MAX_BITS:
            dx = dy = 0
        bare = Contents(self._tree.shifted(-dx, -dy), self._rule, self._generation)
        state = {"shift": (dx, dy), "notes": tuple(self._notes)}
        read = partial(loads, marks=True) if self._rule.history else loads
        return read, (saving.WRITERS["macrocell"](bare),), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Finish a pattern that unpickling has only just read."""
        tree, notes = self._tree.shifted(*state["shift"]), Notes(*state["notes"])
        Pattern.__init__(self, self._contents()._replace(tree=tree, notes=notes))

    def _outline(self) -> tuple[object, ...]:
        """What equal patterns share, short of the cells themselves."""
        return self._rule, background(self._rule, self._generation), self.bounds, self.population

    def _contents(self) -> Contents:
        return Contents(self._tree, self._rule, self._generation, self._notes)

    def _simulation(self, engine: object, max_memory: object) -> Simulation:
        return Simulation(self._tree, self._rule, self._generation, engine, max_memory)

    def _after(self, simulation: Simulation) -> "Pattern":
        """What a simulation of this pattern has come to."""
        return Pattern(Contents(simulation.tree(), self._rule, simulation.generation, self._notes))

    def _with(self, tree: Tree) -> "Pattern":
        return _placed(Contents(tree, self._rule, self._generation, self._notes))

    def _flipped(self, tree: Tree, *, x: bool, y: bool) -> Tree:
        grid = self._rule.topology
        # An even side has one cell more before 0 than after it.
        dx, dy = (-(side > 0 and side % 2 == 0) for side in (grid[1:3] if grid else (0, 0)))
        tree = algebra.flipped_x(tree).shifted(dx, 0) if x else tree
        return algebra.flipped_y(tree).shifted(0, dy) if y else tree

    def _merged(self, other: object, merge: algebra.Merge) -> "Pattern":
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]  # As an operator must.
        if self._rule != other._rule:
            raise ValueError(f"the rules differ, {self.rule} and {other.rule}; use with_rule first")
        return self._with(algebra.combined(self._tree, other._tree, merge))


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
    return Pattern(loading.read_file(path, rules, member, MAX_FILE_BYTES, marks))


def loads(text: str, *, rules: Folders = None, marks: bool = False) -> Pattern:
    """Read the text of any file that `load` reads.

    >>> loads("x = 3, y = 1, rule = 23/36\\n3o!")
    <Pattern B36/S23, generation 0, population 3, bounds (0, 0, 3, 1)>
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {brief(text)}; life.load reads a file")
    return Pattern(loading.read_text(text, rules, marks))


def _placed(contents: Contents) -> Pattern:
    pattern = Pattern(contents)
    if (grid := contents.rule.topology) and pattern.bounds and not grid.holds(*pattern.bounds):
        raise ValueError(
            f"cells with the bounds {brief(pattern.bounds)} do not lie on the grid :{grid}, "
            f"which starts at {grid.left, grid.top}"
        )
    return pattern


def _integers(name: str, values: Any, *parts: str) -> list[int]:
    if not hasattr(values, "__len__") or len(values) != len(parts):
        raise TypeError(f"{name} must be ({', '.join(parts)}), not {brief(values)}")
    return [integer(f"{name}'s {part}", value) for part, value in zip(parts, values, strict=True)]
