"""One budget for all the parts of a search that run on one thread."""

cimport cython
from cpython.ref cimport PyObject

from fastcore.runtime._native.budget cimport budget_until


@cython.final
cdef class Pace:
    def __cinit__(self, double deadline):
        self.budget = budget_until(deadline)

    def listen(self, listener):
        """Have the work call this several times a second, or nothing if it is None."""
        self.listener = listener
        self.budget.listener = NULL if listener is None else <PyObject*>listener

    def cancel(self):
        """Have the work raise OutOfTime. Any thread may call this."""
        self.budget.deadline = 0
