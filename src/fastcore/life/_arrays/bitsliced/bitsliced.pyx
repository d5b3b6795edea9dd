# distutils: sources = src/fastcore/life/_arrays/bitsliced/batches.c
"""The bit-sliced engines. slabs.pxd and batches.pxd hold their two layouts."""

cimport cython
from libc.stdint cimport uint16_t, uintptr_t
from libc.string cimport memset

from fastcore.life._arrays.bitsliced.batches cimport (
    GROUP_WORLDS,
    Batch,
    GroupRules,
    count_group,
    measure_batch,
    pack_group,
    set_rule,
    step_group,
    unpack_group,
)
from fastcore.life._arrays.bitsliced.slabs cimport (
    BANDS,
    Slabs,
    can_divide,
    count_cells,
    counters_for,
    measure,
    pack_row,
    step_slab,
    unpack_row,
)
from fastcore.life._arrays.driver.driver cimport OLDEST, Driver, Pass
from fastcore.life._rules.native cimport fill_rule, is_life
from fastcore.runtime._native.budget cimport Budget, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, discard, try_resize
from fastcore.runtime._native.hints cimport CACHE_LINE
from fastcore.runtime._native.sizes cimport divide_up


cdef enum:
    # Costs are counted in cells that are stepped under B3/S23.
    CELLS_A_NANOSECOND = 50
    COUNTS_COST = 3  # Of a cell under any other B/S rule.
    CONVERSION_COST = 4  # Of packing or unpacking a cell.
    ROW_OVERHEAD = 32  # A row of a slab costs as much as so many more cells.
    SLAB_OVERHEAD = 48  # And so many, when it is packed or unpacked.
    TIME_A_THREAD = 300  # The nanoseconds of a generation that repay another thread.
    LONGEST_DELAY = 20_000_000  # The nanoseconds for which Ctrl-C may wait while ages are counted.


WORLDS_IN_A_GROUP = GROUP_WORLDS


cdef double cell_cost(const NativeRule* rule) noexcept:
    return 1 if is_life(rule) and rule.states == 2 else COUNTS_COST + rule.gate_count / 3.0


cdef double conversion_time(double cells) noexcept:
    return cells * CONVERSION_COST / CELLS_A_NANOSECOND


cdef class Sliced(Driver):
    """What the two layouts have in common: layers of counters, for ages or states."""

    cdef int counters
    cdef bint ages, counting
    cdef double live_time  # That of a generation, without the counters.

    cdef void estimate(self, double cost, double row_cells, int states, bint ages) noexcept:
        self.ages, self.counters = ages, counters_for(states, ages)
        self.live_time, self.row_time = cost / CELLS_A_NANOSECOND, conversion_time(row_cells)
        self.generation_time = self.time_of(states > 2)

    cdef double time_of(self, bint counting) noexcept:
        return self.live_time * (1 + counting * self.counters / 2.0)

    def step(self, int64_t generations):
        cdef Budget budget = start_budget()
        # Ages stop at 15, so only the last 15 generations count them: 2.5x on 300 generations.
        # An interrupted run must go on for that many, which a very large world has no time for.
        if self.ages and generations > OLDEST and self.live_time * OLDEST < LONGEST_DELAY:
            self.begin_call((generations - OLDEST) * self.live_time + OLDEST * self.time_of(True))
            try:
                self.advance(generations - OLDEST, False, &budget)
            finally:
                self.advance(OLDEST, True, NULL)
        else:
            self.begin_call(generations * self.time_of(True))
            self.advance(generations, self.counters > 0, &budget)

    cdef int advance(self, int64_t generations, bint counting, Budget* budget) except -1:
        self.counting, self.generation_time = counting, self.time_of(counting)
        return self.run(generations, budget)


