"""Cuts space, again and again, until so few boxes share a region that all can be tested.

A box that lies across a cut goes to both sides. A pair belongs to the one region that holds the low
corner of its overlap. docs/internals/vecmath.md explains the two kinds of cut.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Buffer


cdef extern from "fastcore/vecmath/_boxes/overlaps.h" nogil:
    enum:
        BLOCK, ROWS, MOST_CELLS, MOST_WALLS, EARLY, INDEX

    ctypedef struct Choice:
        const double* edges
        const uint32_t* members
        int count, axes

    ctypedef struct BoxGrid:
        double[3] origin
        double[3] scale
        int[3] cells
        int wall_count
        const double (*walls)[3]

    ctypedef struct Hit:
        uint64_t columns, row

    ctypedef struct OverlapKernels:
        void (*locate)(const Choice*, const BoxGrid*, uint8_t*) noexcept nogil
        void (*share)(
            const Choice*, const BoxGrid*, const uint8_t*, Py_ssize_t*, uint32_t*
        ) noexcept nogil
        int (*meet)(const Choice*, const Choice*, int, Hit*) noexcept nogil


cdef enum:
    BOX_COST = 5  # The nanoseconds to pass a box by a cut, or to write a pair.


# The edges of both sets, as a `Choice` has them. They are the same if there is only one.
cdef struct Boxes:
    const double* edges[2]
    int axes
    const OverlapKernels* kernels


cdef struct Region:
    Py_ssize_t first  # Where its members begin: those of one set, and then of the other.
    Py_ssize_t[2] counts
    int sets  # If it is 1, the members meet each other.
    int axis  # On the axes before this one, all its pairs overlap.
    double copies  # By how many times the grids above it have multiplied the members.


# The regions that are still to search. The last is next, and its members come last.
cdef struct Stack:
    Buffer* regions
    Buffer* members
    Buffer* notes  # What a cut notes about each member.


cdef enum:
    WHOLE, CUT, NO_MEMORY


# Replaces the last region by those of its parts that may hold a pair, unless it is best tested
# whole. The parts do not depend on the team. Only the budget raises, and it may be NULL.
cdef int cut_last(Stack stack, const Boxes* boxes, int team, Budget* budget) except -1 nogil


cdef inline Region* last_region(Stack stack) noexcept nogil:
    return <Region*>(stack.regions.data + stack.regions.size) - 1


cdef inline uint32_t* members_of(Stack stack, const Region* region, int which) noexcept nogil:
    return <uint32_t*>stack.members.data + region.first + which * region.counts[0]


cdef inline Py_ssize_t size_of(const Region* region) noexcept nogil:
    return region.counts[0] + region.counts[1]
