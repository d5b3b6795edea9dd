from cpython.ref cimport PyObject

from fastcore.runtime._native.budget cimport Budget, budget_until


cdef inline Budget budget_of(allowance) except *:
    """For a compiled loop that keeps to an `Allowance`, which must outlive the loop."""
    allowance()  # A short loop never calls its listener, and many may come in a row.
    cdef Budget budget = budget_until(allowance.hard_deadline)
    budget.listener = <PyObject*>allowance
    return budget
