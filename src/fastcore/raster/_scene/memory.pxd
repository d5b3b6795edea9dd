"""Blocks of memory that grow on demand."""

from libc.stdlib cimport free, realloc


# Starts zeroed.
cdef struct Block:
    void* data
    Py_ssize_t size


cdef inline void* reserve(Block* block, Py_ssize_t count, Py_ssize_t each) except NULL nogil:
    """Make room for `count` items of `each` bytes, keeping the content."""
    cdef void* data = NULL
    cdef Py_ssize_t size
    if <double>count * each < 1e18:
        if count * each <= block.size and block.data:
            return block.data
        size = max(count * each, 2 * block.size, 64)
        data = realloc(block.data, size)
    if not data:
        with gil:
            raise MemoryError(f"drawing needs {<double>count * each:,.0f} more bytes of memory")
    block.data, block.size = data, size
    return data


cdef inline void discard(Block* block) noexcept nogil:
    free(block.data)
    block.data, block.size = NULL, 0
