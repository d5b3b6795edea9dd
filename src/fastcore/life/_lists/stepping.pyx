"""Runs a list of cells on the plane, under a rule of two states without B0.

A generation by the rule's table is one pass over the list, and needs nothing to be built for the
rule. A B/S rule needs no circuit either, so it runs on a soup's tiles, which calls reuse.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastcore.life._lists.cell_list cimport (
    END, MAX_SPAN, ROW, Frame, as_cells, from_keys, from_unsorted, shape_hash, tighten
)
from fastcore.life._objects.cells cimport Cell, cells_in, count_of
from fastcore.life._objects.soup_tiles cimport TILE_HEIGHT, TILE_WIDTH, SoupTiles
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, reserve
from fastcore.runtime._native.table cimport Table, close_table, intern, open_table

from fastcore.life._lists.cell_list import OutOfRange
from fastcore.life._rules.forms.truth_table import TruthTable
from fastcore.life._rules.rule import parse_rule


cdef enum:
    CELL_COST = 10  # Nanoseconds.
    MAX_CELL_STEPS = 8_000  # More take longer than starting the plane's tiles, which are faster.
    MAX_TILE_STEPS = 30_000  # About a millisecond, beside which starting an engine costs little.
    TILE_GENERATIONS = 8  # Between looks at the work.
    FEW_GENERATIONS = 2  # So few do not repay painting the tiles.
    PAUSE_CELL_STEPS = 20_000


# Why `Evolution.run` has returned.
cpdef enum Event:
    PAUSED
    DIED
    GREW
    SHAPE_REPEATED
    RECURRED


cdef struct Sighting:
    uint64_t shape
    int64_t age


cdef list spare_tiles = []  # A call takes one out, so that no two threads share it.


@cython.final
cdef class Stepper:
    def __cinit__(self, rule):
        self.table, counts = rule.table, rule.counts
        self.by_counts = counts is not None
        self.birth, self.survival = counts or (0, 0)

    @staticmethod
    def of(rule):
        """The stepper for a rule, or None if it needs one of the plane's engines."""
        form = rule.form
        if rule.states == 2 and not rule.topology and type(form) is TruthTable and form.quiescent:
            return Stepper(rule)
        return None

    cdef CellList start_on(self, CellList cells, int64_t generations, int64_t* done):
        """Run as many of the generations as are quick to run here, and say how many that was."""
        if self.by_counts and generations > FEW_GENERATIONS:
            return self.on_tiles(cells, generations, done)
        cdef Evolution evolution = Evolution.__new__(Evolution, self, cells)
        if cells.count * generations <= MAX_CELL_STEPS:
            while evolution.age < generations and evolution.work < MAX_CELL_STEPS:
                evolution.step()
        done[0] = evolution.age
        return evolution.cells()

    cdef CellList on_tiles(self, CellList cells, int64_t generations, int64_t* done):
        cdef Budget budget = start_budget()
        cdef SoupTiles tiles
        try:
            tiles = spare_tiles.pop()
        except IndexError:
            tiles = SoupTiles(parse_rule("B3/S23"))
        tiles.budget, tiles.rule.birth, tiles.rule.survival = &budget, self.birth, self.survival
        # In the middle of a tile, the cells wake the fewest others.
        cdef Cell shift = Cell(
            (TILE_WIDTH - cells.frame.width) // 2, (TILE_HEIGHT - cells.frame.height) // 2
        )
        tiles.start(NULL, 0)
        tiles.put(as_cells(cells), cells.count, shift, True)
        while tiles.state.generation < generations and tiles.state.work < MAX_TILE_STEPS:
            tiles.run(min(generations - tiles.state.generation, TILE_GENERATIONS))
        done[0] = tiles.state.generation
        cdef Buffer* listed = tiles.swept
        tiles.list_cells(listed, False)
        cells = from_unsorted(
            cells_in(listed), count_of(listed), cells.frame.x - shift.x, cells.frame.y - shift.y
        )
        spare_tiles.append(tiles)
        return cells

    cpdef CellList advance(self, CellList cells, int64_t generations):
        cdef Evolution evolution = Evolution.__new__(Evolution, self, cells)
        with nogil:
            while evolution.age < generations:
                evolution.step()
        return evolution.cells()


