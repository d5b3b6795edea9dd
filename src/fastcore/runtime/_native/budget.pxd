"""Lets a long loop answer Ctrl-C and keep to a deadline, with or without the GIL.

A loop starts a budget, and then `spend`s a rough cost of each piece of work, in nanoseconds. That
is a subtraction, until enough has been spent to repay a look at the clock. A guess that is ten
times out does no harm. A single piece should take less than 50 ms.
"""

from cpython.ref cimport PyObject
from cpython.time cimport perf_counter
from libc.math cimport INFINITY
from libc.stdint cimport int64_t


cdef enum:
    NANOSECONDS_BETWEEN_LOOKS = 100_000
    # Taking the GIL can cost 5 ms while another thread runs Python, so it is taken rarely.
    MILLISECONDS_BETWEEN_SIGNALS = 40


cdef struct Budget:
    int64_t left  # Nanoseconds of work until the next look at the clock.
    double signals_due  # 0 until the first look, so that a short call never reads the clock.
    double deadline
    # NULL, or a function of no arguments that is called whenever signals are answered. It can
    # report progress, and what it raises ends the loop. The owner keeps a reference to it.
    PyObject* listener


cdef double look_at_clock(double signals_due, double deadline, PyObject* listener) except -1 nogil


cdef inline Budget budget_until(double deadline) noexcept nogil:
    """The deadline is a value of `time.perf_counter`, the one clock that is fine on Windows."""
    return Budget(NANOSECONDS_BETWEEN_LOOKS, 0, deadline, NULL)


cdef inline Budget start_budget() noexcept nogil:
    return budget_until(INFINITY)


cdef inline int spend(Budget* budget, int64_t nanoseconds) except -1 nogil:
    """Raise OutOfTime, or what a signal handler or the listener raises. Not for parallel tasks."""
    budget.left -= nanoseconds
    if budget.left <= 0:
        # The fields go by value, so that the caller can keep `left` in a register.
        budget.signals_due = look_at_clock(budget.signals_due, budget.deadline, budget.listener)
        budget.left = NANOSECONDS_BETWEEN_LOOKS
    return 0
