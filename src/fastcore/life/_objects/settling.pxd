cimport cython
from libc.stdint cimport int64_t

from fastcore.life._objects.cells cimport Box, Cell
from fastcore.life._objects.cycles cimport Instance, Cycles
from fastcore.life._objects.separation cimport Envelope
from fastcore.life._objects.soup_tiles cimport SoupTiles
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena, Buffer


cdef enum Fate:
    SETTLED
    GROWS
    UNSETTLED


# A run gives up when it passes any of these.
cdef struct Limits:
    int64_t generations
    int64_t population
    int64_t work
    bint puffers  # Whether to give up on one: see `has_puffer`. The cells must start near (0, 0).
    bint exact  # Whether to count the cells always, and not only when the tiles grow in number.


@cython.final
cdef class Settler:
    cdef Arena arena
    cdef Budget* budget
    cdef SoupTiles tiles
    cdef Envelope envelope
    cdef Cycles cycles
    cdef Buffer* instances  # The ships that are removed. Once a run has settled, all the ash.
    cdef Buffer* activity  # After each interval, the population of the tiles that are awake.
    cdef Buffer* listed
    cdef Limits limits
    cdef int64_t count_at  # The number of tiles at which the cells are next counted.
    cdef int failures  # Of the proofs that the activity called for.
    cdef int64_t next_try  # The generation before which no other is tried.
    cdef double parting  # When the pair that last failed a proof will have passed each other.

    cdef void use_budget(self, Budget* budget) noexcept
    cdef int settle(self, const Cell* cells, size_t count, Limits limits) except -1 nogil
    cdef int outlast_meetings(self) except -1 nogil
    cdef int64_t lifespan(self, const Cell* cells, size_t count, int64_t most) except -1 nogil

    cdef int run_interval(self) except -1 nogil
    cdef int window_to_try(self) noexcept nogil
    cdef int has_settled(self, int window) except -1 nogil
    cdef int has_puffer(self, int window) except -1 nogil
    cdef int record_envelope(self, int window) except -1 nogil
    cdef int none_meet(self, size_t removed, int64_t generation, int window) except -1 nogil
    cdef int remove_ships(self) except -1 nogil
    cdef int remove_ship(self, Box seed) except -1 nogil
    cdef int restore_ships(self) except -1 nogil
    cdef bint is_too_large(self) noexcept nogil
    cdef int64_t population(self) noexcept nogil


cdef inline Instance* instances_of(Settler settler) noexcept nogil:
    return <Instance*>settler.instances.data


cdef inline size_t instance_count(Settler settler) noexcept nogil:
    return settler.instances.size // sizeof(Instance)
