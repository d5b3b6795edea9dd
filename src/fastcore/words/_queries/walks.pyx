"""Depth-first walks of the trie: for a pattern with stars, for a rack, and for a Boggle board."""

# fastcore: hot loops

from libc.stdint cimport uint32_t, uint64_t

from fastcore.runtime._native.bits cimport highest_bit, lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append
from fastcore.words._queries.filter cimport Filter, Need, meets_needs, takes
from fastcore.words._trie.ranks cimport Position, rank_of, step, words_at
from fastcore.words._trie.strings cimport Text, letter_at, record, recorded_words, view
from fastcore.words._trie.trie cimport (
    DIGITS, FAR, ROOT, Cursor, Graph, advance, children, code_of, digit_bit, ends_word, may_reach,
    score_at
)


cdef struct Automaton:
    Py_ssize_t limbs  # The 64-bit parts of a mask of steps.
    uint64_t* stars  # The steps that follow a star, where any letter may be skipped.
    uint64_t* takers  # By digit: the steps that may take a letter which starts with it.
    uint64_t* states  # By depth.


cdef Py_ssize_t walk_matches(const Graph* graph, Filter wanted, Buffer* found) except -1:
    """Count the matching words, and record them in `found` unless it is NULL.

    This is a shift-and automaton. Bit i of its state is set if the letters so far can match the
    first i steps. All ways to match advance together, so no pattern makes the walk go back.
    """
    if wanted.length > graph.longest:
        return 0
    cdef Automaton automaton = new_automaton(wanted, graph.longest)
    cdef Cursor* path = <Cursor*>wanted.arena.unset(graph.longest + 1, sizeof(Cursor))
    cdef uint32_t* word = <uint32_t*>wanted.arena.unset(graph.longest + 1, sizeof(uint32_t))
    cdef Py_ssize_t depth = 0, count = 0, reached = 0, anchored = 0
    cdef uint32_t node = ROOT
    cdef Budget budget = start_budget()
    while anchored < wanted.length and not wanted.steps[anchored].after_star:
        anchored += 1
    with nogil:
        while True:
            if reached == wanted.length and ends_word(graph, node):
                spend(&budget, 4 * depth * wanted.need_count)
                if passes(graph, wanted, Text(word, depth, sizeof(uint32_t))):
                    count += 1
                    if found != NULL:
                        record(found, word, depth)
            path[depth] = children(graph, node)
            if depth < anchored:
                path[depth].pending &= wanted.steps[depth].digits
            while True:
                while not advance(graph, &path[depth]):
                    if depth == 0:
                        return count
                    depth -= 1
                spend(&budget, 4 * automaton.limbs)
                node, word[depth] = path[depth].child, path[depth].letter
                if graph.alphabet.groups >> path[depth].digit & 1:
                    spend(&budget, wanted.ranges.size // 2)
                reached = consume(&automaton, wanted, depth, &path[depth])
                if reached >= 0 and may_reach(graph, node, wanted.length - reached):
                    break
            depth += 1


cdef Automaton new_automaton(Filter wanted, size_t longest) except *:
    cdef Py_ssize_t limbs = wanted.length // 64 + 1, index, digit
    cdef uint64_t* stars = <uint64_t*>wanted.arena.zeros(limbs, sizeof(uint64_t))
    cdef uint64_t* takers = <uint64_t*>wanted.arena.zeros(DIGITS * limbs, sizeof(uint64_t))
    cdef uint64_t* states = <uint64_t*>wanted.arena.zeros((longest + 1) * limbs, sizeof(uint64_t))
    for index in range(wanted.length + 1):
        stars[index // 64] |= <uint64_t>wanted.steps[index].after_star << index % 64
        for digit in range(DIGITS):
            if wanted.steps[index].digits >> digit & 1:
                takers[digit * limbs + index // 64] |= 1ULL << index % 64
    states[0] = 1
    return Automaton(limbs, stars, takers, states)


cdef inline Py_ssize_t consume(
    const Automaton* automaton, Filter wanted, Py_ssize_t depth, const Cursor* arc
) noexcept nogil:
    """Work out the next depth's state. Returns the most steps that it has matched, or -1."""
    cdef Py_ssize_t limb, limbs = automaton.limbs, reached = -1
    cdef const uint64_t* state = automaton.states + depth * limbs
    cdef uint64_t* following = automaton.states + (depth + 1) * limbs
    cdef uint64_t taking, unsure, carry = 0
    for limb in range(limbs):
        taking = state[limb] & automaton.takers[arc.digit * limbs + limb]
        unsure = taking if wanted.alphabet.groups >> arc.digit & 1 else 0
        while unsure:
            if not takes(wanted, &wanted.steps[64 * limb + lowest_bit(unsure)], arc.letter):
                taking ^= 1ULL << lowest_bit(unsure)
            unsure &= unsure - 1
        following[limb] = taking << 1 | carry | state[limb] & automaton.stars[limb]
        carry = taking >> 63
        if following[limb]:
            reached = 64 * limb + highest_bit(following[limb])
    return reached


cdef inline bint passes(const Graph* graph, Filter wanted, Text word) noexcept nogil:
    return meets_needs(wanted, word) and (
        wanted.min_score <= graph.lowest_score
        or score_at(graph, rank_of(graph, word)) >= wanted.min_score
    )


cdef struct Move:
    Cursor cursor
    uint32_t* pile  # From which the tile for the cursor's letter was taken.
    uint32_t digits  # The first digits for which tiles were left before that.


cdef list words_from_rack(const Graph* graph, Filter tiles, Py_ssize_t blanks):
    """The words that some tiles can spell. The filter's needs are the tiles, and are used up."""
    cdef uint32_t piles[DIGITS]  # By first digit. Tiles in groups stay in `tiles.needs`.
    cdef uint32_t blank_pile = min(blanks, <Py_ssize_t>graph.longest), digits = 0, code
    cdef Py_ssize_t index, size = blank_pile, depth = 0
    for index in range(DIGITS):
        piles[index] = 0
    for index in range(tiles.need_count):
        code = code_of(&graph.alphabet, tiles.needs[index].letter)
        if code:
            piles[code % DIGITS] = tiles.needs[index].times
            digits |= 1U << code % DIGITS
            size += tiles.needs[index].times
    size = min(size, <Py_ssize_t>graph.longest)

    cdef Buffer* found = tiles.arena.buffer()
    cdef Move* path = <Move*>tiles.arena.unset(size + 1, sizeof(Move) + sizeof(uint32_t))
    cdef uint32_t* word = <uint32_t*>(path + size + 1)
    cdef uint32_t* pile
    cdef uint32_t digits_after
    cdef Cursor cursor = children(graph, ROOT)
    cdef Budget budget = start_budget()
    with nogil:
        if ends_word(graph, ROOT):
            record(found, word, 0)
        while True:
            if not advance(graph, &cursor):
                if depth == 0:
                    break
                depth -= 1
                cursor, digits = path[depth].cursor, path[depth].digits
                path[depth].pile[0] += 1
                continue
            spend(&budget, 4)
            if graph.alphabet.groups >> cursor.digit & 1:
                pile, digits_after = pile_of(tiles, cursor.letter, &blank_pile), digits
            else:
                pile = &piles[cursor.digit]
                digits_after = digits & ~(<uint32_t>(pile[0] == 1) << cursor.digit)
            # A blank can do all that a letter can, so it is never spent while the letter is there.
            pile = pile if pile[0] else &blank_pile
            if not pile[0] or not ends_within(graph, cursor.child, size - depth - 1):
                continue
            word[depth] = cursor.letter
            if ends_word(graph, cursor.child):
                record(found, word, depth + 1)
            pile[0] -= 1
            path[depth].cursor, path[depth].pile, path[depth].digits = cursor, pile, digits
            depth, digits = depth + 1, digits_after
            cursor = children(graph, cursor.child)
            if not blank_pile:
                cursor.pending &= digits
    return recorded_words(found)


cdef inline bint ends_within(const Graph* graph, uint32_t node, Py_ssize_t most) noexcept nogil:
    """False if no word ends `most` or fewer letters below the node."""
    return most >= 0 and graph.lengths[node] & ((2U << min(most, <Py_ssize_t>FAR)) - 1) != 0


cdef uint32_t* pile_of(Filter tiles, uint32_t letter, uint32_t* otherwise) noexcept nogil:
    cdef Py_ssize_t low = 0, high = tiles.need_count
    cdef Need* middle
    while low < high:
        middle = &tiles.needs[(low + high) // 2]
        if middle.letter == letter:
            return &middle.times
        if middle.letter < letter:
            low = middle - tiles.needs + 1
        else:
            high = middle - tiles.needs
    return otherwise


cdef struct Cell:
    Text tile
    uint32_t first_digit  # As a mask. It is empty for holes, the border, and cells on the path.


cdef struct Visit:
    # A cell on the path.
    Cell* cell
    Position at
    uint32_t length
    uint32_t first_digit
    uint32_t untried  # The directions in which the next cell may lead on.


cdef list words_on_board(const Graph* graph, list tiles, Py_ssize_t width, Py_ssize_t min_length):
    """The words of a Boggle board. `tiles` has a str for each cell, which is empty for a hole."""
    cdef Py_ssize_t index, stride = width + 1, count = len(tiles)
    if not count:
        return []
    cdef Arena arena = Arena()
    cdef Buffer* ranks = arena.buffer()
    # A border of holes saves the bounds tests. One column serves both sides.
    cdef Py_ssize_t size = (count // width + 2) * stride + 1
    cdef Cell* cells = <Cell*>arena.zeros(size, sizeof(Cell))
    cdef Cell* cell
    cdef Text tile
    cdef Budget budget = start_budget()
    for index in range(count):
        tile = view(<str?>tiles[index])
        if tile.length:
            cell = &cells[(index // width + 1) * stride + index % width + 1]
            cell.tile, cell.first_digit = tile, digit_bit(&graph.alphabet, letter_at(tile, 0))
        spend(&budget, 20)

    cdef Py_ssize_t limbs = graph.words // 64 + 1
    cdef uint64_t* seen = <uint64_t*>arena.zeros(limbs, sizeof(uint64_t))
    cdef Visit* path = <Visit*>arena.unset(graph.longest + 1, sizeof(Visit))
    with nogil:
        for index in range(size):
            if cells[index].first_digit:
                explore(graph, &cells[index], stride, min_length, path, seen, &budget)
        for index in range(limbs):
            while seen[index]:
                (<uint32_t*>append(ranks, 4))[0] = 64 * index + lowest_bit(seen[index])
                seen[index] &= seen[index] - 1
    return words_at(graph, <const uint32_t*>ranks.data, ranks.size // sizeof(uint32_t))


cdef int explore(
    const Graph* graph, Cell* cell, Py_ssize_t stride, Py_ssize_t min_length, Visit* path,
    uint64_t* seen, Budget* budget,
) except -1 nogil:
    """Set the bit in `seen` for the rank of each word that starts at this cell."""
    cdef Py_ssize_t[8] offsets = [
        -stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1
    ]
    cdef Visit* visit = path
    cdef Position at
    cdef Py_ssize_t index
    cdef uint32_t length, digits, untried
    cdef int way
    visit.at, visit.length, visit.untried = Position(ROOT, 0), 0, 0
    while True:
        at, length = visit.at, visit.length + cell.tile.length
        for index in range(cell.tile.length):
            at = step(graph, at, code_of(&graph.alphabet, letter_at(cell.tile, index)))
            if not at.node:
                break
        spend(budget, 16 + 4 * cell.tile.length)
        if at.node:
            if ends_word(graph, at.node) and length >= min_length:
                seen[at.rank // 64] |= 1ULL << at.rank % 64
            digits, untried = graph.digits[at.node], 0
            for way in range(8):
                untried |= <uint32_t>((cell + offsets[way]).first_digit & digits != 0) << way
            visit += 1
            visit.cell, visit.at, visit.length = cell, at, length
            visit.first_digit, visit.untried = cell.first_digit, untried
            cell.first_digit = 0
        while not visit.untried:
            if visit == path:
                return 0
            visit.cell.first_digit = visit.first_digit
            visit -= 1
        cell = visit.cell + offsets[lowest_bit(visit.untried)]
        visit.untried &= visit.untried - 1
