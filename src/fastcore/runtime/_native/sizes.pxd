"""Sizes in whole units. No size is negative, and every unit is positive."""


cdef inline Py_ssize_t divide_up(Py_ssize_t size, Py_ssize_t unit) noexcept nogil:
    return (size + unit - 1) // unit


cdef inline Py_ssize_t round_up(Py_ssize_t size, Py_ssize_t unit) noexcept nogil:
    return divide_up(size, unit) * unit
