# cython: nonecheck=True
"""`Pattern`: cells, a rule and a generation, of any size.

The cells are held as a list or as a tree, and the other form is made when a call needs it. The
class is compiled because a Python frame costs more than a whole operation on a small list.
"""

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport int64_t, uint64_t

from fastcore.life._lists.cell_list cimport (
    BOTH, EITHER, MAX_CORNER, ONLY_ONE, WITHOUT, CellList, Merge, mixed, same_cells, shape_hash
)
from fastcore.life._lists.stepping cimport Stepper

from functools import partial
from typing import Literal, NamedTuple

from fastcore.life._analysis import ash, ranges, shapes
from fastcore.life._analysis.classifying import classify
from fastcore.life._arrays.cells import as_cells, as_numbers
from fastcore.life._formats import loading, saving
from fastcore.life._formats.notes import Notes, legible
from fastcore.life._formats.source import Contents
from fastcore.life._lists import forms
from fastcore.life._lists.cell_list import OutOfRange
from fastcore.life._objects.apgcodes import read_apgcode
from fastcore.life._pictures.inline import still
from fastcore.life._quadtree import algebra, listing
from fastcore.life._quadtree.tree import MAX_BITS, Tree
from fastcore.life._rules.background import strobes
from fastcore.life._rules.forms.symmetry import Symmetry
from fastcore.life._rules.rule import parse_rule
from fastcore.life._runs.simulation import Simulation
from fastcore.life.drawing import thumbnail
from fastcore.runtime.checks import brief, callback, choice, integer, time_limit


cdef enum:
    MAX_SHORT_RUN = 4096  # Generations. HashLife may repay its start on more.
    MAX_LIST = 1 << 14  # Cells. Past this, only a tree keeps a pattern that repeats itself small.

cdef Py_ssize_t SMALL = forms.SMALL
cdef object LAST_SHORT_START = 2**MAX_BITS - 1 - <object>MAX_SHORT_RUN


@cython.final
@cython.internal
@cython.no_gc
cdef class Setting:
    """A rule and notes, which all the patterns that come of one share."""

    cdef object rule, notes, grid
    cdef Stepper stepper  # Or None.
    cdef bint strobes
    cdef uint64_t rule_hash

    def __cinit__(self, rule, notes):
        self.rule, self.notes, self.grid = rule, notes, rule.topology
        self.stepper, self.rule_hash = Stepper.of(rule), <Py_ssize_t>hash(rule.name)
        self.strobes = self.stepper is None and strobes(rule)
        if self.stepper is None and rule.fills_space:
            if not (self.grid and self.grid.width and self.grid.height):
                raise ValueError(
                    f"under rule {rule} empty space does not stay empty, so a pattern needs a "
                    f"finite grid, as in {rule.name}:T100,100"
                )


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

    pattern: "Pattern"
    kind: Literal["still life", "oscillator", "spaceship", "unknown"]
    period: int | None
    displacement: tuple[int, int] | None
    apgcode: str | None
    name: str | None


