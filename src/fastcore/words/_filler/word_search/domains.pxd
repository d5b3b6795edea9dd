# The slots' domains, and the trail that restores them.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.buffer cimport Arena, Buffer, discard, try_reserve, try_resize
from fastcore.words._filler.model.constraints cimport (
    GRADES,
    MAX_LENGTH,
    NONE,
    Cell,
    PlacedWords,
    Shape,
    Table,
    enter,
    withdraw,
)


cdef enum:
    LEVEL_LIMBS = 4
    LEVEL_BITS = 64 * LEVEL_LIMBS


# A set of decision levels, taken modulo LEVEL_BITS: deep ones share a bit, which only blames more.
cdef struct Levels:
    uint64_t bits[LEVEL_LIMBS]


# All that backtracking restores about a slot. Its arrays are shared with the table or with an
# earlier level until this level changes them.
cdef struct Domain:
    uint32_t* words    # The words that may still fit, best first.
    float* messages    # [position][letter]: how well the slot does with it; 0 if not at all.
    int32_t* settled   # [position]: the letter that all the words have there, or NONE.
    int size
    int level
    int word           # The word placed, or NONE.
    float choices      # How many of the words are likely, given the crossings.
    float drift        # How far the crossings' messages have moved since the last revision.
    bint lost_letters  # Whether one of those messages has ruled a letter out.
    bint owns_words, owns_messages
    Levels blame       # The decisions that explain every word removed.


cdef struct Slot:
    Domain domain
    int length
    const Cell* cells
    const Table* table
    bint queued
    int64_t round      # The last round of propagation that revised it,
    int visits         # and how often.


cdef struct Saved:
    int slot
    Domain domain


cdef struct State:
    Slot* slots
    int count, letters, unplaced, level
    bint out_of_memory
    Buffer* trail         # Of `Saved`.
    Py_ssize_t trail_size
    Buffer* copies        # A stack of buffers, one for each array that a domain owns.
    Py_ssize_t copy_count
    PlacedWords* placed
    int32_t unsettled[MAX_LENGTH]
    int* queue
    int queue_size
    double* sums          # Scratch, [position][letter].
    double preference[GRADES]
    int sample
    double eagerness
    int64_t round, work
    Levels conflict


cdef inline Domain* edit(State* state, int index) noexcept nogil:
    """The slot's domain, saved first if this level has not yet changed it."""
    cdef Domain* domain = &state.slots[index].domain
    cdef Saved* saved
    if domain.level != state.level:
        saved = <Saved*>state.trail.data + state.trail_size
        saved.slot = index
        saved.domain = domain[0]
        state.trail_size += 1
        domain.level = state.level
        domain.owns_words = domain.owns_messages = False
    return domain


cdef inline void enqueue(State* state, int index) noexcept nogil:
    if not state.slots[index].queued:
        state.slots[index].queued = True
        state.queue[state.queue_size] = index
        state.queue_size += 1


cdef inline void merge(Levels* levels, const Levels* more) noexcept nogil:
    cdef int i
    for i in range(LEVEL_LIMBS):
        levels.bits[i] |= more.bits[i]


cdef inline const uint16_t* row_of(const Slot* slot, size_t word) noexcept nogil:
    """A word's letters, followed by its grade."""
    return slot.table.rows + word * (slot.length + 1)


cdef inline int create(
    State* state, const Shape* shapes, int count, int letters, Arena arena
) except -1:
    """Set up a zeroed state, in which every slot has all its words."""
    cdef int index, longest = 1
    cdef Slot* slot
    for index in range(count):
        longest = max(longest, shapes[index].length)
    state.count, state.unplaced, state.letters, state.level = count, count, letters, -1
    state.slots = <Slot*>arena.zeros(count + 1, sizeof(Slot))
    state.queue = <int*>arena.unset(count + 1, sizeof(int))
    state.sums = <double*>arena.unset(longest * (letters + 1), sizeof(double))
    state.trail, state.copies = arena.buffer(), arena.buffer()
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
    return 0


