"""PUCT on many trees at once. pyref.board.Search defines it.

A round has two halves. `descend` finds a leaf in each tree and changes none of them. The caller has
the leaves judged, and `grow` then adds them and backs their values up. So a round that fails in
between leaves no trace.

A node is a row of edges, one for each action. All the trees take their nodes from one pool.
"""

cimport cython
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t

from fastcore.board._batch.moves cimport BitboardRules
from fastcore.board._position.bitboards cimport Layout, has_room, landing_cell, outcome_after, place
from fastcore.board._position.position cimport DRAWN, MAX_CELLS, OPEN
from fastcore.runtime._native.budget cimport spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, no_memory, reserve, try_reserve
from fastcore.runtime._native.random cimport mix64, next_random


cdef enum:
    NO_NODE = 0  # The pool's first node is never used.
    ILLEGAL = -1  # In place of a prior.
    NANOSECONDS_AN_EDGE = 4
    BYTES_AHEAD = 1 << 26  # The most that is reserved before it is needed.
    CONCENTRATION = 10  # The sum of the noise's alphas.
    STICKS = 128  # These leave a few millionths of the noise, which the last one takes.

cdef enum:  # In place of a leaf's row in the batch:
    IDLE = -1  # The tree sits this round out.
    WON = -2  # The last move won.
    TIED = -3

cdef double LARGEST_VALUE = 1.001  # A network's rounding may take a value a little beyond 1.

cdef struct Edge:
    double prior
    double total  # Of the values backed up, for the side that takes this action.
    int32_t visits  # In a spare node's first edge, the next spare node.
    int32_t child

cdef struct Tree:
    int32_t root
    int32_t visits  # The sum over the root's edges.
    bint has_noise
    int depth  # Of this round's leaf.
    Py_ssize_t leaf
    uint64_t random


