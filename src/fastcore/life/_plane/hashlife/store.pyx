"""HashLife's memory: a hash table of squares for each size, and their garbage collector.

A square is named by its row in the table of its height. Leaves have height 0.

Collection renumbers squares, so it cannot happen at any allocation. A table that may not grow
within the allowance sets `crowded` and goes on into a few spare rows. The recursion collects at
its next safe point, where every square that it needs is pinned.

The allowance starts small, since most of what a small pattern leaves behind is never met again. It
rises with the squares that are in use, so that a large pattern keeps what it has learnt.
"""

# fastcore: hot loops

from libc.stdint cimport uint16_t
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy, memmove, memset

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport discard, set_capacity
from fastcore.runtime._native.table cimport (
    close_table, drop_index, intern, larger_room, open_table, reindex, resize, row_at, table_bytes
)

import numpy as np


cdef enum:
    SPARE_ROWS = 24  # More than the recursion adds to one table between two safe points.
    FIRST_ROOM = 128
    ROW_COST = 10  # Nanoseconds to mark or move a row.
    FIRST_ALLOWANCE = 96 << 20
    ALLOWANCE_PER_SQUARE = 16 << 10  # Bytes for each that is in use.
    SMALL_STORE = 1 << 20  # Bytes. Below this the system is not asked whether it has more.


cdef int open_store(
    Store* store, Arena arena, size_t max_memory, int leaf_level, int leaf_words
) except -1:
    store.max_memory, store.leaf_level, store.leaf_words = max_memory, leaf_level, leaf_words
    store.allowance, store.budget = allowance_for(store), start_budget()
    store.levels = <Level*>arena.zeros(MAX_HEIGHT + 1, sizeof(Level))
    return 0


cdef void close_store(Store* store) noexcept:
    cdef int height
    for height in range(store.opened):
        close_table(&store.levels[height].table)
        forget(store.levels + height)


cdef void forget(Level* level) noexcept nogil:
    discard(&level.partials)
    discard(&level.populations)


cdef int cover(Buffer* memo, const Level* level, size_t each) except -1 nogil:
    """Extend a memo with zeros to all of a level's squares. Its entries take `each` bytes."""
    if memo.capacity < each * level.table.room:
        set_capacity(memo, each * level.table.room)
    memset(memo.data + memo.size, 0, each * level.table.count - memo.size)
    memo.size = each * level.table.count
    return 0


cdef int reach_height(Store* store, int height) except -1 nogil:
    """Open the tables up to this height."""
    cdef Level* level
    if height > MAX_HEIGHT:
        raise ValueError("the pattern grows too wide to be held")
    while store.opened <= height:
        level = store.levels + store.opened
        store.opened += 1
        if level == store.levels:
            open_table(&level.table, store.leaf_words, 0, FIRST_ROOM)
        else:
            open_table(&level.table, 2, sizeof(uint32_t), FIRST_ROOM)
        level.limit = FIRST_ROOM - SPARE_ROWS
    return 0


cdef int refuse(const Store* store) except -1 with gil:
    if store.refused_at:
        raise MemoryError(f"the system gives HashLife no more than {store.refused_at:,} bytes")
    raise MemoryError(f"HashLife needs more than max_memory, {store.max_memory:,} bytes")


cdef size_t bytes_used(const Store* store) noexcept nogil:
    cdef size_t total = 0
    cdef int height
    for height in range(store.opened):
        total += table_bytes(store.levels[height].table.stride, store.levels[height].table.room)
        total += store.levels[height].partials.capacity + store.levels[height].populations.capacity
    return total


