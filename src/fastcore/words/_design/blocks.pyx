"""Anneals the blocks around given letters, towards a tidy pattern that is likely to fill.

Every pattern on the way is symmetric and connected, and has no entry under three letters. The
limits are part of the cost, so a run may start beyond them. All arithmetic is in integers, so every
machine draws the same pattern.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int16_t, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memset

from fastcore.runtime._native.bits cimport highest_bit, lowest_bit, popcount64
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.random cimport next_random
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, Task, TaskStatus, parallel_for
from fastcore.words._design.masks cimport (
    SHORTEST,
    SIDE,
    Pattern,
    block_short_runs,
    count_cheaters,
    count_clumped,
    is_connected,
    rows_of,
)
from fastcore.words._filler.model.budgets cimport budget_of


cdef enum:
    ACROSS = 0
    DOWN = 1
    LONG = 9
    ANY = -1
    BIT = 64  # The unit of choice: a slot that 2**n words fit has n bits of it.
    NO_WORD = -1
    GIVEN = -2
    UNCOUNTED = -3

cdef enum:
    # Two slots agree on a letter about one time in 16, so a cell needs 4 bits from them to break
    # even. A cell, or a slot, costs the square of what it lacks of an ample choice.
    AMPLE_IN_CELL = 6 * BIT
    AMPLE_IN_SLOT = 10 * BIT
    MOST_AMPLE = 16 * BIT  # So that the costs of all the cells add up within 32 bits.
    CELL_BLAME = 3 * BIT // 2
    SLOT_BLAME = 2 * BIT
    COST = BIT * BIT  # Of lacking one bit.
    CHEATER_COST = 15 * COST  # Times the square of their number.
    MOST_CHEATERS = 4  # In a tidy pattern, beside those that the outline forces.
    FIRST_BREACH = 60 * COST
    LAST_BREACH = 400 * COST

MAX_SIDE, MIN_ENTRY, LONG_ENTRY = SIDE, SHORTEST, LONG


# The part of a `WordTable` that counting needs.
cdef struct Words:
    const uint16_t* rows
    const uint32_t* postings
    const uint32_t* starts
    size_t count, starts_a_position


cdef struct Rules:
    int width, height, max_words, max_blocks, long_entries
    bint flips_rows, flips_columns  # How a cell's opposite is found.
    bint is_tidy  # If not, cheaters are free, and clumps are only dear.
    Words words[SIDE + 1]  # [length]


# A row or a column, with the sums over its slots when it last had the open cells `counted`.
cdef struct Line:
    int letters[SIDE]
    int16_t* choices  # [first cell][length - 1], counted on first use.
    uint64_t lettered, counted
    int size, cost, entries, long_entries, dead


cdef struct Cost:
    int64_t price
    int breaches, clumped


cdef struct Walk:
    const Rules* rules
    Line lines[2][SIDE]  # [direction]
    int16_t shares[2][SIDE][SIDE]  # [direction][row][column]: the choice that a slot gives a cell.
    int16_t ample[SIDE][SIDE]  # [row][column]: the choice that a cell should have.
    uint64_t columns[SIDE]  # The open cells of each, in the pattern that was last priced.
    Pattern kept, allowed, now, best
    Cost cost
    int block_cost, forced_cheaters, forced_clumped
    int64_t breach_cost, best_cost, heat, moves, moves_left
    uint64_t random


cdef inline int bits_of(uint64_t count) noexcept nogil:
    """The logarithm of a count, in straight lines between the powers of two."""
    if not count:
        return NO_WORD
    cdef int whole = highest_bit(count)
    return (whole - 1) * BIT + <int>((count * BIT) >> whole)


cdef size_t count_fitting(const Words* words, const int* letters, int length) noexcept nogil:
    """Looks through the words that have the rarest of the given letters."""
    cdef int given[SIDE]
    cdef int position, known = 0
    cdef size_t at, fitting = 0, fewest = words.count
    cdef const uint32_t* group = NULL
    cdef const uint32_t* start
    cdef const uint16_t* word
    cdef bint fits
    for position in range(length):
        if letters[position] != ANY:
            given[known] = position
            known += 1
            start = words.starts + position * words.starts_a_position + letters[position]
            if start[1] - start[0] <= fewest:
                fewest = start[1] - start[0]
                group = words.postings + position * words.count + start[0]
    if known < 2:
        return fewest
    for at in range(fewest):
        word, fits = words.rows + <size_t>group[at] * (length + 1), True
        for position in range(known):
            fits &= word[given[position]] == letters[given[position]]
        fitting += fits
    return fitting


cdef inline int16_t* choice_of(Walk* walk, Line* line, int first, int length) noexcept nogil:
    cdef int16_t* choice = &line.choices[first * line.size + length - 1]
    if choice[0] == UNCOUNTED:
        choice[0] = bits_of(count_fitting(&walk.rules.words[length], &line.letters[first], length))
    return choice


cdef void count_line(
    Walk* walk, Line* line, uint64_t cells, int16_t* shares, int step
) noexcept nogil:
    """Each slot shares its choice among its empty cells. A block lacks none."""
    cdef int first, length, empty, choice, lack, share, at
    cdef uint64_t slot
    line.counted = cells
    line.cost = line.entries = line.long_entries = line.dead = 0
    for at in range(line.size):
        shares[at * step] = MOST_AMPLE
    while cells:
        first = lowest_bit(cells)
        length = lowest_bit(~(cells >> first))
        slot = ((<uint64_t>1 << length) - 1) << first
        cells ^= slot
        line.entries += 1
        choice = choice_of(walk, line, first, length)[0]
        if choice == GIVEN:
            continue
        line.dead += choice == NO_WORD
        line.long_entries += length >= LONG
        if length == SHORTEST:  # Editors dislike these, so one costs half as much as a block.
            line.cost += walk.block_cost // 2
        empty = popcount64(slot & ~line.lettered)
        if empty:
            lack, share = max(AMPLE_IN_SLOT - choice, 0), max(choice, 0) // empty
            line.cost += lack * lack
            for at in range(first, first + length):
                shares[at * step] = share


cdef void count_changed_lines(Walk* walk, Pattern* pattern) noexcept nogil:
    cdef uint64_t* rows = rows_of(pattern)
    cdef uint64_t changed
    cdef Line* line
    cdef int row, column
    for row in range(walk.rules.height):
        line = &walk.lines[ACROSS][row]
        changed = rows[row] ^ line.counted
        if changed:
            count_line(walk, line, rows[row], &walk.shares[ACROSS][row][0], 1)
        while changed:
            walk.columns[lowest_bit(changed)] ^= <uint64_t>1 << row
            changed &= changed - 1
    for column in range(walk.rules.width):
        line = &walk.lines[DOWN][column]
        if walk.columns[column] != line.counted:
            count_line(walk, line, walk.columns[column], &walk.shares[DOWN][0][0] + column, SIDE)


cdef inline int32_t cost_of_cells(Walk* walk) noexcept nogil:
    """It goes over whole rows of `SIDE` cells, so that the compiler makes vectors of them."""
    cdef const int16_t* ample = &walk.ample[0][0]
    cdef const int16_t* across = &walk.shares[ACROSS][0][0]
    cdef const int16_t* down = &walk.shares[DOWN][0][0]
    cdef int16_t lack
    cdef int32_t cost = 0
    cdef int at
    for at in range(walk.rules.height * SIDE):
        lack = ample[at] - across[at] - down[at]
        lack = lack if lack > 0 else 0
        cost += lack * lack
    return cost


cdef Cost cost_of(Walk* walk, Pattern* pattern) noexcept nogil:
    """All but the clumps. A breach is one step past a limit, or a slot that no word fits."""
    cdef const Rules* rules = walk.rules
    cdef Cost cost = Cost(0, 0, 0)
    cdef int cheaters = count_cheaters(pattern, rules.width, rules.height)
    cdef Line* line
    cdef int direction, at, entries = 0, long_entries = 0, blocks = rules.width * rules.height
    count_changed_lines(walk, pattern)
    for direction in range(2):
        for at in range(rules.width if direction == DOWN else rules.height):
            line = &walk.lines[direction][at]
            cost.price += line.cost
            cost.breaches += line.dead
            entries += line.entries
            long_entries += line.long_entries
    for at in range(rules.height):
        blocks -= popcount64(rows_of(pattern)[at])
    cost.price += cost_of_cells(walk) + <int64_t>walk.block_cost * blocks
    if rules.is_tidy:
        cost.price += <int64_t>CHEATER_COST * cheaters * cheaters
        cost.breaches += max(cheaters - walk.forced_cheaters - MOST_CHEATERS, 0)
    cost.breaches += max(entries - rules.max_words, 0) + max(blocks - rules.max_blocks, 0)
    cost.breaches += max(rules.long_entries - long_entries, 0)
    return cost


cdef inline int64_t total(Walk* walk, Cost cost) noexcept nogil:
    return cost.price + walk.breach_cost * (cost.breaches + cost.clumped)


cdef bint keeps_cells_and_size(Walk* walk, Pattern* pattern) noexcept nogil:
    """Whether the kept cells are open, and no row or column that may be open is all blocks."""
    cdef uint64_t* rows = rows_of(pattern)
    cdef uint64_t* allowed = rows_of(&walk.allowed)
    cdef uint64_t columns = 0, allowed_columns = 0
    cdef int row
    for row in range(walk.rules.height):
        if (allowed[row] and not rows[row]) or rows_of(&walk.kept)[row] & ~rows[row]:
            return False
        columns |= rows[row]
        allowed_columns |= allowed[row]
    return columns == allowed_columns


cdef inline int below(Walk* walk, int64_t bound) noexcept nogil:
    """A random number under `bound`: the whole part of `bound` times a 32-bit fraction."""
    return (next_random(&walk.random) >> 32) * bound >> 32


cdef inline void put(Walk* walk, Pattern* pattern, int row, int column, bint opened) noexcept nogil:
    """Open or block a cell and its opposite. Cells beyond the edge are passed over."""
    cdef const Rules* rules = walk.rules
    if not (0 <= row < rules.height and 0 <= column < rules.width):
        return
    for _ in range(2):
        if opened:
            rows_of(pattern)[row] |= <uint64_t>1 << column & rows_of(&walk.allowed)[row]
        else:
            rows_of(pattern)[row] &= ~(<uint64_t>1 << column)
        if rules.flips_rows:
            row = rules.height - 1 - row
        if rules.flips_columns:
            column = rules.width - 1 - column


cdef void change(Walk* walk, Pattern* pattern) noexcept nogil:
    """Block an open cell. At a block, open up to 5×5 cells, and mostly block one close by."""
    cdef int row = below(walk, walk.rules.height), column = below(walk, walk.rules.width)
    cdef int reach, near_row, near_column
    for _ in range(2):  # Blocks are the rarer cells, so they get more draws.
        if rows_of(pattern)[row] >> column & 1:
            row = below(walk, walk.rules.height)
            column = below(walk, walk.rules.width)
    if rows_of(pattern)[row] >> column & 1:
        put(walk, pattern, row, column, False)
        return
    reach = below(walk, 3)
    for near_row in range(row - reach, row + reach + 1):
        for near_column in range(column - reach, column + reach + 1):
            put(walk, pattern, near_row, near_column, True)
    if below(walk, 4):
        row += below(walk, 3) - 1
        column += below(walk, 3) - 1
        put(walk, pattern, row, column, False)


cdef void consider(Walk* walk, Pattern* pattern, int64_t most) noexcept nogil:
    """Move to a pattern if it keeps the rules and costs at most this much."""
    cdef const Rules* rules = walk.rules
    cdef Cost cost
    if not keeps_cells_and_size(walk, pattern):
        return
    cost = cost_of(walk, pattern)
    if total(walk, cost) > most:  # Most moves end here, and are spared the floods.
        return
    cost.clumped = count_clumped(pattern, rules.width, rules.height)
    if total(walk, cost) > most or not is_connected(pattern, rules.height):
        return
    walk.now, walk.cost = pattern[0], cost
    if not cost.breaches and not (rules.is_tidy and cost.clumped > walk.forced_clumped):
        cost.price += <int64_t>LAST_BREACH * cost.clumped
        if cost.price < walk.best_cost:
            walk.best, walk.best_cost = pattern[0], cost.price


cdef TaskStatus make_moves(void* walks, Task* task) noexcept nogil:
    """A move may raise the cost by a random part of the heat, which falls steadily to 0.

    Meanwhile a breach grows dearer, so that a run roams at first, and ends within the limits.
    """
    cdef Walk* walk = (<Walk**>walks)[task.index]
    cdef Pattern trial
    cdef int64_t heat, area = walk.rules.width * walk.rules.height
    while walk.moves_left and task.allowance > 0:
        trial = walk.now
        change(walk, &trial)
        block_short_runs(&trial, walk.rules.height)
        if memcmp(&trial, &walk.now, sizeof(Pattern)):
            heat = walk.heat * walk.moves_left // walk.moves
            walk.breach_cost = (
                LAST_BREACH - (LAST_BREACH - FIRST_BREACH) * walk.moves_left // walk.moves
            )
            consider(walk, &trial, total(walk, walk.cost) + below(walk, heat))
        walk.moves_left -= 1
        task.allowance -= 4 * area
    return UNFINISHED if walk.moves_left else FINISHED


@cython.final
cdef class Frame:
    """The rules that many patterns share. `tables` has the word table of each length."""

    cdef Rules rules
    cdef dict tables

    def __cinit__(self, limits, bint is_tidy, dict tables not None):
        cdef const uint16_t[:, ::1] rows
        cdef const uint32_t[:, ::1] postings, starts
        cdef Rules* rules = &self.rules
        cdef Words* words
        self.tables, rules.is_tidy = tables, is_tidy
        rules.width, rules.height = limits.width, limits.height
        rules.flips_rows, rules.flips_columns = limits.symmetry == "half", limits.symmetry != "none"
        rules.max_words = min(limits.max_words, SIDE * SIDE)
        rules.max_blocks, rules.long_entries = limits.max_blocks, limits.long_entries
        for length, table in tables.items():
            rows, postings, starts = table.rows, table.postings, table.starts
            words = &rules.words[<int>length]
            words.count, words.starts_a_position = rows.shape[0], starts.shape[1]
            words.starts = &starts[0, 0]
            if words.count:
                words.rows, words.postings = &rows[0, 0], &postings[0, 0]


@cython.final
cdef class Annealer:
    """The patterns around one `Outline`. A block costs as much as `price` cells that lack a bit."""

    cdef Walk walk
    cdef Frame frame
    cdef Arena arena
    cdef readonly bint is_legal  # False if the blocks that the outline forces break a rule.

    def __cinit__(self, Frame frame not None, outline, vocabulary, int price, uint64_t seed):
        cdef Walk* walk = &self.walk
        cdef int row, column, width = frame.rules.width, height = frame.rules.height
        self.frame, self.arena = frame, Arena()
        walk.rules, walk.block_cost, walk.random = &frame.rules, price * COST, seed
        for row in range(height):
            self.start_line(&walk.lines[ACROSS][row], width)
            rows_of(&walk.allowed)[row] = (<uint64_t>1 << width) - 1
        for column in range(width):
            self.start_line(&walk.lines[DOWN][column], height)
        for row, column in outline.blocks:
            put(walk, &walk.allowed, row, column, False)
        for row, column in (*outline.letters, *outline.marked):
            rows_of(&walk.kept)[row] |= <uint64_t>1 << column
        for row in range(height):
            for column in range(width):
                if rows_of(&walk.allowed)[row] >> column & 1:
                    walk.ample[row][column] = AMPLE_IN_CELL
        for (row, column), letter in outline.letters.items():
            number = vocabulary.numbers.get(letter, vocabulary.unknown)
            walk.lines[ACROSS][row].letters[column] = number
            walk.lines[ACROSS][row].lettered |= <uint64_t>1 << column
            walk.lines[DOWN][column].letters[row] = number
            walk.lines[DOWN][column].lettered |= <uint64_t>1 << row
            walk.ample[row][column] = 0
        for slot in outline.given:
            self.choice(slot)[0] = GIVEN
        walk.now = walk.allowed
        block_short_runs(&walk.now, height)
        walk.forced_cheaters = count_cheaters(&walk.now, width, height)
        walk.forced_clumped = count_clumped(&walk.now, width, height)
        self.is_legal = keeps_cells_and_size(walk, &walk.now) and is_connected(&walk.now, height)
        walk.best_cost = INT64_MAX

    cdef start_line(self, Line* line, int size):
        cdef int at
        line.size, line.choices = size, <int16_t*>self.arena.unset(size * size, sizeof(int16_t))
        for at in range(size * size):
            line.choices[at] = UNCOUNTED
        for at in range(size):
            line.letters[at] = ANY

    cdef int16_t* choice(self, slot) except NULL:
        cdef Walk* walk = &self.walk
        if slot.direction == "across":
            return choice_of(walk, &walk.lines[ACROSS][<int>slot.row], slot.col, slot.length)
        return choice_of(walk, &walk.lines[DOWN][<int>slot.col], slot.row, slot.length)

    def forbid(self, slot):
        """No later pattern is to have this slot."""
        self.choice(slot)[0] = NO_WORD

    def blame(self, slot):
        """A fill got stuck in this slot, so it has less choice than it seemed to have."""
        cdef int16_t* choice = self.choice(slot)
        cdef int16_t* ample
        cdef int row, column
        if choice[0] > 0:
            choice[0] = max(choice[0] - SLOT_BLAME, 0)
        for row, column in slot.cells:
            ample = &self.walk.ample[row][column]
            if ample[0]:
                ample[0] = min(ample[0] + CELL_BLAME, MOST_AMPLE)

    def reheat(self, int heat, int64_t moves):
        """Plan a run from the best pattern of the last. `heat` is in the units of `price`."""
        cdef Walk* walk = &self.walk
        cdef Pattern start = walk.now if walk.best_cost == INT64_MAX else walk.best
        cdef int at
        memset(walk.columns, 0, sizeof(walk.columns))
        for at in range(SIDE):  # Blame has outdated the sums.
            count_line(walk, &walk.lines[ACROSS][at], 0, &walk.shares[ACROSS][at][0], 1)
            count_line(walk, &walk.lines[DOWN][at], 0, &walk.shares[DOWN][0][0] + at, SIDE)
        walk.heat, walk.best_cost = <int64_t>heat * COST, INT64_MAX
        walk.moves = walk.moves_left = moves
        consider(walk, &start, INT64_MAX)

    @property
    def cost(self):
        """Of the best pattern or, if there is none, of the last one with its breaches."""
        cdef Walk* walk = &self.walk
        return total(walk, walk.cost) if walk.best_cost == INT64_MAX else walk.best_cost

    @property
    def best(self):
        """The rows of the run's cheapest pattern without a breach, or None."""
        if self.walk.best_cost == INT64_MAX:
            return None
        return tuple([rows_of(&self.walk.best)[row] for row in range(self.frame.rules.height)])


def anneal(list annealers, int team, allowance):
    """Make all the moves of each run. Raises OutOfTime if the allowance runs out."""
    cdef int i, count = len(annealers)
    cdef Arena arena = Arena()
    cdef Walk** walks = <Walk**>arena.unset(count, sizeof(Walk*))
    cdef Budget budget = budget_of(allowance)
    for i in range(count):
        walks[i] = &(<Annealer?>annealers[i]).walk
    with nogil:
        parallel_for(make_moves, walks, count, team, &budget)
