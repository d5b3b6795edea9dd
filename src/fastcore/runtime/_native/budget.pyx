"""The slow path of `spend`. `budget.pxd` describes it."""

from cpython.exc cimport PyErr_CheckSignals


cdef extern from "fastcore/runtime/_native/gil.h" nogil:
    bint holds_gil()


cdef double look_at_clock(double signals_due, double deadline) except -1 nogil:
    """Returns when signals are next due."""
    cdef double now = monotonic()
    if signals_due == 0:
        signals_due = now + MILLISECONDS_BETWEEN_SIGNALS / 1e3
    elif now >= signals_due:
        answer_signals(holds_gil())
        signals_due = monotonic() + MILLISECONDS_BETWEEN_SIGNALS / 1e3
    if now >= deadline:
        raise TimeoutError
    return signals_due


cdef int answer_signals(bint caller_holds_gil) except -1 with gil:
    if caller_holds_gil:
        with nogil:  # Other threads get a turn.
            pass
    return PyErr_CheckSignals()
