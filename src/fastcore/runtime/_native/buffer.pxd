"""Memory for loops that run without the GIL.

A `Buffer` grows on demand. An `Arena` owns buffers and fixed blocks, and frees them when it goes,
however a call ends. Use a bare `Buffer`, with `discard`, only where no arena can be at hand.
"""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memset


# Starts zeroed. Growing may move `data`, so that earlier pointers into it lapse.
cdef struct Buffer:
    char* data
    size_t size  # The bytes that `append` has handed out.
    size_t capacity


cdef struct Block:
    Block* next
    Buffer buffer


@cython.final
cdef class Arena:
    cdef Block* blocks

    cdef Buffer* buffer(self) except NULL nogil
    cdef void* unset(self, size_t count, size_t each) except NULL nogil
    cdef void* zeros(self, size_t count, size_t each) except NULL nogil
    cdef void* aligned_zeros(self, size_t count, size_t each) except NULL nogil
    cdef Block* add(self, size_t count, size_t each, size_t extra, bint zeroed) except NULL nogil


cdef int no_memory(double size) except -1 nogil


cdef inline bint try_resize(Buffer* buffer, size_t capacity) noexcept nogil:
    """Set the capacity exactly. A failure leaves the buffer as it was."""
    cdef void* moved = realloc(buffer.data, max(capacity, <size_t>1))
    if moved:
        buffer.data, buffer.capacity = <char*>moved, capacity
    return moved != NULL


cdef inline void* try_reserve(Buffer* buffer, size_t count, size_t each) noexcept nogil:
    """Like `reserve`, but gives NULL for an error, as a task of a parallel loop needs."""
    if <double>count * each >= 1e18:
        return NULL
    if count * each <= buffer.capacity and buffer.data:
        return buffer.data
    cdef size_t capacity = max(count * each, buffer.capacity + buffer.capacity // 2 + 64)
    return buffer.data if try_resize(buffer, capacity) else NULL


cdef inline void* reserve(Buffer* buffer, size_t count, size_t each) except NULL nogil:
    """Make room for `count` items of `each` bytes in all, and point to the first."""
    if not try_reserve(buffer, count, each):
        no_memory(<double>count * each)
    return buffer.data


cdef inline void* append(Buffer* buffer, size_t size) except NULL nogil:
    """Add `size` unset bytes, and point to them."""
    if buffer.size + size >= buffer.capacity:
        reserve(buffer, buffer.size + size + 1, 1)
    buffer.size += size
    return buffer.data + buffer.size - size


cdef inline void* append_zeros(Buffer* buffer, size_t size) except NULL nogil:
    return memset(append(buffer, size), 0, size)


cdef inline int set_capacity(Buffer* buffer, size_t capacity) except -1 nogil:
    """For a caller that knows the final size, or that keeps to a limit on memory."""
    return 0 if try_resize(buffer, capacity) else no_memory(capacity)


cdef inline void discard(Buffer* buffer) noexcept nogil:
    """Free the memory. The buffer is then empty, and can be used again."""
    free(buffer.data)
    buffer[0] = Buffer(NULL, 0, 0)
