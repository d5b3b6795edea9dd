"""PUCT on many trees at once. pyref.board.Search defines it.

A round has three steps. `descend` finds a leaf in each tree, `add_leaves` makes nodes for them, and
`back_up` joins those to the trees, with the evaluator's answers. Only the end of the last step
changes a tree, so a round that fails leaves no trace.

A node is a `Head`, and then an edge for each action. All the trees take their nodes from one pool.
A sparse node uses only its first edges, one for each legal action. After the room for the rest come
their count and their actions.

Under a `Game`, the way down replays its moves on the root's stones. Under a user's rules, the
caller keeps a state for each node.
"""

cimport cython
from libc.math cimport INFINITY, fabs, isnan
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport abs

from fastcore.board._batch.moves cimport BitboardRules
from fastcore.board._position.bitboards cimport Layout, landing_cell, outcome_after, place
from fastcore.board._position.position cimport DRAWN, OPEN
from fastcore.board._trees.edges cimport (
    NO_NODE,
    NOISE_NANOSECONDS,
    Edge,
    add_noise,
    best_edge,
    is_legal,
    set_priors,
)
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, no_memory, reserve, try_reserve
from fastcore.runtime._native.hints cimport CACHE_LINE, prefetch
from fastcore.runtime._native.random cimport mix64
from fastcore.runtime._native.sizes cimport round_up

import numpy as np


cdef enum:
    NANOSECONDS_AN_EDGE = 4
    BYTES_AHEAD = 1 << 26  # The most that is reserved before it is needed.
    STEPS_AHEAD = 16
    LINES_AHEAD = 4  # Of a node. The processor fetches the rest of a wide one by itself.
    MOST_DENSE = 32  # Rules with more actions get sparse nodes, which earn 4× for chess.

cdef double LARGEST_VALUE = 1.001  # A network's rounding may take a value a little beyond 1.

cdef struct Head:  # About the move that made a node.
    double reward, discount  # It is worth reward + discount * value.
    double total  # Of the values backed up through it.

cdef struct Tree:
    int32_t root
    int32_t visits  # The sum over the root's edges.
    bint has_noise
    uint64_t random

cdef struct Descent:  # One tree's part in a round.
    Py_ssize_t tree
    int32_t node, visits  # Where it has got to, and the sum over that node's edges.
    int edge  # The last that it took, or -1 at a new root.
    int cell  # Where that put a Game's stone.
    double value  # On the way back up, for the side to move.

cdef struct Step:
    Py_ssize_t edge  # Its offset in the pool, which may move before the round ends.
    Descent* descent

cdef struct Leaf:
    Descent* descent
    int32_t node  # Negative if the game is over there.


