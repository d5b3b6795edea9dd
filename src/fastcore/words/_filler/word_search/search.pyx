"""A depth-first search that places words, and that can stop and resume at any step."""

# fastcore: hot loops

import numpy as np

cimport cython
from libc.float cimport DBL_MIN
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.random cimport next_random
from fastcore.words._filler.model.attempt cimport Attempt
from fastcore.words._filler.model.constraints cimport (
    EXHAUSTED,
    FILLED,
    GAVE_UP,
    GRADES,
    NONE,
    SEARCHING,
    Layout,
    Status,
    new_placed,
    rival,
)
from fastcore.words._filler.word_search.domains cimport (
    LEVEL_BITS,
    Domain,
    Levels,
    Slot,
    State,
    create,
    destroy,
    edit,
    enqueue,
    merge,
    open_level,
    row_of,
    undo_from,
    writable_words,
)
from fastcore.words._filler.word_search.propagation cimport (
    Crossings,
    find_crossings,
    revise,
    weight_of,
)
from fastcore.words._filler.word_search.targets cimport (
    UNMET,
    SlotTargets,
    Targets,
    best_target,
    next_target_slot,
)

cdef double NOISE = 0.5  # The most that chance adds to a slot's or a word's rating.
cdef double STALE = 0.3  # A slot that has drifted further is revised before its word is chosen.


cdef enum:
    PIN_BIT = LEVEL_BITS - 1  # What a failure blames when it rests on pinned words.


# Decision n opens level n + 1.
cdef struct Decision:
    int slot
    uint32_t word


cdef struct Engine:
    State state
    Status status
    Decision* decisions
    double* failures  # [slot]: how often it has run out of words, plus 1.
    double* jitter    # [slot]: this attempt's random bias for or against it.
    int64_t* dead_ends  # [slot]: how often it has run out of words in this attempt.
    int* fullest      # [slot]: its word when the most were placed, and nothing was amiss.
    int most_placed
    Targets targets     # `of_slot` is NULL if there are none.
    uint64_t random
    int chosen        # The slot to decide next, once it is up to date; or NONE.
    bint conflicted, bounded, pinned
    int64_t nodes, backtracks, cutoff, most_shortfall


@cython.no_gc_clear  # `__dealloc__` needs the arena.
cdef class WordSearch(Attempt):
    """One attempt on a layout. `failures` is what earlier attempts learnt about each slot."""

    cdef Engine engine
    cdef Layout layout
    cdef Arena arena
    cdef list targets

    def __cinit__(self, Layout layout not None, settings, uint64_t seed, failures=None):
        cdef Engine* engine = &self.engine
        cdef State* state = &engine.state
        cdef int index, slots = layout.slots
        self.layout, self.arena = layout, Arena()
        engine.decisions = <Decision*>self.arena.unset(slots + 1, sizeof(Decision))
        engine.failures = <double*>self.arena.unset(slots, sizeof(double))
        engine.jitter = <double*>self.arena.unset(slots, sizeof(double))
        engine.dead_ends = <int64_t*>self.arena.zeros(slots, sizeof(int64_t))
        engine.fullest = <int*>self.arena.unset(slots, sizeof(int))
        create(state, layout.shapes, slots, layout.letters, self.arena)
        if not open_level(state):
            raise MemoryError()

        state.placed = new_placed(layout.pair_rules, self.arena)
        state.sample, state.eagerness = settings.sample, settings.eagerness
        cdef double step = 1 + settings.greed / GRADES
        state.preference[GRADES - 1] = 1e280
        for index in reversed(range(GRADES - 1)):
            state.preference[index] = state.preference[index + 1] / step
        engine.cutoff = INT64_MAX if settings.cutoff is None else settings.cutoff
        for index in range(slots):
            engine.failures[index] = 1 if failures is None else failures[index]
            engine.fullest[index] = NONE
        start(engine, seed)

    def __dealloc__(self):
        destroy(&self.engine.state)

    def pin(self, list words):
        """Before the search starts, hold each slot to its word here, unless that is -1."""
        cdef int index, word
        for index, word in enumerate(words):
            if word != NONE:
                fix(&self.engine.state, index, word, PIN_BIT)
                self.engine.pinned = True

    def hold(self, int index, uint32_t word):
        """Take one slot's word as given. Unlike a pin, it is part of what a failure disproves."""
        fix(&self.engine.state, index, word, NONE)

    def require(self, list targets, int demand, bint distinct):
        """Accept only fills in which at least so many slots have one of their ascending targets."""
        cdef int index, slots = self.layout.slots
        cdef SlotTargets* of_slot = <SlotTargets*>self.arena.zeros(slots + 1, sizeof(SlotTargets))
        cdef const uint32_t[::1] words
        self.targets = list(targets)
        for index in range(slots):
            words = self.targets[index]
            if words.shape[0]:
                of_slot[index] = SlotTargets(&words[0], words.shape[0], NONE)
        self.engine.targets = Targets(of_slot, demand, distinct)

    def limit_shortfall(self, allowed):
        """Accept only fills whose scores are, in all, no further below the best of each length."""
        self.engine.bounded, self.engine.most_shortfall = True, min(allowed, INT64_MAX)

    def resume(self):
        """Go on from a fill to the next, with no limit on backtracks."""
        self.engine.status, self.engine.cutoff = SEARCHING, INT64_MAX
        reject(&self.engine)

    def run_to_change(self, int64_t work):
        """Search until a word is placed or taken back, or this much work is done."""
        with nogil:
            run(&self.engine, work, True)

    @property
    def status(self):
        if self.engine.state.out_of_memory:
            raise MemoryError()
        return ("searching", "filled", "exhausted", "gave up")[<int>self.engine.status]

    @property
    def words(self):
        return [self.engine.state.slots[i].domain.word for i in range(self.layout.slots)]

    @property
    def failures(self):
        return [self.engine.failures[i] for i in range(self.layout.slots)]

    @property
    def work(self):
        return self.engine.state.work

    @property
    def dead_ends(self):
        counts = np.empty(self.layout.slots, np.int64)
        cdef int64_t[::1] out = counts
        cdef int index
        for index in range(self.layout.slots):
            out[index] = self.engine.dead_ends[index]
        return counts

    @property
    def fullest(self):
        return [self.engine.fullest[i] for i in range(self.layout.slots)]

    @property
    def most_placed(self):
        return self.engine.most_placed

    @property
    def nodes(self):
        return self.engine.nodes

    @property
    def backtracks(self):
        return self.engine.backtracks

    cdef void search(self, int64_t work) noexcept nogil:
        run(&self.engine, work, False)


