# A soft constraint: at least so many slots must hold one of their target words.
#
# The search places targets before any other word. Taking one back strikes it from its slot, so the
# search tries every choice of which targets to give up, as far as its limit on backtracks allows.

from libc.stdint cimport uint32_t
from libc.string cimport memset

from fastcore.words._filler.model.constraints cimport NONE, rival
from fastcore.words._filler.word_search.domains cimport Levels, Slot, State, merge, row_of
from fastcore.words._filler.word_search.propagation cimport Crossings, find_crossings, weight_of


cdef enum:
    UNMET = -2  # What `next_target_slot` says when too few slots can still have a target.
    MOST_COMPARED = 256  # The target words that compete for one decision.


cdef struct SlotTargets:
    const uint32_t* words  # Ascending.
    int count
    int support            # One of them that the slot may still take, or NONE.


cdef struct Targets:
    SlotTargets* of_slot
    int demand     # A fill must meet the targets of this many slots.
    bint distinct  # A word counts only once, even where it may be repeated.


cdef inline int next_target_slot(
    State* state, Targets* targets, const double* failures, const double* jitter
) noexcept nogil:
    """The slot to give a target, or NONE if enough have one, or UNMET with `state.conflict` set."""
    cdef int index, met = 0, supported = 0
    cdef Levels blame
    cdef SlotTargets* own
    memset(&state.conflict, 0, sizeof(Levels))
    for index in range(state.count):
        own, blame = &targets.of_slot[index], state.slots[index].domain.blame
        own.support = find_support(state, targets, index, 1, &blame)
        if own.support == NONE:
            if own.count:
                merge(&state.conflict, &blame)
        elif state.slots[index].domain.word == NONE:
            supported += 1
        else:
            met += 1
    if met + supported < targets.demand:
        return UNMET
    return NONE if met >= targets.demand else most_pressed(state, targets, failures, jitter)


cdef inline uint32_t best_target(State* state, const Targets* targets, int index) noexcept nogil:
    """The most promising target word of the slot that `next_target_slot` chose."""
    cdef Levels unused
    memset(&unused, 0, sizeof(Levels))
    return find_support(state, targets, index, MOST_COMPARED, &unused)


cdef inline int most_pressed(
    const State* state, const Targets* targets, const double* failures, const double* jitter
) noexcept nogil:
    """The supported slot that crosses the most unsupported ones, so that a clash shows early."""
    cdef const Slot* slot
    cdef int index, position, crossing, best = NONE
    cdef double pressure, most = 0
    for index in range(state.count):
        slot = &state.slots[index]
        if slot.domain.word != NONE or targets.of_slot[index].support == NONE:
            continue
        pressure = 1e-6 * failures[index]
        for position in range(slot.length):
            crossing = slot.cells[position].crossing
            if crossing != NONE and targets.of_slot[crossing].support == NONE:
                pressure += 1 / (1.0 + state.slots[crossing].domain.size) + 1e-3
        pressure *= jitter[index]
        if pressure > most:
            best, most = index, pressure
    return best


cdef inline int find_support(
    State* state, const Targets* targets, int index, int compared, Levels* blame
) noexcept nogil:
    """The heaviest of the first few target words that the slot may take, or NONE.

    `blame` gains the decisions behind any words elsewhere that are in the way.
    """
    cdef const Slot* slot = &state.slots[index]
    cdef const SlotTargets* own = &targets.of_slot[index]
    cdef const uint32_t* few = own.words
    cdef const uint32_t* many = slot.domain.words
    cdef int i, few_count = own.count, many_count = slot.domain.size, holder, best = NONE
    cdef double weight, most = 0
    cdef Crossings crossings
    if few_count > many_count:
        few, few_count, many, many_count = many, many_count, few, few_count
    for i in range(few_count):
        state.work += 24
        if not holds(many, many_count, few[i]):
            continue
        find_crossings(state, slot, &crossings)
        weight = weight_of(state, &crossings, row_of(slot, few[i]), slot.length)
        if weight == 0:
            continue
        holder = obstructor(state, targets, index, few[i])
        if holder >= 0:
            merge(blame, &state.slots[holder].domain.blame)
        elif holder == NONE:
            if weight > most:
                best, most = few[i], weight
            compared -= 1
            if not compared:
                break
    return best


cdef inline int obstructor(
    State* state, const Targets* targets, int index, uint32_t word
) noexcept nogil:
    """As `rival`, but a word that is another slot's target may be in the way too."""
    cdef const Slot* slot = &state.slots[index]
    cdef bint placed = slot.domain.word != NONE
    cdef int other
    if targets.distinct and state.placed.rules.allow_repeats:
        state.work += state.count
        for other in range(index if placed else state.count):
            if state.slots[other].domain.word == <int>word and targets.of_slot[other].count:
                if state.slots[other].length == slot.length:
                    return other
    return NONE if placed else rival(state.placed, index, word)


cdef inline bint holds(const uint32_t* words, int count, uint32_t word) noexcept nogil:
    """A binary search of one or more ascending words."""
    cdef int half
    while count > 1:
        half = count // 2
        words += half if words[half] <= word else 0
        count -= half
    return words[0] == word
