"""Gosper's HashLife, over the tables of `store.pyx`.

The result of a square is its middle after a full step: as many generations as a quarter of its
side. It is worked out once for each distinct square.

A leap may have any length. What is left of it after whole full steps is a level's remainder, and
a square's middle after that is its partial result. If the remainder is over half of the full step,
the level below takes one full step and then its own remainder, and otherwise only the latter. So a
level has one remainder, and leaps of one length share all their results.
"""

# fastcore: hot loops

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.life._plane.hashlife.byte_leaves cimport (
    BYTE_LEAF_WORDS, advance_bytes, from_byte_leaves, to_byte_leaves
)
from fastcore.life._plane.hashlife.store cimport (
    BIT_LEAF_LEVEL, BYTE_LEAF_LEVEL, CURRENT, LAYER_WORDS, PARTS, RESULTS, UNKNOWN, Level, Node,
    Store, close_store, collect, copy_tree, cover, finish_compacting, join, leaf_of,
    leaf_population, load_tree, node_at, open_store, reach_height
)
from fastcore.life._rules.native cimport MAX_STATE_BITS, NativeRule, fill_rule
from fastcore.life._tables.lookups cimport Lookups, lookups_for
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.hints cimport prefetch
from fastcore.runtime._native.table cimport first_slot, hash_key, row_at
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/life/_plane/hashlife/hashlife.h" nogil:
    ctypedef struct LeafKernels:
        void (*advance)(
            const NativeRule* rules, const uint16_t** quarters, int generations, uint16_t* middle
        ) noexcept nogil
        void (*advance_states)(
            const NativeRule* rule, const uint16_t** quarters, int generations, uint16_t* middle
        ) noexcept nogil

    const LeafKernels* leaf_kernels(int isa)


cdef enum:
    RESULT_COST = 100  # Nanoseconds.
    COUNT_COST = 20
    LEAP_BYTES = 136  # A bit for each level of the tallest tree.

cdef uint64_t TOO_MANY = 1ULL << 61  # Four such counts can still be added.


cdef struct Key:
    # Four quarters, with each western one in the low half.
    uint64_t north
    uint64_t south


cdef inline Key key_of(uint64_t nw, uint64_t ne, uint64_t sw, uint64_t se) noexcept nogil:
    return Key(nw | ne << 32, sw | se << 32)


cdef inline const uint32_t* quarters_of(const Level* level, uint32_t number) noexcept nogil:
    return node_at(level, number).quarters