@cython.final
cdef class BitSliced(Sliced):
    """Vectors run along the rows of a world. A unit is a slab, and a row is one of every band."""

    cdef Slabs slabs

    def __cinit__(
        self, const uint8_t[:, :, ::1] cells, rule, bint torus, bint ages, threads,
        generations=None, bint few=False,
    ):
        self.begin(cells.shape, torus)
        cdef Slabs* slabs = &self.slabs
        slabs.worlds, slabs.height, slabs.width = self.worlds, self.height, self.width
        slabs.torus, slabs.ages, slabs.few = torus, ages, few
        fill_rule(&slabs.rule, rule)
        cdef double width = self.width + ROW_OVERHEAD, area = (self.height + 2 * BANDS) * width
        cdef double cost = cell_cost(&slabs.rule) * self.worlds * area
        self.estimate(cost, BANDS * width, slabs.rule.states, ages)
        self.rows = self.worlds * divide_up(self.height, BANDS)
        self.choose_threads(threads, generations, TIME_A_THREAD, self.worlds)
        self.divides_by_team = can_divide(slabs, self.sharers)
        self.lay_out(self.laid_out_for)
        self.load(&cells[0, 0, 0])

    cdef int lay_out(self, int sharers) except -1:
        cdef Slabs* slabs = &self.slabs
        cdef Arena arena = Arena() if slabs.memory else self.arena
        measure(slabs, sharers)
        try:
            slabs.memory = <uint8_t*>arena.aligned_zeros(slabs.nbytes, 1)
        except MemoryError:
            measure(slabs, self.laid_out_for)
            raise
        slabs.origin, self.arena, self.passes = self.start, arena, 0
        self.rows, self.units = self.worlds * slabs.rows, self.worlds * slabs.count
        self.nbytes, self.longest_pass = slabs.nbytes, slabs.longest_pass
        self.row_time = conversion_time(BANDS * (self.width + slabs.count * SLAB_OVERHEAD))
        return 0

    def alternate_with(self, rule):
        """Leave each odd generation by this rule, which has as many states."""
        fill_rule(&self.slabs.second_rule, rule)
        self.slabs.alternates = True

    cdef void load_row(self, Py_ssize_t row, const uint8_t* cells) noexcept nogil:
        pack_row(&self.slabs, row, cells)

    cdef void read_row(self, Py_ssize_t row, uint8_t* out) noexcept nogil:
        unpack_row(&self.slabs, row, self.start, out)

    cdef int64_t count_row(self, Py_ssize_t row, int64_t* each) noexcept nogil:
        cdef int64_t count = count_cells(&self.slabs, row)
        if each:
            each[row // self.slabs.rows] += count
        return count

    cdef void step_unit(self, Py_ssize_t unit, Py_ssize_t cut, const Pass* now) noexcept nogil:
        step_slab(&self.slabs, unit, now, self.counting)


@cython.final
cdef class SlicedBatch(Sliced):
    """Vectors run across the worlds of a batch. A group of worlds is both a unit and a row.

    `counts`, (N, 2), gives each world masks of its own for birth and survival. Then only the
    number of states is taken from `rule`.
    """

    cdef Batch batch

    def __cinit__(
        self,
        const uint8_t[:, :, ::1] cells,
        rule,
        bint torus,
        bint ages,
        threads,
        generations,
        const uint16_t[:, ::1] counts,
    ):
        self.begin(cells.shape, torus)
        cdef Batch* batch = &self.batch
        cdef Py_ssize_t world
        batch.worlds, batch.height, batch.width = self.worlds, self.height, self.width
        batch.torus, batch.ages = torus, ages
        fill_rule(&batch.rule, rule)
        measure_batch(batch)
        self.rows = self.units = batch.count
        self.nbytes = batch.nbytes
        cdef double group_cells = GROUP_WORLDS * (self.height + 1) * (self.width + 1)
        cdef double cost = cell_cost(&batch.rule) if counts is None else COUNTS_COST
        self.estimate(cost * batch.count * group_cells, group_cells, batch.rule.states, ages)
        self.choose_threads(threads, generations, TIME_A_THREAD, batch.count)
        batch.memory = <uint8_t*>self.arena.aligned_zeros(batch.nbytes, 1)
        if counts is not None:
            batch.rules = <GroupRules*>self.arena.aligned_zeros(batch.count, sizeof(GroupRules))
            self.nbytes += batch.count * sizeof(GroupRules)
            for world in range(self.worlds):
                set_rule(batch, world, counts[world, 0], counts[world, 1])
        self.load(&cells[0, 0, 0])

    cdef void load_row(self, Py_ssize_t row, const uint8_t* cells) noexcept nogil:
        pack_group(&self.batch, row, cells)

    cdef void read_row(self, Py_ssize_t row, uint8_t* out) noexcept nogil:
        unpack_group(&self.batch, row, self.start, out)

    cdef int64_t count_row(self, Py_ssize_t row, int64_t* each) noexcept nogil:
        return count_group(&self.batch, row, self.start, each)

    cdef void step_unit(self, Py_ssize_t unit, Py_ssize_t cut, const Pass* now) noexcept nogil:
        step_group(&self.batch, unit, now.generation, now.length, self.counting)


cdef bint step_without_gil(
    const uint8_t* cells, uint8_t* out, Py_ssize_t height, Py_ssize_t width, int64_t generations,
    const NativeRule* rule, bint torus,
) noexcept nogil:
    """Step one world of two states on this thread. Returns False if there is no memory."""
    cdef Slabs slabs
    memset(&slabs, 0, sizeof(slabs))
    slabs.worlds, slabs.height, slabs.width = 1, height, width
    slabs.rule, slabs.torus = rule[0], torus
    measure(&slabs, 1)
    cdef Buffer memory = Buffer(NULL, 0, 0)  # An arena would need the GIL.
    if not try_resize(&memory, slabs.nbytes + CACHE_LINE):
        return False
    slabs.memory = <uint8_t*>memory.data + (0 - <uintptr_t>memory.data) % CACHE_LINE
    memset(slabs.memory, 0, slabs.nbytes)

    cdef Py_ssize_t row, slab
    cdef Pass now = Pass(0, 0, 0, 0, 0)
    for row in range(slabs.rows):
        pack_row(&slabs, row, cells)
    while now.generation < generations:
        now.length = min(generations - now.generation, slabs.longest_pass)
        for slab in range(slabs.count):
            step_slab(&slabs, slab, &now, False)
        now.generation += now.length
        now.number += 1
    for row in range(slabs.rows):
        unpack_row(&slabs, row, generations, out)
    discard(&memory)
    return True