cdef inline float first_choices(const Slot* slot) noexcept nogil:
    """A guess for a slot not yet revised: each crossing makes some of its words unlikely."""
    cdef double choices = slot.table.count
    cdef int position
    for position in range(slot.length):
        if slot.cells[position].crossing != NONE:
            choices /= 1.6
    return max(choices, 1.0)


cdef inline void destroy(State* state) noexcept nogil:
    """Free what the arena does not own."""
    drop_copies(state, state.copy_count)


cdef inline bint open_level(State* state) noexcept nogil:
    """Go one level deeper, with room on the trail for every slot."""
    if not try_reserve(state.trail, state.trail_size + state.count, sizeof(Saved)):
        state.out_of_memory = True
        return False
    state.level += 1
    return True


cdef inline void undo_from(State* state, int level) noexcept nogil:
    """Take back all that was done at `level` and deeper."""
    cdef Saved* saved
    cdef Domain* domain
    while state.queue_size:
        state.queue_size -= 1
        state.slots[state.queue[state.queue_size]].queued = False
    while state.trail_size:
        saved = <Saved*>state.trail.data + state.trail_size - 1
        domain = &state.slots[saved.slot].domain
        if domain.level < level:
            break
        if domain.word != saved.domain.word:
            withdraw(state.placed, saved.slot)
            state.unplaced += 1
        drop_copies(state, domain.owns_words + domain.owns_messages)
        domain[0] = saved.domain
        state.trail_size -= 1
    state.level = level - 1


cdef inline void place(State* state, int index) noexcept nogil:
    """Commit a slot to its one remaining word."""
    cdef Domain* domain = &state.slots[index].domain
    domain.word = domain.words[0]
    enter(state.placed, index, domain.word)
    state.unplaced -= 1


cdef inline void* new_copy(State* state, size_t size) noexcept nogil:
    """Memory that lasts until the current level is undone. NULL means that there is none."""
    cdef Buffer copy = Buffer(NULL, 0, 0)
    cdef Buffer* stack = <Buffer*>try_reserve(state.copies, state.copy_count + 1, sizeof(Buffer))
    if stack == NULL or not try_resize(&copy, size):
        state.out_of_memory = True
        return NULL
    stack[state.copy_count] = copy
    state.copy_count += 1
    return copy.data


cdef inline void drop_copies(State* state, Py_ssize_t count) noexcept nogil:
    """Levels are undone whole, the deepest first, so their copies are on top of the stack."""
    for _ in range(count):
        state.copy_count -= 1
        discard(<Buffer*>state.copies.data + state.copy_count)


cdef inline uint32_t* writable_words(State* state, Domain* domain) noexcept nogil:
    """Give the domain a list of its own, and return the old one for the caller to filter into it.

    The two may be the same. NULL means that memory ran out.
    """
    cdef uint32_t* old = domain.words
    cdef uint32_t* fresh
    if not domain.owns_words:
        fresh = <uint32_t*>new_copy(state, (domain.size + 1) * sizeof(uint32_t))
        if fresh == NULL:
            return NULL
        domain.words, domain.owns_words = fresh, True
    return old


cdef inline bint own_messages(State* state, Slot* slot) noexcept nogil:
    """Copy the slot's messages and settled letters, if they are shared, into one array."""
    cdef Domain* domain = &slot.domain
    cdef size_t floats = slot.length * state.letters
    cdef float* copy
    if not domain.owns_messages:
        copy = <float*>new_copy(state, floats * sizeof(float) + slot.length * sizeof(int32_t))
        if copy == NULL:
            return False
        memcpy(copy, domain.messages, floats * sizeof(float))
        memcpy(copy + floats, domain.settled, slot.length * sizeof(int32_t))
        domain.messages, domain.settled = copy, <int32_t*>(copy + floats)
        domain.owns_messages = True
    return True
