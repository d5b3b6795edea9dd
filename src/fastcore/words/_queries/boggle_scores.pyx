"""Scores many small Boggle boards, breadth first and with hardly a branch.

A set of cells is a mask, and a *level* holds all the paths of one length. A step writes what it
finds whether or not that is of use, and moves the end of the next level only if it is. So no step
waits on a guess, and the cache misses of several overlap. On 4×4 boards that is 12 times as fast as
the depth-first search in `walks`, which takes any board that does not suit this.
"""

import string

import numpy as np

from fastcore.words._queries.parsing import parse_board
from fastcore.words._text.folding import fold_text

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from fastcore.runtime._native.bits cimport lowest_bit, popcount64
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.hints cimport prefetch
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for
from fastcore.runtime._system.threads cimport team_size
from fastcore.words._queries.walks cimport words_on_board
from fastcore.words._trie.ranks cimport scoring
from fastcore.words._trie.strings cimport PyUnicode_IS_ASCII, Text, letter_at, view
from fastcore.words._trie.trie cimport (
    BASE_SHIFT, DIGIT_BITS, DIGITS, ROOT, WORD_END, Graph, Trie, base_of, code_of, ends_word,
    follow, score_at,
)


cdef enum:
    MAX_CELLS = 32
    MAX_STEPS = 1 << 17  # For one board. This sizes the scratch memory.
    NANOSECONDS_A_STEP = 8
    BATCH = 512  # The boards that are read, with the GIL, before the team scores them.
    SHORTEST = 3
    LONGEST = 8  # Longer words score no more.
    UNSUITED = -1
    THEN_U = DIGITS  # A cell holds its letter's digit, and this is added for "qu".
    DEAD = 2 * DIGITS  # A hole, or a letter that no word has.

cdef int[LONGEST + 1] POINTS = [0, 0, 0, 1, 1, 2, 3, 5, 11]


cdef struct Board:
    int width
    int size  # In cells, or UNSUITED.
    uint8_t cells[MAX_CELLS]
    uint32_t u_code  # Of the letter that follows a cell with THEN_U.


cdef struct Path:
    uint32_t base  # Of its node's children.
    uint32_t rank  # Of the first word that is longer than the path.
    uint32_t visited
    uint32_t untried  # The cells that lead on.


cdef struct Step:
    uint32_t node
    uint32_t rank  # Of the path that it extends.
    uint32_t visited
    uint32_t cell


cdef struct Word:
    uint32_t rank
    uint32_t visited


cdef struct Unit:
    uint32_t link
    uint32_t digits
    uint32_t rank
    uint32_t padding  # So that no unit lies across two cache lines.


@cython.final
cdef class PackedTrie:
    """A trie's units with their fields side by side, so that a step misses the cache only once."""

    cdef Trie trie
    cdef Arena arena
    cdef Unit* units

    def __cinit__(self, Trie trie not None):
        cdef const Graph* graph = &trie.graph
        cdef Budget budget = start_budget()
        cdef size_t node
        self.trie, self.arena = trie, Arena()
        self.units = <Unit*>self.arena.unset(graph.size, sizeof(Unit))
        with nogil:
            for node in range(graph.size):
                self.units[node] = Unit(graph.links[node], graph.digits[node], graph.ranks[node], 0)
                spend(&budget, 4)

    @property
    def nbytes(self):
        return self.trie.graph.size * sizeof(Unit)


cdef struct Scratch:
    const Unit* units
    Path* paths
    Step* steps
    Word* words
    uint64_t* seen  # A bit for each rank. It is clear between boards.


cdef struct Job:
    const Graph* graph
    int64_t min_score
    const Board* boards
    int64_t* points
    Scratch* scratch  # One for each worker.


