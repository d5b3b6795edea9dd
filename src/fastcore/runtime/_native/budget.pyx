"""The slow path of `spend`. `budget.pxd` describes it."""

from cpython.exc cimport PyErr_CheckSignals


cdef extern from "fastcore/runtime/_native/gil.h" nogil:
    bint holds_gil()


class OutOfTime(TimeoutError):
    """A search has reached its own limit. No public call lets this out.

    So a TimeoutError from a user's signal handler or `progress` is never mistaken for it.
    """


cdef double look_at_clock(double signals_due, double deadline, PyObject* listener) except -1 nogil:
    """Returns when signals are next due."""
    cdef double now = perf_counter()
    if signals_due == 0:
        signals_due = now + MILLISECONDS_BETWEEN_SIGNALS / 1e3
    elif now >= signals_due:
        answer_signals(holds_gil(), listener)
        signals_due = perf_counter() + MILLISECONDS_BETWEEN_SIGNALS / 1e3
    if now >= deadline:
        with gil:
            raise OutOfTime
    return signals_due


cdef int answer_signals(bint caller_holds_gil, PyObject* listener) except -1 with gil:
    if caller_holds_gil:
        with nogil:  # Other threads get a turn.
            pass
    PyErr_CheckSignals()
    if listener != NULL:
        (<object>listener)()
    return 0
