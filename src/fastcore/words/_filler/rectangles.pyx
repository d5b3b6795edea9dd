"""Counts the fills of an open rectangle, cell by cell, down one trie for each side's length."""

from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from fastcore.runtime._native.bits cimport popcount64
from fastcore.words._trie.buffer cimport Pace, start_pace
from fastcore.words._trie.deadline cimport tick_until

MAX_LETTERS = 64


cdef struct Node:
    uint64_t letters  # One bit for each child.
    uint32_t first    # The children follow each other, in the order of their letters.


cdef struct Square:
    uint64_t untried
    uint32_t across, down  # The nodes that the letters before this cell lead to.


cdef struct Walker:
    Square* squares  # Row by row, with a spare row for the nodes that end the columns.
    uint32_t* used   # The nodes that end the finished rows.
    int x, y
    int64_t first_rows, count
    uint64_t second_letter  # The first row's, as a bit.
    bint mirrored
    char padding[128]  # Keeps threads off each other's cache lines.


cdef struct Rectangle:
    const Node* nodes
    int width, height, shares
    bint allow_repeats


cdef class RectangleCount:
    """`across` and `down` are the two sides' words as rows of letters, in alphabetical order.

    Raises TimeoutError if their tries are not built by the deadline.
    """

    cdef Rectangle shape
    cdef Node* nodes
    cdef Walker* walkers

    def __cinit__(
        self,
        const uint16_t[:, ::1] across,
        const uint16_t[:, ::1] down,
        bint allow_repeats,
        int shares,
        double deadline,
    ):
        cdef int width = across.shape[1], height = down.shape[1], share, x
        cdef Walker* walker
        self.nodes = <Node*>calloc(across.size + down.size + 2, sizeof(Node))
        self.walkers = <Walker*>calloc(shares, sizeof(Walker))
        if self.nodes == NULL or self.walkers == NULL:
            raise MemoryError()
        self.shape = Rectangle(self.nodes, width, height, shares, allow_repeats)
        cdef uint32_t down_root = 0, end
        cdef Pace pace = start_pace()
        with nogil:
            end = grow(self.nodes, 0, 1, across, 0, across.shape[0], 0, &pace, deadline)
            if width != height:
                down_root = end
                grow(self.nodes, down_root, end + 1, down, 0, down.shape[0], 0, &pace, deadline)
        for share in range(shares):
            walker = &self.walkers[share]
            walker.squares = <Square*>calloc(width * (height + 1) + 8, sizeof(Square))
            walker.used = <uint32_t*>calloc(height + 32, sizeof(uint32_t))
            if walker.squares == NULL or walker.used == NULL:
                raise MemoryError()
            for x in range(width):
                walker.squares[x].down = down_root
            walker.squares.untried = self.nodes[0].letters & self.nodes[down_root].letters

    def __dealloc__(self):
        cdef int share
        for share in range(self.shape.shares):
            free(self.walkers[share].squares)
            free(self.walkers[share].used)
        free(self.walkers)
        free(self.nodes)

    def advance(self, int64_t steps, int team):
        """Take that many more steps in each share. Returns the count once it is complete."""
        cdef int share, shares = self.shape.shares
        for share in prange(shares, nogil=True, num_threads=team, use_threads_if=team > 1):
            walk(&self.shape, &self.walkers[share], share, steps)
        if any([self.walkers[share].y >= 0 for share in range(shares)]):
            return None
        return sum([self.walkers[share].count for share in range(shares)])


cdef uint32_t grow(
    Node* nodes,
    uint32_t node,
    uint32_t end,
    const uint16_t[:, ::1] words,
    Py_ssize_t start,
    Py_ssize_t stop,
    int depth,
    Pace* pace,
    double deadline,
) except 0 nogil:
    """Build the trie under `node` from these words, using nodes from `end`. Returns the new end."""
    cdef Py_ssize_t word
    if depth == words.shape[1]:
        return end
    for word in range(start, stop):
        nodes[node].letters |= 1ULL << words[word, depth]
    tick_until(pace, stop - start, deadline)
    cdef uint32_t child = end
    nodes[node].first = child
    end += popcount64(nodes[node].letters)
    for word in range(start + 1, stop + 1):
        if word == stop or words[word, depth] != words[start, depth]:
            end = grow(nodes, child, end, words, start, word, depth + 1, pace, deadline)
            child, start = child + 1, word
    return end


cdef inline uint32_t child_of(const Node* node, uint64_t bit) noexcept nogil:
    return node.first + popcount64(node.letters & (bit - 1))


cdef inline bint is_among(uint32_t node, const uint32_t* nodes, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        if nodes[i] == node:
            return True
    return False


cdef bint columns_repeat(const Rectangle* shape, const Walker* walker) noexcept nogil:
    cdef const Square* ends = walker.squares + shape.width * shape.height
    cdef int x, earlier
    for x in range(shape.width):
        if is_among(ends[x].down, walker.used, shape.height):
            return True
        for earlier in range(x):
            if ends[earlier].down == ends[x].down:
                return True
    return False


cdef void walk(const Rectangle* shape, Walker* walker, int share, int64_t steps) noexcept nogil:
    cdef const Node* nodes = shape.nodes
    cdef int width = shape.width, x = walker.x, y = walker.y
    cdef bint square_grid = width == shape.height
    cdef Square* square = walker.squares + y * width + x
    cdef uint64_t bit, untried
    cdef uint32_t across
    while steps and y >= 0:
        steps -= 1
        if not square.untried:
            square -= 1
            x -= 1
            if x < 0:
                x, y = width - 1, y - 1
            continue
        bit = square.untried & (0 - square.untried)  # The lowest bit.
        square.untried ^= bit
        across = child_of(&nodes[square.across], bit)
        square[width].down = child_of(&nodes[square.down], bit)
        if y == 0 and x == 1:
            walker.second_letter = bit
        if x < width - 1:
            untried = nodes[across].letters & nodes[square[1].down].letters
            if square_grid and x == 0 and y == 1:
                walker.mirrored = bit != walker.second_letter
            if untried:
                square += 1
                x += 1
                square.across, square.untried = across, untried
            continue

        if not shape.allow_repeats and is_among(across, walker.used, y):
            continue
        walker.used[y] = across
        if y == shape.height - 1:
            if shape.allow_repeats or not columns_repeat(shape, walker):
                walker.count += 1 + walker.mirrored
            continue
        untried = nodes[0].letters & nodes[square[1].down].letters
        if y == 0:
            walker.first_rows += 1
            if walker.first_rows % shape.shares != share:
                continue
            if square_grid:
                # A square's transpose is a fill too. So the first column's second letter need
                # not come before the first row's, and where it comes after, a fill counts twice.
                untried &= 0 - walker.second_letter  # That bit, and all above it.
        square += 1
        x, y = 0, y + 1
        square.across, square.untried = 0, untried
    walker.x, walker.y = x, y
