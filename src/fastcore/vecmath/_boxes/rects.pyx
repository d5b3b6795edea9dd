"""Reads pygame's Rects as sequences. NumPy would take many times as long as the whole search."""

from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.sequence cimport PySequence_Check, PySequence_ITEM

from fastcore.vecmath._particles.cloud cimport address

import numpy as np

from fastcore.runtime.checks import brief


def read_rows(str name, tuple rows):
    """At least one row, as an array. None if it takes NumPy to read their numbers."""
    cdef Py_ssize_t width = length_of(name, rows[0], 0), i, k
    cdef int overflow = 0
    if width != 4 and width != 6:
        return None
    array = np.empty((len(rows), width))
    cdef double* out = <double*>address(array)
    for i in range(len(rows)):
        row = rows[i]
        if length_of(name, row, i) != width:
            raise ValueError(f"{name}[{i}] must have {width} numbers, not {brief(row)}")
        for k in range(width):
            number = PySequence_ITEM(row, k)
            if type(number) is int:
                out[k] = PyLong_AsLongLongAndOverflow(number, &overflow)
                if overflow:
                    return None
            elif type(number) is float:
                out[k] = PyFloat_AS_DOUBLE(number)
            else:
                return None
        out += width
    return array


cdef inline Py_ssize_t length_of(str name, row, Py_ssize_t index) except -1:
    if not PySequence_Check(row):
        raise TypeError(f"{name}[{index}] must be a Rect or (x, y, w, h), not {brief(row)}")
    return len(row)
