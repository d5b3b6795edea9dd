"""A binary tree of bodies. A cell is a tight box, which is split across its longest side."""

from libc.stdint cimport uint32_t

from fastcore.vecmath._particles.scratch cimport Scratch
from fastcore.vecmath._particles.sorting cimport Team


cdef extern from "fastcore/vecmath/_field/moments.h" nogil:
    enum:
        LEAF
        TERMS

    ctypedef struct Source:
        double[3] centre
        double radius, strength, spread, slack
        uint32_t child, first, count
        bint is_round
        double[3] rest
        float* moments


# Laid out as pull.h says.
cdef struct Bodies:
    void* lines
    Py_ssize_t count, stride
    int dimensions
    bint single


cdef struct Cell:
    double[3] low
    double[3] high
    uint32_t child, first, count  # The second child follows the first. A leaf has 0.


cdef struct Tree:
    Bodies bodies  # Sorted, so that those of a cell are side by side. 2 * LEAF more may be read.
    uint32_t* index  # Each one's place in the caller's array.
    Cell* cells  # Level by level.
    Source* sources  # One for each cell, unless the bodies are only targets.
    int roots  # 2 if the negative strengths have a tree of their own.
    Py_ssize_t levels


# Returns False if the strengths or the lengths are past the range in which a walk can work.
cdef int build(
    Tree* tree, Bodies given, bint as_sources, Team* team, Scratch scratch
) except -1 nogil


cdef inline double item(const Bodies* bodies, int line, Py_ssize_t i) noexcept nogil:
    i += line * bodies.stride
    return (<const float*>bodies.lines)[i] if bodies.single else (<const double*>bodies.lines)[i]


cdef inline double squared(const double* way) noexcept nogil:
    return way[0] * way[0] + way[1] * way[1] + way[2] * way[2]


cdef inline double longest_side(const Cell* cell) noexcept nogil:
    return max(cell.high[0] - cell.low[0], cell.high[1] - cell.low[1], cell.high[2] - cell.low[2])
