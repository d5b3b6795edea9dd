from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from fastcore.runtime._native.bits cimport popcount64
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.runtime._native.table cimport (
    Table, append, find, hash_key, is_blank, row_at, word_at
)


cdef enum:
    MAX_HEIGHT = 1020
    UNKNOWN = 0x7FFFFFFF

    # The two kinds of leaf, by the level of their side.
    BIT_LEAF_LEVEL = 4  # 16×16 cells in layers, as in a `Tree`.
    BYTE_LEAF_LEVEL = 2  # 4×4 cells of a byte each, row by row.
    LAYER_WORDS = 4

    # Where a level pins the squares that the recursion is using.
    CURRENT = 0  # The one whose result is being worked out.
    PARTS = 1  # Up to nine that overlap within the current square of the level above.
    RESULTS = 10  # The results of the parts of the level above.
    PINS = 19


cdef struct Node:
    uint32_t quarters[4]
    uint32_t result  # Its middle, a full step on. It belongs to the level below.


cdef struct Level:
    Table table  # It holds nodes, or at height 0 leaves.
    uint32_t limit  # The count at which the table should grow.
    # What is known of some squares, by number. Collection forgets it, and 0 stands for unknown.
    Buffer partials  # Each uint32_t is 1 more than the middle after the leap's remainder.
    Buffer populations  # Each is a uint64_t.
    uint32_t pins[PINS]


cdef struct Store:
    Level* levels
    int leaf_level  # A square of height h has a side of 2**(h + leaf_level).
    int leaf_words
    int opened
    int height  # The root's height.
    uint32_t root
    size_t max_memory
    size_t allowance  # The bytes at which to collect. It rises as needed, up to `max_memory`.
    size_t refused_at  # The bytes in use when the system had no more, or 0. Collection clears it.
    size_t live  # The squares that were last marked.
    Budget budget  # Collection spends from this.
    bint crowded  # Asks for `collect`.
    # How far the compaction has come, so that one that was stopped can be finished.
    bint compacting
    int compacted_levels
    uint32_t rows_seen, rows_kept


cdef int open_store(
    Store* store, Arena arena, size_t max_memory, int leaf_level, int leaf_words
) except -1
cdef void close_store(Store* store) noexcept
cdef int reach_height(Store* store, int height) except -1 nogil
cdef int make_room(Store* store, Level* level) except -1 nogil
cdef int collect(Store* store) except -1 nogil
cdef int finish_compacting(Store* store) except -1 nogil
cdef int cover(Buffer* memo, const Level* level, size_t each) except -1 nogil
cdef int load_tree(Store* store, leaves, tuple nodes) except -1
cdef tuple copy_tree(Store* store)


cdef inline Node* node_at(const Level* level, uint32_t number) noexcept nogil:
    return <Node*>level.table.rows + number


cdef inline int64_t join(
    Store* store, Level* level, const void* quarters, uint64_t code
) except -1 nogil:
    """The node with these four quarters, whose hash is `code`."""
    if is_blank(quarters, 2):
        return 0
    cdef uint32_t number = find(&level.table, quarters, 2, code)
    if not number:
        if level.table.count >= level.limit:
            make_room(store, level)
        number = append(&level.table, quarters, 2, code)
        node_at(level, number).result = UNKNOWN
    return number


cdef inline int64_t leaf_of(Store* store, const void* rows, int words) except -1 nogil:
    """The leaf with these rows. `words` is the store's `leaf_words`, and is best a constant."""
    if is_blank(rows, words):
        return 0
    cdef uint64_t code = hash_key(rows, words)
    cdef uint32_t number = find(&store.levels.table, rows, words, code)
    if not number:
        if store.levels.table.count >= store.levels.limit:
            make_room(store, store.levels)
        number = append(&store.levels.table, rows, words, code)
    return number


cdef inline void occupied_rows(const Store* store, uint32_t leaf, uint16_t* rows) noexcept nogil:
    """Fill 16 rows with a bit for each of a leaf's cells that is not in state 0."""
    cdef const char* cells = row_at(&store.levels.table, leaf)
    cdef int index, layer
    for index in range(16):
        rows[index] = 0
    if store.leaf_level == BYTE_LEAF_LEVEL:
        for index in range(16):
            rows[index >> 2] |= (cells[index] != 0) << (index & 3)
    else:
        for layer in range(store.leaf_words // LAYER_WORDS):
            for index in range(16):
                rows[index] |= (<const uint16_t*>cells)[16 * layer + index]


cdef inline int leaf_population(const Store* store, uint32_t leaf) noexcept nogil:
    cdef uint16_t rows[16]
    cdef int index, count = 0
    occupied_rows(store, leaf, rows)
    for index in range(LAYER_WORDS):
        count += popcount64(word_at(rows, index))
    return count
