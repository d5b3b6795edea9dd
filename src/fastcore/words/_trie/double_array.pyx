"""Turns a list of arcs (`arcs.pxd`) into a double array (`trie.pxd`), and back.

Arcs may come from any file, so each is checked here. Queries then trust the double array.
"""

import numpy as np

from fastcore.words._trie import limits

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, set_capacity
from fastcore.words._trie.arcs cimport ENDS_WORD, LAST_ARC, LETTER_SHIFT, target_shift
from fastcore.words._trie.trie cimport (
    BASE_SHIFT, DIGIT_BITS, DIGITS, FAR, ROOT, WORD_END, Cursor, Graph, Trie, advance,
    assign_codes, base_of, children, code_of, ends_word
)

cdef uint32_t MAX_WORDS = limits.MAX_WORDS
cdef uint32_t MAX_WORD_LENGTH = limits.MAX_WORD_LENGTH
cdef uint32_t MAX_UNITS = limits.MAX_UNITS

ctypedef fused PackedArc:
    uint32_t
    uint64_t


cdef struct Arc:
    uint32_t code
    uint32_t link  # 2 * the number of the node it leads to, plus 1 if it ends a word.


cdef struct Fork:
    uint32_t digits
    uint32_t link  # With the base alone.


cdef struct Node:
    Fork fork
    uint32_t words
    uint16_t lengths
    uint16_t longest


cdef struct Window:
    # The 64 units in which new nodes are placed. Free units behind it stay free.
    uint32_t start
    uint64_t taken
    uint64_t bases  # Those in use, from `start - 32` on.


def from_arcs(letters, arcs, bint has_empty_word, scores):
    """The trie that these arcs describe. Arcs that describe none raise ValueError.

    `letters` is a uint32 array of code points, and `arcs` a uint32 or uint64 array. `scores` is
    an array of signed integers: one a word, or one for all.
    """
    if (np.diff(letters.astype(np.int64), append=0x110000) <= 0).any():
        raise ValueError("its letters are not ascending code points")
    cdef Trie trie = Trie()
    trie.alphabet = letters.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    assign_codes(trie, letters, letter_uses(arcs, len(letters)) if len(letters) > DIGITS else None)
    if arcs.itemsize == 4:
        place_all[uint32_t](trie, arcs, has_empty_word)
    else:
        place_all[uint64_t](trie, arcs, has_empty_word)
    attach_scores(trie, scores)
    return trie


