"""Arc consistency: a slot drops the words that a crossing rules out, and then tells its crossings.

A slot with many words holds them as a bitset, and one with few as a list.
"""

# fastcore: hot loops

from libc.stdint cimport uint8_t

from fastcore.runtime._native.bits cimport popcount64
from fastcore.words._filler.model.bitsets cimport (
    LETTERS,
    Words,
    column_of,
    is_several,
    keep_letters,
    letters_left,
    list_words,
)
from fastcore.words._filler.cell_search.domains cimport Crossing, Domain, Line, enqueue, push, save
from fastcore.words._filler.model.constraints cimport NONE, enter, rival


cdef enum:
    WORDS_A_LIMB = 2  # A bitset with no more than this becomes a list.


cdef bint revise(
    Domains* domains, int slot, int position, uint32_t letters, uint64_t blame
) noexcept nogil:
    """Bring a slot up to date, and hold one position to `letters`, for which `blame` answers.

    False means that it has no word left, or that memory ran out.
    """
    cdef const Words* words = domains.lines[slot].words
    cdef Domain* domain = &domains.of[slot]
    cdef bint first = domain.level < 0, owned = domain.level == domains.level
    cdef int changes = read_crossings(domains, slot, position, letters, &blame)
    domains.work += 20 + 4 * words.length
    if not changes and not first:
        return True
    if not owned:
        save(domains, slot)
    domain.blame |= blame
    if domain.bits != NULL:
        if not narrow_bits(domains, slot, changes, owned, first):
            return False
    elif not narrow_list(domains, slot, changes, owned):
        return False
    if domain.bits == NULL and domain.size <= domains.few_words:
        drop_clashes(domains, slot)
    if domain.size == 0:
        domains.conflict = domain.blame
        return False
    if domain.size == 1:
        domain.word = domain.words[0]
        domains.unplaced -= 1
        enter(domains.placed, slot, domain.word)
    if domain.bits != NULL:
        find_letters_of_bits(domains, slot)
    else:
        find_letters_of_list(domains, slot)
    return tell_crossings(domains, slot, owned)


cdef inline int read_crossings(
    Domains* domains, int slot, int held, uint32_t letters, uint64_t* blame
) noexcept nogil:
    """Set `allowed`, and list and count the positions where that is less than the slot has."""
    cdef const Line* line = &domains.lines[slot]
    cdef const uint32_t* own = domains.of[slot].letters
    cdef const Crossing* crossing
    cdef const Domain* other
    cdef uint32_t allowed
    cdef int position, changes = 0
    cdef uint64_t blamed = 0, changed
    for position in range(line.words.length):
        crossing = &line.crossings[position]
        other = &domains.of[crossing.slot]
        allowed = own[position] & other.letters[crossing.position] & crossing.given
        changed = allowed != own[position]
        blamed |= other.blame & (0 - changed)  # Negating 1 sets every bit.
        allowed &= letters if position == held else ~0U
        domains.allowed[position], domains.changed[changes] = allowed, position
        changes += allowed != own[position]
    blame[0] |= blamed
    return changes


cdef inline bint narrow_bits(
    Domains* domains, int slot, int changes, bint owned, bint first
) noexcept nogil:
    cdef const Words* words = domains.lines[slot].words
    cdef Domain* domain = &domains.of[slot]
    cdef const uint64_t* old = domain.bits
    cdef int i, position
    if not owned:
        domain.bits = <uint64_t*>push(domains, 8 * words.limbs)
        if domain.bits == NULL:
            return False
    if first:
        start_bits(domains, slot)
        old = domain.bits
    for i in range(changes):
        position = domains.changed[i]
        domain.size = keep_letters(
            words, domain.bits, old, position, domain.letters[position], domains.allowed[position],
            &domains.work
        )
        old = domain.bits
    if domain.size <= max(WORDS_A_LIMB * words.limbs, domains.few_words):
        domain.words = <uint32_t*>push(domains, 4 * (domain.size + 1))
        if domain.words == NULL:
            return False
        list_words(words, domain.bits, domain.words)
        domain.bits = NULL
        domains.work += words.limbs + 2 * domain.size
    return True