@cython.no_gc
@cython.freelist(8)
cdef class Pattern:
    """Pattern(contents, /)\n--\n
    An immutable pattern. Make one with `load`, `loads`, `from_array` or `from_cells`.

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

    cdef Setting setting
    cdef object _generation
    # At least one form is set. The rest are found on first use, under the object's lock.
    cdef CellList listed
    cdef object tree, _bounds, _population
    cdef bint too_large  # Whether the tree is known not to be worth listing.
    cdef object __weakref__

    def __init__(self, contents, /):
        if not isinstance(contents, Contents):
            raise TypeError("make a Pattern with Pattern.from_array, life.load or life.loads")
        tree, rule, self._generation, notes = contents
        self.setting, self.tree = Setting(rule, notes), _within_limit(tree)
        self.listed = self._bounds = self._population = None
        self.too_large = False

    @classmethod
    def from_array(cls, cells, *, rule="B3/S23", origin=None):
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
    def from_apgcode(cls, code, *, rule="B3/S23"):
        """The object that Catagolue names so, placed as `from_array` places it.

        >>> Pattern.from_apgcode("xq4_153").to_array().tolist()
        [[1, 1, 1], [0, 0, 1], [0, 1, 0]]
        """
        return cls.from_array(read_apgcode(code), rule=rule)

    @classmethod
    def from_cells(cls, xy, *, states=None, rule="B3/S23"):
        """The cells at the places in `xy`, which has a row of x and y for each, in any order.

        `states` has a state for each of them, and by default all are 1. A place may be repeated,
        but not with two different states. State 0 adds nothing.

        >>> Pattern.from_cells([(0, 0), (10**9, -5)]).bounds
        (0, -5, 1000000001, 6)
        """
        parsed = parse_rule(rule)
        return _placed(Contents(listing.from_list(xy, states, parsed), parsed))

    @property
    def rule(self):
        """The rule's canonical name, with its grid if it has one."""
        return self.setting.rule.label

    @property
    def states(self):
        """The number of states, which is 2, or up to 256 under Generations or a rule table."""
        return self.setting.rule.states

    @property
    def generation(self):
        """The generation that its file gave it, or 0, and all that it has advanced since."""
        return self._generation

    @property
    def population(self):
        """The number of cells in any state but 0."""
        with cython.critical_section(self):
            population = self._population
        if population is None:
            population = self.held().population()
            with cython.critical_section(self):
                self._population = population
        return population

    @property
    def bounds(self):
        """The (x, y, width, height) of the smallest box around the cells, or None without any."""
        with cython.critical_section(self):
            bounds = self._bounds
        if bounds is None:
            bounds = self.held().bounds()
            with cython.critical_section(self):
                self._bounds = bounds
        return bounds

    @property
    def grid_bounds(self):
        """The (x, y, width, height) of its bounded grid, or None. An infinite side has length 0."""
        grid = self.setting.rule.topology
        return grid.bounds if grid else None

    @property
    def name(self):
        """The name that its file or `with_notes` gave it, or ""."""
        return legible(self.setting.notes.name)

    @property
    def author(self):
        """Who found it, or ""."""
        return legible(self.setting.notes.author)

    @property
    def comments(self):
        """The lines of comment, without their marks."""
        return tuple(map(legible, self.setting.notes.comments))

    def advance(self, generations, *, engine="auto", max_memory=None, progress=None, timeout=None):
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
        cdef Pattern start = self
        cdef int64_t done = 0
        generations = _whole("generations", generations)
        if (
            0 <= generations <= MAX_SHORT_RUN
            and self.setting.stepper is not None
            and isinstance(engine, str) and engine == "auto"
            and max_memory is None and progress is None and timeout is None
            and self._generation <= LAST_SHORT_START
            and (cells := self.as_list()) is not None
        ):
            try:
                start = self.holding(self.setting.stepper.start_on(cells, generations, &done))
            except OutOfRange:
                pass
            else:
                start._generation, generations = self._generation + done, generations - done
                if not generations:
                    return start
                if not done:
                    start = self  # It may have its tree already.
        simulation = start._simulation(engine, max_memory)
        simulation.advance(generations, progress, timeout)
        return start._after(simulation)

    def classify(self, *, max_generations=2048, max_population=None):
        """What the pattern is or becomes, if that shows within `max_generations`.

        It "grows" if a generation has more than `max_population` cells before anything else is
        known. By default that is twice its own and 10,000 more, with no limit on a bounded grid.

        >>> found = loads("bo$2bo$3o!").classify()
        >>> found.kind, found.period, found.displacement, found.apgcode
        ('spaceship', 4, (1, 1), 'xq4_153')
        """
        limit = integer("max_generations", max_generations, low=0)
        most = _population_limit(max_population)
        return classify(self.cells(), self.setting.rule, self._generation, limit, most)

    def settle(self, *, max_generations=100_000, max_population=None, progress=None, timeout=None):
        """When the pattern becomes periodic objects that never meet, and which those are.

        The rule must be a B/S or Hensel rule without B0, on the unbounded plane. The lifespan is
        None if it would be over `max_generations`, if the pattern is a gun, or if it first has more
        than `max_population` cells: by default twice its own and a million more. `progress` is
        given the furthest generation that it has looked at, and is otherwise as for `advance`. So
        is `timeout`.

        >>> loads("b2o$2o$bo!").settle()
        Settlement(lifespan=1103, objects={'xs4_33': 8, 'xq4_153': 6, 'xp2_7': 4, 'xs6_696': 4, ...
        """
        limit = integer("max_generations", max_generations, low=0, high=ash.MAX_GENERATIONS)
        progress, seconds = callback("progress", progress), time_limit(timeout)
        most = _population_limit(max_population)
        return ash.settle(self.cells(), self.setting.rule, limit, most, progress, seconds)

    def objects(self):
        """The still lifes, oscillators and ships that it holds now, in place and in reading order.

        If it has settled, they are what `settle` counts. Otherwise each of `components(2)` is
        judged alone, and one that has not settled is "unknown". It takes the rules that `settle`
        does.

        >>> [(part.name, part.pattern.bounds) for part in loads("2ob2o5b3o$2ob2o!").objects()]
        [('block', (0, 0, 2, 2)), ('block', (3, 0, 2, 2)), ('blinker', (10, 0, 3, 1))]
        """
        found = ash.objects(self.cells(), self.setting.rule)
        return [Part._make((self.holding(part[0]),) + part[1:]) for part in found]

    def components(self, distance=1):
        """The groups of cells that are joined by hops of at most `distance` across and down.

        They stand in place, in the reading order of their first cells.

        >>> [part.bounds for part in loads("2obo$2o!").components()]
        [(0, 0, 2, 2), (3, 0, 1, 1)]
        """
        parts = shapes.components(self.cells(), integer("distance", distance, low=0))
        return [self.holding(part) for part in parts]

    def rule_range(self, generations):
        """The least and the greatest Hensel rule in which it does the same for so many generations.

        It takes the rules that `settle` does.

        >>> loads("3o!").rule_range(2)[0]
        'B3i/S2i'
        """
        count = integer("generations", generations, low=0)
        return ranges.rule_range(self.cells(), self.setting.rule, count)

    def to_array(self, bounds=None):
        """The states within an (x, y, width, height), which by default is `self.bounds`.

        >>> loads("3o!").to_array((-1, 0, 5, 1))
        array([[0, 1, 1, 1, 0]], dtype=uint8)
        """
        box = self.bounds or (0, 0, 0, 0) if bounds is None else bounds
        return listing.to_array(self._tree, *_integers("bounds", box, "x", "y", "width", "height"))

    def to_cells(self):
        """The (N, 2) array of each cell's x and y, and the N states, in reading order.

        The places are `int64`, or Python integers if some are too large for that.

        >>> xy, states = loads("bo$2o!").to_cells()
        >>> xy.tolist(), states.tolist()
        ([[1, 0], [0, 1], [1, 1]], [1, 1, 1])
        """
        return forms.to_cells(self.held())

    def find(self, small, *, dead=None):
        """Each (dx, dy) at which `small.shift(dx, dy)` stands in this pattern, in reading order.

        Within the bounds of `small` and a border of one cell, every cell must have the same state
        in both. With `dead`, only the cells of `small` must match, and the other cells of `dead`,
        shifted alike, must be empty. Other orientations and phases are not looked for, and the
        rules do not count.

        >>> loads("2o2b2o2b3o$2o2b2o2b2o!").find(loads("2o$2o!"))
        [(0, 0), (4, 0)]
        """
        if not isinstance(small, Pattern):
            raise TypeError(f"find takes a Pattern, not {brief(small)}; use life.loads for text")
        if dead is not None and not isinstance(dead, Pattern):
            raise TypeError(f"dead must be a Pattern, such as small.grow(), not {brief(dead)}")
        return listing.find(self._tree, small._tree, None if dead is None else dead._tree)

    def thumbnail(self, size=512):
        """An RGB picture of all the cells, zoomed in or out to at most `size` pixels a side."""
        return thumbnail(self._tree, self.setting.rule, integer("size", size, low=8, high=8192))

    def dumps(self, format="rle"):
        """The text of a file.

        >>> print(loads("3o!").advance(1).dumps(), end="")
        #CXRLE Pos=1,-1 Gen=1
        x = 1, y = 3, rule = B3/S23
        o$o$o!
        """
        return legible(saving.WRITERS[choice("format", format, saving.WRITERS)](self._contents()))

    def save(self, path):
        """Write an `.rle`, `.cells` or `.mc` file. A further `.gz` compresses it.

        Other programs read no rule from a `.cells` file, so that is for B3/S23 alone. They
        read 32-bit coordinates from RLE, so cells further out need `.mc`.
        """
        saving.save(self._contents(), path)

    def check_save(self, path):
        """Raise ValueError if the suffix names no format, or one that cannot hold this rule.

        It writes nothing. Call it before a long run, to learn early what `save` would refuse.
        """
        saving.check_rule(path, self.rule)

    def shift(self, dx, dy):
        """Move every cell right by `dx` and down by `dy`."""
        cdef CellList cells = self.as_list()
        cdef int64_t x, y
        dx, dy = _whole("dx", dx), _whole("dy", dy)
        if cells is not None:
            if _is_near(dx, cells.frame.x, &x) and _is_near(dy, cells.frame.y, &y):
                return self.holding(cells.moved(x, y)).on_grid()
        cdef Pattern moved = self.holding(self._tree.shifted(dx, dy))
        # Only a long way can bring cells that were too far out into the range of a list.
        moved.too_large = cells is None and _is_near(dx, 0, &x) and _is_near(dy, 0, &y)
        return moved.on_grid()

    def rotate(self, quarter_turns=1):
        """Turn counter-clockwise, as `np.rot90` does, about cell (0, 0) or a grid's centre.

        >>> loads("3o!").rotate(1).bounds
        (0, -2, 1, 3)
        """
        cdef int turns = _whole("quarter_turns", quarter_turns) & 3
        return self.turned(turns & 1, turns in (2, 3), turns in (1, 2))

    def flip(self, axis):
        """Reverse "x" or "y", about cell (0, 0) or a grid's centre. 1 and 0 are as in `np.flip`."""
        if isinstance(axis, str):
            across = choice("axis", axis, ("x", "y")) == "x"
        else:
            across = integer("axis", axis, low=0, high=1) == 1
        return self.turned(False, across, not across)

    def orientations(self):
        """The distinct turns and mirrorings that keep the rule, each with its corner at (0, 0).

        >>> [turned.bounds for turned in loads("3o!").orientations()]
        [(0, 0, 3, 1), (0, 0, 1, 3)]
        """
        images = shapes.orientations(self.cells(), self.setting.rule)
        return [self.holding(image) for image in images.values()]

    def canonical(self):
        """One of its `orientations`, and the same one for them all, wherever they lie.

        >>> glider = loads("bo$2bo$3o!")
        >>> glider.advance(2).canonical() == glider.canonical()
        True
        """
        images = shapes.orientations(self.cells(), self.setting.rule)
        return self.holding(images[min(images)])

    def crop(self, bounds):
        """The cells within an (x, y, width, height).

        >>> loads("5o!").crop((1, 0, 2, 9)).bounds
        (1, 0, 2, 1)
        """
        box = tuple(_integers("bounds", bounds, "x", "y", "width", "height"))
        if min(box[2:]) < 0:
            raise ValueError(f"bounds must have a width and height of 0 or more: {brief(box)}")
        return self.holding(shapes.cropped(self.cells(), box))

    def grow(self, cells=1):
        """Add, in state 1, every empty cell that is at most so many across and down from a cell.

        >>> loads("o!").grow(2).bounds
        (-2, -2, 5, 5)
        """
        distance = integer("cells", cells, low=0)
        if distance.bit_length() > MAX_BITS:
            raise ValueError(f"cells must be below 2**{MAX_BITS}, not {brief(distance)}")
        return self.holding(shapes.grown(self.cells(), distance, self.setting.grid))

    def with_rule(self, rule):
        """The same cells under another rule, which must have their states and room for them.

        From a History rule to one of two states, it keeps the live cells: those of odd states.
        """
        parsed = parse_rule(rule)
        if parsed.states == self.states:
            return self.under(Setting(parsed, self.setting.notes)).on_grid()
        tree = algebra.under_rule(self._tree, self.setting.rule, parsed)
        return _placed(self._contents()._replace(tree=tree, rule=parsed))

    def with_notes(self, *, name=None, author=None, comments=None):
        """The same pattern with other notes. Those that are not given stay.

        >>> blinker = loads("#N Blinker\\n3o!").with_notes(comments="Period 2.\\nVery common.")
        >>> blinker.name, blinker.author, blinker.comments
        ('Blinker', '', ('Period 2.', 'Very common.'))
        """
        notes = self.setting.notes.changed(name, author, comments)
        return self.under(Setting(self.setting.rule, notes))

    def __or__(self, other):
        """The cells of either. Where both have one, this pattern gives its state."""
        return self.merged(other, EITHER)

    def __and__(self, other):
        """The cells of this pattern that the other has too."""
        return self.merged(other, BOTH)

    def __sub__(self, other):
        """The cells of this pattern that the other lacks."""
        return self.merged(other, WITHOUT)

    def __xor__(self, other):
        """The cells that only one of the two has."""
        return self.merged(other, ONLY_ONE)

    def __eq__(self, other):
        if not isinstance(other, Pattern):
            return NotImplemented
        cdef Pattern that = other
        if not self.has_rule_of(that) or (
            self.setting.strobes and (self._generation - that._generation) & 1
        ):
            return False
        cdef CellList ours = self.as_list(), theirs = that.as_list()
        if ours is not None and theirs is not None:
            return same_cells(ours, theirs)
        same_outline = (self.bounds, self.population) == (that.bounds, that.population)
        return same_outline and algebra.same_cells(self._tree, that._tree)

    def __hash__(self):
        cdef CellList cells = self.as_list()
        cdef uint64_t code, x, y
        if cells is not None and cells.count <= SMALL:
            code, x, y = shape_hash(cells.keys, cells.count), cells.frame.x, cells.frame.y
        elif self.population > SMALL:
            return hash((self.setting.rule_hash, self.bounds, self.population))
        elif (cells := forms.as_list(self._tree, anywhere=True)) is not None:
            code = shape_hash(cells.keys, cells.count)
            x, y = self.bounds[0] & 0xFFFF_FFFF_FFFF_FFFF, self.bounds[1] & 0xFFFF_FFFF_FFFF_FFFF
        else:
            shape = algebra.shape_hash(self._tree, self.bounds)
            return hash((self.setting.rule_hash, self.bounds, shape))
        return <Py_ssize_t>mixed(mixed(mixed(code, x), y), self.setting.rule_hash)

    def __bool__(self):
        cells = self.held()
        return bool(cells) if isinstance(cells, CellList) else not cells.empty

    def __repr__(self):
        return (
            f"<Pattern {self.rule}, generation {self._generation:,}, "
            f"population {self.population:,}, bounds {self.bounds}>"
        )

    def _repr_png_(self):
        return still(self)

    def __reduce__(self):
        """Macrocell text. The tree is moved to where that format puts it, and so keeps its size."""
        half = <object>1 << self._tree.level - 1
        dx, dy = self._tree.x + half, self._tree.y + half - 1
        if self.setting.rule.topology or not self or self._tree.level > MAX_BITS:
            dx = dy = 0
        bare = Contents(self._tree.shifted(-dx, -dy), self.setting.rule, self._generation)
        state = {"shift": (dx, dy), "notes": tuple(self.setting.notes)}
        read = partial(loads, marks=True) if self.setting.rule.history else loads
        return read, (saving.WRITERS["macrocell"](bare),), state

    def __setstate__(self, state):
        """Finish a pattern that unpickling has only just read."""
        tree, notes = self._tree.shifted(*state["shift"]), Notes(*state["notes"])
        Pattern.__init__(self, self._contents()._replace(tree=tree, notes=notes))

    @property
    def _tree(self):
        with cython.critical_section(self):
            tree = self.tree
        if tree is None:
            tree = forms.as_tree(self.held())
            with cython.critical_section(self):
                self.tree = tree
        return tree

    @property
    def _rule(self):
        return self.setting.rule

    def _contents(self):
        return Contents(self._tree, self.setting.rule, self._generation, self.setting.notes)

    def _simulation(self, engine, max_memory):
        return Simulation(self._tree, self.setting.rule, self._generation, engine, max_memory)

    def _after(self, simulation):
        """What a simulation of this pattern has come to."""
        cdef Pattern later = self.holding(simulation.tree())
        later._generation = simulation.generation
        return later

    cdef object held(self):
        """The cells in a form that is at hand."""
        with cython.critical_section(self):
            if self.listed is not None:
                return self.listed
            if self.tree is None:
                raise TypeError("make a Pattern with Pattern.from_array, life.load or life.loads")
            return self.tree

    cdef inline CellList as_list(self):
        """The cells as a list, or None if they are better as a tree."""
        with cython.critical_section(self):
            if self.listed is not None or self.too_large:
                return self.listed
        cdef CellList cells = forms.as_list(self.held())
        with cython.critical_section(self):
            self.listed, self.too_large = cells, cells is None
        return cells

    cdef object cells(self):
        """The cells in the better form."""
        self.as_list()
        return self.held()

    cdef inline Pattern holding(self, cells):
        """A pattern that differs only in its cells."""
        cdef Pattern pattern = Pattern.__new__(Pattern)
        pattern.setting, pattern._generation = self.setting, self._generation
        if type(cells) is CellList and (<CellList>cells).count <= MAX_LIST:
            pattern.listed = <CellList>cells
        else:
            pattern.tree = _within_limit(forms.as_tree(cells))
        return pattern

    cdef Pattern under(self, Setting setting):
        cdef Pattern pattern = self.holding(self.cells())
        pattern.setting, pattern.too_large = setting, pattern.listed is None
        return pattern

    cdef inline Pattern on_grid(self):
        """Itself, unless its cells are off its grid."""
        grid = self.setting.grid
        if grid is not None and self.bounds and not grid.holds(*self.bounds):
            raise ValueError(
                f"cells with the bounds {brief(self.bounds)} do not lie on the grid :{grid}, "
                f"which starts at {grid.left, grid.top}"
            )
        return self

    cdef Pattern turned(self, bint transpose, bint flip_x, bint flip_y):
        cdef CellList listed = self.as_list()
        if listed is not None:
            cells = <object>listed.turned(transpose, flip_x, flip_y)
        else:
            cells = forms.turned(self._tree, Symmetry(transpose, flip_x, flip_y))
        if (grid := self.setting.grid) is not None:
            # An even side has one cell more before 0 than after it.
            dx, dy = [-(side > 0 and side % 2 == 0) for side in (grid.width, grid.height)]
            cells = forms.shifted(cells, dx * flip_x, dy * flip_y)
        return self.holding(cells).on_grid()

    cdef inline bint has_rule_of(self, Pattern other) except -1:
        return self.setting.rule is other.setting.rule or self.setting.rule == other.setting.rule

    cdef object merged(self, other, Merge merge):
        if not isinstance(other, Pattern):
            return NotImplemented
        cdef Pattern that = <Pattern>other
        cdef CellList ours = self.as_list(), theirs = that.as_list()
        if not self.has_rule_of(that):
            raise ValueError(f"the rules differ, {self.rule} and {that.rule}; use with_rule first")
        if ours is not None and theirs is not None:
            try:
                return self.holding(ours.merged(theirs, merge))
            except OutOfRange:
                pass
        return self.holding(forms.merged(self._tree, that._tree, <int>merge))


