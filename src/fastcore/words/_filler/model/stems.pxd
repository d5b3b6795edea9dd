# The stems of a word, by the spelling of -s, -ed and -ing. `pyref.words.filler` states the rule.
#
# A word is given as letter numbers, with a table `small` that takes each to a code for its small
# letter. The code of an ASCII letter is its own.

from libc.stdint cimport uint16_t, uint64_t


cdef enum:
    MAX_STEMS = 4


# A stem departs from its word in its last two letters at most. So it is stored as its length and
# those two codes, 16 bits each, with the last letter lowest.
cdef struct Stems:
    int count
    uint64_t[MAX_STEMS] ends


cdef inline bint share_a_stem(
    const uint16_t* small, const uint16_t* one, int length, const uint16_t* other, int other_length
) noexcept nogil:
    cdef Stems ours, theirs
    cdef int i, j, common = 0, shorter = min(length, other_length)
    while common < shorter and small[one[common]] == small[other[common]]:
        common += 1
    if common + 6 < max(length, other_length):  # No stem is over four letters short of its word.
        return False
    find_stems(small, one, length, &ours)
    find_stems(small, other, other_length, &theirs)
    for i in range(ours.count):
        for j in range(theirs.count):
            if ours.ends[i] == theirs.ends[j] and length_of(ours.ends[i]) <= common + 2:
                return True
    return False


cdef inline int opening_of(const uint16_t* small, const uint16_t* word) noexcept nogil:
    """A hash of the first two letters. It is the same for a word and its stems, since it takes e, i
    and y for one letter: DYING and DIE open alike."""
    return merged(small[word[0]]) * 37 + merged(small[word[1]])


cdef inline int merged(int letter) noexcept nogil:
    return c"e" if letter == c"i" or letter == c"y" else letter


cdef inline int length_of(uint64_t end) noexcept nogil:
    return end >> 32


cdef inline void find_stems(
    const uint16_t* small, const uint16_t* word, int length, Stems* stems
) noexcept nogil:
    """The word has two letters or more."""
    cdef int last = small[word[length - 1]], second = small[word[length - 2]]
    stems.count = 0
    add(stems, length, second, last)
    if length == 2 or (last != c"s" and last != c"d" and last != c"g"):
        return
    cdef int third = small[word[length - 3]]
    cdef int fourth = small[word[length - 4]] if length > 3 else 0
    if last == c"g":
        if second == c"n" and third == c"i":
            add_verbs(small, word, length - 3, stems)
            if fourth == c"y":
                add(stems, length - 2, c"i", c"e")
        return
    if second == c"e" and third == c"i":
        add(stems, length - 2, fourth, c"y")
    if last == c"d":
        if second == c"e":
            add_verbs(small, word, length - 2, stems)
    elif second != c"s":
        add(stems, length - 1, third, second)
        if second == c"e" and takes_es(fourth, third):
            add(stems, length - 2, fourth, third)


cdef inline void add_verbs(
    const uint16_t* small, const uint16_t* word, int length, Stems* stems
) noexcept nogil:
    """The stems of a word that has -ed or -ing after so many letters."""
    cdef int i, vowels = 0
    cdef bint has_y = False
    for i in range(length):
        vowels += is_vowel(small[word[i]])
        has_y |= small[word[i]] == c"y"
    if not vowels and not has_y:
        return
    cdef int last = small[word[length - 1]]
    cdef int second = small[word[length - 2]] if length > 1 else 0
    add(stems, length + 1, last, c"e")
    if vowels != 1 or not is_vowel(second) or c"w" <= last <= c"y":
        add(stems, length, second, last)
    if length > 2 and last == second and not is_vowel(last) and last != c"y":
        add(stems, length - 1, small[word[length - 3]], last)


cdef inline void add(Stems* stems, uint64_t length, uint64_t second, uint64_t last) noexcept nogil:
    if length >= 2:
        stems.ends[stems.count] = length << 32 | second << 16 | last
        stems.count += 1


cdef inline bint takes_es(int second, int last) noexcept nogil:
    if last == c"h":
        return second == c"c" or second == c"s"
    return last == c"s" or last == c"x" or last == c"z" or last == c"o"


cdef inline bint is_vowel(int letter) noexcept nogil:
    return letter == c"a" or letter == c"e" or letter == c"i" or letter == c"o" or letter == c"u"
