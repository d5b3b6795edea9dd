"""Exhaustive error measurement, and the search for the best constant."""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.vecmath._roots.kernels cimport kernels


cdef enum:
    FIRST_NORMAL = 0x00800000
    FOURTH_BINADE = 0x02000000
    FIRST_INFINITE = 0x7F800000
    RUN = 1 << 12  # The floats that are measured at a time, in about a nanosecond each.
    # Outside these, some estimate is off by a fifth, which three Newton steps do not repair.
    FIRST_CANDIDATE = 0x5F000000
    CANDIDATES = 1 << 23
    MAX_WITNESSES = 1 << 12
    NANOSECONDS_A_CANDIDATE = 50


cdef struct Worst:
    double error
    uint32_t bits


cdef int scan(
    uint32_t magic, int steps, double bound, Worst* worst, Budget* budget
) except -1 nogil:
    """Find the normal float32 with the largest error, or stop at one that reaches `bound`.

    Multiplying x by 4 halves every y exactly, so errors repeat every two binades. The lowest one
    differs, as its 0.5 * x is subnormal, so three binades show all that there is. A constant that
    is far off may overflow and break the pattern, so it gets every binade.
    """
    cdef uint32_t end = FOURTH_BINADE if 0x5E800000 <= magic <= 0x60000000 else FIRST_INFINITE
    cdef uint32_t first = FIRST_NORMAL
    cdef double error
    worst.error = -1
    while first < end and worst.error < bound:
        error = kernels().worst_error(magic, steps, first, RUN)
        if error > worst.error:
            worst[0] = Worst(error, first)
        first += RUN
        spend(budget, RUN)
    while kernels().worst_error(magic, steps, worst.bits, 1) < worst.error:
        worst.bits += 1
    return 0


def worst_error(uint32_t magic, int steps):
    cdef Worst worst
    budget = start_budget()
    with nogil:
        scan(magic, steps, INFINITY, &worst, &budget)
    return worst.error


cdef struct Witnesses:
    # Inputs that were hard for some constant. A useful one moves towards the front.
    uint32_t[MAX_WITNESSES] bits
    int count


cdef bint refute(Witnesses* witnesses, uint32_t magic, int steps, double bound) noexcept nogil:
    """Whether a known hard input already shows that this constant is no better than `bound`."""
    cdef int i
    for i in range(witnesses.count):
        if kernels().worst_error(magic, steps, witnesses.bits[i], 1) >= bound:
            witnesses.bits[i], witnesses.bits[i // 2] = witnesses.bits[i // 2], witnesses.bits[i]
            return True
    return False


def best_magic(int steps):
    """Branch and bound over every candidate, since rounding gives the error many local minima.

    Going from coarse strides to fine ones finds a tight bound early.
    """
    cdef Witnesses witnesses
    cdef Worst worst
    cdef double bound = INFINITY
    cdef uint32_t best = 0, magic, stride = CANDIDATES // 2
    budget = start_budget()
    witnesses.count = 0
    with nogil:
        while stride:
            magic = FIRST_CANDIDATE + stride
            while magic < FIRST_CANDIDATE + CANDIDATES:
                if not refute(&witnesses, magic, steps, bound):
                    scan(magic, steps, bound, &worst, &budget)
                    witnesses.count = min(witnesses.count + 1, MAX_WITNESSES)
                    witnesses.bits[witnesses.count - 1] = worst.bits
                    if worst.error < bound:
                        best, bound = magic, worst.error
                magic += 2 * stride
                spend(&budget, NANOSECONDS_A_CANDIDATE)
            stride //= 2
    return best
