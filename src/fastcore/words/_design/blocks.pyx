"""Anneals the blocks around a placed theme, towards a pattern that is likely to fill.

A pattern is a mask of open cells for each row. Every pattern on the way is symmetric and connected,
and has no entry under three letters. The limits on entries and on blocks are part of the cost, so a
run may start beyond them. All arithmetic is in integers, so every machine draws the same pattern.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int16_t, int64_t, uint16_t, uint32_t, uint64_t

from fastcore.runtime._native.bits cimport highest_bit, lowest_bit, popcount64
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.random cimport next_random
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, Task, TaskStatus, parallel_for
from fastcore.words._filler.model.budgets cimport budget_of


cdef enum:
    SIDE = 32
    SHORTEST = 3  # `block_short_runs` has this built in.
    ANY = -1
    BIT = 64  # The unit of choice: a slot that 2**n words fit has n bits of it.
    NO_WORD = -1
    UNCOUNTED = -2

cdef enum:
    # Two slots agree on a letter about one time in 16, so a cell needs 4 bits from them to break
    # even. A cell, or a slot, costs the square of what it lacks of an ample choice.
    AMPLE_IN_CELL = 6 * BIT
    AMPLE_IN_SLOT = 10 * BIT
    COST = BIT * BIT  # Of lacking one bit.
    BREACH_COST = 100 * COST
    LEAST_HEAT = 160 * COST
    HEAT_IN_BLOCKS = 20

MAX_SIDE, MIN_ENTRY = SIDE, SHORTEST


# Bit c of a row is column c. Two closed rows lie above and below, so no loop tests for an edge.
cdef struct Pattern:
    uint64_t padded[SIDE + 4]


# The part of a `WordTable` that counting needs.
cdef struct Words:
    const uint16_t* rows
    const uint32_t* postings
    const uint32_t* starts
    size_t count, starts_a_position


cdef struct Walk:
    int width, height, max_words, max_blocks
    const Words* words  # [length]
    int letters[SIDE][SIDE]  # [column][row]
    int16_t* choice_down  # [column][first row][length - 1], counted on first use.
    Pattern theme, allowed, now, best
    int64_t block_cost, cost, best_cost, moves, moves_left
    uint64_t random


cdef inline uint64_t* rows_of(Pattern* pattern) noexcept nogil:
    return &pattern.padded[2]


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


cdef inline int choice_down(Walk* walk, int column, int row, int length) noexcept nogil:
    cdef int cell = column * walk.height + row
    cdef int16_t* choice = &walk.choice_down[cell * walk.height + length - 1]
    if choice[0] == UNCOUNTED:
        choice[0] = bits_of(count_fitting(&walk.words[length], &walk.letters[column][row], length))
    return choice[0]


cdef inline int64_t squared_lack(int64_t have, int64_t ample) noexcept nogil:
    return (ample - have) * (ample - have) if have < ample else 0


cdef inline int64_t slot_cost(Walk* walk, int choice, int length) noexcept nogil:
    """Editors dislike three-letter entries, so one costs half as much as a block."""
    return squared_lack(choice, AMPLE_IN_SLOT) + walk.block_cost // 2 * (length == SHORTEST)


cdef int64_t cost_of(Walk* walk, Pattern* pattern, int* breaches) noexcept nogil:
    """Each slot shares its choice among its empty cells, and what lacks choice is dear.

    A breach is an entry or a block past the limit, or a slot that no word fits. So is a slot that
    the theme spells by chance, as the filler would take its word as given, even an excluded one.
    """
    cdef uint64_t* rows = rows_of(pattern)
    cdef const uint64_t* theme = rows_of(&walk.theme)
    cdef int across[SIDE][SIDE]
    cdef int row, column, at, length, empty, choice, share
    cdef int entries = 0, blocks = walk.width * walk.height, clumps = 0, dead = 0
    cdef int64_t cost = 0
    cdef uint64_t firsts, shut, inside = (<uint64_t>1 << walk.width) - 1
    for row in range(walk.height):
        blocks -= popcount64(rows[row])
        firsts = rows[row] & ~(rows[row] << 1)  # The open cells with none to their left.
        entries += popcount64(firsts)
        firsts &= ~theme[row]
        while firsts:
            column = lowest_bit(firsts)
            firsts &= firsts - 1
            length = lowest_bit(~(rows[row] >> column))
            choice = bits_of(walk.words[length].count)
            dead += choice == NO_WORD
            cost += slot_cost(walk, choice, length)
            share = choice // length
            for at in range(column, column + length):
                across[row][at] = share
    for row in range(walk.height):
        if row:
            shut = ~(rows[row - 1] | rows[row]) & inside
            clumps += popcount64(shut & shut >> 1)  # Blocks that make a 2×2 square.
        firsts = rows[row] & ~rows[row - 1]
        entries += popcount64(firsts)
        while firsts:
            column = lowest_bit(firsts)
            firsts &= firsts - 1
            length = empty = 0
            while rows[row + length] >> column & 1:
                empty += walk.letters[column][row + length] == ANY
                length += 1
            choice = choice_down(walk, column, row, length)
            dead += choice == NO_WORD or not empty
            cost += slot_cost(walk, choice, length)
            share = choice // max(empty, 1)
            for at in range(row, row + length):
                if walk.letters[column][at] == ANY:
                    cost += squared_lack(across[at][column] + share, AMPLE_IN_CELL)
    breaches[0] = dead + max(entries - walk.max_words, 0) + max(blocks - walk.max_blocks, 0)
    return cost + walk.block_cost * (blocks + 2 * clumps) + BREACH_COST * breaches[0]


cdef void block_short_runs(Pattern* pattern, int height) noexcept nogil:
    """Keep only the cells that lie in three open ones in a line, both across and down."""
    cdef uint64_t* rows = rows_of(pattern)
    cdef uint64_t middles, across, down, lost = 1
    cdef int row
    while lost:
        lost = 0
        for row in range(height):
            middles = rows[row] << 1 & rows[row] & rows[row] >> 1
            across = middles << 1 | middles | middles >> 1
            down = rows[row - 1] & (rows[row - 2] | rows[row + 1]) | rows[row + 1] & rows[row + 2]
            lost |= rows[row] & ~(across & down)
            rows[row] &= across & down


cdef bint keeps_theme_and_size(Walk* walk, Pattern* pattern) noexcept nogil:
    """Whether the theme's cells are open, and so is some cell of each row and column."""
    cdef uint64_t* rows = rows_of(pattern)
    cdef uint64_t columns = 0
    cdef int row
    for row in range(walk.height):
        if not rows[row] or rows_of(&walk.theme)[row] & ~rows[row]:
            return False
        columns |= rows[row]
    return popcount64(columns) == walk.width


