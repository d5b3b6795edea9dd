"""Sorts the caller's points by cell, on all threads. Points of one cell keep their order."""

from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.vecmath._particles.cells cimport Bounds, Grid, Sorted


cdef struct Team:
    int size
    Budget budget


# A contiguous array of the caller's, of floats if `single` and otherwise of doubles.
cdef struct Table:
    const void* data
    Py_ssize_t rows, columns
    bint single


# Widens the bounds to hold the points. If any lies outside the box, whose sides may be infinite,
# `points` first becomes a wrapped copy.
cdef int take_in(
    Table* points, Bounds* bounds, const double* box, Team* team, Arena arena
) except -1 nogil
# There must be at least one point.
cdef int sort_points(
    Sorted* out, Table points, const Grid* grid, Team* team, Arena arena
) except -1 nogil
cdef void* sort_values(
    Table values, const Sorted* points, Team* team, Arena arena
) except NULL nogil
