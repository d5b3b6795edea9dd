"""Counts the fills of an open rectangle, cell by cell, down one trie for each side's length."""

from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from fastcore.runtime._native.bits cimport popcount64
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.buffer cimport Arena
from fastcore.words._filler.budgets cimport budget_of
from fastcore.words._filler.search.ledger cimport Rulebook, Rules, is_ending

MAX_LETTERS = 64


# A leaf's `first` is the leaf of its word's stem in the other trie, or 0.
cdef struct Node:
    uint64_t letters  # One bit for each child.
    uint32_t first    # The children follow each other, in the order of their letters.


cdef struct Cell:
    uint64_t untried       # The letters that are still to be tried here.
    uint64_t letter        # The one being tried, as a bit.
    uint32_t across, down  # The nodes that the letters before this cell lead to.


cdef struct Walker:
    Cell* cells         # Row by row, with a spare row for the nodes that end the columns.
    uint32_t* row_ends  # The nodes that end the finished rows.
    int x, y            # The walk is over when y is -1.
    int share           # It goes on from every `shares`th first row, starting with this one.
    int64_t first_rows, count


cdef struct Rectangle:
    const Node* nodes
    int width, height, shares
    bint allow_repeats, has_stems


cdef class RectangleCount:
    """`across` and `down` are the two sides' words as rows of letters, in alphabetical order.

    Raises OutOfTime if their tries are not built within the allowance.
    """

    cdef Rectangle shape
    cdef Arena arena
    cdef Walker** walkers

    def __cinit__(
        self,
        const uint16_t[:, ::1] across,
        const uint16_t[:, ::1] down,
        Rulebook rulebook not None,
        int shares,
        allowance,
    ):
        cdef int width = across.shape[1], height = down.shape[1], share
        self.arena = Arena()
        # A trie has a root, and at most one node for each letter of its words.
        cdef Node* nodes = <Node*>self.arena.zeros(1 + across.size + 1 + down.size, sizeof(Node))
        cdef const Rules* rules = &rulebook.rules
        cdef bint has_stems = not rules.allow_related and 0 < abs(width - height) <= 3
        self.shape = Rectangle(nodes, width, height, shares, rules.allow_repeats, has_stems)
        cdef uint32_t down_root = 0, end
        cdef Budget budget = budget_of(allowance)
        with nogil:
            end = grow(nodes, 0, 1, across, 0, across.shape[0], 0, &budget)
            if width != height:
                down_root = end
                grow(nodes, down_root, end + 1, down, 0, down.shape[0], 0, &budget)
            if has_stems and width > height:
                link_stems(nodes, rules, across, 0, down_root, height, &budget)
            elif has_stems:
                link_stems(nodes, rules, down, down_root, 0, width, &budget)
        self.walkers = <Walker**>self.arena.unset(shares, sizeof(Walker*))
        for share in range(shares):
            self.walkers[share] = new_walker(&self.shape, share, down_root, self.arena)

    def advance(self, int64_t steps, int team):
        """Take that many more steps in each share. Returns the count, and whether it is whole."""
        cdef int share, shares = self.shape.shares
        for share in prange(shares, nogil=True, num_threads=team, use_threads_if=team > 1):
            walk(&self.shape, self.walkers[share], steps)
        count = sum([self.walkers[share].count for share in range(shares)])
        return count, all([self.walkers[share].y < 0 for share in range(shares)])


cdef Walker* new_walker(
    const Rectangle* shape, int share, uint32_t down_root, Arena arena
) except NULL:
    """Each array has cache lines of its own, so that no two threads write to one."""
    cdef Walker* walker = <Walker*>arena.aligned_zeros(1, sizeof(Walker))
    cdef int x
    walker.share = share
    walker.cells = <Cell*>arena.aligned_zeros(shape.width * (shape.height + 1), sizeof(Cell))
    walker.row_ends = <uint32_t*>arena.aligned_zeros(shape.height, sizeof(uint32_t))
    for x in range(shape.width):
        walker.cells[x].down = down_root
    walker.cells[0].untried = shape.nodes[0].letters & shape.nodes[down_root].letters
    return walker


cdef uint32_t grow(
    Node* nodes,
    uint32_t node,
    uint32_t end,
    const uint16_t[:, ::1] words,
    Py_ssize_t start,
    Py_ssize_t stop,
    int depth,
    Budget* budget,
) except 0 nogil:
    """Build the trie under `node` from these words, using nodes from `end`. Returns the new end."""
    cdef Py_ssize_t word
    if depth == words.shape[1]:
        return end
    for word in range(start, stop):
        nodes[node].letters |= 1ULL << words[word, depth]
    spend(budget, 4 * (stop - start))
    cdef uint32_t child = end
    nodes[node].first = child
    end += popcount64(nodes[node].letters)
    for word in range(start + 1, stop + 1):
        if word == stop or words[word, depth] != words[start, depth]:
            end = grow(nodes, child, end, words, start, word, depth + 1, budget)
            child, start = child + 1, word
    return end


