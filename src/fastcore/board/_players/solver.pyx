"""The exact solver: negamax with alpha-beta on null windows, and a transposition table.

A score is for the player to move. A win that leaves n cells empty scores n + 1, a loss the
negative of that, and a draw 0. So "is the score at least beta?" asks whether one side, the
attacker, can win within a number of plies, the horizon. Players are 0 (X) and 1 (O).
"""

cimport cython
from cpython.time cimport monotonic
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from fastcore.runtime._native.budget cimport Budget, budget_until, spend
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.random cimport mix64, next_random


cdef enum:
    MAX_K = 19
    MAX_CELLS = 361
    MAX_LINES = 4 * MAX_CELLS
    CELL_BITS = 9
    MAX_ENTRIES = 1 << 21
    NANOSECONDS_A_CELL = 4  # What a node costs, for each cell of the board.
    WORST = -MAX_CELLS - 1  # Below every score.
    FAILED = WORST - 1

cdef struct Key:  # Of a position. Up to 48 cells it is the packed board, and so never collides.
    uint64_t low
    uint32_t high

cdef struct Entry:
    uint64_t low
    uint32_t high
    int16_t lower  # Bounds on the score. An unused entry has the key 0, as no position does.
    int16_t upper


def solve(
    const uint8_t[::1] cells,
    int mover,
    const int16_t[:, ::1] lines,
    const int16_t[:, ::1] targets,
    double timeout,
):
    """The score of an unfinished position, and every cell that achieves it."""
    cdef double deadline = monotonic() + timeout
    cdef Solver solver = Solver(cells, lines, targets, deadline)
    cdef int score, cell, count = 0
    cdef int best[MAX_CELLS]
    try:
        with nogil:
            score = solver.exact_score(mover - 1)
            for cell in range(solver.size):
                if not solver.taken[cell] and solver.achieves(mover - 1, cell, score):
                    best[count] = cell
                    count += 1
    except TimeoutError:
        if monotonic() < deadline:  # It came from a signal handler.
            raise
        raise TimeoutError(
            f"not solved within {timeout:g} s; allow longer, or use mcts() instead"
        ) from None
    return score, [best[cell] for cell in range(count)]


