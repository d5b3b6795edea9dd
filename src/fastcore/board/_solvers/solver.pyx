"""The base of both exact solvers, and the one that serves any game.

That is negamax on null windows, over counts of each line's stones. `solver.pxd` defines the score.
To ask whether it is at least beta is to ask whether one side, the attacker, can win within a number
of plies, the horizon.
"""

cimport cython
from cpython.ref cimport PyObject
from cpython.time cimport perf_counter
from libc.stdint cimport INT64_MAX, int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from fastcore.board._position.position cimport DRAWN, MAX_CELLS, MAX_SIDE, legal_cells, makes_line
from fastcore.board._position.position cimport play_on, set_cells, set_rules, stone_at, undo
from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.budget cimport budget_until
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.guard cimport claim, release
from fastcore.runtime._native.random cimport mix64, next_random

from fastcore.runtime._native.budget import OutOfTime


cdef enum:
    MAX_K = MAX_SIDE
    MAX_LINES = 4 * MAX_CELLS
    CELL_BITS = 9
    DEFAULT_MEMORY = 32 << 20
    NANOSECONDS_A_CELL = 4  # What a node costs, for each cell of the board.
    WORST = -MAX_CELLS - 1  # Below every score.

cdef struct Key:  # Of a position. Up to 48 cells it is the packed board, and so never collides.
    uint64_t low
    uint32_t high

cdef struct Entry:
    uint64_t low
    uint32_t high
    int16_t lower  # Bounds on the score. An unused entry has the key 0, as no position does.
    int16_t upper


cdef int out_of_nodes() except -1 nogil:
    raise OutOfTime


cdef class Engine:
    def __init__(self, geometry, size_t max_memory):
        set_rules(&self.rules, geometry.rows, geometry.cols, geometry.k, geometry.gravity)
        self.max_memory = max_memory

    def solve(
        self, const uint8_t[::1] cells, double timeout, bint moves, nodes=None, listener=None
    ):
        """The value, plies and best moves of a position that a game reaches.

        Raises OutOfTime after `timeout` seconds, or soon after that many `nodes`. `budget.pxd`
        describes `listener`.
        """
        cdef double deadline = perf_counter() + timeout
        claim(&self.guard, "Solver")
        try:
            self.nodes, self.most_nodes = 0, INT64_MAX if nodes is None else min(nodes, INT64_MAX)
            self.budget = budget_until(deadline)
            self.budget.left = 0  # The search looks at the clock first, so a timeout of 0 raises.
            if listener is not None:
                self.budget.listener = <PyObject*>listener
            set_cells(&self.rules, &self.position, &cells[0])
            return self.solve_position(moves)
        finally:
            release(&self.guard)

    cdef tuple solve_position(self, bint list_moves):
        cdef int16_t cells[MAX_CELLS]
        cdef int score, index, cell, count = 0, empties = self.position.empties
        cdef int legal = legal_cells(&self.rules, &self.position, cells)
        if not legal:
            return -(self.position.outcome != DRAWN), 0, []
        self.prepare()
        with nogil:
            score = self.exact_score()
            for index in range(legal if list_moves else 0):
                cell = cells[index]
                cells[count] = cell
                if score == empties:
                    count += makes_line(&self.rules, &self.position, self.position.player, cell)
                else:
                    count += self.achieves(cell, score) if empties > 1 else 1
        moves = sorted([divmod(<int>cells[index], self.rules.cols) for index in range(count)])
        return (score > 0) - (score < 0), empties + 1 - max(abs(score), 1), moves

    cdef int prepare(self) except -1:
        """Get ready to search `position`, which is unfinished."""
        raise NotImplementedError

    cdef int exact_score(self) except FAILED nogil:
        raise NotImplementedError

    cdef int achieves(self, int cell, int score) except -1 nogil:
        """Whether a move that does not end the game keeps the position's score."""
        raise NotImplementedError


