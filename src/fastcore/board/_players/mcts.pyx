"""Monte Carlo tree search: UCT with uniformly random playouts. pyref.board.mcts defines it.

A position keeps its empty cells in a list, and a move replaces its cell with the last one. Child i
of a node plays entry i, so nodes need not store moves. Players are 0 (X) and 1 (O).
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.budget cimport spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.random cimport next_random


cdef enum:
    MAX_CELLS = 361
    MAX_TRACKS = 6 * 19 - 2
    MAX_NODES = 1 << 22
    NANOSECONDS_A_MOVE = 10
    DRAW = 2  # As a winner.
    # In place of a first child:
    LEAF = 0
    MOVER_WINS = -1  # The player to move is known to have a winning move.

# A child's UCT score is mean + urge * spread, in fixed point. These are the bits after each point.
cdef enum:
    SCORE_BITS = 28  # Also of the mean. A score is below 8, and so fits an int32_t.
    URGE_BITS = 10
    SPREAD_BITS = SCORE_BITS - URGE_BITS  # So that the product is in the units of a score.
    INDEX_MASK = 511  # A score's lowest bits give way to the child's index, below MAX_CELLS.

cdef struct Position:
    int player
    int empties
    int16_t empty[MAX_CELLS]
    # A track is a whole row, column or diagonal, with a bit for each of the player's stones.
    uint32_t tracks[MAX_TRACKS][2]

cdef struct Tracks:  # The four that pass through one cell.
    uint8_t row, column, diagonal, antidiagonal  # Track numbers.
    uint32_t row_bit, column_bit

cdef struct Node:
    int32_t first_child
    uint32_t visits
    uint32_t points  # For the player who moved here: 2 a win and 1 a draw.


def choose(const uint8_t[::1] cells, int mover, int cols, int k, int iterations, uint64_t seed):
    """The cell to play in an unfinished position."""
    cdef Search search = Search(cells, mover - 1, cols, k, iterations, seed)
    cdef int player, index
    for player in (mover - 1, 2 - mover):  # Win, or else block.
        for index in range(search.root.empties):
            search.restart()
            if search.add_stone(&search.now, player, search.root.empty[index]):
                return search.root.empty[index]
    with nogil:
        budget = start_budget()
        for _ in range(iterations):
            search.simulate()
            spend(&budget, NANOSECONDS_A_MOVE * search.root.empties)
    return search.root.empty[search.most_visited()]


@cython.final
@cython.internal
cdef class Search:
    cdef int k, track_count, node_count, capacity
    cdef uint64_t random
    cdef Tracks tracks_through[MAX_CELLS]
    cdef Position root, now
    cdef Arena arena
    cdef Node* nodes
    # The two terms of each node's UCT score, apart so that siblings are compared as vectors.
    cdef int32_t* means
    cdef int32_t* spreads

    def __cinit__(
        self, const uint8_t[::1] cells, int player, int cols, int k, int iterations, uint64_t seed
    ):
        cdef int cell, row, col, other, rows = len(cells) // cols, diagonals = rows + cols - 1
        self.k, self.random, self.root.player = k, seed, player
        self.track_count = rows + cols + 2 * diagonals
        for cell in range(len(cells)):
            row, col = cell // cols, cell % cols
            self.tracks_through[cell] = Tracks(
                row=row,
                column=rows + col,
                diagonal=rows + cols + row + (cols - 1 - col),
                antidiagonal=rows + cols + diagonals + row + col,
                row_bit=1 << row,
                column_bit=1 << col,
            )
            if cells[cell]:
                self.add_stone(&self.root, cells[cell] - 1, cell)
            else:  # Shuffled, so that the seed decides which moves are tried first.
                other = self.below(self.root.empties + 1)
                self.root.empty[self.root.empties] = self.root.empty[other]
                self.root.empty[other] = cell
                self.root.empties += 1

        self.capacity = min(1 + <long long>iterations * self.root.empties, <long long>MAX_NODES)
        self.arena = Arena()
        try:
            self.nodes = <Node*>self.arena.unset(self.capacity, sizeof(Node))
            self.means = <int32_t*>self.arena.unset(self.capacity, sizeof(int32_t))
            self.spreads = <int32_t*>self.arena.unset(self.capacity, sizeof(int32_t))
        except MemoryError:
            raise MemoryError("no memory for the search tree; ask for fewer iterations") from None
        self.nodes[0], self.node_count = Node(LEAF, 1, 0), 1

    cdef inline int below(self, uint64_t count) noexcept nogil:
        return (next_random(&self.random) >> 32) * count >> 32

    cdef inline void restart(self) noexcept nogil:
        self.now.player, self.now.empties = self.root.player, self.root.empties
        memcpy(self.now.empty, self.root.empty, self.root.empties * sizeof(int16_t))
        memcpy(self.now.tracks, self.root.tracks, self.track_count * 2 * sizeof(uint32_t))

    cdef inline bint add_stone(self, Position* position, int player, int cell) noexcept nogil:
        """Add a stone, and tell whether it makes a line."""
        cdef Tracks at = self.tracks_through[cell]
        cdef uint64_t straight, slanted
        cdef int run = 1
        position.tracks[at.row][player] |= at.column_bit
        position.tracks[at.column][player] |= at.row_bit
        position.tracks[at.diagonal][player] |= at.row_bit
        position.tracks[at.antidiagonal][player] |= at.row_bit
        straight = position.tracks[at.row][player]
        straight = straight << 32 | position.tracks[at.column][player]
        slanted = position.tracks[at.diagonal][player]
        slanted = slanted << 32 | position.tracks[at.antidiagonal][player]
        # A bit stays set while it begins a run of that many stones, and each step doubles the run.
        while 2 * run < self.k:
            straight &= straight >> run
            slanted &= slanted >> run
            run *= 2
        return (straight & straight >> self.k - run | slanted & slanted >> self.k - run) != 0

    cdef inline bint move(self, int index) noexcept nogil:
        """Play an entry of the list of empty cells, and tell whether that wins."""
        cdef int cell = self.now.empty[index]
        self.now.empties -= 1
        self.now.empty[index] = self.now.empty[self.now.empties]
        self.now.player ^= 1
        return self.add_stone(&self.now, self.now.player ^ 1, cell)

    cdef void simulate(self) noexcept nogil:
        cdef int path[MAX_CELLS + 1]
        cdef int depth = 0, index, winner = -1
        cdef Node* node = self.nodes
        self.restart()
        path[0] = 0
        while node.visits and self.now.empties:
            if node.first_child == MOVER_WINS:
                winner = self.now.player
                break
            if node.first_child == LEAF:
                if self.node_count + self.now.empties > self.capacity:
                    break
                node.first_child = self.node_count
                self.node_count += self.now.empties
            index = self.select(node)
            if self.move(index):
                node.first_child, winner = MOVER_WINS, self.now.player ^ 1
                break
            depth += 1
            path[depth] = node.first_child + index
            node = self.nodes + path[depth]
        if winner < 0:
            winner = self.play_out()
        for index in range(depth + 1):
            self.record(path[index], self.root.player ^ (~index & 1), winner)

    cdef inline int select(self, const Node* node) noexcept nogil:
        """Each child once, and from then on the one with the highest mean + urge * spread."""
        cdef int32_t index, best = 0, first = node.first_child
        if node.visits <= <uint32_t>self.now.empties:
            self.nodes[first + node.visits - 1] = Node(LEAF, 0, 0)
            return node.visits - 1
        # A logarithm that is linear between powers of two is the same on every machine.
        cdef int power = highest_bit(node.visits)
        cdef double log2 = power - 1 + node.visits / <double>(1U << power)
        cdef int32_t urge = <int32_t>(sqrt(0.35 * log2) * (1 << URGE_BITS))
        cdef const int32_t* means = self.means + first
        cdef const int32_t* spreads = self.spreads + first
        for index in range(self.now.empties):
            best = max(best, ((means[index] + urge * spreads[index]) & ~INDEX_MASK) | index)
        return best & INDEX_MASK

    cdef inline int play_out(self) noexcept nogil:
        while self.now.empties:
            if self.move(self.below(self.now.empties)):
                return self.now.player ^ 1
        return DRAW

    cdef inline void record(self, int index, int player, int winner) noexcept nogil:
        """Count a game at a node that `player` moved to."""
        cdef Node* node = self.nodes + index
        node.visits += 1
        node.points += 2 * (winner == player) + (winner == DRAW)
        # A win is two points, and a mean of 1.
        self.means[index] = (<uint64_t>node.points << (SCORE_BITS - 1)) // node.visits
        self.spreads[index] = <int32_t>((1 << SPREAD_BITS) / sqrt(node.visits))

    cdef int most_visited(self) noexcept:
        """Of the root's children, with ties going to the one with the most points."""
        cdef Node* children = self.nodes + self.nodes[0].first_child
        cdef int index, best = 0
        for index in range(1, min(<uint32_t>self.root.empties, self.nodes[0].visits - 1)):
            if (children[index].visits, children[index].points) > (
                children[best].visits, children[best].points
            ):
                best = index
        return best
