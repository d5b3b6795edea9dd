"""`threats.pxd` describes this module."""

# fastcore: hot loops

cimport cython

from fastcore.board._position.position cimport action_of, landing_cell, legal_cells, play
from fastcore.board._position.position cimport set_cells, set_rules, stone_at, undo
from fastcore.runtime._native.random cimport mix64


cdef enum:
    STEEP_STONES = 4  # Each of the last four stones that a line needs quadruples its weight.

cdef enum:  # The dangers of moves. One above SAFE is the number of forks that the move allows.
    WINS = -3
    BLOCKS = -2
    FORKS = -1
    SAFE = 0
    LOSES_AT_ONCE = MAX_CELLS


@cython.final
cdef class Threats:
    """Of an unfinished (rows, cols) board, with the cells of its game's lines."""

    def __cinit__(self, const uint8_t[:, ::1] board, const int16_t[:, ::1] lines, bint gravity):
        cdef int held, line, place, cell, player, k = lines.shape[1]
        cdef int gentle = max(k - 1 - STEEP_STONES, 0)
        cdef const uint8_t* cells = &board[0, 0]
        self.lines = lines
        set_rules(&self.rules, board.shape[0], board.shape[1], k, gravity)
        set_cells(&self.rules, &self.position, cells)
        for held in range(k):
            self.worths[held] = (
                (1 + min(held, gentle)) << 2 * max(held - gentle, 0)
                | <uint64_t>(held == k - 2) << LACKS_TWO_SHIFT
                | <uint64_t>(held == k - 1) << LACKS_ONE_SHIFT
            )
        for line in range(lines.shape[0]):
            for place in range(k):
                cell = lines[line, place]
                self.lines_at[cell][self.line_count[cell]] = line
                self.line_count[cell] += 1
            for player in range(2):
                self.add_worth(player, line, self.worths[0])
        for cell in range(self.rules.size):
            if cells[cell]:
                self.count_stone(cells[cell] - 1, cell, 1)

    def sensible_moves(self):
        """The cells worth a search, in the actions' order. Among them is a perfect move.

        They are a win, or else a block, or else the forks. Failing those, they are the fours and
        the moves that leave the other player no fork, or if there are none, the fewest.
        """
        cdef int16_t cells[MAX_CELLS]
        cdef int index, count = legal_cells(&self.rules, &self.position, cells)
        cdef int dangers[MAX_CELLS]
        cdef int least = LOSES_AT_ONCE
        for index in range(count):
            dangers[index] = self.danger(cells[index])
            least = min(least, dangers[index])
        moves = [cells[index] for index in range(count) if dangers[index] == least]
        return moves[:1] if least <= BLOCKS else moves

    cdef int danger(self, int cell) noexcept nogil:
        cdef int threat, forks, player = self.position.player
        if lacking_one(self.through[player][cell]):
            return WINS
        if lacking_one(self.through[1 - player][cell]):
            return BLOCKS
        if self.gives_away(player, cell):
            return LOSES_AT_ONCE
        threat = self.threat_made(player, cell)
        if threat != QUIET:
            return FORKS if threat == FORK else SAFE
        if not self.rules.gravity and not lacking_two(self.totals[1 - player]):
            return SAFE
        self.make_move(cell)
        forks = self.count_forks(1 - player)
        self.take_back(cell)
        return forks

    cdef void make_move(self, int cell) noexcept nogil:
        self.count_stone(self.position.player, cell, 1)
        play(&self.rules, &self.position, cell)

    cdef void take_back(self, int cell) noexcept nogil:
        undo(&self.rules, &self.position, cell)
        self.count_stone(self.position.player, cell, -1)

    cdef inline void count_stone(self, int player, int cell, int change) noexcept nogil:
        """Add a stone to the cell's lines if `change` is 1, or take it away if it is -1."""
        cdef int index, line, own, other
        self.key ^= mix64(2 * cell + player + 1)
        for index in range(self.line_count[cell]):
            line = self.lines_at[cell][index]
            own, other = self.stones[line][player] - (change < 0), self.stones[line][1 - player]
            self.stones[line][player] += change
            if other == 0:
                self.add_worth(player, line, change * (self.worths[own + 1] - self.worths[own]))
            if own == 0:
                self.add_worth(1 - player, line, -change * self.worths[other])

    cdef inline void add_worth(self, int player, int line, uint64_t worth) noexcept nogil:
        cdef const int16_t* cells = &self.lines[line, 0]
        cdef int place
        self.totals[player] += worth
        for place in range(self.rules.k):
            self.through[player][cells[place]] += worth

    cdef inline bint is_legal(self, int cell) noexcept nogil:
        return landing_cell(&self.rules, &self.position, action_of(&self.rules, cell)) == cell

    cdef int threat_made(self, int player, int cell) noexcept nogil:
        """Where a player who has no win could win after playing `cell`, or QUIET, or FORK."""
        cdef int index, line, place, gap, threat = QUIET
        cdef int above = cell - self.rules.cols if self.rules.gravity else -1
        if above >= 0 and lacking_one(self.through[player][above]):
            threat = above
        if not lacking_two(self.through[player][cell]):
            return threat
        for index in range(self.line_count[cell]):
            line = self.lines_at[cell][index]
            if self.stones[line][player] != self.rules.k - 2 or self.stones[line][1 - player]:
                continue
            for place in range(self.rules.k):
                gap = self.lines[line, place]
                if gap != cell and gap != threat and (gap == above or self.is_legal(gap)):
                    if threat != QUIET:
                        return FORK
                    threat = gap
        return threat

    cdef bint gives_away(self, int player, int cell) noexcept nogil:
        """Whether the other player could win by dropping a stone on top of this one."""
        cdef int above = cell - self.rules.cols
        return self.rules.gravity and above >= 0 and lacking_one(self.through[1 - player][above])

    cdef inline bint is_fork(self, int player, int cell) noexcept nogil:
        return self.threat_made(player, cell) == FORK and not self.gives_away(player, cell)

    cdef int list_fours(self, int player, int least, int16_t* cells) noexcept nogil:
        """Lists legal cells, among which are all that make `least` threats. Returns how many."""
        cdef int cell, count = 0
        if self.rules.gravity:
            return legal_cells(&self.rules, &self.position, cells)
        if lacking_two(self.totals[player]) >= least:
            for cell in range(self.rules.size):
                if lacking_two(self.through[player][cell]) >= least:
                    cells[count] = cell
                    count += not stone_at(&self.rules, &self.position, cell)
        return count

    cdef int count_forks(self, int player) noexcept nogil:
        cdef int16_t cells[MAX_CELLS]
        cdef int index, forks = 0
        for index in range(self.list_fours(player, 2, cells)):
            forks += self.is_fork(player, cells[index])
        return forks
