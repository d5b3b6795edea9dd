from libc.stdint cimport int64_t, uint8_t

from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.sizes cimport divide_up
from fastcore.runtime._system.parallel cimport Task, TaskStatus


cdef enum:
    OLDEST = 15  # Ages stop here.


# The generations that the threads run before they meet, as one thread sees them.
cdef struct Pass:
    int64_t generation, length  # Where it starts, and how many generations it has.
    int64_t number  # The passes that the engine ran before it.
    int stage, worker


# The call of `run` that is under way.
cdef struct Run:
    int64_t generations, pass_length, finished_stages
    int team
    Py_ssize_t* progress  # The calls of `step_unit` that each worker has made in this stage.


cdef class Driver:
    cdef Arena arena
    cdef Py_ssize_t worlds, height, width
    cdef bint torus
    cdef int threads  # The team of a call that is long enough to repay one.
    cdef int sharers  # The most threads that can share worlds, and so must meet after each pass.
    cdef bint settled  # Whether every call gets `threads`, however short it is.
    cdef bint shared  # Whether the call that is under way gets them.
    cdef int laid_out_for  # That many sharers, or one.
    cdef double misfit_time  # Of the latest calls, if they all suited the other layout.
    cdef int64_t start, passes  # The generations and the passes before `running`.
    cdef Run running

    # An engine sets these. Times are rough, in nanoseconds on one thread.
    cdef readonly Py_ssize_t nbytes
    cdef Py_ssize_t rows  # What is loaded, read and counted by itself, through all the worlds.
    cdef Py_ssize_t units  # What one thread steps by itself: slabs, strips or whole worlds.
    cdef double row_time, generation_time
    # And these, where the default does not suit it.
    cdef int64_t longest_pass  # The generations that a unit can run without the others.
    cdef int stages  # In a pass. Each goes over all the units, and ends with a barrier.
    cdef bint keeps_old_cells  # Whether Ctrl-C can abandon a generation that is half done.
    cdef Py_ssize_t cuts  # A slow unit takes so many calls, in order and on one thread.
    cdef bint divides_by_team  # Whether it has `lay_out`.

    cdef void load_row(self, Py_ssize_t row, const uint8_t* cells) noexcept nogil
    cdef void read_row(self, Py_ssize_t row, uint8_t* out) noexcept nogil
    cdef int64_t count_row(self, Py_ssize_t row, int64_t* each) noexcept nogil
    cdef void step_unit(self, Py_ssize_t unit, Py_ssize_t cut, const Pass* now) noexcept nogil
    cdef int lay_out(self, int sharers) except -1

    cdef int begin(self, const Py_ssize_t* shape, bint torus) except -1
    cdef int choose_threads(
        self, threads, generations, double least_time, Py_ssize_t separate=*
    ) except -1
    cdef bint repays_team(self, double time) noexcept
    cdef int load(self, const uint8_t* cells) except -1
    cdef int begin_call(self, double time) except -1
    cdef int convert(self, const uint8_t* cells, uint8_t* out, Budget* budget) except -1
    cdef int run(self, int64_t generations, Budget* budget) except -1
    cdef TaskStatus run_stage(self, Task* task) noexcept nogil


# How a byte holds a cell.
cdef enum Encoding:
    STATE  # It is the age or state.
    NIBBLES  # The high nibble is the age or state, and the low one is 1 for a live cell.
    MASK  # It is 255 for a live cell.


cdef class ByteDriver(Driver):
    cdef Encoding encoding
    cdef uint8_t highest, oldest_alive  # The states from 1 to `oldest_alive` count as alive.

    cdef uint8_t* cells_at(self, Py_ssize_t world, Py_ssize_t y) noexcept nogil
    cdef void finish_loading(self, Py_ssize_t world, Py_ssize_t y, uint8_t* cells) noexcept nogil

    cdef int encode(self, Encoding encoding, int states, bint ages) except -1


cdef inline Py_ssize_t quickest_division(
    Py_ssize_t worlds, int team, Py_ssize_t size, Py_ssize_t overhead, Py_ssize_t fewest,
    Py_ssize_t most,
) noexcept nogil:
    """Into how many parts to cut each world, so that the busiest thread has the least to do.

    A world has `size` rows or columns, and each part costs as much as `overhead` more.
    """
    cdef Py_ssize_t parts, work, best = fewest, least = 0
    for parts in range(fewest, min(fewest + team, most + 1)):
        work = divide_up(worlds * parts, team) * (divide_up(size, parts) + overhead)
        if parts == fewest or work < least:
            best, least = parts, work
    return best