cdef bint is_connected(Pattern* pattern, int height) noexcept nogil:
    """Floods from the first open cell of the top row."""
    cdef Pattern flood = pattern[0]
    cdef uint64_t* rows = rows_of(pattern)
    cdef uint64_t* wet = rows_of(&flood)
    cdef uint64_t spread, gained = 1, dry = 0
    cdef int row
    for row in range(height):
        wet[row] = 0
    wet[0] = <uint64_t>1 << lowest_bit(rows[0])
    while gained:
        gained = dry = 0
        for row in range(height):
            spread = rows[row] & (wet[row] << 1 | wet[row] >> 1 | wet[row - 1] | wet[row + 1])
            gained |= spread & ~wet[row]
            wet[row] |= spread
            dry |= rows[row] & ~wet[row]
    return not dry


cdef inline int below(Walk* walk, int64_t bound) noexcept nogil:
    """A random number under `bound`: the whole part of `bound` times a 32-bit fraction."""
    return (next_random(&walk.random) >> 32) * bound >> 32


cdef inline void put(Walk* walk, Pattern* pattern, int row, int column, bint opened) noexcept nogil:
    """Open or block a cell and its opposite. Cells beyond the edge are passed over."""
    if not (0 <= row < walk.height and 0 <= column < walk.width):
        return
    for _ in range(2):
        if opened:
            rows_of(pattern)[row] |= <uint64_t>1 << column & rows_of(&walk.allowed)[row]
        else:
            rows_of(pattern)[row] &= ~(<uint64_t>1 << column)
        row, column = walk.height - 1 - row, walk.width - 1 - column