@cython.final
@cython.internal
cdef class Solver:
    cdef int size, k, empties, symmetries
    cdef const int16_t[:, ::1] lines
    cdef int16_t lines_through[MAX_CELLS][4 * MAX_K]
    cdef uint8_t line_count[MAX_CELLS]
    cdef bint taken[MAX_CELLS]
    cdef uint8_t stones[2][MAX_LINES]
    # [player][n]: how many lines hold n of the player's stones and none of the other's.
    cdef int live[2][MAX_K + 1]
    cdef int64_t line_weights[MAX_K + 1]  # For ordering moves: each stone triples a line's weight.

    cdef uint64_t low_codes[2][MAX_CELLS][8]  # What a stone adds to the key of each image.
    cdef uint32_t high_codes[2][MAX_CELLS][8]
    cdef uint64_t low_keys[8]
    cdef uint32_t high_keys[8]
    cdef Entry* table
    cdef size_t entries
    cdef int64_t* move_lists  # One for each depth, on the heap because the search may go deep.

    cdef Arena arena
    cdef Budget budget

    def __cinit__(
        self, const uint8_t[::1] cells, lines, const int16_t[:, ::1] targets, double deadline
    ):
        cdef int cell, line, place
        self.budget = budget_until(deadline)
        self.budget.left = 0  # The first node looks at the clock, so a timeout of 0 always raises.
        self.lines = lines
        self.k = self.lines.shape[1]
        self.size = self.empties = len(cells)
        self.live[0][0] = self.live[1][0] = len(self.lines)
        for line in range(len(self.lines)):
            for place in range(self.k):
                cell = self.lines[line, place]
                self.lines_through[cell][self.line_count[cell]] = line
                self.line_count[cell] += 1
        for place in range(self.k + 1):
            self.line_weights[place] = 3 * self.line_weights[place - 1] if place else 1
        self.draw_codes(targets)
        for cell in range(self.size):
            if cells[cell]:
                self.play(cells[cell] - 1, cell, 1)
        # A small table for a small search saves the time of touching new pages.
        self.entries = min(<int>MAX_ENTRIES, 2 << min(self.empties * 7 // 8, 21))
        self.arena = Arena()
        self.table = <Entry*>self.arena.zeros(self.entries, sizeof(Entry))
        self.move_lists = <int64_t*>self.arena.unset(self.empties + 1, self.size * sizeof(int64_t))

    cdef void draw_codes(self, const int16_t[:, ::1] targets) noexcept:
        cdef int player, cell, symmetry, target
        cdef uint64_t state, stone, low, high
        self.symmetries = len(targets)
        for player in range(2):
            for cell in range(self.size):
                for symmetry in range(self.symmetries):
                    target = targets[symmetry, cell]
                    state, stone = 2 * target + player, 1ULL << (2 * target + player & 63)
                    if target < 48:
                        low, high = stone * (target < 32), stone * (target >= 32)
                    else:
                        low = next_random(&state)
                        high = next_random(&state)
                    self.low_codes[player][cell][symmetry] = low
                    self.high_codes[player][cell][symmetry] = <uint32_t>high
        for symmetry in range(8):
            self.low_keys[symmetry] = 3  # No cell holds this code, so no key cancels it to 0.

    cdef inline void play(self, int player, int cell, int change) noexcept nogil:
        """Put a stone down if `change` is 1, or take it back if it is -1."""
        cdef int index, line, own, other
        for index in range(self.line_count[cell]):
            line = self.lines_through[cell][index]
            own, other = self.stones[player][line] - (change < 0), self.stones[1 - player][line]
            self.stones[player][line] += change
            self.live[player][own] -= change * (other == 0)
            self.live[player][own + 1] += change * (other == 0)
            self.live[1 - player][other] -= change * (own == 0)
        for index in range(8):
            self.low_keys[index] ^= self.low_codes[player][cell][index]
            self.high_keys[index] ^= self.high_codes[player][cell][index]
        self.taken[cell] = change > 0
        self.empties -= change

    cdef int exact_score(self, int player) except FAILED nogil:
        """Widen the horizon a ply at a time, so that a quick win is found on any board."""
        cdef int score, lower = -self.empties, upper = self.empties
        for score in range(self.empties, 0, -1):
            if (self.empties - score) % 2 == 0 and upper >= score:
                upper = self.search(player, score)
                if upper >= score:
                    return score
            elif (self.empties - score) % 2 == 1 and lower <= -score:
                lower = self.search(player, 1 - score)
                if lower <= -score:
                    return -score
        return 0

    cdef int achieves(self, int player, int cell, int score) except -1 nogil:
        cdef bint achieved = True
        self.play(player, cell, 1)
        if self.empties and not self.live[player][self.k]:
            achieved = self.search(1 - player, 1 - score) <= -score
        self.play(player, cell, -1)
        return achieved

    cdef int search(self, int player, int beta) except FAILED nogil:
        """A bound on the score: a lower one if it is at least `beta`, and else an upper one."""
        spend(&self.budget, NANOSECONDS_A_CELL * self.size)
        if self.live[player][self.k - 1]:
            return self.empties

        # An attacker who cannot win within the horizon, or at all, gives a bound at once.
        cdef bint attacking = beta > 0
        cdef int attacker = player if attacking else 1 - player
        cdef int horizon = self.empties + (1 - beta if attacking else beta)
        if not self.may_win(attacker, attacking, horizon):
            if not self.may_win(attacker, attacking, self.empties):
                return 0
            return beta - attacking

        cdef Key key = self.canonical_key()
        cdef Entry* entry = self.entry_for(key)
        if entry.low == key.low and entry.high == key.high:
            if entry.lower >= beta:
                return entry.lower
            if entry.upper < beta:
                return entry.upper

        cdef int score = self.try_moves(player, beta, horizon)
        if entry.low != key.low or entry.high != key.high:
            entry[0] = Entry(key.low, key.high, WORST, -WORST)
        if score >= beta:
            entry.lower = score
        else:
            entry.upper = score
        return score

    cdef inline bint may_win(self, int player, bint to_move, int plies) noexcept nogil:
        """False if the other side can block every line that `player` has time to finish.

        By Erdős and Selfridge, a blocker on the move succeeds if the sum over those lines of
        2 ** -(cells missing) is below 1, and a blocker who moves second if it is below 1/2.
        """
        cdef int64_t potential = 0
        cdef int held
        for held in range(self.fewest_stones(to_move, plies), self.k):
            potential += <int64_t>self.live[player][held] << held
        return potential << to_move >= 1 << self.k

    cdef inline int fewest_stones(self, bint to_move, int plies) noexcept nogil:
        """What a line must hold already, if its owner is to finish it within `plies`."""
        return max(self.k - (max(plies, 0) + to_move) // 2, 0)

    cdef int try_moves(self, int player, int beta, int horizon) except FAILED nogil:
        cdef int64_t* moves = self.move_lists + self.empties * self.size
        cdef int index, cell, score, best = WORST
        cdef int count = self.list_moves(player, horizon, moves)
        if self.live[1 - player][self.k - 1] and count > 1:
            return 1 - self.empties  # Two threats cannot both be blocked.
        while count and best < beta:
            count -= 1
            for index in range(count):  # Bring the heaviest move to the end.
                moves[index], moves[count] = (
                    min(moves[index], moves[count]), max(moves[index], moves[count])
                )
            cell = moves[count] & (1 << CELL_BITS) - 1
            self.play(player, cell, 1)
            score = -self.search(1 - player, 1 - beta) if self.empties else 0
            best = max(best, score)
            self.play(player, cell, -1)
        # Moves were left out that may matter beyond the horizon, so claim nothing about those.
        if best < beta and horizon < min(self.empties, 2 * self.k):
            return beta - 1
        return best

    cdef inline int list_moves(self, int player, int horizon, int64_t* moves) noexcept nogil:
        """The empty cells of the lines that count, each below its weight. Returns how many.

        Under a threat only the threatened lines count. Otherwise it is those that can be finished
        within the horizon: any other move is as good as a pass, and a pass is never best.
        """
        cdef int line, place, cell, own, other, count = 0
        cdef int own_least = self.fewest_stones(True, horizon)
        cdef int other_least = self.fewest_stones(False, horizon)
        cdef int64_t weight
        if self.live[1 - player][self.k - 1]:
            own_least, other_least = self.k, self.k - 1
        memset(moves, 0, self.size * sizeof(int64_t))
        for line in range(self.lines.shape[0]):
            own, other = self.stones[player][line], self.stones[1 - player][line]
            weight = self.line_weights[own] * ((other == 0) & (own >= own_least))
            weight += self.line_weights[other] * ((own == 0) & (other >= other_least))
            if weight:
                for place in range(self.k):
                    moves[self.lines[line, place]] += weight
        for cell in range(self.size):
            weight = moves[cell]
            moves[count] = weight << CELL_BITS | cell
            count += (weight != 0) & (not self.taken[cell])
        return count

    cdef inline Key canonical_key(self) noexcept nogil:
        cdef int symmetry, least = 0
        for symmetry in range(1, self.symmetries):
            least = symmetry if self.low_keys[symmetry] < self.low_keys[least] else least
        return Key(self.low_keys[least], self.high_keys[least])

    cdef inline Entry* entry_for(self, Key key) noexcept nogil:
        return self.table + (mix64(key.low + mix64(key.high)) & self.entries - 1)