cdef void start(Engine* engine, uint64_t seed) noexcept nogil:
    cdef int index
    engine.random, engine.chosen = seed, NONE
    for index in range(engine.state.count):
        engine.jitter[index] = 1 + NOISE * uniform(engine)
        if is_constrained(&engine.state.slots[index]):
            enqueue(&engine.state, index)


cdef void run(Engine* engine, int64_t work, bint watched) noexcept nogil:
    """Do that much work. A search that is watched also stops when a word comes or goes."""
    cdef State* state = &engine.state
    cdef int64_t until = state.work + work
    cdef int unplaced = state.unplaced
    while engine.status == SEARCHING and state.work < until and not state.out_of_memory:
        step(engine)
        if watched and state.unplaced != unplaced:
            break


cdef void fix(State* state, int index, uint32_t word, int bit) noexcept nogil:
    """Leave a slot one word, and blame that on this bit alone, or with NONE on nothing."""
    cdef Domain* domain = edit(state, index)
    domain.words, domain.size = <uint32_t*>state.slots[index].table.everything + word, 1
    memset(&domain.blame, 0, sizeof(Levels))
    if bit != NONE:
        domain.blame.bits[bit // 64] = 1ULL << bit % 64
    enqueue(state, index)


cdef inline bint is_blamed(const State* state, int bit) noexcept nogil:
    return state.conflict.bits[bit // 64] >> bit % 64 & 1


cdef inline double uniform(Engine* engine) noexcept nogil:
    """A random number above 0, and at most 1."""
    return ((next_random(&engine.random) >> 11) + 1) / 9007199254740992.0


cdef bint is_constrained(const Slot* slot) noexcept nogil:
    cdef int position
    for position in range(slot.length):
        if slot.cells[position].given != NONE:
            return True
    return slot.table.count == 0


cdef void step(Engine* engine) noexcept nogil:
    cdef State* state = &engine.state
    state.work += 20
    if engine.conflicted:
        backtrack(engine)
    elif state.queue_size:
        propagate(engine)
    elif engine.bounded and falls_short(state, engine.most_shortfall):
        reject(engine)
    elif engine.chosen == NONE or state.slots[engine.chosen].domain.word != NONE:
        move_on(engine)
    elif state.slots[engine.chosen].domain.lost_letters:
        enqueue(state, engine.chosen)
    else:
        decide(engine, engine.chosen, choose_word(engine, engine.chosen))


cdef void move_on(Engine* engine) noexcept nogil:
    """With all news passed on: place a target, or finish, or choose the next slot."""
    cdef State* state = &engine.state
    cdef int index, targeted = NONE
    if state.count - state.unplaced > engine.most_placed:
        engine.most_placed = state.count - state.unplaced
        for index in range(state.count):
            engine.fullest[index] = state.slots[index].domain.word
    if engine.targets.of_slot != NULL:
        targeted = next_target_slot(state, &engine.targets, engine.failures, engine.jitter)
    if targeted == UNMET:
        engine.conflicted = True
    elif targeted != NONE:
        decide(engine, targeted, best_target(state, &engine.targets, targeted))
    elif state.unplaced == 0:
        engine.status = FILLED
    else:
        engine.chosen = choose_slot(engine)
        if state.slots[engine.chosen].domain.drift > STALE:
            enqueue(state, engine.chosen)


cdef void propagate(Engine* engine) noexcept nogil:
    """Revise the queued slot that has the most news for its size."""
    cdef State* state = &engine.state
    cdef const Domain* domain
    cdef int i, best = 0
    cdef float cost, least = 0
    for i in range(state.queue_size):
        domain = &state.slots[state.queue[i]].domain
        cost = domain.size / (domain.drift + <float>0.01)
        if i == 0 or cost < least:
            best, least = i, cost
    state.work += state.queue_size
    cdef int index = state.queue[best]
    state.queue_size -= 1
    state.queue[best] = state.queue[state.queue_size]
    state.slots[index].queued = False
    state.slots[index].visits += 1
    if not revise(state, index):
        engine.conflicted, state.conflict = True, state.slots[index].domain.blame
        engine.failures[index] += 1
        engine.dead_ends[index] += 1


cdef int choose_slot(Engine* engine) noexcept nogil:
    """The slot with the fewest likely words for its open crossings and their past failures."""
    cdef State* state = &engine.state
    cdef const Slot* slot
    cdef int index, position, crossing, best = NONE
    cdef double trouble, ease, least = 0
    for index in range(state.count):
        slot = &state.slots[index]
        if slot.domain.word != NONE:
            continue
        trouble = 0
        for position in range(slot.length):
            crossing = slot.cells[position].crossing
            if crossing != NONE and slot.domain.settled[position] == NONE:
                trouble += engine.failures[crossing]
        # A slot that constrains no other can wait until the end.
        trouble = trouble + 2 * engine.failures[index] if trouble else 1e-12
        ease = slot.domain.choices * engine.jitter[index] / trouble
        if best == NONE or ease < least:
            best, least = index, ease
        state.work += slot.length
    return best


cdef uint32_t choose_word(Engine* engine, int index) noexcept nogil:
    """The most promising word, give or take some noise. The first decision is far more random.

    It is never one that a crossing rules out, since a failure would not blame that crossing. The
    slot is up to date, so its sample holds a word that none does.
    """
    cdef State* state = &engine.state
    cdef const Slot* slot = &state.slots[index]
    cdef Crossings crossings
    cdef uint32_t word, best = 0
    cdef double weight, most = 0
    cdef int i, count = min(slot.domain.size, 8 * state.sample)
    find_crossings(state, slot, &crossings)
    for i in range(count):
        word = slot.domain.words[i]
        weight = weight_of(state, &crossings, row_of(slot, word), slot.length)
        if state.level == 0:
            weight /= uniform(engine)
        elif weight * (1 + NOISE) > most:
            weight *= 1 + NOISE * uniform(engine)
        if weight > most and rival(state.placed, index, word) != NONE:
            weight = DBL_MIN  # A word that breaks a rule is the last resort.
        if weight > most:
            best, most = word, weight
    state.work += count * slot.length
    return best


cdef void decide(Engine* engine, int index, uint32_t word) noexcept nogil:
    cdef State* state = &engine.state
    cdef int number = state.level
    if not open_level(state):
        return
    engine.decisions[number] = Decision(index, word)
    engine.chosen = NONE
    engine.nodes += 1
    state.round += 1
    fix(state, index, word, number % LEVEL_BITS)


cdef void reject(Engine* engine) noexcept nogil:
    """Fail, and blame every decision."""
    engine.conflicted = True
    memset(&engine.state.conflict, 0xFF, sizeof(Levels))


cdef void backtrack(Engine* engine) noexcept nogil:
    """Jump back to the last decision to blame, and strike its word from its slot."""
    cdef State* state = &engine.state
    cdef int i, size = 0, number = state.level - 1
    while number >= 0 and not is_blamed(state, number % LEVEL_BITS):
        number -= 1
    if number < 0:
        engine.status = GAVE_UP if engine.pinned and is_blamed(state, PIN_BIT) else EXHAUSTED
        return
    if engine.backtracks >= engine.cutoff:
        engine.status = GAVE_UP
        return
    engine.backtracks += 1
    engine.conflicted, engine.chosen = False, NONE
    state.round += 1
    undo_from(state, number + 1)
    if number < PIN_BIT:  # Otherwise the bit may stand for something earlier too.
        state.conflict.bits[number // 64] ^= 1ULL << number % 64

    cdef Decision decision = engine.decisions[number]
    cdef Domain* domain = edit(state, decision.slot)
    cdef const uint32_t* old = writable_words(state, domain)
    if old == NULL:
        return
    for i in range(domain.size):
        domain.words[size] = old[i]
        size += old[i] != decision.word
    state.work += size
    domain.size = size
    merge(&domain.blame, &state.conflict)
    enqueue(state, decision.slot)


cdef bint falls_short(State* state, int64_t allowed) noexcept nogil:
    """Whether the best words left to the slots are too far below the best of their lengths."""
    cdef const int64_t* scores
    cdef int index
    state.work += state.count
    for index in range(state.count):
        scores = state.slots[index].table.scores
        allowed -= scores[0] - scores[state.slots[index].domain.words[0]]
        if allowed < 0:
            return True
    return False
