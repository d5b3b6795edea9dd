"""The threat search: alpha-beta over a few likely moves, which follows runs of fours to their end.

A score is for the player to move. A win that leaves n cells empty scores WIN + n, and any other
position scores the difference in the weights of the players' live lines. `threats.pxd` defines the
words. Whoever makes a move looks at what it threatens, so no search starts with a win on the board.
"""

# fastcore: hot loops

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint64_t
from libc.stdlib cimport abs

from fastcore.board._players.threats cimport FORK, QUIET, Threats, lacking_two, weight
from fastcore.board._position.position cimport MAX_CELLS, MAX_SIDE, Rules, landing_cell
from fastcore.board._position.position cimport legal_cells, stone_at
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.random cimport next_random

from fastcore.runtime._native.budget import OutOfTime


cdef enum:
    WIN = 1 << 28  # Above the weight of all lines.
    BEYOND = 2 * WIN  # Above every score.
    FAILED = BEYOND + 1

cdef enum:
    SURE_FOURS = 5  # A win by this many fours is found, whatever the limits.
    LEAF_FOURS = 8
    ROOT_FOURS = 20
    WIDTH = 9  # The moves tried in a position, and twice that at the root,
    MAX_WIDTH = 24  # or this many for as long as all of them lose.
    DEFENCE_PLIES = 2  # How far past its depth the search goes on while a fork is threatened.
    MAX_DEPTH = 100
    ENTRIES = 1 << 18
    NANOSECONDS_A_NODE = 500

cdef enum:
    NO_CELL = -1
    # A move's rank is its weight, then its nearness to the centre, a random byte and its cell.
    CELL_BITS = 9
    CELL_MASK = (1 << CELL_BITS) - 1
    NEARNESS_SHIFT = CELL_BITS + 8
    WEIGHT_SHIFT = 32

cdef enum:  # What an entry's score is.
    AT_LEAST = 1
    AT_MOST = 2
    EXACT = AT_LEAST | AT_MOST

cdef struct Entry:
    uint64_t key
    int32_t score
    int16_t cell
    int8_t depth
    int8_t bound

cdef struct Shortlist:
    int count
    int64_t ranks[MAX_WIDTH]  # From the highest.


def choose(Threats threats, list moves, double deadline, int64_t nodes, uint64_t seed):
    """The best of the sensible `moves`, by the deadline or after that many nodes.

    This uses up `threats`, which it leaves wherever the search stopped.
    """
    cdef Lookahead search = Lookahead(threats, moves, seed)
    try:
        with nogil:
            if not search.finds_fours(1, SURE_FOURS, True):
                search.budget.deadline, search.nodes_left = deadline, nodes
                if not search.finds_fours(SURE_FOURS + 1, ROOT_FOURS, False):
                    search.deepen()
    except OutOfTime:
        pass
    return search.choice


