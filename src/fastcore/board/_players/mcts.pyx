"""Monte Carlo tree search: UCT with uniformly random playouts. pyref.board.mcts defines it.

A game keeps its legal cells in a list. A move replaces its cell with the one above, if gravity
opens that, and otherwise with the last. Child i of a node plays entry i, so nodes store no moves.

The search also proves results. The mover wins if a move makes a line or leads to a lost node, and
loses if every move leads to a won one.
"""

# fastcore: hot loops

cimport cython
from cpython.ref cimport PyObject
from libc.math cimport sqrt
from libc.stdint cimport int16_t, int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.board._players.threats cimport Threats
from fastcore.board._position.position cimport DRAWN, MAX_CELLS, OPEN, Position, Rules
from fastcore.board._position.position cimport copy_position, legal_cells, makes_line, play
from fastcore.board._position.position cimport toggle_stone
from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.budget cimport Budget, budget_until, spend
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.random cimport next_random

from fastcore.runtime._native.budget import OutOfTime


cdef enum:
    MAX_NODES = 1 << 22
    NANOSECONDS_A_MOVE = 10
    LEAF = 0  # In place of a first child.

# A child's UCB1 score is mean + exploration * uncertainty. The exploration grows with the parent's
# visits, and the uncertainty shrinks with the child's. These are the bits after each fixed point.
cdef enum:
    SCORE_BITS = 28  # Also of the mean. A score is below 8, and so fits an int32_t.
    EXPLORATION_BITS = 10
    UNCERTAINTY_BITS = SCORE_BITS - EXPLORATION_BITS  # The product is in the units of a score.
    INDEX_MASK = 511  # A score's lowest bits give way to the child's index, below MAX_CELLS.
    REFUTED = -(1 << SCORE_BITS)  # The score of a move that is proved to lose.
    NO_MOVE = -1

cdef struct State:
    Position position
    int16_t moves[MAX_CELLS]

cdef struct Node:
    int32_t first_child
    uint32_t visits
    uint32_t points  # For the player who moved here: 2 a win and 1 a draw.


def choose(Threats threats, list moves, int iterations, uint64_t seed, double deadline, progress):
    """Which of the cells in `moves` to play. At least one game is played, whatever the deadline."""
    cdef Uct search = Uct(threats, moves, iterations, seed)
    cdef Budget budget = budget_until(deadline)

    def report():
        progress(search.nodes[0].visits - 1)

    if progress is not None:
        budget.listener = <PyObject*>report
    try:
        search.run(iterations, budget)
    except OutOfTime:
        pass
    return search.root.moves[search.most_visited() if search.winning < 0 else search.winning]


