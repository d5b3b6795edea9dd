"""Sorts the caller's points by cell, on all threads. Points of one cell keep their order."""

from cython cimport floating

from fastcore.runtime._native.budget cimport Budget
from fastcore.vecmath._particles.cells cimport Bounds, Grid, Sorted
from fastcore.vecmath._particles.scratch cimport Scratch


cdef struct Team:
    int size
    Budget budget


# A contiguous array of the caller's, of floats if `single` and otherwise of doubles.
cdef struct Table:
    const void* data
    Py_ssize_t rows, columns
    bint single


# Rows that are to be sorted along with the points, and what sorting finds out on the way.
cdef struct Values:
    Table table
    void* rows  # Sorted.
    bint finite
    bint narrow  # Cleared unless the rough coordinates are as `narrow` in sums.h demands.


# Widens the bounds to hold the points. If any lies outside the box, whose sides may be infinite,
# `points` first becomes a wrapped copy. Returns False at once if a coordinate is not finite.
cdef int take_in(
    Table* points, Bounds* bounds, const double* box, Team* team, Scratch scratch
) except -1 nogil
# There must be at least one point. `values` may be NULL.
cdef int sort_points(
    Sorted* out, Table points, Values* values, const Grid* grid, Team* team, Scratch scratch
) except -1 nogil


cdef inline bint fits_narrow(floating size) noexcept nogil:
    return (size >= <floating>2.0**-39) & (size <= <floating>2.0**60)