@cython.final
cdef class Forest:
    cdef readonly object roots  # Positions. They change only in the same call as the trees do.
    cdef Layout layout
    cdef double c_puct, noise
    cdef Py_ssize_t count
    cdef Arena arena
    cdef Tree* trees
    cdef Py_ssize_t* paths  # [depth, tree]: the edges down to this round's leaves.
    cdef Buffer* pool
    cdef Py_ssize_t node_count
    cdef int32_t spare  # The first in a list of subtrees that are no longer needed.

    def __cinit__(
        self, BitboardRules rules not None, roots, double c_puct, double noise, uint64_t seed
    ):
        cdef Py_ssize_t index, count = len(roots.stones)
        self.layout, self.count, self.c_puct, self.noise = rules.layout, count, c_puct, noise
        self.roots, self.arena = roots, Arena()
        self.trees = <Tree*>self.arena.zeros(count, sizeof(Tree))
        self.paths = <Py_ssize_t*>self.arena.unset(count, self.layout.size * sizeof(Py_ssize_t))
        self.pool, self.node_count = self.arena.buffer(), 1
        with nogil:
            budget = start_budget()
            for index in range(count):
                self.trees[index].random = mix64(mix64(seed) + index)
                spend(&budget, NANOSECONDS_AN_EDGE)

    def prepare(self, int simulations):
        """Before a run, once the roots are there: add their noise, and save growing the pool."""
        cdef Py_ssize_t index
        cdef Tree* tree
        cdef size_t each = self.layout.actions * sizeof(Edge)
        cdef size_t ahead = <size_t>min(<double>simulations * self.count, BYTES_AHEAD // each)
        for index in range(self.count):
            if self.trees[index].visits >= INT32_MAX - simulations:
                raise ValueError(f"a root can have at most {INT32_MAX - 1:,} visits")
        with nogil:
            if not self.spare:
                try_reserve(self.pool, self.node_count + ahead, each)
            budget = start_budget()
            for index in range(self.count if self.noise else 0):
                tree = self.trees + index
                if tree.root and not tree.has_noise:
                    self.add_noise(tree)
                    spend(&budget, NANOSECONDS_AN_EDGE * STICKS * CONCENTRATION)

    def descend(self, uint64_t[:, ::1] leaves, bint only_roots):
        """Write the unfinished leaves to the start of `leaves`, and return how many there are.

        With `only_roots`, the leaves are the roots that have no node yet.
        """
        cdef const uint64_t[:, ::1] roots = self.roots.stones
        cdef const uint8_t[::1] outcomes = self.roots.outcomes
        cdef Py_ssize_t index, found = 0
        cdef int word, outcome
        cdef Tree* tree
        with nogil:
            budget = start_budget()
            for index in range(self.count):
                tree = self.trees + index
                tree.leaf, tree.depth = IDLE, 0
                if not outcomes[index] and only_roots == (tree.root == NO_NODE):
                    for word in range(roots.shape[1]):
                        leaves[found, word] = roots[index, word]
                    outcome = OPEN if only_roots else self.walk(index, &leaves[found, 0])
                    tree.leaf = found if outcome == OPEN else TIED if outcome == DRAWN else WON
                    found += outcome == OPEN
                spend(&budget, NANOSECONDS_AN_EDGE * (1 + tree.depth * self.layout.actions))
        return found

    def check(self, const uint64_t[:, ::1] leaves, double[:, ::1] priors, double[::1] values):
        """Rescale the priors over the legal actions. Returns the first leaf at fault, or -1."""
        cdef Py_ssize_t leaf, fault = -1
        with nogil:
            budget = start_budget()
            for leaf in range(leaves.shape[0]):
                if not (
                    fabs(values[leaf]) <= LARGEST_VALUE
                    and rescale(&self.layout, &leaves[leaf, 0], &priors[leaf, 0])
                ):
                    fault = leaf
                    break
                values[leaf] = min(max(values[leaf], -1.0), 1.0)
                spend(&budget, NANOSECONDS_AN_EDGE * self.layout.actions)
        return fault

    def grow(self, const double[:, ::1] priors, const double[::1] values):
        """Finish the round, with what `check` has passed."""
        cdef Py_ssize_t index, nodes = self.node_count + len(values)
        cdef size_t each = self.layout.actions * sizeof(Edge)
        cdef int32_t node
        cdef Tree* tree
        with nogil:
            if nodes > INT32_MAX:
                no_memory(<double>nodes * each)
            reserve(self.pool, nodes, each)
            budget = start_budget()
            for index in range(self.count):
                tree = self.trees + index
                if tree.leaf >= 0:
                    node = self.new_node(&priors[tree.leaf, 0])
                    if tree.depth:
                        self.edge_on_path(index, tree.depth - 1).child = node
                        self.back_up(index, -values[tree.leaf])
                    else:
                        tree.root = node
                elif tree.leaf != IDLE:
                    self.back_up(index, tree.leaf == WON)
                spend(&budget, NANOSECONDS_AN_EDGE * (self.layout.actions + tree.depth))

    def advance(self, const int64_t[::1] actions, after):
        """Move each unfinished root down its action. `after` is what those actions make."""
        cdef const uint8_t[::1] outcomes = self.roots.outcomes
        cdef Py_ssize_t index
        cdef Tree* tree
        cdef Edge* edge
        cdef int32_t old_root
        self.roots = after
        with nogil:
            for index in range(self.count):
                tree = self.trees + index
                if tree.root and not outcomes[index]:
                    old_root, edge = tree.root, self.edges(tree.root) + actions[index]
                    # The visit that made the child went no further.
                    tree.root, tree.visits = edge.child, edge.visits - 1 if edge.child else 0
                    tree.has_noise, edge.child = False, NO_NODE
                    self.discard(old_root)

    def read_roots(self, int64_t[:, ::1] visits, double[::1] totals):
        """Into zeroed arrays: each edge's visits, and the sum of all that was backed up."""
        cdef Py_ssize_t index
        cdef int action
        cdef const Edge* edges
        with nogil:
            budget = start_budget()
            for index in range(self.count):
                if self.trees[index].root:
                    edges = self.edges(self.trees[index].root)
                    for action in range(self.layout.actions):
                        visits[index, action] = edges[action].visits
                        totals[index] += edges[action].total
                spend(&budget, NANOSECONDS_AN_EDGE * self.layout.actions)

    cdef inline Edge* edges(self, Py_ssize_t node) noexcept nogil:
        return <Edge*>self.pool.data + node * self.layout.actions

    cdef inline Edge* edge_on_path(self, Py_ssize_t index, int depth) noexcept nogil:
        return <Edge*>self.pool.data + self.paths[depth * self.count + index]

    cdef inline int walk(self, Py_ssize_t index, uint64_t* stones) noexcept nogil:
        """Play from a root's stones down to an edge without a child. Returns the outcome there."""
        cdef Tree* tree = self.trees + index
        cdef Py_ssize_t node = tree.root
        cdef int action, cell = 0, depth = 0, visits = tree.visits
        cdef const Edge* edges
        while node:
            edges = self.edges(node)
            action = best_action(edges, self.layout.actions, visits, self.c_puct)
            self.paths[depth * self.count + index] = node * self.layout.actions + action
            cell = landing_cell(&self.layout, stones, action)
            place(&self.layout, stones, cell, stones)
            node, visits, depth = edges[action].child, edges[action].visits - 1, depth + 1
        tree.depth = depth
        return outcome_after(&self.layout, stones, cell)

    cdef inline void back_up(self, Py_ssize_t index, double value) noexcept nogil:
        """`value` is for the side that made the last move of the path."""
        cdef int depth
        cdef Edge* edge
        for depth in range(self.trees[index].depth - 1, -1, -1):
            edge = self.edge_on_path(index, depth)
            edge.visits += 1
            edge.total += value
            value = -value
        self.trees[index].visits += 1

    cdef inline void discard(self, int32_t node) noexcept nogil:
        """Its subtree is taken apart only as `new_node` needs it, so this costs no walk."""
        self.edges(node).visits, self.spare = self.spare, node

    cdef inline int32_t new_node(self, const double* priors) noexcept nogil:
        cdef int32_t node = self.spare
        cdef int action
        cdef Edge* edges = self.edges(node or self.node_count)
        if node:
            self.spare = edges.visits
            for action in range(self.layout.actions):
                if edges[action].child:
                    self.discard(edges[action].child)
        else:
            node = self.node_count
            self.node_count += 1
        for action in range(self.layout.actions):
            edges[action] = Edge(priors[action], 0, 0, NO_NODE)
        return node

    cdef void add_noise(self, Tree* tree) noexcept nogil:
        """Break sticks off the noise's share, and give each to a legal action at random.

        If a stick is the least of CONCENTRATION uniform fractions of what is left, the sums are
        Dirichlet. That needs no logarithm, whose last bit would depend on the C library.
        """
        cdef Edge* edges = self.edges(tree.root)
        cdef Edge* legal[MAX_CELLS]
        cdef int action, stick, count = 0
        cdef uint64_t least
        cdef double length, left = self.noise
        for action in range(self.layout.actions):
            if edges[action].prior != ILLEGAL:
                edges[action].prior *= 1 - self.noise
                legal[count] = edges + action
                count += 1
        for stick in range(STICKS):
            least = ~0ULL
            for _ in range(CONCENTRATION):
                least = min(least, next_random(&tree.random))
            length = left if stick == STICKS - 1 else left * (least >> 11) / (1ULL << 53)
            legal[(next_random(&tree.random) >> 32) * count >> 32].prior += length
            left -= length
        tree.has_noise = True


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


cdef inline bint rescale(
    const Layout* layout, const uint64_t* stones, double* priors
) noexcept nogil:
    """Whether the priors are usable. If they are, they become a node's."""
    cdef int action, count = 0
    cdef double total = 0
    for action in range(layout.actions):
        if has_room(layout, stones, action):
            if priors[action] < 0:
                return False
            total += priors[action]
            count += 1
        elif priors[action] != priors[action]:
            return False
    if not total < INFINITY:
        return False
    for action in range(layout.actions):
        if not has_room(layout, stones, action):
            priors[action] = ILLEGAL
        else:
            priors[action] = priors[action] / total if total else 1.0 / count
    return True
