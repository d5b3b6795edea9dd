# distutils: sources = src/fastcore/board/_batch/spread.c
"""Makes a move on each of many positions, and converts them: to and from packed boards, to planes.

`stones` has a row for each position, as bitboards.pxd describes. A packed byte holds four cells.
Split, it has X's four bits below O's, and the caller's tables split bytes and join them.
"""

# fastcore: hot loops

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from fastcore.board._position.bitboards cimport count_stones, has_room, landing_cell
from fastcore.board._position.bitboards cimport outcome_after, place
from fastcore.runtime._native.budget cimport spend, start_budget
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/board/_batch/spread.h" nogil:
    ctypedef struct SpreadKernels:
        void (*spread)(
            const uint64_t*, uint8_t*, size_t, size_t, const uint8_t*, size_t
        ) noexcept nogil

    const SpreadKernels* spread_kernels(int isa)


cdef enum:
    CHUNK = 1 << 12  # The bitboards that are spread between two chances for Ctrl-C.
    NANOSECONDS_A_WORD = 10
    BYTES_A_WORD = 16  # The packed bytes whose cells fill one word of a bitboard.


@cython.final
cdef class BitboardRules:
    """The rules of one game. It never changes, so threads can share it."""

    def __cinit__(self, int rows, int cols, int k, bint gravity, list starts, list steps):
        cdef Layout* layout = &self.layout
        layout.rows, layout.cols, layout.k, layout.gravity = rows, cols, k, gravity
        layout.size, layout.actions = rows * cols, cols if gravity else rows * cols
        layout.words = (layout.size + 63) // 64
        if layout.words == 1:
            layout.starts, layout.steps = starts, steps
            for row in range(rows):
                layout.first_column |= 1ULL << row * cols

    def load(self, const uint8_t[:, ::1] packed, const uint8_t[::1] split, uint64_t[:, ::1] stones):
        cdef Layout layout = self.layout
        cdef Py_ssize_t index
        cdef int word, byte, first, words = layout.words
        cdef uint64_t crosses, noughts, both
        cdef uint64_t* row
        with nogil:
            budget = start_budget()
            for index in range(packed.shape[0]):
                row = &stones[index, 0]
                for word in range(words):
                    crosses, noughts, first = 0, 0, word * BYTES_A_WORD
                    for byte in range(min(packed.shape[1] - first, <int>BYTES_A_WORD)):
                        both = split[packed[index, first + byte]]
                        crosses |= (both & 15) << 4 * byte
                        noughts |= both >> 4 << 4 * byte
                    row[word], row[words + word] = noughts, crosses
                if count_stones(&layout, row) & 1:  # It is X's turn.
                    for word in range(words):
                        row[word], row[words + word] = row[words + word], row[word]
                spend(&budget, NANOSECONDS_A_WORD * words)

    def store(self, const uint64_t[:, ::1] stones, const uint8_t[::1] join, uint8_t[:, ::1] packed):
        cdef Layout layout = self.layout
        cdef Py_ssize_t index
        cdef int word, byte, first, odd, words = layout.words
        cdef uint64_t crosses, noughts
        with nogil:
            budget = start_budget()
            for index in range(packed.shape[0]):
                odd = count_stones(&layout, &stones[index, 0]) & 1
                for word in range(words):
                    crosses = stones[index, (1 - odd) * words + word]
                    noughts, first = stones[index, odd * words + word], word * BYTES_A_WORD
                    for byte in range(min(packed.shape[1] - first, <int>BYTES_A_WORD)):
                        packed[index, first + byte] = join[crosses & 15 | (noughts & 15) << 4]
                        crosses, noughts = crosses >> 4, noughts >> 4
                spend(&budget, NANOSECONDS_A_WORD * words)

    def legal(
        self, const uint64_t[:, ::1] stones, const uint8_t[::1] outcomes, uint64_t[:, ::1] legal
    ):
        """A bit for each legal action. The bits beyond the last action mean nothing."""
        cdef Py_ssize_t index
        cdef int word, words = self.layout.words
        cdef uint64_t taken
        with nogil:
            budget = start_budget()
            for index in range(stones.shape[0]):
                for word in range(legal.shape[1]):
                    taken = stones[index, word] | stones[index, words + word]
                    legal[index, word] = 0 if outcomes[index] else ~taken
                spend(&budget, words)

    def play(
        self,
        const uint64_t[:, ::1] stones,
        const uint8_t[::1] outcomes,
        const int64_t[::1] actions,
        uint64_t[:, ::1] next_stones,
        uint8_t[::1] next_outcomes,
        bint keep_finished,
        bint restart,
    ):
        """Returns the first position whose action is illegal, or -1.

        With `keep_finished`, a game that is over stays as it is, whatever its action. With
        `restart`, a game that this move ends gets its outcome, and an empty board.
        """
        cdef Layout layout = self.layout
        cdef Py_ssize_t index, illegal = -1
        cdef int word, cell, outcome
        cdef uint64_t action
        cdef const uint64_t* before
        cdef uint64_t* after
        with nogil:
            budget = start_budget()
            for index in range(stones.shape[0]):
                spend(&budget, NANOSECONDS_A_WORD * layout.words)
                before, after, outcome = &stones[index, 0], &next_stones[index, 0], outcomes[index]
                action = actions[index]  # A negative one becomes too large.
                if outcome and keep_finished:
                    for word in range(2 * layout.words):
                        after[word] = before[word]
                elif outcome or action >= <uint64_t>layout.actions or not has_room(
                    &layout, before, action
                ):
                    illegal = index
                    break
                else:
                    cell = landing_cell(&layout, before, action)
                    place(&layout, before, cell, after)
                    outcome = outcome_after(&layout, after, cell)
                    if restart and outcome:
                        for word in range(2 * layout.words):
                            after[word] = 0
                next_outcomes[index] = outcome
        return illegal


def spread(const uint64_t[:, ::1] bitboards, const uint8_t[:, ::1] table, uint8_t[:, ::1] out):
    """Write an item for each bit. `out` has a row for each bitboard, and `table` for each byte."""
    cdef Py_ssize_t first = 0, count, item = table.shape[1] // 8, bits = out.shape[1] // item
    with nogil:
        budget = start_budget()
        while first < out.shape[0]:
            count = min(out.shape[0] - first, <Py_ssize_t>CHUNK)
            spread_kernels(isa_in_use()).spread(
                &bitboards[first, 0], &out[first, 0], count, bits, &table[0, 0], item
            )
            first += count
            spend(&budget, count * out.shape[1] // 8)