cdef int make_room(Store* store, Level* level) except -1 nogil:
    """Make sure of one more row in a table that has reached its limit."""
    cdef Table* table = &level.table
    cdef size_t room = larger_room(table.room), used = bytes_used(store)
    cdef size_t others = used - table_bytes(table.stride, table.room)
    while room > table.room + SPARE_ROWS + table.room // 32:
        if others + table_bytes(table.stride, room) <= store.allowance:
            # The extra quarter is for the memos, a copy of the cells, and the rest of the program.
            if used > SMALL_STORE and not system_has(table_bytes(table.stride, room) + used // 4):
                store.refused_at = used
                break
            resize(table, room)
            level.limit = room - SPARE_ROWS
            return 0
        room = (room + table.room) // 2
    if table.count == table.room:
        refuse(store)
    store.crowded = True
    return 0


cdef bint system_has(size_t size) noexcept nogil:
    """Asked beforehand, as a table that fails to grow is lost."""
    cdef void* block = malloc(size)
    if block == NULL:
        return False
    # It shrinks first. Once glibc has freed a large block, it puts such blocks on its heap, where
    # growing tables leave holes. The address is volatile so that the compiler keeps these calls.
    cdef volatile size_t address = <size_t>realloc(block, 1)
    free(<void*>address if address else block)
    return True


cdef int collect(Store* store) except -1 nogil:
    """Keep the root, the pins and, unless they take over half of the memory, their results.

    If it is stopped, the store stays crowded, and the next call finishes the work.
    """
    if store.compacting:
        return finish_compacting(store)
    # Nobody chose the system's limit, so a pattern that nearly fills it fails, and does not crawl.
    cdef size_t most = store.refused_at // 4 or store.max_memory
    cdef bint keep_results = <size_t>mark(store, True) <= most // 2
    cdef int height
    if allowance_for(store) > store.allowance and not store.refused_at:
        store.allowance = min(max(allowance_for(store), 2 * store.allowance), store.max_memory)
        for height in range(store.opened):
            reindex(&store.levels[height].table)
        store.crowded = False
        return 0
    if not keep_results and <size_t>mark(store, False) > most // 8 * 7:
        refuse(store)
    store.compacting, store.compacted_levels, store.rows_seen, store.rows_kept = True, 0, 1, 1
    return finish_compacting(store)


cdef size_t allowance_for(const Store* store) noexcept nogil:
    """What the squares that are in use entitle it to."""
    cdef size_t wanted = max(store.live * ALLOWANCE_PER_SQUARE, <size_t>FIRST_ALLOWANCE)
    return min(wanted, store.max_memory)


cdef int finish_compacting(Store* store) except -1 nogil:
    cdef int height
    for height in range(store.compacted_levels, store.opened):
        forget(store.levels + height)
        compact(store, height)
        store.compacted_levels, store.rows_seen, store.rows_kept = height + 1, 1, 1
        if height:
            fit(store.levels + height - 1)
    store.compacting = False
    fit(store.levels + store.opened - 1)
    store.crowded, store.refused_at = False, 0
    return 0


cdef inline size_t room_for(size_t count) noexcept nogil:
    return max(count + count // 8 + 2 * SPARE_ROWS, <size_t>FIRST_ROOM)


cdef int64_t mark(Store* store, bint with_results) except -1 nogil:
    """Mark what is in use, from the top down, and return the bytes that it needs.

    A table's index is about to be built anew, so it holds the marks and then the new numbers.
    """
    cdef size_t needed = 0, kept
    cdef Level* level
    cdef uint32_t* below
    cdef Node* node
    cdef uint32_t number
    cdef int height, index
    for height in range(store.opened):
        level = store.levels + height
        memset(level.table.slots, 0, level.table.count * sizeof(uint32_t))
        for index in range(PINS):
            level.table.slots[level.pins[index]] = 1
        spend(&store.budget, level.table.count)
    store.live = 0
    store.levels[store.height].table.slots[store.root] = 1
    for height in reversed(range(store.opened)):
        level = store.levels + height
        below = (level - 1).table.slots if height else NULL
        kept = 1
        for number in range(1, level.table.count):
            spend(&store.budget, ROW_COST)
            if level.table.slots[number]:
                kept += 1
                if height:
                    node = node_at(level, number)
                    for index in range(4):
                        below[node.quarters[index]] = 1
                    if with_results and node.result != UNKNOWN:
                        below[node.result] = 1
        store.live += kept
        needed += table_bytes(level.table.stride, room_for(kept))
    return needed


cdef int compact(Store* store, int height) except -1 nogil:
    """Move the marked rows of a level together. The level below has its new numbers."""
    cdef Level* level = store.levels + height
    cdef uint32_t* numbers = level.table.slots
    cdef uint32_t* below = (level - 1).table.slots if height else NULL
    cdef uint32_t number, kept = store.rows_kept
    cdef Node* node
    cdef int index
    numbers[0] = 0
    for number in range(store.rows_seen, level.table.count):
        store.rows_seen, store.rows_kept = number, kept
        spend(&store.budget, ROW_COST)
        if not numbers[number]:
            continue
        memmove(row_at(&level.table, kept), row_at(&level.table, number), level.table.stride)
        if height:
            node = node_at(level, kept)
            for index in range(4):
                node.quarters[index] = below[node.quarters[index]]
            if node.result and node.result != UNKNOWN:
                node.result = below[node.result] if below[node.result] else <uint32_t>UNKNOWN
        numbers[number] = kept
        kept += 1
    level.table.count = kept
    for index in range(PINS):
        level.pins[index] = numbers[level.pins[index]]
    if height == store.height:
        store.root = numbers[store.root]
    return 0


cdef int fit(Level* level) except -1 nogil:
    """Give back a compacted table's memory, so that any level can have it, and index the rest."""
    drop_index(&level.table)
    resize(&level.table, room_for(level.table.count))
    level.limit = level.table.room - SPARE_ROWS
    return 0


cdef int load_tree(Store* store, leaves, tuple nodes) except -1:
    """Make a tree the root of a new store. Its rows are distinct, so they keep their numbers."""
    cdef const uint16_t[:, :, ::1] rows = leaves
    cdef const uint32_t[:, ::1] quarters
    cdef Level* level
    cdef uint32_t number
    if rows.shape[1] * rows.shape[2] != 4 * store.leaf_words:
        raise ValueError("the leaves are not of the rule's size")
    reach_height(store, len(nodes))
    store.height, store.root = len(nodes), len(leaves) > 1
    with nogil:
        take_rows(store, store.levels, &rows[0, 0, 0], rows.shape[0])
    for height in range(len(nodes)):
        quarters = nodes[height]
        level = store.levels + <int>height + 1
        with nogil:
            take_rows(store, level, &quarters[0, 0], quarters.shape[0])
            for number in range(1, level.table.count):
                node_at(level, number).result = UNKNOWN
    store.allowance = allowance_for(store)
    return 0


cdef int take_rows(Store* store, Level* level, const void* keys, size_t count) except -1 nogil:
    cdef Table* table = &level.table
    cdef size_t size = 8 * table.words, number
    if bytes_used(store) + table_bytes(table.stride, room_for(count)) > store.max_memory:
        refuse(store)
    resize(table, room_for(count))
    level.limit = table.room - SPARE_ROWS
    for number in range(count):
        memcpy(row_at(table, number), <const char*>keys + number * size, size)
    table.count = count
    store.live += count
    return reindex(table)


cdef tuple copy_tree(Store* store):
    """The leaves and nodes of the root, numbered as they are met, level by level.

    The leaves are indexed `[leaf, layer, row]`, or are pairs of bytes in one layer.
    """
    if store.compacting:
        with nogil:
            finish_compacting(store)
    cdef Table wanted, below
    cdef uint64_t root = store.root
    cdef int height
    cdef uint32_t[:, ::1] nodes
    cdef uint16_t[:, :, ::1] leaves
    cdef uint32_t number
    memset(&below, 0, sizeof(Table))
    levels = []
    try:
        open_table(&wanted, 1, 0, 64)
        intern(&wanted, &root)
        for height in range(store.height if root else 0, 0, -1):
            levels.append(np.zeros((wanted.count, 4), np.uint32))
            nodes = levels[len(levels) - 1]
            with nogil:
                open_table(&below, 1, 0, 2 * wanted.count + 16)
                renumber(store.levels + height, &wanted, &below, &nodes[0, 0])
            wanted, below = below, wanted
            close_table(&below)
        layers = max(store.leaf_words // LAYER_WORDS, 1)
        leaves = rows = np.empty((wanted.count, layers, 4 * store.leaf_words // layers), np.uint16)
        with nogil:
            for number in range(wanted.count):
                memcpy(
                    &leaves[number, 0, 0],
                    row_at(&store.levels.table, (<uint64_t*>wanted.rows)[number]),
                    8 * store.leaf_words,
                )
        return rows, tuple(reversed(levels))
    finally:
        close_table(&wanted)
        close_table(&below)


cdef int renumber(Level* level, Table* wanted, Table* below, uint32_t* nodes) except -1 nogil:
    cdef Budget budget = start_budget()
    cdef uint64_t quarter
    cdef size_t number, index
    for number in range(1, wanted.count):
        for index in range(4):
            quarter = node_at(level, (<uint64_t*>wanted.rows)[number]).quarters[index]
            nodes[4 * number + index] = intern(below, &quarter)
        spend(&budget, 4 * ROW_COST)
    return 0