def load(path, *, rules=None, member=None, marks=False):
    """Read an RLE, plaintext, Life 1.05, Life 1.06, macrocell or MCell file, gzipped or in a zip.

    Args:
        path: The file. Its content tells the format.
        rules: A folder of `.rule` files, one such file, or a list of those. A rule is looked for
            there, in the file itself, beside it, in FASTCORE_RULES, and in an installed Golly.
        member: Which pattern to read from a zip that holds several.
        marks: Whether a file of a History rule keeps its seven states. Otherwise it gives the live
            cells, under the plain rule.
    """
    return Pattern(loading.read_file(path, rules, member, marks))


def loads(text, *, rules=None, marks=False):
    """Read the text of any file that `load` reads.

    >>> loads("x = 3, y = 1, rule = 23/36\\n3o!")
    <Pattern B36/S23, generation 0, population 3, bounds (0, 0, 3, 1)>
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {brief(text)}; life.load reads a file")
    return Pattern(loading.read_text(text, rules, marks))


cdef Pattern _placed(contents):
    return Pattern(contents).on_grid()


cdef object _within_limit(tree):
    if not tree.within_limit():
        raise ValueError(f"a pattern's coordinates must stay within ±2**{MAX_BITS}")
    return tree


cdef inline object _whole(str name, value):
    return value if type(value) is int else integer(name, value)


cdef inline bint _is_near(step, int64_t corner, int64_t* exact) except -1:
    """Whether a list can hold a corner that is moved by this step. If so, `exact` gets the step."""
    cdef int overflow = 0
    exact[0] = PyLong_AsLongLongAndOverflow(step, &overflow)
    return not overflow and -MAX_CORNER - corner <= exact[0] <= MAX_CORNER - corner


cdef object _population_limit(max_population):
    if max_population is None:
        return None
    return min(integer("max_population", max_population, low=0), MAX_CORNER)


def _integers(name, values, *parts):
    if not hasattr(values, "__len__") or len(values) != len(parts):
        raise TypeError(f"{name} must be ({', '.join(parts)}), not {brief(values)}")
    return [integer(f"{name}'s {part}", value) for part, value in zip(parts, values, strict=True)]
