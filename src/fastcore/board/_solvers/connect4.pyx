"""Drives the bitboard search: which questions to ask, on how many threads, with how large a table.

Scores here are in stones, as `evaluation.h` defines them, except in the methods of `Engine`.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.string cimport memset

from fastcore.board._position.position cimport stone_at
from fastcore.board._solvers.solver cimport FAILED, Engine, check_limits
from fastcore.runtime._native.buffer cimport Arena, Buffer, append
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for
from fastcore.runtime._system.threads cimport team_size

from fastcore.runtime._system.memory import default_max_memory


cdef extern from "fastcore/runtime/_system/pages.h" nogil:
    enum:
        HUGE_PAGE

    void ask_for_huge_pages(void* start, size_t size)


cdef extern from "fastcore/board/_solvers/connect4.h" nogil:
    enum:
        BUSY_BITS
        CHECK_BITS
        UNDECIDED
        WAYS

    ctypedef uint64_t Cells

    ctypedef struct Shape:
        int rows, cols, stride

    ctypedef struct Bucket:
        pass

    ctypedef struct Table:
        Bucket* buckets
        int key_bits, index_bits

    ctypedef struct Shared:
        Shape shape
        Table table
        uint64_t* busy

    ctypedef struct Worker:
        uint64_t nodes
        int depth
        int history[2][64]

    ctypedef struct Connect4Kernels:
        int (*begin)(const Shared*, Worker*, Cells own, Cells other, int beta) noexcept nogil
        int (*resume)(const Shared*, Worker*, int nodes) noexcept nogil

    const Connect4Kernels* connect4_kernels(int isa)
    bint shape_fits(int rows, int cols)
    Shape shape_of(int rows, int cols)
    int win_at(int empties)
    void copy_buckets(const Table* source, const Table* target, size_t first, size_t count)
    uint64_t read_shared(const uint64_t* word)
    void write_shared(uint64_t* word, uint64_t value)


cdef enum:
    DEFAULT_MEMORY = 1 << 30
    FIRST_INDEX_BITS = 10
    NANOSECONDS_A_NODE = 200
    SLICE = 256  # The nodes that a worker searches between looks at what the others have found.
    LONE_NODES = 2048  # A question that takes fewer does not repay waking a thread.
    ROUND_NODES = 1 << 17  # The nodes of one parallel region. Ctrl-C waits for its end.

cdef struct WorkerState:
    Worker* worker
    uint64_t counted  # How many of the worker's nodes have been accounted for.
    int bound

cdef struct Round:
    const Connect4Kernels* kernels
    const Shared* shared
    WorkerState* states
    int64_t nodes_each
    uint64_t stop


def suits(geometry):
    """Whether the game is four in a row with gravity, on a board that fits in a word."""
    return geometry.gravity and geometry.k == 4 and shape_fits(geometry.rows, geometry.cols)


@cython.final
cdef class Connect4Solver(Engine):
    cdef const Connect4Kernels* kernels
    cdef Shared shared
    cdef Cells own, other
    cdef object threads
    cdef int team  # 0 until a call needs to know.
    cdef Buffer* state_buffer
    cdef WorkerState* states
    cdef uint64_t busy[1 << BUSY_BITS]
    cdef int64_t until_growth  # In nodes, each of which stores one entry at most.
    cdef Arena arena, table_arena

    def __init__(self, geometry, max_memory, threads):
        Engine.__init__(self, geometry, max_memory or min(DEFAULT_MEMORY, default_max_memory()))
        self.threads = threads
        self.shared.shape = shape_of(geometry.rows, geometry.cols)
        cdef int key_bits = max(self.shared.shape.stride * self.rules.cols, <int>CHECK_BITS)
        self.shared.table = Table(NULL, key_bits, 0)
        self.enlarge_table(max(key_bits - CHECK_BITS, <int>FIRST_INDEX_BITS))
        self.arena = Arena()
        self.state_buffer = self.arena.buffer()
        self.add_workers(1)

    cdef int prepare(self) except -1:
        cdef int cell, stone
        self.kernels = connect4_kernels(isa_in_use())
        self.own = self.other = self.team = 0
        for cell in range(self.rules.size):
            stone = stone_at(&self.rules, &self.position, cell)
            if stone == self.position.player + 1:
                self.own |= self.bit_of(cell)
            elif stone:
                self.other |= self.bit_of(cell)
        return 0

    cdef inline Cells bit_of(self, int cell) noexcept nogil:
        cdef int height = self.rules.rows - 1 - cell // self.rules.cols
        return <Cells>1 << cell % self.rules.cols * self.shared.shape.stride + height

    cdef int exact_score(self) except FAILED nogil:
        """Look for short wins for as long as that is cheap, and then step out from a draw."""
        cdef int beta, bound, empties = self.position.empties
        cdef int lower = -win_at(empties - 1), upper = win_at(empties)
        while lower < upper:
            if self.nodes >> empties // 3 == 0:
                beta = upper if upper > -lower else lower + 1
            else:
                beta = min(max(lower + 1, 1 - empties % 2), upper)
            bound = self.ask(self.own, self.other, beta)
            if bound >= beta:
                lower = bound
            else:
                upper = bound
        if lower < 0:
            return 2 * lower + (empties - 1) % 2
        return 2 * lower - empties % 2 if lower else 0

    cdef int achieves(self, int cell, int score) except -1 nogil:
        cdef int beta = 1 - win_at(score) if score > 0 else 1 + win_at(-score)
        return self.ask(self.other, self.own | self.bit_of(cell), beta) < beta

    cdef int ask(self, Cells own, Cells other, int beta) except FAILED nogil:
        """A bound on the score: a lower one if it is at least `beta`, and else an upper one."""
        cdef int index, bound
        cdef int64_t start = self.nodes
        self.shared.busy = NULL
        bound = self.kernels.begin(&self.shared, self.states[0].worker, own, other, beta)
        self.account(1)
        while bound == UNDECIDED:
            if not self.shared.busy and self.nodes - start >= LONE_NODES and self.has_team():
                self.shared.busy = self.busy
                for index in range(1, self.team):
                    self.kernels.begin(&self.shared, self.states[index].worker, own, other, beta)
            if self.shared.busy:
                bound = self.search_together()
            else:
                bound = self.kernels.resume(&self.shared, self.states[0].worker, SLICE)
            self.account(self.team if self.shared.busy else 1)
        return bound

    cdef int search_together(self) except FAILED nogil:
        """Run one round. The team stops between rounds, since the table can grow only then."""
        cdef int index
        cdef int64_t entries = <int64_t>WAYS << self.shared.table.index_bits
        cdef int64_t nodes = min(<int64_t>ROUND_NODES, entries)
        cdef Round job = Round(self.kernels, &self.shared, self.states, nodes // self.team, False)
        parallel_for(search_in_round, &job, self.team, self.team, NULL)
        for index in range(self.team):
            if self.states[index].bound != UNDECIDED:
                return self.states[index].bound
        return UNDECIDED

    cdef int account(self, int workers) except -1 nogil:
        """Count the workers' nodes, keep to the limits, and let the table grow as it fills."""
        cdef int index, bits = self.shared.table.index_bits
        cdef int64_t nodes = 0
        for index in range(workers):
            nodes += self.states[index].worker.nodes - self.states[index].counted
            self.states[index].counted = self.states[index].worker.nodes
        self.nodes += nodes
        self.until_growth -= nodes
        check_limits(self, NANOSECONDS_A_NODE * nodes)
        if self.until_growth < 0:
            self.until_growth = <int64_t>WAYS << bits  # If it is cut short, it waits this long.
            # The old table and the new must fit together.
            if 5 * sizeof(Bucket) << bits <= self.max_memory:
                self.enlarge_table(bits + 2)
            elif 3 * sizeof(Bucket) << bits <= self.max_memory:
                self.enlarge_table(bits + 1)
        return 0

    cdef int enlarge_table(self, int index_bits) except -1 with gil:
        """An exception leaves the old table in place."""
        cdef Arena arena = Arena()
        cdef Table old = self.shared.table, table = Table(NULL, old.key_bits, index_bits)
        cdef size_t first, size = sizeof(Bucket) << index_bits, step = 1 << FIRST_INDEX_BITS
        cdef size_t alignment = HUGE_PAGE if size >= HUGE_PAGE else sizeof(Bucket)
        cdef char* start = <char*>arena.zeros(size + alignment, 1)
        table.buckets = <Bucket*>(start + (0 - <uintptr_t>start) % alignment)
        if size >= HUGE_PAGE:
            ask_for_huge_pages(table.buckets, size)
        if old.buckets:
            with nogil:
                for first in range(<size_t>1 << old.index_bits - FIRST_INDEX_BITS):
                    copy_buckets(&old, &table, first * step, step)
                    check_limits(self, 50 * step)
        self.shared.table, self.table_arena = table, arena
        self.until_growth = <int64_t>WAYS << index_bits - 1
        return 0

    cdef int has_team(self) except -1 nogil:
        if not self.team:
            with gil:
                self.team = team_size(self.threads, INFINITY)
            self.add_workers(self.team)
        return self.team > 1

    cdef int add_workers(self, int count) except -1 nogil:
        """Have at least that many workers."""
        cdef Worker* worker
        while self.state_buffer.size < count * sizeof(WorkerState):
            worker = <Worker*>self.arena.unset(1, sizeof(Worker))
            worker.nodes = worker.depth = 0
            memset(worker.history, 0, sizeof(worker.history))
            state = <WorkerState*>append(self.state_buffer, sizeof(WorkerState))
            state[0] = WorkerState(worker, 0, UNDECIDED)
            self.states = <WorkerState*>self.state_buffer.data
        return 0


cdef TaskStatus search_in_round(void* shared_job, Task* task) noexcept nogil:
    """A round ends when any worker has the answer, or has searched its share of the nodes."""
    cdef Round* job = <Round*>shared_job
    cdef WorkerState* state = &job.states[task.index]
    cdef int64_t nodes = job.nodes_each
    state.bound = UNDECIDED
    while not read_shared(&job.stop):
        state.bound = job.kernels.resume(job.shared, state.worker, SLICE)
        nodes -= SLICE
        if state.bound != UNDECIDED or nodes <= 0:
            write_shared(&job.stop, True)
    return FINISHED
