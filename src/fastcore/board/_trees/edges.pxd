"""One node of a search tree, which is a row of edges: its priors, and its choice of action."""

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.random cimport next_random


cdef enum:
    NO_NODE = 0  # The pool's first node is never used.
    ILLEGAL = -1  # In place of a prior.
    CONCENTRATION = 10  # The sum of the noise's alphas.
    STICKS = 128  # These leave a few millionths of the noise, which the last one takes.
    NOISE_NANOSECONDS = 4 * STICKS * CONCENTRATION
    FEW_ACTIONS = 16
    RECIPROCALS = 2048  # The size of a table of 1 / n, which has 0 for n = 0.
    CLEAR_LEAD = 1024  # In units of a score's last place. An estimate errs by under 30.

cdef struct Edge:
    double prior
    double total  # Of the values backed up, for the side that takes this action.
    int32_t visits  # In a spare node's first edge, the next spare node.
    int32_t child  # Negative if the game is over there. A Game makes no such node.


cdef inline int64_t bits_of(double number) noexcept nogil:
    cdef int64_t bits = 0
    memcpy(&bits, &number, sizeof(bits))
    return bits


cdef inline int clear_best(
    const Edge* edges, int count, int visits, double c_puct, const double* reciprocals
) noexcept nogil:
    """`best_action` by estimates, with no division or branch. It is -1 unless one clearly leads."""
    cdef int action, n
    cdef double exploration = c_puct * sqrt(1.0 + visits), score
    cdef int64_t rank, first = 0, second = 0
    if count > FEW_ACTIONS or visits >= RECIPROCALS - 1:
        return -1
    for action in range(count):
        n = edges[action].visits
        score = exploration * edges[action].prior * reciprocals[n + 1]
        # Adding 2 makes a score positive, so that its bits sort as it does.
        rank = bits_of(score + (edges[action].total * reciprocals[n] + 2))
        rank = rank & -FEW_ACTIONS | action  # The last four bits make way for the action.
        rank &= ~(bits_of(edges[action].prior) >> 63)  # An illegal prior's sign clears the rank.
        first, second = max(first, rank), max(second, min(first, rank))
    return first & (FEW_ACTIONS - 1) if first - second > CLEAR_LEAD else -1


cdef inline int best_action(const Edge* edges, int count, int visits, double c_puct) noexcept nogil:
    cdef int action, best = 0
    cdef double score, highest = -INFINITY, exploration = sqrt(1.0 + visits)
    for action in range(count):
        if edges[action].prior >= 0:
            score = c_puct * edges[action].prior * exploration
            if edges[action].visits:
                score /= 1 + edges[action].visits
                score += edges[action].total / edges[action].visits
            best = action if score > highest else best
            highest = max(highest, score)
    return best


cdef inline bint set_priors(Edge* edges, int count, const double* priors) noexcept nogil:
    """Rescale the priors over the legal actions. Returns whether they are usable."""
    cdef int action, legal_count = 0
    cdef bint usable = True, legal
    cdef double total = 0, prior
    for action in range(count):
        prior, legal = priors[action], edges[action].prior != ILLEGAL
        usable &= prior >= (0 if legal else -INFINITY)  # NaN is neither.
        total += prior if legal else 0
        legal_count += legal
    if not (usable and total < INFINITY):
        return False
    for action in range(count):
        prior = fabs(priors[action]) / total if total else 1.0 / legal_count  # Never -0.
        edges[action].prior = prior if edges[action].prior != ILLEGAL else ILLEGAL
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
        if edges[action].prior != ILLEGAL:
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