@cython.final
cdef class Forest:
    # A batch whose `outcomes` are 0 for open games. It changes in the same call as the trees.
    cdef readonly object roots
    # A row for each of this round's leaves. It holds a Game's stones, or else the parent's node and
    # the action, where a new root has its tree's index in place of a node.
    cdef readonly object found
    cdef uint64_t[:, ::1] rows
    cdef bint replays, is_sparse
    cdef Layout layout
    cdef double c_puct, noise
    cdef Py_ssize_t count, actions
    cdef Arena arena
    cdef Tree* trees
    cdef Buffer* pool
    cdef size_t node_size
    cdef double* priors  # Room to gather the priors of a sparse node's actions.
    cdef readonly Py_ssize_t node_count
    cdef Buffer* spares  # The roots of subtrees that are no longer needed, with room for all nodes.
    cdef Py_ssize_t spare_count

    cdef Descent* descents
    cdef Leaf* leaves
    cdef Buffer* steps  # The edges that this round took, level by level.
    cdef Py_ssize_t descent_count, leaf_count, step_count
    cdef Py_ssize_t loose  # The leaves whose nodes are made, and not yet joined to their trees.

    def __cinit__(
        self, BitboardRules rules, roots, Py_ssize_t actions, double c_puct, double noise,
        uint64_t seed,
    ):
        cdef Py_ssize_t index, count = len(roots.outcomes)
        self.count, self.actions, self.c_puct, self.noise = count, actions, c_puct, noise
        self.roots, self.arena, self.replays = roots, Arena(), rules is not None
        if self.replays:
            self.layout = rules.layout
        self.found = np.empty_like(roots.stones) if self.replays else np.empty((count, 2), "u8")
        self.rows = self.found
        self.trees = <Tree*>self.arena.zeros(count, sizeof(Tree))
        self.descents = <Descent*>self.arena.unset(count, sizeof(Descent))
        self.leaves = <Leaf*>self.arena.unset(count, sizeof(Leaf))
        self.pool, self.node_size = self.arena.buffer(), sizeof(Head) + actions * sizeof(Edge)
        self.is_sparse = not self.replays and actions > MOST_DENSE
        if self.is_sparse:
            self.node_size += round_up(1 + actions, 2) * sizeof(int32_t)  # Nodes stay aligned.
            self.priors = <double*>self.arena.unset(actions, sizeof(double))
        self.steps, self.spares, self.node_count = self.arena.buffer(), self.arena.buffer(), 1
        with nogil:
            budget = start_budget()
            for index in range(count):
                self.trees[index].random = mix64(mix64(seed) + index)
                spend(&budget, NANOSECONDS_AN_EDGE)

    def prepare(self, int simulations):
        """Before a run, once the roots are there: add their noise, and save growing the pool."""
        cdef Py_ssize_t index
        cdef Tree* tree
        cdef size_t each = self.node_size
        cdef size_t ahead = <size_t>min(<double>simulations * self.count, BYTES_AHEAD // each)
        cdef Arena scratch = Arena()
        cdef int* room = <int*>scratch.unset(self.actions, sizeof(int))
        for index in range(self.count):
            if self.trees[index].visits >= INT32_MAX - simulations:
                raise ValueError(f"a root can have at most {INT32_MAX - 1:,} visits")
        with nogil:
            if not self.spare_count:
                try_reserve(self.pool, self.node_count + ahead, each)
            budget = start_budget()
            for index in range(self.count if self.noise else 0):
                tree = self.trees + index
                if tree.root and not tree.has_noise:
                    add_noise(
                        self.edges(tree.root), self.width(tree.root), self.noise, &tree.random, room
                    )
                    tree.has_noise = True
                    spend(&budget, NOISE_NANOSECONDS + NANOSECONDS_AN_EDGE * self.actions)

    def descend(self, bint only_roots):
        """Write the new leaves to the start of `found`, and return how many there are.

        With `only_roots`, the leaves are the roots that have no node yet.
        """
        cdef const uint8_t[::1] outcomes = self.roots.outcomes
        cdef const uint64_t[:, ::1] stones = self.roots.stones if self.replays else None
        cdef Py_ssize_t index, word, count = 0
        cdef Tree* tree
        with nogil:
            budget = start_budget()
            while self.loose:
                self.loose -= 1
                self.discard(self.leaves[self.loose].node)
            self.descent_count = self.leaf_count = self.step_count = 0
            for index in range(self.count):
                tree = self.trees + index
                if not outcomes[index] and only_roots == (tree.root == NO_NODE):
                    self.descents[count] = Descent(index, tree.root, tree.visits, -1, 0, 0)
                    for word in range(stones.shape[1] if self.replays else 0):
                        self.rows[count, word] = stones[index, word]
                    count += 1
                spend(&budget, NANOSECONDS_AN_EDGE)
            self.descent_count = count
            if not only_roots:
                self.walk(&budget)
            for index in range(count):
                self.arrive(index)
                spend(&budget, 4 * NANOSECONDS_AN_EDGE)
        return self.leaf_count

    def add_leaves(self, const uint8_t[:, ::1] legal, int64_t[::1] nodes):
        """Make a node for each leaf, as `new_node` does. Returns how many are unfinished."""
        cdef Py_ssize_t index, unfinished = 0
        cdef Py_ssize_t most = self.node_count + max(self.leaf_count - self.spare_count, 0)
        cdef int32_t node
        with nogil:
            if most > INT32_MAX:
                no_memory(<double>most * self.node_size)
            reserve(self.pool, most, self.node_size)
            reserve(self.spares, most, sizeof(int32_t))
            budget = start_budget()
            for index in range(self.leaf_count):
                node = self.leaves[index].node = self.new_node(index, &legal[index, 0])
                self.loose += 1
                unfinished += node > 0
                if nodes is not None:
                    nodes[index] = node
                spend(&budget, NANOSECONDS_AN_EDGE * self.actions)
        return unfinished

    def set_worths(self, const double[:] rewards, const double[:] discounts):
        """Of the moves to the leaves: one for each, or for all. False if any is out of range."""
        cdef Py_ssize_t index
        cdef Head* head
        for index in range(self.leaf_count):
            head = self.head(abs(self.leaves[index].node))
            head.reward = rewards[min(index, rewards.shape[0] - 1)]
            head.discount = discounts[min(index, discounts.shape[0] - 1)]
            if not (fabs(head.reward) <= 1 and fabs(head.discount) <= 1):
                return False
        return True

    def back_up(self, const double[:, ::1] priors, const double[::1] values):
        """Finish the round, with a row for each unfinished leaf.

        Returns -1, or the first row that is at fault. Then no tree has changed.
        """
        cdef Py_ssize_t index, row = 0
        cdef Leaf* leaf
        cdef double value
        with nogil:
            budget = start_budget()
            for index in range(self.leaf_count):
                leaf = self.leaves + index
                if leaf.node > 0:
                    value = values[row]
                    if not fabs(value) <= LARGEST_VALUE:
                        break
                    if not self.take_priors(leaf.node, &priors[row, 0]):
                        break
                    leaf.descent.value = min(max(value, -1.0), 1.0)
                    row += 1
                spend(&budget, NANOSECONDS_AN_EDGE * self.actions)
            else:
                self.join_leaves()
                self.climb()
                row = -1
        return row

    def legal_at(self, Py_ssize_t row):
        """The legal actions for a row of the evaluator, which may have spoiled its own copy."""
        cdef Py_ssize_t index = -1
        while row >= 0:
            index += 1
            row -= self.leaves[index].node > 0
        cdef int32_t node = self.leaves[index].node
        cdef const Edge* edges = self.edges(node)
        return [self.action_of(node, n) for n in range(self.width(node)) if is_legal(edges + n)]

    def children(self, const int64_t[::1] actions):
        """The node to which each root's action leads, or 0."""
        nodes = np.zeros(self.count, np.int64)
        cdef int64_t[::1] written = nodes
        cdef Py_ssize_t index
        cdef const Edge* edge
        for index in range(self.count):
            if self.trees[index].root:
                edge = self.edge_for(self.trees[index].root, actions[index])
                written[index] = abs(edge.child) if edge else 0
        return nodes

    def advance(self, const int64_t[::1] actions, after):
        """Move each root down its action. A finished game has no root, and may have any."""
        cdef Py_ssize_t index
        cdef Tree* tree
        cdef Edge* edge
        cdef int32_t child
        self.roots = after
        with nogil:
            for index in range(self.count):
                tree = self.trees + index
                if tree.root:
                    edge = self.edge_for(tree.root, actions[index])
                    child = edge.child if edge else NO_NODE
                    if child > 0:
                        edge.child = NO_NODE
                    self.uproot(tree)
                    if child > 0:  # The visit that made the child went no further.
                        tree.root, tree.visits = child, edge.visits - 1

    def restart(self, const uint8_t[::1] which, after):
        """Empty those trees. `after` is the roots, with their new states."""
        cdef Py_ssize_t index
        self.roots = after
        with nogil:
            for index in range(self.count):
                if which[index] and self.trees[index].root:
                    self.uproot(self.trees + index)

    def read_roots(self, int64_t[:, ::1] visits, double[::1] totals):
        """Into zeroed arrays: each edge's visits, and the sum of all that was backed up."""
        cdef Py_ssize_t index, root, n
        cdef Edge edge
        with nogil:
            budget = start_budget()
            for index in range(self.count):
                root = self.trees[index].root
                for n in range(self.width(root) if root else 0):
                    edge = self.edges(root)[n]
                    visits[index, self.action_of(root, n)] = edge.visits
                    if edge.child:
                        totals[index] += self.head(abs(edge.child)).total
                    elif edge.visits:  # As in `climb`, the move ends a Game.
                        totals[index] += edge.mean * edge.visits
                spend(&budget, NANOSECONDS_AN_EDGE * self.actions)

    cdef inline Head* head(self, Py_ssize_t node) noexcept nogil:
        return <Head*>(self.pool.data + node * self.node_size)

    cdef inline Edge* edges(self, Py_ssize_t node) noexcept nogil:
        return <Edge*>(self.head(node) + 1)

    cdef inline int32_t* listing(self, Py_ssize_t node) noexcept nogil:
        """Of a sparse node: its count of edges, and then the action of each."""
        return <int32_t*>(self.edges(node) + self.actions)

    cdef inline int width(self, Py_ssize_t node) noexcept nogil:
        return self.listing(node)[0] if self.is_sparse else self.actions

    cdef inline int action_of(self, Py_ssize_t node, int edge) noexcept nogil:
        return self.listing(node)[1 + edge] if self.is_sparse else edge

    cdef inline Edge* edge_for(self, Py_ssize_t node, int action) noexcept nogil:
        """NULL if a sparse node lacks it: a user's `legal` may have changed its answer since."""
        cdef int edge
        for edge in range(0 if self.is_sparse else action, self.width(node)):
            if self.action_of(node, edge) == action:
                return self.edges(node) + edge
        return NULL

    cdef inline bint take_priors(self, Py_ssize_t node, const double* priors) noexcept nogil:
        """Given one for each action. Returns whether they are usable."""
        cdef int n
        if self.is_sparse:
            for n in range(self.actions):
                if isnan(priors[n]):
                    return False
            for n in range(self.width(node)):
                self.priors[n] = priors[self.action_of(node, n)]
            priors = self.priors
        return set_priors(self.edges(node), self.width(node), priors)

    cdef inline char* line(self, Py_ssize_t node, size_t index) noexcept nogil:
        """For `prefetch`. GCC drops the calls of a function that does nothing but prefetch."""
        return <char*>self.head(node) + min(index * CACHE_LINE, self.node_size - 1)

    cdef int walk(self, Budget* budget) except -1 nogil:
        """Take every descent down to an edge with no unfinished child.

        All go a level at a time, so that each node is fetched while the other trees are served.
        """
        cdef Py_ssize_t index, level = 0, end = self.descent_count, last = end
        cdef Step* steps = <Step*>reserve(self.steps, end, sizeof(Step))
        for index in range(end):
            steps[index].descent = self.descents + index
        while level < end:
            steps = <Step*>reserve(self.steps, 2 * end - level + 1, sizeof(Step))
            for index in range(level, end):
                steps[last].descent = steps[index].descent
                last += self.go_down(steps + index)
                spend(budget, NANOSECONDS_AN_EDGE * self.actions)
            level, end = end, last
        self.step_count = end
        return 0

    cdef inline bint go_down(self, Step* step) noexcept nogil:
        """Returns whether the descent goes on."""
        cdef Descent* descent = step.descent
        cdef Edge* edges = self.edges(descent.node)
        cdef int best = best_edge(edges, self.width(descent.node), descent.visits, self.c_puct)
        cdef int32_t child = edges[best].child
        cdef uint64_t* stones
        cdef int line
        step.edge = <char*>(edges + best) - self.pool.data
        descent.edge, descent.visits = best, edges[best].visits - 1
        if self.replays:
            stones = &self.rows[descent - self.descents, 0]
            descent.cell = landing_cell(&self.layout, stones, best)
            place(&self.layout, stones, descent.cell, stones)
        descent.node = child if child > 0 else descent.node
        for line in range(LINES_AHEAD):
            prefetch(self.line(descent.node, line))
        return child > 0

    cdef inline void arrive(self, Py_ssize_t index) noexcept nogil:
        """Make the end of a descent a leaf, unless the game is known to be over there."""
        cdef Descent* descent = self.descents + index
        cdef Py_ssize_t row = self.leaf_count, word
        cdef bint at_root = descent.edge < 0
        cdef int outcome
        if self.replays:
            if not at_root:
                outcome = outcome_after(&self.layout, &self.rows[index, 0], descent.cell)
                if outcome != OPEN:
                    descent.value = 0 if outcome == DRAWN else -1
                    return
            for word in range(self.rows.shape[1]):
                self.rows[row, word] = self.rows[index, word]
        elif at_root:
            self.rows[row, 0] = descent.tree
        elif self.edges(descent.node)[descent.edge].child:
            return
        else:
            self.rows[row, 0] = descent.node
            self.rows[row, 1] = self.action_of(descent.node, descent.edge)
        self.leaves[row].descent = descent
        self.leaf_count += 1

    cdef inline void join_leaves(self) noexcept nogil:
        cdef Py_ssize_t index
        cdef const Descent* descent
        for index in range(self.leaf_count):
            descent = self.leaves[index].descent
            if descent.edge < 0:
                self.trees[descent.tree].root = self.leaves[index].node
            else:
                self.edges(descent.node)[descent.edge].child = self.leaves[index].node
        self.loose = 0

    cdef inline void climb(self) noexcept nogil:
        """Add each descent's value to the edges that it took, the deepest level first."""
        cdef const Step* steps = <Step*>self.steps.data
        cdef Py_ssize_t index
        cdef Head* head
        cdef Descent* descent
        cdef Edge* edge
        for index in range(self.step_count - 1, -1, -1):
            prefetch(&(<Edge*>(self.pool.data + steps[max(index - STEPS_AHEAD, 0)].edge)).visits)
            descent, edge = steps[index].descent, <Edge*>(self.pool.data + steps[index].edge)
            edge.visits += 1
            if edge.child:
                head = self.head(abs(edge.child))
                descent.value = head.reward + head.discount * descent.value
                head.total += descent.value
                edge.mean = head.total / edge.visits
            else:  # The move ends a Game, so its value is always the same.
                edge.mean = descent.value = -descent.value
        for index in range(self.descent_count if self.step_count else 0):
            self.trees[self.descents[index].tree].visits += 1

    cdef inline void uproot(self, Tree* tree) noexcept nogil:
        self.discard(tree.root)
        tree.root, tree.visits, tree.has_noise = NO_NODE, 0, False

    cdef inline void discard(self, int32_t node) noexcept nogil:
        """Its subtree is taken apart only as `reuse` needs it. NO_NODE is ignored."""
        (<int32_t*>self.spares.data)[self.spare_count] = abs(node)
        self.spare_count += node != NO_NODE

    cdef inline int32_t reuse(self, Py_ssize_t leaf) noexcept nogil:
        """Take a spare node. The leaves go round the list, so later ones can be fetched."""
        cdef int32_t* spares = <int32_t*>self.spares.data
        cdef Py_ssize_t edge, last = self.spare_count - 1, own = leaf % self.spare_count
        cdef int32_t node = spares[own]
        cdef int line
        for line in range(LINES_AHEAD):
            prefetch(self.line(spares[(leaf + STEPS_AHEAD) % self.spare_count], line))
        spares[own], self.spare_count = spares[last], last
        for edge in range(self.width(node)):
            self.discard(self.edges(node)[edge].child)
        return node

    cdef inline int32_t new_node(self, Py_ssize_t leaf, const uint8_t* legal) noexcept nogil:
        """Its number, negated if no action is legal."""
        cdef int32_t node = self.reuse(leaf) if self.spare_count else self.node_count
        cdef Py_ssize_t action, count = 0
        cdef Edge* edges = self.edges(node)
        self.node_count += node == self.node_count
        self.head(node)[0] = Head(0, -1, 0)
        if self.is_sparse:
            for action in range(self.actions):  # The next action overwrites an illegal one.
                edges[count], self.listing(node)[1 + count] = Edge(0, 0, 0, NO_NODE), action
                count += legal[action] != 0
            self.listing(node)[0] = count
        else:
            for action in range(self.actions):
                edges[action] = Edge(0, 0 if legal[action] else -INFINITY, 0, NO_NODE)
                count |= legal[action]
        return node if count else -node
