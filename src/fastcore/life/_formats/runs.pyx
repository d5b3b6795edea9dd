"""Reads and writes runs of cells, as in the body of an RLE file."""

# fastcore: hot loops

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t

from fastcore.life._quadtree.build cimport FAR, Builder
from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append
from fastcore.runtime._native.table cimport Table, close_table, intern, open_table, row_at

from fastcore.life._formats.source import LineError, state_error


cdef enum:
    LINE_LENGTH = 70
    LETTERS = 24  # A to X are states 1 to 24, and each prefix adds 24 more.
    # In nanoseconds.
    LETTER_COST = 10
    BLOCK_COST = 100


cdef int64_t REACH = <int64_t>1 << 59


@cython.final
cdef class RunDecoder:
    """Turns runs into cells. `limit` is the most 16×16 blocks that they may touch."""

    cdef Table blocks
    cdef int layers
    cdef int64_t limit
    cdef object rule
    cdef const int16_t[::1] states
    cdef Budget budget
    cdef uint32_t last
    cdef public Py_ssize_t line
    cdef readonly int64_t x, y
    cdef readonly bint ended

    def __cinit__(self, rule, states, int64_t limit):
        self.layers = (rule.states - 1).bit_length()
        self.rule, self.states, self.limit = rule, states, limit
        self.budget = start_budget()
        open_table(&self.blocks, 2, 32 * self.layers, 64)

    def __dealloc__(self):
        close_table(&self.blocks)

    def draw(self, bytes text, left, top, char first_prefix=b"p"):
        """Draw runs from (left, top), up to a `!`. Each newline adds one to `line`."""
        cdef const uint8_t* characters = text
        cdef Py_ssize_t length = len(text)
        if max(abs(left), abs(top)) > REACH:
            self.too_far()
        self.x, self.y = left, top
        with nogil:
            self.read(characters, length, first_prefix)

    cdef int read(self, const uint8_t* text, Py_ssize_t length, char first_prefix) except -1 nogil:
        cdef Budget budget = self.budget  # A copy can stay in registers.
        cdef int64_t left = self.x, count = -1
        cdef Py_ssize_t index
        cdef int prefix = 0, state
        cdef uint8_t letter
        for index in range(length):
            letter = text[index]
            spend(&budget, LETTER_COST)
            if letter == b"\n":
                self.line += 1
            elif letter == b" " or letter == b"\t":
                pass
            elif prefix and not b"A" <= letter <= b"X":
                self.unexpected(first_prefix + prefix - 1)
            elif b"0" <= letter <= b"9":
                if count >= 0 and (text[index - 1] == b" " or text[index - 1] == b"\t"):
                    self.refuse("a space splits a run's count")
                count = 10 * max(count, 0) + (letter - c"0")
                if count > REACH:
                    self.too_far()
            elif letter == b"!":
                self.ended = True
                break
            elif first_prefix <= letter < first_prefix + 10:
                prefix = letter - first_prefix + 1
            elif count == 0:
                self.refuse("a run's count is 0")
            else:
                count = max(count, 1)
                if letter == b"$":
                    self.x = left
                    self.y += count
                elif letter == b"b" or letter == b".":
                    self.x += count
                elif letter == b"o" or b"A" <= letter <= b"X":
                    state = 1 if letter == b"o" else LETTERS * prefix + letter - c"A" + 1
                    self.put_run(count, state)
                else:
                    self.unexpected(letter)
                if max(self.x, self.y) > REACH:
                    self.too_far()
                count, prefix = -1, 0
        if count >= 0 or prefix:
            self.refuse("the cells end in the middle of a run; the file may be cut short")
        return 0

    cdef int put_run(self, int64_t count, int written) except -1 nogil:
        cdef int state = self.states[written] if written < 256 else -1, layer, span
        cdef int64_t place[2]
        cdef int64_t* key
        cdef uint16_t* rows
        if state < 0:
            self.bad_state(written)
        if state == 0:
            self.x += count
            return 0
        if count > 16 * self.limit:
            self.too_large()
        while count:
            place[0], place[1] = (self.x >> 4) + FAR, (self.y >> 4) + FAR
            key = <int64_t*>row_at(&self.blocks, self.last)
            if key[0] != place[0] or key[1] != place[1]:
                self.last = intern(&self.blocks, place)
                if self.last > self.limit:
                    self.too_large()
                spend(&self.budget, BLOCK_COST)
            rows = <uint16_t*>(row_at(&self.blocks, self.last) + sizeof(place))
            span = min(count, 16 - (self.x & 15))
            for layer in range(self.layers):
                if state >> layer & 1:
                    rows[16 * layer + (self.y & 15)] |= ((1 << span) - 1) << (self.x & 15)
            self.x += span
            count -= span
        return 0

    def finish(self):
        """The fields of a `Tree`."""
        cdef Builder builder = Builder(self.layers)
        cdef int64_t* key
        cdef uint32_t number
        with nogil:
            for number in range(1, self.blocks.count):
                key = <int64_t*>row_at(&self.blocks, number)
                builder.add(key[0] - FAR, key[1] - FAR, <uint16_t*>(key + 2))
                spend(&self.budget, BLOCK_COST)
        return builder.finish()

    cdef int refuse(self, const char* reason) except -1 with gil:
        raise LineError(self.line, reason.decode("ascii"))

    cdef int unexpected(self, uint8_t letter) except -1 with gil:
        name = repr(chr(letter)) if letter < 128 else "a character that is not ASCII"
        raise LineError(self.line, f"{name} is not a count, a cell, $ or !")

    cdef int bad_state(self, int state) except -1 with gil:
        raise state_error(self.line, state, self.rule)

    cdef int too_far(self) except -1 with gil:
        raise LineError(self.line, "the cells reach past the limit of 2**59; use macrocell")

    cdef int too_large(self) except -1 with gil:
        raise LineError(
            self.line,
            f"the cells touch more 16×16 blocks than the limit of {self.limit:,} "
            "for a file of this size; use macrocell",
        )


