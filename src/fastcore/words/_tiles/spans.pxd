"""Where a rack can go on a board, and the most that it could score there."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastcore.runtime._native.buffer cimport Buffer
from fastcore.words._tiles.anagrams cimport BLANK, MAX_RACK, MAX_SIDE, NO_LETTER, Table


cdef struct Rules:
    const Table* tables
    const uint64_t* keys
    const uint64_t* partners
    int letters
    int rack_size
    int sides[2]  # The length of a line across, and of one down.
    int64_t bonus
    int32_t values[2 * BLANK]
    uint32_t signs[2 * BLANK]  # The code point that shows each tile.
    uint8_t letter_factors[MAX_SIDE * MAX_SIDE]  # Row by row, as are a board's tiles.
    uint8_t word_factors[MAX_SIDE * MAX_SIDE]


cdef struct Rack:
    int size
    uint8_t tiles[MAX_RACK]  # By falling value, with equal tiles together.
    uint32_t holders[NO_LETTER + 1]  # By letter: the mask of the places in `tiles` that have it.
    uint64_t playable  # The mask of letters, which with a blank is all of them.


cdef struct Square:
    # A square, as a word in one direction sees it.
    uint64_t allowed  # The letter of its tile, or else the playable ones that suit the cross-word.
    int32_t dearest  # The highest value of a rack tile that is allowed.
    int32_t cross_score  # What the cross-word scores without this square's tile.
    uint8_t tile
    uint8_t letter_factor
    uint8_t word_factor
    uint8_t cross_weight  # How often a tile here counts in the cross-word: 0 if there is none.


cdef struct Span:
    # The squares of one word: a run in a line, with no tile just before it or just after.
    const Square* squares
    uint64_t key  # Of the tiles that it already has.
    uint64_t tightest  # The allowed letters of the first gap that a cross-word narrows.
    int64_t base  # The score if only blanks are laid.
    int64_t factor  # The product of the word factors of its gaps.
    int64_t weights[3]  # At most how often the dearest tile counts, the next, and each other one.
    int64_t bound  # No play here scores more. The search adds the best leave.
    int32_t next  # For the search's queue.
    uint8_t row, col, down, length, gaps


cdef int find_spans(
    const Rules* rules, const Rack* rack, const uint8_t* board, Square* squares, Buffer* spans
) except -1 nogil
