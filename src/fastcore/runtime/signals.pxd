"""Lets a loop that runs without the GIL answer Ctrl-C."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic


cdef struct SignalPoll:
    double due


cdef inline SignalPoll start_polling() noexcept nogil:
    # Taking the GIL can cost 5 ms while another thread runs Python, so it is taken rarely.
    return SignalPoll(monotonic() + 0.04)


cdef inline int poll_signals(SignalPoll* poll) except -1 nogil:
    """Run Python's signal handlers if it is time to, and raise what they raise.

    This reads the clock. Call it from the calling thread, outside any parallel region, after
    every 10 microseconds to 50 milliseconds of work.
    """
    if monotonic() >= poll.due:
        with gil:
            PyErr_CheckSignals()
        poll[0] = start_polling()
    return 0
