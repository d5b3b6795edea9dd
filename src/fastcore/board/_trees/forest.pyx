"""PUCT on many trees at once. pyref.board.Search defines it.

A round has three steps. `descend` finds a leaf in each tree, `add_leaves` makes nodes for them, and
`back_up` joins those to the trees, with the evaluator's answers. Only the end of the last step
changes a tree, so a round that fails leaves no trace.

A node is a row of edges, one for each action. All the trees take their nodes from one pool. Under a
`Game`, the way down replays its moves on the root's stones. Under a user's rules, the caller keeps
a state for each node, and the forest keeps the reward and discount of the move that made it.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport abs

from fastcore.board._batch.moves cimport BitboardRules
from fastcore.board._position.bitboards cimport Layout, landing_cell, outcome_after, place
from fastcore.board._position.position cimport DRAWN, OPEN
from fastcore.board._trees.edges cimport (
    ILLEGAL,
    NO_NODE,
    NOISE_NANOSECONDS,
    RECIPROCALS,
    Edge,
    add_noise,
    best_action,
    clear_best,
    set_priors,
)
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, no_memory, reserve, try_reserve
from fastcore.runtime._native.hints cimport CACHE_LINE, prefetch
from fastcore.runtime._native.random cimport mix64

import numpy as np


cdef enum:
    NANOSECONDS_AN_EDGE = 4
    BYTES_AHEAD = 1 << 26  # The most that is reserved before it is needed.
    STEPS_AHEAD = 16
    LINES_AHEAD = 4  # Of a node. The processor fetches the rest of a wide one by itself.

cdef double LARGEST_VALUE = 1.001  # A network's rounding may take a value a little beyond 1.
cdef double[<int>RECIPROCALS] reciprocals
reciprocals = [1.0 / n if n else 0.0 for n in range(RECIPROCALS)]

cdef struct Worth:  # A move is worth reward + discount * value.
    double reward, discount

cdef struct Tree:
    int32_t root
    int32_t visits  # The sum over the root's edges.
    bint has_noise
    uint64_t random

cdef struct Descent:  # One tree's part in a round.
    Py_ssize_t tree
    int32_t node, visits  # Where it has got to, and the sum over that node's edges.
    int action  # The last that it took, or -1 at a new root.
    int cell  # Where that put a Game's stone.
    double value  # On the way back up, for the side to move.

cdef struct Step:
    Py_ssize_t edge  # Its place in the pool, which may move before the round ends.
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
    cdef bint replays
    cdef Layout layout
    cdef double c_puct, noise
    cdef Py_ssize_t count, actions
    cdef Arena arena
    cdef Tree* trees
    cdef Buffer* pool
    cdef Buffer* worths  # For each node, unless the forest replays.
    cdef readonly Py_ssize_t node_count
    cdef int32_t spare  # The first in a list of subtrees that are no longer needed.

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
        self.pool, self.worths = self.arena.buffer(), self.arena.buffer()
        self.steps, self.node_count = self.arena.buffer(), 1
        with nogil:
            budget = start_budget()
            for index in range(count):
                self.trees[index].random = mix64(mix64(seed) + index)
                spend(&budget, NANOSECONDS_AN_EDGE)

    def prepare(self, int simulations):
        """Before a run, once the roots are there: add their noise, and save growing the pool."""
        cdef Py_ssize_t index
        cdef Tree* tree
        cdef size_t each = self.actions * sizeof(Edge)
        cdef size_t ahead = <size_t>min(<double>simulations * self.count, BYTES_AHEAD // each)
        cdef Arena scratch = Arena()
        cdef int* room = <int*>scratch.unset(self.actions, sizeof(int))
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
                    add_noise(self.edges(tree.root), self.actions, self.noise, &tree.random, room)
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
        cdef Py_ssize_t index, unfinished = 0, most = self.node_count + self.leaf_count
        cdef size_t each = self.actions * sizeof(Edge)
        cdef int32_t node
        with nogil:
            if most > INT32_MAX:
                no_memory(<double>most * each)
            if not self.replays:
                reserve(self.worths, most, sizeof(Worth))
            reserve(self.pool, most, each)
            budget = start_budget()
            for index in range(self.leaf_count):
                node = self.leaves[index].node = self.new_node(&legal[index, 0])
                self.loose += 1
                unfinished += node > 0
                if nodes is not None:
                    nodes[index] = node
                spend(&budget, NANOSECONDS_AN_EDGE * self.actions)
        return unfinished

    def set_worths(self, const double[:] rewards, const double[:] discounts):
        """Of the moves to the leaves: one for each, or for all. False if any is out of range."""
        cdef Py_ssize_t index
        cdef Worth* worth
        for index in range(self.leaf_count):
            worth = <Worth*>self.worths.data + abs(self.leaves[index].node)
            worth.reward = rewards[min(index, rewards.shape[0] - 1)]
            worth.discount = discounts[min(index, discounts.shape[0] - 1)]
            if not (fabs(worth.reward) <= 1 and fabs(worth.discount) <= 1):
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
                    if not set_priors(self.edges(leaf.node), self.actions, &priors[row, 0]):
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
        cdef const Edge* edges = self.edges(self.leaves[index].node)
        return [action for action in range(self.actions) if edges[action].prior != ILLEGAL]

    def children(self, const int64_t[::1] actions):
        """The node to which each root's action leads, or 0."""
        nodes = np.zeros(self.count, np.int64)
        cdef int64_t[::1] written = nodes
        cdef Py_ssize_t index
        for index in range(self.count):
            if self.trees[index].root:
                written[index] = abs(self.edges(self.trees[index].root)[actions[index]].child)
        return nodes

    def advance(self, const int64_t[::1] actions, after):
        """Move each root down its action. A finished game has no root, and may have any."""
        cdef Py_ssize_t index
        cdef Tree* tree
        cdef Edge* edge
        cdef int32_t child, visits
        self.roots = after
        with nogil:
            for index in range(self.count):
                tree = self.trees + index
                if tree.root:
                    edge = self.edges(tree.root) + actions[index]
                    child, visits = edge.child, edge.visits
                    if child > 0:
                        edge.child = NO_NODE
                    self.uproot(tree)
                    if child > 0:  # The visit that made the child went no further.
                        tree.root, tree.visits = child, visits - 1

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
        cdef Py_ssize_t index, action
        cdef const Edge* edges
        with nogil:
            budget = start_budget()
            for index in range(self.count):
                if self.trees[index].root:
                    edges = self.edges(self.trees[index].root)
                    for action in range(self.actions):
                        visits[index, action] = edges[action].visits
                        totals[index] += edges[action].total
                spend(&budget, NANOSECONDS_AN_EDGE * self.actions)

    cdef inline Edge* edges(self, Py_ssize_t node) noexcept nogil:
        return <Edge*>self.pool.data + node * self.actions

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
        cdef int action = clear_best(edges, self.actions, descent.visits, self.c_puct, reciprocals)
        if action < 0:
            action = best_action(edges, self.actions, descent.visits, self.c_puct)
        cdef int32_t child = edges[action].child
        cdef uint64_t* stones
        cdef int line
        step.edge = descent.node * self.actions + action
        descent.action, descent.visits = action, edges[action].visits - 1
        if self.replays:
            stones = &self.rows[descent - self.descents, 0]
            descent.cell = landing_cell(&self.layout, stones, action)
            place(&self.layout, stones, descent.cell, stones)
        else:
            prefetch(<Worth*>self.worths.data + abs(child))
        descent.node = child if child > 0 else descent.node
        for line in range(min(self.actions * <int>sizeof(Edge) // CACHE_LINE + 1, LINES_AHEAD)):
            prefetch(<char*>self.edges(descent.node) + line * CACHE_LINE)
        return child > 0

    cdef inline void arrive(self, Py_ssize_t index) noexcept nogil:
        """Make the end of a descent a leaf, unless the game is known to be over there."""
        cdef Descent* descent = self.descents + index
        cdef Py_ssize_t row = self.leaf_count, word
        cdef bint at_root = descent.action < 0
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
        elif self.edges(descent.node)[descent.action].child:
            return
        else:
            self.rows[row, 0], self.rows[row, 1] = descent.node, descent.action
        self.leaves[row].descent = descent
        self.leaf_count += 1

    cdef inline void join_leaves(self) noexcept nogil:
        cdef Py_ssize_t index
        cdef const Descent* descent
        for index in range(self.leaf_count):
            descent = self.leaves[index].descent
            if descent.action < 0:
                self.trees[descent.tree].root = self.leaves[index].node
            else:
                self.edges(descent.node)[descent.action].child = self.leaves[index].node
        self.loose = 0

    cdef inline void climb(self) noexcept nogil:
        """Add each descent's value to the edges that it took, the deepest level first."""
        cdef const Step* steps = <Step*>self.steps.data
        cdef Py_ssize_t index
        cdef Worth worth = Worth(0, -1)
        cdef Descent* descent
        cdef Edge* edge
        for index in range(self.step_count - 1, -1, -1):
            descent, edge = steps[index].descent, <Edge*>self.pool.data + steps[index].edge
            prefetch(&(<Edge*>self.pool.data)[steps[max(index - STEPS_AHEAD, 0)].edge].visits)
            if not self.replays:
                worth = (<Worth*>self.worths.data)[abs(edge.child)]
            descent.value = worth.reward + worth.discount * descent.value
            edge.visits += 1
            edge.total += descent.value
        for index in range(self.descent_count if self.step_count else 0):
            self.trees[self.descents[index].tree].visits += 1

    cdef inline void uproot(self, Tree* tree) noexcept nogil:
        self.discard(tree.root)
        tree.root, tree.visits, tree.has_noise = NO_NODE, 0, False

    cdef inline void discard(self, int32_t node) noexcept nogil:
        """Its subtree is taken apart only as `new_node` needs it, so this costs no walk."""
        self.edges(abs(node)).visits, self.spare = self.spare, abs(node)

    cdef inline int32_t new_node(self, const uint8_t* legal) noexcept nogil:
        """Its number, negated if no action is legal."""
        cdef int32_t node = self.spare
        cdef Py_ssize_t action
        cdef uint8_t any_legal = 0
        cdef Edge* edges = self.edges(node or self.node_count)
        if node:
            self.spare = edges.visits
            for action in range(self.actions):
                if edges[action].child:
                    self.discard(edges[action].child)
        else:
            node = self.node_count
            self.node_count += 1
        for action in range(self.actions):
            edges[action] = Edge(ILLEGAL * (legal[action] == 0), 0, 0, NO_NODE)
            any_legal |= legal[action]
        return node if any_legal else -node
