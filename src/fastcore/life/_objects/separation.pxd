cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastcore.life._objects.cells cimport Cell
from fastcore.life._objects.cycles cimport Cycles
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.runtime._native.table cimport Table


# An object of a cluster: its own cycle, and where that lies in the cluster's first phase.
cdef struct Member:
    uint32_t cycle
    Cell corner


@cython.final
cdef class Envelope:
    cdef Arena arena
    cdef Budget* budget  # The owner sets it.
    cdef Table squares
    cdef Buffer* frontier  # Parts of squares that the cluster in hand reaches, and has yet to take.
    cdef uint32_t emptied  # Every square before this one has been taken whole.

    cdef int clear(self) except -1 nogil
    cdef int add(self, const Buffer* cells, bint first) except -1 nogil
    cdef int take_cluster(self, Buffer* cells) except -1 nogil
    cdef int take(self, uint32_t number, uint64_t wanted, Buffer* cells) except -1 nogil


@cython.final
cdef class Separator:
    cdef Arena arena
    cdef Budget* budget  # The owner sets it.
    cdef Cycles cycles
    cdef object rule
    cdef uint8_t alive_next[512]  # For each configuration.
    cdef Buffer* objects  # The members of all cycles so far.
    # The rest is about the cycle in hand. Its cells are numbered through all of its phases.
    cdef uint32_t whole
    cdef Table sites
    cdef Buffer* parents  # A forest of the cells, with a tree for each island.
    cdef Buffer* chains  # For each cell of the first phase, the next in its island, or 0.
    cdef Buffer* listed

    cdef const Member* objects_of(self, uint32_t number, uint32_t* count) except NULL nogil
    cdef str name(self, uint32_t number)

    cdef int separate(self) except -1 nogil
    cdef int find_islands(self) except -1 nogil
    cdef int islands_stand_alone(self) except -1 nogil
    cdef int group_islands(self) except -1
    cdef int list_island(self, uint32_t island) except -1 nogil
    cdef int listed_object(self, Member* member) except -1 nogil
    cdef Member object_of_group(self, islands) except *
