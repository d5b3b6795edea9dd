"""The arena. `buffer.pxd` describes it."""

cimport cython
from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, malloc

from fastcore.runtime._native.hints cimport CACHE_LINE


@cython.final
cdef class Arena:
    def __dealloc__(self):
        cdef Block* block
        while self.blocks:
            block, self.blocks = self.blocks, self.blocks.next
            free(block.buffer.data)
            free(block)

    cdef Buffer* buffer(self) except NULL nogil:
        """A new, empty buffer."""
        return &self.add(0, 0, 0, False).buffer

    cdef void* unset(self, size_t count, size_t each) except NULL nogil:
        """Room for `count` items of `each` bytes, which never moves."""
        return self.add(count, each, 0, False) + 1

    cdef void* zeros(self, size_t count, size_t each) except NULL nogil:
        """Like `unset`, but zeroed. Pages that are never touched cost nothing."""
        return self.add(count, each, 0, True) + 1

    cdef void* aligned_zeros(self, size_t count, size_t each) except NULL nogil:
        """Like `zeros`, but at the start of a cache line."""
        cdef char* start = <char*>(self.add(count, each, CACHE_LINE, True) + 1)
        return start + (0 - <uintptr_t>start) % CACHE_LINE

    cdef Block* add(self, size_t count, size_t each, size_t extra, bint zeroed) except NULL nogil:
        """A block, with the items and `extra` bytes right after it."""
        cdef size_t size = sizeof(Block) + count * each + extra
        cdef Block* block = NULL
        if <double>count * each < 1e18:
            block = <Block*>(calloc(size, 1) if zeroed else malloc(size))
        if not block:
            no_memory(<double>count * each)
        block[0] = Block(self.blocks, Buffer(NULL, 0, 0))
        self.blocks = block
        return block


cdef int no_memory(double size) except -1 nogil:
    with gil:
        raise MemoryError(f"there is no memory for a block of {size:,.0f} bytes")