@cython.final
@cython.no_gc_clear  # `close_store` needs the arena.
cdef class HashLife:
    """After any error, `cells` and `generation` still hold.

    Nothing else may be used then, unless it was `watch` or `listener` that raised it.
    """

    cdef Arena arena
    cdef Store store
    cdef NativeRule rules[2]
    cdef const LeafKernels* kernels
    cdef Lookups lookups  # A rule table has these in place of the rules and their kernels.
    cdef int layers  # The layers of a tree's leaves.
    cdef Budget budget
    cdef object length  # The generations of the last leap.
    # The bits of length - 1. Those under a level's full step are its remainder, less 1.
    cdef uint8_t digits[LEAP_BYTES]
    cdef int digit_count
    cdef int full_height  # Up to here, the remainder is a full step.
    cdef readonly object generation
    cdef public uint64_t due
    """The `work` at which `watch` is next called."""
    cdef object watch
    cdef readonly uint64_t work
    """The results worked out so far."""

    def __cinit__(self, rules, size_t max_memory):
        self.arena, self.generation, self.lookups = Arena(), 0, lookups_for(rules[0])
        self.layers = (rules[0].states - 1).bit_length()
        if self.lookups is not None:
            open_store(&self.store, self.arena, max_memory, BYTE_LEAF_LEVEL, BYTE_LEAF_WORDS)
            return
        for phase in range(2):
            fill_rule(&self.rules[phase], rules[phase])
        self.kernels = leaf_kernels(isa_in_use())
        open_store(&self.store, self.arena, max_memory, BIT_LEAF_LEVEL, LAYER_WORDS * self.layers)

    def __dealloc__(self):
        close_store(&self.store)

    def load(self, leaves, tuple nodes):
        """Take the cells of a tree of at least two levels, once. Its centre stays where it is."""
        if self.lookups is not None:
            leaves, nodes = to_byte_leaves(leaves, nodes)
        load_tree(&self.store, leaves, nodes)

    def cells(self):
        """The leaves and nodes of a tree with the same centre."""
        leaves, nodes = copy_tree(&self.store)
        if self.lookups is not None:
            return from_byte_leaves(leaves, nodes, self.layers)
        return leaves, nodes

    def population(self):
        """The cells that are not in state 0, or None if they are 2**61 or more."""
        cdef int64_t count
        self.budget = start_budget()
        with nogil:
            if self.store.compacting:
                finish_compacting(&self.store)
            count = self.count(self.store.levels + self.store.height, self.store.root)
        return count if <uint64_t>count < TOO_MANY else None

    def leap(self, generations, watch, listener):
        """Advance by 1 generation or more. The two rules start anew in each leap.

        `watch()` is called now and then, and returns the `work` at which to call it next. While
        garbage is collected `listener()` is called instead, unless it is None. What either raises
        ends the leap, and leaves the root as it was.
        """
        if generations != self.length:
            self.set_length(generations)
        later = self.generation + generations
        self.watch, self.budget = watch, start_budget()
        self.store.budget.listener = NULL if listener is None else <PyObject*>listener
        try:
            with nogil:
                self.advance_root()
            self.generation = later
        finally:
            self.watch, self.store.budget.listener = None, NULL

    cdef int set_length(self, generations) except -1:
        """Forget the partial results of the levels whose remainder changes."""
        cdef bytes digits = (generations - 1).to_bytes(LEAP_BYTES, "little")
        cdef int height, alike = trailing_zeros(generations - (self.length or 0))
        for height in range(1, self.store.opened):
            if self.step_bits(height) > alike:
                self.store.levels[height].partials.size = 0
        memcpy(self.digits, <const char*>digits, LEAP_BYTES)
        self.length, self.digit_count = generations, (generations - 1).bit_length()
        self.full_height = trailing_zeros(generations) - self.step_bits(0)
        return 0

    cdef inline int step_bits(self, int height) noexcept nogil:
        """A full step at this height is 2 to this power."""
        return height + self.store.leaf_level - 2

    cdef inline bint is_over_half(self, int height) noexcept nogil:
        """Whether the remainder at this height is over half of the full step."""
        cdef int bit = self.step_bits(height) - 1
        return self.digits[bit >> 3] >> (bit & 7) & 1

    cdef int advance_root(self) except -1 nogil:
        cdef Store* store = &self.store
        cdef int height
        self.tidy()
        while store.height > 2 and self.has_margin():
            store.root = self.middle(store.levels + store.height, store.root)
            store.height -= 1
            self.tidy()
        # The cells must lie in the middle quarter of the width. Then even at the speed of light
        # they stay in the result, for a step of an eighth of the width.
        self.pad()
        self.pad()
        while self.step_bits(store.height) - 1 < self.digit_count:
            self.pad()
        for height in range(store.opened):
            memset(store.levels[height].pins, 0, sizeof(store.levels[height].pins))
        store.root = self.partial(store.levels + store.height, store.root)
        store.height -= 1
        return 0

    cdef inline int tidy(self) except -1 nogil:
        return collect(&self.store) if self.store.crowded else 0

    cdef bint has_margin(self) noexcept nogil:
        """Whether all of the root's cells are in its middle."""
        cdef Level* level = self.store.levels + self.store.height
        cdef int outer, inner
        for outer in range(4):
            for inner in range(4):
                if inner != 3 - outer:
                    if quarters_of(level - 1, quarters_of(level, self.store.root)[outer])[inner]:
                        return False
        return True

    cdef int pad(self) except -1 nogil:
        """Make the root the middle of a new one."""
        cdef Store* store = &self.store
        reach_height(store, store.height + 1)
        cdef Level* level = store.levels + store.height
        cdef Node old = node_at(level, store.root)[0]
        cdef uint32_t nw = self.node(level, key_of(0, 0, 0, old.quarters[0]))
        cdef uint32_t ne = self.node(level, key_of(0, 0, old.quarters[1], 0))
        cdef uint32_t sw = self.node(level, key_of(0, old.quarters[2], 0, 0))
        cdef uint32_t se = self.node(level, key_of(old.quarters[3], 0, 0, 0))
        store.root = self.node(level + 1, key_of(nw, ne, sw, se))
        store.height += 1
        return self.tidy()

    cdef inline int64_t node(self, Level* level, Key key) except -1 nogil:
        return join(&self.store, level, &key, hash_key(&key, 2))

    cdef inline int64_t result(self, Level* level, uint32_t number) except -1 nogil:
        cdef uint32_t known = node_at(level, number).result
        return known if known != UNKNOWN else self.evolve(level, number)

    cdef int64_t evolve(self, Level* level, uint32_t number) except -1 nogil:
        self.begin(level, number)
        cdef uint32_t result
        if level == self.store.levels + 1:
            result = self.evolve_leaves(level.pins[<int>CURRENT], 1 << self.step_bits(1))
        else:
            self.take_parts(level, True)
            result = self.join_parts(level, True)
        node_at(level, level.pins[<int>CURRENT]).result = result
        return result

    cdef int64_t partial(self, Level* level, uint32_t number) except -1 nogil:
        cdef int height = level - self.store.levels, remainder
        if height <= self.full_height or not number:
            return self.result(level, number)
        if number < level.partials.size // 4 and (<uint32_t*>level.partials.data)[number]:
            return (<uint32_t*>level.partials.data)[number] - 1
        self.begin(level, number)
        cdef uint32_t result
        if height == 1:
            remainder = self.digits[0] % (1 << self.step_bits(1)) + 1
            result = self.evolve_leaves(level.pins[<int>CURRENT], remainder)
        else:
            self.take_parts(level, self.is_over_half(height))
            result = self.join_parts(level, False)
        cover(&level.partials, level, sizeof(uint32_t))
        (<uint32_t*>level.partials.data)[level.pins[<int>CURRENT]] = result + 1
        return result

    cdef inline int begin(self, Level* level, uint32_t number) except -1 nogil:
        """Start on a result. This is the safe point, so only pinned numbers outlast a call."""
        level.pins[<int>CURRENT] = number
        self.work += 1
        if self.work >= self.due:
            self.call_watch()
        spend(&self.budget, RESULT_COST)
        return self.tidy()

    cdef inline int take_parts(self, Level* level, bint stepping) except -1 nogil:
        """Pin the middles of nine overlapping parts, after their full step or as they are."""
        cdef Level* below = level - 1
        cdef uint32_t* parts = below.pins + <int>PARTS
        cdef uint32_t* results = (level - 2).pins + <int>RESULTS
        cdef const uint32_t* own = quarters_of(level, level.pins[<int>CURRENT])
        cdef const uint32_t* nw = quarters_of(below, own[0])
        cdef const uint32_t* ne = quarters_of(below, own[1])
        cdef const uint32_t* sw = quarters_of(below, own[2])
        cdef const uint32_t* se = quarters_of(below, own[3])
        cdef Key keys[5]
        cdef int index
        parts[0], parts[2], parts[6], parts[8] = own[0], own[1], own[2], own[3]
        keys[0] = key_of(nw[1], ne[0], nw[3], ne[2])
        keys[1] = key_of(nw[2], nw[3], sw[0], sw[1])
        keys[2] = key_of(ne[2], ne[3], se[0], se[1])
        keys[3] = key_of(sw[1], se[0], sw[3], se[2])
        keys[4] = key_of(nw[3], ne[2], sw[1], se[0])
        cdef uint32_t found[5]
        self.find_all(below, keys, 5, found)
        parts[1], parts[3], parts[5], parts[7] = found[0], found[1], found[2], found[3]
        parts[4] = found[4]

        if stepping:
            for index in range(9):
                results[index] = self.result(below, parts[index])
        else:
            for index in range(9):
                results[index] = self.middle(below, parts[index])
        return 0

    cdef inline int64_t join_parts(self, Level* level, bint full) except -1 nogil:
        """Four squares made of those nine go the rest of the way."""
        cdef Level* below = level - 1
        cdef uint32_t* parts = below.pins + <int>PARTS
        cdef uint32_t* results = (level - 2).pins + <int>RESULTS
        cdef Key keys[4]
        cdef int index, corner
        for index in range(4):
            corner = index + (index >> 1)
            keys[index] = key_of(
                results[corner], results[corner + 1], results[corner + 3], results[corner + 4]
            )
        self.find_all(below, keys, 4, parts)
        for index in range(4):
            if full:
                results[index] = self.result(below, parts[index])
            else:
                results[index] = self.partial(below, parts[index])
        return self.node(below, key_of(results[0], results[1], results[2], results[3]))

    cdef inline int find_all(
        self, Level* level, const Key* keys, int count, uint32_t* numbers
    ) except -1 nogil:
        """Look up several nodes, so that their cache misses overlap."""
        cdef uint64_t codes[5]
        cdef int index
        for index in range(count):
            codes[index] = hash_key(keys + index, 2)
            prefetch(first_slot(&level.table, codes[index]))
        for index in range(count):
            numbers[index] = join(&self.store, level, keys + index, codes[index])
        return 0

    cdef int64_t middle(self, Level* level, uint32_t number) except -1 nogil:
        if not number:
            return 0
        if level == self.store.levels + 1:
            return self.evolve_leaves(number, 0)
        cdef const uint32_t* own = quarters_of(level, number)
        level -= 1
        return self.node(level, key_of(
            quarters_of(level, own[0])[3],
            quarters_of(level, own[1])[2],
            quarters_of(level, own[2])[1],
            quarters_of(level, own[3])[0],
        ))

    cdef inline int64_t evolve_leaves(self, uint32_t number, int generations) except -1 nogil:
        if self.layers > 1:
            return self.evolve_states(number, generations)
        cdef const uint32_t* own = quarters_of(self.store.levels + 1, number)
        cdef const uint16_t* quarters[4]
        cdef uint16_t middle[16]
        cdef int index
        for index in range(4):
            quarters[index] = <uint16_t*>self.store.levels.table.rows + 16 * <size_t>own[index]
        self.kernels.advance(self.rules, quarters, generations, middle)
        return leaf_of(&self.store, middle, LAYER_WORDS)

    cdef int64_t evolve_states(self, uint32_t number, int generations) except -1 nogil:
        cdef const uint32_t* own = quarters_of(self.store.levels + 1, number)
        cdef const uint16_t* quarters[4]
        cdef uint16_t middle[16 * MAX_STATE_BITS]
        cdef int index
        for index in range(4):
            quarters[index] = <uint16_t*>row_at(&self.store.levels.table, own[index])
        if self.lookups is not None:
            advance_bytes(self.lookups, <const uint8_t**>quarters, generations, <uint8_t*>middle)
            return leaf_of(&self.store, middle, BYTE_LEAF_WORDS)
        self.kernels.advance_states(self.rules, quarters, generations, middle)
        return leaf_of(&self.store, middle, self.store.leaf_words)

    cdef int64_t count(self, Level* level, uint32_t number) except -1 nogil:
        """A square's population, which stops at `TOO_MANY`."""
        if not number:
            return 0
        if number >= level.populations.size // 8:
            cover(&level.populations, level, sizeof(uint64_t))
        cdef uint64_t* known = <uint64_t*>level.populations.data + number
        cdef uint64_t total = 0
        cdef int index
        if not known[0]:
            spend(&self.budget, COUNT_COST)
            if level == self.store.levels:
                total = leaf_population(&self.store, number)
            else:
                for index in range(4):
                    total += self.count(level - 1, quarters_of(level, number)[index])
            known[0] = min(total, TOO_MANY)
        return known[0]

    cdef int call_watch(self) except -1 with gil:
        self.due = self.watch()
        return 0


cdef int trailing_zeros(number) except -1:
    """`number & -number` keeps only the lowest set bit."""
    return (number & -number).bit_length() - 1
