cimport cython
from libc.stdint cimport int64_t

from fastcore.life._lists.cell_list cimport CellList


@cython.final
cdef class Stepper:
    cdef bytes table
    cdef bint by_counts
    cdef unsigned birth, survival

    cdef CellList start_on(self, CellList cells, int64_t generations, int64_t* done)
    cdef CellList on_tiles(self, CellList cells, int64_t generations, int64_t* done)
    cpdef CellList advance(self, CellList cells, int64_t generations)