cdef int link_stems(
    Node* nodes,
    const Rules* rules,
    const uint16_t[:, ::1] words,
    uint32_t root,
    uint32_t stem_root,
    int stem_length,
    Budget* budget,
) except -1 nogil:
    """Point the leaf of each word that is a shorter one and an ending at that one's leaf."""
    cdef int length = words.shape[1]
    cdef Py_ssize_t word
    for word in range(words.shape[0]):
        if is_ending(rules, &words[word, stem_length], length - stem_length):
            nodes[leaf_of(nodes, root, &words[word, 0], length)].first = leaf_of(
                nodes, stem_root, &words[word, 0], stem_length
            )
        spend(budget, 8 * length)
    return 0


cdef uint32_t leaf_of(
    const Node* nodes, uint32_t node, const uint16_t* letters, int length
) noexcept nogil:
    """The node that these letters lead to, or 0."""
    cdef int depth
    for depth in range(length):
        if not nodes[node].letters >> letters[depth] & 1:
            return 0
        node = child_of(&nodes[node], 1ULL << letters[depth])
    return node


cdef inline uint32_t child_of(const Node* node, uint64_t bit) noexcept nogil:
    return node.first + popcount64(node.letters & (bit - 1))


cdef inline bint is_among(uint32_t node, const uint32_t* nodes, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        if nodes[i] == node:
            return True
    return False


cdef bint columns_repeat(const Rectangle* shape, const Walker* walker) noexcept nogil:
    cdef const Cell* ends = walker.cells + shape.width * shape.height
    cdef int x, earlier
    for x in range(shape.width):
        if is_among(ends[x].down, walker.row_ends, shape.height):
            return True
        for earlier in range(x):
            if ends[earlier].down == ends[x].down:
                return True
    return False


cdef bint has_related_pair(const Rectangle* shape, const Walker* walker) noexcept nogil:
    cdef const Cell* ends = walker.cells + shape.width * shape.height
    cdef uint32_t stem
    cdef int x, y
    if shape.width < shape.height:
        for x in range(shape.width):
            if is_among(shape.nodes[ends[x].down].first, walker.row_ends, shape.height):
                return True
        return False
    for y in range(shape.height):
        stem = shape.nodes[walker.row_ends[y]].first
        for x in range(shape.width if stem else 0):
            if ends[x].down == stem:
                return True
    return False


cdef void walk(const Rectangle* shape, Walker* walker, int64_t steps) noexcept nogil:
    """Each step tries a cell's next letter or, if it has none left, goes back a cell."""
    cdef const Node* nodes = shape.nodes
    cdef int width = shape.width, x = walker.x, y = walker.y
    cdef Cell* cell = walker.cells + y * width + x
    cdef uint64_t letter, untried
    cdef uint32_t across
    while steps and y >= 0:
        steps -= 1
        if not cell.untried:
            cell -= 1
            x -= 1
            if x < 0:
                x, y = width - 1, y - 1
            continue
        cell.letter = letter = cell.untried & (0 - cell.untried)  # The lowest bit.
        cell.untried ^= letter
        across = child_of(&nodes[cell.across], letter)
        cell[width].down = child_of(&nodes[cell.down], letter)
        if x < width - 1:
            untried = nodes[across].letters & nodes[cell[1].down].letters
            if untried:
                cell += 1
                x += 1
                cell.across, cell.untried = across, untried
        elif end_row(shape, walker, y, across):
            cell += 1
            x, y = 0, y + 1
            cell.across = 0
            cell.untried = nodes[0].letters & nodes[cell.down].letters & openers(shape, walker, y)
    walker.x, walker.y = x, y


cdef inline bint end_row(
    const Rectangle* shape, Walker* walker, int y, uint32_t end
) noexcept nogil:
    """Take a finished row, and say whether to go on to the next. The last one completes a fill."""
    if not shape.allow_repeats and is_among(end, walker.row_ends, y):
        return False
    walker.row_ends[y] = end
    if y == shape.height - 1:
        if shape.has_stems and has_related_pair(shape, walker):
            return False
        if shape.allow_repeats or not columns_repeat(shape, walker):
            walker.count += 1 + skips_transpose(shape, walker)
        return False
    return y > 0 or is_own_first_row(shape, walker)


cdef inline bint is_own_first_row(const Rectangle* shape, Walker* walker) noexcept nogil:
    """Every walker meets all the first rows, in one order, and they take them in turn."""
    walker.first_rows += 1
    return walker.first_rows % shape.shares == walker.share


cdef inline uint64_t openers(const Rectangle* shape, const Walker* walker, int y) noexcept nogil:
    """The letters that may start a row.

    A square's transpose is a fill too, so only one of the two is visited: the first column's second
    letter may not come before the first row's.
    """
    if y == 1 and shape.width == shape.height:
        return 0 - walker.cells[1].letter  # That bit, and all above it.
    return ~0ULL


cdef inline bint skips_transpose(const Rectangle* shape, const Walker* walker) noexcept nogil:
    """Whether `openers` keeps the walk from this fill's transpose, so that it counts for both."""
    cdef const Cell* cells = walker.cells
    return shape.width == shape.height and cells[shape.width].letter != cells[1].letter
