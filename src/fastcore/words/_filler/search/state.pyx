"""The slots' domains, and the trail that restores them."""

from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memcpy


cdef bint create(State* state, const Shape* shapes, int count, int letters) noexcept nogil:
    """Set up a zeroed state, in which every slot has all its words. False if memory ran out."""
    cdef int index, longest = 1
    cdef Slot* slot
    for index in range(count):
        longest = max(longest, shapes[index].length)
    state.count, state.unplaced, state.letters, state.level = count, count, letters, -1
    state.slots = <Slot*>calloc(count + 1, sizeof(Slot))
    state.queue = <int*>malloc((count + 1) * sizeof(int))
    state.sums = <double*>malloc(longest * (letters + 1) * sizeof(double))
    if state.slots == NULL or state.queue == NULL or state.sums == NULL:
        return False
    for index in range(BUCKETS):
        state.buckets[index] = NONE
    for index in range(MAX_LENGTH):
        state.unsettled[index] = NONE
    for index in range(count):
        slot = &state.slots[index]
        slot.length, slot.cells = shapes[index].length, shapes[index].cells
        slot.table = &shapes[index].table
        slot.domain.words = <uint32_t*>slot.table.everything
        slot.domain.messages = <float*>slot.table.frequencies
        slot.domain.settled = state.unsettled
        slot.domain.size = slot.table.count
        slot.domain.level = -1
        slot.domain.word = NONE
        slot.domain.choices = first_choices(slot)
        slot.domain.drift = 1
        slot.domain.lost_letters = True
    return True


cdef float first_choices(const Slot* slot) noexcept nogil:
    """A guess for a slot not yet revised: each crossing makes some of its words unlikely."""
    cdef double choices = slot.table.count
    cdef int position
    for position in range(slot.length):
        if slot.cells[position].crossing != NONE:
            choices /= 1.6
    return max(choices, 1.0)


cdef void destroy(State* state) noexcept nogil:
    undo_from(state, 0)
    free(state.slots)
    free(state.queue)
    free(state.sums)
    free(state.trail)


cdef bint open_level(State* state) noexcept nogil:
    """Go one level deeper, with room on the trail for every slot."""
    cdef Py_ssize_t room = 2 * (state.trail_size + state.count) + 1
    cdef Saved* trail
    if state.trail_size + state.count > state.trail_room:
        trail = <Saved*>realloc(state.trail, room * sizeof(Saved))
        if trail == NULL:
            state.out_of_memory = True
            return False
        state.trail, state.trail_room = trail, room
    state.level += 1
    return True


cdef void undo_from(State* state, int level) noexcept nogil:
    """Take back all that was done at `level` and deeper."""
    cdef Saved* saved
    cdef Domain* domain
    while state.queue_size:
        state.queue_size -= 1
        state.slots[state.queue[state.queue_size]].queued = False
    while state.trail_size:
        saved = &state.trail[state.trail_size - 1]
        domain = &state.slots[saved.slot].domain
        if domain.level < level:
            break
        if domain.word != saved.domain.word:
            unplace(state, saved.slot)
        if domain.owns_words:
            free(domain.words)
        if domain.owns_messages:
            free(domain.messages)
        domain[0] = saved.domain
        state.trail_size -= 1
    state.level = level - 1


cdef void place(State* state, int index) noexcept nogil:
    """Commit a slot to its one remaining word."""
    cdef Slot* slot = &state.slots[index]
    cdef int* bucket = &state.buckets[bucket_of(slot.length, slot.domain.words[0])]
    slot.domain.word = slot.domain.words[0]
    slot.next_in_bucket = bucket[0]
    bucket[0] = index
    state.unplaced -= 1


cdef void unplace(State* state, int index) noexcept nogil:
    cdef Slot* slot = &state.slots[index]
    cdef int* link = &state.buckets[bucket_of(slot.length, slot.domain.word)]
    while link[0] != index:
        link = &state.slots[link[0]].next_in_bucket
    link[0] = slot.next_in_bucket
    state.unplaced += 1


cdef uint32_t* writable_words(State* state, Domain* domain) noexcept nogil:
    """Give the domain a list of its own, and return the old one for the caller to filter into it.

    The two may be the same. NULL means that memory ran out.
    """
    cdef uint32_t* old = domain.words
    cdef uint32_t* fresh
    if not domain.owns_words:
        fresh = <uint32_t*>malloc((domain.size + 1) * sizeof(uint32_t))
        if fresh == NULL:
            state.out_of_memory = True
            return NULL
        domain.words, domain.owns_words = fresh, True
    return old


cdef bint own_messages(State* state, Slot* slot) noexcept nogil:
    """Copy the slot's messages and settled letters, if they are shared, into one block."""
    cdef Domain* domain = &slot.domain
    cdef size_t floats = slot.length * state.letters
    cdef float* block
    if not domain.owns_messages:
        block = <float*>malloc(floats * sizeof(float) + slot.length * sizeof(int32_t))
        if block == NULL:
            state.out_of_memory = True
            return False
        memcpy(block, domain.messages, floats * sizeof(float))
        memcpy(block + floats, domain.settled, slot.length * sizeof(int32_t))
        domain.messages, domain.settled = block, <int32_t*>(block + floats)
        domain.owns_messages = True
    return True
