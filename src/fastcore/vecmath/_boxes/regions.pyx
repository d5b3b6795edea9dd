# fastcore: hot loops
"""`regions.pxd` describes this."""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.buffer cimport try_reserve
from fastcore.vecmath._particles.extremes cimport larger, smaller


cdef extern from "fastcore/vecmath/_boxes/overlaps.h":
    enum:
        BLOCK


cdef enum:
    BOX_COST = 32  # What an attempt at a cut costs for each box, in tests of a pair.
    SAMPLES = 8
    MOST_ATTEMPTS = 48
    # In a region of over LARGE boxes, further cuts are tried on POLLED of each set first. Failing
    # on all of them, time after time, would hold up Ctrl-C.
    LARGE = 1 << 16
    POLLED = 1024

# A cut must leave no more than this share of the tests.
cdef double MOST_LEFT = 0.9


cdef struct Cut:
    int axis
    double place


cdef inline double tests_in(const Region* region, const Boxes* boxes) noexcept nogil:
    return <double>region.counts[0] * region.counts[boxes.sets - 1] * boxes.sets / 2


cdef Outcome cut_last(Stack stack, const Boxes* boxes) noexcept nogil:
    cdef Region whole = last_region(stack)[0], lower, upper
    cdef Py_ssize_t size = size_of(&whole), attempt = 0
    cdef double tests = tests_in(&whole, boxes)
    cdef Cut cut
    if min(whole.counts[0], whole.counts[boxes.sets - 1]) <= BLOCK:
        return WHOLE
    if not (
        try_reserve(stack.members, whole.first + 3 * size + 2, sizeof(uint32_t))
        and try_reserve(stack.regions, stack.regions.size + sizeof(Region), 1)
    ):
        return NO_MEMORY
    while attempt < MOST_ATTEMPTS and tests > attempt * BOX_COST * size:
        if attempt:
            cut = at_an_edge(stack, &whole, boxes, attempt)
        else:
            cut = central(stack, &whole, boxes)
        attempt += 1
        if not fabs(cut.place) < INFINITY:
            continue
        if attempt > 1 and size > LARGE and share_left(stack, &whole, boxes, cut) > MOST_LEFT:
            continue
        lower = upper = whole
        upper.first, lower.first = whole.first + size, whole.first + 2 * size + 1
        upper.corner[cut.axis] = larger(cut.place, whole.corner[cut.axis])
        share_out(stack, &whole, boxes, cut, &lower, &upper)
        if tests_in(&lower, boxes) + tests_in(&upper, boxes) <= MOST_LEFT * tests:
            move_members(stack, &upper, whole.first)
            last_region(stack)[0] = upper
            stack.regions.size += sizeof(Region)
            last_region(stack)[0] = lower
            return CUT
    return WHOLE


cdef inline void move_members(Stack stack, Region* region, Py_ssize_t first) noexcept nogil:
    cdef uint32_t* members = <uint32_t*>stack.members.data
    memcpy(members + first, members + region.first, size_of(region) * sizeof(uint32_t))
    region.first = first


cdef Cut central(Stack stack, const Region* region, const Boxes* boxes) noexcept nogil:
    """At the mean centre of some boxes, on the axis along which they have most room."""
    cdef int which = region.counts[1] > region.counts[0], axes = boxes.axes, axis, n
    cdef const uint32_t* members = members_of(stack, region, which)
    cdef const double* box
    cdef double low, high, lows, highs, room, most = -INFINITY
    cdef Cut cut = Cut(0, INFINITY)
    for axis in range(axes):
        low, high, lows, highs = INFINITY, -INFINITY, 0, 0
        for n in range(SAMPLES):
            box = boxes.edges[which] + axis
            box += <size_t>members[<size_t>region.counts[which] * n // SAMPLES] * 2 * axes
            low, high = smaller(low, box[0]), larger(high, box[0])
            lows, highs = lows + box[0], highs + box[axes]
        room = high - low - (highs - lows) / SAMPLES
        if room > most:
            most, cut = room, Cut(axis, (lows + highs) / (2 * SAMPLES))
    return cut


cdef inline const double* scattered(
    Stack stack, const Region* region, const Boxes* boxes, int which, uint64_t n
) noexcept nogil:
    """The edges of the n-th sample of a set. Multiples of the golden ratio spread the samples."""
    cdef uint64_t fraction = <uint32_t>(n * 0x9E3779B9U)
    cdef size_t box = members_of(stack, region, which)[fraction * region.counts[which] >> 32]
    return boxes.edges[which] + box * 2 * boxes.axes


cdef double share_left(
    Stack stack, const Region* region, const Boxes* boxes, Cut cut
) noexcept nogil:
    """An estimate of the share of the tests that a cut would leave."""
    cdef double[2] below = [0, 0], above = [0, 0]
    cdef const double* box
    cdef int last = boxes.sets - 1, which, n
    for which in range(boxes.sets):
        for n in range(POLLED):
            box = scattered(stack, region, boxes, which, n) + cut.axis
            below[which] += box[0] < cut.place
            above[which] += box[boxes.axes] > cut.place
    return (below[0] * below[last] + above[0] * above[last]) / (POLLED * POLLED)


cdef Cut at_an_edge(
    Stack stack, const Region* region, const Boxes* boxes, uint64_t attempt
) noexcept nogil:
    """The median edge of three scattered boxes. Attempts take each axis, side and set in turn."""
    cdef int axes = boxes.axes, edge = attempt % (2 * axes), n
    cdef int which = attempt // (2 * axes) % boxes.sets
    cdef double[3] at
    for n in range(3):
        at[n] = scattered(stack, region, boxes, which, 3 * attempt + n)[edge]
    return Cut(edge % axes, larger(smaller(at[0], at[1]), smaller(larger(at[0], at[1]), at[2])))


cdef void share_out(
    Stack stack, const Region* whole, const Boxes* boxes, Cut cut, Region* lower, Region* upper
) noexcept nogil:
    """Each box is written to both parts and counted where it belongs, so there is no branch."""
    cdef Py_ssize_t axes = boxes.axes, width = 2 * axes, below, above, i
    cdef const uint32_t* members
    cdef const double* lows
    cdef const double* highs
    cdef uint32_t* to_lower
    cdef uint32_t* to_upper
    cdef uint32_t box
    cdef int which
    for which in range(boxes.sets):
        members, lows = members_of(stack, whole, which), boxes.edges[which] + cut.axis
        to_lower, to_upper = members_of(stack, lower, which), members_of(stack, upper, which)
        highs, below, above = lows + axes, 0, 0
        for i in range(whole.counts[which]):
            box = members[i]
            to_lower[below] = to_upper[above] = box
            below += lows[box * width] < cut.place
            above += highs[box * width] > cut.place
        lower.counts[which], upper.counts[which] = below, above
