"""The bit-sliced kernel: shares out the slabs of _slabs.pyx among threads, and answers Ctrl-C."""

from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from fastcore.life._arrays.bitsliced.slabs cimport (
    Phase,
    Slabs,
    allocate,
    count_slab,
    pack_row,
    phase_after,
    start_ring,
    step_slab,
    unpack_row,
)
from fastcore.life._arrays.bitsliced.slabs cimport AGE_PLANES, BANDS
from fastcore.runtime._system.threads cimport team_size
from fastcore.runtime.signals cimport SignalPoll, poll_signals, start_polling

from fastcore.life._rules.circuits import circuit


cdef enum:
    OLDEST = (1 << AGE_PLANES) - 1
    # Work is counted in cell updates under B3/S23.
    WORK_A_THREAD = 1 << 18  # In a generation: the least that repays another thread.
    WORK_TO_WAKE = 1 << 23  # In a call: the least that repays waking the team.
    CONVERSION_WORK = 4  # Of packing or unpacking a cell.
    WORK_BETWEEN_POLLS = 1 << 30
    CELLS_BETWEEN_POLLS = 1 << 24  # While packing or unpacking.


# Generations that are counted, but that only the first `done` slabs have run. Ctrl-C can leave such
# a pass behind, and whatever next uses the cells catches up with it.
cdef struct Pass:
    int64_t generations
    bint counting
    Py_ssize_t done


cdef class Sliced:
    cdef Slabs slabs
    cdef Phase phase
    cdef Pass owed
    cdef bytes gates
    cdef int threads
    cdef bint threads_named
    cdef double work  # In a generation, without the counters.
    cdef readonly int64_t generation

    def __cinit__(self, const uint8_t[:, :, ::1] cells, rule, bint torus, bint ages, threads):
        cdef Slabs* slabs = &self.slabs
        slabs.worlds, slabs.height, slabs.width = cells.shape[0], cells.shape[1], cells.shape[2]
        slabs.states, slabs.torus, slabs.ages = rule.states, torus, ages
        cdef double cost
        if rule.counts:
            slabs.rule.birth, slabs.rule.survival = rule.counts
            cost = 1 if rule.name == "B3/S23" else 3
        else:
            self.gates = circuit(rule.table)
            slabs.rule.gates, slabs.rule.gate_count = self.gates, len(self.gates) // 3
            cost = 3 + slabs.rule.gate_count / 3.0
        self.work = cost * slabs.worlds * (slabs.height + 2 * BANDS) * (slabs.width + 32)
        self.threads = team_size(threads, self.work / WORK_A_THREAD)
        self.threads_named = threads is not None
        if not allocate(slabs, self.threads):
            raise MemoryError(f"no room for {slabs.nbytes:,} bytes of cells")
        self.threads = min(self.threads, slabs.worlds * slabs.count)
        self.convert(&cells[0, 0, 0], NULL)
        self.phase = start_ring(slabs)

    def __dealloc__(self):
        free(self.slabs.allocation)

    @property
    def nbytes(self):
        return self.slabs.nbytes

    def read(self, uint8_t[:, :, ::1] out):
        self.run(0, False, True)
        self.convert(NULL, &out[0, 0, 0])

    def population(self):
        cdef SignalPoll poll = start_polling()
        cdef int64_t total = 0
        cdef Py_ssize_t slab
        self.run(0, False, True)
        with nogil:
            for slab in range(self.slabs.worlds * self.slabs.count):
                total += count_slab(&self.slabs, slab)
                poll_signals(&poll)
        return total

    def step(self, int64_t generations):
        # Ages stop at 15, so only the last 15 generations decide them. An interrupted run goes on
        # for that many, which a very large world has no time for.
        cdef bint skips = self.slabs.ages and self.work * OLDEST < WORK_BETWEEN_POLLS
        if not (skips and generations > OLDEST):
            self.run(generations, self.slabs.counters > 0, True)
            return
        try:
            self.run(generations - OLDEST, False, True)
        finally:
            self.run(OLDEST, True, False)

    cdef int team_for(self, double work) noexcept:
        return self.threads if self.threads_named or work >= WORK_TO_WAKE else 1

    cdef int run(self, int64_t generations, bint counting, bint polling) except -1:
        """Finish the pass that is owed, if any, and then run `generations` more."""
        cdef const Slabs* slabs = &self.slabs
        cdef SignalPoll poll = start_polling()
        cdef double work = self.work * (1 + counting * slabs.counters / 2.0)
        cdef int64_t most = min(<int64_t>(WORK_BETWEEN_POLLS / work) + 1, slabs.longest_run)
        cdef int team = self.team_for(work * (generations + self.owed.generations))
        # Unless the world is huge, this is all the slabs.
        cdef Py_ssize_t count = slabs.worlds * slabs.count
        cdef Py_ssize_t batch = team * (<Py_ssize_t>(WORK_BETWEEN_POLLS / work * count) + 1)
        with nogil:
            while generations > 0 or self.owed.generations:
                if not self.owed.generations:
                    self.owed = Pass(min(generations, most), counting, 0)
                    self.generation += self.owed.generations
                    generations -= self.owed.generations
                self.step_slabs(min(self.owed.done + batch, count), team)
                if self.owed.done == count:
                    self.phase = phase_after(slabs, self.phase, self.owed.generations)
                    self.owed.generations = 0
                if polling:
                    poll_signals(&poll)
        return 0

    cdef void step_slabs(self, Py_ssize_t stop, int team) noexcept nogil:
        cdef Pass owed = self.owed
        cdef Py_ssize_t slab
        if team == 1:
            for slab in range(owed.done, stop):
                step_slab(&self.slabs, slab, self.phase, owed.generations, owed.counting)
        else:
            for slab in prange(owed.done, stop, num_threads=team, schedule="static"):
                step_slab(&self.slabs, slab, self.phase, owed.generations, owed.counting)
        self.owed.done = stop

    cdef int convert(self, const uint8_t* cells, uint8_t* out) except -1:
        """Pack `cells`, or unpack into `out`."""
        cdef const Slabs* slabs = &self.slabs
        cdef SignalPoll poll = start_polling()
        cdef Py_ssize_t row, stop, start = 0, count = slabs.worlds * slabs.rows
        cdef Py_ssize_t batch = CELLS_BETWEEN_POLLS // (BANDS * (slabs.width + 32)) + 1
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
                start = stop
                poll_signals(&poll)
        return 0

    cdef inline void convert_row(
        self, Py_ssize_t row, const uint8_t* cells, uint8_t* out
    ) noexcept nogil:
        if out:
            unpack_row(&self.slabs, row, self.phase, out)
        else:
            pack_row(&self.slabs, row, cells)