@cython.final
cdef class LineSolver(Engine):
    cdef int size, k, symmetries
    cdef const int16_t[:, ::1] lines
    cdef int16_t lines_through[MAX_CELLS][4 * MAX_K]
    cdef uint8_t line_count[MAX_CELLS]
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

    cdef Arena arena, table_arena

    def __init__(self, geometry, max_memory):
        cdef int cell, line, place
        Engine.__init__(self, geometry, max_memory or DEFAULT_MEMORY)
        self.lines = geometry.lines
        self.k, self.size = self.rules.k, self.rules.size
        for line in range(len(self.lines)):
            for place in range(self.k):
                cell = self.lines[line, place]
                self.lines_through[cell][self.line_count[cell]] = line
                self.line_count[cell] += 1
        for place in range(self.k + 1):
            self.line_weights[place] = 3 * self.line_weights[place - 1] if place else 1
        self.draw_codes(geometry.targets)
        self.arena = Arena()
        self.move_lists = <int64_t*>self.arena.unset(self.size + 1, self.size * sizeof(int64_t))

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

    cdef int prepare(self) except -1:
        cdef int cell, symmetry, stone
        memset(self.stones, 0, sizeof(self.stones))
        memset(self.live, 0, sizeof(self.live))
        self.live[0][0] = self.live[1][0] = len(self.lines)
        for symmetry in range(8):
            # No cell holds the code 3, so no key cancels it to 0.
            self.low_keys[symmetry], self.high_keys[symmetry] = 3, 0
        for cell in range(self.size):
            stone = stone_at(&self.rules, &self.position, cell)
            if stone:
                self.count_stone(stone - 1, cell, 1)

        # A small table for a small search saves the time of touching new pages.
        cdef size_t entries = <size_t>1 << min(
            self.position.empties * 7 // 8 + 1, highest_bit(self.max_memory // sizeof(Entry))
        )
        if entries > self.entries:
            self.table_arena, self.entries = Arena(), 0
            self.table = <Entry*>self.table_arena.zeros(entries, sizeof(Entry))
            self.entries = entries
        return 0

    cdef inline void make_move(self, int cell) noexcept nogil:
        """The search stops a ply short of a win, so this never makes a line."""
        self.count_stone(self.position.player, cell, 1)
        play_on(&self.rules, &self.position, cell)

    cdef inline void take_back(self, int cell) noexcept nogil:
        undo(&self.rules, &self.position, cell)
        self.count_stone(self.position.player, cell, -1)

    cdef inline void count_stone(self, int player, int cell, int change) noexcept nogil:
        """Add a stone to the lines and the keys if `change` is 1, or remove it if it is -1."""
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

    cdef int exact_score(self) except FAILED nogil:
        """Widen the horizon a ply at a time, so that a quick win is found on any board."""
        cdef int player = self.position.player, empties = self.position.empties
        cdef int score, lower = -empties, upper = empties
        for score in range(empties, 0, -1):
            if (empties - score) % 2 == 0 and upper >= score:
                upper = self.search(player, score)
                if upper >= score:
                    return score
            elif (empties - score) % 2 == 1 and lower <= -score:
                lower = self.search(player, 1 - score)
                if lower <= -score:
                    return -score
        return 0

    cdef int achieves(self, int cell, int score) except -1 nogil:
        self.make_move(cell)
        cdef bint achieved = self.search(self.position.player, 1 - score) <= -score
        self.take_back(cell)
        return achieved

    cdef int search(self, int player, int beta) except FAILED nogil:
        """A bound on the score: a lower one if it is at least `beta`, and else an upper one."""
        self.nodes += 1
        check_limits(self, NANOSECONDS_A_CELL * self.size)
        if self.live[player][self.k - 1] and (not self.rules.gravity or self.can_finish(player)):
            return self.position.empties

        # An attacker who cannot win within the horizon, or at all, gives a bound at once.
        cdef bint attacking = beta > 0
        cdef int attacker = player if attacking else 1 - player
        cdef int horizon = self.position.empties + (1 - beta if attacking else beta)
        if not self.may_win(attacker, attacking, horizon):
            if not self.may_win(attacker, attacking, self.position.empties):
                return 0
            return beta - attacking

        if self.live[1 - player][self.k - 1] and not self.rules.gravity:
            return self.try_moves(player, beta, horizon)  # A forced move is cheaper than the table.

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

    cdef int can_finish(self, int player) noexcept nogil:
        """With gravity, in how many columns a stone of this player's would win now."""
        cdef int16_t cells[MAX_SIDE]
        cdef int index, count = 0
        for index in range(legal_cells(&self.rules, &self.position, cells)):
            count += makes_line(&self.rules, &self.position, player, cells[index])
        return count

    cdef inline bint may_win(self, int player, bint to_move, int plies) noexcept nogil:
        """False if the other side can block every line that `player` has time to finish.

        By Erdős and Selfridge, a blocker on the move succeeds if the sum over those lines of
        2 ** -(cells missing) is below 1, and a blocker who moves second if it is below 1/2.
        With gravity a blocker cannot choose any cell, so then one such line is enough.
        """
        cdef int64_t potential = 0
        cdef int held
        for held in range(self.fewest_stones(to_move, plies), self.k):
            potential += <int64_t>self.live[player][held] << held
        return potential > 0 if self.rules.gravity else potential << to_move >= 1 << self.k

    cdef inline int fewest_stones(self, bint to_move, int plies) noexcept nogil:
        """What a line must hold already, if its owner is to finish it within `plies`."""
        return max(self.k - (max(plies, 0) + to_move) // 2, 0)

    cdef int try_moves(self, int player, int beta, int horizon) except FAILED nogil:
        cdef int64_t* moves = self.move_lists + self.position.empties * self.size
        cdef int index, cell, score, count, best = WORST
        cdef bint threatened = self.live[1 - player][self.k - 1]
        if self.rules.gravity:
            threatened = threatened and self.can_finish(1 - player)
            count = self.list_drops(player, threatened, moves)
        else:
            count = self.list_moves(player, horizon, moves)
        if threatened and count > 1:
            return 1 - self.position.empties  # Two threats cannot both be blocked.
        while count and best < beta:
            count -= 1
            for index in range(count):  # Bring the heaviest move to the end.
                moves[index], moves[count] = (
                    min(moves[index], moves[count]), max(moves[index], moves[count])
                )
            cell = moves[count] & (1 << CELL_BITS) - 1
            self.make_move(cell)
            score = -self.search(1 - player, 1 - beta) if self.position.empties else 0
            best = max(best, score)
            self.take_back(cell)
        # Moves were left out that may matter beyond the horizon, so claim nothing about those.
        cdef bint partial = horizon < min(self.position.empties, 2 * self.k)
        return beta - 1 if best < beta and partial and not self.rules.gravity else best

    cdef int list_drops(self, int player, bint threatened, int64_t* moves) noexcept nogil:
        """With gravity, the legal cells, each below its weight. Returns how many.

        Under a threat only the blocks count. Otherwise all do, as a waiting move may be the best.
        """
        cdef int16_t cells[MAX_SIDE]
        cdef int action, cell, index, line, own, other, count = 0
        cdef int64_t weight
        for action in range(legal_cells(&self.rules, &self.position, cells)):
            cell, weight = cells[action], 0
            if threatened and not makes_line(&self.rules, &self.position, 1 - player, cell):
                continue
            for index in range(self.line_count[cell]):
                line = self.lines_through[cell][index]
                own, other = self.stones[player][line], self.stones[1 - player][line]
                weight += self.line_weights[own] * (other == 0)
                weight += self.line_weights[other] * (own == 0)
            moves[count] = weight << CELL_BITS | cell
            count += 1
        return count

    cdef inline int list_moves(self, int player, int horizon, int64_t* moves) noexcept nogil:
        """The empty cells of the lines that count, each below its weight. Returns how many.

        Under a threat only the threatened lines count. Otherwise it is those that can be finished
        within the horizon: any other move is as good as a pass, and without gravity a pass is
        never best.
        """
        cdef int line, place, row, col, own, other, cell = 0, count = 0
        cdef uint32_t taken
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
        for row in range(self.rules.rows):
            taken = self.position.tracks[row][0] | self.position.tracks[row][1]
            for col in range(self.rules.cols):
                weight = moves[cell]
                moves[count] = weight << CELL_BITS | cell
                count += (weight != 0) & ~(taken >> col)
                cell += 1
        return count

    cdef inline Key canonical_key(self) noexcept nogil:
        cdef int symmetry, least = 0
        for symmetry in range(1, self.symmetries):
            least = symmetry if self.low_keys[symmetry] < self.low_keys[least] else least
        return Key(self.low_keys[least], self.high_keys[least])

    cdef inline Entry* entry_for(self, Key key) noexcept nogil:
        return self.table + (mix64(key.low + mix64(key.high)) & self.entries - 1)
