# The slots' domains, and the trail that restores them.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from fastcore.runtime._native.buffer cimport Buffer, discard, try_reserve, try_resize
from fastcore.words._filler.model.bitsets cimport Words
from fastcore.words._filler.model.constraints cimport PlacedWords, withdraw


cdef enum:
    CHUNK_BYTES = 1 << 16


# A cell, as one of its slots sees it. Where no other slot crosses, the slot crosses itself.
cdef struct Crossing:
    uint32_t given  # The letters that the grid allows here.
    int32_t slot, position


# A slot, with a position for each digit of each cell.
cdef struct Line:
    const Words* words
    const Crossing* crossings
    int first  # The positions of all earlier slots.


# The words that may still fit a slot. Its arrays are shared until the present level changes them.
cdef struct Domain:
    uint32_t* letters  # [position]: the letters that the words have there.
    uint64_t* bits     # Many words are a bitset; otherwise this is NULL,
    uint32_t* words    # and they are listed.
    uint64_t blame     # The decisions that explain every word removed, numbered modulo 64.
    int size
    int open           # The positions that have several letters.
    int level          # -1 until its first revision.
    int word           # The one word left, once it is placed; or NONE.


cdef struct Saved:
    int slot
    Domain domain


# The top of a stack of arrays. The stack is in chunks, so that no array ever moves.
cdef struct Top:
    size_t chunk, used


cdef struct Level:
    size_t trail_size
    Top top


cdef struct Domains:
    const Line* lines
    Domain* of           # [slot]
    PlacedWords* placed
    int count, unplaced, level
    int positions, longest, most_words  # In all the slots, in one, and in one domain.
    int few_words        # A list no longer than this is cleared of words that the rules forbid.
    Level* levels        # Where each level began.
    Buffer* trail        # Of `Saved`.
    size_t trail_size
    Buffer* chunks       # Of `Buffer`.
    size_t chunk_count
    Top top
    int* queue           # The slots whose crossings have lost letters.
    int queue_size
    bint* queued         # [slot]
    uint32_t* witnesses  # [position in any slot][letter]: see `letters_left`.
    uint32_t* allowed    # Scratch, [position].
    int* changed         # Scratch, a list of positions.
    uint64_t conflict    # The decisions to blame for the last failure.
    int64_t work
    bint out_of_memory


cdef inline void enqueue(Domains* domains, int slot) noexcept nogil:
    domains.queue[domains.queue_size] = slot
    domains.queue_size += not domains.queued[slot]
    domains.queued[slot] = True


cdef inline void save(Domains* domains, int slot) noexcept nogil:
    cdef Saved* saved = <Saved*>domains.trail.data + domains.trail_size
    saved.slot = slot
    saved.domain = domains.of[slot]
    domains.trail_size += 1
    domains.of[slot].level = domains.level


cdef inline void destroy(Domains* domains) noexcept nogil:
    """Free what the arena does not own."""
    cdef size_t chunk
    for chunk in range(domains.chunk_count):
        discard(<Buffer*>domains.chunks.data + chunk)


cdef inline bint open_level(Domains* domains) noexcept nogil:
    """Go one level deeper, with room on the trail for every slot."""
    if not try_reserve(domains.trail, domains.trail_size + domains.count, sizeof(Saved)):
        domains.out_of_memory = True
        return False
    domains.level += 1
    domains.levels[domains.level].trail_size = domains.trail_size
    domains.levels[domains.level].top = domains.top
    return True


cdef inline void undo_to(Domains* domains, int level) noexcept nogil:
    """Take back all that was done deeper than `level`."""
    cdef const Saved* saved
    if domains.level <= level:
        return
    while domains.queue_size:
        domains.queue_size -= 1
        domains.queued[domains.queue[domains.queue_size]] = False
    while domains.trail_size > domains.levels[level + 1].trail_size:
        domains.trail_size -= 1
        saved = <Saved*>domains.trail.data + domains.trail_size
        if domains.of[saved.slot].word != saved.domain.word:
            withdraw(domains.placed, saved.slot)
            domains.unplaced += 1
        domains.of[saved.slot] = saved.domain
    domains.level, domains.top = level, domains.levels[level + 1].top


cdef inline void* push(Domains* domains, size_t size) noexcept nogil:
    """Memory that lasts until the present level is undone. NULL means that there is none."""
    cdef Top* top = &domains.top
    cdef Buffer* chunk
    size = (size + 31) // 32 * 32
    while top.chunk < domains.chunk_count or add_chunk(domains, max(size, <size_t>CHUNK_BYTES)):
        chunk = <Buffer*>domains.chunks.data + top.chunk
        if top.used + size <= chunk.capacity:
            top.used += size
            return chunk.data + top.used - size
        top[0] = Top(top.chunk + 1, 0)
    domains.out_of_memory = True
    return NULL


cdef inline bint add_chunk(Domains* domains, size_t size) noexcept nogil:
    cdef Buffer chunk = Buffer(NULL, 0, 0)
    cdef Buffer* chunks = <Buffer*>try_reserve(
        domains.chunks, domains.chunk_count + 1, sizeof(Buffer)
    )
    if chunks == NULL or not try_resize(&chunk, size):
        return False
    chunks[domains.chunk_count] = chunk
    domains.chunk_count += 1
    return True
