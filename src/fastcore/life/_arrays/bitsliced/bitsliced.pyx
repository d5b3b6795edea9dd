"""The bit-sliced engine: shares out the slabs of slabs.pyx among threads, and answers Ctrl-C."""

from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint8_t

from fastcore.life._arrays.bitsliced.slabs cimport (
    AGE_LAYERS,
    BANDS,
    Phase,
    Slabs,
    count_slab,
    measure,
    pack_row,
    phase_after,
    start_ring,
    step_slab,
    unpack_row,
)
from fastcore.life._rules.native cimport fill_rule, is_life
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._system.threads cimport team_size


cdef enum:
    OLDEST = (1 << AGE_LAYERS) - 1
    # Work is counted in cell updates under B3/S23.
    WORK_A_NANOSECOND = 50
    WORK_A_THREAD = 1 << 18  # In a generation: the least that repays another thread.
    WORK_TO_WAKE = 1 << 23  # In a call: the least that repays waking the team.
    WORK_AT_A_TIME = 1 << 30  # In one parallel region, unless a single generation is more.
    CONVERSION_WORK = 4  # Of packing or unpacking a cell.
    CELLS_AT_A_TIME = 1 << 24  # Packed or unpacked in one parallel region.
    ROW_OVERHEAD = 32  # A row costs as much as so many more cells.


cdef class BitSliced:
    cdef Arena arena
    cdef Slabs slabs
    cdef Phase phase
    cdef int threads
    cdef bint threads_named
    cdef double work  # In a generation, without the counters.
    cdef readonly int64_t generation

    def __cinit__(self, const uint8_t[:, :, ::1] cells, rule, bint torus, bint ages, threads):
        cdef Slabs* slabs = &self.slabs
        slabs.worlds, slabs.height, slabs.width = cells.shape[0], cells.shape[1], cells.shape[2]
        slabs.torus, slabs.ages = torus, ages
        fill_rule(&slabs.rule, rule)
        cdef bint plain = is_life(&slabs.rule) and slabs.rule.states == 2
        cdef double cost = 1 if plain else 3 + slabs.rule.gate_count / 3.0
        self.work = cost * slabs.worlds * (slabs.height + 2 * BANDS) * (slabs.width + ROW_OVERHEAD)
        self.threads = team_size(threads, self.work / WORK_A_THREAD)
        self.threads_named = threads is not None
        measure(slabs, self.threads)
        self.arena = Arena()
        slabs.memory = <uint8_t*>self.arena.aligned_zeros(slabs.nbytes, 1)
        self.threads = min(self.threads, slabs.worlds * slabs.count)
        self.convert(&cells[0, 0, 0], NULL)
        self.phase = start_ring(slabs)

    @property
    def nbytes(self):
        return self.slabs.nbytes

    def read(self, uint8_t[:, :, ::1] out):
        self.convert(NULL, &out[0, 0, 0])

    def population(self):
        cdef Budget budget = start_budget()
        cdef int64_t total = 0
        cdef Py_ssize_t slab
        with nogil:
            for slab in range(self.slabs.worlds * self.slabs.count):
                total += count_slab(&self.slabs, slab)
                spend(&budget, self.slabs.slab_bytes // 4)
        return total

    def step(self, int64_t generations):
        # Ages stop at 15, so only the last 15 generations decide them. An interrupted run goes on
        # for that many, which a very large world has no time for.
        cdef bint skips = self.slabs.ages and self.work * OLDEST < WORK_AT_A_TIME
        if not (skips and generations > OLDEST):
            self.run(generations, self.slabs.counters > 0, True)
            return
        try:
            self.run(generations - OLDEST, False, True)
        finally:
            self.run(OLDEST, True, False)

    cdef int team_for(self, double work) noexcept:
        return self.threads if self.threads_named or work >= WORK_TO_WAKE else 1

    cdef int run(self, int64_t generations, bint counting, bint interruptible) except -1:
        cdef const Slabs* slabs = &self.slabs
        cdef Budget budget = start_budget()
        cdef double work = self.work * (1 + counting * slabs.counters / 2.0)
        cdef int64_t now, most = min(<int64_t>(WORK_AT_A_TIME / work) + 1, slabs.longest_run)
        cdef int team = self.team_for(work * generations)
        with nogil:
            while generations > 0:
                now = min(generations, most)
                self.run_pass(now, counting, team)
                generations -= now
                if interruptible:
                    spend(&budget, <int64_t>(work * now / WORK_A_NANOSECOND))
        return 0

    cdef void run_pass(self, int64_t generations, bint counting, int team) noexcept nogil:
        cdef Py_ssize_t slab, count = self.slabs.worlds * self.slabs.count
        if team == 1:
            for slab in range(count):
                step_slab(&self.slabs, slab, self.phase, generations, counting)
        else:
            for slab in prange(count, num_threads=team, schedule="static"):
                step_slab(&self.slabs, slab, self.phase, generations, counting)
        self.phase = phase_after(&self.slabs, self.phase, generations)
        self.generation += generations

    cdef int convert(self, const uint8_t* cells, uint8_t* out) except -1:
        """Pack `cells`, or unpack into `out`."""
        cdef const Slabs* slabs = &self.slabs
        cdef Budget budget = start_budget()
        cdef Py_ssize_t row, stop, start = 0, count = slabs.worlds * slabs.rows
        cdef Py_ssize_t batch = CELLS_AT_A_TIME // (BANDS * (slabs.width + ROW_OVERHEAD)) + 1
        cdef int team = self.team_for(<double>CONVERSION_WORK * BANDS * count * slabs.width)
        with nogil:
            while start < count:
                stop = min(start + batch, count)
                if team == 1:
                    for row in range(start, stop):
                        self.convert_row(row, cells, out)
                else:
                    for row in prange(start, stop, num_threads=team, schedule="static"):
                        self.convert_row(row, cells, out)
                spend(&budget, (stop - start) * (slabs.width + ROW_OVERHEAD))
                start = stop
        return 0

    cdef inline void convert_row(
        self, Py_ssize_t row, const uint8_t* cells, uint8_t* out
    ) noexcept nogil:
        if out:
            unpack_row(&self.slabs, row, self.phase, out)
        else:
            pack_row(&self.slabs, row, cells)