@cython.final
@cython.internal
cdef class Uct:
    cdef Rules rules
    cdef State root, now
    cdef int move_count, choices  # The root's moves, and how many of the first are its children.
    cdef bint proved  # Whether the root is known to be won or lost.
    cdef int winning  # The child that wins it, if any.
    cdef int node_count, capacity
    cdef uint64_t random
    cdef Arena arena
    cdef Node* nodes
    # The two terms of each node's UCT score, apart so that siblings are compared as vectors.
    cdef int32_t* means
    cdef int32_t* uncertainties

    def __cinit__(self, Threats threats, list choices, int iterations, uint64_t seed):
        cdef int index, other
        cdef int16_t* moves = self.root.moves
        self.rules, self.root.position = threats.rules, threats.position
        self.random, self.choices, self.winning = seed, len(choices), NO_MOVE
        self.move_count = legal_cells(&self.rules, &self.root.position, moves)
        others = sorted({moves[index] for index in range(self.move_count)} - set(choices))
        for index, cell in enumerate(choices + others):
            moves[index] = cell
        for index in range(self.choices):  # So that the seed decides which are tried first.
            other = self.below(index + 1)
            moves[index], moves[other] = moves[other], moves[index]

        self.capacity = min(1 + <long long>iterations * self.move_count, <long long>MAX_NODES)
        self.arena = Arena()
        try:
            self.nodes = <Node*>self.arena.unset(self.capacity, sizeof(Node))
            self.means = <int32_t*>self.arena.unset(self.capacity, sizeof(int32_t))
            self.uncertainties = <int32_t*>self.arena.unset(self.capacity, sizeof(int32_t))
        except MemoryError:
            raise MemoryError("no memory for the search tree; ask for fewer iterations") from None
        self.nodes[0], self.node_count = Node(LEAF, 1, 0), 1

    cdef int run(self, int iterations, Budget budget) except -1:
        with nogil:
            for _ in range(iterations):
                self.simulate()
                if self.proved:
                    break
                spend(&budget, NANOSECONDS_A_MOVE * self.root.position.empties)
        return 0

    cdef inline int below(self, uint64_t count) noexcept nogil:
        return (next_random(&self.random) >> 32) * count >> 32

    cdef inline void restart(self) noexcept nogil:
        copy_position(&self.rules, &self.now.position, &self.root.position)
        memcpy(self.now.moves, self.root.moves, self.move_count * sizeof(int16_t))

    cdef inline int take(self, int index, int* count) noexcept nogil:
        """Take an entry from the `count` in the list of moves, and return its cell."""
        cdef int cell = self.now.moves[index]
        if self.rules.gravity and cell >= self.rules.cols:
            self.now.moves[index] = cell - self.rules.cols
        else:
            count[0] -= 1
            self.now.moves[index] = self.now.moves[count[0]]
        return cell

    cdef inline int play_out(self, int count) noexcept nogil:
        """The outcome of random moves. Unlike `play`, this keeps up only the stones."""
        cdef int cell, player = self.now.position.player
        while count:
            cell = self.take(self.below(count), &count)
            toggle_stone(&self.rules, &self.now.position, player, cell)
            if makes_line(&self.rules, &self.now.position, player, cell):
                return player + 1
            player ^= 1
        return DRAWN

    cdef void simulate(self) noexcept nogil:
        cdef int path[MAX_CELLS + 1]
        cdef int index, cell, depth = 0, outcome = OPEN
        cdef int count = self.move_count, children = self.choices
        cdef int won = -1  # The depth of a node that this game proves won for its mover.
        cdef Node* node = self.nodes
        self.restart()
        path[0] = 0
        while node.visits and outcome == OPEN:
            if node.first_child == LEAF:
                if self.node_count + children > self.capacity:
                    break
                node.first_child = self.node_count
                self.node_count += children
            index = self.select(node, children)
            if index == NO_MOVE:
                outcome = 2 - self.now.position.player  # The other player's win.
            else:
                cell = self.take(index, &count)
                outcome, children = play(&self.rules, &self.now.position, cell), count
                depth += 1
                path[depth] = node.first_child + index
                node = self.nodes + path[depth]
        if outcome != OPEN and outcome != DRAWN:  # The last node of the path is lost.
            if depth <= 1:
                self.proved = True
                self.winning = path[1] - self.nodes[0].first_child if depth else NO_MOVE
                return
            won = depth - 1
        if outcome == OPEN:
            outcome = self.play_out(count)
        self.nodes[0].visits += 1
        for index in range(1, depth + 1):
            self.record(path[index], self.root.position.player ^ (~index & 1), outcome)
        if won > 0:
            self.means[path[won]], self.uncertainties[path[won]] = REFUTED, 0

    cdef inline int select(self, const Node* node, int children) noexcept nogil:
        """Take each child once, and then the one with the best score, unless all are refuted."""
        cdef int32_t index, score, best = REFUTED, first = node.first_child
        if node.visits <= <uint32_t>children:
            self.nodes[first + node.visits - 1] = Node(LEAF, 0, 0)
            return node.visits - 1
        # A logarithm that is linear between powers of two is the same on every machine.
        cdef int power = highest_bit(node.visits)
        cdef double log2 = power - 1 + node.visits / <double>(1U << power)
        cdef int32_t exploration = <int32_t>(sqrt(0.35 * log2) * (1 << EXPLORATION_BITS))
        cdef const int32_t* means = self.means + first
        cdef const int32_t* uncertainties = self.uncertainties + first
        for index in range(children):
            score = means[index] + exploration * uncertainties[index]
            best = max(best, (score & ~INDEX_MASK) | index)
        return best & INDEX_MASK if best >= 0 else NO_MOVE

    cdef inline void record(self, int index, int player, int outcome) noexcept nogil:
        """Count a game at a node that `player` moved to."""
        cdef Node* node = self.nodes + index
        node.visits += 1
        node.points += 2 * (outcome == player + 1) + (outcome == DRAWN)
        # A win is two points, and a mean of 1.
        self.means[index] = (<uint64_t>node.points << (SCORE_BITS - 1)) // node.visits
        self.uncertainties[index] = <int32_t>((1 << UNCERTAINTY_BITS) / sqrt(node.visits))

    cdef int most_visited(self) noexcept:
        """Of the root's children, the refuted ones last, with ties going to the most points."""
        cdef int index, first = self.nodes[0].first_child
        cdef int tried = min(<uint32_t>self.choices, self.nodes[0].visits - 1)
        merits = [
            (self.means[index] != REFUTED, self.nodes[index].visits, self.nodes[index].points)
            for index in range(first, first + tried)
        ]
        return merits.index(max(merits))
