"""The halo engine, which keeps a byte a cell.

A cell's high nibble is its age or state, and its low nibble is 1 if its neighbours should count
it. A halo, one cell deep, holds the opposite edges or stays dead, so no read is tested against a
bound. Under a rule table the whole byte is the state.

There is one frame. Its rows are stepped a chunk at a time into a small buffer, and written back
one chunk late, when nothing needs the old ones. Where threads divide a world into strips of rows, a
generation has two stages: a strip's first and last chunks are written back in the second.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from fastcore.life._arrays.driver.driver cimport NIBBLES, OLDEST, STATE, ByteDriver, Pass
from fastcore.life._tables.lookups cimport LOOKUP_SLACK, Lookups, lookups_for
from fastcore.runtime._native.sizes cimport divide_up
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/life/_arrays/halo/halo.h" nogil:
    enum:
        HALO_SLACK

    ctypedef struct HaloRule:
        uint8_t if_alive[16]
        uint8_t if_dead[16]
        uint8_t by_count[16]
        uint8_t by_config[4][16]
        bint totalistic

    ctypedef struct HaloKernels:
        void (*step)(const HaloRule* rule, const uint8_t* cells, Py_ssize_t stride,
                     Py_ssize_t count, uint8_t* out) noexcept nogil

    const HaloKernels* halo_kernels(int isa)


cdef enum:
    CHUNK_BYTES = 512  # Short rows are stepped several at a time.
    BUFFERS = 3  # The first chunk of a strip, and two that take turns.
    CELLS_A_NANOSECOND = 4
    TABLE_COST = 4  # A cell under a rule table costs as much as so many others.
    WORLD_OVERHEAD = 256  # A world costs as much as so many more cells.
    TIME_A_THREAD = 1 << 13  # The nanoseconds of a generation that repay another thread.


cdef enum:
    # The bits of an index of `Rule.table`.
    NORTH_WEST, NORTH, NORTH_EAST, WEST, CENTRE, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST


cdef struct Strip:
    uint8_t* first  # Its first row, at the halo.
    Py_ssize_t rows
    uint8_t* buffers


@cython.final
cdef class Halo(ByteDriver):
    """A unit is a strip."""

    cdef HaloRule rule
    cdef Lookups lookups  # Of a rule table, in place of `rule`.
    cdef Py_ssize_t strips  # In a world.
    cdef Py_ssize_t stride, frame, chunk_rows, buffer_bytes
    cdef uint8_t* cells
    cdef uint8_t* buffers  # For each strip, or for each thread if it steps whole worlds.

    def __cinit__(
        self, const uint8_t[:, :, ::1] cells, rule, bint torus, bint ages, threads, generations
    ):
        self.begin(cells.shape, torus)
        self.lookups = lookups_for(rule)
        if self.lookups is None:
            fill_tables(&self.rule, rule, ages)
        self.stride = self.width + 2
        self.frame = (self.height + 2) * self.stride
        self.nbytes = self.worlds * self.frame
        cdef double cost = self.frame * (1 if self.lookups is None else TABLE_COST) + WORLD_OVERHEAD
        self.generation_time = self.worlds * cost / CELLS_A_NANOSECOND
        self.encode(NIBBLES if self.lookups is None else STATE, rule.states, ages)
        self.choose_threads(threads, generations, TIME_A_THREAD)
        # Strips are for threads that would get no world. Whole ones of 64x64 are 1.7x as fast.
        self.strips = min(self.threads, self.height) if self.worlds < self.threads else 1
        self.units = self.worlds * self.strips
        if self.strips > 1:
            self.longest_pass, self.stages = 1, 2
        self.chunk_rows = max(1, CHUNK_BYTES // self.stride)
        cdef int slack = max(<int>HALO_SLACK, <int>LOOKUP_SLACK)
        self.buffer_bytes = self.chunk_rows * self.stride + 2 * slack
        self.cells = <uint8_t*>self.arena.zeros(self.nbytes + slack, 1)
        cdef Py_ssize_t owners = self.units if self.strips > 1 else self.threads
        self.buffers = <uint8_t*>self.arena.zeros(owners * BUFFERS, self.buffer_bytes)
        self.load(&cells[0, 0, 0])

    cdef inline uint8_t* row(self, Py_ssize_t world, Py_ssize_t y) noexcept nogil:
        return self.cells + world * self.frame + (y + 1) * self.stride

    cdef uint8_t* cells_at(self, Py_ssize_t world, Py_ssize_t y) noexcept nogil:
        return self.row(world, y) + 1

    cdef void finish_loading(self, Py_ssize_t world, Py_ssize_t y, uint8_t* cells) noexcept nogil:
        self.wrap_sides(cells - 1, 1)
        self.wrap_ends(world, y, y + 1)

    cdef void step_unit(self, Py_ssize_t unit, Py_ssize_t cut, const Pass* now) noexcept nogil:
        cdef Py_ssize_t world = unit // self.strips, index = unit % self.strips
        cdef Py_ssize_t top = self.height * index // self.strips
        cdef Py_ssize_t bottom = self.height * (index + 1) // self.strips
        cdef Py_ssize_t owner = unit if self.strips > 1 else now.worker
        cdef Strip strip = Strip(
            self.row(world, top), bottom - top, self.buffers + owner * BUFFERS * self.buffer_bytes
        )
        cdef int64_t _
        for _ in range(now.length):
            if now.stage == 0:
                self.step_strip(strip)
            if now.stage == self.stages - 1:
                self.finish_strip(strip)
                self.wrap_ends(world, top, bottom)

    cdef inline uint8_t* buffer(self, Strip strip, Py_ssize_t chunk) noexcept nogil:
        return strip.buffers + (1 + chunk % 2 if chunk else 0) * self.buffer_bytes

    cdef inline Py_ssize_t rows_in(self, Strip strip, Py_ssize_t chunk) noexcept nogil:
        return min(self.chunk_rows, strip.rows - chunk * self.chunk_rows)

    cdef void step_strip(self, Strip strip) noexcept nogil:
        cdef const HaloKernels* kernels = halo_kernels(isa_in_use())
        cdef Py_ssize_t chunk, count, stride = self.stride
        cdef const uint8_t* cells
        for chunk in range(divide_up(strip.rows, self.chunk_rows)):
            cells = strip.first + chunk * self.chunk_rows * stride + 1
            count = self.rows_in(strip, chunk) * stride - 2
            if self.lookups is None:
                kernels.step(&self.rule, cells, stride, count, self.buffer(strip, chunk))
            else:
                self.lookups.step(cells, stride, count, self.buffer(strip, chunk))
            if chunk > 1:
                self.write_back(strip, chunk - 1)

    cdef void finish_strip(self, Strip strip) noexcept nogil:
        cdef Py_ssize_t last = (strip.rows - 1) // self.chunk_rows
        self.write_back(strip, 0)
        if last > 0:
            self.write_back(strip, last)

    cdef inline void write_back(self, Strip strip, Py_ssize_t chunk) noexcept nogil:
        cdef uint8_t* row = strip.first + chunk * self.chunk_rows * self.stride
        cdef Py_ssize_t rows = self.rows_in(strip, chunk)
        memcpy(row + 1, self.buffer(strip, chunk), rows * self.stride - 2)
        self.wrap_sides(row, rows)

    cdef inline void wrap_sides(self, uint8_t* row, Py_ssize_t rows) noexcept nogil:
        cdef Py_ssize_t _, width = self.width
        cdef uint8_t kept = 0xFF if self.torus else 0
        for _ in range(rows):
            row[0], row[width + 1] = row[width] & kept, row[1] & kept
            row += width + 2

    cdef inline void wrap_ends(
        self, Py_ssize_t world, Py_ssize_t top, Py_ssize_t bottom
    ) noexcept nogil:
        """Copy to the halo those of these rows that are the world's first or last."""
        if self.torus and top == 0:
            memcpy(self.row(world, self.height), self.row(world, 0), self.stride)
        if self.torus and bottom == self.height:
            memcpy(self.row(world, -1), self.row(world, self.height - 1), self.stride)


