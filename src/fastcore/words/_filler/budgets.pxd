from cpython.ref cimport PyObject

from fastcore.runtime._native.budget cimport Budget, budget_until


cdef inline Budget budget_of(allowance) except *:
    """For a loop of indexing that keeps to an `Allowance`, which must outlive the loop."""
    allowance()  # A short loop never calls its listener, and many may come in a row.
    cdef Budget budget = budget_until(allowance.indexing_deadline)
    budget.listener = <PyObject*>allowance
    return budget