@cython.final
@cython.internal
cdef class Lookahead:
    cdef Threats board
    cdef const Rules* rules
    cdef int64_t tie_breaks[MAX_CELLS]
    cdef int moves[MAX_CELLS]  # The root's, from the most promising.
    cdef int move_count, choice
    cdef int64_t nodes_left
    cdef Budget budget
    cdef Arena arena
    cdef Entry* table

    def __cinit__(self, Threats threats, list moves, uint64_t seed):
        cdef int cell, row, col, index, distance
        self.board, self.rules = threats, &threats.rules
        self.budget, self.nodes_left = start_budget(), 1LL << 62
        self.arena = Arena()
        self.table = <Entry*>self.arena.zeros(ENTRIES, sizeof(Entry))
        for cell in range(self.rules.size):
            row, col = cell // self.rules.cols, cell % self.rules.cols
            distance = abs(2 * row + 1 - self.rules.rows) + abs(2 * col + 1 - self.rules.cols)
            self.tie_breaks[cell] = (
                (4 * MAX_SIDE - distance) << NEARNESS_SHIFT
                | (next_random(&seed) & 255) << CELL_BITS
                | cell
            )
        for index, rank in enumerate(sorted([self.rank(move) for move in moves], reverse=True)):
            self.moves[index] = rank & CELL_MASK
        self.move_count, self.choice = len(moves), self.moves[0]

    cdef inline int count_node(self) except -1 nogil:
        self.nodes_left -= 1
        if self.nodes_left < 0:
            raise OutOfTime
        return spend(&self.budget, NANOSECONDS_A_NODE)

    cdef inline int win_in(self, int plies) noexcept nogil:
        return WIN + self.board.position.empties - plies

    # Wins by fours alone. These give the win's score, or 0 if they find none.

    cdef int finds_fours(self, int fewest, int most, bint thorough) except -1 nogil:
        """Whether the root has such a win. If so, the start of a shortest one is the choice."""
        cdef int fours, index
        for fours in range(fewest, most + 1):
            for index in range(self.move_count):
                if self.try_four(self.moves[index], fours, thorough):
                    self.choice = self.moves[index]
                    return True
        return False

    cdef int win_by_fours(self, int fours, int last, bint thorough) except -1 nogil:
        """Unless `thorough`, each four must share a line with the `last`, as most do that count."""
        cdef int16_t cells[MAX_CELLS]
        cdef int index, score, player = self.board.position.player
        # The key's complement keeps these entries apart from those of alpha-beta.
        cdef uint64_t key = ~self.board.key
        cdef Entry* entry = self.table + (key & ENTRIES - 1)
        if thorough and entry.key == key and entry.depth >= fours:
            return 0
        for index in range(self.board.list_fours(player, 1 if fours > 1 else 2, cells)):
            if thorough or last == NO_CELL or self.follow_on(last, cells[index]):
                score = self.try_four(cells[index], fours, thorough)
                if score:
                    return score
        if thorough:
            entry[0] = Entry(key, 0, NO_CELL, fours, EXACT)
        return 0

    cdef int try_four(self, int cell, int fours, bint thorough) except -1 nogil:
        cdef int counter, score = 0, player = self.board.position.player
        cdef int block = self.board.threat_made(player, cell)
        if block == QUIET or self.board.gives_away(player, cell):
            return 0
        if block == FORK:
            return self.win_in(3)
        self.count_node()
        self.board.make_move(cell)
        if self.board.gives_away(1 - player, block):
            score = self.win_in(2)
        elif fours > 1:
            counter = self.board.threat_made(1 - player, block)
            self.board.make_move(block)
            if counter == QUIET:
                score = self.win_by_fours(fours - 1, cell, thorough)
            elif counter != FORK:  # The block is a four, so the answer to it must be one too.
                score = self.try_four(counter, fours - 1, thorough)
            self.board.take_back(block)
        self.board.take_back(cell)
        return score

    cdef inline bint follow_on(self, int first, int second) noexcept nogil:
        cdef int down = abs(first // self.rules.cols - second // self.rules.cols)
        cdef int across = abs(first % self.rules.cols - second % self.rules.cols)
        if self.rules.gravity:  # There are few moves, and any may open a cell for a line.
            return True
        return max(down, across) < self.rules.k and (down == across or down * across == 0)

    # Alpha-beta.

    cdef int deepen(self) except -1 nogil:
        """Search a ply deeper each time, with the best move so far as the choice."""
        cdef int depth, index, place, score, best
        for depth in range(min(self.board.position.empties, <int>MAX_DEPTH)):
            best = -BEYOND
            for index in range(self.move_count):
                if index >= 2 * WIDTH and best > -WIN:
                    break
                score = self.score_sibling(self.moves[index], index, depth, best, BEYOND)
                if score > best:
                    best, self.choice = score, self.moves[index]
                    for place in range(index, 0, -1):
                        self.moves[place] = self.moves[place - 1]
                    self.moves[0] = self.choice
            if abs(best) >= WIN:
                break
        return 0

    cdef int search(self, int depth, int alpha, int beta) except FAILED nogil:
        """The score of a position in which neither player could win at once."""
        cdef Shortlist moves
        cdef int index, cell, score, best = -BEYOND, best_cell = NO_CELL
        cdef int player = self.board.position.player
        cdef uint64_t key = self.board.key
        cdef Entry* entry = self.table + (key & ENTRIES - 1)
        self.count_node()
        if not self.board.position.empties:
            return 0
        if depth > 0 and entry.key == key and entry.bound:
            if entry.depth >= depth and (
                entry.bound == EXACT
                or (entry.score >= beta if entry.bound == AT_LEAST else entry.score <= alpha)
            ):
                return entry.score
            best_cell = entry.cell
        else:
            score = self.win_by_fours(LEAF_FOURS, NO_CELL, False)
            if score:
                return score

        cdef bint defending = not self.rules.gravity and self.board.count_forks(1 - player)
        if depth <= (-DEFENCE_PLIES if defending else 0):
            return self.estimate()
        self.shortlist(&moves, best_cell, defending, depth > 0)
        for index in range(moves.count):
            if best >= beta or (index >= WIDTH and best > -WIN):
                break
            cell = moves.ranks[index] & CELL_MASK
            score = self.score_sibling(cell, index, depth - 1, max(alpha, best), beta)
            if score > best:
                best, best_cell = score, cell
        if depth > 0:
            entry[0] = Entry(
                key, best, best_cell, depth, AT_LEAST * (best > alpha) | AT_MOST * (best < beta)
            )
        return best

    cdef inline int score_sibling(
        self, int cell, int index, int depth, int alpha, int beta
    ) except FAILED nogil:
        """A move after the first is likely to be worse, which a null window shows soonest."""
        cdef int score
        if index and alpha + 1 < beta:
            score = self.score_move(cell, depth, alpha, alpha + 1)
            if not alpha < score < beta:
                return score
        return self.score_move(cell, depth, alpha, beta)

    cdef int score_move(self, int cell, int depth, int alpha, int beta) except FAILED nogil:
        """The block of a four is forced, and so costs no depth."""
        cdef int score, player = self.board.position.player
        if self.board.gives_away(player, cell):
            return -self.win_in(2)
        cdef int block = self.board.threat_made(player, cell)
        if block == FORK:
            return self.win_in(3)
        self.board.make_move(cell)
        if block == QUIET:
            score = -self.search(depth, -beta, -alpha)
        else:
            score = -self.score_move(block, depth, -beta, -alpha)
        self.board.take_back(cell)
        return score

    cdef inline int estimate(self) noexcept nogil:
        """The mover's lines count for more, as the mover is the first to add to one."""
        cdef int player = self.board.position.player
        cdef int own = weight(self.board.totals[player])
        cdef int other = weight(self.board.totals[1 - player])
        return 3 * own - 2 * other + (2 * self.claims(player) if self.rules.gravity else 0)

    cdef inline int claims(self, int player) noexcept nogil:
        """The weight of the empty cells that would fall to `player`, less that of the other's.

        With gravity the players run out of safe moves. If a column is then the last to fill, the
        height of a cell decides who gets it.
        """
        cdef int col, cell, owner, total = 0
        for col in range(self.rules.cols):
            cell = landing_cell(self.rules, &self.board.position, col)
            owner = (self.rules.size - cell // self.rules.cols) & 1
            while cell >= 0:
                total += weight(self.board.through[owner][cell]) * (1 if owner == player else -1)
                cell, owner = cell - self.rules.cols, 1 - owner
        return total

    cdef inline int64_t rank(self, int cell) noexcept nogil:
        """A stone is as good as the lines that it adds to and those that it spoils."""
        cdef int64_t both = weight(self.board.through[0][cell] + self.board.through[1][cell])
        return both << WEIGHT_SHIFT | self.tie_breaks[cell]

    cdef inline void shortlist(
        self, Shortlist* moves, int first, bint defending, bint with_fours
    ) noexcept nogil:
        """The best moves by rank. Only a four, or a stone in one of its lines, can stop a fork."""
        cdef int16_t cells[MAX_SIDE]
        cdef int index, cell, player = self.board.position.player
        cdef const uint64_t* own = self.board.through[player]
        cdef const uint64_t* other = self.board.through[1 - player]
        moves.count = 0
        if self.rules.gravity:
            for index in range(legal_cells(self.rules, &self.board.position, cells)):
                self.offer(moves, cells[index], first)
            return
        for cell in range(self.rules.size):
            if not defending or lacking_two(other[cell] + with_fours * own[cell]):
                self.offer(moves, cell, first)

    cdef inline void offer(self, Shortlist* moves, int cell, int first) noexcept nogil:
        cdef int64_t rank = self.rank(cell) | <int64_t>(cell == first) << 62
        cdef int place = min(moves.count, MAX_WIDTH - 1)
        if moves.count == MAX_WIDTH and rank < moves.ranks[place]:
            return
        if stone_at(self.rules, &self.board.position, cell):
            return
        moves.count = place + 1
        while place and moves.ranks[place - 1] < rank:
            moves.ranks[place] = moves.ranks[place - 1]
            place -= 1
        moves.ranks[place] = rank
