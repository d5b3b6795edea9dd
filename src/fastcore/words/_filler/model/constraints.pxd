# The two kinds of constraint. Slots that cross must agree on a letter, which a `Layout` describes.
# Some pairs of entries may not share a grid, which `PairRules` describes. As each of those rules is
# about one pair, words may be placed in any order.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from fastcore.runtime._native.buffer cimport Arena
from fastcore.words._filler.model.stems cimport opening_of, share_a_stem


cdef enum:
    NONE = -1
    BARRED = -2  # What `rival` says of a word that no fill may have in that slot.
    CHAINS = 1024
    MAX_LENGTH = 100
    GRADES = 256  # A word's grade is its score, scaled to lie below this.


cdef enum Status:
    SEARCHING
    FILLED
    EXHAUSTED  # It is proved that there is no further fill.
    GAVE_UP    # It has stopped, and proved nothing.


# Two entries that are both given, or both loose, never clash.
cpdef enum Kind:
    OPEN
    GIVEN
    LOOSE
    THEME_WORD  # One word of a given entry. Only its stems count.


cdef struct Entry:
    Kind kind
    int length
    int first_link           # It has one link for each letter.
    const uint16_t* rows     # The words of its table; for a given entry, its own letters.
    const uint64_t* barred   # A bit for each excluded word, or NULL.
    const uint8_t* rebus     # [position]: how many letters of its cell are left there; or NULL.


cdef struct Rules:
    const Entry* entries     # The slots of the layout, the other given entries, and theme words.
    int count, links
    bint allow_repeats, allow_related
    int run                  # Two entries may not share this many letters in a row; 0 if they may.
    const uint16_t* small    # [letter]: the code of its small letter, as `stems.pxd` needs it.


# Letters of a word that is entered: the whole of it, or one run.
cdef struct Link:
    const uint16_t* letters
    Link* next
    int slot
    bint in_rebus  # The run lies within one cell. Two such runs do not clash.


# The words in a grid so far, in two hash tables.
cdef struct PlacedWords:
    const Rules* rules
    Link* links
    Link** openings  # By `opening_of`, which repeats and related words share.
    Link** runs      # By each of their runs.


cdef class PairRules:
    cdef Rules rules
    cdef Arena arena
    cdef list borrowed


# The words of one length: see `vocabulary.WordTable`.
cdef struct Table:
    int count
    const uint16_t* rows
    const int64_t* scores
    const uint32_t* everything
    const uint32_t* postings
    const uint32_t* starts
    const float* frequencies


# A cell, as one of its slots sees it.
cdef struct Cell:
    int32_t given     # A letter, or NONE.
    int32_t crossing  # The other slot, or NONE if there is none or the letter is given.
    int32_t position  # The cell's place in the other slot.


cdef struct Shape:
    int length
    Cell* cells
    Table table


cdef class Layout:
    cdef readonly int slots, letters
    cdef readonly PairRules pair_rules
    cdef Arena arena
    cdef Shape* shapes
    cdef Cell* cells
    cdef int* numbers  # Those of `cells`, as in the spans.
    cdef list tables


cdef PlacedWords* new_placed(PairRules pair_rules, Arena arena) except NULL


cdef inline int rival(const PlacedWords* placed, int slot, size_t word) noexcept nogil:
    """The slot whose word keeps this one out of `slot`, or BARRED, or NONE if it may go there."""
    cdef const Rules* rules = placed.rules
    cdef const Entry* entry = &rules.entries[slot]
    cdef const uint16_t* letters
    cdef const Link* link
    cdef int start
    if entry.kind == GIVEN:
        return NONE
    if is_excluded(entry, word):
        return BARRED
    letters = entry.rows + word * (entry.length + 1)
    link = NULL if rules.allow_repeats else opening_chain(placed, letters)[0]
    while link != NULL:
        if may_clash(rules, entry, link) and are_related(
            rules, letters, entry.length, link.letters, rules.entries[link.slot].length
        ):
            return culprit(rules, link)
        link = link.next
    for start in range(run_count(rules, entry)):
        link = placed.runs[chain_of(letters + start, rules.run)]
        while link != NULL:
            if may_clash(rules, entry, link) and agree(letters + start, link.letters, rules.run):
                if not (link.in_rebus and in_rebus(rules, entry, start)):
                    return culprit(rules, link)
            link = link.next
    return NONE