@cython.final
@cython.internal
cdef class RunEncoder:
    """Joins neighbouring cells into runs, and runs into lines."""

    cdef Arena arena
    cdef Buffer* text
    cdef size_t line_start
    cdef bint lettered
    cdef int state
    cdef int64_t x, y, pending

    def __cinit__(self):
        self.arena = Arena()
        self.text = self.arena.buffer()

    cdef int cell(self, int64_t x, int64_t y, int state) except -1 nogil:
        if x != self.x or y != self.y or state != self.state:
            self.run(self.pending, self.state)
            if y != self.y:
                self.token(y - self.y, 0, b"$")
                self.x, self.y = 0, y
            self.run(x - self.x, 0)
            self.state, self.pending = state, 0
        self.x = x + 1
        self.pending += 1
        return 0

    cdef int run(self, int64_t count, int state) except -1 nogil:
        if not self.lettered:
            return self.token(count, 0, c"o" if state else c"b")
        if not state:
            return self.token(count, 0, b".")
        cdef int prefix = (state - 1) // LETTERS
        return self.token(count, c"p" + prefix - 1 if prefix else 0, c"A" + (state - 1) % LETTERS)

    cdef int token(self, int64_t count, char prefix, char letter) except -1 nogil:
        cdef char backwards[24]
        cdef char* out
        cdef int size = 1 + (prefix != 0)
        if not count:
            return 0
        backwards[0], backwards[1] = letter, prefix
        if count > 1:
            while count:
                backwards[size] = c"0" + count % 10
                size += 1
                count //= 10
        if self.text.size + size - self.line_start > LINE_LENGTH:
            (<char*>append(self.text, 1))[0] = b"\n"
            self.line_start = self.text.size
        out = <char*>append(self.text, size)
        while size:
            size -= 1
            out[0] = backwards[size]
            out += 1
        return 0


def encode(
    const int64_t[:, ::1] blocks, const uint16_t[:, :, ::1] leaves, int64_t left, int64_t top
):
    """The runs from (left, top) on, for `Tree.blocks` sorted by row and then by column."""
    cdef RunEncoder encoder = RunEncoder()
    cdef Py_ssize_t layers = leaves.shape[1], first = 0, stop = 0, block
    cdef Budget budget = start_budget()
    cdef int row, layer, column, state
    cdef const uint16_t* rows
    cdef uint32_t bits
    encoder.lettered = layers > 1
    with nogil:
        while first < blocks.shape[0]:
            while stop < blocks.shape[0] and blocks[stop, 1] == blocks[first, 1]:
                stop += 1
            for row in range(16):
                for block in range(first, stop):
                    rows = &leaves[blocks[block, 2], 0, row]
                    bits = 0
                    for layer in range(layers):
                        bits |= rows[16 * layer]
                    while bits:
                        column = lowest_bit(bits)
                        bits &= bits - 1
                        state = 0
                        for layer in range(layers):
                            state |= (rows[16 * layer] >> column & 1) << layer
                        encoder.cell(
                            16 * blocks[block, 0] + column - left,
                            16 * blocks[block, 1] + row - top,
                            state,
                        )
                    spend(&budget, BLOCK_COST)
            first = stop
        encoder.run(encoder.pending, encoder.state)
        encoder.token(1, 0, b"!")
    return encoder.text.data[:encoder.text.size].decode("ascii")
