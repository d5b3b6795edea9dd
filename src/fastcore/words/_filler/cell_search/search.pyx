"""Cell searches as Python objects: how they start, and how they share a tree."""

import numpy as np

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.buffer cimport Arena
from fastcore.words._filler.cell_search.backtracking cimport Decision, Engine, chance, reject, run
from fastcore.words._filler.cell_search.domains cimport (
    Crossing,
    Domain,
    Domains,
    Level,
    Line,
    destroy,
    enqueue,
    open_level,
    undo_to,
)
from fastcore.words._filler.model.attempt cimport Attempt
from fastcore.words._filler.model.bitsets cimport LETTERS, WordBits, Words, digit_of
from fastcore.words._filler.model.constraints cimport (
    EXHAUSTED,
    GRADES,
    NONE,
    SEARCHING,
    Cell,
    Layout,
    new_placed,
)


@cython.no_gc_clear  # `__dealloc__` needs the arena.
cdef class CellSearch(Attempt):
    """One attempt on a layout, for which `bitsets` holds each slot's `WordBits`.

    `earlier` holds the dead ends that other searches met in each slot.
    """

    cdef Engine* engine
    cdef Layout layout
    cdef Arena arena
    cdef object bitsets, earlier

    def __cinit__(
        self, Layout layout not None, list bitsets, settings, uint64_t seed, earlier=None
    ):
        cdef Arena arena = Arena()
        cdef Engine* engine = <Engine*>arena.aligned_zeros(1, sizeof(Engine))
        cdef int index
        self.engine, self.layout, self.bitsets, self.arena = engine, layout, bitsets, arena
        lay_out(&engine.domains, layout, bitsets, arena)
        create(&engine.domains, layout, arena)
        engine.decisions = <Decision*>arena.unset(engine.domains.positions + 1, sizeof(Decision))
        engine.dead_ends = <int64_t*>arena.aligned_zeros(layout.slots, sizeof(int64_t))
        engine.jitter = <float*>arena.unset(layout.slots, sizeof(float))
        engine.listed = <uint32_t*>arena.unset(engine.domains.most_words, sizeof(uint32_t))

        engine.random, engine.counting = seed, settings.counting
        engine.width = LETTERS if settings.width is None else settings.width
        engine.cutoff = INT64_MAX if settings.cutoff is None else settings.cutoff
        cdef double step = 1 + settings.greed / GRADES, jitter = settings.jitter
        engine.preference[0] = 1
        for index in range(1, GRADES):
            engine.preference[index] = engine.preference[index - 1] * step
        self.earlier = np.zeros(layout.slots, np.int64) if earlier is None else earlier
        for index, count in enumerate(self.earlier.tolist()):
            engine.dead_ends[index] = count
            engine.jitter[index] = 1 + jitter * chance(engine)

    def __dealloc__(self):
        if self.engine != NULL:
            destroy(&self.engine.domains)

    def follow(self, list words):
        """Try the letters of this fill first."""
        cdef int* guide = <int*>self.arena.unset(self.layout.slots, sizeof(int))
        cdef int index
        for index in range(self.layout.slots):
            guide[index] = words[index]
        self.engine.guide = guide

    def resume(self):
        """Go on from a fill to the next."""
        self.engine.status = SEARCHING
        reject(self.engine)

    @property
    def fork(self):
        """The number of its first decision that has letters still to try, or None."""
        cdef const Engine* engine = self.engine
        cdef int number
        for number in range(engine.depth if engine.status == SEARCHING else 0):
            if engine.decisions[number].trying + 1 < engine.decisions[number].count:
                return number
        return None

    def take_half(self, CellSearch other not None):
        """Leave its own part of the tree, and take every second letter at the other's fork."""
        cdef Engine* engine = self.engine
        cdef int i, fork = other.fork
        cdef Decision* theirs = &other.engine.decisions[fork]
        cdef Decision* ours = &engine.decisions[fork]
        cdef int count = theirs.count
        undo_to(&engine.domains, 0)
        memcpy(engine.decisions, other.engine.decisions, (fork + 1) * sizeof(Decision))
        engine.depth = engine.shared = other.engine.shared = fork + 1
        engine.status, engine.conflicted = SEARCHING, False
        ours.trying, ours.count, theirs.count = 0, 0, theirs.trying + 1
        for i in range(theirs.trying + 1, count):
            if (i - theirs.trying) % 2:
                ours.letters[ours.count] = theirs.letters[i]
                ours.count += 1
            else:
                theirs.letters[theirs.count] = theirs.letters[i]
                theirs.count += 1

    def prune_by(self, CellSearch exhausted not None):
        """Stop, if the other's last jump back has shown that no fill is left in this part."""
        cdef const Decision* ours = self.engine.decisions
        cdef const Decision* theirs = exhausted.engine.decisions
        cdef int i, closed = exhausted.engine.closed
        if self.engine.status != SEARCHING or self.engine.shared <= closed:
            return
        for i in range(closed):  # Searches that agree so far have the same cell next.
            if ours[i].letters[ours[i].trying] != theirs[i].letters[theirs[i].trying]:
                return
        self.engine.status, self.engine.closed = EXHAUSTED, closed

    @property
    def status(self):
        if self.engine.domains.out_of_memory:
            raise MemoryError()
        return ("searching", "filled", "exhausted", "gave up")[<int>self.engine.status]

    @property
    def words(self):
        return [self.engine.domains.of[i].word for i in range(self.layout.slots)]

    @property
    def dead_ends(self):
        """Its own."""
        met = [self.engine.dead_ends[i] for i in range(self.layout.slots)]
        return np.array(met, np.int64) - self.earlier

    @property
    def work(self):
        return self.engine.domains.work

    @property
    def nodes(self):
        return self.engine.nodes

    @property
    def backtracks(self):
        return self.engine.backtracks

    @property
    def count(self):
        return self.engine.count

    cdef void search(self, int64_t work) noexcept nogil:
        run(self.engine, work)