cdef void change(Walk* walk, Pattern* pattern) noexcept nogil:
    """Block an open cell. At a block, open up to 5×5 cells, and mostly block one close by."""
    cdef int row = below(walk, walk.height), column = below(walk, walk.width)
    cdef int reach, near_row, near_column
    for _ in range(2):  # Blocks are the rarer cells, so they get more draws.
        if rows_of(pattern)[row] >> column & 1:
            row = below(walk, walk.height)
            column = below(walk, walk.width)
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
    cdef int breaches
    cdef int64_t cost
    block_short_runs(pattern, walk.height)
    if not keeps_theme_and_size(walk, pattern):
        return
    cost = cost_of(walk, pattern, &breaches)
    if cost <= most and is_connected(pattern, walk.height):
        walk.now, walk.cost = pattern[0], cost
        if not breaches and cost < walk.best_cost:
            walk.best, walk.best_cost = pattern[0], cost


cdef TaskStatus make_moves(void* walks, Task* task) noexcept nogil:
    """A move may raise the cost by a random part of the heat, which falls steadily to 0."""
    cdef Walk* walk = (<Walk**>walks)[task.index]
    cdef Pattern trial
    cdef int64_t heat = LEAST_HEAT + HEAT_IN_BLOCKS * walk.block_cost
    cdef int64_t area = walk.width * walk.height
    while walk.moves_left and task.allowance > 0:
        trial = walk.now
        change(walk, &trial)
        consider(walk, &trial, walk.cost + below(walk, heat * walk.moves_left // walk.moves))
        walk.moves_left -= 1
        task.allowance -= 8 * area
    return UNFINISHED if walk.moves_left else FINISHED


@cython.final
cdef class Frame:
    """What all the patterns of one design share. `tables` has the word table of each length."""

    cdef int width, height, max_words, max_blocks
    cdef Words words[SIDE + 1]
    cdef dict tables

    def __cinit__(self, int width, int height, int max_words, int max_blocks, dict tables not None):
        cdef const uint16_t[:, ::1] rows
        cdef const uint32_t[:, ::1] postings, starts
        cdef Words* words
        self.width, self.height, self.tables = width, height, tables
        self.max_words, self.max_blocks = max_words, max_blocks
        for length, table in tables.items():
            rows, postings, starts = table.rows, table.postings, table.starts
            words = &self.words[<int>length]
            words.count, words.starts_a_position = rows.shape[0], starts.shape[1]
            words.starts = &starts[0, 0]
            if words.count:
                words.rows, words.postings = &rows[0, 0], &postings[0, 0]


@cython.final
cdef class Annealer:
    """A run of `moves` moves, in which a block costs as much as `price` cells that lack a bit.

    Each entry is a row, a first column and the numbers of its letters.
    """

    cdef Walk walk
    cdef Frame frame
    cdef Arena arena

    def __cinit__(self, Frame frame not None, entries, int price, int64_t moves, uint64_t seed):
        cdef Walk* walk = &self.walk
        cdef int row, column, first, slots = frame.width * frame.height * frame.height
        cdef Pattern start
        self.frame, self.arena = frame, Arena()
        walk.width, walk.height, walk.words = frame.width, frame.height, frame.words
        walk.max_words, walk.max_blocks = frame.max_words, frame.max_blocks
        walk.block_cost = price * COST
        walk.cost = walk.best_cost = INT64_MAX
        walk.choice_down = <int16_t*>self.arena.unset(slots, sizeof(int16_t))
        for first in range(slots):
            walk.choice_down[first] = UNCOUNTED
        for row in range(walk.height):
            rows_of(&walk.allowed)[row] = (<uint64_t>1 << walk.width) - 1
            for column in range(walk.width):
                walk.letters[column][row] = ANY
        for row, first, letters in entries:
            put(walk, &walk.allowed, row, first - 1, False)
            put(walk, &walk.allowed, row, first + len(letters), False)
            for column, letter in enumerate(letters, first):
                rows_of(&walk.theme)[row] |= <uint64_t>1 << column
                walk.letters[column][row] = letter
        start = walk.allowed
        consider(walk, &start, INT64_MAX)
        walk.random, walk.moves = seed, moves
        walk.moves_left = moves if walk.cost < INT64_MAX else 0

    @property
    def running(self):
        """False from the start if the blocks that the theme forces break a rule."""
        return self.walk.moves_left > 0

    @property
    def best(self):
        """The cost and the rows of the cheapest pattern without a breach, or None."""
        if self.walk.best_cost == INT64_MAX:
            return None
        rows = [rows_of(&self.walk.best)[row] for row in range(self.walk.height)]
        return self.walk.best_cost, tuple(rows)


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