@cython.final
cdef class Evolution:
    """One generation after another, watched for an end."""

    cdef Arena arena
    cdef Budget budget
    cdef bytes table
    cdef const uint8_t* alive_next
    cdef uint8_t met[512]
    cdef Buffer* buffers[2]
    cdef CellList start
    cdef uint64_t* keys
    cdef Py_ssize_t count
    cdef Frame frame
    cdef int64_t work
    cdef Table sightings
    cdef bint watching_all, watching_box
    cdef CellList watched, in_box  # The cells when `watch` was called, and those in its box.
    cdef Frame box
    cdef readonly int64_t age
    cdef readonly int64_t earlier  # After SHAPE_REPEATED, the age at which the hash was the same.

    def __cinit__(self, Stepper stepper not None, CellList cells not None):
        self.arena, self.budget = Arena(), start_budget()
        self.buffers[0], self.buffers[1] = self.arena.buffer(), self.arena.buffer()
        self.table, self.start = stepper.table, cells
        self.alive_next = self.table
        self.keys, self.count, self.frame = cells.keys, cells.count, cells.frame

    def __dealloc__(self):
        close_table(&self.sightings)

    cpdef CellList cells(self):
        return from_keys(self.keys, self.count, self.frame)

    def configurations(self):
        """For each of the 512, whether a cell has had it. That of no live cells does not count."""
        return b"\0" + (<char*>self.met)[1:512]

    def watch(self, bounds):
        """Have `run` stop when all the present cells are next alive together.

        It also stops when an (x, y, width, height) next holds just what it does now.
        """
        self.box.x, self.box.y, self.box.width, self.box.height = bounds
        self.watched = self.cells()
        self.in_box = self.watched.cropped(bounds)
        self.watching_all = self.watching_box = True

    def run(self, int64_t until, int64_t max_population):
        """Go on to an `Event`. It pauses at the age of `until`, and often before."""
        cdef int64_t pause = self.work + PAUSE_CELL_STEPS
        cdef Event event = PAUSED
        if not self.sightings.rows:
            open_table(&self.sightings, 1, sizeof(int64_t), 256)
            self.seen_before()
        with nogil:
            while event == PAUSED and self.age < until and self.work < pause:
                self.step()
                if not self.count:
                    event = DIED
                elif self.count > max_population:
                    event = GREW
                elif self.seen_before():
                    event = SHAPE_REPEATED
                else:
                    if self.watching_all and self.holds_all():
                        event, self.watching_all = RECURRED, False
                    if self.watching_box and self.box_repeats():
                        event, self.watching_box = RECURRED, False
        return <int>event

    cdef int step(self) except -1 nogil:
        if max(self.frame.width, self.frame.height) > MAX_SPAN - 2:
            with gil:
                raise OutOfRange
        cdef Buffer* buffer = self.buffers[self.age & 1]
        cdef uint64_t* out = <uint64_t*>reserve(buffer, 9 * self.count + 1, sizeof(uint64_t))
        self.work += self.count + 1
        self.count = next_keys(self.keys, self.alive_next, self.met, out)
        self.keys, self.frame = out, tighten(out, self.count, self.frame.x - 1, self.frame.y - 1)
        self.age += 1
        return spend(&self.budget, CELL_COST * (self.count + 1))

    cdef int seen_before(self) except -1 nogil:
        cdef uint64_t shape = shape_hash(self.keys, self.count) | 1
        cdef uint32_t known = self.sightings.count, number = intern(&self.sightings, &shape)
        cdef Sighting* sighting = <Sighting*>self.sightings.rows + number
        self.earlier, sighting.age = sighting.age, self.age
        return number < known

    cdef bint holds_all(self) noexcept nogil:
        cdef int64_t dx = self.watched.frame.x - self.frame.x
        cdef int64_t dy = self.watched.frame.y - self.frame.y
        cdef const uint64_t* key = self.keys
        cdef uint64_t wanted
        cdef Py_ssize_t index
        if not (0 <= dx < self.frame.width and 0 <= dy < self.frame.height):
            return False
        for index in range(self.watched.count):
            wanted = self.watched.keys[index] + dy * ROW + dx
            while key[0] < wanted:
                key += 1
            if key[0] != wanted:
                return False
        return True

    cdef bint box_repeats(self) noexcept nogil:
        cdef Frame box = self.box, then = self.in_box.frame
        cdef Py_ssize_t index, found = 0
        cdef int64_t x, y
        for index in range(self.count):
            x = self.frame.x + <uint32_t>self.keys[index]
            y = self.frame.y + <int64_t>(self.keys[index] >> 32)
            if 0 <= x - box.x < box.width and 0 <= y - box.y < box.height:
                if self.in_box.keys[found] != (y - then.y) * ROW + (x - then.x):
                    return False
                found += 1
        return found == self.in_box.count


cdef Py_ssize_t next_keys(
    const uint64_t* keys, const uint8_t* alive_next, uint8_t* met, uint64_t* out
) noexcept nogil:
    """The next generation, in order, from a corner that is one cell further up and to the left.

    A 3×3 window slides along the rows, and jumps over empty space. `place` is the key of its lower
    right cell, and each of its rows has a pointer to the next live cell that it will meet.
    """
    cdef const uint64_t* upper = keys
    cdef const uint64_t* middle = keys
    cdef const uint64_t* lower = keys
    cdef uint64_t place
    cdef unsigned config, a, b, c
    cdef Py_ssize_t count = 0
    while upper[0] != END:
        place, config = min(upper[0] + 2 * ROW, middle[0] + ROW, lower[0]), 0
        while True:
            a, b, c = upper[0] + 2 * ROW == place, middle[0] + ROW == place, lower[0] == place
            upper, middle, lower = upper + a, middle + b, lower + c
            config |= a << 2 | b << 5 | c << 8
            met[config], out[count] = 1, place
            count += alive_next[config]
            place, config = place + 1, config >> 1 & 0b011_011_011
            if not config:
                break
    return count