cdef int lay_out(Domains* domains, Layout layout, list bitsets, Arena arena) except -1:
    """Give each slot its `Line`."""
    cdef Line* lines = <Line*>arena.unset(layout.slots, sizeof(Line))
    cdef WordBits table
    cdef Crossing* crossings
    cdef const Cell* cell
    cdef int slot, position, digits, digit
    domains.lines = lines
    for slot in range(layout.slots):
        table = bitsets[slot]
        crossings = <Crossing*>arena.unset(table.words.length, sizeof(Crossing))
        lines[slot], digits = Line(&table.words, crossings, domains.positions), table.digits
        domains.positions += table.words.length
        domains.longest = max(domains.longest, table.words.length)
        domains.most_words = max(domains.most_words, table.words.count)
        for position in range(table.words.length):
            cell, digit = &layout.shapes[slot].cells[position // digits], position % digits
            crossings[position] = Crossing(~0U, slot, position)
            if cell.crossing != NONE:
                crossings[position].slot = cell.crossing
                crossings[position].position = cell.position * digits + digit
            elif cell.given >= layout.letters:  # No word has this letter.
                crossings[position].given = 0
            elif cell.given != NONE:
                crossings[position].given = 1U << digit_of(cell.given, digit)
    return 0


cdef int create(Domains* domains, Layout layout, Arena arena) except -1:
    """Set up zeroed domains, in which every slot has all its words and awaits revision.

    What a search writes has cache lines of its own, so that threads do not slow each other.
    """
    cdef const Words* words
    cdef int slot
    domains.level = -1
    domains.count = domains.unplaced = layout.slots
    domains.placed = new_placed(layout.pair_rules, arena)
    # A limit on shared letters rules out far more words than the other rules do.
    domains.few_words = 256 if domains.placed.rules.run else 1
    domains.of = <Domain*>arena.aligned_zeros(layout.slots, sizeof(Domain))
    domains.levels = <Level*>arena.aligned_zeros(domains.positions + 1, sizeof(Level))
    domains.trail, domains.chunks = arena.buffer(), arena.buffer()
    domains.queue = <int*>arena.aligned_zeros(layout.slots + 1, sizeof(int))
    domains.queued = <bint*>arena.aligned_zeros(layout.slots, sizeof(bint))
    domains.witnesses = <uint32_t*>arena.aligned_zeros(domains.positions, 4 * LETTERS)
    domains.allowed = <uint32_t*>arena.aligned_zeros(domains.longest, sizeof(uint32_t))
    domains.changed = <int*>arena.aligned_zeros(domains.longest + 1, sizeof(int))
    for slot in range(layout.slots):
        words = domains.lines[slot].words
        domains.of[slot].letters, domains.of[slot].bits = words.letters, words.everything
        domains.of[slot].size, domains.of[slot].level, domains.of[slot].word = words.count, -1, NONE
        enqueue(domains, slot)
    if not open_level(domains):
        raise MemoryError()
    return 0