cdef int fill_tables(HaloRule* tables, rule, bint ages) except -1:
    cdef const uint8_t* outcomes = rule.table
    cdef int state, count, config, table, entry, bit, states = rule.states
    for state in range(16):
        tables.if_alive[state] = min(state + 1, OLDEST if ages else 1) << 4 | 1
    if states > 2:
        for state in range(1, states):
            tables.if_dead[state] = (state + 1) % states << 4
        for state in range(2, states):
            tables.if_alive[state] = tables.if_dead[state]

    tables.totalistic = rule.counts is not None
    if tables.totalistic:
        birth, survival = rule.counts
        for count in range(9):
            tables.by_count[count] = birth >> count & 1 | (survival >> count & 1) << 1
        return 0
    for config in range(512):
        table = pair(config, CENTRE, NORTH_WEST)
        entry = 4 * pair(config, NORTH, NORTH_EAST) + pair(config, WEST, EAST)
        bit = 2 * pair(config, SOUTH_WEST, SOUTH) + (config >> SOUTH_EAST)
        tables.by_config[table][entry] |= outcomes[config] << bit
    return 0


cdef inline int pair(int config, int high, int low) noexcept:
    """Two cells of a 3×3 configuration, as a number from 0 to 3."""
    return 2 * (config >> high & 1) + (config >> low & 1)
