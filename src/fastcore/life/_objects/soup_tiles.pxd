cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from fastcore.life._objects.cells cimport Box, Cell
from fastcore.life._rules.native cimport NativeRule
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.runtime._native.table cimport Table


cdef extern from "fastcore/life/_objects/soup_tiles.h" nogil:
    enum:
        TILE_WIDTH, TILE_HEIGHT, TILE_LINKS

    ctypedef struct Rows:
        uint32_t* even
        uint32_t* odd

    ctypedef struct SoupTile:
        int32_t place[2]
        uint32_t links[2][TILE_LINKS]
        uint8_t unlinked[2]
        uint8_t queued[2]
        uint8_t readers
        Rows rows[2]

    ctypedef struct SoupState:
        SoupTile* tiles
        uint32_t* queues[2]
        uint32_t lengths[2]
        int64_t generation
        int64_t work

    ctypedef struct SoupTileKernels:
        uint32_t (*run)(
            const NativeRule* rule, SoupState* state, int64_t until, int64_t work
        ) noexcept nogil


@cython.final
cdef class SoupTiles:
    cdef Arena arena
    cdef Budget* budget  # The owner sets it.
    cdef NativeRule rule
    cdef const SoupTileKernels* kernels
    cdef Table table
    cdef SoupState state
    cdef Buffer* queue_buffers[2]
    cdef Buffer* swept  # The cells, during a sweep.
    cdef Box extent  # Of all tiles, in phase 0.
    cdef uint32_t sweep_at
    cdef uint32_t cursor  # The tile at which `holds_exactly` last stopped.

    cdef int start(self, const Cell* cells, size_t count) except -1 nogil
    cdef int run(self, int64_t generations) except -1 nogil
    cdef int list_cells(self, Buffer* cells, bint awake_only) except -1 nogil
    cdef int64_t population(self, bint awake_only) noexcept nogil
    cdef int holds_exactly(self, int64_t count) except -1 nogil
    cdef bint is_alive(self, int32_t x, int32_t y) noexcept nogil
    # These three are for even generations.
    cdef int put(self, const Cell* cells, size_t count, Cell shift, bint alive) except -1 nogil
    cdef int cells_within(self, Box box, Cell* cells, int room) noexcept nogil
    cdef int few_cells(self, uint32_t index, int most, Box* box) noexcept nogil

    cdef int reload(self, const Cell* cells, size_t count) except -1 nogil
    cdef int wake(self, uint32_t number, int phase, unsigned readers) except -1 nogil
    cdef int64_t obtain(self, Cell place) except -1 nogil
    cdef int follow_table(self) except -1 nogil


cdef inline bint is_asleep(SoupTiles soup) noexcept nogil:
    return soup.state.lengths[0] + soup.state.lengths[1] == 0
