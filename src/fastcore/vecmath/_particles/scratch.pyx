"""`scratch.pxd` describes this."""

cimport cython

from fastcore.runtime._native.buffer cimport discard, reserve
from fastcore.runtime._native.guard cimport Guard, release, try_claim


cdef enum:
    BLOCKS = 12
    MOST_KEPT = 32 << 20  # Bytes, between calls.


cdef Guard guard
cdef Buffer[BLOCKS] kept


@cython.final
cdef class Scratch:
    def __cinit__(self):
        self.arena, self.has_kept = Arena(), try_claim(&guard)

    def __dealloc__(self):
        cdef size_t total = 0
        cdef int block
        if not self.has_kept:
            return
        for block in range(BLOCKS):
            if total + kept[block].capacity > MOST_KEPT:
                discard(&kept[block])
            total += kept[block].capacity
        release(&guard)

    cdef Buffer* buffer(self) except NULL nogil:
        """An empty one, which lasts as long as this object."""
        if not self.has_kept or self.blocks_used == BLOCKS:
            return self.arena.buffer()
        cdef Buffer* block = &kept[self.blocks_used]
        self.blocks_used += 1
        block.size = 0
        return block

    cdef void* unset(self, size_t count, size_t each) except NULL nogil:
        """Room for `count` items of `each` bytes, which lasts as long as this object."""
        cdef Buffer* block = self.buffer()
        if <double>count * each > block.capacity:
            discard(block)  # Growing would copy it.
        return reserve(block, count, each)
