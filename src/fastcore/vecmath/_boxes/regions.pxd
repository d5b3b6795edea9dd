"""Cuts space in two, again and again, until so few boxes share a region that all can be tested.

A box that lies across a cut goes to both sides. A pair belongs to the one region that holds the low
corner of its overlap.
"""

from libc.stdint cimport uint32_t

from fastcore.runtime._native.buffer cimport Buffer


# One set of boxes, or two. Each box has its low edges, and then its high ones.
cdef struct Boxes:
    const double* edges[2]
    int sets, axes


cdef struct Region:
    double[3] corner  # Its low one.
    Py_ssize_t first  # Where its members begin: those of one set, and then of the other.
    Py_ssize_t[2] counts


# The regions that are still to search. The last is next, and its members come last.
cdef struct Stack:
    Buffer* regions
    Buffer* members  # Indices of boxes, which ascend within each set of a region.


cdef enum Outcome:
    WHOLE, CUT, NO_MEMORY


# Replaces the last region by its two parts, unless that would save too few tests.
cdef Outcome cut_last(Stack stack, const Boxes* boxes) noexcept nogil


cdef inline Region* last_region(Stack stack) noexcept nogil:
    return <Region*>(stack.regions.data + stack.regions.size) - 1


cdef inline uint32_t* members_of(Stack stack, const Region* region, int which) noexcept nogil:
    return <uint32_t*>stack.members.data + region.first + which * region.counts[0]


cdef inline Py_ssize_t size_of(const Region* region) noexcept nogil:
    return region.counts[0] + region.counts[1]