cdef letter_uses(arcs, alphabet_size):
    """How many arcs bear each letter, in a sample that spans the list."""
    sample = arcs[::len(arcs) // 16_384 + 1]
    indices = (sample & ((1ULL << target_shift(alphabet_size)) - 1)) >> LETTER_SHIFT
    return np.bincount(indices.astype(np.intp), minlength=alphabet_size)[:alphabet_size]


cdef int attach_scores(Trie trie, scores) except -1:
    if len(scores) not in (1, len(trie)) or len(scores) == 0:
        raise ValueError(f"it has {len(scores):,} scores for {len(trie):,} words")
    lowest, highest = int(scores.min()), int(scores.max())
    if max(-lowest, highest) > limits.MAX_SCORE:
        raise ValueError("a score is out of range")
    if lowest == highest:
        scores = scores[:1]
    narrowest = np.min_scalar_type(min(lowest, ~highest, -1))
    trie.scores = scores.astype(narrowest)
    trie.scores.flags.writeable = False
    trie.graph.scores = <const void*><size_t>trie.scores.ctypes.data
    trie.graph.score_bytes = 0 if lowest == highest else narrowest.itemsize
    trie.graph.lowest_score = lowest
    return 0


cdef int place_all(Trie trie, const PackedArc[::1] packed, bint has_empty_word) except -1:
    cdef Graph* graph = &trie.graph
    cdef Py_ssize_t index, count = packed.shape[0], node_count = 0
    if count and (packed[count - 1] & LAST_ARC) == 0:
        raise ValueError("its last node has no end")
    for index in range(count):
        node_count += packed[index] & LAST_ARC

    cdef Arena arena = Arena()
    cdef Node* nodes = <Node*>arena.unset(node_count + 1, sizeof(Node))
    cdef Arc* arcs = <Arc*>arena.unset(graph.alphabet.size, sizeof(Arc))
    cdef int shift = target_shift(graph.alphabet.size)
    cdef uint64_t arc, letter, target, least_letter = 0, letter_mask = (1ULL << shift) - 1
    cdef uint32_t degree = 0, placed = 0
    cdef bint is_final
    cdef Window window = Window(2 * DIGITS, 0, 0)  # No base then reaches the root's unit.
    cdef Budget budget = start_budget()
    cdef Node* node = nodes
    memset(node, 0, sizeof(Node))
    with nogil:
        resize(trie, count + count // 16 + 256)
        for index in range(count):
            arc = packed[index]
            letter, target = (arc & letter_mask) >> LETTER_SHIFT, arc >> shift
            is_final = (arc & ENDS_WORD) != 0
            if letter < least_letter or letter >= graph.alphabet.size:
                refuse("a node's letters are out of order")
            # An arc leads to an earlier node, or else to none, and then it must end a word.
            # One test serves for both zeros, since a branch on either alone is often mispredicted.
            if target > placed or (target | is_final) == 0:
                refuse("an arc leads nowhere")
            arcs[degree].code = code_of(&graph.alphabet, graph.alphabet.letters[letter])
            arcs[degree].link = 2 * target + is_final
            degree += 1
            least_letter = letter + 1
            if arc & LAST_ARC:
                placed += 1
                node = <Node*>memset(&nodes[placed], 0, sizeof(Node))
                place(trie, &window, nodes, arcs, degree, 0, node, &node.fork)
                # Every ending is a letter further from this node than from its children.
                node.lengths = (node.lengths << 1) | (node.lengths & (1 << FAR))
                node.longest += 1
                if node.longest > MAX_WORD_LENGTH:
                    refuse("a word is too long")
                spend(&budget, 4 * degree)
                degree = least_letter = 0
        resize(trie, window.start + 64)
    graph.digits[ROOT] = node.fork.digits
    graph.links[ROOT] = node.fork.link | WORD_END * has_empty_word
    graph.lengths[ROOT] = node.lengths | has_empty_word
    graph.words = node.words + has_empty_word
    graph.longest = node.longest
    return 0


cdef inline int place(
    Trie trie, Window* window, const Node* nodes, const Arc* arcs, uint32_t count, int shift,
    Node* owner, Fork* parent,
) except -1 nogil:
    """Give units to arcs whose codes agree below bit `shift`, and add their words to `owner`."""
    cdef Graph* graph = &trie.graph
    cdef uint32_t index, start, digits = 0, digit, final
    cdef const Node* child
    cdef Fork fork
    for index in range(count):
        digits |= 1U << ((arcs[index].code >> shift) % DIGITS)
    cdef uint32_t base = find_room(window, digits)
    if window.start + 64 > graph.size:
        if window.start + 64 > MAX_UNITS:
            refuse("the trie outgrows its limit of 2**26 units; split the words into two lists")
        resize(trie, window.start + window.start // 4 + 64)

    index = 0
    while index < count:
        digit = (arcs[index].code >> shift) % DIGITS
        graph.ranks[base + digit] = owner.words
        if arcs[index].code >> shift >> DIGIT_BITS == 1:
            child, final = &nodes[arcs[index].link >> 1], arcs[index].link & 1
            graph.digits[base + digit] = child.fork.digits
            graph.links[base + digit] = child.fork.link | WORD_END * final | digit
            graph.lengths[base + digit] = child.lengths | final
            owner.lengths |= child.lengths | final
            owner.longest = max(owner.longest, child.longest)
            owner.words += child.words + final
            if owner.words > MAX_WORDS:
                refuse("it has too many words")
            index += 1
        else:
            start = index
            while index < count and (arcs[index].code >> shift) % DIGITS == digit:
                index += 1
            place(
                trie, window, nodes, arcs + start, index - start, shift + DIGIT_BITS, owner, &fork
            )
            graph.digits[base + digit], graph.links[base + digit] = fork.digits, fork.link | digit
    parent[0] = Fork(digits, base << BASE_SHIFT)
    return 0


cdef inline uint32_t find_room(Window* window, uint32_t digits) noexcept nogil:
    """Take the first free units that are spaced like `digits`, and return their base."""
    slide(window, lowest_bit(~window.taken))
    cdef int first = lowest_bit(digits), offset
    cdef uint64_t shape = digits >> first, rest, clashes
    while True:
        # Bit i of `clashes` is set if the shape, moved up by i, meets a taken unit or base.
        clashes, rest = window.taken | window.bases >> (32 - first), shape & (shape - 1)
        while rest:
            clashes |= window.taken >> lowest_bit(rest)
            rest &= rest - 1
        if <uint32_t>~clashes:
            break
        slide(window, 8)
    offset = lowest_bit(~clashes)
    window.taken |= shape << offset
    window.bases |= 1ULL << (32 - first + offset)
    return window.start + offset - first


cdef inline void slide(Window* window, int units) noexcept nogil:
    window.start += units
    window.taken >>= units
    window.bases >>= units


cdef int resize(Trie trie, size_t size) except -1 nogil:
    size = min(size, <size_t>MAX_UNITS)
    set_capacity(trie.links, size * sizeof(uint32_t))
    trie.graph.links = <uint32_t*>trie.links.data
    if size > trie.graph.size:
        memset(trie.graph.links + trie.graph.size, 0, (size - trie.graph.size) * sizeof(uint32_t))
    set_capacity(trie.digits, size * sizeof(uint32_t))
    trie.graph.digits = <uint32_t*>trie.digits.data
    set_capacity(trie.lengths, size * sizeof(uint16_t))
    trie.graph.lengths = <uint16_t*>trie.lengths.data
    set_capacity(trie.ranks, size * sizeof(uint32_t))
    trie.graph.ranks = <uint32_t*>trie.ranks.data
    trie.graph.size = size
    return 0


cdef int refuse(const char* reason) except -1 with gil:
    raise ValueError(reason.decode("ascii"))


cdef struct Visit:
    uint32_t node
    Cursor cursor


def to_arcs(Trie trie not None):
    """The trie's arcs, as a uint64 array in the builder's order."""
    cdef const Graph* graph = &trie.graph
    arcs = np.empty(graph.size, np.uint64)
    cdef uint64_t[::1] packed = arcs
    cdef Arena arena = Arena()
    # Units that lead to one shared node have one base, under which its number is kept.
    cdef uint32_t* numbers = <uint32_t*>arena.zeros(graph.size, sizeof(uint32_t))
    cdef Visit* stack = <Visit*>arena.unset(graph.longest + 1, sizeof(Visit))
    cdef Py_ssize_t depth = 0 if graph.longest else -1, count = 0
    cdef uint32_t listed = 0, child
    cdef uint64_t index
    cdef int shift = target_shift(graph.alphabet.size)
    cdef Cursor cursor
    cdef Budget budget = start_budget()
    stack[0].node, stack[0].cursor = ROOT, children(graph, ROOT)
    with nogil:
        while depth >= 0:
            spend(&budget, 16)
            if advance(graph, &stack[depth].cursor):
                child = stack[depth].cursor.child
                if graph.digits[child] and not numbers[base_of(graph, child)]:
                    depth += 1
                    stack[depth].node, stack[depth].cursor = child, children(graph, child)
                continue
            cursor = children(graph, stack[depth].node)
            while advance(graph, &cursor):
                index = graph.alphabet.firsts[cursor.digit] + max(cursor.resume, 1U) - 1
                packed[count] = (
                    <uint64_t>numbers[base_of(graph, cursor.child)] << shift
                    | index << LETTER_SHIFT
                    | ENDS_WORD * ends_word(graph, cursor.child)
                )
                count += 1
            packed[count - 1] |= LAST_ARC
            listed += 1
            numbers[base_of(graph, stack[depth].node)] = listed
            depth -= 1
    return arcs[:count]