cdef void start_bits(Domains* domains, int slot) noexcept nogil:
    """All the words but those that are excluded."""
    cdef const Words* words = domains.lines[slot].words
    cdef const uint64_t* barred = domains.placed.rules.entries[slot].barred
    cdef Domain* domain = &domains.of[slot]
    cdef int limb
    for limb in range(words.limbs):
        domain.bits[limb] = words.everything[limb]
        if barred != NULL and 64 * limb < words.count:
            domain.bits[limb] &= ~barred[limb]
            domain.size -= popcount64(barred[limb])
    domains.work += words.limbs


cdef inline bint narrow_list(Domains* domains, int slot, int changes, bint owned) noexcept nogil:
    cdef const Words* words = domains.lines[slot].words
    cdef Domain* domain = &domains.of[slot]
    cdef const uint32_t* old = domain.words
    cdef uint32_t* kept = domain.words if owned else <uint32_t*>push(domains, 4 * domain.size)
    cdef const uint8_t* column
    cdef uint32_t allowed, word
    cdef size_t i, before, size = domain.size
    cdef int change
    if kept == NULL:
        return False
    for change in range(changes):
        column = column_of(words, domains.changed[change])
        allowed = domains.allowed[domains.changed[change]]
        before, size = size, 0
        for i in range(before):
            word = old[i]
            kept[size] = word
            size += allowed >> column[word] & 1
        old = kept
        domains.work += 6 + before // 2
    domain.words, domain.size = kept, size
    return True


cdef inline void drop_clashes(Domains* domains, int slot) noexcept nogil:
    """Drop the words that may not share a grid with those already placed."""
    cdef Domain* domain = &domains.of[slot]
    cdef int i, other, size = 0
    for i in range(domain.size):
        other = rival(domains.placed, slot, domain.words[i])
        domain.words[size] = domain.words[i]
        size += other == NONE
        if other >= 0:
            domain.blame |= domains.of[other].blame
    domains.work += 15 * domain.size
    domain.size = size


cdef inline void find_letters_of_bits(Domains* domains, int slot) noexcept nogil:
    """Cut `allowed` down to the letters that some word has."""
    cdef const Line* line = &domains.lines[slot]
    cdef int position
    for position in range(line.words.length):
        if is_several(domains.allowed[position]):
            domains.allowed[position] = letters_left(
                line.words, domains.of[slot].bits, position, domains.allowed[position],
                domains.witnesses + (line.first + position) * LETTERS, &domains.work
            )


cdef inline void find_letters_of_list(Domains* domains, int slot) noexcept nogil:
    """Cut `allowed` down to the letters that some word has, three open positions in each pass."""
    cdef const Words* words = domains.lines[slot].words
    cdef const Domain* domain = &domains.of[slot]
    cdef int* positions = domains.changed
    cdef const uint8_t* columns[3]
    cdef uint32_t found[3]
    cdef int i, j, start, count = 0
    for i in range(words.length):
        positions[count] = i
        count += is_several(domains.allowed[i])
    for start in range(0, count, 3):
        for j in range(3):
            columns[j], found[j] = column_of(words, positions[min(start + j, count - 1)]), 0
        for i in range(domain.size):
            for j in range(3):
                found[j] |= 1U << columns[j][domain.words[i]]
        for j in range(3):
            domains.allowed[positions[min(start + j, count - 1)]] = found[j]
        domains.work += 6 + domain.size


cdef inline bint tell_crossings(Domains* domains, int slot, bint owned) noexcept nogil:
    """Take `allowed` as the slot's letters, and queue each crossing slot that has others."""
    cdef const Line* line = &domains.lines[slot]
    cdef Domain* domain = &domains.of[slot]
    cdef const Crossing* crossing
    cdef uint32_t letters
    cdef int position, open = 0
    if not owned:
        domain.letters = <uint32_t*>push(domains, 4 * line.words.length)
        if domain.letters == NULL:
            return False
    for position in range(line.words.length):
        crossing, letters = &line.crossings[position], domains.allowed[position]
        domain.letters[position] = letters
        open += is_several(letters)
        if domains.of[crossing.slot].letters[crossing.position] != letters:
            enqueue(domains, crossing.slot)
    domain.open = open
    return True
