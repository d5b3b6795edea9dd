"""What a loop without the GIL needs: memory that frees itself, and a way to answer Ctrl-C."""

cimport cython

from fastcore.runtime.signals cimport SignalPoll, poll_signals, start_polling


@cython.final
cdef class Buffer:
    cdef char* data
    cdef size_t size  # The bytes handed out.
    cdef size_t capacity

    cdef int reallocate(self, size_t capacity) except -1 nogil
    cdef void* zeros(self, size_t size) except NULL nogil


cdef inline void* append(Buffer buffer, size_t size) except NULL nogil:
    """Add `size` unset bytes, and point to them. Earlier pointers into the buffer lapse."""
    if buffer.size + size >= buffer.capacity:
        buffer.reallocate(max(buffer.size + size + 64, buffer.capacity + buffer.capacity // 2))
    buffer.size += size
    return buffer.data + buffer.size - size


cdef enum:
    STEPS_PER_POLL = 1 << 15


cdef struct Pace:
    SignalPoll poll
    Py_ssize_t steps


cdef inline Pace start_pace() noexcept nogil:
    cdef Pace pace
    pace.poll, pace.steps = start_polling(), 0
    return pace


cdef inline int tick(Pace* pace, Py_ssize_t steps) except -1 nogil:
    """Count steps of a few nanoseconds each, and raise if Ctrl-C was pressed."""
    cdef SignalPoll poll
    pace.steps += steps
    if pace.steps >= STEPS_PER_POLL:
        poll = pace.poll  # Through a copy, so that the caller can keep `steps` in a register.
        poll_signals(&poll)
        pace.poll, pace.steps = poll, 0
    return 0
