"""The edges of one node of a search tree: their priors, and the choice among them."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, uint64_t

from fastcore.runtime._native.random cimport next_random


cdef enum:
    NO_NODE = 0  # The pool's first node is never used.
    CONCENTRATION = 10  # The sum of the noise's alphas.
    STICKS = 128  # These leave a few millionths of the noise, which the last one takes.
    NOISE_NANOSECONDS = 4 * STICKS * CONCENTRATION

cdef struct Edge:
    double prior
    double mean  # Of the values backed up, for the side that takes this action. -inf if illegal.
    int32_t visits
    int32_t child  # Negative if the game is over there. A Game makes no such node.


cdef inline bint is_legal(const Edge* edge) noexcept nogil:
    return edge.mean != -INFINITY


cdef inline int best_edge(const Edge* edges, int count, int visits, double c_puct) noexcept nogil:
    """The loop has no branch to mispredict. In its more obvious forms, GCC makes one on ARM."""
    cdef int action, best = 0
    cdef double score, highest = -INFINITY, exploration = sqrt(1.0 + visits)
    for action in range(count):
        score = c_puct * edges[action].prior * exploration / (1 + edges[action].visits)
        score += edges[action].mean
        best = max(best, action * (score > highest))
        highest = max(score, highest)
    return best


cdef inline bint set_priors(Edge* edges, int count, const double* priors) noexcept nogil:
    """Rescale the priors over the legal actions. Returns whether they are usable."""
    cdef int action, legal_count = 0
    cdef bint usable = True, legal
    cdef double total = 0, prior
    for action in range(count):
        prior, legal = priors[action], is_legal(edges + action)
        usable &= prior >= (0 if legal else -INFINITY)  # NaN is neither.
        total += prior if legal else 0
        legal_count += legal
    if not (usable and total < INFINITY):
        return False
    for action in range(count):
        prior = priors[action] / total if total else 1.0 / legal_count
        edges[action].prior = prior if is_legal(edges + action) else 0
    return True


cdef inline void add_noise(
    Edge* edges, int count, double share, uint64_t* random, int* legal
) noexcept nogil:
    """Break sticks off the noise's share, and give each to a legal action at random.

    If a stick is the least of CONCENTRATION uniform fractions of what is left, the sums are
    Dirichlet. That needs no logarithm, whose last bit would depend on the C library. `legal` is
    room for a number for each action.
    """
    cdef int action, stick, legal_count = 0
    cdef uint64_t least
    cdef double length, left = share
    for action in range(count):
        if is_legal(edges + action):
            edges[action].prior *= 1 - share
            legal[legal_count] = action
            legal_count += 1
    for stick in range(STICKS):
        least = ~0ULL
        for _ in range(CONCENTRATION):
            least = min(least, next_random(random))
        length = left if stick == STICKS - 1 else left * (least >> 11) / (1ULL << 53)
        edges[legal[(next_random(random) >> 32) * legal_count >> 32]].prior += length
        left -= length