def score_boards(
    PackedTrie packed not None, fold, list boards not None, int64_t min_score, threads
):
    cdef const Graph* graph = &packed.trie.graph
    cdef Py_ssize_t start, index, size, count = len(boards)
    cdef int team = min(team_size(threads, count / 32.0), max(count, 1))
    scores = np.empty(count, np.int64)
    cdef int64_t[::1] points = scores
    cdef Arena arena = Arena()
    cdef Board* batch = <Board*>arena.unset(BATCH, sizeof(Board))
    cdef Scratch* scratch = <Scratch*>arena.unset(team, sizeof(Scratch))
    cdef Job job = Job(graph, min_score, batch, NULL, scratch)
    cdef Budget budget = start_budget()
    cdef str folded = fold_text(string.ascii_uppercase, fold)
    for index in range(team):
        scratch[index].units = packed.units
        scratch[index].paths = <Path*>arena.unset(MAX_STEPS + 2, sizeof(Path))
        scratch[index].steps = <Step*>arena.unset(MAX_STEPS + 2, sizeof(Step))
        scratch[index].words = <Word*>arena.unset(MAX_STEPS + 2, sizeof(Word))
        scratch[index].seen = <uint64_t*>arena.zeros(graph.words // 64 + 1, sizeof(uint64_t))
    for start in range(0, count, BATCH):
        size = min(count - start, <Py_ssize_t>BATCH)
        parsed = {}
        for index in range(size):
            if not read_plain(graph, boards[start + index], view(folded), &batch[index]):
                parsed[index] = tiles_of(boards, start + index, fold)
                read_tiles(graph, parsed[index][0], parsed[index][1], &batch[index])
                spend(&budget, 500 * len(parsed[index][0]))
        job.points = &points[start]
        with nogil:
            parallel_for(score_one, &job, size, team, &budget)
        for index in range(size):
            if points[start + index] == UNSUITED:
                tiles, width = parsed.get(index) or tiles_of(boards, start + index, fold)
                words = scoring(graph, words_on_board(graph, tiles, width, SHORTEST), min_score)
                points[start + index] = sum([POINTS[min(len(word), LONGEST)] for word in words])
                spend(&budget, 1_000_000)
    return scores


cdef TaskStatus score_one(void* shared_job, Task* task) noexcept nogil:
    cdef const Job* job = <const Job*>shared_job
    task.allowance -= 500
    job.points[task.index] = score(
        job.graph, &job.boards[task.index], job.min_score, &job.scratch[task.worker], task
    )
    return FINISHED


cdef tuple tiles_of(list boards, Py_ssize_t index, fold):
    try:
        tiles, width = parse_board(boards[index], fold)
    except (TypeError, ValueError) as error:
        raise type(error)(f"boards[{index}]: {error}") from None
    return [{"q": "qu", "Q": "QU"}.get(tile, tile) for tile in tiles], width


cdef bint read_plain(const Graph* graph, rows, Text folded, Board* board) except -1:
    """Read a small board whose rows are strings of ASCII letters. False for any other.

    `folded` is what the dictionary makes of A to Z. This shortcut makes the whole call 4× as fast.
    """
    cdef Text text
    cdef Py_ssize_t x
    cdef uint32_t letter
    if type(rows) is not list and type(rows) is not tuple:
        return False
    board.size = board.width = board.u_code = 0
    for row in rows:
        if type(row) is not str or not PyUnicode_IS_ASCII(row):
            return False
        text = view(row)
        if not 0 < text.length <= MAX_CELLS - board.size:
            return False
        if board.size and text.length != board.width:
            return False
        board.width = text.length
        for x in range(text.length):
            letter = letter_at(text, x)
            if c"A" <= letter <= c"Z":
                letter = letter_at(folded, letter - c"A")
            elif not c"a" <= letter <= c"z":
                return False
            if not add_cell(graph, board, letter):
                return False
    return True


cdef int read_tiles(const Graph* graph, list tiles, int width, Board* board) except -1:
    board.size, board.width, board.u_code = 0, width, 0
    for tile in tiles:
        if board.size == MAX_CELLS or len(tile) > 1 and tile not in ("qu", "QU"):
            break
        if not add_cell(graph, board, ord(tile[0]) if tile else 0x110000):
            break
    else:
        return 0
    board.size = UNSUITED
    return 0


cdef inline bint add_cell(const Graph* graph, Board* board, uint32_t letter) noexcept:
    """False if the letter takes several digits, or the board has both q and Q."""
    cdef uint32_t code = code_of(&graph.alphabet, letter), u_code
    cdef uint8_t cell = code % DIGITS if code else DEAD
    if code >> DIGIT_BITS > 1:
        return False
    if code and (letter == c"q" or letter == c"Q"):
        u_code = code_of(&graph.alphabet, letter + c"u" - c"q")
        if u_code and board.u_code and u_code != board.u_code:
            return False
        cell = cell + THEN_U if u_code else DEAD
        board.u_code |= u_code
    board.cells[board.size] = cell
    board.size += 1
    return True


cdef struct Masks:
    uint32_t neighbours[MAX_CELLS]
    uint32_t cells_of[4][256]  # By byte of a mask of digits: the cells that have one of those.
    uint32_t digit_of[MAX_CELLS]
    uint32_t doubles  # The cells that count two letters.


cdef void find_masks(const Board* board, int digits, Masks* masks) noexcept nogil:
    cdef uint32_t holders[DIGITS]
    cdef uint64_t row, first_column = 1ULL << board.size
    cdef int cell, part, bit, low
    memset(holders, 0, sizeof(holders))
    masks.doubles = 0
    for cell in range(board.size):
        first_column |= <uint64_t>(cell % board.width == 0) << cell
        masks.digit_of[cell] = board.cells[cell] % DIGITS
        if board.cells[cell] != DEAD:
            holders[board.cells[cell] % DIGITS] |= 1U << cell
            masks.doubles |= <uint32_t>(board.cells[cell] >= THEN_U) << cell
    for cell in range(board.size):
        row = 1ULL << cell
        row |= row << 1 & ~first_column | (row & ~first_column) >> 1  # No step wraps round.
        masks.neighbours[cell] = <uint32_t>(row | row << board.width | row >> board.width)
    for part in range(4):
        masks.cells_of[part][0] = 0
        for bit in range(min(8, digits - 8 * part)):
            for low in range(1 << bit):
                masks.cells_of[part][(1 << bit) + low] = (
                    masks.cells_of[part][low] | holders[8 * part + bit]
                )


cdef inline uint32_t cells_with(const Masks* masks, uint32_t digits) noexcept nogil:
    return (
        masks.cells_of[0][digits & 255] | masks.cells_of[1][digits >> 8 & 255]
        | masks.cells_of[2][digits >> 16 & 255] | masks.cells_of[3][digits >> 24]
    )


cdef int64_t score(
    const Graph* graph, const Board* board, int64_t min_score, Scratch* scratch, Task* task
) noexcept nogil:
    if board.size == UNSUITED:
        return UNSUITED
    cdef Masks masks
    find_masks(board, min(graph.alphabet.size, <uint32_t>DIGITS), &masks)
    cdef Word* word = scratch.words
    cdef uint32_t starts = cells_with(&masks, graph.digits[ROOT])
    cdef Py_ssize_t count = starts != 0, room = MAX_STEPS
    scratch.paths[0] = Path(base_of(graph, ROOT), ends_word(graph, ROOT), 0, starts)
    while count:
        count = list_steps(&masks, scratch, count, room)
        if count == UNSUITED:
            return UNSUITED
        room -= count
        task.allowance -= NANOSECONDS_A_STEP * count
        count = take_steps(graph, board, &masks, scratch, count, &word)
    count = word - scratch.words
    if min_score > graph.lowest_score:
        count = keep_scoring(graph, scratch.words, count, min_score)
    return total(scratch, count, masks.doubles)


cdef inline Py_ssize_t list_steps(
    const Masks* masks, Scratch* scratch, Py_ssize_t count, Py_ssize_t room
) noexcept nogil:
    """List a step for each untried cell of each path, and fetch its node. Gives their count."""
    cdef const Unit* units = scratch.units
    cdef Path* paths = scratch.paths
    cdef Step* steps = scratch.steps
    cdef Py_ssize_t index = 0
    cdef Path path
    cdef uint32_t cell
    cdef size_t node
    while index < count:
        if count > room:
            return UNSUITED
        path = paths[index]
        cell = lowest_bit(path.untried)
        node = <size_t>path.base + masks.digit_of[cell]
        prefetch(units + node)
        steps[index] = Step(node, path.rank, path.visited | 1U << cell, cell)
        path.untried &= path.untried - 1
        paths[count] = path  # It waits at the back for its other cells.
        count += path.untried != 0
        index += 1
    return count


cdef inline Py_ssize_t take_steps(
    const Graph* graph, const Board* board, const Masks* masks, Scratch* scratch, Py_ssize_t count,
    Word** words,
) noexcept nogil:
    """Note the words reached, and make the next level of the paths that lead on. Gives its size."""
    cdef const Unit* units = scratch.units
    cdef const Step* steps = scratch.steps
    cdef uint32_t doubles = masks.doubles
    cdef Path* kept = scratch.paths
    cdef Word* word = words[0]
    cdef Py_ssize_t index
    cdef uint32_t cell, node, link, rank, visited, untried, is_word
    for index in range(count):
        node, cell = steps[index].node, steps[index].cell
        rank, visited = steps[index].rank + units[node].rank, steps[index].visited
        if doubles >> cell & 1:
            rank += ends_word(graph, node)
            node = follow(graph, node, board.u_code)
            if not node:
                continue
            rank += units[node].rank
        link = units[node].link
        is_word = link & WORD_END != 0
        untried = cells_with(masks, units[node].digits) & masks.neighbours[cell] & ~visited
        word[0] = Word(rank, visited)
        word += is_word
        kept[0] = Path(link >> BASE_SHIFT, rank + is_word, visited, untried)
        kept += untried != 0
    words[0] = word
    return kept - scratch.paths


cdef Py_ssize_t keep_scoring(
    const Graph* graph, Word* words, Py_ssize_t count, int64_t min_score
) noexcept nogil:
    """Move the words that score enough to the front, and count them."""
    cdef Py_ssize_t index, kept = 0
    for index in range(count):
        words[kept] = words[index]
        kept += score_at(graph, words[index].rank) >= min_score
    return kept


cdef int64_t total(Scratch* scratch, Py_ssize_t count, uint32_t doubles) noexcept nogil:
    """The points for the words found, each counted once."""
    cdef const Word* words = scratch.words
    cdef uint64_t* seen = scratch.seen
    cdef int64_t points = 0
    cdef Py_ssize_t index
    cdef uint32_t rank
    cdef int length
    for index in range(count):
        rank = words[index].rank
        length = popcount64(words[index].visited | <uint64_t>(words[index].visited & doubles) << 32)
        points += POINTS[min(length, <int>LONGEST)] * (~seen[rank // 64] >> rank % 64 & 1)
        seen[rank // 64] |= 1ULL << rank % 64
    for index in range(count):
        seen[words[index].rank // 64] = 0
    return points