cdef inline void enter(PlacedWords* placed, int slot, size_t word) noexcept nogil:
    """Record a slot's word. A given entry is on record from the start."""
    cdef const Entry* entry = &placed.rules.entries[slot]
    if entry.kind != GIVEN:
        link_up(placed, slot, entry.rows + word * (entry.length + 1))


cdef inline void withdraw(PlacedWords* placed, int slot) noexcept nogil:
    cdef const Rules* rules = placed.rules
    cdef const Entry* entry = &rules.entries[slot]
    cdef Link* link = placed.links + entry.first_link
    if entry.kind == GIVEN:
        return
    unlink(opening_chain(placed, link.letters), link)
    for _ in range(run_count(rules, entry)):
        link += 1
        unlink(&placed.runs[chain_of(link.letters, rules.run)], link)


cdef inline bint is_excluded(const Entry* entry, size_t word) noexcept nogil:
    return entry.barred != NULL and entry.barred[word // 64] >> word % 64 & 1


cdef inline bint are_related(
    const Rules* rules, const uint16_t* one, int length, const uint16_t* other, int other_length
) noexcept nogil:
    """Whether the words are the same or, unless that is allowed, share a stem."""
    if rules.allow_related:
        return length == other_length and agree(one, other, length)
    return share_a_stem(rules.small, one, length, other, other_length)


cdef inline bint agree(const uint16_t* one, const uint16_t* other, int count) noexcept nogil:
    """From the end, as the words of one chain start alike."""
    while count and one[count - 1] == other[count - 1]:
        count -= 1
    return count == 0


cdef inline bint may_clash(const Rules* rules, const Entry* entry, const Link* link) noexcept nogil:
    return entry.kind == OPEN or rules.entries[link.slot].kind != LOOSE


cdef inline int culprit(const Rules* rules, const Link* link) noexcept nogil:
    return BARRED if is_fixed(&rules.entries[link.slot]) else link.slot


cdef inline bint is_fixed(const Entry* entry) noexcept nogil:
    return entry.kind == GIVEN or entry.kind == THEME_WORD


cdef inline int run_count(const Rules* rules, const Entry* entry) noexcept nogil:
    return max(entry.length - rules.run + 1, 0) if rules.run and entry.kind != THEME_WORD else 0


cdef inline bint in_rebus(const Rules* rules, const Entry* entry, int start) noexcept nogil:
    return entry.rebus != NULL and entry.rebus[start] >= rules.run


cdef inline Link** opening_chain(const PlacedWords* placed, const uint16_t* letters) noexcept nogil:
    return &placed.openings[<uint32_t>opening_of(placed.rules.small, letters) % CHAINS]


cdef inline uint32_t chain_of(const uint16_t* letters, int count) noexcept nogil:
    cdef uint32_t code = 0
    cdef int i
    for i in range(count):
        code = code * 37 + letters[i]
    return code % CHAINS


cdef inline void link_up(PlacedWords* placed, int slot, const uint16_t* letters) noexcept nogil:
    cdef const Rules* rules = placed.rules
    cdef const Entry* entry = &rules.entries[slot]
    cdef Link* link = placed.links + entry.first_link
    cdef Link** chain = opening_chain(placed, letters)
    cdef int start
    link[0] = Link(letters, chain[0], slot, False)
    chain[0] = link
    for start in range(run_count(rules, entry)):
        link += 1
        chain = &placed.runs[chain_of(letters + start, rules.run)]
        link[0] = Link(letters + start, chain[0], slot, in_rebus(rules, entry, start))
        chain[0] = link


cdef inline void unlink(Link** chain, const Link* link) noexcept nogil:
    while chain[0] != link:
        chain = &chain[0].next
    chain[0] = link.next
