"""Lets a loop without the GIL keep to a deadline, which is a value of `time.monotonic`."""

from cpython.time cimport monotonic

from fastcore.words._trie.buffer cimport Pace, tick


cdef inline int tick_until(Pace* pace, Py_ssize_t steps, double deadline) except -1 nogil:
    """Like `tick`, and raise TimeoutError once the deadline has passed."""
    tick(pace, steps)
    if pace.steps == 0 and monotonic() >= deadline:
        with gil:
            raise TimeoutError()
    return 0
